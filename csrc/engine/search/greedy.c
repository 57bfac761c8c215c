#include "greedy.h"

#include <math.h>
#include <string.h>

#include "engine/base/dispatch.h"
#include "engine/game/position.h"

enum { CAPACITY = 256, ROOM = CAPACITY + MOST_VECTOR_WORDS, GROUPS_BETWEEN_STOPS = 16 };

/* A link has the number of a move's turn, its step, and its place among that turn's moves. */
enum { TURN_SHIFT = 8, STEP_SHIFT = 4, STEP_BIAS = 8 };

/* Every move of some turns, with siblings together. */
typedef struct {
    size_t size;
    Board boards[ROOM]; /* before the move, and then after it */
    TurnState turn_states[ROOM];
    Houses sources[ROOM];
    uint32_t links[ROOM];

    uint32_t labels[ROOM]; /* the turn's number, as in a link, and the action */
    float values[ROOM];
    float handovers[ROOM]; /* 1 if the other side is to throw, else 0 */
    float results[ROOM];   /* the value of a finished game, else 0 */
} Moves;

bool greedy_suits(const Evaluator *evaluator) {
    return !evaluator->costly && !evaluator->by_colour && evaluator->batch_size >= CAPACITY;
}

/* Lists the moves of as many turns as fit, and returns how many. A turn with no choice gets its
 * action at once. The inner loops run on past the last move: their end would be mispredicted. */
INLINE size_t list_moves(Family family, Moves *restrict moves, Turn *const *turns, size_t count,
                         uint8_t *restrict actions) {
    const size_t width = family == CLASSIC ? 8 : 12;
    size_t size = 0, taken = 0;
    for (; taken < count && size + width <= CAPACITY && taken < CAPACITY; taken++) {
        Position position = turns[taken]->position;
        Options options = turns[taken]->options;
        uint32_t link = (uint32_t)taken << TURN_SHIFT | (uint32_t)(options.step + STEP_BIAS)
                                                            << STEP_SHIFT;
        for (size_t i = 0; i < width; i++)
            memcpy(&moves->boards[size + i], &turns[taken]->position.board, sizeof(Board));
        for (size_t i = 0; family == GENERAL && i < width; i++)
            moves->turn_states[size + i] = turn_state_of(position);
        for (size_t i = 0; i < width; i++) moves->sources[size + i] = options.sources;
#pragma GCC unroll 1 /* or GCC stores them one by one */
        for (uint32_t i = 0; i < width; i++) moves->links[size + i] = link + i;
        actions[taken] = (uint8_t)rear_house(legal_actions(options));
        size += houses_if(has_choice(options), (uint32_t)house_count(options.sources));
    }
    moves->size = size;
    return taken;
}

/* A finished game keeps the board from before, which an evaluator can take. Under classic rules a
 * move that ends the game has no rival, and so is not here. Clang needs the boards by a pointer of
 * their own to vectorise this. */
INLINE void make_moves(Mode mode, const Rules *restrict rules, Moves *restrict moves,
                       Board *restrict boards, size_t count) {
    Family family = mode.family;
    for (size_t i = 0; i < count; i++) {
        uint32_t link = moves->links[i];
        Houses left = without_rear(family, moves->sources[i], link & 15);
        Board board = board_at(boards, i);
        Position before = position_with(board, family == GENERAL ? moves->turn_states[i] : 0);
        Position after = position_after_in(mode, rules, before, first_piece(family, left),
                                           stride_of((int)(link >> STEP_SHIFT & 15) - STEP_BIAS));
        bool is_over = family == GENERAL && position_is_over(after);
        boards[i].mine = either(is_over, board.mine, after.board.mine);
        boards[i].theirs = either(is_over, board.theirs, after.board.theirs);
        moves->labels[i] = link >> TURN_SHIFT << TURN_SHIFT | (uint8_t)rear_house_in_vectors(left);
        moves->handovers[i] = (float)(int)(after.turn ^ before.turn);
        if (family == CLASSIC) continue;
        moves->turn_states[i] = either(is_over, turn_state_of(before), turn_state_of(after));
        moves->results[i] = 0.5F * (float)(int)houses_if(is_over, 2 - is_level(rules, after));
    }
}

/* Floats from 0 up compare as their bits do. So with keys of the turn, then the value inverted,
 * then the action, one running minimum from the last move to the first serves all the turns. */
INLINE void pick_best(Family family, const Moves *restrict moves, uint8_t *restrict actions) {
    uint64_t keys[CAPACITY], least = UINT64_MAX;
    for (size_t i = 0; i < moves->size; i++) {
        float value = moves->values[i], result = family == GENERAL ? moves->results[i] : 0;
        value = fabsf(moves->handovers[i] - (result ? result : value));
        uint32_t bits, label = moves->labels[i];
        memcpy(&bits, &value, sizeof bits);
        keys[i] = (uint64_t)((label & ~0xFFU) | ~bits >> 24) << 32 | ~bits << 8 | (label & 0xFF);
    }
#pragma GCC unroll 4
    for (size_t i = moves->size; i-- > 0;) {
        least = keys[i] < least ? keys[i] : least;
        actions[least >> (32 + TURN_SHIFT)] = (uint8_t)least;
    }
}

INLINE Status greedy_choose_body(Kernel kernel, Family family, const Evaluator *evaluator,
                                 const Rules *rules, Turn *const *turns, size_t count,
                                 uint8_t *actions, Stop *stop) {
    Moves moves;
    for (size_t done = 0, groups = 1, taken; done < count; done += taken, groups++) {
        if (groups % GROUPS_BETWEEN_STOPS == 0 && stop_requested(stop)) return STATUS_STOPPED;
        taken = list_moves(family, &moves, turns + done, count - done, actions + done);
        if (!moves.size) continue;
        for (size_t i = 0; i < vector_words(kernel); i++) {
            moves.boards[moves.size + i] = (Board){0};
            moves.turn_states[moves.size + i] = moves.sources[moves.size + i] = 0;
            moves.links[moves.size + i] = STEP_BIAS << STEP_SHIFT;
        }
        make_moves(for_many(kernel, family), rules, &moves, moves.boards,
                   whole_vectors(kernel, moves.size));
        if (!evaluator->evaluate(evaluator, rules, moves.boards,
                                 family == GENERAL ? moves.turn_states : NULL, moves.size,
                                 moves.values))
            return STATUS_STOPPED;
        pick_best(family, &moves, actions + done);
    }
    return STATUS_OK;
}

DISPATCHED_BY(rules->family, Status, greedy_choose,
              (const Evaluator *evaluator, const Rules *rules, Turn *const *turns, size_t count,
               uint8_t *actions, Stop *stop),
              evaluator, rules, turns, count, actions, stop);
