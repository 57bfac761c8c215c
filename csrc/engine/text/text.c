#include "text.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_QUOTED = 56, MOST_COMPARED = 60 };

void text_free(Text *text) {
    free(text->bytes);
    *text = (Text){0};
}

/* For `size` more bytes and a NUL. */
static bool make_room(Text *text, size_t size) {
    if (!text->is_out_of_memory && size >= text->capacity - text->size) {
        size_t capacity = 2 * text->size + 256 + size;
        char *grown = realloc(text->bytes, capacity);
        if (grown) *text = (Text){grown, text->size, capacity};
        else text->is_out_of_memory = true;
    }
    return !text->is_out_of_memory;
}

void text_add_values(Text *text, const char *format, va_list values) {
    for (size_t size = 0; make_room(text, size);) {
        va_list copy;
        va_copy(copy, values);
        size_t room = text->capacity - text->size;
        // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): the callers start it
        size = (size_t)vsnprintf(text->bytes + text->size, room, format, copy);
        va_end(copy);
        if (size < room) {
            text->size += size;
            return;
        }
    }
}

void text_add(Text *text, const char *format, ...) {
    va_list values;
    va_start(values, format);
    text_add_values(text, format, values);
    va_end(values);
}

void text_add_slice(Text *text, Slice slice) {
    if (slice_is_empty(slice) || !make_room(text, slice_size(slice))) return;
    memcpy(text->bytes + text->size, slice.at, slice_size(slice));
    text->size += slice_size(slice);
    text->bytes[text->size] = '\0';
}

void text_add_numbers(Text *text, Houses numbers, const char *last) {
    for (int i = 0, count = house_count(numbers); numbers; numbers = drop_rear(numbers))
        text_add(text, "%s%d", joint(i++, count, last), rear_house(numbers));
}

Phrase quoted(Slice slice) {
    Phrase shown = {"'"};
    char *end = shown.string + 1;
    for (int count = 0; !slice_is_empty(slice); slice.at++, count++) {
        uint8_t byte = (uint8_t)*slice.at;
        bool is_within_character = (byte & 0xC0) == 0x80;
        if (count >= MOST_QUOTED + 3 * is_within_character) break;
        /* In UTF-8, the control characters from 0x80 to 0x9F follow 0xC2. */
        bool is_high_control = byte == 0xC2 && slice_size(slice) > 1 && (uint8_t)slice.at[1] < 0xA0;
        if (is_high_control) byte = (uint8_t)*++slice.at;
        if (byte < ' ' || byte == 0x7F || is_high_control) end += snprintf(end, 5, "\\x%02x", byte);
        else *end++ = (char)byte;
    }
    snprintf(end, sizeof "...'", "%s'", slice_is_empty(slice) ? "" : "...");
    return shown;
}

static uint32_t take_code_point(Slice *text) {
    uint32_t letter = (uint8_t)*text->at++;
    if (letter >= 0xC0) letter &= letter < 0xE0 ? 0x1F : letter < 0xF0 ? 0x0F : 0x07;
    while (!slice_is_empty(*text) && (*text->at & 0xC0) == 0x80)
        letter = letter << 6 | (*text->at++ & 0x3F);
    return letter;
}

/* In small letters, and only roughly, since the font is the reader's. */
static double width_of(uint32_t letter) {
    enum { FIRST_EAST_ASIAN = 0x2E80 };
    static const uint32_t CAPITALS[][2] = {
        {'A', 'Z'}, {0xC0, 0xDE}, {0x391, 0x3A9}, {0x400, 0x42F}};
    if (letter >= FIRST_EAST_ASIAN || (letter && letter < 0x80 && strchr("MWmw@%", (int)letter)))
        return 2;
    for (size_t i = 0; i < sizeof CAPITALS / sizeof *CAPITALS; i++)
        if (letter >= CAPITALS[i][0] && letter <= CAPITALS[i][1]) return 1.4;
    return 1;
}

void text_add_shortened(Text *text, Slice name, int room) {
    double width = 0;
    const char *previous = name.at; /* the letter whose place the ellipsis would take */
    for (Slice rest = name; !slice_is_empty(rest);) {
        const char *start = rest.at;
        width += width_of(take_code_point(&rest));
        if (width > room) {
            text_add_slice(text, (Slice){name.at, previous});
            text_add(text, "\u2026");
            return;
        }
        previous = start;
    }
    text_add_slice(text, name);
}

Phrase grouped(size_t number) {
    Phrase shown = number < 1000 ? (Phrase){""} : grouped(number / 1000);
    snprintf(shown.string + strlen(shown.string), sizeof ",000", number < 1000 ? "%u" : ",%03u",
             (unsigned)(number % 1000));
    return shown;
}

/* Ratcliff and Obershelp's measure: the longest common run, and the same on either side of it. */
static size_t shared_letters(Slice a, Slice b) {
    const char *in_a = a.at, *in_b = b.at;
    size_t longest = 0;
    for (const char *i = a.at; i < a.end; i++) {
        for (const char *j = b.at; j < b.end; j++) {
            size_t run = 0;
            while (i + run < a.end && j + run < b.end && i[run] == lower_case(j[run])) run++;
            if (run <= longest) continue;
            longest = run;
            in_a = i;
            in_b = j;
        }
    }
    if (!longest) return 0;
    return longest + shared_letters((Slice){a.at, in_a}, (Slice){b.at, in_b}) +
           shared_letters((Slice){in_a + longest, a.end}, (Slice){in_b + longest, b.end});
}

int nearest_word(Slice word, const char *const *words, int count, double least) {
    int nearest = -1;
    for (int i = 0; slice_size(word) <= MOST_COMPARED && i < count; i++) {
        double size = (double)strlen(words[i]), mean_size = (size + (double)slice_size(word)) / 2;
        if (size / mean_size < least) continue; /* even if it shared every letter */
        double likeness = (double)shared_letters(slice_of(words[i]), word) / mean_size;
        if (nearest < 0 ? likeness < least : likeness <= least) continue;
        nearest = i;
        least = likeness;
    }
    return nearest;
}

void write_unknown(Text *text, Slice word, const char *what, const char *const *words, int count) {
    /* A hint would drop the settings that follow a name. */
    bool has_settings = slice_contains(word, "=") || slice_contains(word, ":");
    int nearest = has_settings ? -1 : nearest_word(word, words, count, 0.6);
    text_add(text, "unknown %s %s: ", what, QUOTED(word));
    if (nearest < 0) text_add(text, "it must be one of ");
    else text_add(text, "did you mean '%s'? (Choices: ", words[nearest]);
    for (int i = 0; i < count; i++) text_add(text, "%s%s", i ? ", " : "", words[i]);
    if (nearest >= 0) text_add(text, ")");
}

int read_choice(Slice word, const char *what, const char *const *words, int count, Text *fault) {
    int choice = slice_index(word, words, count);
    if (choice < 0) write_unknown(fault, word, what, words, count);
    return choice;
}

bool read_whole(Slice text, const char *what, int least, int most, int *number, Text *fault) {
    int64_t whole = slice_number(text);
    if (whole < 0) return REFUSE(fault, "%s must be a whole number, not %s", what, QUOTED(text));
    if (whole < least || whole > most)
        return REFUSE(fault, "%s must be from %d to %d, not %lld", what, least, most,
                      (long long)whole);
    *number = (int)whole;
    return true;
}
