#include "reply.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char answer[8192];
static size_t used;

static const char *append(const char *format, va_list values) {
    // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): the callers start it
    used += (size_t)vsnprintf(answer + used, sizeof answer - used, format, values);
    if (used + 2 >= sizeof answer) abort();
    return answer;
}

const char *reply(const char *format, ...) {
    used = 0;
    va_list values;
    va_start(values, format);
    append(format, values);
    va_end(values);
    return answer;
}

const char *reply_more(const char *format, ...) {
    va_list values;
    va_start(values, format);
    append(format, values);
    va_end(values);
    return answer;
}

const char *reply_close(char bracket) {
    used -= answer[used - 1] == ',';
    return reply_more("%c", bracket);
}

const char *reply_error(const char *words) {
    reply("{\"error\":\"");
    for (; *words; words++) reply_more("%s%c", strchr("\"\\", *words) ? "\\" : "", *words);
    return reply_more("\"}");
}

void reply_houses(Houses houses) {
    reply_more("[");
    for (; houses; houses = drop_rear(houses)) reply_more("%d,", rear_house(houses));
    reply_close(']');
    reply_more(",");
}

void reply_position(const Rules *rules, Position position) {
    char text[POSITION_TEXT_SIZE];
    write_position(rules, position, text);
    reply_more("\"%s\",", text);
}

Position position_from(const Rules *rules, const char *text) {
    Position position;
    int pieces;
    if (read_position(text, strlen(text), &position, &pieces) || position_settle(rules, &position))
        abort();
    return position;
}

void *ENTRY(allocate)(size_t size) { return malloc(size); }

void ENTRY(release)(void *memory) { free(memory); }
