#include "solver.h"

#include <stdlib.h>

#include "classic/classic_sweep.h"
#include "general/general_sweep.h"

enum {
    ROWS_PER_POLL = 1024,
    /* No rules are known to come near this. It only makes sure that rounding cannot cycle. */
    MAX_SWEEPS = 20000,
    /* With lists even an idle sweep reads every row, so a cycle is ended sooner: the tolerance
     * widens by one after this many sweeps, and the residual with it. */
    SWEEPS_PER_SLACK = 256,
    RESTARTS = 2,
    /* senet/_exact/needs.py reckons with these two. */
    BANDS = 16,
    LARGE_ROWS = 1 << 22,
    BAND_WAVES = 1 << 16, /* more than any sum of slots */
};

/* Positions near the end of the track converge last, and all others rest on them, so they get extra
 * sweeps. This is the last band of each sweep in a cycle, whose last sweep is whole. */
static const int LAST_BANDS[] = {0, 0, 1, 0, 0, 1, BANDS};
enum { CYCLE_SWEEPS = sizeof LAST_BANDS / sizeof *LAST_BANDS };

typedef struct {
    uint32_t first, count; /* rows */
    int wave;
} Block;

struct Solver {
    ClassicSweep classic;  /* its sides are unused under other rules */
    GeneralSweep *general; /* NULL under classic rules */
    Track track;
    uint32_t rows;
    Block *blocks; /* by wave */
    size_t block_count, wave_end;
    atomic_size_t next_block;
    _Atomic uint64_t updates;
    _Atomic uint32_t moved; /* rows, in this sweep */
    bool filling;           /* the first wave is every block, and only sets the starting values */
    bool banded;
    atomic_int band;
    int in_cycle; /* of this sweep, as an index into LAST_BANDS */
    int sweeps, final_sweeps_left, restarts_left;
    bool holding; /* some rows are held */
};

static int by_wave(const void *left, const void *right) {
    const Block *a = left, *b = right;
    if (a->wave != b->wave) return a->wave - b->wave;
    /* Large blocks first, so that the threads finish together. */
    if (a->count != b->count) return a->count < b->count ? 1 : -1;
    return a->first < b->first ? -1 : 1;
}

/* The rows are cut into BANDS equal shares, and the same share of the first is a band of its own.
 * Unless the layer is large, the later shares are one band, to keep waves worth sharing. */
static int band_of(const Solver *solver, uint64_t row) {
    if (!solver->banded || row * BANDS * BANDS < solver->rows) return 0;
    int share = (int)(row * BANDS / solver->rows);
    return 1 + (solver->rows < LARGE_ROWS ? share > 0 : share);
}

static bool list_blocks(Solver *solver) {
    int pieces = solver->classic.sweep.pieces;
    /* Bands make the waves smaller, so threads need smaller blocks to share them evenly. */
    int loose = solver->banded && solver->rows >= LARGE_ROWS ? 2 * pieces / 5 : (pieces + 1) / 2;
    int fixed = pieces - loose;
    solver->block_count = CHOOSE[solver->track - loose][fixed];
    solver->blocks = calloc(solver->block_count, sizeof(Block));
    if (!solver->blocks) return false;
    uint32_t first = 0;
    for (Block *block = solver->blocks; block < solver->blocks + solver->block_count; block++) {
        Houses houses = houses_on(solver->track, first, pieces);
        int slot = 0;
        for (int piece = 0; piece < fixed; piece++, houses = drop_rear(houses))
            block->wave += slot = slot_on(solver->track, rear_house(houses));
        if (solver->classic.sweep.rules.returning) block->wave = block->wave * LAST_HOUSE + slot;
        block->wave += band_of(solver, first) * BAND_WAVES;
        block->first = first;
        first += block->count = CHOOSE[slot][loose];
    }
    qsort(solver->blocks, solver->block_count, sizeof(Block), by_wave);
    return true;
}

static bool side_init(Solver *solver, int side, int mine, int theirs, const Layers *layers) {
    const Sweep *sweep = &solver->classic.sweep;
    SweepSide *own = &solver->classic.sides[side];
    own->values = layers->of[mine][theirs];
    if (mine > 1) {
        own->smaller[0] = layers->of[mine - 1][theirs];
        own->smaller[1] = layers->of[theirs][mine - 1];
        own->smaller_columns = column_count(mine - 1, theirs);
    }
    return row_moves_init(&own->moves, &sweep->rules, mine, theirs, sweep->kernel);
}

static bool moves_init(Solver *solver, int mine, int theirs, const Layers *layers) {
    Sweep *sweep = &solver->classic.sweep;
    if (sweep->rules.family == CLASSIC)
        return side_init(solver, 0, mine, theirs, layers) &&
               (mine == theirs || side_init(solver, 1, theirs, mine, layers));
    solver->general = calloc(1, sizeof *solver->general);
    return solver->general && general_sweep_init(solver->general, sweep, mine, theirs, layers);
}

/* Changes within the tolerance are not passed on, and add up along a game, so every row is updated
 * again at the end. Small layers cost little and all others rest on them, so they get several such
 * sweeps, unless the early sweeps over all rows have already passed those changes on. */
static int final_sweep_count(int pieces) { return pieces <= 4 ? 8 : pieces <= 6 ? 2 : 1; }

Solver *solver_new(const Rules *rules, int mine, int theirs, const Layers *layers) {
    Solver *solver = calloc(1, sizeof *solver);
    if (!solver) return NULL;
    solver->track = layers->shape.track;
    solver->rows = rows_on(solver->track, mine + theirs);
    Sweep *sweep = &solver->classic.sweep;
    *sweep = (Sweep){.rules = *rules,
                     .kernel = kernel_for(cpu_kernel(), column_count(mine, theirs)),
                     .pieces = mine + theirs,
                     .columns = column_count(mine, theirs),
                     .side_count = mine == theirs ? 1 : 2,
                     .states = calloc(solver->rows, sizeof(RowState))};
    /* The layers of two pieces a side take no time. The general sweep keeps a row's mark for just
     * one sweep, which therefore has to be whole. */
    solver->banded = rules->family == CLASSIC && (mine > 2 || theirs > 2);
    sweep->updates_all = solver->banded;
    solver->final_sweeps_left = solver->banded ? 1 : final_sweep_count(sweep->pieces);
    solver->in_cycle = CYCLE_SWEEPS - 1;
    solver->restarts_left = rules->freezes && rules->exit_locks ? RESTARTS : 0;
    if (sweep->states && list_blocks(solver) && moves_init(solver, mine, theirs, layers))
        return solver;
    solver_free(solver);
    return NULL;
}

void solver_free(Solver *solver) {
    if (!solver) return;
    for (int side = 0; side < 2; side++) row_moves_free(&solver->classic.sides[side].moves);
    if (solver->general) move_lists_free(&solver->general->lists);
    free(solver->general);
    free(solver->classic.sweep.states);
    free(solver->blocks);
    free(solver);
}

static void make_stale(const Sweep *sweep, uint32_t first, uint32_t count) {
    for (RowState *state = sweep->states + first; count--; state++) {
        atomic_store_explicit(&state->stale, true, memory_order_relaxed);
        state->drift = 0;
    }
}

static bool any_stale(const Sweep *sweep, uint32_t first, uint32_t count) {
    for (const RowState *state = sweep->states + first; count--; state++)
        if (atomic_load_explicit(&state->stale, memory_order_relaxed)) return true;
    return false;
}

/* A side in the water that may not bear off can pass for ever. If the other side cannot end the
 * game either, a value there that was once too high keeps itself so. So these rows start again from
 * one half, while all others are held at the values that they have come to. */
static void restart_stalls(Solver *solver) {
    const Sweep *sweep = &solver->classic.sweep;
    for (uint32_t row = 0; row < solver->rows; row++) {
        Houses occupied = houses_on(solver->track, row, sweep->pieces);
        sweep->states[row].held =
            !(occupied & sweep->rules.freezes && occupied & sweep->rules.exit_locks);
        if (sweep->states[row].held) continue;
        general_sweep_reset(solver->general, sweep, row);
        make_stale(sweep, row, 1);
    }
    solver->holding = true;
}

/* Once no row is stale: finds more to do, or else is false. */
static bool find_more_work(Solver *solver) {
    if (solver->holding) {
        for (uint32_t row = 0; row < solver->rows; row++)
            solver->classic.sweep.states[row].held = false;
        solver->holding = false;
    } else if (solver->restarts_left) {
        solver->restarts_left--;
        restart_stalls(solver);
        return true;
    } else if (solver->final_sweeps_left) {
        solver->final_sweeps_left--;
    } else {
        return false;
    }
    make_stale(&solver->classic.sweep, 0, solver->rows);
    return true;
}

/* Whether a sweep can pass these rows by. A row with a list has to find that out itself. */
static bool is_idle(const Solver *solver, uint32_t first, uint32_t count) {
    return !solver->general && !any_stale(&solver->classic.sweep, first, count);
}

/* False if the layers are solved. */
static bool start_sweep(Solver *solver) {
    uint32_t rows = solver->rows;
    if (solver->in_cycle == CYCLE_SWEEPS - 1) {
        if (solver->sweeps == MAX_SWEEPS) return false;
        if (!any_stale(&solver->classic.sweep, 0, rows) && !find_more_work(solver)) return false;
        if (solver->sweeps && solver->moved < rows - rows / 5)
            solver->classic.sweep.updates_all = false;
        solver->sweeps++;
        if (solver->general) solver->classic.sweep.slack = solver->sweeps / SWEEPS_PER_SLACK;
    }
    if (solver->banded) solver->in_cycle = (solver->in_cycle + 1) % CYCLE_SWEEPS;
    solver->moved = 0;
    solver->wave_end = 0;
    return true;
}

static bool is_sweep_over(const Solver *solver) {
    return solver->wave_end == solver->block_count ||
           solver->blocks[solver->wave_end].wave / BAND_WAVES > LAST_BANDS[solver->in_cycle];
}

uint32_t solver_next_wave(Solver *solver) {
    solver->filling = !solver->wave_end;
    if (solver->filling) {
        solver->wave_end = solver->block_count;
        return solver->rows;
    }
    while (!is_sweep_over(solver) || start_sweep(solver)) {
        int wave = solver->blocks[solver->wave_end].wave;
        solver->next_block = solver->wave_end;
        uint32_t rows = 0;
        bool stale = false;
        for (; solver->wave_end < solver->block_count; solver->wave_end++) {
            const Block *block = &solver->blocks[solver->wave_end];
            if (block->wave != wave) break;
            rows += block->count;
            stale = stale || !is_idle(solver, block->first, block->count);
        }
        solver->band = wave / BAND_WAVES;
        if (stale) return rows;
    }
    return 0;
}

int solver_band(const Solver *solver) { return solver->band; }

/* Starting from one half is what makes endless play come out as a draw. */
static bool fill_rows(Solver *solver, uint32_t first, uint32_t count) {
    const Sweep *sweep = &solver->classic.sweep;
    make_stale(sweep, first, count);
    if (solver->general) {
        for (uint32_t row = first; row < first + count; row++)
            general_sweep_reset(solver->general, sweep, row);
        return move_lists_write(&solver->general->lists, first, count);
    }
    for (int side = 0; side < sweep->side_count; side++) {
        Value *values = solver->classic.sides[side].values + (size_t)first * sweep->columns;
        for (size_t i = 0; i < (size_t)count * sweep->columns; i++) values[i] = VALUE_DRAWN;
    }
    return true;
}

Status solver_work(Solver *solver, Stop *stop) {
    for (size_t index; (index = solver->next_block++) < solver->wave_end;) {
        Block block = solver->blocks[index];
        for (uint32_t done = 0; done < block.count; done += ROWS_PER_POLL) {
            if (stop_requested(stop)) return STATUS_STOPPED;
            uint32_t first = block.first + done, left = block.count - done;
            uint32_t count = left < ROWS_PER_POLL ? left : ROWS_PER_POLL;
            if (solver->filling && !fill_rows(solver, first, count)) return STATUS_NO_MEMORY;
            if (solver->filling || is_idle(solver, first, count)) continue;
            SweepCounts counts =
                solver->general
                    ? general_sweep_rows(solver->general, &solver->classic.sweep, first, count)
                    : classic_sweep_rows(&solver->classic, first, count);
            solver->updates += counts.updated;
            solver->moved += counts.moved;
        }
    }
    return STATUS_OK;
}

double solver_progress(const Solver *solver) { return (double)solver->updates / solver->rows; }

/* Each row was exact, but for rounding, when it was last updated. Since then its own values have
 * moved by at most the tolerance, and those of any other by at most that row's drift. */
double solver_residual(const Solver *solver) {
    const Sweep *sweep = &solver->classic.sweep;
    uint32_t rows = solver->rows;
    if (any_stale(sweep, 0, rows)) return 1;
    int drift = SWEEP_TOLERANCE + sweep->slack;
    for (uint32_t row = 0; row < rows; row++)
        if (sweep->states[row].drift > drift) drift = sweep->states[row].drift;
    return (drift + 0.5) / VALUE_WON;
}
