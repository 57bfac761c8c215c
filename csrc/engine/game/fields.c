#include "fields.h"

#include "sticks.h"

const char *const KIND_NAMES[FIELD_KINDS] = {"flag", "count", "number", "word", "houses", "rolls"};

const char *const ROLL_HINTS[] = {
    [DICE_STICKS] = " (a throw of 0 light faces is a roll of 5)",
    [DICE_STICKS6] = " (a throw of 0 light faces is a roll of 6, and there is no 5)",
    [DICE_D4] = " (the die has four sides)",
};

#define SAFE_END (HOUSE(BEAUTY) | END_HOUSES)
#define MARKED (HOUSE(REBIRTH) | HOUSE_RANGE(BEAUTY, 29))

static const char THROWS[] = "Pieces and throws", HITS[] = "Hits and walls", MOVING[] = "Moving",
                  ENDING[] = "The last houses";

// clang-format off
const FieldInfo FIELDS[FIELD_COUNT] = {
    [FIELD_PIECES] = {"pieces", KIND_COUNT, 5, THROWS, "Pieces each",
        "The pieces that each side begins with, 1 to 10.", .most = MAX_PIECES},
    [FIELD_PROTECTION] = {"protection", KIND_FLAG, true, HITS, "Neighbours protect each other",
        "Whether a piece next to one of its own side cannot be hit."},
    [FIELD_BLOCKADE] = {"blockade", KIND_NUMBER, 3, HITS, "A wall is",
        "How many pieces in a row the enemy cannot pass: 2, 3, or 0 for no such rule.",
        {{0, "0 (off)", "never made"}, {2, "2", "two in a row"}, {3, "3", "three in a row"}}},
    [FIELD_SAFE] = {"safe", KIND_HOUSES, HOUSE(28) | HOUSE(29), HITS, "Safe houses",
        "The houses on which no piece can be hit."},
    [FIELD_BACKWARD] = {"backward", KIND_FLAG, true, MOVING, "Go backward when stuck",
        "Whether a side with no forward move must go backward."},
    [FIELD_BACKWARD_FROM_26] = {"backward_from_26", KIND_FLAG, true, MOVING, "Go backward from 26 too",
        "Whether a piece on 26 may go backward too."},
    [FIELD_OVERSHOOT] = {"overshoot", KIND_WORD, OVERSHOOT_FORBIDDEN, ENDING, "Going past 26",
        "A move past house 26: 'forbidden', into the 'water', from 25 a 'stop' on 26, or 'free'.",
        {{OVERSHOOT_FORBIDDEN, "forbidden", "is barred"},
         {OVERSHOOT_WATER, "water", "ends in the water"},
         {OVERSHOOT_STOP, "stop", "from 25 stops on 26"}, {OVERSHOOT_FREE, "free", "is allowed"}}},
    [FIELD_END_HOUSES] = {"end_houses", KIND_WORD, END_HOUSES_WAIT, ENDING, "Pieces on 28 and 29",
        "On 28-30, with too small a roll to bear off, pieces 'wait' or 'advance'. With "
        "'return' they wait one ply, then go back to 15; with 'free' a larger roll bears off too.",
        {{END_HOUSES_WAIT, "wait", "wait"}, {END_HOUSES_ADVANCE, "advance", "may move on"},
         {END_HOUSES_RETURN, "return", "leave at once or go back"},
         {END_HOUSES_FREE, "free", "need no exact roll"}}},
    [FIELD_EXIT_30] = {"exit_30", KIND_WORD, EXIT_30_EXACT, ENDING, "Leaving 30 takes",
        "A piece on 30 bears off with an 'exact' 1, or with 'any' roll.",
        {{EXIT_30_EXACT, "exact", "a 1"}, {EXIT_30_ANY, "any", "any roll"}}},
    [FIELD_CLEAR_FIRST_ROW] = {"clear_first_row", KIND_FLAG, false, ENDING,
        "Clear the first row before bearing off",
        "Whether a piece on 1-10 keeps its side from bearing off."},
    [FIELD_END_BLOCKADE] = {"end_blockade", KIND_FLAG, true, HITS, "Walls count on 28 to 30",
        "Whether pieces on 28-30 count toward a blockade."},
    [FIELD_THROW_AFTER_PASS] = {"throw_after_pass", KIND_FLAG, true, THROWS,
        "Throw again after a pass too",
        "Whether a roll that earns another throw still does when it is passed."},
    [FIELD_DICE] = {"dice", KIND_WORD, DICE_STICKS, THROWS, "Throw",
        "'sticks', whose blank throw is a 5; 'sticks6', where it is a 6; or 'd4', a four-sided die.",
        {{DICE_STICKS, "sticks", "sticks, blank is 5"}, {DICE_STICKS6, "sticks6", "sticks, blank is 6"},
         {DICE_D4, "d4", "a four-sided die"}}},
    [FIELD_AGAIN] = {"again", KIND_ROLLS, EXTRA_THROW_ROLLS, THROWS, "Throw again after",
        "The rolls after which the same side throws. 5 and 6 both name the blank throw."},
    [FIELD_HIT] = {"hit", KIND_WORD, HIT_SWAP, HITS, "A piece that is hit",
        "What a hit does to the enemy: 'swap' places, send it to the 'start', or 'remove' it.",
        {{HIT_SWAP, "swap", "changes places"}, {HIT_START, "start", "goes back to the start"},
         {HIT_REMOVE, "remove", "is captured"}}},
    [FIELD_BACKWARD_HITS] = {"backward_hits", KIND_FLAG, true, MOVING, "A backward move may hit",
        "Whether a backward move may land on an enemy piece."},
    [FIELD_END_HIT] = {"end_hit", KIND_WORD, END_HIT_SAME, ENDING, "Landing on a piece on 28 to 30",
        "Landing on a piece on 28-30 is the 'same' as elsewhere, or the 'victim' or the 'mover' "
        "falls into the water.",
        {{END_HIT_SAME, "same", "is as elsewhere"}, {END_HIT_VICTIM, "victim", "sends it to the water"},
         {END_HIT_MOVER, "mover", "sends the mover to the water"}}},
    [FIELD_WATER] = {"water", KIND_WORD, WATER_REBIRTH, ENDING, "A piece in the water",
        "A piece that falls goes to 'rebirth' on 15 or to the 'start'; or it stays on 27, as on any "
        "house ('none'), freezing its side ('choice') or waiting for a 'throw'.",
        {{WATER_REBIRTH, "rebirth", "goes back to 15"}, {WATER_START, "start", "goes back to the start"},
         {WATER_NONE, "none", "plays on as usual"}, {WATER_CHOICE, "choice", "freezes its side"},
         {WATER_THROW, "throw", "waits for a throw"}}},
    [FIELD_MUST_LEAVE] = {"must_leave", KIND_HOUSES, 0, MOVING, "Houses to leave first",
        "If a piece on one of these houses has a forward move, only such moves are legal."},
    [FIELD_THROW_ON_26] = {"throw_on_26", KIND_FLAG, false, THROWS, "Throw again on reaching 26",
        "Whether a forward move that ends on 26 keeps the turn, whatever the roll."},
    [FIELD_CLEAR_SECOND_ROW] = {"clear_second_row", KIND_FLAG, false, ENDING,
        "Clear the second row before bearing off",
        "Whether a piece on 11-20 keeps its side from bearing off."},
};

/* A set names only the fields in which it differs from `standard`. */
#define SET(field, value) [FIELD_##field] = {true, value}
#define CPAN SET(SAFE, SAFE_END | HOUSE(REBIRTH)), SET(BACKWARD_FROM_26, false), \
             SET(END_BLOCKADE, false)
#define BOUGHT SET(DICE, DICE_STICKS6), SET(AGAIN, 1 << 1 | 1 << 4 | 1 << 6), \
               SET(OVERSHOOT, OVERSHOOT_FREE), SET(END_HOUSES, END_HOUSES_FREE), \
               SET(CLEAR_FIRST_ROW, true), SET(THROW_AFTER_PASS, false)
#define BARE SET(PROTECTION, false), SET(BLOCKADE, 0), SET(BACKWARD, false), SET(AGAIN, 0)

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
    {"kendall-cpan", {CPAN}},
    {"course", {BARE, SET(PIECES, 7), SET(SAFE, 0), SET(END_HOUSES, END_HOUSES_RETURN),
                SET(EXIT_30, EXIT_30_ANY)}},
    {"shop", {BOUGHT, SET(SAFE, SAFE_END & ~HOUSE(LAST_HOUSE))}},
    {"jequier", {BOUGHT, SET(SAFE, SAFE_END), SET(HIT, HIT_START), SET(WATER, WATER_START),
                 SET(BACKWARD_HITS, false), SET(CLEAR_SECOND_ROW, true)}},
    {"bell", {BARE, SET(PIECES, 10), SET(DICE, DICE_D4), SET(HIT, HIT_REMOVE),
              SET(WATER, WATER_NONE), SET(OVERSHOOT, OVERSHOOT_FREE),
              SET(END_HOUSES, END_HOUSES_ADVANCE), SET(SAFE, MARKED), SET(MUST_LEAVE, MARKED)}},
    {"skyruk", {CPAN, SET(BLOCKADE, 2), SET(OVERSHOOT, OVERSHOOT_STOP), SET(EXIT_30, EXIT_30_ANY),
                SET(WATER, WATER_THROW), SET(END_HIT, END_HIT_MOVER),
                SET(MUST_LEAVE, HOUSE(BEAUTY)), SET(THROW_ON_26, true)}},
    {"kendall-water", {SET(PIECES, 7), SET(BLOCKADE, 0), SET(SAFE, 0), SET(EXIT_30, EXIT_30_ANY),
                       SET(WATER, WATER_CHOICE), SET(END_HIT, END_HIT_VICTIM)}},
};
// clang-format on

const char *fields_settle(RuleFields *fields) {
    uint32_t *field = fields->of, blanks = HOUSE_RANGE(ROLL_PLACES, MAX_ROLL);
    if (field[FIELD_AGAIN] & blanks) field[FIELD_AGAIN] |= blanks;
    field[FIELD_AGAIN] &= dice_rolls(field[FIELD_DICE]);
    if (field[FIELD_WATER] == WATER_NONE) return NULL;
    if (field[FIELD_SAFE] & HOUSE(WATER)) return "safe may have house 27 only with water='none'";
    if (field[FIELD_MUST_LEAVE] & HOUSE(WATER))
        return "must_leave may have house 27 only with water='none'";
    return NULL;
}

Family fields_family(const RuleFields *fields) {
    const uint32_t *field = fields->of;
    for (int later = FIELD_DICE; later < FIELD_COUNT; later++)
        if (field[later] != FIELDS[later].standard) return GENERAL;
    bool classic = field[FIELD_PIECES] <= CLASSIC_PIECES &&
                   field[FIELD_OVERSHOOT] <= OVERSHOOT_WATER &&
                   field[FIELD_END_HOUSES] <= END_HOUSES_ADVANCE;
    return classic ? CLASSIC : GENERAL;
}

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
    int sets = fields_family(fields) == CLASSIC ? CLASSIC_SET_COUNT : RULE_SET_COUNT;
    for (int set = 0; fewest && set < sets; set++) {
        RuleFields published = rule_set_fields(set);
        int count = field_differences(fields, &published);
        if (count < fewest) {
            nearest = set;
            fewest = count;
        }
    }
    return nearest;
}
