#include "fields.h"

const char *const KIND_NAMES[FIELD_KINDS] = {"flag", "count", "number", "word", "houses"};

#define SAFE_END (HOUSE(26) | HOUSE_RANGE(28, 30))

// clang-format off
const FieldInfo FIELDS[FIELD_COUNT] = {
    [FIELD_PIECES] = {"pieces", KIND_COUNT, 5, "Pieces each",
        "The pieces that each side begins with, 1 to 7.", .most = MAX_PIECES},
    [FIELD_PROTECTION] = {"protection", KIND_FLAG, true, "Neighbours protect each other",
        "Whether a piece next to one of its own side cannot be swapped."},
    [FIELD_BLOCKADE] = {"blockade", KIND_NUMBER, 3, "A wall is",
        "How many pieces in a row the enemy cannot pass: 2, 3, or 0 for no such rule.",
        {{0, "0 (off)", "never made"}, {2, "2", "two in a row"}, {3, "3", "three in a row"}}},
    [FIELD_SAFE] = {"safe", KIND_HOUSES, HOUSE(28) | HOUSE(29), "Safe houses",
        "The houses on which no piece can be swapped."},
    [FIELD_BACKWARD] = {"backward", KIND_FLAG, true, "Go backward when stuck",
        "Whether a side with no forward move must go backward."},
    [FIELD_BACKWARD_FROM_26] = {"backward_from_26", KIND_FLAG, true, "Go backward from 26 too",
        "Whether a piece on 26 may go backward too."},
    [FIELD_OVERSHOOT] = {"overshoot", KIND_WORD, OVERSHOOT_FORBIDDEN, "Going past 26",
        "A move past house 26: 'forbidden', or into the 'water'.",
        {{OVERSHOOT_FORBIDDEN, "forbidden", "is barred"},
         {OVERSHOOT_WATER, "water", "ends in the water"}}},
    [FIELD_END_HOUSES] = {"end_houses", KIND_WORD, END_HOUSES_WAIT, "Pieces on 28 and 29",
        "On 28-30, with too small a roll to bear off, pieces 'wait' or 'advance'.",
        {{END_HOUSES_WAIT, "wait", "wait"}, {END_HOUSES_ADVANCE, "advance", "may move on"}}},
    [FIELD_EXIT_30] = {"exit_30", KIND_WORD, EXIT_30_EXACT, "Leaving 30 takes",
        "A piece on 30 bears off with an 'exact' 1, or with 'any' roll.",
        {{EXIT_30_EXACT, "exact", "a 1"}, {EXIT_30_ANY, "any", "any roll"}}},
    [FIELD_CLEAR_FIRST_ROW] = {"clear_first_row", KIND_FLAG, false,
        "Clear the first row before bearing off",
        "Whether a piece on 1-10 keeps its side from bearing off."},
    [FIELD_END_BLOCKADE] = {"end_blockade", KIND_FLAG, true, "Walls count on 28 to 30",
        "Whether pieces on 28-30 count toward a blockade."},
    [FIELD_THROW_AFTER_PASS] = {"throw_after_pass", KIND_FLAG, true,
        "Throw again after passing a 1, 4 or 5",
        "Whether a passed 1, 4 or 5 still earns another throw."},
};

/* A set names only the fields in which it differs from `standard`. */
#define SET(field, value) [FIELD_##field] = {true, value}

static const struct {
    const char *name;
    struct {
        bool is_set;
        uint32_t value;
    } changes[FIELD_COUNT];
} RULE_SETS[RULE_SET_COUNT] = {
    {"standard"},
    {"long", {SET(PIECES, 7), SET(EXIT_30, EXIT_30_ANY)}},
    {"strict", {SET(OVERSHOOT, OVERSHOOT_WATER), SET(CLEAR_FIRST_ROW, true)}},
    {"kendall", {SET(SAFE, SAFE_END), SET(END_HOUSES, END_HOUSES_ADVANCE),
                 SET(THROW_AFTER_PASS, false)}},
    {"kendall-open", {SET(SAFE, 0), SET(THROW_AFTER_PASS, false)}},
    {"kendall-cpan", {SET(SAFE, SAFE_END | HOUSE(REBIRTH)), SET(BACKWARD_FROM_26, false),
                      SET(END_BLOCKADE, false)}},
};
// clang-format on

const char *rule_set_name(int set) { return RULE_SETS[set].name; }

RuleFields rule_set_fields(int set) {
    RuleFields fields;
    for (int field = 0; field < FIELD_COUNT; field++) {
        bool is_set = RULE_SETS[set].changes[field].is_set;
        fields.of[field] = is_set ? RULE_SETS[set].changes[field].value : FIELDS[field].standard;
    }
    return fields;
}

int field_differences(const RuleFields *a, const RuleFields *b) {
    int count = 0;
    for (int field = 0; field < FIELD_COUNT; field++) count += a->of[field] != b->of[field];
    return count;
}

int nearest_rule_set(const RuleFields *fields) {
    int nearest = STANDARD_SET, fewest = FIELD_COUNT + 1;
    for (int set = 0; fewest && set < RULE_SET_COUNT; set++) {
        RuleFields published = rule_set_fields(set);
        int count = field_differences(fields, &published);
        if (count < fewest) {
            nearest = set;
            fewest = count;
        }
    }
    return nearest;
}
