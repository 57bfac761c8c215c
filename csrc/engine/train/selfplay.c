#include "selfplay.h"

#include <math.h>

#include "engine/game/rng.h"

enum {
    SMALL_GAME_ODDS = 10,
    SPARRING_ODDS = 6,
    TRIAL_GAMES = 16,
    TRIAL_RANDOM_PERCENT = 10,
    LONGEST_TRIAL = 1000,
    PATIENCE_IN_GAMES = 2,
    LONGEST_GAME_IN_PATIENCES = 3,
    PLIES_BETWEEN_STOPS = 256,
};

/* Where a side can wait for ever, waiting is worth whatever the network says it is, so no search
 * corrects it. But endless play is a draw. So once a game has outlasted its patience, every ply
 * takes its values this much nearer to a half, and the side ahead learns to move on. Games of the
 * usual length are not discounted, which keeps their values true chances. */
static const float DISCOUNT = 0.01F;

/* A move this near to the best is always searched. */
static const float SEARCHED_GAP = 0.01F;

static uint32_t draw(uint64_t *luck, uint32_t count) {
    return random_below(scramble(*luck += LUCK_STEP), count);
}

static Actor new_game(const SelfPlay *play, uint64_t *luck) {
    Rules rules = *play->search.rules;
    rules.pieces = play->pieces;
    while (rules.pieces > 1 && !draw(luck, rules.pieces < play->pieces ? 2 : SMALL_GAME_ODDS))
        rules.pieces--;
    Actor actor = {state_pack(position_start(&rules, (Side)draw(luck, 2)))};
    actor.random_percent = draw(luck, draw(luck, 2) ? 5 : 25);
    if (!draw(luck, SPARRING_ODDS)) actor.partner_sides = 1 + draw(luck, 2);
    return actor;
}

/* 1 if light is to throw, else -1. */
static float sign_of(TurnState turn_state) { return turn_state & 1 ? -1 : 1; }

/* Lists the games in play after a fresh roll's moves, and tells how many; none if a move wins. */
static uint8_t list_moves(const Rules *rules, Position position, uint64_t *luck, Board *boards,
                          TurnState *turn_states) {
    Options options = legal_options(rules, position.board, rules_roll(rules, draw(luck, 16)));
    uint8_t count = 0;
    for (Houses left = legal_actions(options); left; left = drop_rear(left)) {
        Position after = position_after(rules, position, first_piece(GENERAL, left), options.step);
        if (position_winner(rules, after) == position.turn) return 0;
        if (position_is_over(after)) continue;
        boards[count] = after.board;
        turn_states[count++] = turn_state_of(after);
    }
    return count;
}

INLINE float for_mover(Examples moves, uint32_t i, Side mover) {
    return fabsf((float)((moves.turn_states[i] & 1) != mover) - moves.values[i]);
}

static uint32_t best_of(Examples moves, Siblings ply) {
    uint32_t best = 0;
    for (uint32_t i = 1; i < ply.count; i++)
        if (for_mover(moves, i, ply.mover) > for_mover(moves, best, ply.mover)) best = i;
    return best;
}

/* A search costs fifteen times a value, and a move far below the best has little to teach. So the
 * further below it is, the likelier it is dropped. Returns how many are left. */
static uint8_t drop_poor_moves(Examples moves, Siblings ply, uint64_t *luck) {
    float top = for_mover(moves, best_of(moves, ply), ply.mover);
    uint8_t kept = 0;
    for (uint32_t i = 0; i < ply.count; i++) {
        float gap = top - for_mover(moves, i, ply.mover);
        if (gap * (float)draw(luck, 1024) > SEARCHED_GAP * 1024) continue;
        moves.boards[kept] = moves.boards[i];
        moves.turn_states[kept] = moves.turn_states[i];
        moves.values[kept++] = moves.values[i];
    }
    return kept;
}

/* The move that is to be played whatever the search finds, or ply.count if there is none. */
static uint32_t other_move(const SelfPlay *play, const Actor *actor, uint64_t *luck, Examples moves,
                           Siblings ply) {
    /* Late in a game a random move would end a wait that the network itself would never end. */
    if (actor->plies < play->patience / 2 && draw(luck, 100) < actor->random_percent)
        return draw(luck, ply.count);
    if (!(actor->partner_sides >> ply.mover & 1)) return ply.count;
    play->partner->evaluate(play->partner, play->search.rules, moves.boards, moves.turn_states,
                            ply.count, moves.values);
    return best_of(moves, ply);
}

/* Plays one ply, and writes its examples, of which there are none once the game is over. */
static Status play_ply(const SelfPlay *play, Actor *actor, uint64_t *luck, Examples out,
                       Siblings *ply) {
    const Search *search = &play->search;
    Position position;
    *ply = (Siblings){.mover = actor->state.turn_state & 1};
    if (actor->plies < LONGEST_GAME_IN_PATIENCES * play->patience &&
        state_unpack(search->rules, actor->state, &position) && !position_is_over(position))
        ply->count = list_moves(search->rules, position, luck, out.boards, out.turn_states);
    if (!ply->count) return STATUS_OK;
    uint32_t other = other_move(play, actor, luck, out, *ply);
    bool has_other = other < ply->count;
    Position after_other = position_at(out.boards, out.turn_states, has_other ? other : 0);
    Status status = search_boards(search, out.boards, out.turn_states, ply->count, 0, out.values);

    float own[MAX_PIECES] = {0};
    if (!play->is_taught) ply->count = drop_poor_moves(out, *ply, luck);
    memcpy(own, out.values, ply->count * sizeof *own);
    if (!play->is_taught && status == STATUS_OK)
        status = search_boards(search, out.boards, out.turn_states, ply->count, 1, out.values);
    for (uint32_t i = 0; actor->plies >= play->patience && i < ply->count; i++)
        out.values[i] += DISCOUNT * (0.5F - out.values[i]);
    uint32_t best = best_of(out, *ply);
    ply->td_error = sign_of(out.turn_states[best]) * (out.values[best] - own[best]);

    Position after_best = position_at(out.boards, out.turn_states, best);
    ply->explored = has_other && !position_equal(after_other, after_best);
    actor->state = state_pack(has_other ? after_other : after_best);
    actor->plies++;
    return status;
}

uint32_t patience_under(const Rules *rules, const Evaluator *partner) {
    SelfPlay play = {{rules, partner, &NEVER_STOP}, rules->pieces, true, 2 * LONGEST_TRIAL};
    Board boards[MAX_PIECES];
    TurnState turn_states[MAX_PIECES];
    float values[MAX_PIECES];
    uint64_t luck = 0;
    uint32_t plies = 0;
    for (int game = 0; game < TRIAL_GAMES; game++) {
        Actor actor = {state_pack(position_start(rules, LIGHT)), 0, TRIAL_RANDOM_PERCENT};
        for (Siblings ply = {.count = 1}; ply.count && actor.plies < LONGEST_TRIAL; plies++)
            play_ply(&play, &actor, &luck, (Examples){boards, turn_states, values}, &ply);
    }
    return PATIENCE_IN_GAMES * plies / TRIAL_GAMES;
}

/* Of some plies of one game. A later error says nothing of a move that was not played. */
static void pass_errors_back(Examples examples, const Siblings *plies, size_t count, float lambda) {
    float later = 0; /* for light */
    while (count--) {
        const Siblings *ply = &plies[count];
        if (ply->explored) later = 0;
        for (size_t i = ply->first; i < ply->first + ply->count; i++)
            examples.values[i] += sign_of(examples.turn_states[i]) * later;
        later = lambda * (later + ply->td_error);
    }
}

Status self_play(const SelfPlay *play, Actor *actor, uint64_t luck, Examples examples,
                 uint32_t first, uint32_t stop, Siblings *siblings, uint32_t *sibling_count) {
    Board boards[MAX_PIECES];
    TurnState turn_states[MAX_PIECES];
    float values[MAX_PIECES];
    uint32_t count = 0, game_start = 0;
    while (first < stop) {
        if (count % PLIES_BETWEEN_STOPS == 0 && stop_requested(play->search.stop))
            return STATUS_STOPPED;
        Siblings ply;
        Status status = play_ply(play, actor, &luck, (Examples){boards, turn_states, values}, &ply);
        if (status != STATUS_OK) return status;
        if (!ply.count) {
            pass_errors_back(examples, siblings + game_start, count - game_start, play->td_lambda);
            game_start = count;
            *actor = new_game(play, &luck);
            continue;
        }
        ply.first = first;
        if (ply.count > stop - first) ply.count = (uint8_t)(stop - first);
        for (int i = 0; i < ply.count; i++, first++) {
            examples.boards[first] = boards[i];
            examples.turn_states[first] = turn_states[i];
            examples.values[first] = values[i];
        }
        siblings[count++] = ply;
    }
    pass_errors_back(examples, siblings + game_start, count - game_start, play->td_lambda);
    *sibling_count = count;
    return STATUS_OK;
}
