#include "refusal.h"

#include <stdio.h>

const char *const REASON_NAMES[REASON_COUNT] = {
    "legal",          "game_over", "no_roll",     "bad_move",       "must_move",   "no_piece",
    "not_your_piece", "in_water",  "must_leave",  "wrong_distance", "no_backward", "forward_first",
    "must_land_26",   "no_exit",   "first_row",   "second_row",     "blockade",    "own_piece",
    "safe_house",     "protected", "house_taken",
};

static House rebirth_house(Board board) {
    return rear_house(rebirth(GENERAL, board.mine | board.theirs));
}

/* Whether `name` is a spelling of the piece's forward move, legal or not. */
static bool names_forward(const Rules *rules, Board board, Roll roll, MoveName name) {
    Houses piece = HOUSE(name.source);
    House plain = name.source + roll < OFF ? name.source + roll : OFF;
    if (piece & rules->stops) return name.target == BEAUTY;
    if (piece & rules->trap) {
        if (name.target == OFF) return plain == OFF;
        if (!rules->freezes)
            return name.source + roll != OFF && name.target == rebirth_house(board);
        return name.target == REBIRTH &&
               !(piece & open_exits(for_one(GENERAL), rules, board, roll));
    }
    if (name.target == plain) return true;
    if (!rules_destination(rules, name.source, roll)) return false;
    Effect effect = effect_in(for_one(GENERAL), rules, board, piece, stride_of(roll));
    return effect.falls && (name.target == WATER || HOUSE(name.target) == effect.target);
}

static bool names_backward(Options options, Roll roll, MoveName name) {
    return name.target == NO_HOUSE ? options.step < 0 && options.sources
                                   : name.target == name.source - roll;
}

static bool passes_blockade(const Rules *rules, Board board, House source, House destination) {
    House low = source < destination ? source : destination, high = source + destination - low;
    Houses between = HOUSE_RANGE(low, high) & ~(HOUSE(low) | HOUSE(high));
    return blockade_pieces(rules, board.theirs) & between;
}

/* Why the other pieces bar a move that the track allows. With `falls`, what stands there cannot. */
static Reason obstacle(const Rules *rules, Board board, House source, House destination,
                       bool falls) {
    if (passes_blockade(rules, board, source, destination)) return REASON_BLOCKADE;
    Houses house = houses_if(!falls, HOUSE(destination));
    if (house & board.mine) return REASON_OWN_PIECE;
    if (house & board.theirs & rules->safe) return REASON_SAFE_HOUSE;
    return house & protected_pieces(rules, board.theirs) ? REASON_PROTECTED : REASON_HOUSE_TAKEN;
}

static Reason why_not_forward(const Rules *rules, Board board, Roll roll, MoveName name) {
    House source = name.source, destination = rules_destination(rules, source, roll);
    if (destination == NO_HOUSE) return source < BEAUTY ? REASON_MUST_LAND_26 : REASON_NO_EXIT;
    if (HOUSE(source) & rules->trap) {
        if (destination != OFF && name.target == OFF) return REASON_NO_EXIT;
        if (destination != OFF || name.target == REBIRTH) return REASON_HOUSE_TAKEN;
    }
    Houses locks = houses_if(destination == OFF, board.mine & rules->exit_locks);
    if (locks) return rear_house(locks) <= FIRST_ROW_END ? REASON_FIRST_ROW : REASON_SECOND_ROW;
    bool falls = effect_in(for_one(GENERAL), rules, board, HOUSE(source), stride_of(roll)).falls;
    return obstacle(rules, board, source, destination, falls);
}

/* The pieces that must move before any other. */
static Houses urgent_pieces(const Rules *rules, Options options) {
    return houses_if(options.step > 0, options.sources & rules->must_leave);
}

bool find_source(const Rules *rules, Board board, Roll roll, MoveName *name) {
    if (name->source != ANY_SOURCE) return true;
    House target = name->target ? name->target : WATER;
    Houses sources = houses_if(!name->target, board.mine & HOUSE(WATER));
    Move moves[MAX_PIECES];
    int count = sources ? 0 : legal_moves(rules, board, legal_options(rules, board, roll), moves);
    for (int i = 0; i < count; i++)
        if (moves[i].target == target || (target == WATER && moves[i].flags & MOVE_WATER))
            sources |= HOUSE(moves[i].source);
    if (house_count(sources) != 1) return false;
    *name = (MoveName){rear_house(sources), NO_HOUSE};
    return true;
}

Reason referee_move(const Rules *rules, Board board, Roll roll, MoveName name, Move *move) {
    Options options = legal_options(rules, board, roll);
    House source = name.source;
    bool may_move = legal_actions(options) & HOUSE(source);
    if (may_move) {
        *move = move_of(rules, board, options, source);
        if (name.target == NO_HOUSE || name.target == move->target) return LEGAL;
    }
    if (source == NO_HOUSE) return REASON_MUST_MOVE;
    if (board.theirs & HOUSE(source)) return REASON_NOT_YOUR_PIECE;
    if (!(board.mine & HOUSE(source))) return REASON_NO_PIECE;
    if (board.mine & rules->freezes && source != WATER) return REASON_IN_WATER;
    if (urgent_pieces(rules, options) && !(rules->must_leave & HOUSE(source)))
        return REASON_MUST_LEAVE;

    if (!names_backward(options, roll, name)) {
        if (name.target != NO_HOUSE && !names_forward(rules, board, roll, name))
            return REASON_WRONG_DISTANCE;
        /* A fall has other spellings, but a rescue is no spelling of bearing off. */
        if (may_move && move->flags & MOVE_WATER) return LEGAL;
        return why_not_forward(rules, board, roll, name);
    }
    if (!(rules->retreats & HOUSE(source)) || source <= roll) return REASON_NO_BACKWARD;
    if (options.step > 0) return REASON_FORWARD_FIRST;
    return obstacle(rules, board, source, source - roll, false);
}

/* What follows the move's name in the sentence for REASON_HOUSE_TAKEN. */
static const char *taken_house(const Rules *rules, Options options, Roll roll, MoveName name) {
    if (HOUSE(name.source) & rules->trap) return "needs house 15 to be empty";
    if (names_backward(options, roll, name))
        return "goes backward, and a backward move needs an empty house";
    return "would put a piece in the water, which holds only one and is taken";
}

void explain_refusal(const Rules *rules, Position position, Roll roll, Reason reason, MoveName name,
                     char text[EXPLANATION_SIZE]) {
    const char *side = SIDE_NAMES[position.turn], *enemy = SIDE_NAMES[other_side(position.turn)];
    Options options = legal_options(rules, position.board, roll);
    char move[MOVE_TEXT_SIZE + sizeof "The move from "];
    if (name.target != NO_HOUSE) write_move(name, move);
    else snprintf(move, sizeof move, "The move from %d", name.source);

#define SAY(...)                                                                                   \
    snprintf(text, EXPLANATION_SIZE, __VA_ARGS__);                                                 \
    return
    switch (reason) {
    case REASON_MUST_MOVE:
        SAY("A side may pass only if it has no move%s.",
            rules->freezes ? ", or has a piece in the water that cannot bear off" : "");
    case REASON_NO_PIECE: SAY("There is no piece on %d.", name.source);
    case REASON_NOT_YOUR_PIECE: SAY("The piece on %d is %s's.", name.source, enemy);
    case REASON_IN_WATER: SAY("While %s has a piece in the water, no other may move.", side);
    case REASON_MUST_LEAVE:
        SAY("The piece on %d can go forward, and a piece there must leave before one elsewhere "
            "moves.",
            rear_house(urgent_pieces(rules, options)));
    case REASON_WRONG_DISTANCE:
        if (HOUSE(name.source) & rules->stops) {
            SAY("From 25, every roll ends on 26.");
        }
        if (HOUSE(name.source) & rules->trap) {
            SAY("A piece in the water bears off with a 4, and otherwise can only be reborn, on %d.",
                rules->freezes ? REBIRTH : rebirth_house(position.board));
        }
        SAY("%s does not move by exactly the roll, %d.", move, roll);
    case REASON_NO_BACKWARD:
        if (!rules->retreats) {
            SAY("Under these rules no piece goes backward.");
        }
        SAY("No piece may go backward by %d from %d.", roll, name.source);
    case REASON_FORWARD_FIRST: SAY("%s goes backward, but %s has a forward move.", move, side);
    case REASON_MUST_LAND_26: SAY("%s passes house 26, on which every piece must land.", move);
    case REASON_NO_EXIT:
        if (!is_roll(rules, OFF - name.source)) {
            SAY("No roll bears off from %d: the piece must first move on, by 4 at most.",
                name.source);
        }
        SAY("A piece on %d needs a %d to bear off.", name.source, OFF - name.source);
    case REASON_FIRST_ROW: SAY("Nothing bears off while %s has a piece on 1-10.", side);
    case REASON_SECOND_ROW: SAY("Nothing bears off while %s has a piece on 11-20.", side);
    case REASON_HOUSE_TAKEN: SAY("%s %s.", move, taken_house(rules, options, roll, name));
    case REASON_BLOCKADE: SAY("%s passes a piece of %s's wall.", move, enemy);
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
    const char *verb = options.sources & HOUSE(NO_HOUSE) ? "may pass or play" : "may play";
    options.sources &= ALL_HOUSES;
    int count = options.sources ? legal_moves(rules, position.board, options, moves) : 0;
    const char *end = text + EXPLANATION_SIZE;
    text += snprintf(text, EXPLANATION_SIZE, "With a %d, %s %s", roll, SIDE_NAMES[position.turn],
                     count ? verb : "must pass");
    for (int i = 0; i < count; i++) {
        char move[MOVE_TEXT_SIZE];
        write_move(name_of(moves[i]), move);
        const char *joint = i + 1 < count ? "," : " or";
        text += snprintf(text, (size_t)(end - text), "%s %s", i ? joint : "", move);
    }
    snprintf(text, (size_t)(end - text), ".");
}
