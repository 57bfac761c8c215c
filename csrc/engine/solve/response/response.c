#include "response.h"

enum { GROUP_SIZE = 256, ROWS_BETWEEN_STOPS = 256, MOST_REPEATS = 16 };

/* A stage is solved once its values are estimated to have less than this left to rise. */
static const double TOLERANCE = 1e-6;

static uint32_t link_of(const Rules *rules, const Numbering *numbering, Position position,
                        Options options, House action) {
    Position after = position_after(rules, position, piece_of(action), options.step);
    if (!position_is_over(after))
        return 2 * number_of(numbering, after) + (after.turn != position.turn);
    uint32_t result = (uint32_t)(2 * position_score(rules, after, position.turn));
    return 2 * (position_count(numbering) + result);
}

static void list_moves(const Rules *rules, const Numbering *numbering, Position position,
                       const uint8_t *actions, int random_halves, Successors *out) {
    *out = (Successors){0};
    for (int place = 0; place < place_count(GENERAL, rules); place++) {
        Options options =
            legal_options(rules, position.board, roll_at_place(GENERAL, rules, place + 1));
        Houses legal = legal_actions(options);
        int count = (int)small_count(legal), shared = random_halves * (WHOLE_WEIGHT / 2);
        for (int move = 0; move < MAX_NUMBERED_PIECES; move++, legal = drop_rear(legal)) {
            if (!legal) {
                out->links[place][move] = out->links[place][0];
                continue;
            }
            bool is_played = count == 1 || rear_house(legal) == actions[place];
            out->links[place][move] =
                link_of(rules, numbering, position, options, rear_house(legal));
            out->weights[place][move] =
                (uint16_t)(shared / count + (is_played ? WHOLE_WEIGHT - shared : 0));
        }
    }
}

Status list_successors(const Rules *rules, const Numbering *numbering, uint32_t first, size_t count,
                       const uint8_t (*actions)[ROLL_PLACES], int random_halves,
                       Successors *successors, Stop *stop) {
    Position positions[GROUP_SIZE];
    for (size_t done = 0; done < count; done += GROUP_SIZE) {
        if (stop_requested(stop)) return STATUS_STOPPED;
        size_t size = count - done < GROUP_SIZE ? count - done : GROUP_SIZE;
        positions_from(numbering, first + (uint32_t)done, size, LIGHT, positions);
        for (size_t i = 0; i < size; i++)
            list_moves(rules, numbering, positions[i], actions[done + i], random_halves,
                       &successors[done + i]);
    }
    return STATUS_OK;
}

/* A solve, with what its inner loops need at hand. */
typedef struct {
    const Successors *successors;
    float *values;
    uint16_t *ranks;
    uint32_t first, count, width, last_link;
    int places;
    double odds[ROLL_PLACES];
} Sweep;

INLINE uint32_t link_at(const Sweep *sweep, const Successors *moves, int place, int move) {
    uint32_t link = moves->links[place][move];
    return link < sweep->last_link ? link : sweep->last_link;
}

INLINE bool is_endless(const Sweep *sweep, uint32_t link) {
    return link / 2 - sweep->first < sweep->count && sweep->values[link] != 0;
}

/* Takes the half from either value of a position where the responder cannot keep to values that
 * still have theirs. Returns how much it took. */
INLINE float drop_if_ending(const Sweep *sweep, uint32_t i) {
    const Successors *moves = &sweep->successors[i];
    float *values = &sweep->values[2 * (size_t)(sweep->first + i)], before = values[0] + values[1];
    for (int place = 0; values[0] + values[1] != 0 && place < sweep->places; place++) {
        bool can_stay = false, may_leave = false;
        for (int move = 0; move < MAX_NUMBERED_PIECES; move++) {
            uint32_t link = link_at(sweep, moves, place, move);
            can_stay |= is_endless(sweep, link);
            may_leave |= moves->weights[place][move] && !is_endless(sweep, link ^ 1);
        }
        if (!can_stay) values[0] = 0;
        if (may_leave) values[1] = 0;
    }
    return before - (values[0] + values[1]);
}

/* Backs up both values of a position, and returns how far they rose.
 *
 * The responder changes its move only for a strictly better one. A wait is worth as much as the
 * move that is waited for, so to take any of equal moves could be to wait for ever. */
INLINE float back_up(const Sweep *sweep, uint32_t i) {
    const Successors *moves = &sweep->successors[i];
    size_t number = sweep->first + i;
    unsigned old_ranks = sweep->ranks[number], ranks = 0;
    double mine = 0, theirs = 0;
    for (int place = 0; place < sweep->places; place++) {
        float own[MAX_NUMBERED_PIECES], best = 0;
        double mean = 0;
        for (int move = 0; move < MAX_NUMBERED_PIECES; move++) {
            uint32_t link = link_at(sweep, moves, place, move);
            own[move] = sweep->values[link];
            best = own[move] > best ? own[move] : best;
            mean += moves->weights[place][move] * (double)sweep->values[link ^ 1];
        }
        unsigned are_best = (own[0] >= best) | (own[1] >= best) << 1 | (own[2] >= best) << 2;
        unsigned rank = old_ranks >> RANK_BITS * place & 3;
        ranks |= either(are_best >> rank & 1, rank, (unsigned)rear_house(are_best | 4))
                 << RANK_BITS * place;
        mine += sweep->odds[place] * best;
        theirs += sweep->odds[place] * mean;
    }
    float *values = &sweep->values[2 * number];
    float risen[2] = {(float)mine, (float)(theirs * (1.0 / WHOLE_WEIGHT))};
    float rises[2] = {risen[0] - values[0], risen[1] - values[1]};
    for (int side = 0; side < 2; side++)
        values[side] = rises[side] > 0 ? risen[side] : values[side];
    sweep->ranks[number] = (uint16_t)ranks;
    return rises[0] > rises[1] ? rises[0] : rises[1];
}

/* Updates every position, from the end of the track, so that a forward move reads a fresh value.
 * Swaps and passes stay in their row, which is repeated while it changes by more than `enough`.
 * Returns the largest change, or -1 if it was stopped. */
INLINE float sweep_once(const Sweep *sweep, bool is_backing_up, float enough, Stop *stop) {
    float largest = 0;
    for (uint32_t row = 0; row < sweep->count / sweep->width; row++) {
        if (row % ROWS_BETWEEN_STOPS == 0 && stop_requested(stop)) return -1;
        float total = 0, change;
        int repeats = 0;
        do {
            change = 0;
            for (uint32_t i = row * sweep->width; i < (row + 1) * sweep->width; i++) {
                float own = is_backing_up ? back_up(sweep, i) : drop_if_ending(sweep, i);
                change = own > change ? own : change;
            }
            total += change;
        } while (change > enough && ++repeats < MOST_REPEATS);
        largest = total > largest ? total : largest;
    }
    return largest;
}

static Sweep sweep_of(const StageSolve *solve) {
    const Numbering *numbering = solve->numbering;
    Sweep sweep = {solve->successors, solve->values, solve->ranks};
    sweep.first = numbering->starts[solve->stage];
    sweep.count = numbering->starts[solve->stage + 1] - sweep.first;
    sweep.width = numbering->widths[solve->stage];
    sweep.last_link = 2 * (position_count(numbering) + RESULT_COUNT) - 1;
    sweep.places = place_count(GENERAL, solve->rules);
    for (int place = 0; place < sweep.places; place++) {
        Roll roll = roll_at_place(GENERAL, solve->rules, place + 1);
        sweep.odds[place] = (double)solve->rules->odds[roll] / ROLL_ODDS_TOTAL;
    }
    return sweep;
}

/* A value that starts too high can hold itself up round a cycle. So the values start from below,
 * and only rise: from a half where the responder can make sure of endless play, else from 0. */
Status solve_stage(StageSolve *solve, Stop *stop) {
    const Sweep sweep = sweep_of(solve);
    if (!sweep.count) return STATUS_OK;
    float *results = solve->values + 2 * (size_t)position_count(solve->numbering);
    for (size_t result = 0; result < RESULT_COUNT; result++) {
        results[2 * result] = (float)result / 2;
        results[2 * result + 1] = 1 - (float)result / 2;
    }
    for (size_t i = 0; i < 2 * (size_t)sweep.count; i++)
        solve->values[2 * (size_t)sweep.first + i] = 0.5F;

    float change;
    do change = sweep_once(&sweep, false, 0, stop);
    while (change > 0);
    if (change < 0) return STATUS_STOPPED;

    for (float before = 1;; before = change) {
        change = sweep_once(&sweep, true, before / 16, stop);
        solve->sweeps++;
        if (change <= 0) return change < 0 ? STATUS_STOPPED : STATUS_OK;
        /* The rises shrink about geometrically, which tells what is still to come. */
        if (change < TOLERANCE && (double)change * change < TOLERANCE * (before - change))
            return STATUS_OK;
    }
}
