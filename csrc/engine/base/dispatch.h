/* Compiles one hot loop for both kinds of processor. */
#ifndef SENET_DISPATCH_H
#define SENET_DISPATCH_H

#include "cpu.h"

/* Defines the function `name` from `INLINE Result name_body(Kernel, arguments...)`, in which the
 * kernel is then a constant. `static` may go before it. */
#define DISPATCHED(Result, name, parameters, ...)                                                  \
    Result name parameters;                                                                        \
    TARGET_AVX2 static Result name##_avx2 parameters {                                             \
        return name##_body(KERNEL_AVX2, __VA_ARGS__);                                              \
    }                                                                                              \
    Result name parameters {                                                                       \
        if (cpu_kernel() >= KERNEL_AVX2) return name##_avx2(__VA_ARGS__);                          \
        return name##_body(KERNEL_PORTABLE, __VA_ARGS__);                                          \
    }                                                                                              \
    _Static_assert(true, "the place for a semicolon")

#endif
