/* Compiles one hot loop for each kind of processor, and for both families of rules. */
#ifndef SENET_DISPATCH_H
#define SENET_DISPATCH_H

#include "cpu.h"
#include "types.h"

/* Defines the function `name` from `INLINE Result name_body(Kernel, arguments...)`, in which the
 * kernel is then a constant: the portable one or AVX2. `static` may go before it. */
#define DISPATCHED(...) DISPATCHED_UP_TO(KERNEL_AVX2, __VA_ARGS__)

/* As DISPATCHED, from `name_body(Kernel, Family, arguments...)`. `family` is an expression in the
 * parameters. */
#define DISPATCHED_BY(...) DISPATCHED_BY_UP_TO(KERNEL_AVX2, __VA_ARGS__)

/* As DISPATCHED_BY, with AVX-512 too: for a loop that has measured faster with it. */
#define DISPATCHED_WIDE_BY(...) DISPATCHED_BY_UP_TO(KERNEL_AVX512, __VA_ARGS__)

#ifdef SENET_X86
#define IS_CHOSEN(kernel, widest) ((kernel) <= (widest) && cpu_kernel() >= (kernel))
#else
#define IS_CHOSEN(kernel, widest) false
#endif

/* As DISPATCHED, with the kernels up to `widest`. The compiler drops the others. */
#define DISPATCHED_UP_TO(widest, Result, name, parameters, ...)                                    \
    Result name parameters;                                                                        \
    TARGET_AVX512 static inline Result name##_avx512 parameters {                                  \
        return name##_body(KERNEL_AVX512, __VA_ARGS__);                                            \
    }                                                                                              \
    TARGET_AVX2 static inline Result name##_avx2 parameters {                                      \
        return name##_body(KERNEL_AVX2, __VA_ARGS__);                                              \
    }                                                                                              \
    Result name parameters {                                                                       \
        if (IS_CHOSEN(KERNEL_AVX512, widest)) return name##_avx512(__VA_ARGS__);                   \
        if (IS_CHOSEN(KERNEL_AVX2, widest)) return name##_avx2(__VA_ARGS__);                       \
        return name##_body(KERNEL_PORTABLE, __VA_ARGS__);                                          \
    }                                                                                              \
    _Static_assert(true, "the place for a semicolon")

#define DISPATCHED_FOR(widest, family, Result, name, body, parameters, ...)                        \
    INLINE Result name##_body(Kernel kernel, UNBRACKETED parameters) {                             \
        return body(kernel, family, __VA_ARGS__);                                                  \
    }                                                                                              \
    static DISPATCHED_UP_TO(widest, Result, name, parameters, __VA_ARGS__)
#define UNBRACKETED(...) __VA_ARGS__

#define DISPATCHED_BY_UP_TO(widest, family, Result, name, parameters, ...)                         \
    Result name parameters;                                                                        \
    DISPATCHED_FOR(widest, CLASSIC, Result, name##_classic, name##_body, parameters, __VA_ARGS__); \
    DISPATCHED_FOR(widest, GENERAL, Result, name##_general, name##_body, parameters, __VA_ARGS__); \
    Result name parameters {                                                                       \
        if ((family) == CLASSIC) return name##_classic(__VA_ARGS__);                               \
        return name##_general(__VA_ARGS__);                                                        \
    }                                                                                              \
    _Static_assert(true, "the place for a semicolon")

#endif
