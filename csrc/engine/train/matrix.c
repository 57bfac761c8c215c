#include "matrix.h"

#include <math.h>

#include "engine/base/dispatch.h"

enum { TILE_VECTORS = 4, TILE_COLUMNS = TILE_VECTORS * VECTOR_FLOATS };

void matrix_copy(Matrix matrix, float *out) {
    for (size_t i = 0; i < matrix.rows; i++)
        for (size_t j = 0; j < matrix.columns; j++)
            *out++ = matrix.at[i * matrix.row_step + j * matrix.column_step];
}

/* TILE_COLUMNS entries in each of two rows of the product, which may be the same row. */
INLINE void multiply_tile(Matrix left, size_t upper, size_t lower, const float *right, size_t width,
                          float *out) {
    Floats above[TILE_VECTORS] = {0}, below[TILE_VECTORS] = {0};
    const float *a = left.at + upper * left.row_step, *b = left.at + lower * left.row_step;
    for (size_t k = 0; k < left.columns; k++) {
        const Floats *row = (const Floats *)(right + k * width);
#pragma GCC unroll 4
        for (int j = 0; j < TILE_VECTORS; j++) {
            above[j] += row[j] * a[k * left.column_step];
            below[j] += row[j] * b[k * left.column_step];
        }
    }
#pragma GCC unroll 4
    for (int j = 0; j < TILE_VECTORS; j++) {
        ((Floats *)(out + upper * width))[j] = above[j];
        ((Floats *)(out + lower * width))[j] = below[j];
    }
}

INLINE void matrix_multiply_body(Kernel kernel, Matrix left, const float *right, size_t width,
                                 float *out) {
    size_t column = 0;
    for (; column + TILE_COLUMNS <= width; column += TILE_COLUMNS)
        for (size_t i = 0; i < left.rows; i += 2)
            multiply_tile(left, i, i + (i + 1 < left.rows), right + column, width, out + column);
    for (; column < width; column++) {
        for (size_t i = 0; i < left.rows; i++) {
            float sum = 0;
            for (size_t k = 0; k < left.columns; k++)
                sum +=
                    right[k * width + column] * left.at[i * left.row_step + k * left.column_step];
            out[i * width + column] = sum;
        }
    }
}

DISPATCHED(void, matrix_multiply, (Matrix left, const float *right, size_t width, float *out), left,
           right, width, out);

INLINE void matrix_orthonormalise_body(Kernel kernel, float *matrix, size_t size) {
    for (size_t i = 0; i < size; i++) {
        float *unit = matrix + i * size;
        float scale = 1 / sqrtf(dot_product(unit, unit, size) + 1e-30F);
        for (size_t j = 0; j < size; j++) unit[j] *= scale;
        for (float *row = unit + size; row < matrix + size * size; row += size) {
            float overlap = dot_product(row, unit, size);
            for (size_t j = 0; j < size; j++) row[j] -= overlap * unit[j];
        }
    }
}

DISPATCHED(void, matrix_orthonormalise, (float *matrix, size_t size), matrix, size);
