#include "notation.h"

#include <stdio.h>
#include <string.h>

enum { ROW_LENGTH = 10, ROW_COUNT = 3 };

const char *const SIDE_NAMES[2] = {"light", "dark"};

static const char *const SPACES[] = {" ", "\t", "\r", "\n", "\u00a0", NULL};
static const char *const DASHES[] = {"-", "\u2010", "\u2011", "\u2013", "\u2014", "\u2212", NULL};
static const char *const ARROWS[] = {">", "\u2192", "\u27f6", "\u21d2", NULL};

typedef struct {
    const char *at, *end;
} Reader;

/* Steps over `word`, which is in lower case, if the text goes on with it in any case. */
static bool take(Reader *reader, const char *word) {
    const char *at = reader->at;
    for (; *word; word++, at++) {
        if (at == reader->end) return false;
        if ((*at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at) != *word) return false;
    }
    reader->at = at;
    return true;
}

static bool take_any(Reader *reader, const char *const *words) {
    for (; *words; words++)
        if (take(reader, *words)) return true;
    return false;
}

/* Steps over spaces, and tells whether the text ends there. */
static bool skip_spaces(Reader *reader) {
    while (take_any(reader, SPACES)) {
    }
    return reader->at == reader->end;
}

/* A number from 1 to `limit`, or 0 if there is none. */
static int take_number(Reader *reader, int limit) {
    int number = 0;
    while (reader->at < reader->end && *reader->at >= '0' && *reader->at <= '9') {
        number = number * 10 + (*reader->at++ - '0');
        if (number > limit) return 0;
    }
    return number;
}

/* The pieces that light and dark have lost, which end a position's text if it has them. */
static bool take_losses(Reader *reader, Position *position) {
    for (Side side = LIGHT; side <= DARK; side++) {
        const char *first = reader->at;
        int count = take_number(reader, MAX_PIECES);
        if (reader->at == first || (!count && (*first != '0' || reader->at > first + 1)))
            return false;
        position->captured |= losses(side, (uint32_t)count);
        skip_spaces(reader);
    }
    return reader->at == reader->end;
}

bool read_move(const char *text, size_t size, MoveName *name) {
    Reader reader = {text, text + size};
    *name = (MoveName){NO_HOUSE, NO_HOUSE};
    skip_spaces(&reader);
    if (take(&reader, "pass") || take_any(&reader, DASHES)) return skip_spaces(&reader);

    name->source = take_number(&reader, LAST_HOUSE);
    if (!name->source) return false;
    if (skip_spaces(&reader)) return true;

    take_any(&reader, DASHES);
    take_any(&reader, ARROWS);
    skip_spaces(&reader);
    name->target = take(&reader, "off") ? OFF : take_number(&reader, OFF);
    return name->target && skip_spaces(&reader);
}

void write_move(MoveName name, char text[MOVE_TEXT_SIZE]) {
    if (name.source == NO_HOUSE) snprintf(text, MOVE_TEXT_SIZE, "-");
    else if (name.target == NO_HOUSE) snprintf(text, MOVE_TEXT_SIZE, "%d", name.source);
    else if (name.target == OFF) snprintf(text, MOVE_TEXT_SIZE, "%d-off", name.source);
    else snprintf(text, MOVE_TEXT_SIZE, "%d-%d", name.source, name.target);
}

const char *read_position(const char *text, size_t size, Position *position, int *pieces) {
    static const char BAD_BOARD[] = "the board is three groups of ten houses, each l, d or a dot, "
                                    "with a / between the groups";
    Reader reader = {text, text + size};
    Houses light = 0, dark = 0;
    for (House house = 1; house <= LAST_HOUSE; house++) {
        if (house % ROW_LENGTH == 1) {
            skip_spaces(&reader);
            if (house > 1 && !take(&reader, "/")) return BAD_BOARD;
            skip_spaces(&reader);
        }
        if (take(&reader, "l")) light |= HOUSE(house);
        else if (take(&reader, "d")) dark |= HOUSE(house);
        else if (!take(&reader, ".")) return BAD_BOARD;
    }
    if (reader.at < reader.end && !take_any(&reader, SPACES)) return BAD_BOARD;

    skip_spaces(&reader);
    if (take(&reader, "light") || take(&reader, "l")) *position = position_of(light, dark, LIGHT);
    else if (take(&reader, "dark") || take(&reader, "d"))
        *position = position_of(light, dark, DARK);
    else return "after the board comes the side to throw, l or d";

    skip_spaces(&reader);
    *pieces = take_number(&reader, MAX_PIECES);
    if (!*pieces)
        return "after the side comes the number of pieces that each side began with, 1 to 10";
    if (!skip_spaces(&reader) && !take_losses(&reader, position))
        return "only two numbers may follow the number of pieces: those that light and dark have "
               "lost";
    return NULL;
}

static char piece_letter(Position position, House house) {
    if (position_side(position, LIGHT) & HOUSE(house)) return 'l';
    return position_side(position, DARK) & HOUSE(house) ? 'd' : '.';
}

void write_position(const Rules *rules, Position position, char text[POSITION_TEXT_SIZE]) {
    for (House house = 1; house <= LAST_HOUSE; house++) {
        *text++ = piece_letter(position, house);
        if (house % ROW_LENGTH == 0) *text++ = house < LAST_HOUSE ? '/' : ' ';
    }
    text += snprintf(text, sizeof "l 10", "%c %u", SIDE_NAMES[position.turn][0],
                     (unsigned)rules->pieces & 15);
    if (rules->hit_captures)
        snprintf(text, sizeof " 10 10", " %u %u", position_captured(position, LIGHT),
                 position_captured(position, DARK));
}

static char diagram_mark(const Rules *rules, Position position, House house) {
    char letter = piece_letter(position, house);
    if (letter != '.') return letter == 'l' ? 'L' : 'D';
    if (house == REBIRTH) return '+';
    if (house == BEAUTY) return '*';
    return house == WATER && rules->fields.of[FIELD_WATER] != WATER_NONE ? '~' : '.';
}

/* The middle row runs from right to left. */
static House house_at(int row, int column) {
    return row * ROW_LENGTH + (row == 1 ? ROW_LENGTH - column : column + 1);
}

void write_diagram(const Rules *rules, Position position, char text[DIAGRAM_SIZE]) {
    const char *end = text + DIAGRAM_SIZE;
    for (int row = 0; row < ROW_COUNT; row++) {
        for (int column = 0; column < ROW_LENGTH; column++)
            text += snprintf(text, (size_t)(end - text), "%3d", house_at(row, column));
        *text++ = '\n';
        for (int column = 0; column < ROW_LENGTH; column++) {
            char mark = diagram_mark(rules, position, house_at(row, column));
            text += snprintf(text, (size_t)(end - text), "%3c", mark);
        }
        *text++ = '\n';
    }
    const char *side = SIDE_NAMES[position.turn],
               *status = position_is_over(position) ? " has won" : " to throw";
    if (position_is_over(position) && position_winner(rules, position) == NOBODY) {
        side = "";
        status = "drawn";
    }
    text += snprintf(text, (size_t)(end - text), "%s%s; borne off: light %d, dark %d", side, status,
                     position_borne_off(rules, position, LIGHT),
                     position_borne_off(rules, position, DARK));
    if (rules->hit_captures)
        snprintf(text, (size_t)(end - text), "; captured: light %u, dark %u",
                 position_captured(position, LIGHT), position_captured(position, DARK));
}
