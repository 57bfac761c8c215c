/* The choice of vector instructions, made at run time. Every kernel gives the same results.
 *
 * A hot loop is written once as an INLINE function that the compiler can vectorise, and wrapped for
 * each kernel (dispatch.h). The portable kernel has the vectors that every processor of its kind
 * has: SSE2, NEON or WebAssembly's. Beyond x86 the marks are empty and never chosen. */
#ifndef SENET_CPU_H
#define SENET_CPU_H

#include "types.h"

/* Each kernel's processors can run the ones before it. */
typedef enum { KERNEL_PORTABLE, KERNEL_AVX2, KERNEL_AVX512, KERNEL_COUNT } Kernel;

extern const char *const KERNEL_NAMES[KERNEL_COUNT];

#if defined(__x86_64__)
#define SENET_X86 1
#define TARGET_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define TARGET_AVX512                                                                              \
    __attribute__((target("avx512f,avx512bw,avx512dq,avx512vl,avx2,bmi,bmi2,popcnt")))
#else
#define TARGET_AVX2
#define TARGET_AVX512
#endif

/* With so few items or fewer, setting up a vector loop costs more than it saves. */
enum { TOO_FEW_FOR_VECTORS = 2 };

enum { MOST_VECTOR_WORDS = 16 };

/* How many 32-bit words a kernel's vectors hold. */
INLINE size_t vector_words(Kernel kernel) { return (size_t)4 << kernel; }

/* `count`, rounded up. A loop over so many words needs no scalar copy of itself for the last few.
 */
INLINE size_t whole_vectors(Kernel kernel, size_t count) {
    return (count + vector_words(kernel) - 1) & -vector_words(kernel);
}

/* Whether its vectors can shift each word by a count of its own. */
INLINE bool shifts_each_word(Kernel kernel) {
#if defined(SENET_X86) || defined(__wasm__)
    return kernel >= KERNEL_AVX2;
#else
    return true;
#endif
}

/* The best kernel that this processor can run. */
Kernel cpu_best_kernel(void);

/* The kernel in use by the whole process: the portable one until cpu_use_kernel picks another,
 * which may not be above the best. */
Kernel cpu_kernel(void);
void cpu_use_kernel(Kernel kernel);

#endif
