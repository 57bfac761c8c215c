#include "row_moves.h"

#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"
#include "engine/game/movegen.h"

/* Several times what any rules need. Memory that is never touched costs nothing. */
enum { MAX_ROW_MOVES = 8192 };

typedef struct {
    RowMoves *out;
    Kernel kernel;
    Rules rules[2]; /* by Direction: with no way forward, the generator shows the ways back */
    int pieces, columns;
    Colouring colourings[MAX_ROW_COLUMNS];
} Builder;

static Colouring without_piece(Colouring colouring, int piece) {
    return (colouring & ((1U << piece) - 1)) | colouring >> (piece + 1) << piece;
}

static Colouring with_own_piece(Colouring colouring, int piece) {
    return (colouring & ((1U << piece) - 1)) | 1U << piece | colouring >> piece << (piece + 1);
}

static int column_after(const RowMove *move, Colouring colouring, int pieces) {
    if (move->kind == ROW_SWAP) {
        colouring ^= 1U << move->piece | 1U << move->place;
    } else if (move->kind == ROW_EXIT) {
        colouring = without_piece(colouring, move->piece);
        pieces--;
    } else {
        colouring = with_own_piece(without_piece(colouring, move->piece), move->place);
    }
    return colouring_column(move->handover ? colouring ^ ((1U << pieces) - 1) : colouring, pieces);
}

/* The columns in which the piece on `house` may move, judged by the pieces on `near` alone. */
static ColumnSet legal_columns(const Builder *builder, Houses near, House house, int piece,
                               Roll roll, Direction direction) {
    int first = piece - house_count(near & houses_behind(house));
    ColumnSet legal = {{0}};
    for (int column = 0; column < builder->columns; column++) {
        if (!(builder->colourings[column] >> piece & 1)) continue;
        Houses mine = 0;
        Colouring colours = builder->colourings[column] >> first;
        for (Houses left = near; left; left = drop_rear(left), colours >>= 1)
            mine |= houses_if(colours & 1, rear_only(left));
        Options options = options_in(for_one(CLASSIC), &builder->rules[direction],
                                     (Board){mine, near ^ mine}, roll);
        if (options.sources & HOUSE(house) && (options.step < 0) == (direction == BACKWARD))
            add_column(&legal, column);
    }
    return legal;
}

/* Completes and stores a move that has all but its map's `from` and its shuffle. */
static bool add_move(Builder *builder, const RowMove *draft) {
    RowMoves *out = builder->out;
    RowMove move = *draft;
    for (int column = 0; column < builder->columns; column++) {
        if (!has_column(&move.map.columns, column)) continue;
        move.map.from[column] =
            (uint8_t)column_after(&move, builder->colourings[column], builder->pieces);
    }
    if (out->count == MAX_ROW_MOVES) return false;
    if (!shuffle_compile(&move.shuffle, &move.map, builder->kernel)) return false;
    out->moves[out->count++] = move;
    return true;
}

/* Stores a move, and the rest of its run if it has one. */
static bool add_run(Builder *builder, const RowMove *move) {
    bool has_run = move->kind == ROW_WATER || move->kind == ROW_EXIT;
    for (int behind = 0; behind <= (has_run ? move->piece : 0); behind++) {
        RowMove variant = *move;
        /* An exit has no place, but this keeps same_move from matching the middle of its run. */
        if (has_run) variant.place = (uint8_t)behind;
        if (move->kind == ROW_EXIT) {
            variant.map.columns = (ColumnSet){{0}};
            for (int column = 0; column < builder->columns; column++) {
                bool locked = builder->colourings[column] & ((1U << behind) - 1);
                if (has_column(&move->map.columns, column) && !locked)
                    add_column(&variant.map.columns, column);
            }
        }
        if (!add_move(builder, &variant)) return false;
    }
    return true;
}

static bool same_move(const RowMove *a, const RowMove *b) {
    return a->piece == b->piece && a->kind == b->kind && a->place == b->place &&
           a->handover == b->handover &&
           !memcmp(&a->map.columns, &b->map.columns, sizeof(ColumnSet));
}

/* The index of the move, which is stored if it is new; -1 if there is no memory. */
static int find_move(Builder *builder, Houses near, House house, int piece, Roll roll,
                     Direction direction, int search_from) {
    const Rules *rules = &builder->rules[FORWARD];
    House target = direction == FORWARD ? rules_destination(rules, house, roll) : house - roll;
    if (target <= NO_HOUSE) return 0;
    RowMove move = {.piece = (uint8_t)piece, .handover = !throws_again(rules, roll, false)};
    move.map.columns = legal_columns(builder, near, house, piece, roll, direction);
    if (!memcmp(&move.map.columns, &(ColumnSet){{0}}, sizeof(ColumnSet))) return 0;

    if (target == WATER || target == OFF) {
        move.kind = target == WATER ? ROW_WATER : ROW_EXIT;
    } else {
        move.kind = near & HOUSE(target) ? ROW_SWAP : ROW_STEP;
        move.place = (uint8_t)(direction == FORWARD
                                   ? piece + house_count(near & HOUSE_RANGE(house + 1, target))
                                   : piece - house_count(near & HOUSE_RANGE(target, house - 1)));
    }
    int index = search_from;
    while (index < builder->out->count && !same_move(&builder->out->moves[index], &move)) index++;
    return index < builder->out->count || add_run(builder, &move) ? index : -1;
}

static bool add_piece(Builder *builder, int piece, Direction direction) {
    int search_from = builder->out->count;
    int others = direction == FORWARD ? builder->pieces - 1 - piece : piece;
    for (House house = 1; house <= LAST_HOUSE; house++) {
        for (unsigned seen = 0; seen < 1 << SIGHT; seen++) {
            uint64_t placed = (uint64_t)seen << (direction == FORWARD ? house + 1 + SIGHT : house);
            Houses near = (Houses)(placed >> SIGHT & DRY_HOUSES);
            if (house == WATER || house_count(near) != house_count(seen)) continue;
            if (house_count(near) > others) continue;
            uint16_t (*indexes)[ROLL_PLACES] = builder->out->lookup[direction][house][piece];
            for (Roll roll = 1; roll <= ROLL_PLACES; roll++) {
                /* A shorter roll sees less far, so most of its cases have come up already. */
                int blind = ROLL_PLACES - roll;
                unsigned matters =
                    direction == FORWARD ? seen % (1U << (SIGHT - blind)) : seen >> blind << blind;
                int index = matters < seen ? indexes[matters][roll - 1]
                                           : find_move(builder, near | HOUSE(house), house, piece,
                                                       roll, direction, search_from);
                if (index < 0) return false;
                indexes[seen][roll - 1] = (uint16_t)index;
            }
        }
    }
    return true;
}

bool row_moves_init(RowMoves *self, const Rules *rules, int mine, int theirs, Kernel kernel) {
    *self = (RowMoves){
        .moves = aligned_new(_Alignof(RowMove), MAX_ROW_MOVES * sizeof(RowMove)),
        .lookup = calloc(2, sizeof *self->lookup),
    };
    if (!self->moves || !self->lookup) return false;
    self->moves[self->count++] = (RowMove){.kind = ROW_BARRED};

    Builder builder = {self, kernel, {*rules, *rules}, mine + theirs, column_count(mine, theirs),
                       {0}};
    Rules *backward = &builder.rules[BACKWARD];
    for (Roll roll = 1; roll <= ROLL_PLACES; roll++)
        backward->walks[roll] = backward->drowns[roll] = backward->exits[roll] = 0;
    for (Colouring colouring = 0; colouring < 1U << builder.pieces; colouring++) {
        if (__builtin_popcount(colouring) != mine) continue;
        int column = colouring_column(colouring, builder.pieces);
        builder.colourings[column] = colouring;
        add_column(&self->all_columns, column);
    }
    for (int piece = 0; piece < builder.pieces; piece++)
        if (!add_piece(&builder, piece, FORWARD) || !add_piece(&builder, piece, BACKWARD))
            return false;
    return true;
}

void row_moves_free(RowMoves *self) {
    for (int index = 0; index < self->count; index++) shuffle_free(&self->moves[index].shuffle);
    aligned_free(self->moves);
    free(self->lookup);
    *self = (RowMoves){0};
}
