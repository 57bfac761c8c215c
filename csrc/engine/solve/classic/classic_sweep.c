#include "classic_sweep.h"

#include <string.h>

#include "engine/game/movegen.h"
#include "engine/solve/row_values.h"
#include "row.h"

enum {
    MAX_MOVES = MAX_ROW_PIECES * ROLL_PLACES,
    MAX_COLUMN_MOVES = ROLL_PLACES * MAX_ROW_COLUMNS * MAX_SOLVED_PIECES,
    WORDS = MAX_ROW_COLUMNS / 64,
};

/* A forward move, in all columns. */
typedef struct {
    Shuffle shuffle;
    uintptr_t source; /* for a step, less the row's own offset: that holds for the next rows too */
    Value *best;
    Value invert;
} RowRead;

/* The forward moves of a row's pieces up to some piece, from the rear. */
typedef struct {
    ColumnSet stuck[ROLL_PLACES]; /* by roll - 1, the columns in which none of them can move */
    int step_count, swap_count;
} Plan;

/* A backward swap or a pass, in one column. */
typedef struct {
    uint8_t roll, column, from;
    bool handover;
} ColumnMove;

/* A backward step, in one column. */
typedef struct {
    const Value *source;
    Value invert;
    uint8_t roll, column;
} BackwardMove;

/* One side of the row in hand. Moves that leave the row are looked up once; those that stay are
 * repeated until the row settles. */
typedef struct {
    RowValues now, old;
    RowValues leaving[ROLL_PLACES],
        staying[ROLL_PLACES]; /* by roll - 1, the best move of each kind */
    Houses planned;           /* the row that `plans`, `steps` and `swaps` are for */
    Plan plans[MAX_ROW_PIECES + 1];
    RowRead steps[MAX_MOVES + 1], swaps[MAX_MOVES + 1];
    ColumnMove links[MAX_COLUMN_MOVES];
    BackwardMove retreats[MAX_COLUMN_MOVES];
    int link_count, retreat_count;
} RowScratch;

static const RowValues NOTHING;

/* How far ahead to prefetch, in values. */
INLINE size_t rows_ahead(const ClassicSweep *self) { return 2 * (size_t)self->sweep.columns + 64; }

/* The side whose layer holds what a move leads to. */
INLINE int next_side(const ClassicSweep *self, int side, bool handover) {
    return (side ^ handover) & (self->sweep.side_count - 1);
}

INLINE uintptr_t row_offset(size_t rank, int columns) { return rank * columns * sizeof(Value); }

/* Picks a move into the water or off the board out of its run, and finds the row that it reads. */
INLINE const RowMove *plan_end(const ClassicSweep *self, int side, const Row *row,
                               const RowMove *move, RowRead *read) {
    const SweepSide *own = &self->sides[side];
    const Value *source = NOTHING.of;
    Value invert = inverter(move->handover);
    if (move->kind == ROW_WATER) {
        House target = rear_house(rebirth(CLASSIC, row->occupied));
        move += pieces_behind(row->occupied, target);
        size_t rank = rank_backward(row, self->sweep.pieces, move->piece, move->place, target);
        source =
            self->sides[next_side(self, side, move->handover)].values + rank * self->sweep.columns;
    } else {
        move += house_count(row->occupied & self->sweep.rules.exit_locks);
        size_t rank = rank_without(row, move->piece);
        if (own->smaller[0]) source = own->smaller[move->handover] + rank * own->smaller_columns;
        else invert = VALUE_WON;
    }
    read->shuffle = move->shuffle;
    read->source = (uintptr_t)source - row_offset(row->rank, self->sweep.columns);
    read->invert = invert;
    return move;
}

/* Adds one piece's forward moves to the plan of those behind it. */
INLINE void plan_piece(const ClassicSweep *self, int side, const Row *row, int piece,
                       RowScratch *works) {
    const RowMoves *moves = &self->sides[side].moves;
    RowScratch *work = &works[side];
    const Plan *before = &work->plans[piece];
    Plan *plan = &work->plans[piece + 1];
    RowRead *step = work->steps + before->step_count, *swap = work->swaps + before->swap_count;
    House house = row->houses[piece];
    const uint16_t *indexes = row_moves_of(moves, row->occupied, house, piece, FORWARD);
#pragma GCC unroll 5
    for (int r = 0; r < ROLL_PLACES; r++) {
        const RowMove *move = &moves->moves[indexes[r]];
        int next = next_side(self, side, move->handover);
        if (move->kind == ROW_STEP) {
            size_t rank = rank_forward(row, self->sweep.pieces, piece, move->place, house + r + 1);
            uintptr_t source = (uintptr_t)self->sides[next].values +
                               row_offset(rank - row->rank, self->sweep.columns);
            *step++ =
                (RowRead){move->shuffle, source, work->leaving[r].of, inverter(move->handover)};
        } else if (move->kind == ROW_SWAP) {
            *swap++ = (RowRead){move->shuffle, (uintptr_t)works[next].now.of, work->staying[r].of,
                                inverter(move->handover)};
        } else if (move->kind != ROW_BARRED) {
            step->best = work->leaving[r].of;
            move = plan_end(self, side, row, move, step++);
        }
        for (int word = 0; word < WORDS; word++)
            plan->stuck[r].words[word] =
                before->stuck[r].words[word] & ~move->map.columns.words[word];
    }
    plan->step_count = (int)(step - work->steps);
    plan->swap_count = (int)(swap - work->swaps);
}

/* Rows in turn differ mostly at the front, so pieces that cannot see a change keep their plans.
 * Not those that may leave the track: where they go depends on all the others. */
INLINE const Plan *plan_row(const ClassicSweep *self, int side, const Row *row, RowScratch *works) {
    Houses changed = (works[side].planned ^ row->occupied) | HOUSE(WATER - ROLL_PLACES + SIGHT);
    House first = rear_house(changed) - SIGHT;
    for (int piece = first > 0 ? pieces_behind(row->occupied, first) : 0;
         piece < self->sweep.pieces; piece++)
        plan_piece(self, side, row, piece, works);
    works[side].planned = row->occupied;
    return &works[side].plans[self->sweep.pieces];
}

INLINE bool any_column(const ColumnSet *set) {
    return set->words[0] | set->words[1] | set->words[2] | set->words[3];
}

/* Few columns have no forward move, so these are taken one by one. */
INLINE void gather_stuck(const ClassicSweep *self, int side, const Row *row, Roll roll,
                         const ColumnSet *stuck, RowScratch *work) {
    const RowMoves *moves = &self->sides[side].moves;
    bool handover = !throws_again(&self->sweep.rules, roll, false);
    const Value *next = self->sides[next_side(self, side, handover)].values;
    BackwardMove *retreat = work->retreats + work->retreat_count;
    ColumnMove *link = work->links + work->link_count;
    ColumnSet passing = *stuck;
    int words = (self->sweep.columns + 63) / 64;
    for (int piece = 0; piece < self->sweep.pieces; piece++) {
        House house = row->houses[piece];
        const RowMove *move =
            &moves->moves[row_moves_of(moves, row->occupied, house, piece, BACKWARD)[roll - 1]];
        ColumnSet going;
        for (int word = 0; word < WORDS; word++) {
            going.words[word] = stuck->words[word] & move->map.columns.words[word];
            passing.words[word] &= ~going.words[word];
        }
        if (!any_column(&going)) continue;
        const Value *source = next;
        if (move->kind == ROW_STEP) {
            source += rank_backward(row, self->sweep.pieces, piece, move->place, house - roll) *
                      self->sweep.columns;
        }
        for (int word = 0; word < words; word++) {
            for (uint64_t left = going.words[word]; left; left = drop_column(left)) {
                uint8_t column = (uint8_t)(64 * word + first_column(left));
                uint8_t from = move->map.from[column];
                if (move->kind == ROW_SWAP)
                    *link++ = (ColumnMove){(uint8_t)roll, column, from, handover};
                else {
                    __builtin_prefetch(source + from);
                    *retreat++ =
                        (BackwardMove){source + from, inverter(handover), (uint8_t)roll, column};
                }
            }
        }
    }
    handover = !throws_again(&self->sweep.rules, roll, true);
    for (int word = 0; word < words; word++) {
        for (uint64_t left = passing.words[word]; left; left = drop_column(left)) {
            uint8_t column = (uint8_t)(64 * word + first_column(left));
            uint8_t from = handover ? (uint8_t)(self->sweep.columns - 1 - column) : column;
            *link++ = (ColumnMove){(uint8_t)roll, column, from, handover};
        }
    }
    work->retreat_count = (int)(retreat - work->retreats);
    work->link_count = (int)(link - work->links);
}

/* Finds the best move that leaves the row for every roll and column, and lists those that stay. */
INLINE void gather(const ClassicSweep *self, int side, const Row *row, RowScratch *works,
                   int padded, RaiseSpan *raise) {
    RowScratch *work = &works[side];
    const Plan *plan = plan_row(self, side, row, works);
    for (int column = 0; column < padded; column += 16)
        for (int r = 0; r < ROLL_PLACES; r++)
            memset(work->leaving[r].of + column, 0, 16 * sizeof(Value));
    work->link_count = work->retreat_count = 0;
    for (Roll roll = 1; roll <= ROLL_PLACES; roll++) {
        if (!any_column(&plan->stuck[roll - 1])) continue;
        int before = work->retreat_count;
        gather_stuck(self, side, row, roll, &plan->stuck[roll - 1], work);
        self->sweep.states[row->rank].retreats |= (work->retreat_count > before) << roll;
    }
    size_t ahead = rows_ahead(self); /* the next rows mostly read the rows after these */
    uintptr_t offset = row_offset(row->rank, self->sweep.columns);
    for (const RowRead *read = work->steps, *end = read + plan->step_count; read < end; read++)
        raise_columns(raise, read->best, (const Value *)(read->source + offset), read->invert,
                      read->shuffle, ahead);
    for (const BackwardMove *back = work->retreats; back < work->retreats + work->retreat_count;
         back++)
        raise_column(&work->leaving[back->roll - 1].of[back->column], *back->source ^ back->invert);
}

INLINE Value settle(RowScratch *work, const RowScratch *other, int pieces, int padded,
                    RaiseSpan *raise) {
    const Value *here[2] = {work->now.of, other->now.of};
    for (const RowRead *read = work->swaps, *end = read + work->plans[pieces].swap_count;
         read < end; read++)
        raise_columns(raise, read->best, (const Value *)read->source, read->invert, read->shuffle,
                      0);
    for (const ColumnMove *link = work->links; link < work->links + work->link_count; link++) {
        Value value = here[link->handover][link->from] ^ inverter(link->handover);
        raise_column(&work->staying[link->roll - 1].of[link->column], value);
    }
    return average(&work->now, work->leaving, work->staying, STICK_ODDS, padded);
}

INLINE void set_stale(const ClassicSweep *self, size_t rank, bool stale) {
    atomic_store_explicit(&self->sweep.states[rank].stale, stale, memory_order_relaxed);
}

/* Marks every row from which one move may lead to this one. */
INLINE void mark_readers(const ClassicSweep *self, const Row *row) {
    const Rules *rules = &self->sweep.rules;
    Houses occupied = row->occupied, drowns = 0;
    int pieces = self->sweep.pieces;
    for (Roll roll = 1; roll <= ROLL_PLACES; roll++) {
        for (Houses left = occupied >> roll & rules->walks[roll] & ~occupied; left;
             left = drop_rear(left)) {
            House source = rear_house(left);
            int piece = pieces_behind(occupied, source + roll),
                place = pieces_behind(occupied, source);
            set_stale(self, rank_backward(row, pieces, piece, place, source), true);
        }
        for (Houses left = occupied << roll & rules->retreats & ~occupied; left;
             left = drop_rear(left)) {
            House source = rear_house(left);
            int piece = pieces_behind(occupied, source - roll),
                place = pieces_behind(occupied, source) - 1;
            size_t rank = rank_forward(row, pieces, piece, place, source);
            if (self->sweep.states[rank].retreats >> roll & 1) set_stale(self, rank, true);
        }
        drowns |= rules->drowns[roll];
    }
    for (House reborn = REBIRTH; occupied & HOUSE(reborn); reborn--) {
        for (Houses left = drowns & ~occupied; left; left = drop_rear(left))
            set_stale(self, row_of(occupied ^ HOUSE(reborn) ^ rear_only(left)), true);
    }
}

INLINE Value update_row(const ClassicSweep *self, const Row *row, RowScratch *works, int padded,
                        RaiseSpan *raise) {
    int sides = self->sweep.side_count;
    size_t start = (size_t)row->rank * self->sweep.columns,
           bytes = self->sweep.columns * sizeof(Value);
    for (int side = 0; side < sides; side++) {
        for (int column = 0; column < padded; column += 32)
            fetch_ahead(self->sides[side].values + start + column, rows_ahead(self));
        memcpy(works[side].now.of, self->sides[side].values + start, bytes);
        gather(self, side, row, works, padded, raise);
    }
    int enough = 0;
    Value change = 0;
    for (int pass = 0; pass < MAX_PASSES; pass++) {
        change = 0;
        for (int side = 0; side < sides; side++)
            change = larger(change, settle(&works[side], &works[side ^ (sides - 1)],
                                           self->sweep.pieces, padded, raise));
        if (!pass) enough = change / SETTLING + 1;
        if (change <= enough) break;
    }
    set_stale(self, row->rank, self->sweep.updates_all || change > SWEEP_TOLERANCE);
    change = 0;
    for (int side = 0; side < sides; side++) {
        RowScratch *work = &works[side];
        memcpy(work->old.of, self->sides[side].values + start, bytes);
        memcpy(self->sides[side].values + start, work->now.of, bytes);
        for (int column = 0; column < padded; column++)
            change = larger(change, distance(work->now.of[column], work->old.of[column]));
    }
    return change;
}

INLINE SweepCounts update_rows(const ClassicSweep *self, uint32_t first, uint32_t count,
                               Kernel kernel, RaiseSpan *raise) {
    RowScratch works[2];
    for (int side = 0; side < self->sweep.side_count; side++)
        memset(&works[side], 0, offsetof(RowScratch, steps));
    int padded = padded_columns(kernel, self->sweep.columns);
    for (int side = 0; side < self->sweep.side_count; side++)
        for (int r = 0; r < ROLL_PLACES; r++)
            works[side].plans[0].stuck[r] = self->sides[side].moves.all_columns;
    Houses occupied = 0;
    SweepCounts counts = {0};
    for (uint32_t rank = first; rank < first + count; rank++) {
        RowState *state = &self->sweep.states[rank];
        if (!atomic_load_explicit(&state->stale, memory_order_relaxed)) {
            occupied = 0;
            continue;
        }
        occupied =
            occupied ? next_row_houses(occupied) : houses_on(DRY_TRACK, rank, self->sweep.pieces);
        Row row;
        row_init(&row, rank, occupied, self->sweep.pieces);
        bool moved =
            note_change(state, update_row(self, &row, works, padded, raise), SWEEP_TOLERANCE);
        if (moved && !self->sweep.updates_all) mark_readers(self, &row);
        counts.updated++;
        counts.moved += moved;
    }
    return counts;
}

#ifdef SENET_X86
TARGET_AVX2 static SweepCounts rows_avx2(const ClassicSweep *self, uint32_t first, uint32_t count) {
    return update_rows(self, first, count, KERNEL_AVX2, raise_avx2);
}

TARGET_AVX512 static SweepCounts rows_avx512(const ClassicSweep *self, uint32_t first,
                                             uint32_t count) {
    return update_rows(self, first, count, KERNEL_AVX512, raise_avx512);
}
#endif

SweepCounts classic_sweep_rows(const ClassicSweep *self, uint32_t first, uint32_t count) {
#ifdef SENET_X86
    if (self->sweep.kernel == KERNEL_AVX512) return rows_avx512(self, first, count);
    if (self->sweep.kernel == KERNEL_AVX2) return rows_avx2(self, first, count);
#endif
    return update_rows(self, first, count, KERNEL_PORTABLE, raise_portable);
}
