/* A network's arithmetic, in vectors of VECTOR_BYTES. network.c includes this once for each size,
 * with NAMED(name) telling the copies apart. No lane reads another, so all sizes give the same
 * bits.
 *
 * Left to vectorise plain loops, compilers keep these sums in memory, and are ten times slower. */

/* Unsigned, so that sums may wrap. */
typedef uint16_t NAMED(Shorts) __attribute__((vector_size(VECTOR_BYTES), aligned(2), may_alias));
typedef float NAMED(Floats) __attribute__((vector_size(VECTOR_BYTES), may_alias));

INLINE void NAMED(sum_rows)(Family family, Rows rows, const Inputs *inputs, int16_t *out) {
    enum { VECTORS = 8, STRIP = VECTORS * VECTOR_BYTES / sizeof(int16_t) };
    for (int column = 0; column < NETWORK_WIDTH; column += STRIP) {
        NAMED(Shorts) sum[VECTORS] = {0};
        for (int i = 0; i < inputs->count; i++) {
            const void *strip = &rows.common[inputs->rows[i] * HALF_WIDTH ^ column];
            UNROLLED for (int j = 0; j < VECTORS; j++) sum[j] += ((const NAMED(Shorts) *)strip)[j];
        }
        for (int i = 0; family == GENERAL && i < inputs->rule_count; i++) {
            const void *strip = &rows.of_rules[inputs->rule_rows[i] * HALF_WIDTH ^ column];
            UNROLLED for (int j = 0; j < VECTORS; j++) sum[j] += ((const NAMED(Shorts) *)strip)[j];
        }
        UNROLLED for (int j = 0; j < VECTORS; j++)((NAMED(Shorts) *)(out + column))[j] = sum[j];
    }
}

INLINE void NAMED(dense_layer)(const float (*matrix)[NETWORK_HIDDEN], const float *bias,
                               const float *in, int count, float *out) {
    enum { VECTORS = NETWORK_HIDDEN * sizeof(float) / VECTOR_BYTES };
    NAMED(Floats) sum[VECTORS];
    UNROLLED for (int j = 0; j < VECTORS; j++) sum[j] = ((const NAMED(Floats) *)bias)[j];
    for (int i = 0; i < count; i += 2) {
        const NAMED(Floats) *even = (const void *)matrix[i], *odd = (const void *)matrix[i + 1];
        UNROLLED for (int j = 0; j < VECTORS; j++) sum[j] += even[j] * in[i] + odd[j] * in[i + 1];
    }
    UNROLLED for (int j = 0; j < VECTORS; j++)((NAMED(Floats) *)out)[j] = sum[j];
}

#undef NAMED
#undef VECTOR_BYTES
