/* Games and rules in words. */
#include <stdlib.h>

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
