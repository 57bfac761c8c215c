/* Memory for vectors. Windows has no aligned_alloc, and needs its own free. */
#ifndef SENET_MEMORY_H
#define SENET_MEMORY_H

#include <stdlib.h>

#include "types.h"

#ifdef _WIN32
#include <malloc.h>
#define aligned_new(alignment, size) _aligned_malloc(size, alignment)
#define aligned_free _aligned_free
#else
/* `size` is a multiple of `alignment`. */
#define aligned_new aligned_alloc
#define aligned_free free
#endif

/* Asks the cache for about `size` bytes, `ahead` bytes on from `place`. They need not exist. */
INLINE void prefetch(const void *place, size_t ahead, size_t size) {
    for (size_t at = 0; at + 32 < size; at += 64)
        __builtin_prefetch((const void *)((uintptr_t)place + ahead + at));
}

#endif
