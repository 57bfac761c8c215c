#include "sweep.h"

#include <string.h>

#include "engine/game/movegen.h"
#include "lanes.h"
#include "row.h"

enum {
    MAX_MOVES = MAX_ROW_PIECES * ROLL_PLACES,
    MAX_LANE_MOVES = ROLL_PLACES * MAX_ROW_LANES * MAX_SOLVED_PIECES,
    WORDS = MAX_ROW_LANES / 64,
};

/* A forward move, in all lanes. */
typedef struct {
    Shuffle shuffle;
    uintptr_t source; /* for a step, less the row's own offset: that holds for the next rows too */
    Value *best;
    Value invert;
} Job;

/* The forward moves of a row's pieces up to some piece, from the rear. */
typedef struct {
    LaneSet stuck[ROLL_PLACES]; /* by roll - 1, the lanes in which none of them can move */
    int step_count, swap_count;
} Plan;

/* A backward swap or a pass, in one lane. */
typedef struct {
    uint8_t roll, lane, from;
    bool handover;
} Link;

/* A backward step, in one lane. */
typedef struct {
    const Value *source;
    Value invert;
    uint8_t roll, lane;
} Retreat;

/* One side of the row in hand. Moves that leave the row are looked up once; those that stay are
 * repeated until the row settles. */
typedef struct {
    Lanes now, old;
    Lanes leaving[ROLL_PLACES], staying[ROLL_PLACES]; /* by roll - 1, the best move of each kind */
    Houses planned; /* the row that `plans`, `steps` and `swaps` are for */
    Plan plans[MAX_ROW_PIECES + 1];
    Job steps[MAX_MOVES + 1], swaps[MAX_MOVES + 1];
    Link links[MAX_LANE_MOVES];
    Retreat retreats[MAX_LANE_MOVES];
    int link_count, retreat_count;
} Work;

static const Lanes NOTHING;

/* How far ahead to prefetch, in values. */
INLINE size_t rows_ahead(const Sweep *sweep) { return 2 * (size_t)sweep->lanes + 64; }

/* The side whose layer holds what a move leads to. */
INLINE int next_side(const Sweep *sweep, int side, bool handover) {
    return (side ^ handover) & (sweep->side_count - 1);
}

INLINE uintptr_t row_offset(size_t rank, int lanes) { return rank * lanes * sizeof(Value); }

/* Picks a move into the water or off the board out of its run, and finds the row that it reads. */
INLINE const RowMove *plan_end(const Sweep *sweep, int side, const Row *row, const RowMove *move,
                               Job *job) {
    const SweepSide *own = &sweep->sides[side];
    const Value *source = NOTHING.of;
    Value invert = inverter(move->handover);
    if (move->kind == ROW_WATER) {
        House target = rear_house(rebirth(CLASSIC, row->occupied));
        move += pieces_behind(row->occupied, target);
        size_t rank = rank_backward(row, sweep->pieces, move->piece, move->place, target);
        source = sweep->sides[next_side(sweep, side, move->handover)].values + rank * sweep->lanes;
    } else {
        move += house_count(row->occupied & sweep->rules.exit_locks);
        size_t rank = rank_without(row, move->piece);
        if (own->smaller[0]) source = own->smaller[move->handover] + rank * own->smaller_lanes;
        else invert = VALUE_WON;
    }
    job->shuffle = move->shuffle;
    job->source = (uintptr_t)source - row_offset(row->rank, sweep->lanes);
    job->invert = invert;
    return move;
}

/* Adds one piece's forward moves to the plan of those behind it. */
INLINE void plan_piece(const Sweep *sweep, int side, const Row *row, int piece, Work *works) {
    const RowMoves *moves = &sweep->sides[side].moves;
    Work *work = &works[side];
    const Plan *before = &work->plans[piece];
    Plan *plan = &work->plans[piece + 1];
    Job *step = work->steps + before->step_count, *swap = work->swaps + before->swap_count;
    House house = row->houses[piece];
    const uint16_t *indexes = row_moves_of(moves, row->occupied, house, piece, FORWARD);
#pragma GCC unroll 5
    for (int r = 0; r < ROLL_PLACES; r++) {
        const RowMove *move = &moves->moves[indexes[r]];
        int next = next_side(sweep, side, move->handover);
        if (move->kind == ROW_STEP) {
            size_t rank = rank_forward(row, sweep->pieces, piece, move->place, house + r + 1);
            uintptr_t source =
                (uintptr_t)sweep->sides[next].values + row_offset(rank - row->rank, sweep->lanes);
            *step++ = (Job){move->shuffle, source, work->leaving[r].of, inverter(move->handover)};
        } else if (move->kind == ROW_SWAP) {
            *swap++ = (Job){move->shuffle, (uintptr_t)works[next].now.of, work->staying[r].of,
                            inverter(move->handover)};
        } else if (move->kind != ROW_BARRED) {
            step->best = work->leaving[r].of;
            move = plan_end(sweep, side, row, move, step++);
        }
        for (int word = 0; word < WORDS; word++)
            plan->stuck[r].words[word] =
                before->stuck[r].words[word] & ~move->map.lanes.words[word];
    }
    plan->step_count = (int)(step - work->steps);
    plan->swap_count = (int)(swap - work->swaps);
}

/* Rows in turn differ mostly at the front, so pieces that cannot see a change keep their plans.
 * Not those that may leave the track: where they go depends on all the others. */
INLINE const Plan *plan_row(const Sweep *sweep, int side, const Row *row, Work *works) {
    Houses changed = (works[side].planned ^ row->occupied) | HOUSE(WATER - ROLL_PLACES + SIGHT);
    House first = rear_house(changed) - SIGHT;
    for (int piece = first > 0 ? pieces_behind(row->occupied, first) : 0; piece < sweep->pieces;
         piece++)
        plan_piece(sweep, side, row, piece, works);
    works[side].planned = row->occupied;
    return &works[side].plans[sweep->pieces];
}

INLINE bool any_lane(const LaneSet *set) {
    return set->words[0] | set->words[1] | set->words[2] | set->words[3];
}

/* Few lanes have no forward move, so these are taken one by one. */
INLINE void gather_stuck(const Sweep *sweep, int side, const Row *row, Roll roll,
                         const LaneSet *stuck, Work *work) {
    const RowMoves *moves = &sweep->sides[side].moves;
    bool handover = !throws_again(&sweep->rules, roll, false);
    const Value *next = sweep->sides[next_side(sweep, side, handover)].values;
    Retreat *retreat = work->retreats + work->retreat_count;
    Link *link = work->links + work->link_count;
    LaneSet passing = *stuck;
    int words = (sweep->lanes + 63) / 64;
    for (int piece = 0; piece < sweep->pieces; piece++) {
        House house = row->houses[piece];
        const RowMove *move =
            &moves->moves[row_moves_of(moves, row->occupied, house, piece, BACKWARD)[roll - 1]];
        LaneSet going;
        for (int word = 0; word < WORDS; word++) {
            going.words[word] = stuck->words[word] & move->map.lanes.words[word];
            passing.words[word] &= ~going.words[word];
        }
        if (!any_lane(&going)) continue;
        const Value *source = next;
        if (move->kind == ROW_STEP) {
            source +=
                rank_backward(row, sweep->pieces, piece, move->place, house - roll) * sweep->lanes;
        }
        for (int word = 0; word < words; word++) {
            for (uint64_t left = going.words[word]; left; left = drop_lane(left)) {
                uint8_t lane = (uint8_t)(64 * word + first_lane(left));
                uint8_t from = move->map.from[lane];
                if (move->kind == ROW_SWAP) *link++ = (Link){(uint8_t)roll, lane, from, handover};
                else {
                    __builtin_prefetch(source + from);
                    *retreat++ = (Retreat){source + from, inverter(handover), (uint8_t)roll, lane};
                }
            }
        }
    }
    handover = !throws_again(&sweep->rules, roll, true);
    for (int word = 0; word < words; word++) {
        for (uint64_t left = passing.words[word]; left; left = drop_lane(left)) {
            uint8_t lane = (uint8_t)(64 * word + first_lane(left));
            uint8_t from = handover ? (uint8_t)(sweep->lanes - 1 - lane) : lane;
            *link++ = (Link){(uint8_t)roll, lane, from, handover};
        }
    }
    work->retreat_count = (int)(retreat - work->retreats);
    work->link_count = (int)(link - work->links);
}

/* Finds the best move that leaves the row for every roll and lane, and lists those that stay. */
INLINE void gather(const Sweep *sweep, int side, const Row *row, Work *works, int padded,
                   RaiseSpan *raise) {
    Work *work = &works[side];
    const Plan *plan = plan_row(sweep, side, row, works);
    for (int lane = 0; lane < padded; lane += 16)
        for (int r = 0; r < ROLL_PLACES; r++)
            memset(work->leaving[r].of + lane, 0, 16 * sizeof(Value));
    work->link_count = work->retreat_count = 0;
    for (Roll roll = 1; roll <= ROLL_PLACES; roll++) {
        if (!any_lane(&plan->stuck[roll - 1])) continue;
        int before = work->retreat_count;
        gather_stuck(sweep, side, row, roll, &plan->stuck[roll - 1], work);
        sweep->states[row->rank].retreats |= (work->retreat_count > before) << roll;
    }
    size_t ahead = rows_ahead(sweep); /* the next rows mostly read the rows after these */
    uintptr_t offset = row_offset(row->rank, sweep->lanes);
    for (const Job *job = work->steps, *end = job + plan->step_count; job < end; job++)
        raise_lanes(raise, job->best, (const Value *)(job->source + offset), job->invert,
                    job->shuffle, ahead);
    for (const Retreat *back = work->retreats; back < work->retreats + work->retreat_count; back++)
        raise_lane(&work->leaving[back->roll - 1].of[back->lane], *back->source ^ back->invert);
}

INLINE Value settle(Work *work, const Work *other, int pieces, int padded, RaiseSpan *raise) {
    const Value *here[2] = {work->now.of, other->now.of};
    for (const Job *job = work->swaps, *end = job + work->plans[pieces].swap_count; job < end;
         job++)
        raise_lanes(raise, job->best, (const Value *)job->source, job->invert, job->shuffle, 0);
    for (const Link *link = work->links; link < work->links + work->link_count; link++) {
        Value value = here[link->handover][link->from] ^ inverter(link->handover);
        raise_lane(&work->staying[link->roll - 1].of[link->lane], value);
    }
    return average(&work->now, work->leaving, work->staying, STICK_ODDS, padded);
}

INLINE void set_stale(const Sweep *sweep, size_t rank, bool stale) {
    atomic_store_explicit(&sweep->states[rank].stale, stale, memory_order_relaxed);
}

/* Marks every row from which one move may lead to this one. */
INLINE void mark_readers(const Sweep *sweep, const Row *row) {
    const Rules *rules = &sweep->rules;
    Houses occupied = row->occupied, drowns = 0;
    int pieces = sweep->pieces;
    for (Roll roll = 1; roll <= ROLL_PLACES; roll++) {
        for (Houses left = occupied >> roll & rules->walks[roll] & ~occupied; left;
             left = drop_rear(left)) {
            House source = rear_house(left);
            int piece = pieces_behind(occupied, source + roll),
                place = pieces_behind(occupied, source);
            set_stale(sweep, rank_backward(row, pieces, piece, place, source), true);
        }
        for (Houses left = occupied << roll & rules->retreats & ~occupied; left;
             left = drop_rear(left)) {
            House source = rear_house(left);
            int piece = pieces_behind(occupied, source - roll),
                place = pieces_behind(occupied, source) - 1;
            size_t rank = rank_forward(row, pieces, piece, place, source);
            if (sweep->states[rank].retreats >> roll & 1) set_stale(sweep, rank, true);
        }
        drowns |= rules->drowns[roll];
    }
    for (House reborn = REBIRTH; occupied & HOUSE(reborn); reborn--) {
        for (Houses left = drowns & ~occupied; left; left = drop_rear(left))
            set_stale(sweep, row_of(occupied ^ HOUSE(reborn) ^ rear_only(left)), true);
    }
}

INLINE Value update_row(const Sweep *sweep, const Row *row, Work *works, int padded,
                        RaiseSpan *raise) {
    int sides = sweep->side_count;
    size_t start = (size_t)row->rank * sweep->lanes, bytes = sweep->lanes * sizeof(Value);
    for (int side = 0; side < sides; side++) {
        for (int lane = 0; lane < padded; lane += 32)
            fetch_ahead(sweep->sides[side].values + start + lane, rows_ahead(sweep));
        memcpy(works[side].now.of, sweep->sides[side].values + start, bytes);
        gather(sweep, side, row, works, padded, raise);
    }
    int enough = 0;
    Value change = 0;
    for (int pass = 0; pass < MAX_PASSES; pass++) {
        change = 0;
        for (int side = 0; side < sides; side++)
            change = larger(change, settle(&works[side], &works[side ^ (sides - 1)], sweep->pieces,
                                           padded, raise));
        if (!pass) enough = change / SETTLING + 1;
        if (change <= enough) break;
    }
    set_stale(sweep, row->rank, sweep->flooding || change > SWEEP_TOLERANCE);
    change = 0;
    for (int side = 0; side < sides; side++) {
        Work *work = &works[side];
        memcpy(work->old.of, sweep->sides[side].values + start, bytes);
        memcpy(sweep->sides[side].values + start, work->now.of, bytes);
        for (int lane = 0; lane < padded; lane++)
            change = larger(change, distance(work->now.of[lane], work->old.of[lane]));
    }
    return change;
}

INLINE SweepCounts update_rows(const Sweep *sweep, uint32_t first, uint32_t count, Kernel kernel,
                               RaiseSpan *raise) {
    Work works[2];
    for (int side = 0; side < sweep->side_count; side++)
        memset(&works[side], 0, offsetof(Work, steps));
    int padded = padded_lanes(kernel, sweep->lanes);
    for (int side = 0; side < sweep->side_count; side++)
        for (int r = 0; r < ROLL_PLACES; r++)
            works[side].plans[0].stuck[r] = sweep->sides[side].moves.all_lanes;
    Houses occupied = 0;
    SweepCounts counts = {0};
    for (uint32_t rank = first; rank < first + count; rank++) {
        RowState *state = &sweep->states[rank];
        if (!atomic_load_explicit(&state->stale, memory_order_relaxed)) {
            occupied = 0;
            continue;
        }
        occupied = occupied ? next_row_houses(occupied) : houses_on(DRY_TRACK, rank, sweep->pieces);
        Row row;
        row_init(&row, rank, occupied, sweep->pieces);
        bool moved =
            note_change(state, update_row(sweep, &row, works, padded, raise), SWEEP_TOLERANCE);
        if (moved && !sweep->flooding) mark_readers(sweep, &row);
        counts.updated++;
        counts.moved += moved;
    }
    return counts;
}

#ifdef SENET_X86
TARGET_AVX2 static SweepCounts rows_avx2(const Sweep *sweep, uint32_t first, uint32_t count) {
    return update_rows(sweep, first, count, KERNEL_AVX2, raise_avx2);
}

TARGET_AVX512 static SweepCounts rows_avx512(const Sweep *sweep, uint32_t first, uint32_t count) {
    return update_rows(sweep, first, count, KERNEL_AVX512, raise_avx512);
}
#endif

SweepCounts sweep_rows(const Sweep *sweep, uint32_t first, uint32_t count) {
#ifdef SENET_X86
    if (sweep->kernel == KERNEL_AVX512) return rows_avx512(sweep, first, count);
    if (sweep->kernel == KERNEL_AVX2) return rows_avx2(sweep, first, count);
#endif
    return update_rows(sweep, first, count, KERNEL_PORTABLE, raise_portable);
}
