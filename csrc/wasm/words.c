/* Games and rules in words. */
#include <stdlib.h>

#include "engine/picture/scene.h"
#include "engine/text/narration.h"
#include "engine/text/rulebook.h"
#include "reply.h"

const char *ENTRY(describe_move)(const RuleFields *fields, const char *position, Roll roll,
                                 House source) {
    Rules rules = rules_compile(*fields);
    Text text = {0};
    describe_move(&text, &rules, ply_from(&rules, position, roll, source));
    return reply_words(&text);
}

const char *ENTRY(describe_ply)(const RuleFields *fields, const char *position, Roll roll,
                                House source, const char *mover) {
    Rules rules = rules_compile(*fields);
    Text text = {0};
    describe_ply(&text, &rules, ply_from(&rules, position, roll, source), mover);
    return reply_words(&text);
}

const char *ENTRY(describe_opening)(const Game *game, const char *light, const char *dark) {
    Text text = {0};
    describe_opening(&text, game, (const char *[]){light, dark});
    return reply_words(&text);
}

const char *ENTRY(describe_result)(const Game *game, const char *light, const char *dark) {
    Text text = {0};
    describe_result(&text, game, (const char *[]){light, dark});
    return reply_words(&text);
}

/* A player's name as it fits on the board. */
const char *ENTRY(shorten)(const char *name) {
    Text text = {0};
    text_add_shortened(&text, slice_of(name), NAME_ROOM);
    return reply_words(&text);
}

/* The refusal of a word that is not among `choices`, of which each ends with a line feed. */
const char *ENTRY(unknown)(const char *what, const char *word, char *choices) {
    const char **words = (const char **)calloc(strlen(choices) + 1, sizeof *words);
    if (!words) abort();
    int count = 0;
    for (char *end; (end = strchr(choices, '\n')); choices = end + 1) {
        *end = '\0';
        words[count++] = choices;
    }
    Text text = {0};
    write_unknown(&text, slice_of(word), what, words, count);
    free((void *)words);
    return reply_words(&text);
}

const char *ENTRY(rulebook)(const RuleFields *fields) {
    Rules rules = rules_compile(*fields);
    Rulebook book;
    if (!rulebook_write(&book, &rules)) abort();
    reply("[");
    for (Paragraph *each = book.paragraphs; each < book.paragraphs + book.count; each++) {
        reply_more("{\"house\":%d,\"heading\":\"%s\",\"words\":", each->house, each->heading);
        reply_text(&each->words);
        reply_close('}');
        reply_more(",");
    }
    return reply_close(']');
}
