#include "slice.h"

enum { MOST_DIGITS = 18 };

static bool is_among(char byte, const char *characters) {
    return byte && strchr(characters, lower_case(byte));
}

bool take_text(Slice *slice, const char *text) {
    const char *at = slice->at;
    for (; *text; text++, at++)
        if (at == slice->end || lower_case(*at) != *text) return false;
    slice->at = at;
    return true;
}

bool take_any(Slice *slice, const char *const *texts) {
    for (; *texts; texts++)
        if (take_text(slice, *texts)) return true;
    return false;
}

bool take_space(Slice *slice) {
    static const char *const WIDE[] = {"\xc2\x85", "\u00a0", "\u1680", "\u2000", "\u2001", "\u2002",
                                       "\u2003",   "\u2004", "\u2005", "\u2006", "\u2007", "\u2008",
                                       "\u2009",   "\u200a", "\u2028", "\u2029", "\u202f", "\u205f",
                                       "\u3000",   "\ufeff", NULL};
    if (slice_is_empty(*slice)) return false;
    uint8_t byte = (uint8_t)*slice->at;
    if (byte >= 0x80) return take_any(slice, WIDE);
    bool is_space = (byte >= '\t' && byte <= '\r') || (byte >= 0x1C && byte <= ' ');
    slice->at += is_space;
    return is_space;
}

static Slice take_run(Slice *slice, const char *characters, bool of_those) {
    const char *first = slice->at;
    while (slice->at < slice->end && is_among(*slice->at, characters) == of_those) slice->at++;
    return (Slice){first, slice->at};
}

Slice take_while(Slice *slice, const char *characters) { return take_run(slice, characters, true); }

Slice take_until(Slice *slice, const char *characters) {
    return take_run(slice, characters, false);
}

Slice take_word(Slice *slice) {
    skip_spaces(slice);
    const char *first = slice->at;
    while (slice->at < slice->end && !take_space(&(Slice){slice->at, slice->end})) slice->at++;
    return (Slice){first, slice->at};
}

bool skip_spaces(Slice *slice) {
    while (take_space(slice)) {
    }
    return slice_is_empty(*slice);
}

Slice slice_trimmed(Slice slice) {
    skip_spaces(&slice);
    Slice trimmed = {slice.at, slice.at};
    while (!skip_spaces(&slice)) trimmed.end = take_word(&slice).end;
    return trimmed;
}

bool slice_is(Slice slice, const char *text) {
    return take_text(&slice, text) && slice_is_empty(slice);
}

bool slice_contains(Slice slice, const char *text) {
    for (; !slice_is_empty(slice); slice.at++)
        if (take_text(&slice, text)) return true;
    return false;
}

bool slice_has_only(Slice slice, const char *characters) {
    if (skip_spaces(&slice)) return false;
    while (!skip_spaces(&slice))
        if (slice_is_empty(take_while(&slice, characters))) return false;
    return true;
}

int slice_index(Slice slice, const char *const *words, int count) {
    for (int i = 0; i < count; i++)
        if (slice_is(slice, words[i])) return i;
    return -1;
}

int64_t slice_number(Slice slice) {
    Slice digits = take_while(&slice, DIGITS);
    if (!slice_is_empty(slice) || slice_is_empty(digits) || slice_size(digits) > MOST_DIGITS)
        return -1;
    int64_t number = 0;
    for (; !slice_is_empty(digits); digits.at++) number = number * 10 + (*digits.at - '0');
    return number;
}
