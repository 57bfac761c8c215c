#include "record_reader.h"

#include <limits.h>

#include "engine/game/notation.h"
#include "input.h"
#include "record_writer.h"
#include "rules_text.h"

enum { LINES_BETWEEN_STOPS = 4096 };

/* A record is read in two passes: the first finds its tags, and the second plays its plies. */
typedef struct {
    Record *record;
    Game *game;
    RecordFault *fault;
    Text *words; /* the fault's */
    Stop *stop;

    Line tags[TAG_COUNT]; /* one that is missing has the number 0 */
    Line first_ply;       /* likewise */
    int first_line;       /* of any tag or ply */
    List ply_rolls;
} Reader;

void record_free(Record *record) {
    game_free(&record->game);
    list_free(&record->seed);
}

static bool has_memory(Reader *reader, bool ok) {
    reader->words->is_out_of_memory |= !ok;
    return ok;
}

static bool append_byte(Reader *reader, List *list, int byte) {
    return has_memory(reader, list_append(list, &(uint8_t){(uint8_t)byte}, 1));
}

static bool has_tag(const Reader *reader, Tag tag) { return reader->tags[tag].number; }

/* Whether the record has the tag. If so, it is the line at fault from here on. */
static bool turn_to(Reader *reader, Tag tag, Slice *value) {
    if (!has_tag(reader, tag)) return false;
    reader->fault->line = reader->tags[tag].number;
    *value = reader->tags[tag].value;
    return true;
}

static bool visit_lines(Reader *reader, Slice text, bool (*visit)(Reader *, const Line *)) {
    Lines lines = lines_of(text);
    for (Line line; next_line(&lines, &line);) {
        reader->fault->line = line.number;
        if (line.number % LINES_BETWEEN_STOPS == 0 && stop_requested(reader->stop)) return false;
        if (!classify_line(&lines, &line, reader->words)) return false;
        if (line.kind != LINE_NOTE && !visit(reader, &line)) return false;
    }
    return true;
}

static bool check_format(Reader *reader, Slice value) {
    int format;
    if (!read_whole(value, "the format", 0, INT_MAX, &format, reader->words)) return false;
    reader->fault->is_newer = format > RECORD_FORMAT;
    return format == RECORD_FORMAT ||
           REFUSE(reader->words, "format %d %s", format,
                  format ? "is from a newer release: upgrade senet" : "does not exist");
}

static bool collect_tag(Reader *reader, const Line *line) {
    if (has_tag(reader, line->tag))
        return REFUSE(reader->words, "a second [%s]: a record holds one game",
                      TAG_NAMES[line->tag]);
    if (line->tag == TAG_SENET && !check_format(reader, line->value)) return false;
    reader->tags[line->tag] = *line;
    if (has_tag(reader, TAG_VARIANT) && (has_tag(reader, TAG_RULES) || has_tag(reader, TAG_SENET)))
        return REFUSE(reader->words,
                      "[variant] is Game::Senet's, and does not go with [senet] or [rules]");
    return true;
}

static bool collect(Reader *reader, const Line *line) {
    if (!reader->first_line) reader->first_line = line->number;
    if (line->kind == LINE_TAG) return collect_tag(reader, line);
    int count = (int)reader->ply_rolls.size;
    if (line->ply != count + 1)
        return REFUSE(reader->words, "expected ply %d, not %lld", count + 1, (long long)line->ply);
    if (count == MAX_PLIES_LIMIT)
        return REFUSE(reader->words, "a game may have at most %s plies", GROUPED(MAX_PLIES_LIMIT));
    if (!count) reader->first_ply = *line;
    return append_byte(reader, &reader->ply_rolls, line->roll);
}

static bool check_heading(Reader *reader) {
    reader->fault->line = reader->first_line ? reader->first_line : 1;
    return has_tag(reader, TAG_SENET) || has_tag(reader, TAG_VARIANT) ||
           REFUSE(reader->words, "a record is UTF-8 text that begins with [senet %d]",
                  RECORD_FORMAT);
}

/* The rules and the start. Unless a tag says otherwise, the side of the first ply begins. */
static bool read_start(Reader *reader) {
    Rules *rules = &reader->record->rules;
    Setup *setup = &reader->game->setup;
    RuleFields fields = rule_set_fields(STANDARD_SET);
    Slice stated = slice_of(""), text;
    if (turn_to(reader, TAG_VARIANT, &stated) && !read_variant(stated, &fields, reader->words))
        return false;
    if (turn_to(reader, TAG_RULES, &stated) && !read_rules(stated, &fields, reader->words))
        return false;
    uint32_t pieces = fields.of[FIELD_PIECES];
    bool has_position = turn_to(reader, TAG_POSITION, &text);
    if (has_position && !read_position_and_pieces(text, &fields, &setup->start, reader->words))
        return false;
    *rules = rules_compile(fields);
    setup->rules = rules;
    if (!has_position) setup->start = position_start(rules, reader->first_ply.side);
    if (!check_position(rules, &setup->start, reader->words)) return false;
    return pieces == fields.of[FIELD_PIECES] ||
           !slice_contains(stated, FIELDS[FIELD_PIECES].name) ||
           REFUSE(reader->words, "the position's number of pieces is not that of the rules");
}

static bool read_first(Reader *reader) {
    static const char *const WORDS[] = {[LIGHT] = "light", [DARK] = "dark", [NOBODY] = "throw"};
    Setup *setup = &reader->game->setup;
    Slice text;
    if (!turn_to(reader, TAG_FIRST, &text)) return true;
    int first = slice_index(text, (const char *const[]){"l", "d"}, 2);
    if (first < 0 && (first = read_choice(text, "first", WORDS, 3, reader->words)) < 0)
        return false;
    if (has_tag(reader, TAG_POSITION))
        return (Side)first == setup->start.turn || REFUSE(reader->words, FIRST_CONTRADICTS);
    setup->by_throw = first == NOBODY;
    setup->start = position_start(setup->rules, first == DARK ? DARK : LIGHT);
    return true;
}

static bool read_max_plies(Reader *reader) {
    int most = DEFAULT_MAX_PLIES;
    Slice text;
    bool ok = !turn_to(reader, TAG_MAX_PLIES, &text) ||
              read_whole(text, "max_plies", 1, MAX_PLIES_LIMIT, &most, reader->words);
    reader->game->setup.max_plies = (uint32_t)most;
    return ok;
}

/* -1 for anything else. */
static int take_hex_digit(Slice *text) {
    int digit = skip_spaces(text) ? 0 : lower_case(*text->at++);
    if (digit >= 'a' && digit <= 'f') return digit - 'a' + 10;
    return digit >= '0' && digit <= '9' ? digit - '0' : -1;
}

static bool read_seed(Reader *reader) {
    List *seed = &reader->record->seed;
    Slice text;
    if (!turn_to(reader, TAG_SEED, &text)) return true;
    Slice rest = text;
    do {
        int high = take_hex_digit(&rest), low = take_hex_digit(&rest);
        if (high < 0 || low < 0)
            return REFUSE(reader->words, "a seed is written as pairs of hex digits, not %s",
                          QUOTED(text));
        if (seed->size == MAX_SEED_SIZE)
            return REFUSE(reader->words, "a seed may have at most %d bytes", MAX_SEED_SIZE);
        if (!append_byte(reader, seed, 16 * high + low)) return false;
    } while (!slice_is_empty(rest));
    reader->game->seeded = true;
    reader->game->sticks = sticks_from_seed(seed->bytes, seed->size);
    return true;
}

static bool check_roll(Reader *reader, Roll roll) {
    const Rules *rules = &reader->record->rules;
    if (is_roll(rules, roll)) return true;
    Roll most = front_house(rules->rolls);
    if (roll && roll < most) text_add(reader->words, "these dice give no roll of %d", roll);
    else text_add(reader->words, "a roll must be from 1 to %d, not %d", most, roll);
    return REFUSE(reader->words, "%s", ROLL_HINTS[rules->dice]);
}

static bool read_rolls(Reader *reader, Slice text) {
    List *script = &reader->game->script;
    while (!skip_spaces(&text)) {
        for (Slice word = take_word(&text); take_while(&word, ","), !slice_is_empty(word);) {
            Roll roll;
            if (script->size == MAX_SCRIPT)
                return REFUSE(reader->words, "rolls may have at most %d items", MAX_SCRIPT);
            if (!read_whole(take_until(&word, ","), "a roll", 0, INT_MAX, &roll, reader->words) ||
                !check_roll(reader, roll) || !append_byte(reader, script, roll))
                return false;
        }
    }
    return true;
}

/* With neither [seed] nor [rolls], the plies' own rolls are the script. */
static bool read_script(Reader *reader) {
    Game *game = reader->game;
    Slice text;
    if (turn_to(reader, TAG_ROLLS, &text)) return read_rolls(reader, text);
    if (game->seeded) return true;
    reader->fault->line = reader->first_ply.number;
    if (game->setup.by_throw && reader->first_ply.side == DARK)
        return REFUSE(reader->words, "dark won the opening contest, so the record needs [seed], or "
                                     "[rolls] with the contest's throws in front");
    for (size_t i = 0; i < reader->ply_rolls.size; i++) {
        Roll roll = reader->ply_rolls.bytes[i]; /* a bad one is named when its ply is played */
        if (!append_byte(reader, &game->script, is_roll(game->setup.rules, roll) ? roll : 1))
            return false;
    }
    return true;
}

static bool begin(Reader *reader) {
    reader->fault->line = reader->tags[TAG_FIRST].number;
    if (!game_can_begin(reader->game)) return REFUSE(reader->words, CONTEST_NEEDS_THROWS);
    return has_memory(reader, game_begin(reader->game));
}

/* `fell` is what the seed threw, or NO_FACES. */
static bool check_faces(Reader *reader, const Line *line, int fell) {
    if (slice_is_empty(line->faces)) return true;
    const Rules *rules = &reader->record->rules;
    const char *stated = line->faces.at;
    Faces faces = 0;
    for (int stick = 0; stick < STICK_COUNT; stick++)
        faces |= (Faces)(stated[stick] - '0') << stick;
    if (fell != NO_FACES && (Faces)fell != faces) {
        text_add(reader->words, "the seed throws ");
        write_faces(reader->words, (Faces)fell);
        return REFUSE(reader->words, " here, not %.4s", stated);
    }
    if (rules->dice == DICE_D4)
        return REFUSE(reader->words, "these rules throw a die, which has no faces: leave out %.4s",
                      stated);
    return rules_roll(rules, faces) == line->roll ||
           REFUSE(reader->words, "the faces %.4s do not make a roll of %d", stated, line->roll);
}

static bool read_ply(Reader *reader, const Line *line, Position before, Roll roll, int faces,
                     Move *move) {
    if (!check_roll(reader, line->roll)) return false;
    if (line->side != before.turn)
        return REFUSE(reader->words, "it is %s's turn", SIDE_NAMES[before.turn]);
    if (line->roll != roll)
        return REFUSE(reader->words, "this throw is a roll of %d, not %d", roll, line->roll);
    if (!check_faces(reader, line, faces)) return false;
    MoveName name;
    if (read_move(line->value, &name) && name.source > NO_HOUSE && !name.target)
        return REFUSE(reader->words, "the move %d has no target: is the line cut short?",
                      name.source);
    return read_legal_move(line->value, &reader->record->rules, before, roll, move, reader->words);
}

/* After an opening contest, the game has made the first ply by itself. */
static bool check_opening(Reader *reader, const Line *line) {
    Ply made = game_plies(reader->game)[0];
    int faces = game_faces_at(reader->game, reader->game->opening_misses);
    Move move;
    if (!read_ply(reader, line, made.before, made.move.roll, faces, &move)) return false;
    char text[MOVE_TEXT_SIZE];
    write_move(name_of(made.move), text);
    return move_equal(move, made.move) ||
           REFUSE(reader->words, "after the opening contest the first move is %s", text);
}

static bool play(Reader *reader, const Line *line) {
    Game *game = reader->game;
    Move move;
    if (line->kind != LINE_PLY) return true;
    if (line->ply == 1 && game->setup.by_throw) return check_opening(reader, line);
    if (game->outcome != IN_PLAY) return REFUSE(reader->words, "the game is already over");
    if (!game->roll)
        return REFUSE(reader->words,
                      "[rolls] has run out, and there is no [seed] for the later throws");
    return read_ply(reader, line, game->position, game->roll, game->faces, &move) &&
           has_memory(reader, game_play(game, move));
}

static bool read_result(Reader *reader) {
    enum { LIGHT_RESIGN = 4, DARK_RESIGN, RESULT_COUNT = 8 };
    static const char *const RESULTS[RESULT_COUNT] = {"light home", "dark home",    "light count",
                                                      "dark count", "light resign", "dark resign",
                                                      "draw count", "draw ply_cap"};
    Game *game = reader->game;
    Slice text;
    if (!turn_to(reader, TAG_RESULT, &text)) return true;
    Text spelt = {0};
    text_add_slice(&spelt, take_word(&text));
    if (!skip_spaces(&text)) text_add(&spelt, " ");
    text_add_slice(&spelt, text);
    int result = read_choice(text_slice(&spelt), "result", RESULTS, RESULT_COUNT, reader->words);
    text_free(&spelt);
    if (result < 0) return false;

    if (game->outcome == IN_PLAY && (result == LIGHT_RESIGN || result == DARK_RESIGN))
        game_resign(game, result == LIGHT_RESIGN ? DARK : LIGHT);
    if (game->outcome == IN_PLAY)
        return REFUSE(reader->words, "the result is '%s', but the game is not over",
                      RESULTS[result]);
    write_result(&spelt, game);
    bool ok = slice_is(text_slice(&spelt), RESULTS[result]) ||
              REFUSE(reader->words, "the result is '%s', but the moves give '%s'", RESULTS[result],
                     text_string(&spelt));
    text_free(&spelt);
    return ok;
}

bool read_record(Slice text, Record *record, RecordFault *fault, Stop *stop) {
    if (slice_size(text) > MAX_RECORD_SIZE)
        return REFUSE(&fault->words, "a record may have at most %s characters",
                      GROUPED(MAX_RECORD_SIZE));
    Reader reader = {record, &record->game, fault, &fault->words, stop};
    bool ok = visit_lines(&reader, text, collect) && check_heading(&reader) &&
              read_start(&reader) && read_first(&reader) && read_max_plies(&reader) &&
              read_seed(&reader) && read_script(&reader) && begin(&reader) &&
              visit_lines(&reader, text, play) && read_result(&reader);
    list_free(&reader.ply_rolls);
    return ok;
}
