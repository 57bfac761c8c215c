/* Rules as text: a set's name and the fields that differ, as in `standard pieces=3 safe=26,28`. */
#ifndef SENET_RULES_TEXT_H
#define SENET_RULES_TEXT_H

#include "engine/game/fields.h"
#include "text.h"

/* By the nearest set. Stored files and their digests hold this text. */
void write_rules(Text *text, const RuleFields *fields);

/* These two give settled fields. The second reads Game::Senet's `kendall protect=run ...`. */
bool read_rules(Slice text, RuleFields *fields, Text *fault);
bool read_variant(Slice text, RuleFields *fields, Text *fault);

/* NULL if there is no such field. */
const FieldInfo *read_field_name(Slice name, Text *fault);
bool read_field(Slice text, const FieldInfo *info, uint32_t *value, Text *fault);

/* Whether the word is one of Game::Senet's variants. */
bool is_variant(Slice word);

/* The set whose name is at least this like the word (see nearest_word), or -1. */
int nearest_set_name(Slice word, double least);

#endif
