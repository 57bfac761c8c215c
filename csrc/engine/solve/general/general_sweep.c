#include "general_sweep.h"

#include <string.h>

#include "engine/solve/row_values.h"

/* By twice the score. */
static const Value ENDINGS[3][1 + SHUFFLE_OVERREAD] = {{0}, {VALUE_DRAWN}, {VALUE_WON}};

/* One side of the row in hand, as in classic_sweep.c. */
typedef struct {
    RowValues now, last, old; /* after this pass, before it, and before the update */
    RowValues leaving[ROLL_PLACES], staying[ROLL_PLACES];
} RowScratch;

static Value *sheet_values(const Layers *layers, int mine, int theirs, int margin) {
    return layers->of[mine][theirs] + sheet_start(layers->shape, mine, theirs, margin);
}

static Sheet sheet_of(const Layers *layers, int side, int mine, int theirs, int margin) {
    Sheet sheet = {.values = sheet_values(layers, mine, theirs, margin), .side = side};
    for (unsigned route = 0; route < ROUTE_COUNT; route++) {
        bool captures = route_kind(route) == PLY_CAPTURES, flips = route_hands_over(route);
        if (captures && !layers->shape.counted) continue;
        int own = mine - (route_kind(route) == PLY_BEARS_OFF), other = theirs - captures;
        int next = flips ? other : own, waiting = flips ? own : other;
        int lead = flips ? -(margin + captures) : margin + captures;
        if (own > 0 && other > 0) {
            sheet.sources[route] = sheet_values(layers, next, waiting, lead);
            sheet.widths[route] = (size_t)column_count(own, other);
        } else {
            sheet.sources[route] = ENDINGS[final_halves(layers->shape, next, lead)];
        }
    }
    return sheet;
}

bool general_sweep_init(GeneralSweep *self, const Sweep *sweep, int mine, int theirs,
                        const Layers *layers) {
    Margins margins = margins_of(layers->shape, mine, theirs);
    for (int margin = mine == theirs ? 0 : margins.low; margin <= margins.high; margin++) {
        self->pairs[self->pair_count++] =
            (SheetPair){{sheet_of(layers, 0, mine, theirs, margin),
                         sheet_of(layers, mine != theirs, theirs, mine, -margin)},
                        mine == theirs && !margin ? 1 : 2};
    }
    return move_lists_init(&self->lists, &sweep->rules, mine, theirs, sweep->kernel);
}

void general_sweep_reset(const GeneralSweep *self, const Sweep *sweep, uint32_t row) {
    for (const SheetPair *each = self->pairs; each < self->pairs + self->pair_count; each++)
        for (int side = 0; side < each->count; side++)
            for (int column = 0; column < sweep->columns; column++)
                each->sheets[side].values[(size_t)row * sweep->columns + column] = VALUE_DRAWN;
}

INLINE bool is_marked(const Sweep *sweep, uint32_t row) {
    return atomic_load_explicit(&sweep->states[row].stale, memory_order_relaxed);
}

INLINE bool needs_update(const MoveLists *lists, const Sweep *sweep, uint32_t row) {
    if (is_marked(sweep, row)) return true;
    const MoveList *list = lists->of_row[row];
    for (int side = 0; side < lists->side_count; side++, list = next_list(list))
        for (const ListedMove *move = list->moves; move < list->moves + list->leaving; move++)
            if (route_kind(move->route) == PLY_QUIET && is_marked(sweep, move->row)) return true;
    return false;
}

/* Where the sides take turns without leaving a row, its values can swing to and fro for ever. So
 * every few passes, one is taken only half way. The last never is. */
enum { DAMPING_PERIOD = 3 };
_Static_assert(MAX_PASSES % DAMPING_PERIOD, "the last pass is whole");

INLINE void damp(RowScratch *work, int padded) {
    for (int column = 0; column < padded; column++)
        work->now.of[column] = (Value)((work->now.of[column] + work->last.of[column] + 1) >> 1);
}

typedef struct {
    Value change;   /* the largest */
    bool unsettled; /* the row has not settled */
} Update;

INLINE Update update_pair(const MoveLists *lists, const Sweep *sweep, const SheetPair *pair,
                          uint32_t row, const int *odds, RowScratch *works, int padded,
                          RaiseSpan *raise) {
    const Shuffle *shuffles = lists->maps.shuffles;
    const MoveList *first = lists->of_row[row], *of_side[2];
    size_t start = (size_t)row * sweep->columns, bytes = sweep->columns * sizeof(Value);
    size_t ahead = 2 * (size_t)sweep->columns + 64;
    int sides = pair->count;
    bool loops = false;
    for (int side = 0; side < sides; side++) {
        const Sheet *sheet = &pair->sheets[side];
        const MoveList *list = of_side[side] = sheet->side ? next_list(first) : first;
        RowScratch *work = &works[side];
        memcpy(work->now.of, sheet->values + start, bytes);
        for (int column = 0; column < padded; column += 16) {
            memcpy(work->old.of + column, work->now.of + column, 16 * sizeof(Value));
            for (int r = 0; r < ROLL_PLACES; r++)
                memset(work->leaving[r].of + column, 0, 16 * sizeof(Value));
        }
        for (const ListedMove *at = list->moves, *end = at + list->leaving; at < end; at++) {
            ListedMove move = *at;
            raise_columns(raise, work->leaving[move.place].of,
                          sheet->sources[move.route] + move.row * sheet->widths[move.route],
                          inverter(route_hands_over(move.route)), shuffles[move.map], ahead);
        }
        loops |= list->count > list->leaving;
    }
    int enough = 0;
    Value change = 0;
    for (int pass = 0; pass < MAX_PASSES; pass++) {
        bool damped = (pass + 1) % DAMPING_PERIOD == 0;
        change = 0;
        for (int side = 0; side < sides; side++) {
            const MoveList *list = of_side[side];
            RowScratch *work = &works[side];
            if (damped) memcpy(work->last.of, work->now.of, padded * sizeof(Value));
            for (uint32_t i = list->leaving; i < list->count; i++) {
                ListedMove move = list->moves[i];
                bool handover = route_hands_over(move.route);
                raise_columns(raise, work->staying[move.place].of,
                              works[(side ^ handover) & (sides - 1)].now.of, inverter(handover),
                              shuffles[move.map], 0);
            }
            change =
                larger(change, average(&work->now, work->leaving, work->staying, odds, padded));
        }
        if (!pass) enough = change / SETTLING + 1;
        if (!loops || change <= enough) break;
        for (int side = 0; damped && side < sides; side++) damp(&works[side], padded);
    }
    Update update = {0, loops && change > SWEEP_TOLERANCE + sweep->slack};
    for (int side = 0; side < sides; side++) {
        const RowScratch *work = &works[side];
        memcpy(pair->sheets[side].values + start, work->now.of, bytes);
        for (int column = 0; column < padded; column++)
            update.change =
                larger(update.change, distance(work->now.of[column], work->old.of[column]));
    }
    return update;
}

INLINE SweepCounts update_rows(const GeneralSweep *self, const Sweep *sweep, uint32_t first,
                               uint32_t count, Kernel kernel, RaiseSpan *raise) {
    RowScratch works[2] = {0};
    int padded = padded_columns(kernel, sweep->columns), odds[ROLL_PLACES + 1] = {0};
    for (int place = 1; place <= place_count(GENERAL, &sweep->rules); place++)
        odds[place] = sweep->rules.odds[roll_at_place(GENERAL, &sweep->rules, place)];
    SweepCounts counts = {0};
    for (uint32_t row = first; row < first + count; row++) {
        RowState *state = &sweep->states[row];
        if (state->held || !needs_update(&self->lists, sweep, row)) continue;
        Update most = {0};
        for (int i = 0; i < self->pair_count; i++) {
            Update update =
                update_pair(&self->lists, sweep, &self->pairs[i], row, odds, works, padded, raise);
            most = (Update){larger(most.change, update.change), most.unsettled || update.unsettled};
        }
        bool moved =
            note_change(state, most.change, SWEEP_TOLERANCE + sweep->slack) || most.unsettled;
        atomic_store_explicit(&state->stale, moved, memory_order_relaxed);
        counts.updated++;
        counts.moved += moved;
    }
    return counts;
}

#ifdef SENET_X86
TARGET_AVX2 static SweepCounts rows_avx2(const GeneralSweep *self, const Sweep *sweep,
                                         uint32_t first, uint32_t count) {
    return update_rows(self, sweep, first, count, KERNEL_AVX2, raise_avx2);
}

TARGET_AVX512 static SweepCounts rows_avx512(const GeneralSweep *self, const Sweep *sweep,
                                             uint32_t first, uint32_t count) {
    return update_rows(self, sweep, first, count, KERNEL_AVX512, raise_avx512);
}
#endif

SweepCounts general_sweep_rows(const GeneralSweep *self, const Sweep *sweep, uint32_t first,
                               uint32_t count) {
#ifdef SENET_X86
    if (sweep->kernel == KERNEL_AVX512) return rows_avx512(self, sweep, first, count);
    if (sweep->kernel == KERNEL_AVX2) return rows_avx2(self, sweep, first, count);
#endif
    return update_rows(self, sweep, first, count, KERNEL_PORTABLE, raise_portable);
}
