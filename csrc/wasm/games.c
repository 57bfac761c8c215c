/* Games, each held as a Record. Each call that changes one answers with its state. */
#include <stdlib.h>

#include "engine/text/record_writer.h"
#include "engine/text/rules_text.h"
#include "engine/text/save.h"
#include "reply.h"

static const char *reply_state(const Game *game, bool had_memory) {
    if (!had_memory) return reply_error("out of memory");
    return reply("{\"roll\":%d,\"outcome\":\"%s\",\"winner\":%d}", game->roll,
                 OUTCOME_NAMES[game->outcome], game->winner);
}

static Record *record_new(void) {
    Record *record = calloc(1, sizeof *record);
    if (!record) abort();
    return record;
}

static Slice seed_of(const Record *record) {
    const char *seed = record->seed.size ? (const char *)record->seed.bytes : "";
    return (Slice){seed, seed + record->seed.size};
}

void ENTRY(game_free)(Record *record) {
    record_free(record);
    free(record);
}

static void reply_bytes(const char *name, const List *list) {
    reply_more(",\"%s\":[", name);
    for (size_t i = 0; i < list->size; i++) reply_more("%d,", list->bytes[i]);
    reply_close(']');
}

/* All that there is to a game that has just been made. A ply is a roll and a source. */
static const char *reply_game(const Record *record) {
    const Game *game = &record->game;
    Text rules = {0};
    write_rules(&rules, &record->rules.fields);
    reply("{\"address\":%llu,\"rules\":", (unsigned long long)(uintptr_t)record);
    reply_text(&rules);
    reply_more("\"start\":");
    reply_position(&record->rules, game_start(game));
    reply_more("\"openingRolls\":[");
    for (size_t number = 0; number < game->opening_misses + game->setup.by_throw; number++)
        reply_more("%d,", game_roll_at(game, number));
    reply_close(']');
    reply_bytes("seed", &record->seed);
    reply_more(",\"plies\":[");
    for (size_t i = 0; i < game_ply_count(game); i++)
        reply_more("[%d,%d],", game_plies(game)[i].move.roll, game_plies(game)[i].move.source);
    reply_close(']');
    return reply_close('}');
}

/* `first` is a side, NOBODY for a contest, or -1 for that of `start`. `start` is empty for the
 * usual one. With no seed, `seed_size` is 0, and for the usual cap, `max_plies` is. */
const char *ENTRY(game_new)(const RuleFields *fields, const char *start, int first,
                            uint32_t max_plies, const uint8_t *seed, size_t seed_size,
                            const uint8_t *script, size_t script_size) {
    Record *record = record_new();
    Game *game = &record->game;
    Rules *rules = &record->rules;
    *rules = rules_compile(*fields);
    Position position =
        *start ? position_from(rules, start) : position_start(rules, first == DARK ? DARK : LIGHT);
    game->setup =
        (Setup){rules, position, first == NOBODY, max_plies ? max_plies : DEFAULT_MAX_PLIES};
    game->seeded = seed_size > 0;
    game->sticks = sticks_from_seed(seed, seed_size);
    if (!list_append(&record->seed, seed, seed_size) ||
        !list_append(&game->script, script, script_size))
        abort();
    bool contradicts = *start && first >= 0 && (Side)first != position.turn;
    if (contradicts || !game_can_begin(game)) {
        page_game_free(record);
        return reply_error(contradicts ? FIRST_CONTRADICTS : CONTEST_NEEDS_THROWS);
    }
    if (!game_begin(game)) abort();
    return reply_game(record);
}

static const char *reply_record_fault(RecordFault *fault) {
    Text words = {.is_out_of_memory = fault->words.is_out_of_memory};
    if (fault->line) text_add(&words, "line %d: ", fault->line);
    text_add_slice(&words, text_slice(&fault->words));
    text_free(&fault->words);
    return reply_fault(&words);
}

/* This and the next take any text. */
const char *ENTRY(game_read)(const char *text) {
    Record *record = record_new();
    RecordFault fault = {0};
    if (read_record(slice_of(text), record, &fault, &NEVER_STOP)) return reply_game(record);
    page_game_free(record);
    return reply_record_fault(&fault);
}

/* A plain record has no "seats". */
const char *ENTRY(seats_read)(const char *text) {
    Seats seats;
    RecordFault fault = {0};
    if (!read_seats(slice_of(text), &seats, &fault)) return reply_record_fault(&fault);
    if (seats.side == NOBODY) return reply("{}");
    reply("{\"seats\":{\"side\":%d,\"hasRealSticks\":%s,\"opponent\":", seats.side,
          truth(seats.has_real_sticks));
    reply_string(seats.opponent);
    reply_close('}');
    return reply_close('}');
}

const char *ENTRY(game_record)(const Record *record) {
    Text text = {0};
    write_record(&text, &record->game, seed_of(record));
    return reply_words(&text);
}

const char *ENTRY(game_save)(const Record *record, const char *opponent, Side side,
                             bool has_real_sticks, const char *earlier) {
    Text text = {0};
    Seats seats = {side, slice_of(opponent), has_real_sticks};
    write_save(&text, &record->game, seed_of(record), &seats, slice_of(earlier));
    return reply_words(&text);
}

/* From here on a game is given by its Record's address, which is its own too. */
_Static_assert(offsetof(Record, game) == 0, "a Record begins with its Game");

/* For the ply at this index, or the one in hand. */
int ENTRY(game_faces)(const Game *game, size_t index) {
    return game_faces_at(game, game->opening_misses + index);
}

bool ENTRY(game_was_chosen)(const Game *game, size_t index) { return game_was_chosen(game, index); }

const char *ENTRY(game_state)(const Game *game) { return reply_state(game, true); }

/* Each of these four must be allowed as the game stands. */
const char *ENTRY(game_play)(Game *game, House source) {
    Move move = move_of(game->setup.rules, game->position.board, game->options, source);
    return reply_state(game, game_play(game, move));
}

const char *ENTRY(game_set_roll)(Game *game, Roll roll) {
    return reply_state(game, game_set_roll(game, roll));
}

const char *ENTRY(game_resign)(Game *game, Side side) {
    game_resign(game, side);
    return reply_state(game, true);
}

const char *ENTRY(game_undo)(Game *game) { return reply_state(game, game_undo(game)); }
