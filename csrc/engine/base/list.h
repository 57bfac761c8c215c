/* A list of bytes that grows. All zeros is an empty one. */
#ifndef SENET_LIST_H
#define SENET_LIST_H

#include "types.h"

typedef struct {
    uint8_t *bytes;
    size_t size, capacity;
} List;

/* False if memory ran out, and then the list is as it was. */
bool list_append(List *list, const void *bytes, size_t size);

INLINE bool list_push(List *list, uint8_t byte) {
    if (UNLIKELY(list->size == list->capacity)) return list_append(list, &(uint8_t){byte}, 1);
    list->bytes[list->size++] = byte;
    return true;
}

void list_free(List *list);

#endif
