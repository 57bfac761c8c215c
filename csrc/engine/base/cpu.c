#include "cpu.h"

#include <stdatomic.h>

const char *const KERNEL_NAMES[KERNEL_COUNT] = {"portable", "avx2", "avx512"};

static _Atomic Kernel kernel_in_use = KERNEL_PORTABLE;

Kernel cpu_best_kernel(void) {
#ifdef SENET_X86
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) {
        bool wide = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
        return wide ? KERNEL_AVX512 : KERNEL_AVX2;
    }
#endif
    return KERNEL_PORTABLE;
}

Kernel cpu_kernel(void) { return atomic_load_explicit(&kernel_in_use, memory_order_relaxed); }

void cpu_use_kernel(Kernel kernel) { atomic_store(&kernel_in_use, kernel); }
