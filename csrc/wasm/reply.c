#include "reply.h"

#include <stdlib.h>

static Text answer;

static const char *append(const char *format, va_list values) {
    text_add_values(&answer, format, values);
    if (answer.is_out_of_memory) abort();
    return answer.bytes;
}

const char *reply(const char *format, ...) {
    answer.size = 0;
    va_list values;
    va_start(values, format);
    append(format, values);
    va_end(values);
    return answer.bytes;
}

const char *reply_more(const char *format, ...) {
    va_list values;
    va_start(values, format);
    append(format, values);
    va_end(values);
    return answer.bytes;
}

const char *reply_close(char bracket) {
    answer.size -= answer.bytes[answer.size - 1] == ',';
    return reply_more("%c", bracket);
}

void reply_string(Slice string) {
    reply_more("\"");
    for (size_t i = 0; i < slice_size(string); i++) {
        const char *at = string.at + i;
        if ((uint8_t)*at < ' ' || *at == '"' || *at == '\\') reply_more("\\u%04x", *at);
        else text_add_slice(&answer, (Slice){at, at + 1});
    }
    reply_more("\",");
}

void reply_text(Text *text) {
    if (text->is_out_of_memory) abort();
    reply_string(text_slice(text));
    text_free(text);
}

const char *reply_words(Text *text) {
    reply("{\"words\":");
    reply_text(text);
    return reply_close('}');
}

const char *reply_fault(Text *fault) {
    reply("{\"error\":");
    reply_text(fault);
    return reply_close('}');
}

const char *reply_error(const char *words) {
    Text fault = {0};
    text_add(&fault, "%s", words);
    return reply_fault(&fault);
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
    if (read_position(slice_of(text), &position, &pieces) || position_settle(rules, &position))
        abort();
    return position;
}

Ply ply_from(const Rules *rules, const char *position, Roll roll, House source) {
    Position before = position_from(rules, position);
    Options options = legal_options(rules, before.board, roll);
    return (Ply){before, move_of(rules, before.board, options, source)};
}

void *ENTRY(allocate)(size_t size) { return malloc(size); }

void ENTRY(release)(void *memory) { free(memory); }
