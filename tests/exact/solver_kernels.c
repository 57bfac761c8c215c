/* Checks the solver's kernels on single rows of every layer, up to five against five, under random
 * rules: against the move generator, one board at a time, and against each other.
 * test_solve_kernels.py builds it. The one argument is the number of kernels to check. */
#define _DEFAULT_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "engine/game/movegen.h"
#include "engine/solve/table_shape.h"
#include "engine/solve/classic/classic_sweep.h"

enum { RULES_PER_LAYER = 3, ROWS_PER_RULES = 40, UPDATES = 200 };

static Value *layers[MAX_SOLVED_PIECES + 1][MAX_SOLVED_PIECES + 1];

static uint32_t below(uint32_t limit) {
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((state >> 32) * limit >> 32);
}

static void expect(bool holds, const char *what, Board board) {
    if (holds) return;
    printf("%s: mine %#x, theirs %#x\n", what, board.mine, board.theirs);
    exit(1);
}

static Rules random_rules(void) {
    RuleFields fields;
    for (int field = 0; field < FIELD_COUNT; field++)
        fields.of[field] = field < FIELD_DICE ? below(2) : FIELDS[field].standard;
    fields.of[FIELD_PIECES] = MAX_SOLVED_PIECES;
    fields.of[FIELD_BLOCKADE] = below(4) ? 2 + below(2) : 0;
    fields.of[FIELD_SAFE] = below(UINT32_MAX) & below(UINT32_MAX) & DRY_HOUSES;
    return rules_compile(fields);
}

static Value *cell(Board board) {
    return &layers[house_count(board.mine)][house_count(board.theirs)][board_index(board)];
}

/* Every board on these houses whose thrower has one of the two numbers of pieces. */
static int list_boards(Houses occupied, int mine, int theirs, Board *boards) {
    int count = 0;
    for (Houses own = occupied; own; own = (own - 1) & occupied)
        if (house_count(own) == mine || house_count(own) == theirs)
            boards[count++] = (Board){own, occupied ^ own};
    return count;
}

/* The mean over the rolls of the best move. With `scramble`, it first makes up what it reads. */
static double backed_up(const Rules *rules, Board board, bool scramble) {
    double sum = 0;
    for (Roll roll = 1; roll <= ROLL_PLACES; roll++) {
        Options options = legal_options(rules, board, roll);
        int best = 0;
        for (Houses left = legal_actions(options); left; left &= left - 1) {
            Houses piece = piece_of(rear_house(left));
            Position next = position_after(rules, (Position){board, LIGHT}, piece, options.step);
            if (next.board.mine && scramble) *cell(next.board) = (Value)below(VALUE_WON + 1);
            int value = next.board.mine ? *cell(next.board) : VALUE_WON;
            if (next.turn != LIGHT) value = VALUE_WON - value;
            if (value > best) best = value;
        }
        sum += STICK_ODDS[roll] * best;
    }
    return sum / ROLL_ODDS_TOTAL;
}

static void update(const ClassicSweep *self, uint32_t row) {
    self->sweep.states[row].stale = true;
    classic_sweep_rows(self, row, 1);
}

/* A change in any row of the layer that this board reads must make the board's own row stale. */
static void check_readers(const ClassicSweep *self, Board board) {
    const Sweep *sweep = &self->sweep;
    uint32_t row = row_of(board.mine | board.theirs);
    for (Roll roll = 1; roll <= ROLL_PLACES; roll++) {
        Options options = legal_options(&sweep->rules, board, roll);
        for (Houses left = options.sources; left; left &= left - 1) {
            Houses piece = rear_only(left);
            Board next = board_moved(
                board, piece,
                effect_in(for_one(CLASSIC), &sweep->rules, board, piece, stride_of(options.step)));
            Houses occupied = next.mine | next.theirs;
            if (house_count(occupied) < sweep->pieces || row_of(occupied) == row) continue;
            sweep->states[row].stale = false;
            sweep->states[row_of(occupied)].drift = MAX_DRIFT + 1;
            update(self, row_of(occupied));
            expect(sweep->states[row].stale, "a reader was not marked stale", board);
        }
    }
}

static void check_row(const ClassicSweep *sweeps, int kernels, int mine, int theirs, Houses occupied) {
    Board boards[2 * MAX_ROW_COLUMNS];
    Value first[2 * MAX_ROW_COLUMNS];
    int count = list_boards(occupied, mine, theirs, boards);
    for (int i = 0; i < count; i++) backed_up(&sweeps->sweep.rules, boards[i], true);
    for (int kernel = 0; kernel < kernels; kernel++) {
        for (int i = 0; i < count; i++) *cell(boards[i]) = VALUE_DRAWN;
        for (int i = 0; i < UPDATES && (!i || sweeps->sweep.states[row_of(occupied)].stale); i++)
            update(&sweeps[kernel], row_of(occupied));
        for (int i = 0; i < count; i++) {
            double error = *cell(boards[i]) - backed_up(&sweeps->sweep.rules, boards[i], false);
            expect(error * error <= (SWEEP_TOLERANCE + 0.5) * (SWEEP_TOLERANCE + 0.5),
                   "a wrong value", boards[i]);
            if (!kernel) first[i] = *cell(boards[i]);
            expect(*cell(boards[i]) == first[i], "the kernels differ", boards[i]);
        }
    }
    for (int i = 0; i < 4; i++) check_readers(sweeps, boards[below(count)]);
}

/* Crowded stretches of the track, where the rules bite, are the likeliest. */
static Houses random_houses(int pieces) {
    int length = pieces + (int)below(1 + below(SLOT_COUNT + 1 - pieces));
    int first = below(3) ? (int)below(SLOT_COUNT + 1 - length) : 0;
    Houses occupied = 0;
    if (!first && below(2)) occupied = HOUSE(1 + below(FIRST_ROW_END)); /* it may lock the exit */
    while (house_count(occupied) < pieces) {
        int slot = below(8) ? first + (int)below(length) : (int)below(SLOT_COUNT);
        occupied |= HOUSE(house_of(slot));
    }
    return occupied;
}

static void check_layer(int kernels, int mine, int theirs) {
    Rules rules = random_rules();
    RowState *states = calloc(rows_on(DRY_TRACK, mine + theirs), sizeof *states);
    ClassicSweep sweeps[KERNEL_COUNT] = {0};
    for (int kernel = 0; kernel < kernels; kernel++) {
        sweeps[kernel].sweep = (Sweep){.rules = rules,
                                 .kernel = (Kernel)kernel,
                                 .pieces = mine + theirs,
                                 .columns = column_count(mine, theirs),
                                 .side_count = mine == theirs ? 1 : 2,
                                 .states = states};
        for (int side = 0; side < 2; side++) {
            int own = side ? theirs : mine, other = side ? mine : theirs;
            SweepSide *each = &sweeps[kernel].sides[side];
            *each = (SweepSide){.values = layers[own][other],
                                .smaller = {layers[own - 1][other], layers[other][own - 1]},
                                .smaller_columns = column_count(own - 1, other)};
            if (!states || !row_moves_init(&each->moves, &rules, own, other, (Kernel)kernel))
                abort();
        }
    }
    for (int i = 0; i < ROWS_PER_RULES; i++)
        check_row(sweeps, kernels, mine, theirs, random_houses(mine + theirs));
    for (int kernel = 0; kernel < kernels; kernel++)
        for (int side = 0; side < 2; side++) row_moves_free(&sweeps[kernel].sides[side].moves);
    free(states);
}

int main(int argc, char **argv) {
    int kernels = argc > 1 ? argv[1][0] - '0' : 1;
    /* Only the chunks that are touched take memory. */
    for (int mine = 1; mine <= MAX_SOLVED_PIECES; mine++) {
        for (int theirs = 1; theirs <= MAX_SOLVED_PIECES; theirs++) {
            size_t bytes =
                (layer_size((TableShape){.track = DRY_TRACK}, mine, theirs) + SHUFFLE_OVERREAD) *
                sizeof(Value);
            layers[mine][theirs] = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
            if (layers[mine][theirs] == MAP_FAILED) abort();
#ifdef MADV_NOHUGEPAGE
            madvise(layers[mine][theirs], bytes, MADV_NOHUGEPAGE);
#endif
        }
    }
    for (int mine = 1; mine <= MAX_SOLVED_PIECES; mine++)
        for (int theirs = 1; theirs <= mine; theirs++)
            for (int i = 0; i < RULES_PER_LAYER; i++) check_layer(kernels, mine, theirs);
    printf("%d kernels agree\n", kernels);
    return 0;
}
