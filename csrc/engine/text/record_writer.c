#include "record_writer.h"

#include "engine/game/notation.h"
#include "rules_text.h"

void write_faces(Text *text, Faces faces) {
    text_add(text, "%u%u%u%u", faces & 1, faces >> 1 & 1, faces >> 2 & 1, faces >> 3 & 1);
}

void write_result(Text *text, const Game *game) {
    text_add(text, "%s %s", game->winner == NOBODY ? "draw" : SIDE_NAMES[game->winner],
             OUTCOME_NAMES[game->outcome]);
}

bool needs_tag(const Game *game, Tag tag) {
    const Setup *setup = &game->setup;
    switch (tag) {
    case TAG_VARIANT: return false;
    case TAG_POSITION:
        return !position_equal(setup->start, position_start(setup->rules, setup->start.turn));
    case TAG_MAX_PLIES: return setup->max_plies != DEFAULT_MAX_PLIES;
    case TAG_SEED: return game->seeded;
    case TAG_ROLLS: return game->script.size;
    case TAG_RESULT: return game->outcome != IN_PLAY;
    default: return true;
    }
}

void write_tag(Text *text, const Game *game, Slice seed, Tag tag) {
    const Setup *setup = &game->setup;
    char position[POSITION_TEXT_SIZE];
    text_add(text, "[%s ", TAG_NAMES[tag]);
    switch (tag) {
    case TAG_SENET: text_add(text, "%d", RECORD_FORMAT); break;
    case TAG_RULES: write_rules(text, &setup->rules->fields); break;
    case TAG_FIRST:
        text_add(text, "%s", setup->by_throw ? "throw" : SIDE_NAMES[setup->start.turn]);
        break;
    case TAG_POSITION:
        write_position(setup->rules, setup->start, position);
        text_add(text, "%s", position);
        break;
    case TAG_MAX_PLIES: text_add(text, "%u", setup->max_plies); break;
    case TAG_SEED:
        for (; !slice_is_empty(seed); seed.at++) text_add(text, "%02x", (uint8_t)*seed.at);
        break;
    case TAG_ROLLS:
        for (size_t i = 0; i < game->script.size; i++)
            text_add(text, "%s%d", i ? " " : "", game->script.bytes[i]);
        break;
    default: write_result(text, game);
    }
    text_add(text, "]");
}

void write_ply(Text *text, const Game *game, size_t index) {
    Ply ply = game_plies(game)[index];
    text_add(text, "%d. %c %d", (int)index + 1, SIDE_NAMES[ply.before.turn][0], ply.move.roll);
    int faces = game_faces_at(game, game->opening_misses + index);
    if (faces != NO_FACES) {
        text_add(text, " ");
        write_faces(text, (Faces)faces);
    }
    char move[MOVE_TEXT_SIZE];
    write_move(name_of(ply.move), move);
    text_add(text, ": %s", move);
}

void write_record(Text *text, const Game *game, Slice seed) {
    for (Tag tag = TAG_SENET; tag < TAG_COUNT; tag++) {
        for (size_t index = 0; tag == TAG_RESULT && index < game_ply_count(game); index++) {
            write_ply(text, game, index);
            text_add(text, "\n");
        }
        if (!needs_tag(game, tag)) continue;
        write_tag(text, game, seed, tag);
        text_add(text, "\n");
    }
}
