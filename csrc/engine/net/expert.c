#include "expert.h"

int expert_set(const Rules *rules) {
    for (int set = 0; rules->family == CLASSIC && set < CLASSIC_SET_COUNT; set++) {
        RuleFields fields = rule_set_fields(set);
        if (rules->pieces > (int)fields.of[FIELD_PIECES]) continue;
        fields.of[FIELD_PIECES] = (uint32_t)rules->pieces;
        if (!field_differences(&fields, &rules->fields)) return set;
    }
    return NO_SET;
}
