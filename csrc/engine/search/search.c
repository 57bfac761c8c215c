#include "search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/dispatch.h"

enum { INNER_LEVEL_SIZE = 4096 };

/* The twins of a finished game, by what it is worth to its side to throw. */
static const uint32_t DRAWN = UINT32_MAX - 1, WON = UINT32_MAX;

/* Only the GENERAL search keeps a turn state beside each board. */
static Family family_of(const Search *search) {
    return search->evaluator->by_colour ? GENERAL : search->rules->family;
}

INLINE size_t most_children(Family family) { return ROLL_PLACES * (size_t)most_pieces(family); }

/* How far add_moves writes: most_pieces, rounded up to whole vectors. */
INLINE uint32_t overrun(Family family) { return family == CLASSIC ? 8 : 12; }

/* The boards one ply below some parents. Each has a link, which names the slot that its value
 * competes for: the slot's number, doubled, plus 1 if the other side is to throw. */
typedef struct {
    Family family;
    size_t size, capacity;
    Board *boards;
    TurnState *turn_states;
    uint32_t *links;
    float *values;
    float *slots; /* room for `capacity` of them */

    Houses *sources; /* until the moves are made: each one's piece is the rear one of these */
    int *steps;

    uint32_t *twins; /* for weeding out repeats: each board's place among the distinct ones */
    uint32_t *table; /* room for 4 * capacity */
} Level;

/* A level that is searched to `depth`, and that need not hold more than `most` boards. */
INLINE bool level_open(Family family, Level *level, const Search *search, int depth, size_t most) {
    size_t capacity = search->evaluator->batch_size;
    if (depth > 0 && capacity < INNER_LEVEL_SIZE) capacity = INNER_LEVEL_SIZE;
    if (capacity < most_children(family)) capacity = most_children(family);
    if (capacity > most) capacity = most;
    *level = (Level){.family = family, .capacity = capacity};
    size_t room = capacity + overrun(family);
    level->boards = malloc(room * (sizeof(Board) + (10 + (family == GENERAL)) * sizeof(uint32_t)));
    if (!level->boards) return false;
    level->links = (uint32_t *)(level->boards + room);
    level->values = (float *)(level->links + room);
    level->slots = level->values + room;
    level->sources = (Houses *)(level->slots + room);
    level->steps = (int *)(level->sources + room);
    level->twins = (uint32_t *)(level->steps + room);
    level->table = level->twins + room;
    if (family == GENERAL) level->turn_states = level->table + 4 * room;
    return true;
}

/* Adds each of the moves, for make_moves: `stride` is 0 for one slot in all and 1 for a slot each.
 * The loops run on past the last move, because their end would be mispredicted.
 *
 * Under classic rules the roll alone says who throws next, and a move that ends the game wins it
 * and has no rival: that is not added, but fills its slot. Under others, make_moves finds out. */
INLINE size_t add_moves(Family family, const Rules *rules, const Level *level, size_t size,
                        Position parent, Options options, Roll roll, uint32_t slot,
                        uint32_t stride) {
    Board board = parent.board;
    if (family == CLASSIC && UNLIKELY(board.mine == rear_only(options.sources)) &&
        !effect_in(for_one(CLASSIC), rules, board, board.mine, stride_of(options.step)).target) {
        level->slots[slot] = 1;
        return size;
    }
    bool handover = family == CLASSIC && !throws_again(rules, roll, !options.sources);
    for (uint32_t i = 0; i < overrun(family); i++) level->boards[size + i] = board;
    for (uint32_t i = 0; family == GENERAL && i < overrun(family); i++)
        level->turn_states[size + i] = turn_state_of(parent);
    for (uint32_t i = 0; i < overrun(family); i++) level->steps[size + i] = options.step;
    for (uint32_t i = 0; i < overrun(family); i++)
        level->links[size + i] = 2 * (slot + i * stride) + handover;
    Houses sources = options.sources;
    for (int i = 0; i < most_pieces(family); i++, sources = drop_rear(sources))
        level->sources[size + (size_t)i] = sources;
    return size + (size_t)house_count(legal_actions(options));
}

/* Turns each parent that add_moves left into the board after its move. Tells whether any of these
 * is a finished game. */
INLINE bool make_moves_body(Kernel kernel, Family family, const Rules *shared, const Level *level,
                            Board *restrict boards, TurnState *restrict turn_states,
                            uint32_t *restrict links) {
    const Rules rules = *shared;
    const Level local = *level;
    Mode mode = for_many(kernel, family);
    uint32_t ended = 0;
    for (size_t i = 0; i < local.size; i++) {
        Houses piece = first_piece(family, local.sources[i]);
        Board board = {boards[i].mine, boards[i].theirs};
        if (family == CLASSIC) {
            Board child = board_moved(
                board, piece, effect_in(mode, &rules, board, piece, stride_of(local.steps[i])));
            child = board_flipped_if(links[i] & 1, child);
            boards[i].mine = child.mine;
            boards[i].theirs = child.theirs;
            continue;
        }
        Position child = position_after_in(mode, &rules, position_with(board, turn_states[i]),
                                           piece, stride_of(local.steps[i]));
        links[i] |= (child.turn ^ turn_states[i]) & 1;
        boards[i].mine = child.board.mine;
        boards[i].theirs = child.board.theirs;
        turn_states[i] = turn_state_of(child);
        ended |= houses_if(position_is_over(child), 1);
    }
    return ended;
}

static DISPATCHED_BY(level->family, bool, make_moves,
                     (const Rules *rules, const Level *level, Board *restrict boards,
                      TurnState *restrict turn_states, uint32_t *restrict links),
                     rules, level, boards, turn_states, links);

/* Fills the level from as many parents as fit, with a slot for each roll's place. Returns how many.
 */
INLINE size_t expand_boards_body(Kernel kernel, Family family, const Rules *shared, Level *level,
                                 const Board *parents, const TurnState *turn_states, size_t count) {
    /* Copies, which the stores below cannot be suspected of changing. */
    const Rules rules = *shared;
    const Level local = *level;
    size_t size = 0, taken = 0;
    for (; taken < count && size + most_children(family) <= local.capacity &&
           (taken + 1) * ROLL_PLACES <= local.capacity;
         taken++) {
        Position parent = position_at(parents, family == GENERAL ? turn_states : NULL, taken);
#pragma GCC unroll 5
        for (int place = 1; place <= ROLL_PLACES; place++) {
            if (place > place_count(family, &rules)) break;
            Roll roll = roll_at_place(family, &rules, place);
            uint32_t slot = (uint32_t)(taken * ROLL_PLACES + place - 1);
            size =
                add_moves(family, &rules, &local, size, parent,
                          options_in(for_one(family), &rules, parent.board, roll), roll, slot, 0);
        }
    }
    level->size = size;
    return taken;
}

static DISPATCHED_BY(level->family, size_t, expand_boards,
                     (const Rules *rules, Level *level, const Board *parents,
                      const TurnState *turn_states, size_t count),
                     rules, level, parents, turn_states, count);

/* Moves the distinct games in play to the front, in order, and returns their number. */
INLINE size_t weed_repeats(Family family, const Rules *rules, Level *level) {
    int bits = front_house((uint32_t)level->size) + 2;
    uint32_t mask = (1U << bits) - 1, distinct = 0;
    memset(level->table, 0, ((size_t)mask + 1) * sizeof *level->table);
    for (size_t i = 0; i < level->size; i++) {
        Board board = level->boards[i];
        TurnState turn_state = family == GENERAL ? level->turn_states[i] : 0;
        if (family == GENERAL && is_over_in(family, board)) {
            level->twins[i] =
                position_winner(rules, position_with(board, turn_state)) == NOBODY ? DRAWN : WON;
            continue;
        }
        uint64_t key = ((uint64_t)board.mine << 32 | board.theirs) + turn_state;
        uint32_t at = (uint32_t)(key * UINT64_C(0x9E3779B97F4A7C15) >> (64 - bits));
        while (level->table[at] &&
               (memcmp(&level->boards[level->table[at] - 1], &board, sizeof board) != 0 ||
                (family == GENERAL && level->turn_states[level->table[at] - 1] != turn_state)))
            at = (at + 1) & mask;
        if (!level->table[at]) {
            if (family == GENERAL) level->turn_states[distinct] = turn_state;
            level->boards[distinct++] = board;
            level->table[at] = distinct;
        }
        level->twins[i] = level->table[at] - 1;
    }
    return distinct;
}

/* Gives every board its twin's value. Backward, because no board stands before its twin. */
INLINE void share_values(Family family, const Level *level) {
    for (size_t i = level->size; i-- > 0;) {
        uint32_t twin = level->twins[i];
        if (family == GENERAL && twin >= DRAWN) level->values[i] = twin == WON ? 1 : 0.5F;
        else level->values[i] = level->values[twin];
    }
}

/* Leaves in each slot the best of its values for the mover. Slots come in rising order, and floats
 * from 0 up compare as their bits do: so one running maximum, over slot and value, serves all. */
static void keep_best(Level level) {
    for (size_t i = 0; i < level.size; i++)
        level.values[i] = fabsf((float)(int)(level.links[i] & 1) - level.values[i]);
    uint64_t top = 0;
    for (size_t i = 0; i < level.size; i++) {
        uint32_t slot = level.links[i] / 2, bits;
        memcpy(&bits, &level.values[i], sizeof bits);
        uint64_t entry = (uint64_t)slot << 32 | bits;
        top = entry > top ? entry : top;
        bits = (uint32_t)top;
        memcpy(&level.slots[slot], &bits, sizeof bits);
    }
}

/* Makes the level's moves, searches the boards, and fills their slots. */
INLINE Status fill_slots(Family family, const Search *search, Level *level, int depth,
                         bool may_repeat) {
    if (!level->size) return STATUS_OK;
    bool any_over =
        make_moves(search->rules, level, level->boards, level->turn_states, level->links);
    bool weed = any_over || (may_repeat && (depth > 0 || search->evaluator->costly));
    size_t count = weed ? weed_repeats(family, search->rules, level) : level->size;
    Status status =
        search_boards(search, level->boards, level->turn_states, count, depth, level->values);
    if (status != STATUS_OK) return status;
    if (weed) share_values(family, level);
    keep_best(*level);
    return STATUS_OK;
}

static Status evaluate(const Search *search, const Board *boards, const TurnState *turn_states,
                       size_t count, float *values) {
    const Evaluator *evaluator = search->evaluator;
    for (size_t done = 0; done < count; done += evaluator->batch_size) {
        size_t size = count - done < evaluator->batch_size ? count - done : evaluator->batch_size;
        if (done && stop_requested(search->stop)) return STATUS_STOPPED;
        if (!evaluator->evaluate(evaluator, search->rules, boards + done,
                                 turn_states_from(turn_states, done), size, values + done))
            return STATUS_STOPPED;
    }
    return STATUS_OK;
}

INLINE Status search_boards_in(Family family, const Search *search, const Board *boards,
                               const TurnState *turn_states, size_t count, int depth,
                               float *values) {
    if (depth == 0 || count == 0) return evaluate(search, boards, turn_states, count, values);
    Level level;
    if (!level_open(family, &level, search, depth - 1, count * most_children(family)))
        return STATUS_NO_MEMORY;
    Status status = STATUS_OK;
    for (size_t done = 0; status == STATUS_OK && done < count;) {
        size_t taken = expand_boards(search->rules, &level, boards + done,
                                     turn_states_from(turn_states, done), count - done);
        status = stop_requested(search->stop) ? STATUS_STOPPED
                                              : fill_slots(family, search, &level, depth - 1, true);
        for (size_t i = 0; i < taken; i++)
            values[done++] =
                average_over_rolls(family, search->rules, level.slots + i * ROLL_PLACES);
    }
    free(level.boards);
    return status;
}

Status search_boards(const Search *search, const Board *boards, const TurnState *turn_states,
                     size_t count, int depth, float *values) {
    if (family_of(search) == CLASSIC)
        return search_boards_in(CLASSIC, search, boards, NULL, count, depth, values);
    return search_boards_in(GENERAL, search, boards, turn_states, count, depth, values);
}

INLINE Status search_choices_in(Family family, const Search *search, Choice *choices, size_t count,
                                int depth) {
    size_t width = (size_t)most_pieces(family);
    Level level;
    if (!level_open(family, &level, search, depth, count * width)) return STATUS_NO_MEMORY;
    size_t room = level.capacity / width;
    Status status = STATUS_OK;
    for (size_t done = 0; status == STATUS_OK && done < count; done += room) {
        size_t taken = count - done < room ? count - done : room;
        level.size = 0;
        for (size_t i = 0; i < taken; i++) {
            const Choice *choice = &choices[done + i];
            level.size =
                add_moves(family, search->rules, &level, level.size, choice->position,
                          choice->options, abs(choice->options.step), (uint32_t)(i * width), 1);
        }
        status = done && stop_requested(search->stop)
                     ? STATUS_STOPPED
                     : fill_slots(family, search, &level, depth, false);
        for (size_t i = 0; i < taken; i++)
            memcpy(choices[done + i].values, level.slots + i * width, width * sizeof(float));
    }
    free(level.boards);
    return status;
}

Status search_choices(const Search *search, Choice *choices, size_t count, int depth) {
    if (!count) return STATUS_OK;
    if (family_of(search) == CLASSIC)
        return search_choices_in(CLASSIC, search, choices, count, depth);
    return search_choices_in(GENERAL, search, choices, count, depth);
}
