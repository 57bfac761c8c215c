#include "expert.h"

int expert_set(const Rules *rules) {
    for (int set = 0; set < RULE_SET_COUNT; set++) {
        RuleFields published = rule_set_fields(set);
        uint32_t *pieces = &published.of[FIELD_PIECES];
        if (*pieces > (uint32_t)rules->pieces) *pieces = (uint32_t)rules->pieces;
        if (!field_differences(&published, &rules->fields)) return set;
    }
    return NO_SET;
}
