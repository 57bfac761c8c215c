#include "generalist.h"

/* Whether the rules differ from `standard` in each way that they can. `pieces` is none of them, as
 * a position's value does not depend on it. The weights know only the first RULE_FACTS. */
static void list_facts(const RuleFields *fields, bool facts[RULE_FACTS]) {
    bool all[FIELD_COUNT * LAST_HOUSE] = {0}, *fact = all;
    for (Field field = 0; field < FIELD_COUNT; field++) {
        const FieldInfo *info = &FIELDS[field];
        uint32_t value = fields->of[field];
        int members = info->kind == KIND_HOUSES  ? LAST_HOUSE
                      : info->kind == KIND_ROLLS ? MAX_ROLL
                                                 : 0;
        for (int member = 1; member <= members; member++)
            *fact++ = (value ^ info->standard) >> member & 1;
        if (info->kind == KIND_FLAG) *fact++ = value != info->standard;
        for (const FieldValue *each = info->values; each->spelling; each++)
            if (each->value != info->standard) *fact++ = value == each->value;
    }
    for (int i = 0; i < RULE_FACTS; i++) facts[i] = all[i];
}

/* A product of two weights as a weight: the nearest, and of two the higher. */
static int64_t rescaled(int64_t product) {
    product += DENSE_ONE / 2;
    return product / DENSE_ONE - (product % DENSE_ONE < 0);
}

static void find_shares(const Generalist *generalist, const RuleFields *fields, int64_t *shares) {
    bool facts[RULE_FACTS];
    list_facts(fields, facts);
    int64_t hidden[HYPERNETWORK_WIDTH];
    for (int j = 0; j < HYPERNETWORK_WIDTH; j++) {
        int64_t sum = generalist->hidden_bias[j];
        for (int i = 0; i < RULE_FACTS; i++) sum += facts[i] * generalist->hidden[i][j];
        hidden[j] = sum > 0 ? sum : 0;
    }
    shares[0] = DENSE_ONE;
    for (int k = 0; k < BLENDED_VERSIONS - 1; k++) {
        int64_t sum = 0;
        for (int j = 0; j < HYPERNETWORK_WIDTH; j++) sum += hidden[j] * generalist->indirect[j][k];
        sum = rescaled(sum);
        for (int i = 0; i < RULE_FACTS; i++) sum += facts[i] * generalist->direct[i][k];
        shares[k + 1] = sum;
    }
}

void generalist_blend(const Generalist *generalist, const Rules *rules, int16_t out[RULE_WEIGHTS]) {
    int64_t shares[BLENDED_VERSIONS];
    find_shares(generalist, &rules->fields, shares);
    for (int i = 0; i < RULE_WEIGHTS; i++) {
        int64_t sum = 0;
        for (int k = 0; k < BLENDED_VERSIONS; k++) sum += shares[k] * generalist->versions[k][i];
        sum = rescaled(sum);
        out[i] = (int16_t)(sum < INT16_MIN ? INT16_MIN : sum > INT16_MAX ? INT16_MAX : sum);
    }
}
