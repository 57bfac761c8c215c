#include "narration.h"

#include "engine/game/notation.h"

static const char *const SIDE_TITLES[] = {"Light", "Dark"};

static bool has_water(const Rules *rules) { return rules->fields.of[FIELD_WATER] != WATER_NONE; }

const char *dice_name(const Rules *rules) { return rules->dice == DICE_D4 ? "die" : "sticks"; }

const char *hit_name(const Rules *rules) {
    static const char *const NAMES[] = {
        [HIT_SWAP] = "swap", [HIT_START] = "hit", [HIT_REMOVE] = "capture"};
    return rules->victim_falls ? "hit" : NAMES[rules->fields.of[FIELD_HIT]];
}

static void describe_side(Text *text, const Rules *rules, Position position, Side side) {
    Houses houses = position_side(position, side);
    int home = position_borne_off(rules, position, side);
    uint32_t lost = position_captured(position, side);
    if (houses) text_add(text, "on ");
    text_add_numbers(text, houses, " and ");
    if (has_water(rules) && houses & HOUSE(WATER))
        text_add(text, "; the piece on 27 is in the water%s",
                 rules->freezes ? ", so no other may move" : "");
    if (home) text_add(text, "%s%d borne off", houses ? "; " : "", home);
    if (lost) text_add(text, "%s%u lost to capture", houses || home ? "; " : "", lost);
}

void describe_position(Text *text, const Rules *rules, Position position,
                       const char *const names[2]) {
    text_add(text, "Senet board.");
    for (Side side = LIGHT; side <= DARK; side++) {
        text_add(text, " %s", SIDE_TITLES[side]);
        if (*names[side]) text_add(text, " (%s)", names[side]);
        text_add(text, ": ");
        describe_side(text, rules, position, side);
        text_add(text, ".");
    }
    const char *side = SIDE_TITLES[position.turn == DARK];
    if (!position_is_over(position)) text_add(text, " %s to play.", side);
    else if (position_winner(rules, position) == NOBODY) text_add(text, " The game is drawn.");
    else text_add(text, " %s has won.", side);
}

static bool is_rescue(Move move) { return move.source == WATER && move.target < WATER; }

static bool had_choice(const Rules *rules, Ply ply) {
    return has_choice(legal_options(rules, ply.before.board, ply.move.roll));
}

/* `link` leads on to where the piece ends. */
static void describe_fall(Text *text, const Rules *rules, House end, const char *link) {
    text_add(text, "%s", has_water(rules) ? "into the water" : "onto 27");
    if (has_water(rules) && end != WATER) text_add(text, "%s back to %d", link, end);
}

/* A move from house to house, with any hit. */
static void describe_step(Text *text, const Rules *rules, Ply ply, House refuge) {
    Move move = ply.move;
    const char *enemy = SIDE_NAMES[other_side(ply.before.turn)];
    text_add(text, "%d %sto %d", move.source, move.flags & MOVE_BACKWARD ? "back " : "",
             move.target);
    if (!(move.flags & MOVE_HIT)) return;
    if (rules->victim_falls & HOUSE(move.target)) {
        text_add(text, ", knocking the %s piece ", enemy);
        describe_fall(text, rules, refuge, " and");
    } else if (move.flags & MOVE_SWAP) text_add(text, ", a swap");
    else if (refuge) text_add(text, ", sending the %s piece to %d", enemy, refuge);
    else text_add(text, ", a capture");
}

void describe_move(Text *text, const Rules *rules, Ply ply) {
    Move move = ply.move;
    Aftermath aftermath = aftermath_of(rules, ply.before.board, move);
    if (move.source == NO_HOUSE)
        text_add(text, "pass%s", had_choice(rules, ply) ? ", and stay in the water" : "");
    else if (move.target == OFF) text_add(text, "bear off from %d", move.source);
    else if (is_rescue(move)) text_add(text, "27 to %d, out of the water", move.target);
    else if (!(move.flags & MOVE_WATER)) describe_step(text, rules, ply, aftermath.refuge);
    else {
        text_add(text, "%d ", move.source);
        if (aftermath.aim != WATER) text_add(text, "to %d, which is taken, and so ", aftermath.aim);
        describe_fall(text, rules, move.target, ", and");
    }
    for (int i = 0; i < aftermath.return_count; i++)
        text_add(text, "; %d goes back to %d", aftermath.returns[i].source,
                 aftermath.returns[i].target);
}

void describe_ply(Text *text, const Rules *rules, Ply ply, const char *mover) {
    Move move = ply.move;
    Aftermath aftermath = aftermath_of(rules, ply.before.board, move);
    text_add(text, "%s threw %d and ", mover, move.roll);
    if (move.source == NO_HOUSE)
        text_add(text, "%s", had_choice(rules, ply) ? "chose to stay in the water" : "had to pass");
    else if (move.target == OFF) text_add(text, "bore off from %d", move.source);
    else if (is_rescue(move)) text_add(text, "left the water for %d", move.target);
    else if (move.flags & MOVE_WATER) {
        if (aftermath.aim != WATER) text_add(text, "found %d taken, so ", aftermath.aim);
        text_add(text, "fell from %d ", move.source);
        describe_fall(text, rules, move.target, ":");
    } else {
        text_add(text, "moved ");
        describe_step(text, rules, ply, aftermath.refuge);
    }
    text_add(text, ".");
    for (int i = 0; i < aftermath.return_count; i++)
        text_add(text, " The piece left on %d went back to %d.", aftermath.returns[i].source,
                 aftermath.returns[i].target);
}

void describe_opening(Text *text, const Game *game, const char *const names[2]) {
    if (!game->setup.by_throw) return;
    int count = (int)game->opening_misses + 1;
    text_add(text, "The opening throws were ");
    for (int i = 0; i < count; i++)
        text_add(text, "%s%d", joint(i, count, " and "), game_roll_at(game, (size_t)i));
    text_add(text, ": %s threw the first 1.", names[game_start(game).turn]);
}

static void describe_losses(Text *text, uint32_t count) {
    if (count) text_add(text, "%u piece%s", count, count > 1 ? "s" : "");
    else text_add(text, "no piece");
}

static void describe_count(Text *text, const Game *game, const char *const names[2]) {
    Side ahead = game->position.turn;
    uint32_t fewer = position_captured(game->position, ahead);
    if (game->winner != NOBODY) {
        text_add(text, "%s won on captures, with ", names[ahead]);
        describe_losses(text, fewer);
        text_add(text, " lost against %u.", position_captured(game->position, other_side(ahead)));
    } else if (fewer) {
        text_add(text, "Drawn: each side lost ");
        describe_losses(text, fewer);
        text_add(text, ".");
    } else {
        text_add(text, "Drawn: neither side lost a piece.");
    }
}

void describe_result(Text *text, const Game *game, const char *const names[2]) {
    switch (game->outcome) {
    case IN_PLAY: break;
    case OUTCOME_COUNT: describe_count(text, game, names); break;
    case OUTCOME_HOME:
        text_add(text, "%s won, with every piece borne off.", names[game->winner]);
        break;
    case OUTCOME_RESIGN:
        text_add(text, "%s resigned. %s won.", names[other_side(game->winner)],
                 names[game->winner]);
        break;
    case OUTCOME_PLY_CAP: text_add(text, "Drawn after %s throws.", GROUPED(game_ply_count(game)));
    }
}
