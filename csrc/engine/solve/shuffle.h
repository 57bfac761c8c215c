/* A map from the lanes of one row to those of another, cut into pieces that one vector
 * instruction can do. This is all that the solver's kernels differ in. */
#ifndef SENET_SHUFFLE_H
#define SENET_SHUFFLE_H

#include "engine/base/cpu.h"
#include "index.h"

#ifdef SENET_X86
#include <immintrin.h>
#endif

/* A kernel may read this many values past the end of a row, and ignores them. */
enum { SHUFFLE_OVERREAD = 32 };

typedef struct {
    uint64_t words[MAX_ROW_LANES / 64];
} LaneSet;

/* Each lane in `lanes` takes its value from lane from[lane] of the source. */
typedef struct {
    LaneSet lanes;
    uint8_t from[MAX_ROW_LANES];
} LaneMap;

/* One vector of lanes, from `target` on, picks from two windows of the source. The portable kernel
 * has no windows: its picks are `pairs` pairs of a lane and the lane that it reads. */
typedef struct {
    uint8_t target, window[2], pairs;
} Span;

typedef struct {
    _Alignas(32) uint8_t of[32];
} Picks;

enum { NO_PICK = 0x80 };

typedef struct {
    const Picks *picks; /* owns the spans too */
    const Span *spans;
    int count;
} Shuffle;

/* False if there is no memory. */
bool shuffle_compile(Shuffle *shuffle, const LaneMap *map, Kernel kernel);
void shuffle_free(Shuffle *shuffle);

/* In one word of a LaneSet, which is not empty: its lowest lane, and the word without that. */
INLINE int first_lane(uint64_t word) { return __builtin_ctzll(word); }
INLINE uint64_t drop_lane(uint64_t word) { return word & (word - 1); }

INLINE bool has_lane(const LaneSet *set, int lane) {
    return set->words[lane / 64] >> lane % 64 & 1;
}
INLINE void add_lane(LaneSet *set, int lane) { set->words[lane / 64] |= (uint64_t)1 << lane % 64; }

/* For each mapped lane, best[lane] = max(best[lane], source[from[lane]] ^ invert).
 * `best` has MAX_ROW_LANES lanes and is aligned to 64 bytes. Unless `ahead` is 0, it also fetches
 * into the cache what the same call would read that many values further on. */
typedef void Raise(Value *best, const Value *source, Value invert, Shuffle shuffle, size_t ahead);

INLINE void fetch_ahead(const Value *values, size_t ahead) {
    if (ahead) __builtin_prefetch((const void *)((uintptr_t)values + ahead * sizeof *values), 0, 2);
}

INLINE void raise_lane(Value *best, Value value) { *best = value > *best ? value : *best; }

INLINE void raise_portable(Value *best, const Value *source, Value invert, Shuffle shuffle,
                           size_t ahead) {
    for (int i = 0; i < shuffle.count; i++) {
        const uint8_t *pair = shuffle.picks[i].of, *end = pair + 2 * shuffle.spans[i].pairs;
        fetch_ahead(source + pair[1], ahead);
        for (; pair < end; pair += 2) raise_lane(&best[pair[0]], source[pair[1]] ^ invert);
    }
}

#ifdef SENET_X86
/* Each half of the vector picks bytes from its own window of 8 lanes. */
TARGET_AVX2 INLINE void raise_avx2(Value *best, const Value *source, Value invert, Shuffle shuffle,
                                   size_t ahead) {
    __m256i inverter = _mm256_set1_epi16((short)invert);
    for (int i = 0; i < shuffle.count; i++) {
        const Span *span = &shuffle.spans[i];
        fetch_ahead(source + span->window[0], ahead);
        __m256i *target = (__m256i *)(best + span->target);
        __m256i windows = _mm256_loadu2_m128i((const __m128i *)(source + span->window[1]),
                                              (const __m128i *)(source + span->window[0]));
        __m256i picked = _mm256_shuffle_epi8(_mm256_xor_si256(windows, inverter),
                                             _mm256_load_si256((const __m256i *)&shuffle.picks[i]));
        _mm256_store_si256(target, _mm256_max_epu16(_mm256_load_si256(target), picked));
    }
}

/* The whole vector picks lanes from both windows of 32. */
TARGET_AVX512 INLINE void raise_avx512(Value *best, const Value *source, Value invert,
                                       Shuffle shuffle, size_t ahead) {
    __m512i inverter = _mm512_set1_epi16((short)invert);
    for (int i = 0; i < shuffle.count; i++) {
        const Span *span = &shuffle.spans[i];
        fetch_ahead(source + span->window[0], ahead);
        __m256i picks = _mm256_load_si256((const __m256i *)&shuffle.picks[i]);
        __mmask32 mapped = ~(__mmask32)_mm256_movemask_epi8(picks);
        __m512i picked = _mm512_permutex2var_epi16(_mm512_loadu_si512(source + span->window[0]),
                                                   _mm512_cvtepi8_epi16(picks),
                                                   _mm512_loadu_si512(source + span->window[1]));
        __m512i old = _mm512_load_si512(best + span->target);
        __m512i raised =
            _mm512_mask_max_epu16(old, mapped, old, _mm512_xor_si512(picked, inverter));
        _mm512_store_si512(best + span->target, raised);
    }
}
#endif

#endif
