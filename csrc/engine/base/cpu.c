#include "cpu.h"

#include <stdatomic.h>

#ifdef SENET_X86
#include <cpuid.h>
#endif

const char *const KERNEL_NAMES[KERNEL_COUNT] = {"portable", "avx2", "avx512"};

static _Atomic Kernel kernel_in_use = KERNEL_PORTABLE;

#ifdef SENET_X86
static bool has_all(unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; }

/* Not by __builtin_cpu_supports, which needs a library that Zig does not link. */
Kernel cpu_best_kernel(void) {
    enum { SAVES_YMM = 0x06, SAVES_ZMM = 0xe6 }; /* the registers that the system preserves */
    unsigned unused, basic, extended, saved;
    if (!__get_cpuid(1, &unused, &unused, &basic, &unused) || !has_all(basic, bit_OSXSAVE) ||
        !__get_cpuid_count(7, 0, &unused, &extended, &unused, &unused))
        return KERNEL_PORTABLE;
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(unused) : "c"(0));
    if (!has_all(saved, SAVES_YMM) || !has_all(extended, bit_AVX2 | bit_BMI2))
        return KERNEL_PORTABLE;
    bool wide =
        has_all(saved, SAVES_ZMM) && has_all(extended, bit_AVX512BW | bit_AVX512DQ | bit_AVX512VL);
    return wide ? KERNEL_AVX512 : KERNEL_AVX2;
}
#else
Kernel cpu_best_kernel(void) { return KERNEL_PORTABLE; }
#endif

Kernel cpu_kernel(void) { return atomic_load_explicit(&kernel_in_use, memory_order_relaxed); }

void cpu_use_kernel(Kernel kernel) { atomic_store(&kernel_in_use, kernel); }
