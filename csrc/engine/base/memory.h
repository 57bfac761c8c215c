/* Memory for vectors. Windows has no aligned_alloc, and needs its own free. */
#ifndef SENET_MEMORY_H
#define SENET_MEMORY_H

#include <stdlib.h>

#ifdef _WIN32
#include <malloc.h>
#define aligned_new(alignment, size) _aligned_malloc(size, alignment)
#define aligned_free _aligned_free
#else
/* `size` is a multiple of `alignment`. */
#define aligned_new aligned_alloc
#define aligned_free free
#endif

#endif
