#include "scripted.h"

#include <string.h>

#include "lanes.h"

/* By twice the score. */
static const Value ENDINGS[3][1 + SHUFFLE_OVERREAD] = {{0}, {VALUE_DRAWN}, {VALUE_WON}};

/* One side of the row in hand, as in sweep.c. */
typedef struct {
    Lanes now, last, old; /* after this pass, before it, and before the update */
    Lanes leaving[ROLL_PLACES], staying[ROLL_PLACES];
} Work;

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
            sheet.widths[route] = (size_t)lane_count(own, other);
        } else {
            sheet.sources[route] = ENDINGS[final_halves(layers->shape, next, lead)];
        }
    }
    return sheet;
}

bool scripted_init(Scripted *self, const Sweep *sweep, int mine, int theirs, const Layers *layers) {
    Margins margins = margins_of(layers->shape, mine, theirs);
    for (int margin = mine == theirs ? 0 : margins.low; margin <= margins.high; margin++) {
        self->couples[self->couple_count++] =
            (Couple){{sheet_of(layers, 0, mine, theirs, margin),
                      sheet_of(layers, mine != theirs, theirs, mine, -margin)},
                     mine == theirs && !margin ? 1 : 2};
    }
    return scripts_init(&self->scripts, &sweep->rules, mine, theirs, sweep->kernel);
}

void scripted_reset(const Scripted *self, const Sweep *sweep, uint32_t row) {
    for (const Couple *each = self->couples; each < self->couples + self->couple_count; each++)
        for (int side = 0; side < each->count; side++)
            for (int lane = 0; lane < sweep->lanes; lane++)
                each->sheets[side].values[(size_t)row * sweep->lanes + lane] = VALUE_DRAWN;
}

INLINE bool is_marked(const Sweep *sweep, uint32_t row) {
    return atomic_load_explicit(&sweep->states[row].stale, memory_order_relaxed);
}

INLINE bool needs_update(const Scripts *scripts, const Sweep *sweep, uint32_t row) {
    if (is_marked(sweep, row)) return true;
    const Script *script = scripts->of_row[row];
    for (int side = 0; side < scripts->side_count; side++, script = next_script(script))
        for (const Cue *cue = script->cues; cue < script->cues + script->leaving; cue++)
            if (route_kind(cue->route) == PLY_QUIET && is_marked(sweep, cue->row)) return true;
    return false;
}

/* Where the sides take turns without leaving a row, its values can swing to and fro for ever. So
 * every few passes, one is taken only half way. The last never is. */
enum { DAMPING_PERIOD = 3 };
_Static_assert(MAX_PASSES % DAMPING_PERIOD, "the last pass is whole");

INLINE void damp(Work *work, int padded) {
    for (int lane = 0; lane < padded; lane++)
        work->now.of[lane] = (Value)((work->now.of[lane] + work->last.of[lane] + 1) >> 1);
}

typedef struct {
    Value change;  /* the largest */
    bool restless; /* the row has not settled */
} Update;

INLINE Update update_couple(const Scripts *scripts, const Sweep *sweep, const Couple *couple,
                            uint32_t row, const int *odds, Work *works, int padded,
                            RaiseSpan *raise) {
    const Shuffle *shuffles = scripts->maps.shuffles;
    const Script *first = scripts->of_row[row], *of_side[2];
    size_t start = (size_t)row * sweep->lanes, bytes = sweep->lanes * sizeof(Value);
    size_t ahead = 2 * (size_t)sweep->lanes + 64;
    int sides = couple->count;
    bool loops = false;
    for (int side = 0; side < sides; side++) {
        const Sheet *sheet = &couple->sheets[side];
        const Script *script = of_side[side] = sheet->side ? next_script(first) : first;
        Work *work = &works[side];
        memcpy(work->now.of, sheet->values + start, bytes);
        for (int lane = 0; lane < padded; lane += 16) {
            memcpy(work->old.of + lane, work->now.of + lane, 16 * sizeof(Value));
            for (int r = 0; r < ROLL_PLACES; r++)
                memset(work->leaving[r].of + lane, 0, 16 * sizeof(Value));
        }
        for (const Cue *at = script->cues, *end = at + script->leaving; at < end; at++) {
            Cue cue = *at;
            raise_lanes(raise, work->leaving[cue.place].of,
                        sheet->sources[cue.route] + cue.row * sheet->widths[cue.route],
                        inverter(route_hands_over(cue.route)), shuffles[cue.map], ahead);
        }
        loops |= script->count > script->leaving;
    }
    int enough = 0;
    Value change = 0;
    for (int pass = 0; pass < MAX_PASSES; pass++) {
        bool damped = (pass + 1) % DAMPING_PERIOD == 0;
        change = 0;
        for (int side = 0; side < sides; side++) {
            const Script *script = of_side[side];
            Work *work = &works[side];
            if (damped) memcpy(work->last.of, work->now.of, padded * sizeof(Value));
            for (uint32_t i = script->leaving; i < script->count; i++) {
                Cue cue = script->cues[i];
                bool handover = route_hands_over(cue.route);
                raise_lanes(raise, work->staying[cue.place].of,
                            works[(side ^ handover) & (sides - 1)].now.of, inverter(handover),
                            shuffles[cue.map], 0);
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
        const Work *work = &works[side];
        memcpy(couple->sheets[side].values + start, work->now.of, bytes);
        for (int lane = 0; lane < padded; lane++)
            update.change = larger(update.change, distance(work->now.of[lane], work->old.of[lane]));
    }
    return update;
}

INLINE SweepCounts update_rows(const Scripted *self, const Sweep *sweep, uint32_t first,
                               uint32_t count, Kernel kernel, RaiseSpan *raise) {
    Work works[2] = {0};
    int padded = padded_lanes(kernel, sweep->lanes), odds[ROLL_PLACES + 1] = {0};
    for (int place = 1; place <= place_count(GENERAL, &sweep->rules); place++)
        odds[place] = sweep->rules.odds[roll_at_place(GENERAL, &sweep->rules, place)];
    SweepCounts counts = {0};
    for (uint32_t row = first; row < first + count; row++) {
        RowState *state = &sweep->states[row];
        if (state->held || !needs_update(&self->scripts, sweep, row)) continue;
        Update most = {0};
        for (int i = 0; i < self->couple_count; i++) {
            Update update = update_couple(&self->scripts, sweep, &self->couples[i], row, odds,
                                          works, padded, raise);
            most = (Update){larger(most.change, update.change), most.restless || update.restless};
        }
        bool moved =
            note_change(state, most.change, SWEEP_TOLERANCE + sweep->slack) || most.restless;
        atomic_store_explicit(&state->stale, moved, memory_order_relaxed);
        counts.updated++;
        counts.moved += moved;
    }
    return counts;
}

#ifdef SENET_X86
TARGET_AVX2 static SweepCounts rows_avx2(const Scripted *self, const Sweep *sweep, uint32_t first,
                                         uint32_t count) {
    return update_rows(self, sweep, first, count, KERNEL_AVX2, raise_avx2);
}

TARGET_AVX512 static SweepCounts rows_avx512(const Scripted *self, const Sweep *sweep,
                                             uint32_t first, uint32_t count) {
    return update_rows(self, sweep, first, count, KERNEL_AVX512, raise_avx512);
}
#endif

SweepCounts scripted_rows(const Scripted *self, const Sweep *sweep, uint32_t first,
                          uint32_t count) {
#ifdef SENET_X86
    if (sweep->kernel == KERNEL_AVX512) return rows_avx512(self, sweep, first, count);
    if (sweep->kernel == KERNEL_AVX2) return rows_avx2(self, sweep, first, count);
#endif
    return update_rows(self, sweep, first, count, KERNEL_PORTABLE, raise_portable);
}
