/* Compiles one hot loop for both kinds of processor, and for both families of rules. */
#ifndef SENET_DISPATCH_H
#define SENET_DISPATCH_H

#include "cpu.h"
#include "types.h"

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

#define DISPATCHED_FOR(family, Result, name, body, parameters, ...)                                \
    INLINE Result name##_body(Kernel kernel, UNBRACKETED parameters) {                             \
        return body(kernel, family, __VA_ARGS__);                                                  \
    }                                                                                              \
    static DISPATCHED(Result, name, parameters, __VA_ARGS__)
#define UNBRACKETED(...) __VA_ARGS__

/* As DISPATCHED, from `name_body(Kernel, Family, arguments...)`. `family` is an expression in the
 * parameters. */
#define DISPATCHED_BY(family, Result, name, parameters, ...)                                       \
    Result name parameters;                                                                        \
    DISPATCHED_FOR(CLASSIC, Result, name##_classic, name##_body, parameters, __VA_ARGS__);         \
    DISPATCHED_FOR(GENERAL, Result, name##_general, name##_body, parameters, __VA_ARGS__);         \
    Result name parameters {                                                                       \
        if ((family) == CLASSIC) return name##_classic(__VA_ARGS__);                               \
        return name##_general(__VA_ARGS__);                                                        \
    }                                                                                              \
    _Static_assert(true, "the place for a semicolon")

#endif
