/* A network's arithmetic, in vectors of VECTOR_BYTES. network.c includes this once for each size,
 * with NAMED(name) telling the copies apart. No element reads another, so all sizes give the same
 * bits.
 *
 * Left to vectorise plain loops, compilers keep these sums in memory, and are ten times slower. */

/* Unsigned, so that sums may wrap. */
typedef uint16_t NAMED(Shorts) __attribute__((vector_size(VECTOR_BYTES), aligned(2), may_alias));
typedef float NAMED(Floats) __attribute__((vector_size(VECTOR_BYTES), may_alias));

/* Adds up a strip of the inputs' rows, which begins at `column`. */
INLINE void NAMED(add_strips)(const int16_t *rows, const Input *inputs, int count, int column,
                              NAMED(Shorts) sum[STRIP_VECTORS]) {
    enum { IN_HALF = HALF_WIDTH * sizeof(int16_t) / VECTOR_BYTES };
    for (int i = 0; i < count; i++) {
        UNROLLED for (int j = 0; j < STRIP_VECTORS; j++) {
            const void *half = &rows[(inputs[i] ^ j / IN_HALF) * HALF_WIDTH ^ column];
            sum[j] += ((const NAMED(Shorts) *)half)[j % IN_HALF];
        }
    }
}

INLINE void NAMED(sum_rows)(Family family, Rows rows, const Inputs *inputs, int16_t *out) {
    enum { STRIP = STRIP_VECTORS * VECTOR_BYTES / sizeof(int16_t) };
    for (int column = 0; column < NETWORK_WIDTH; column += STRIP) {
        NAMED(Shorts) sum[STRIP_VECTORS] = {0};
        NAMED(add_strips)(rows.common, inputs->rows, inputs->count, column, sum);
        if (family == GENERAL)
            NAMED(add_strips)(rows.of_rules, inputs->rule_rows, inputs->rule_count, column, sum);
        NAMED(Shorts) *strip = (void *)(out + column);
        UNROLLED for (int j = 0; j < STRIP_VECTORS; j++) strip[j] = sum[j];
    }
}

/* Bit i of `pairs` is set unless inputs 2i and 2i + 1 are both zero. */
INLINE void NAMED(dense_layer)(const float (*matrix)[NETWORK_HIDDEN], const float *bias,
                               const float *in, uint64_t pairs, float *out) {
    enum { VECTORS = NETWORK_HIDDEN * sizeof(float) / VECTOR_BYTES };
    NAMED(Floats) sum[VECTORS];
    UNROLLED for (int j = 0; j < VECTORS; j++) sum[j] = ((const NAMED(Floats) *)bias)[j];
    for (; pairs; pairs &= pairs - 1) {
        size_t i = 2 * (size_t)__builtin_ctzll(pairs);
        const NAMED(Floats) *even = (const void *)matrix[i], *odd = (const void *)matrix[i + 1];
        UNROLLED for (int j = 0; j < VECTORS; j++) sum[j] += even[j] * in[i] + odd[j] * in[i + 1];
    }
    UNROLLED for (int j = 0; j < VECTORS; j++)((NAMED(Floats) *)out)[j] = sum[j];
}

#undef NAMED
#undef VECTOR_BYTES
