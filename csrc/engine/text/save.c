#include "save.h"

#include "engine/game/notation.h"
#include "record_writer.h"

enum { SEATS_FORMAT = 1 };

static const char *const STICKS_NAMES[] = {"seeded", "real"};

/* Whether the line is `# senet play FORMAT: REST`. */
static bool split_seats(Slice line, int64_t *format, Slice *rest) {
    if (skip_spaces(&line) || !take_text(&line, "#") || !slice_is(take_word(&line), "senet") ||
        !slice_is(take_word(&line), "play") || skip_spaces(&line))
        return false;
    *format = slice_number(take_while(&line, DIGITS));
    if (*format < 0 || skip_spaces(&line) || !take_text(&line, ":")) return false;
    *rest = slice_trimmed(line);
    return true;
}

/* The first line that says who plays; its number is 0 if there is none. */
static Line find_seats(Slice text, int64_t *format, Slice *rest) {
    Lines lines = lines_of(text);
    for (Line line; next_line(&lines, &line);)
        if (split_seats(line.whole, format, rest)) return line;
    return (Line){0};
}

/* Which of two values follows `name`; -1 if neither does. */
static int take_either(Slice *text, const char *name, const char *const values[2]) {
    Slice word = take_word(text);
    return take_text(&word, name) ? slice_index(word, values, 2) : -1;
}

bool read_seats(Slice text, Seats *seats, RecordFault *fault) {
    int64_t format;
    Slice stated;
    *seats = (Seats){NOBODY};
    if (!find_seats(text, &format, &stated).number) return true;
    fault->is_newer = format > SEATS_FORMAT;
    if (fault->is_newer)
        return REFUSE(&fault->words,
                      "this save is from a newer release of senet: upgrade to go on");
    Slice rest = stated;
    int side = take_either(&rest, "side=", SIDE_NAMES);
    int sticks = take_either(&rest, "sticks=", STICKS_NAMES);
    if (side < 0 || sticks < 0 || skip_spaces(&rest) || !take_text(&rest, "opponent=") ||
        skip_spaces(&rest))
        return REFUSE(&fault->words,
                      "who plays is written as 'side=dark sticks=seeded opponent=hard', not %s",
                      QUOTED(stated));
    *seats = (Seats){(Side)side, rest, sticks};
    return true;
}

static void write_seats(Text *text, const Seats *seats) {
    text_add(text, "# senet play %d: side=%s sticks=%s opponent=", SEATS_FORMAT,
             SIDE_NAMES[seats->side], STICKS_NAMES[seats->has_real_sticks]);
    text_add_slice(text, seats->opponent);
}

/* The state of bringing an earlier record up to date, line by line. */
typedef struct {
    Text *text;
    const Game *game;
    Slice seed;
    const char *line_end;
    size_t shared_plies;  /* how many the two games have in common */
    size_t written_plies; /* how many are in `text` */
    bool has_tag[TAG_COUNT];
} Update;

static void end_line(Update *update) { text_add(update->text, "%s", update->line_end); }

static void add_missing_tags(Update *update, Tag first, Tag last) {
    for (Tag tag = first; tag <= last; tag++) {
        if (update->has_tag[tag] || !needs_tag(update->game, tag)) continue;
        write_tag(update->text, update->game, update->seed, tag);
        end_line(update);
    }
}

/* Writes what a tag or a ply now says. False if the game no longer has it at this place. */
static bool renew(Update *update, const Line *line) {
    const Game *game = update->game;
    if (line->kind == LINE_PLY) {
        if (update->written_plies == update->shared_plies) return false;
        write_ply(update->text, game, update->written_plies++);
        return true;
    }
    Tag tag = line->tag == TAG_VARIANT ? TAG_SENET : line->tag;
    if (!needs_tag(game, tag)) return false;
    if (tag == TAG_RESULT && update->written_plies < game_ply_count(game)) return false;
    write_tag(update->text, game, update->seed, tag);
    update->has_tag[tag] = true;
    return true;
}

/* A line that has gone, such as a ply that was taken back, stays as a comment if it had one. */
static void update_line(Update *update, const Line *line) {
    Slice comment = {line->content.end, line->whole.end};
    bool has_comment = slice_contains(comment, "#");
    if (line->kind == LINE_NOTE) {
        text_add_slice(update->text, line->whole);
    } else if (renew(update, line)) {
        if (has_comment) text_add_slice(update->text, comment);
    } else {
        if (!has_comment) return;
        text_add(update->text, "# ");
        text_add_slice(update->text, line->whole);
    }
    end_line(update);
}

/* Notes which tags a sound record has. Returns the line of the last, apart from the result. */
static int find_tags(Update *update, Slice earlier) {
    int last = 0;
    Lines lines = lines_of(earlier);
    for (Line line; next_line(&lines, &line) && classify_line(&lines, &line, update->text);) {
        if (line.kind != LINE_TAG || line.tag == TAG_RESULT) continue;
        update->has_tag[line.tag] = true;
        last = line.number;
    }
    return last;
}

static void update_record(Update *update, const Seats *seats, Slice earlier) {
    Text *text = update->text;
    int last_tag = find_tags(update, earlier);
    int seats_line = seats ? find_seats(earlier, &(int64_t){0}, &(Slice){0}).number : 0;
    Lines lines = lines_of(earlier);
    text_add_slice(text, (Slice){earlier.at, lines.rest.at}); /* any BOM */
    if (seats && !seats_line) {
        write_seats(text, seats);
        end_line(update);
    }
    for (Line line; next_line(&lines, &line) && classify_line(&lines, &line, text);) {
        if (seats && line.number == seats_line) {
            write_seats(text, seats);
            end_line(update);
        } else {
            update_line(update, &line);
        }
        if (line.number == last_tag) add_missing_tags(update, TAG_RULES, TAG_ROLLS);
    }
    while (update->written_plies < game_ply_count(update->game)) {
        write_ply(text, update->game, update->written_plies++);
        end_line(update);
    }
    add_missing_tags(update, TAG_RESULT, TAG_RESULT);
}

static bool is_same_game(const Record *earlier, const Game *game, Slice seed) {
    const Setup *was = &earlier->game.setup, *now = &game->setup;
    return rules_equal(was->rules, now->rules) && position_equal(was->start, now->start) &&
           earlier->seed.size == slice_size(seed) &&
           (!earlier->seed.size || !memcmp(earlier->seed.bytes, seed.at, earlier->seed.size));
}

static size_t shared_plies(const Game *a, const Game *b) {
    size_t count = 0;
    while (count < game_ply_count(a) && count < game_ply_count(b) &&
           move_equal(game_plies(a)[count].move, game_plies(b)[count].move))
        count++;
    return count;
}

void write_save(Text *text, const Game *game, Slice seed, const Seats *seats, Slice earlier) {
    Record record = {0};
    RecordFault fault = {0};
    if (read_record(earlier, &record, &fault, &NEVER_STOP) && is_same_game(&record, game, seed)) {
        const char *line_end = slice_contains(earlier, "\r\n") ? "\r\n" : "\n";
        update_record(&(Update){text, game, seed, line_end, shared_plies(&record.game, game)},
                      seats, earlier);
    } else {
        if (seats) {
            write_seats(text, seats);
            text_add(text, "\n");
        }
        write_record(text, game, seed);
    }
    text->is_out_of_memory |= fault.words.is_out_of_memory;
    text_free(&fault.words);
    record_free(&record);
}
