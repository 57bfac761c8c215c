/* Text that grows as it is written, and the wording that many messages share. */
#ifndef SENET_TEXT_H
#define SENET_TEXT_H

#include <stdarg.h>

#include "engine/base/slice.h"

/* All zeros is an empty one. Once memory has run out nothing more is added, so check at the end. */
typedef struct {
    char *bytes;
    size_t size, capacity;
    bool is_out_of_memory;
} Text;

void text_free(Text *text);

/* It has a NUL at the end. */
INLINE const char *text_string(const Text *text) { return text->bytes ? text->bytes : ""; }

INLINE Slice text_slice(const Text *text) {
    return text->bytes ? (Slice){text->bytes, text->bytes + text->size} : slice_of("");
}

void text_add(Text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
void text_add_values(Text *text, const char *format, va_list values);
void text_add_slice(Text *text, Slice slice);

/* What goes before item `index` of `count`, in "1, 2 and 3". `last` is " and " or " or ". */
INLINE const char *joint(int index, int count, const char *last) {
    if (!index) return "";
    return index + 1 < count ? ", " : last;
}

/* Houses, or rolls as bits: "1, 2 and 3". */
void text_add_numbers(Text *text, Houses numbers, const char *last);

/* A short string that is returned by value, for the arguments of `text_add`. */
typedef struct {
    char string[256];
} Phrase;

/* Someone's text, in quotes, cut short and safe for a terminal. */
Phrase quoted(Slice slice);
#define QUOTED(slice) quoted(slice).string

/* As much of a name as fits in the width of `room` small letters, with an ellipsis if it is cut. */
void text_add_shortened(Text *text, Slice name, int room);

/* "10,000" */
Phrase grouped(size_t number);
#define GROUPED(number) grouped(number).string

/* Which of the words is most like this one, from 0 for nothing in common to 1 for the same; -1 if
 * none reaches `least`. */
int nearest_word(Slice word, const char *const *words, int count, double least);

/* Says that `word` is not a known `what`, lists the words, and names the one probably meant. */
void write_unknown(Text *text, Slice word, const char *what, const char *const *words, int count);

/* Which of the words it is. If none, -1, and `fault` has what write_unknown says. */
int read_choice(Slice word, const char *what, const char *const *words, int count, Text *fault);

/* Every reader that returns a bool says in its `fault` why it gives false. */
#define REFUSE(fault, ...) (text_add(fault, __VA_ARGS__), false)

bool read_whole(Slice text, const char *what, int least, int most, int *number, Text *fault);

#endif
