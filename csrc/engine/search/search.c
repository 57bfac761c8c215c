#include "search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/dispatch.h"

enum { INNER_LEVEL_SIZE = 4096, MAX_CHILDREN = MAX_ROLL * MAX_PIECES };
enum { OVERRUN = 8 }; /* how far add_moves writes: MAX_PIECES, rounded up to whole vectors */

/* The boards one ply below some parents. Each has a link, which names the slot that its value
 * competes for: the slot's number, doubled, plus 1 if the other side is to throw. */
typedef struct {
    size_t size, capacity;
    Board *boards;
    uint32_t *links;
    float *values;
    float *slots; /* room for `capacity` of them */

    Houses *sources; /* until the moves are made: each one's piece is the rear one of these */
    int *steps;

    uint32_t *twins; /* for weeding out repeats: each board's place among the distinct ones */
    uint32_t *table; /* room for 4 * capacity */
} Level;

/* A level that is searched to `depth`, and that need not hold more than `most` boards. */
static bool level_open(Level *level, const Search *search, int depth, size_t most) {
    size_t capacity = search->evaluator->batch_size;
    if (depth > 0 && capacity < INNER_LEVEL_SIZE) capacity = INNER_LEVEL_SIZE;
    if (capacity < MAX_CHILDREN) capacity = MAX_CHILDREN;
    if (capacity > most) capacity = most;
    *level = (Level){.capacity = capacity};
    size_t room = capacity + OVERRUN;
    level->boards = malloc(room * (sizeof(Board) + 10 * sizeof(uint32_t)));
    if (!level->boards) return false;
    level->links = (uint32_t *)(level->boards + room);
    level->values = (float *)(level->links + room);
    level->slots = level->values + room;
    level->sources = (Houses *)(level->slots + room);
    level->steps = (int *)(level->sources + room);
    level->twins = (uint32_t *)(level->steps + room);
    level->table = level->twins + room;
    return true;
}

/* Adds each of the moves, for make_moves: `stride` is 0 for one slot in all and 1 for a slot each.
 * A winning move, which has no rival, is not added but fills its slot. The loops run on past the
 * last move, because their end would be mispredicted. */
INLINE size_t add_moves(const Rules *rules, const Level *level, size_t size, Board board,
                        Options options, Roll roll, uint32_t slot, uint32_t stride) {
    if (UNLIKELY(board.mine == rear_only(options.sources)) &&
        !board_after(rules, board, board.mine, options.step).mine) {
        level->slots[slot] = 1;
        return size;
    }
    bool handover = !throws_again(rules, roll, !options.sources);
    for (uint32_t i = 0; i < OVERRUN; i++) level->boards[size + i] = board;
    for (uint32_t i = 0; i < OVERRUN; i++) level->steps[size + i] = options.step;
    for (uint32_t i = 0; i < OVERRUN; i++)
        level->links[size + i] = 2 * (slot + i * stride) + handover;
    Houses sources = options.sources;
    for (uint32_t i = 0; i < MAX_PIECES; i++, sources = drop_rear(sources))
        level->sources[size + i] = sources;
    return size + (size_t)house_count(legal_actions(options));
}

/* Turns each parent that add_moves left into the board after its move. */
INLINE void make_moves_body(Kernel kernel, const Rules *shared, const Level *level,
                            Board *restrict boards) {
    const Rules rules = *shared;
    const Level local = *level;
    for (size_t i = 0; i < local.size; i++) {
        Houses piece = rear_only(local.sources[i]);
        Houses target = landing_in_loop(kernel, &rules, boards[i], piece, local.steps[i]);
        Board child = board_moved(boards[i], piece, target);
        boards[i] = board_flipped_if(local.links[i] & 1, child);
    }
}

static DISPATCHED(void, make_moves,
                  (const Rules *rules, const Level *level, Board *restrict boards), rules, level,
                  boards);

/* Fills the level from as many parents as fit, with a slot for each roll. Returns how many. */
INLINE size_t expand_boards_body(Kernel kernel, const Rules *shared, Level *level,
                                 const Board *parents, size_t count) {
    /* Copies, which the stores below cannot be suspected of changing. */
    const Rules rules = *shared;
    const Level local = *level;
    size_t size = 0, taken = 0;
    for (; taken < count && size + MAX_CHILDREN <= local.capacity &&
           (taken + 1) * MAX_ROLL <= local.capacity;
         taken++) {
        Board board = parents[taken];
#pragma GCC unroll 5
        for (Roll roll = 1; roll <= MAX_ROLL; roll++) {
            uint32_t slot = (uint32_t)(taken * MAX_ROLL + roll - 1);
            size = add_moves(&rules, &local, size, board, legal_options(&rules, board, roll), roll,
                             slot, 0);
        }
    }
    level->size = size;
    return taken;
}

static DISPATCHED(size_t, expand_boards,
                  (const Rules *rules, Level *level, const Board *parents, size_t count), rules,
                  level, parents, count);

/* Moves the distinct boards to the front, in order, and returns their number. */
static size_t weed_repeats(Level *level) {
    int bits = front_house((uint32_t)level->size) + 2;
    uint32_t mask = (1U << bits) - 1, distinct = 0;
    memset(level->table, 0, ((size_t)mask + 1) * sizeof *level->table);
    for (size_t i = 0; i < level->size; i++) {
        Board board = level->boards[i];
        uint64_t key = (uint64_t)board.mine << 32 | board.theirs;
        uint32_t at = (uint32_t)(key * UINT64_C(0x9E3779B97F4A7C15) >> (64 - bits));
        while (level->table[at] &&
               memcmp(&level->boards[level->table[at] - 1], &board, sizeof board) != 0)
            at = (at + 1) & mask;
        if (!level->table[at]) {
            level->boards[distinct++] = board;
            level->table[at] = distinct;
        }
        level->twins[i] = level->table[at] - 1;
    }
    return distinct;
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
static Status fill_slots(const Search *search, Level *level, int depth, bool may_repeat) {
    if (!level->size) return STATUS_OK;
    make_moves(search->rules, level, level->boards);
    bool weed = may_repeat && (depth > 0 || search->evaluator->costly);
    size_t count = weed ? weed_repeats(level) : level->size;
    Status status = search_boards(search, level->boards, count, depth, level->values);
    if (status != STATUS_OK) return status;

    /* Backward, because no board stands before its twin. */
    for (size_t i = weed ? level->size : 0; i-- > 0;)
        level->values[i] = level->values[level->twins[i]];
    keep_best(*level);
    return STATUS_OK;
}

static Status evaluate(const Search *search, const Board *boards, size_t count, float *values) {
    const Evaluator *evaluator = search->evaluator;
    for (size_t done = 0; done < count; done += evaluator->batch_size) {
        size_t size = count - done < evaluator->batch_size ? count - done : evaluator->batch_size;
        if (done && stop_requested(search->stop)) return STATUS_STOPPED;
        if (!evaluator->evaluate(evaluator, search->rules, boards + done, size, values + done))
            return STATUS_STOPPED;
    }
    return STATUS_OK;
}

static float average_over_rolls(const float *best) {
    float sum = 0;
    for (Roll roll = 1; roll <= MAX_ROLL; roll++) sum += (float)ROLL_ODDS[roll] * best[roll - 1];
    return sum / ROLL_ODDS_TOTAL;
}

Status search_boards(const Search *search, const Board *boards, size_t count, int depth,
                     float *values) {
    if (depth == 0 || count == 0) return evaluate(search, boards, count, values);
    Level level;
    if (!level_open(&level, search, depth - 1, count * MAX_CHILDREN)) return STATUS_NO_MEMORY;
    Status status = STATUS_OK;
    for (size_t done = 0; status == STATUS_OK && done < count;) {
        size_t taken = expand_boards(search->rules, &level, boards + done, count - done);
        status = stop_requested(search->stop) ? STATUS_STOPPED
                                              : fill_slots(search, &level, depth - 1, true);
        for (size_t i = 0; i < taken; i++)
            values[done++] = average_over_rolls(level.slots + i * MAX_ROLL);
    }
    free(level.boards);
    return status;
}

Status search_choices(const Search *search, Choice *choices, size_t count, int depth) {
    if (!count) return STATUS_OK;
    Level level;
    if (!level_open(&level, search, depth, count * MAX_PIECES)) return STATUS_NO_MEMORY;
    size_t room = level.capacity / MAX_PIECES;
    Status status = STATUS_OK;
    for (size_t done = 0; status == STATUS_OK && done < count; done += room) {
        size_t taken = count - done < room ? count - done : room;
        level.size = 0;
        for (size_t i = 0; i < taken; i++) {
            const Choice *choice = &choices[done + i];
            level.size =
                add_moves(search->rules, &level, level.size, choice->board, choice->options,
                          abs(choice->options.step), (uint32_t)(i * MAX_PIECES), 1);
        }
        status = done && stop_requested(search->stop) ? STATUS_STOPPED
                                                      : fill_slots(search, &level, depth, false);
        for (size_t i = 0; i < taken; i++)
            memcpy(choices[done + i].values, level.slots + i * MAX_PIECES, sizeof choices->values);
    }
    free(level.boards);
    return status;
}
