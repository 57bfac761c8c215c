/* The choice of vector instructions, made at run time. Every kernel gives the same results.
 *
 * A hot loop is written once as an INLINE function and wrapped twice: plainly, and in a function
 * marked TARGET_AVX2. On other processors than x86 the mark is empty and never chosen. */
#ifndef SENET_CPU_H
#define SENET_CPU_H

#include "types.h"

/* Each kernel's processors can run the ones before it. */
typedef enum { KERNEL_PORTABLE, KERNEL_AVX2, KERNEL_AVX512, KERNEL_COUNT } Kernel;

extern const char *const KERNEL_NAMES[KERNEL_COUNT];

#if defined(__x86_64__)
#define SENET_X86 1
#define TARGET_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define TARGET_AVX512 __attribute__((target("avx512f,avx512bw,avx512vl,avx2,bmi,bmi2,popcnt")))
#else
#define TARGET_AVX2
#endif

/* The best kernel that this processor can run. */
Kernel cpu_best_kernel(void);

/* The kernel in use by the whole process: the portable one until cpu_use_kernel picks another,
 * which may not be above the best. */
Kernel cpu_kernel(void);
void cpu_use_kernel(Kernel kernel);

#endif
