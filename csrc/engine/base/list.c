#include "list.h"

#include <stdlib.h>
#include <string.h>

bool list_append(List *list, const void *bytes, size_t size) {
    if (!size) return true;
    if (size > list->capacity - list->size) {
        size_t capacity = 2 * list->size + 64 + size;
        uint8_t *grown = realloc(list->bytes, capacity);
        if (!grown) return false;
        list->bytes = grown;
        list->capacity = capacity;
    }
    memcpy(list->bytes + list->size, bytes, size);
    list->size += size;
    return true;
}

void list_free(List *list) {
    free(list->bytes);
    *list = (List){0};
}
