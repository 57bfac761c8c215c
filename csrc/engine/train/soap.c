#include "soap.h"

#include <math.h>
#include <string.h>

#include "matrix.h"

enum {
    LONGEST_SIDE = HALF_WIDTH + 1,
    MOST_WEIGHTS = LONGEST_SIDE * NETWORK_HIDDEN,
    EARLY_STEPS = 20, /* in which the axes are renewed every time */
    STEPS_BETWEEN_AXES = 10,
};

static const float MEAN_RATE = 0.05F, SQUARE_RATE = 0.01F, COVARIANCE_RATE = 0.02F;
static const float RIDGE = 1e-4F; /* as a share of the trace */

/* Added to every gradient, so that a dead unit's moments never become subnormal, which is slow. */
static const float LEAST_GRADIENT = 1e-12F;

static const struct {
    size_t weights, state; /* offsets in Dense and in Soap */
    size_t rows, columns;
} LAYERS[DENSE_LAYERS] = {
    {offsetof(Dense, first), offsetof(Soap, first), HALF_WIDTH + 1, NETWORK_HIDDEN},
    {offsetof(Dense, second), offsetof(Soap, second), NETWORK_HIDDEN + 1, NETWORK_HIDDEN},
    {offsetof(Dense, output), offsetof(Soap, output), 1, 2 * NETWORK_HIDDEN + 1},
};

/* For the rows or the columns of a layer. Each row of `axes` is an eigenvector of `covariance`. */
typedef struct {
    size_t size;
    float *covariance, *axes;
} Basis;

/* One step of orthogonal iteration. The ridge keeps the rows independent at any rank. */
static void renew_axes(Basis basis, float *scratch) {
    size_t size = basis.size;
    float trace = 1e-20F;
    for (size_t i = 0; i < size; i++) trace += basis.covariance[i * size + i];
    matrix_multiply(matrix_of(basis.axes, size, size), basis.covariance, size, scratch);
    for (size_t i = 0; i < size * size; i++)
        basis.axes[i] = scratch[i] / trace + RIDGE * basis.axes[i];
    matrix_orthonormalise(basis.axes, size);
}

/* `vectors` has `count` rows of basis.size. */
static void observe(Basis basis, const float *vectors, size_t count, uint64_t step) {
    float scratch[LONGEST_SIDE * LONGEST_SIDE];
    size_t size = basis.size;
    for (size_t i = 0; step == 1 && i < size; i++) basis.axes[i * size + i] = 1;
    matrix_multiply(transposed(matrix_of(vectors, count, size)), vectors, size, scratch);
    for (size_t i = 0; i < size * size; i++)
        basis.covariance[i] += COVARIANCE_RATE * (scratch[i] - basis.covariance[i]);
    if (step <= EARLY_STEPS || step % STEPS_BETWEEN_AXES == 0) renew_axes(basis, scratch);
}

/* out = left times matrix times right */
static void rotate(Matrix left, const float *matrix, const float *right, size_t width, float *out) {
    float half[MOST_WEIGHTS];
    matrix_multiply(left, matrix, width, half);
    matrix_multiply(matrix_of(half, left.rows, width), right, width, out);
}

void soap_step(Soap *soap, int layer, const Dense *const *gradients, size_t count, uint64_t step,
               float rate, Dense *weights) {
    size_t rows = LAYERS[layer].rows, columns = LAYERS[layer].columns, size = rows * columns;
    float *mean = (float *)((char *)soap + LAYERS[layer].state), *square = mean + size;
    Basis of_rows = {rows, square + size, square + size + rows * rows};
    Basis of_columns = {columns, of_rows.axes + rows * rows};
    of_columns.axes = of_columns.covariance + columns * columns;
    if (step == 1) memset(mean, 0, SOAP_FLOATS(rows, columns) * sizeof *mean);

    float gradient[MOST_WEIGHTS], move[MOST_WEIGHTS];
    for (size_t i = 0; i < MOST_WEIGHTS; i++) gradient[i] = LEAST_GRADIENT;
    for (size_t each = 0; each < count; each++) {
        const float *part = (const float *)((const char *)gradients[each] + LAYERS[layer].weights);
        for (size_t i = 0; i < size; i++) gradient[i] += part[i];
    }
    for (size_t i = 0; i < size; i++) mean[i] += MEAN_RATE * (gradient[i] - mean[i]);
    observe(of_columns, gradient, rows, step);
    matrix_copy(transposed(matrix_of(gradient, rows, columns)), move);
    observe(of_rows, move, columns, step);

    float column_axes[(2 * NETWORK_HIDDEN + 1) * (2 * NETWORK_HIDDEN + 1)];
    Matrix row_axes = matrix_of(of_rows.axes, rows, rows);
    matrix_copy(transposed(matrix_of(of_columns.axes, columns, columns)), column_axes);
    rotate(row_axes, gradient, column_axes, columns, gradient);
    rotate(row_axes, mean, column_axes, columns, move);
    float square_rate = fmaxf(SQUARE_RATE, 1 / (float)step);
    for (size_t i = 0; i < size; i++) {
        square[i] += square_rate * (gradient[i] * gradient[i] - square[i]);
        move[i] /= sqrtf(square[i]) + 1e-8F;
    }
    rotate(transposed(row_axes), move, of_columns.axes, columns, move);
    float *moved = (float *)((char *)weights + LAYERS[layer].weights);
    for (size_t i = 0; i < size; i++) moved[i] -= rate * move[i];
}
