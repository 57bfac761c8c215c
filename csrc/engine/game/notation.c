#include "notation.h"

#include <stdio.h>

enum { ROW_LENGTH = 10, ROW_COUNT = 3 };

const char *const SIDE_NAMES[2] = {"light", "dark"};

/* A number from 1 to `limit`, or 0 if there is none. */
static int take_number(Slice *reader, int limit) {
    int64_t number = slice_number(take_while(reader, DIGITS));
    return number > 0 && number <= limit ? (int)number : 0;
}

/* The pieces that light and dark have lost, which end a position's text if it has them. */
static bool take_losses(Slice *reader, Position *position) {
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

static const char *const DASHES[] = {"-", "\u2010", "\u2011", "\u2013", "\u2014", "\u2212", NULL};
static const char *const ARROWS[] = {">", "\u2192", "\u27f6", "\u21d2", NULL};
static const char *const PUNCTUATION[] = {",", ".", ":", ";", "!", "/",  "(",      ")",
                                          "[", "]", "*", "`", "'", "\"", "\u00d7", NULL};

/* A move is up to three tokens: numbers from 1 to OFF, and these. */
enum { BAD_TOKEN = 0, WORD_TO = OFF + 1, WORD_OFF, WORD_WATER, WORD_PASS, FILLER, MOST_TOKENS = 3 };

static const struct {
    const char *spelling;
    int token;
} MOVE_WORDS[] = {
    {"to", WORD_TO},     {"into", WORD_TO}, {"off", WORD_OFF},   {"water", WORD_WATER},
    {"pass", WORD_PASS}, {"p", WORD_PASS},  {"stay", WORD_PASS}, {"wait", WORD_PASS},
    {"move", FILLER},    {"play", FILLER},  {"from", FILLER},    {"bear", FILLER},
    {"piece", FILLER},   {"house", FILLER}, {"back", FILLER},    {"swap", FILLER},
    {"with", FILLER},    {"x", FILLER},     {"the", FILLER},     {"hit", FILLER},
    {"capture", FILLER}, {"take", FILLER},
};

static int take_token(Slice *reader) {
    if (take_any(reader, PUNCTUATION)) return FILLER;
    Slice word = take_while(reader, LETTERS);
    if (slice_is_empty(word)) return take_number(reader, OFF);
    for (size_t i = 0; i < sizeof MOVE_WORDS / sizeof *MOVE_WORDS; i++)
        if (slice_is(word, MOVE_WORDS[i].spelling)) return MOVE_WORDS[i].token;
    return BAD_TOKEN;
}

/* Returns their number, or 0 for what is no move. A dash or an arrow must stand between two. */
static int read_tokens(Slice reader, int tokens[MOST_TOKENS]) {
    int count = 0;
    bool wants_more = false;
    while (!skip_spaces(&reader)) {
        if (take_any(&reader, DASHES) || take_any(&reader, ARROWS)) {
            if (!count) return 0;
            wants_more = true;
            continue;
        }
        int token = take_token(&reader);
        if (token == FILLER) continue;
        if (token == BAD_TOKEN || count == MOST_TOKENS) return 0;
        tokens[count++] = token;
        wants_more = false;
    }
    return wants_more ? 0 : count;
}

static House origin_of(int token) {
    if (token == WORD_WATER) return WATER;
    return token <= LAST_HOUSE ? token : NO_HOUSE;
}

static House target_of(int token) {
    return token == WORD_OFF || token == OFF ? OFF : origin_of(token);
}

bool read_move(Slice text, MoveName *name) {
    *name = (MoveName){NO_HOUSE, NO_HOUSE};
    Slice dash = text;
    skip_spaces(&dash);
    if (take_any(&dash, DASHES)) return skip_spaces(&dash);

    int tokens[MOST_TOKENS] = {BAD_TOKEN}, count = read_tokens(text, tokens);
    int first = tokens[0], last = tokens[count ? count - 1 : 0];
    if (count == 1) {
        bool is_place = first == WORD_OFF || first == WORD_WATER;
        *name = (MoveName){is_place ? ANY_SOURCE : origin_of(first),
                           first == WORD_OFF ? OFF : NO_HOUSE};
        return name->source || first == WORD_PASS;
    }
    if (count == 2 && first == WORD_TO) *name = (MoveName){ANY_SOURCE, target_of(last)};
    else if (count == 2 && first == WORD_OFF) *name = (MoveName){origin_of(last), OFF};
    else if (count == 2 || tokens[1] == WORD_TO)
        *name = (MoveName){origin_of(first), target_of(last)};
    return name->source && name->target;
}

void write_move(MoveName name, char text[MOVE_TEXT_SIZE]) {
    if (name.source == NO_HOUSE) snprintf(text, MOVE_TEXT_SIZE, "-");
    else if (name.target == NO_HOUSE) snprintf(text, MOVE_TEXT_SIZE, "%d", name.source);
    else if (name.target == OFF) snprintf(text, MOVE_TEXT_SIZE, "%d-off", name.source);
    else snprintf(text, MOVE_TEXT_SIZE, "%d-%d", name.source, name.target);
}

const char *read_position(Slice reader, Position *position, int *pieces) {
    static const char BAD_BOARD[] = "the board is three groups of ten houses, each l, d or a dot, "
                                    "with a / between the groups";
    Houses light = 0, dark = 0;
    for (House house = 1; house <= LAST_HOUSE; house++) {
        if (house % ROW_LENGTH == 1) {
            skip_spaces(&reader);
            if (house > 1 && !take_text(&reader, "/")) return BAD_BOARD;
            skip_spaces(&reader);
        }
        if (take_text(&reader, "l")) light |= HOUSE(house);
        else if (take_text(&reader, "d")) dark |= HOUSE(house);
        else if (!take_text(&reader, ".")) return BAD_BOARD;
    }
    if (reader.at < reader.end && !take_space(&reader)) return BAD_BOARD;

    skip_spaces(&reader);
    if (take_text(&reader, "light") || take_text(&reader, "l"))
        *position = position_of(light, dark, LIGHT);
    else if (take_text(&reader, "dark") || take_text(&reader, "d"))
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
