/* A map from the columns of one row to those of another, cut into pieces that one vector
 * instruction can do. This is all that the solver's kernels differ in. */
#ifndef SENET_SHUFFLE_H
#define SENET_SHUFFLE_H

#include <string.h>

#include "engine/base/cpu.h"
#include "index.h"

#ifdef SENET_X86
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#define SENET_NEON 1
#endif

/* A kernel may read this many values past the end of a row, and ignores them. */
enum { SHUFFLE_OVERREAD = 32 };

typedef struct {
    uint64_t words[MAX_ROW_COLUMNS / 64];
} ColumnSet;

/* Each column in `columns` takes its value from column from[column] of the source. */
typedef struct {
    ColumnSet columns;
    uint8_t from[MAX_ROW_COLUMNS];
} ColumnMap;

/* How many values a kernel's vectors hold. */
INLINE int vector_values(Kernel kernel) { return 8 << kernel; }

/* The kernel for rows of so many columns. Wider vectors than a row fills are only slower. */
INLINE Kernel kernel_for(Kernel best, int columns) {
    return best == KERNEL_AVX512 && columns <= vector_values(KERNEL_AVX2) ? KERNEL_AVX2 : best;
}

/* One vector of columns, from `target` on, picks from one or two windows of the source. */
typedef struct {
    uint8_t target, window[2];
} Span;

/* Which value each column of a span takes, in the form that its kernel's `RaiseSpan` reads. */
typedef union {
    _Alignas(32) uint8_t of[32];
    Value masks[2][8];
} Picks;

enum { NO_PICK = 0x80 };

typedef struct {
    const Picks *picks; /* owns the spans too */
    const Span *spans;
    int count;
} Shuffle;

/* False if there is no memory. */
bool shuffle_compile(Shuffle *shuffle, const ColumnMap *map, Kernel kernel);
void shuffle_free(Shuffle *shuffle);

/* In one word of a ColumnSet, which is not empty: its lowest column, and the word without that. */
INLINE int first_column(uint64_t word) { return __builtin_ctzll(word); }
INLINE uint64_t drop_column(uint64_t word) { return word & (word - 1); }

INLINE bool has_column(const ColumnSet *set, int column) {
    return set->words[column / 64] >> column % 64 & 1;
}
INLINE void add_column(ColumnSet *set, int column) {
    set->words[column / 64] |= (uint64_t)1 << column % 64;
}

INLINE void fetch_ahead(const Value *values, size_t ahead) {
    if (ahead) __builtin_prefetch((const void *)((uintptr_t)values + ahead * sizeof *values), 0, 2);
}

INLINE void raise_column(Value *best, Value value) { *best = value > *best ? value : *best; }

/* The part of `raise_columns` that one vector does. `best` is at the span's target. */
typedef void RaiseSpan(Value *best, const Value *source, Value invert, const Span *span,
                       const Picks *picks);

/* For each mapped column, best[column] = max(best[column], source[from[column]] ^ invert).
 * `best` has MAX_ROW_COLUMNS columns and SHUFFLE_OVERREAD more, and is aligned to 64 bytes. Unless
 * `ahead` is 0, it also fetches into the cache what the same call would read that many values
 * further on. */
INLINE void raise_columns(RaiseSpan *raise, Value *best, const Value *source, Value invert,
                          Shuffle shuffle, size_t ahead) {
    const Picks *picks = shuffle.picks;
    for (const Span *span = shuffle.spans, *end = span + shuffle.count; span < end; span++) {
        fetch_ahead(source + span->window[0], ahead);
        raise(best + span->target, source, invert, span, picks++);
    }
}

#ifdef SENET_NEON
/* The vector picks bytes from one window of 8 columns. */
INLINE void raise_portable(Value *best, const Value *source, Value invert, const Span *span,
                           const Picks *picks) {
    uint16x8_t window = veorq_u16(vld1q_u16(source + span->window[0]), vdupq_n_u16(invert));
    uint8x16_t picked = vqtbl1q_u8(vreinterpretq_u8_u16(window), vld1q_u8(picks->of));
    vst1q_u16(best, vmaxq_u16(vld1q_u16(best), vreinterpretq_u16_u8(picked)));
}
#else
/* SSE2 cannot pick by a table. But most moves keep the order of neighbouring columns or reverse it,
 * so the vector takes one window of 8 columns both ways round, each through a mask. */
INLINE void raise_portable(Value *best, const Value *source, Value invert, const Span *span,
                           const Picks *picks) {
    typedef Value Vector __attribute__((vector_size(16)));
    typedef uint32_t Pairs __attribute__((vector_size(16)));
    Vector window, masks[2], old;
    memcpy(&window, source + span->window[0], sizeof window);
    memcpy(&masks[0], picks->masks[0], sizeof window);
    memcpy(&masks[1], picks->masks[1], sizeof window);
    memcpy(&old, best, sizeof old);
    Pairs pairs = (Pairs)(window ^= invert);
    pairs = (Pairs){pairs[3], pairs[2], pairs[1], pairs[0]};
    Vector picked = (window & masks[0]) | ((Vector)(pairs << 16 | pairs >> 16) & masks[1]);
#ifdef __SSE2__
    old += (Vector)_mm_subs_epu16((__m128i)picked, (__m128i)old);
#else
    old += (picked - old) & (Vector)(picked > old);
#endif
    memcpy(best, &old, sizeof old);
}
#endif

#ifdef SENET_X86
/* Each half of the vector picks bytes from its own window of 8 columns. */
TARGET_AVX2 INLINE void raise_avx2(Value *best, const Value *source, Value invert, const Span *span,
                                   const Picks *picks) {
    __m256i windows = _mm256_loadu2_m128i((const __m128i *)(source + span->window[1]),
                                          (const __m128i *)(source + span->window[0]));
    __m256i picked =
        _mm256_shuffle_epi8(_mm256_xor_si256(windows, _mm256_set1_epi16((short)invert)),
                            _mm256_load_si256((const __m256i *)picks));
    _mm256_store_si256((__m256i *)best,
                       _mm256_max_epu16(_mm256_load_si256((__m256i *)best), picked));
}

/* The vector picks columns from one window of 32. */
TARGET_AVX512 INLINE void raise_avx512(Value *best, const Value *source, Value invert,
                                       const Span *span, const Picks *picks) {
    __m256i indexes = _mm256_load_si256((const __m256i *)picks);
    __mmask32 mapped = ~(__mmask32)_mm256_movemask_epi8(indexes);
    __m512i window = _mm512_xor_si512(_mm512_loadu_si512(source + span->window[0]),
                                      _mm512_set1_epi16((short)invert));
    __m512i picked = _mm512_permutexvar_epi16(_mm512_cvtepi8_epi16(indexes), window);
    __m512i old = _mm512_load_si512(best);
    _mm512_store_si512(best, _mm512_mask_max_epu16(old, mapped, old, picked));
}
#endif

#endif
