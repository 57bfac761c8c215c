#include "shuffle.h"

#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"

/* Each of these takes some of the lanes from `first` on out of `map`, and fills in a span. */

static void take_lane(LaneMap *map, int lane) {
    map->lanes.words[lane / 64] &= ~((uint64_t)1 << lane % 64);
}

/* The lowest source lane that any of `count` lanes reads; 0 if none is mapped. */
static uint8_t first_read(const LaneMap *map, int first, int count) {
    int lowest = MAX_ROW_LANES;
    for (int lane = first; lane < first + count; lane++)
        if (has_lane(&map->lanes, lane) && map->from[lane] < lowest) lowest = map->from[lane];
    return (uint8_t)(lowest % MAX_ROW_LANES);
}

static void cut_portable(LaneMap *map, int first, Span *span, Picks *picks) {
    for (int lane = first; lane < MAX_ROW_LANES && span->pairs < sizeof picks->of / 2; lane++) {
        if (!has_lane(&map->lanes, lane)) continue;
        picks->of[2 * span->pairs] = (uint8_t)lane;
        picks->of[2 * span->pairs++ + 1] = map->from[lane];
        take_lane(map, lane);
    }
}

static void cut_avx2(LaneMap *map, int first, Span *span, Picks *picks) {
    for (int half = 0; half < 2; half++) {
        int window = span->window[half] = first_read(map, first + 8 * half, 8);
        for (int i = 8 * half; i < 8 * half + 8; i++) {
            int pick = map->from[first + i] - window;
            if (!has_lane(&map->lanes, first + i) || pick >= 8) continue;
            picks->of[2 * i] = (uint8_t)(2 * pick);
            picks->of[2 * i + 1] = (uint8_t)(2 * pick + 1);
            take_lane(map, first + i);
        }
    }
}

static void cut_avx512(LaneMap *map, int first, Span *span, Picks *picks) {
    for (int half = 0; half < 2; half++) {
        int window = span->window[half] = first_read(map, first, 32);
        for (int i = 0; i < 32; i++) {
            int pick = map->from[first + i] - window;
            if (!has_lane(&map->lanes, first + i) || pick >= 32) continue;
            picks->of[i] = (uint8_t)(32 * half + pick);
            take_lane(map, first + i);
        }
    }
}

static const struct {
    int lanes;
    void (*cut)(LaneMap *map, int first, Span *span, Picks *picks);
} CUTTERS[KERNEL_COUNT] = {{64, cut_portable}, {16, cut_avx2}, {32, cut_avx512}};

bool shuffle_compile(Shuffle *shuffle, const LaneMap *map, Kernel kernel) {
    Span spans[MAX_ROW_LANES];
    Picks picks[MAX_ROW_LANES];
    LaneMap left = *map;
    int count = 0, lanes = CUTTERS[kernel].lanes;
    /* Round and round the row, so that a span seldom waits for the store of the one before it. */
    for (int before = -1; count > before;) {
        before = count;
        for (int first = 0; first < MAX_ROW_LANES; first += lanes) {
            if (!(left.lanes.words[first / 64] >> first % 64 << (64 - lanes))) continue;
            spans[count] = (Span){.target = (uint8_t)first};
            memset(&picks[count], NO_PICK, sizeof *picks);
            CUTTERS[kernel].cut(&left, first, &spans[count], &picks[count]);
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
