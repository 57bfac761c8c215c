#include "expert.h"

#include <limits.h>

/* What a network gives away under other rules comes mostly from two of them: whether a piece on 26
 * is safe, and whether pieces advance in the last houses. docs/networks.md has the measurements. */
static int distance(const uint32_t *rules, const uint32_t *set) {
    int cost = rules[FIELD_PIECES] > set[FIELD_PIECES] ? 2 : 0;
    for (int field = FIELD_PIECES + 1; field < FIELD_COUNT; field++)
        cost += rules[field] != set[field];
    if ((rules[FIELD_SAFE] ^ set[FIELD_SAFE]) & HOUSE(BEAUTY)) cost += 8;
    if (rules[FIELD_END_HOUSES] != set[FIELD_END_HOUSES]) cost += 3;
    return cost;
}

int expert_set(const Rules *rules) {
    if (!network_can_read(rules)) return NO_SET;
    int best = STANDARD_SET, least = INT_MAX;
    for (int set = 0; least && set < CLASSIC_SET_COUNT; set++) {
        RuleFields published = rule_set_fields(set);
        int cost = distance(rules->fields.of, published.of);
        if (cost < least) {
            best = set;
            least = cost;
        }
    }
    return best;
}
