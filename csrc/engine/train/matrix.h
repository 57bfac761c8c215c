/* Small matrices of floats, stored by rows. Every sum has one order, whatever the kernel. */
#ifndef SENET_MATRIX_H
#define SENET_MATRIX_H

#include "engine/base/types.h"

enum { VECTOR_FLOATS = 8 };

typedef float Floats
    __attribute__((vector_size(VECTOR_FLOATS * sizeof(float)), aligned(4), may_alias));

/* The left factor of a product. Entry (i, j) is at[i * row_step + j * column_step]. */
typedef struct {
    const float *at;
    size_t rows, columns, row_step, column_step;
} Matrix;

INLINE Matrix matrix_of(const float *at, size_t rows, size_t columns) {
    return (Matrix){at, rows, columns, columns, 1};
}

INLINE Matrix transposed(Matrix m) {
    return (Matrix){m.at, m.columns, m.rows, m.column_step, m.row_step};
}

/* Writes it out by rows. */
void matrix_copy(Matrix matrix, float *out);

/* out = left times right, which has `width` columns. */
void matrix_multiply(Matrix left, const float *right, size_t width, float *out);

/* Makes the rows of a square matrix orthonormal, first to last (modified Gram-Schmidt). They must
 * be independent. */
void matrix_orthonormalise(float *matrix, size_t size);

INLINE float dot_product(const float *a, const float *b, size_t count) {
    Floats sums = {0};
    size_t i = 0;
    for (; i + VECTOR_FLOATS <= count; i += VECTOR_FLOATS)
        sums += *(const Floats *)(a + i) * *(const Floats *)(b + i);
    float sum = 0;
    for (int j = 0; j < VECTOR_FLOATS; j++) sum += sums[j];
    for (; i < count; i++) sum += a[i] * b[i];
    return sum;
}

#endif
