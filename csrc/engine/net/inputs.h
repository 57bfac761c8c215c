/* What a network sees of a position. A CLASSIC network reads only classic rules; a GENERAL one has
 * the same inputs and more, and reads any. Saved networks depend on every number here.
 *
 * An input is a small fact about one side, and names a row of the first layer. Both sides use the
 * same rows: the enemy's are added with their two halves exchanged. */
#ifndef SENET_INPUTS_H
#define SENET_INPUTS_H

#include "engine/game/movegen.h"

enum {
    RANKS = 5,       /* own pieces behind a piece: 0 to 3, or more */
    CHASERS = 6,     /* enemy pieces behind it: 0 to 4, or more */
    PATTERNS = 81,   /* the house behind it and the three ahead, each empty, own or enemy */
    MOBILITIES = 72, /* what a side could do with one roll */
    COMMON_ROLLS = 3,
    LINKS = 2, /* the pieces ahead of it, of either side, that a piece is paired with */

    PROSPECTS = 64, /* which common rolls could move a piece forward, and which could hit it */
    MOST_LEAD = 5,  /* in captures */
    PAIRS = LAST_HOUSE * (LAST_HOUSE - 1),

    ROW_THROW = 0, /* being the side to throw */
    ROW_STANDING = ROW_THROW + 1,
    ROW_PATTERN = ROW_STANDING + LAST_HOUSE * RANKS * CHASERS,
    ROW_MOBILITY = ROW_PATTERN + LAST_HOUSE * PATTERNS,
    ROW_LINK = ROW_MOBILITY + COMMON_ROLLS * MOBILITIES, /* PAIRS for each kind of hit */
    CLASSIC_ROWS = ROW_LINK + PAIRS,
    ROW_PROSPECT = ROW_LINK + (HIT_REMOVE + 1) * PAIRS,
    ROW_LEAD = ROW_PROSPECT + LAST_HOUSE * PROSPECTS,
    GENERAL_ROWS = ROW_LEAD + MAX_PIECES * (2 * MOST_LEAD + 1),

    /* A GENERAL network has these few rows too, numbered apart, as they change with the rules. */
    ROW_PLACE = ROW_THROW + 1, /* a piece's house, and whether it is exposed */
    RULE_ROWS = ROW_PLACE + 2 * LAST_HOUSE,

    MAX_INPUTS = 1 + 2 * ((3 + LINKS) * MAX_PIECES + COMMON_ROLLS + 1),
    MAX_RULE_INPUTS = 1 + 2 * MAX_PIECES,
};

INLINE size_t common_rows(Family family) { return family == CLASSIC ? CLASSIC_ROWS : GENERAL_ROWS; }
INLINE size_t all_rows(Family family) {
    return family == CLASSIC ? CLASSIC_ROWS : GENERAL_ROWS + RULE_ROWS;
}

/* A row's number, doubled, plus 1 if it is the enemy's. So it numbers the half row that goes to
 * the first half of the sum, and with its last bit flipped, the other. */
typedef uint16_t Input;

typedef struct {
    int count, rule_count;
    Input rows[MAX_INPUTS], rule_rows[MAX_RULE_INPUTS];
} Inputs;

INLINE Input input_of(int row, int enemy) { return (Input)(2 * row + enemy); }

INLINE int at_most(int count, int most) { return count < most ? count : most; }

/* The house behind `house` and the three ahead, as ternary digits that are 1 where `side` stands.
 */
INLINE int pattern_digits(Houses side, House house) {
    static const uint8_t TERNARY[16] = {0, 1, 3, 4, 9, 10, 12, 13, 27, 28, 30, 31, 36, 37, 39, 40};
    return TERNARY[(side >> house & 14) | (side >> (house - 1) & 1)];
}

/* Much of the game is being forced to break a pair, to go back, or to leave 26. */
INLINE int mobility(Board board, Options options, Roll roll) {
    Houses paired = neighbours(board.mine);
    bool backward = options.step < 0;
    int code = 3 * backward + at_most(house_count(options.sources & ~paired), 2);
    code = 3 * code + at_most(house_count(options.sources & paired), 2);
    code = 2 * code + (!backward & ((options.sources << roll & board.theirs) != 0));
    return 2 * code + (int)(options.sources >> BEAUTY & 1);
}

/* A side's options with each of the common rolls. */
typedef struct {
    Options with[COMMON_ROLLS];
} Outlook;

INLINE Outlook outlook_in(Family family, const Rules *rules, Board board) {
    Outlook outlook;
#pragma GCC unroll 3
    for (Roll roll = 1; roll <= COMMON_ROLLS; roll++)
        outlook.with[roll - 1] = options_in(for_one(family), rules, board, roll);
    return outlook;
}

INLINE Outlook outlook_of(Family family, const Rules *rules, Board board) {
    if (family == CLASSIC || rules->family == CLASSIC) return outlook_in(CLASSIC, rules, board);
    return outlook_in(GENERAL, rules, board);
}

INLINE Input *side_inputs(Board board, Outlook outlook, int links, int enemy, Input *out) {
    int rank = 0;
    for (Houses left = board.mine; left; left = drop_rear(left), rank += rank < RANKS - 1) {
        House house = rear_house(left);
        int chasers = at_most(house_count(board.theirs & houses_behind(house)), CHASERS - 1);
        int pattern = pattern_digits(board.mine, house) + 2 * pattern_digits(board.theirs, house);
        *out++ = input_of(ROW_STANDING + ((house - 1) * RANKS + rank) * CHASERS + chasers, enemy);
        *out++ = input_of(ROW_PATTERN + (house - 1) * PATTERNS + pattern, enemy);

        Houses ahead = (board.mine | board.theirs) & houses_ahead(house);
        for (int link = 0; link < LINKS && ahead; link++, ahead = drop_rear(ahead)) {
            House other = rear_house(ahead);
            int pair =
                (other - 1) * (other - 2) + 2 * (house - 1) + (int)(board.theirs >> other & 1);
            *out++ = input_of(links + pair, enemy);
        }
    }
#pragma GCC unroll 3
    for (Roll roll = 1; roll <= COMMON_ROLLS; roll++) {
        int code = mobility(board, outlook.with[roll - 1], roll);
        *out++ = input_of(ROW_MOBILITY + (roll - 1) * MOBILITIES + code, enemy);
    }
    return out;
}

/* What only a GENERAL network sees of a side, which has captured `lead` more than it has lost. */
INLINE void add_general_inputs(const Rules *rules, Houses side, Outlook own, Outlook other,
                               int lead, int enemy, Inputs *inputs) {
    /* For each roll, the pieces that could go forward, and in the upper half those it could hit. */
    uint64_t facts[COMMON_ROLLS];
#pragma GCC unroll 3
    for (int i = 0; i < COMMON_ROLLS; i++) {
        Options threat = other.with[i];
        Houses sources = threat.sources & ALL_HOUSES;
        Houses aims = either(threat.step > 0, sources << (i + 1), sources >> (i + 1));
        facts[i] = (uint64_t)aims << 32 | houses_if(own.with[i].step > 0, own.with[i].sources);
    }
    Houses exposed = exposed_pieces(rules, side);
    Input *out = inputs->rows + inputs->count, *rule_out = inputs->rule_rows + inputs->rule_count;
    for (Houses left = side; left; left = drop_rear(left)) {
        House house = rear_house(left);
        uint64_t bits = 0;
#pragma GCC unroll 3
        for (int i = 0; i < COMMON_ROLLS; i++) bits |= (facts[i] >> house & 0x100000001) << i;
        int prospect = (int)((bits | bits >> (32 - COMMON_ROLLS)) % PROSPECTS);
        *out++ = input_of(ROW_PROSPECT + (house - 1) * PROSPECTS + prospect, enemy);
        *rule_out++ = input_of(ROW_PLACE + 2 * (house - 1) + (int)(exposed >> house & 1), enemy);
    }
    if (rules->hit_captures) {
        lead = -at_most(-at_most(lead, MOST_LEAD), MOST_LEAD);
        *out++ =
            input_of(ROW_LEAD + (lead + MOST_LEAD) * MAX_PIECES + house_count(side) - 1, enemy);
    }
    inputs->count = (int)(out - inputs->rows);
    inputs->rule_count = (int)(rule_out - inputs->rule_rows);
}

/* The inputs of an unfinished game, for a network of this family. */
INLINE void position_inputs(Family family, const Rules *rules, Position position, Inputs *inputs) {
    Board board = position.board, flipped = board_flipped(board);
    int links = ROW_LINK + (family == GENERAL ? (int)rules->fields.of[FIELD_HIT] * PAIRS : 0);
    inputs->rows[0] = inputs->rule_rows[0] = input_of(ROW_THROW, 0);
    Outlook mine = outlook_of(family, rules, board);
    Input *end = side_inputs(board, mine, links, 0, inputs->rows + 1);
    Outlook theirs = outlook_of(family, rules, flipped);
    inputs->count = (int)(side_inputs(flipped, theirs, links, 1, end) - inputs->rows);
    inputs->rule_count = family == GENERAL;
    if (family == CLASSIC) return;
    int lead = (int)position_captured(position, other_side(position.turn)) -
               (int)position_captured(position, position.turn);
    add_general_inputs(rules, board.mine, mine, theirs, lead, 0, inputs);
    add_general_inputs(rules, board.theirs, theirs, mine, -lead, 1, inputs);
}

#endif
