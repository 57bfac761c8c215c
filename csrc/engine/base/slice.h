/* A run of someone's UTF-8, and the steps by which readers take it apart. Words are given in lower
 * case and match in any case. A space is any white space of Unicode, or a BOM. */
#ifndef SENET_SLICE_H
#define SENET_SLICE_H

#include <string.h>

#include "types.h"

typedef struct {
    const char *at, *end;
} Slice;

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyz"

INLINE Slice slice_of(const char *string) { return (Slice){string, string + strlen(string)}; }
INLINE size_t slice_size(Slice slice) { return (size_t)(slice.end - slice.at); }
INLINE bool slice_is_empty(Slice slice) { return slice.at == slice.end; }
INLINE int lower_case(char byte) { return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte; }

/* Each `take_` function steps over what it finds at the front, and else leaves the slice alone. */
bool take_text(Slice *slice, const char *text);
bool take_space(Slice *slice);

/* `texts` ends with NULL. */
bool take_any(Slice *slice, const char *const *texts);

/* The longest run of these ASCII characters, or of all others. */
Slice take_while(Slice *slice, const char *characters);
Slice take_until(Slice *slice, const char *characters);

/* Any spaces, and then the run up to the next one. */
Slice take_word(Slice *slice);

/* Steps over spaces, and tells whether the slice ends there. */
bool skip_spaces(Slice *slice);

Slice slice_trimmed(Slice slice);
bool slice_is(Slice slice, const char *text);
bool slice_contains(Slice slice, const char *text);

/* Whether it has something, and nothing but these ASCII characters and spaces. */
bool slice_has_only(Slice slice, const char *characters);

/* Which of the words it is, or -1. */
int slice_index(Slice slice, const char *const *words, int count);

/* The number that 1 to 18 digits spell; -1 for anything else. */
int64_t slice_number(Slice slice);

#endif
