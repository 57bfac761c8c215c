#include "script.h"

#include <stdlib.h>
#include <string.h>

#include "engine/base/dispatch.h"
#include "engine/game/movegen.h"

enum {
    VECTOR = 8, /* loops run on to a multiple of this, so that they have no scalar tail */
    /* Of one roll in one row: each lane has a move for each piece, or a rescue and a pass. */
    MAX_PLIES = MAX_ROW_LANES * MAX_SOLVED_PIECES + VECTOR,
    MAX_CUES = ROLL_PLACES * MAX_PLIES,
    PAGE_CUES = 1 << 14,
};

typedef struct Page {
    struct Page *next;
    Cue cues[];
} Page;

/* One side of the row in hand. */
typedef struct {
    Houses occupied;
    int lanes;
    Houses mine[MAX_ROW_LANES], sources[MAX_ROW_LANES];
    int steps[MAX_ROW_LANES];

    /* The plies of one roll, by piece. */
    int count;
    Houses lane[MAX_PLIES], piece[MAX_PLIES], before[MAX_PLIES];
    int step[MAX_PLIES];
    Houses route[MAX_PLIES], after[MAX_PLIES], thrower[MAX_PLIES];
    uint32_t colouring[MAX_PLIES];

    Cue staying[MAX_CUES];
    /* Scripts that are not yet on a page: this many, from row `first` on. */
    Cue draft[PAGE_CUES + 2 * (1 + MAX_CUES)];
    uint32_t first, rows, size;
} Desk;

_Static_assert(sizeof(Script) == sizeof(Cue), "a page holds both");

INLINE int padded(int count) { return (count + VECTOR - 1) & -VECTOR; }

bool scripts_init(Scripts *scripts, const Rules *rules, int mine, int theirs, Kernel kernel) {
    scripts->rules = rules;
    scripts->track = shape_of(rules).track;
    scripts->mine = mine;
    scripts->theirs = theirs;
    scripts->side_count = mine == theirs ? 1 : 2;
    for (unsigned colouring = 0; colouring < 1U << (mine + theirs); colouring++) {
        uint32_t lane = 0;
        int own = 0;
        for (unsigned left = colouring; left; left = drop_rear(left))
            lane += CHOOSE[__builtin_ctz(left)][++own];
        scripts->lanes[colouring] = (uint8_t)lane;
        if (own == mine) scripts->colourings[0][lane] = (uint16_t)colouring;
        if (own == theirs) scripts->colourings[1][lane] = (uint16_t)colouring;
    }
    scripts->of_row =
        (const Script **)calloc(rows_on(scripts->track, mine + theirs), sizeof *scripts->of_row);
    return maps_init(&scripts->maps, mine, theirs, kernel) && scripts->of_row;
}

void scripts_free(Scripts *scripts) {
    for (Page *page = scripts->pages, *next; page; page = next) {
        next = page->next;
        free(page);
    }
    free((void *)scripts->of_row);
    maps_free(&scripts->maps);
}

INLINE void lay_boards(Desk *restrict desk, const uint16_t *restrict colourings) {
    int lanes = padded(desk->lanes);
    for (int lane = 0; lane < lanes; lane++) desk->mine[lane] = 0;
    unsigned piece = (unsigned)house_count(desk->occupied);
    for (Houses left = desk->occupied; left; left = drop_rear(left)) {
        piece--;
        for (int lane = 0; lane < lanes; lane++)
            desk->mine[lane] |= houses_if(colourings[lane] >> piece & 1, rear_only(left));
    }
}

INLINE void list_plies(Mode mode, const Rules *restrict rules, Desk *restrict desk, Roll roll) {
    Houses occupied = desk->occupied, actions = 0;
    int lanes = desk->lanes, count = 0;
    for (int lane = 0; lane < padded(lanes); lane++) {
        Board board = {desk->mine[lane], occupied ^ desk->mine[lane]};
        Options options = options_in(mode, rules, board, roll);
        desk->sources[lane] = houses_if(lane < lanes, legal_actions(options));
        desk->steps[lane] = options.step;
        actions |= desk->sources[lane];
    }
    for (; actions; actions = drop_rear(actions)) {
        House action = rear_house(actions);
        int first = count;
        for (int lane = 0; lane < lanes; lane++) {
            desk->lane[count] = (Houses)lane;
            count += (int)(desk->sources[lane] >> action & 1);
        }
        for (int i = first; i < count; i++) {
            desk->piece[i] = piece_of(action);
            desk->before[i] = desk->mine[desk->lane[i]];
            desk->step[i] = desk->steps[desk->lane[i]];
        }
    }
    desk->count = count;
}

INLINE void play_plies(Mode mode, const Rules *restrict rules, Desk *restrict desk, Roll roll) {
    Houses occupied = desk->occupied;
    uint32_t pieces = (uint32_t)house_count(occupied);
    for (int i = 0, count = padded(desk->count); i < count; i++) {
        Position position = {{desk->before[i], occupied ^ desk->before[i]}, LIGHT, 0};
        position =
            position_after_in(mode, rules, position, desk->piece[i], (Stride){roll, desk->step[i]});
        Houses after = position.board.mine | position.board.theirs;
        uint32_t kind = (small_count(after) < pieces) + (position.captured != 0);
        desk->route[i] = route_of((PlyKind)kind, false) + position.turn;
        desk->after[i] = houses_if(!is_over_in(GENERAL, position.board), after);
        desk->thrower[i] = position.board.mine;
    }
    /* Takes the houses from the rear, so that the front piece ends in bit 0. */
    for (int first = 0; first < desk->count; first += VECTOR) {
        Houses left[VECTOR], colouring[VECTOR] = {0};
        memcpy(left, desk->after + first, sizeof left);
        for (uint32_t piece = 0; piece < pieces; piece++) {
#pragma GCC unroll 1
            for (int i = 0; i < VECTOR; i++) {
                colouring[i] += houses_if(left[i], colouring[i]) +
                                ((desk->thrower[first + i] & rear_only(left[i])) != 0);
                left[i] = drop_rear(left[i]);
            }
        }
        memcpy(desk->colouring + first, colouring, sizeof colouring);
    }
}

/* Makes one cue of the plies that move the same piece as ply `*first` to the same row. Marks them
 * as taken, and moves `*first` on to the next that is not. */
INLINE bool take_cue(Scripts *scripts, Desk *desk, int *first, Cue *cue) {
    Houses piece = desk->piece[*first], route = desk->route[*first], after = desk->after[*first];
    MapKey key;
    for (int i = 0; i < scripts->maps.words; i += 4) memset(&key.words[i], NO_LANE, 32);
    for (int i = *first; i < desk->count && desk->piece[i] == piece; i++) {
        if (desk->route[i] != route || desk->after[i] != after) continue;
        key.from[desk->lane[i]] = scripts->lanes[desk->colouring[i]];
        desk->route[i] = ROUTE_COUNT;
    }
    while (*first < desk->count && desk->route[*first] == ROUTE_COUNT) ++*first;
    int map = maps_find(&scripts->maps, &key);
    *cue = (Cue){.route = route, .row = row_on(scripts->track, after), .map = (uint32_t)map};
    return map != NO_MAP;
}

INLINE bool draft_script(Mode mode, Scripts *scripts, const Rules *rules, Desk *desk, int side) {
    Cue *cues = desk->draft + desk->size + 1;
    uint32_t leaving = 0, staying = 0;
    lay_boards(desk, scripts->colourings[side]);
    for (int place = 1; place <= place_count(GENERAL, rules); place++) {
        Roll roll = roll_at_place(GENERAL, rules, place);
        list_plies(mode, rules, desk, roll);
        play_plies(mode, rules, desk, roll);
        for (int first = 0; first < desk->count;) {
            bool stays = desk->after[first] == desk->occupied;
            Cue cue;
            if (!take_cue(scripts, desk, &first, &cue)) return false;
            cue.place = (unsigned)place - 1;
            *(stays ? &desk->staying[staying++] : &cues[leaving++]) = cue;
        }
    }
    memcpy(cues + leaving, desk->staying, staying * sizeof(Cue));
    memcpy(cues - 1, &(Script){leaving, leaving + staying}, sizeof(Script));
    desk->size += 1 + leaving + staying;
    return true;
}

static bool file_draft(Scripts *scripts, Desk *desk) {
    Page *page = malloc(sizeof *page + desk->size * sizeof(Cue));
    if (!page) return false;
    const Script *script = memcpy(page->cues, desk->draft, desk->size * sizeof(Cue));
    page->next = atomic_exchange(&scripts->pages, page);
    for (; desk->rows; desk->rows--) {
        scripts->of_row[desk->first++] = script;
        for (int side = 0; side < scripts->side_count; side++) script = next_script(script);
    }
    desk->size = 0;
    return true;
}

INLINE bool scripts_write_body(Kernel kernel, Scripts *scripts, uint32_t first, uint32_t count) {
    Desk *desk = calloc(1, sizeof *desk);
    if (!desk) return false;
    const Rules rules = *scripts->rules;
    desk->lanes = lane_count(scripts->mine, scripts->theirs);
    desk->first = first;
    bool ok = true;
    for (uint32_t row = first; ok && row < first + count; row++) {
        desk->occupied = houses_on(scripts->track, row, scripts->mine + scripts->theirs);
        for (int side = 0; ok && side < scripts->side_count; side++)
            ok = draft_script(for_many(kernel, GENERAL), scripts, &rules, desk, side);
        desk->rows++;
        if (ok && (desk->size >= PAGE_CUES || row + 1 == first + count))
            ok = file_draft(scripts, desk);
    }
    free(desk);
    return ok;
}

DISPATCHED(bool, scripts_write, (Scripts * scripts, uint32_t first, uint32_t count), scripts, first,
           count);
