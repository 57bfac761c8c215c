#include "explain.h"

#include <stdio.h>

const char *const REASON_NAMES[REASON_COUNT] = {
    "legal",          "game_over",      "no_roll",     "bad_move",      "must_move",    "no_piece",
    "not_your_piece", "wrong_distance", "no_backward", "forward_first", "must_land_26", "no_exit",
    "first_row",      "blockade",       "own_piece",   "safe_house",    "protected",
};

static bool names_forward(const Rules *rules, Board board, Roll roll, MoveName name) {
    House plain = name.source + roll;
    if (name.target == (plain < OFF ? plain : OFF)) return true;
    if (rules_destination(rules, name.source, roll) != WATER) return false;
    return name.target == WATER || name.target == rebirth_house(board.mine | board.theirs);
}

/* Why the other pieces bar a move that the track allows. */
static Reason obstacle(const Rules *rules, Board board, House source, House destination) {
    House low = source < destination ? source : destination, high = source + destination - low;
    Houses between = HOUSE_RANGE(low, high) & ~(HOUSE(low) | HOUSE(high));
    if (blockade_pieces(rules, board.theirs) & between) return REASON_BLOCKADE;
    if (board.mine & HOUSE(destination)) return REASON_OWN_PIECE;
    return rules->safe & HOUSE(destination) ? REASON_SAFE_HOUSE : REASON_PROTECTED;
}

static Reason why_not_forward(const Rules *rules, Board board, Roll roll, House source) {
    House destination = rules_destination(rules, source, roll);
    if (destination == NO_HOUSE) return source < BEAUTY ? REASON_MUST_LAND_26 : REASON_NO_EXIT;
    if (destination == OFF && board.mine & rules->exit_locks) return REASON_FIRST_ROW;
    return obstacle(rules, board, source, destination);
}

Reason judge_move(const Rules *rules, Board board, Roll roll, MoveName name, Move *move) {
    Options options = legal_options(rules, board, roll);
    House source = name.source;
    if (source == NO_HOUSE) {
        *move = move_of(rules, board, options, NO_HOUSE);
        return options.sources ? REASON_MUST_MOVE : LEGAL;
    }
    if (board.theirs & HOUSE(source)) return REASON_NOT_YOUR_PIECE;
    if (!(board.mine & HOUSE(source))) return REASON_NO_PIECE;

    bool must_retreat = options.step < 0 && options.sources;
    bool backward = name.target == NO_HOUSE ? must_retreat : name.target == source - roll;
    if (name.target != NO_HOUSE && !backward && !names_forward(rules, board, roll, name))
        return REASON_WRONG_DISTANCE;

    if (backward == must_retreat && options.sources & HOUSE(source)) {
        *move = move_of(rules, board, options, source);
        return LEGAL;
    }
    if (!backward) return why_not_forward(rules, board, roll, source);
    if (!(rules->retreats & HOUSE(source)) || source <= roll) return REASON_NO_BACKWARD;
    if (options.step > 0) return REASON_FORWARD_FIRST;
    return obstacle(rules, board, source, source - roll);
}

void explain_refusal(Reason reason, Side mover, Roll roll, MoveName name,
                     char text[EXPLANATION_SIZE]) {
    const char *side = SIDE_NAMES[mover], *enemy = SIDE_NAMES[other_side(mover)];
    char move[MOVE_TEXT_SIZE + sizeof "The move from "];
    if (name.target != NO_HOUSE) write_move(name, move);
    else snprintf(move, sizeof move, "The move from %d", name.source);

#define SAY(...)                                                                                   \
    snprintf(text, EXPLANATION_SIZE, __VA_ARGS__);                                                 \
    return
    switch (reason) {
    case REASON_MUST_MOVE: SAY("A side may pass only if it has no move.");
    case REASON_NO_PIECE: SAY("There is no piece on %d.", name.source);
    case REASON_NOT_YOUR_PIECE: SAY("The piece on %d is %s's.", name.source, enemy);
    case REASON_WRONG_DISTANCE: SAY("%s does not move by exactly the roll, %d.", move, roll);
    case REASON_NO_BACKWARD: SAY("No piece may go backward by %d from %d.", roll, name.source);
    case REASON_FORWARD_FIRST: SAY("%s goes backward, but %s has a forward move.", move, side);
    case REASON_MUST_LAND_26: SAY("%s passes house 26, on which every piece must land.", move);
    case REASON_NO_EXIT:
        SAY("A piece on %d needs a %d to bear off.", name.source, OFF - name.source);
    case REASON_FIRST_ROW: SAY("Nothing bears off while %s has a piece on 1-10.", side);
    case REASON_BLOCKADE: SAY("%s passes a piece of %s's blockade.", move, enemy);
    case REASON_OWN_PIECE: SAY("%s lands on %s's own piece.", move, side);
    case REASON_SAFE_HOUSE: SAY("%s lands on a %s piece in a safe house.", move, enemy);
    default: SAY("%s lands on a %s piece that its neighbour protects.", move, enemy);
    }
#undef SAY
}

void explain_options(const Rules *rules, Position position, Roll roll,
                     char text[EXPLANATION_SIZE]) {
    Move moves[MAX_PIECES];
    Options options = legal_options(rules, position.board, roll);
    int count = options.sources ? legal_moves(rules, position.board, options, moves) : 0;
    const char *end = text + EXPLANATION_SIZE;
    text += snprintf(text, EXPLANATION_SIZE, "With a %d, %s %s", roll, SIDE_NAMES[position.turn],
                     count ? "may play" : "must pass");
    for (int i = 0; i < count; i++) {
        char move[MOVE_TEXT_SIZE];
        write_move(name_of(moves[i]), move);
        const char *joint = i + 1 < count ? "," : " or";
        text += snprintf(text, (size_t)(end - text), "%s %s", i ? joint : "", move);
    }
    snprintf(text, (size_t)(end - text), ".");
}
