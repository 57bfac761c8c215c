#include "expert.h"

enum { MOST_CHANGES = 3, TOO_FAR = MOST_CHANGES + 1 };

/* How many changes lead from the set to the rules, if all are so mild that the set's network still
 * beats the one that is told the rules. More pieces count as two. See docs/networks.md. */
static int distance(const uint32_t *rules, const uint32_t *set) {
    /* Where a side can wait for ever, a network stalls under rules that are not quite its own. */
    int mild = set[FIELD_OVERSHOOT] == OVERSHOOT_WATER ? TOO_FAR : 1;
    int cost = rules[FIELD_PIECES] > set[FIELD_PIECES] ? 2 * mild : 0;
    for (int field = FIELD_PIECES + 1; field < FIELD_COUNT; field++) {
        uint32_t change = rules[field] ^ set[field];
        bool is_mild = field == FIELD_BACKWARD_FROM_26 || field == FIELD_CLEAR_FIRST_ROW ||
                       field == FIELD_END_BLOCKADE || field == FIELD_THROW_AFTER_PASS ||
                       (field == FIELD_EXIT_30 && set[field] == EXIT_30_ANY) ||
                       (field == FIELD_SAFE && !(change & ~(HOUSE(REBIRTH) | HOUSE(LAST_HOUSE))));
        if (change) cost += is_mild ? mild : TOO_FAR;
    }
    return cost;
}

int expert_set(const Rules *rules) {
    int best = NO_SET, least = TOO_FAR;
    for (int set = 0; least && rules->family == CLASSIC && set < CLASSIC_SET_COUNT; set++) {
        RuleFields published = rule_set_fields(set);
        int cost = distance(rules->fields.of, published.of);
        if (cost < least) {
            best = set;
            least = cost;
        }
    }
    return best;
}
