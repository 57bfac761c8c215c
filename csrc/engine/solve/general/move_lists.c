#include "move_lists.h"

#include <stdlib.h>
#include <string.h>

#include "engine/base/dispatch.h"
#include "engine/game/movegen.h"

enum {
    VECTOR = 8, /* loops run on to a multiple of this, so that they have no scalar tail */
    /* Of one roll in one row: each column has a move for each piece, or a rescue and a pass. */
    MAX_PLIES = MAX_ROW_COLUMNS * MAX_SOLVED_PIECES + VECTOR,
    MAX_LISTED = ROLL_PLACES * MAX_PLIES,
    CHUNK_MOVES = 1 << 14,
};

typedef struct Chunk {
    struct Chunk *next;
    ListedMove moves[];
} Chunk;

/* One side of the row in hand. */
typedef struct {
    Houses occupied;
    int columns;
    Houses mine[MAX_ROW_COLUMNS], sources[MAX_ROW_COLUMNS];
    int steps[MAX_ROW_COLUMNS];

    /* The plies of one roll, by piece. */
    int count;
    Houses column[MAX_PLIES], piece[MAX_PLIES], before[MAX_PLIES];
    int step[MAX_PLIES];
    Houses route[MAX_PLIES], after[MAX_PLIES], thrower[MAX_PLIES];
    uint32_t colouring[MAX_PLIES];

    ListedMove staying[MAX_LISTED];
    /* The lists that are not yet on a chunk: this many, from row `first` on. */
    ListedMove draft[CHUNK_MOVES + 2 * (1 + MAX_LISTED)];
    uint32_t first, rows, size;
} Scratch;

_Static_assert(sizeof(MoveList) == sizeof(ListedMove), "a chunk holds both");

INLINE int padded(int count) { return (count + VECTOR - 1) & -VECTOR; }

bool move_lists_init(MoveLists *lists, const Rules *rules, int mine, int theirs, Kernel kernel) {
    lists->rules = rules;
    lists->track = shape_of(rules).track;
    lists->mine = mine;
    lists->theirs = theirs;
    lists->side_count = mine == theirs ? 1 : 2;
    for (unsigned colouring = 0; colouring < 1U << (mine + theirs); colouring++) {
        uint32_t column = 0;
        int own = 0;
        for (unsigned left = colouring; left; left = drop_rear(left))
            column += CHOOSE[__builtin_ctz(left)][++own];
        lists->columns[colouring] = (uint8_t)column;
        if (own == mine) lists->colourings[0][column] = (uint16_t)colouring;
        if (own == theirs) lists->colourings[1][column] = (uint16_t)colouring;
    }
    lists->of_row =
        (const MoveList **)calloc(rows_on(lists->track, mine + theirs), sizeof *lists->of_row);
    return column_maps_init(&lists->maps, mine, theirs, kernel) && lists->of_row;
}

void move_lists_free(MoveLists *lists) {
    for (Chunk *chunk = lists->chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        free(chunk);
    }
    free((void *)lists->of_row);
    column_maps_free(&lists->maps);
}

INLINE void lay_boards(Scratch *restrict scratch, const uint16_t *restrict colourings) {
    int columns = padded(scratch->columns);
    for (int column = 0; column < columns; column++) scratch->mine[column] = 0;
    unsigned piece = (unsigned)house_count(scratch->occupied);
    for (Houses left = scratch->occupied; left; left = drop_rear(left)) {
        piece--;
        for (int column = 0; column < columns; column++)
            scratch->mine[column] |= houses_if(colourings[column] >> piece & 1, rear_only(left));
    }
}

INLINE void list_plies(Mode mode, const Rules *restrict rules, Scratch *restrict scratch,
                       Roll roll) {
    Houses occupied = scratch->occupied, actions = 0;
    int columns = scratch->columns, count = 0;
    for (int column = 0; column < padded(columns); column++) {
        Board board = {scratch->mine[column], occupied ^ scratch->mine[column]};
        Options options = options_in(mode, rules, board, roll);
        scratch->sources[column] = houses_if(column < columns, legal_actions(options));
        scratch->steps[column] = options.step;
        actions |= scratch->sources[column];
    }
    for (; actions; actions = drop_rear(actions)) {
        House action = rear_house(actions);
        int first = count;
        for (int column = 0; column < columns; column++) {
            scratch->column[count] = (Houses)column;
            count += (int)(scratch->sources[column] >> action & 1);
        }
        for (int i = first; i < count; i++) {
            scratch->piece[i] = piece_of(action);
            scratch->before[i] = scratch->mine[scratch->column[i]];
            scratch->step[i] = scratch->steps[scratch->column[i]];
        }
    }
    scratch->count = count;
}

INLINE void play_plies(Mode mode, const Rules *restrict rules, Scratch *restrict scratch,
                       Roll roll) {
    Houses occupied = scratch->occupied;
    uint32_t pieces = (uint32_t)house_count(occupied);
    for (int i = 0, count = padded(scratch->count); i < count; i++) {
        Position position = {{scratch->before[i], occupied ^ scratch->before[i]}, LIGHT, 0};
        position = position_after_in(mode, rules, position, scratch->piece[i],
                                     (Stride){roll, scratch->step[i]});
        Houses after = position.board.mine | position.board.theirs;
        uint32_t kind = (small_count(after) < pieces) + (position.captured != 0);
        scratch->route[i] = route_of((PlyKind)kind, false) + position.turn;
        scratch->after[i] = houses_if(!is_over_in(GENERAL, position.board), after);
        scratch->thrower[i] = position.board.mine;
    }
    /* Takes the houses from the rear, so that the front piece ends in bit 0. */
    for (int first = 0; first < scratch->count; first += VECTOR) {
        Houses left[VECTOR], colouring[VECTOR] = {0};
        memcpy(left, scratch->after + first, sizeof left);
        for (uint32_t piece = 0; piece < pieces; piece++) {
#pragma GCC unroll 1
            for (int i = 0; i < VECTOR; i++) {
                colouring[i] += houses_if(left[i], colouring[i]) +
                                ((scratch->thrower[first + i] & rear_only(left[i])) != 0);
                left[i] = drop_rear(left[i]);
            }
        }
        memcpy(scratch->colouring + first, colouring, sizeof colouring);
    }
}

/* Makes one move of the plies that move the same piece as ply `*first` to the same row. Marks them
 * as taken, and moves `*first` on to the next that is not. */
INLINE bool take_move(MoveLists *lists, Scratch *scratch, int *first, ListedMove *move) {
    Houses piece = scratch->piece[*first], route = scratch->route[*first],
           after = scratch->after[*first];
    MapKey key;
    for (int i = 0; i < lists->maps.words; i += 4) memset(&key.words[i], NO_COLUMN, 32);
    for (int i = *first; i < scratch->count && scratch->piece[i] == piece; i++) {
        if (scratch->route[i] != route || scratch->after[i] != after) continue;
        key.from[scratch->column[i]] = lists->columns[scratch->colouring[i]];
        scratch->route[i] = ROUTE_COUNT;
    }
    while (*first < scratch->count && scratch->route[*first] == ROUTE_COUNT) ++*first;
    int map = column_maps_find(&lists->maps, &key);
    *move = (ListedMove){.route = route, .row = row_on(lists->track, after), .map = (uint32_t)map};
    return map != NO_MAP;
}

INLINE bool draft_list(Mode mode, MoveLists *lists, const Rules *rules, Scratch *scratch,
                       int side) {
    ListedMove *moves = scratch->draft + scratch->size + 1;
    uint32_t leaving = 0, staying = 0;
    lay_boards(scratch, lists->colourings[side]);
    for (int place = 1; place <= place_count(GENERAL, rules); place++) {
        Roll roll = roll_at_place(GENERAL, rules, place);
        list_plies(mode, rules, scratch, roll);
        play_plies(mode, rules, scratch, roll);
        for (int first = 0; first < scratch->count;) {
            bool stays = scratch->after[first] == scratch->occupied;
            ListedMove move;
            if (!take_move(lists, scratch, &first, &move)) return false;
            move.place = (unsigned)place - 1;
            *(stays ? &scratch->staying[staying++] : &moves[leaving++]) = move;
        }
    }
    memcpy(moves + leaving, scratch->staying, staying * sizeof(ListedMove));
    memcpy(moves - 1, &(MoveList){leaving, leaving + staying}, sizeof(MoveList));
    scratch->size += 1 + leaving + staying;
    return true;
}

static bool file_draft(MoveLists *lists, Scratch *scratch) {
    Chunk *chunk = malloc(sizeof *chunk + scratch->size * sizeof(ListedMove));
    if (!chunk) return false;
    const MoveList *list = memcpy(chunk->moves, scratch->draft, scratch->size * sizeof(ListedMove));
    chunk->next = atomic_exchange(&lists->chunks, chunk);
    for (; scratch->rows; scratch->rows--) {
        lists->of_row[scratch->first++] = list;
        for (int side = 0; side < lists->side_count; side++) list = next_list(list);
    }
    scratch->size = 0;
    return true;
}

INLINE bool move_lists_write_body(Kernel kernel, MoveLists *lists, uint32_t first, uint32_t count) {
    Scratch *scratch = calloc(1, sizeof *scratch);
    if (!scratch) return false;
    const Rules rules = *lists->rules;
    scratch->columns = column_count(lists->mine, lists->theirs);
    scratch->first = first;
    bool ok = true;
    for (uint32_t row = first; ok && row < first + count; row++) {
        scratch->occupied = houses_on(lists->track, row, lists->mine + lists->theirs);
        for (int side = 0; ok && side < lists->side_count; side++)
            ok = draft_list(for_many(kernel, GENERAL), lists, &rules, scratch, side);
        scratch->rows++;
        if (ok && (scratch->size >= CHUNK_MOVES || row + 1 == first + count))
            ok = file_draft(lists, scratch);
    }
    free(scratch);
    return ok;
}

DISPATCHED(bool, move_lists_write, (MoveLists * lists, uint32_t first, uint32_t count), lists,
           first, count);
