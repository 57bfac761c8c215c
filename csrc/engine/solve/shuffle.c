#include "shuffle.h"

#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"

/* Each of these takes some of the columns from `first` on out of `map`, and fills in a span. */

static void take_column(ColumnMap *map, int column) {
    map->columns.words[column / 64] &= ~((uint64_t)1 << column % 64);
}

/* The lowest source column that any of `count` columns reads; 0 if none is mapped. */
static uint8_t first_read(const ColumnMap *map, int first, int count) {
    int lowest = MAX_ROW_COLUMNS;
    for (int column = first; column < first + count; column++)
        if (has_column(&map->columns, column) && map->from[column] < lowest)
            lowest = map->from[column];
    return (uint8_t)(lowest % MAX_ROW_COLUMNS);
}

/* For 8 columns that pick bytes from one window, which it returns. */
static uint8_t cut_bytes(ColumnMap *map, int first, uint8_t *picks) {
    uint8_t window = first_read(map, first, 8);
    for (int i = 0; i < 8; i++) {
        int pick = map->from[first + i] - window;
        if (!has_column(&map->columns, first + i) || pick >= 8) continue;
        picks[2 * i] = (uint8_t)(2 * pick);
        picks[2 * i + 1] = (uint8_t)(2 * pick + 1);
        take_column(map, first + i);
    }
    return window;
}

#ifdef SENET_NEON
static void cut_portable(ColumnMap *map, int first, Span *span, Picks *picks) {
    span->window[0] = cut_bytes(map, first, picks->of);
}
#else
/* Fills in the masks of a span, and counts the columns in them. */
static int mask_span(const ColumnMap *map, int target, int window, Picks *picks) {
    int count = 0;
    for (int i = 0; i < 8; i++) {
        bool mapped =
            (unsigned)(target + i) < MAX_ROW_COLUMNS && has_column(&map->columns, target + i);
        for (int reversed = 0; reversed < 2; reversed++) {
            bool taken = mapped && map->from[target + i] == window + (reversed ? 7 - i : i);
            picks->masks[reversed][i] = (Value)-taken;
            count += taken;
        }
    }
    return count;
}

static void cut_portable(ColumnMap *map, int first, Span *span, Picks *picks) {
    int column = 0;
    while (!has_column(&map->columns, first + column)) column++;
    int from = map->from[first + column], ahead = from - column, reversed = from - (7 - column);
    int window = reversed;
    if (reversed < 0 || (ahead >= 0 && mask_span(map, first, ahead, picks) >=
                                           mask_span(map, first, reversed, picks)))
        window = ahead;
    /* No window may start before the source's row, so the target moves instead. */
    int shift = window < 0 ? -window : 0;
    *span = (Span){(uint8_t)(first + shift), {(uint8_t)(window + shift)}};
    mask_span(map, span->target, span->window[0], picks);
    for (int i = 0; i < 8; i++)
        if (picks->masks[0][i] | picks->masks[1][i]) take_column(map, span->target + i);
}
#endif

static void cut_avx2(ColumnMap *map, int first, Span *span, Picks *picks) {
    for (int half = 0; half < 2; half++)
        span->window[half] = cut_bytes(map, first + 8 * half, picks->of + 16 * half);
}

static void cut_avx512(ColumnMap *map, int first, Span *span, Picks *picks) {
    int window = span->window[0] = first_read(map, first, 32);
    for (int i = 0; i < 32; i++) {
        int pick = map->from[first + i] - window;
        if (!has_column(&map->columns, first + i) || pick >= 32) continue;
        picks->of[i] = (uint8_t)pick;
        take_column(map, first + i);
    }
}

typedef void Cut(ColumnMap *map, int first, Span *span, Picks *picks);
static Cut *const CUTS[KERNEL_COUNT] = {cut_portable, cut_avx2, cut_avx512};

bool shuffle_compile(Shuffle *shuffle, const ColumnMap *map, Kernel kernel) {
    Span spans[MAX_ROW_COLUMNS];
    Picks picks[MAX_ROW_COLUMNS];
    ColumnMap left = *map;
    int count = 0, columns = vector_values(kernel);
    /* Round and round the row, so that a span seldom waits for the store of the one before it. */
    for (int before = -1; count > before;) {
        before = count;
        for (int first = 0; first < MAX_ROW_COLUMNS; first += columns) {
            if (!(left.columns.words[first / 64] >> first % 64 << (64 - columns))) continue;
            spans[count] = (Span){.target = (uint8_t)first};
            memset(&picks[count], NO_PICK, sizeof *picks);
            CUTS[kernel](&left, first, &spans[count], &picks[count]);
            count++;
        }
    }
    size_t span_room = count * sizeof(Span) / sizeof(Picks) + 1;
    Picks *memory = aligned_new(sizeof(Picks), (count + span_room) * sizeof(Picks));
    if (!memory) return false;
    *shuffle = (Shuffle){.picks = memcpy(memory, picks, count * sizeof(Picks)),
                         .spans = memcpy(memory + count, spans, count * sizeof(Span)),
                         .count = count};
    return true;
}

void shuffle_free(Shuffle *shuffle) { aligned_free((void *)shuffle->picks); }
