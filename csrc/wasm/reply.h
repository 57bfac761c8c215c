/* How the page calls the engine; senet/_web/src/engine/engine.js is the other half.
 *
 * Rules come as settled fields, and positions as text that `position_facts` has accepted. An entry
 * point answers with JSON that lasts until the next call; {"error": words} is a refusal. */
#ifndef SENET_REPLY_H
#define SENET_REPLY_H

#include "engine/game/game.h"
#include "engine/game/notation.h"
#include "engine/text/text.h"

#ifdef __wasm__
#define ENTRY(name) __attribute__((export_name(#name))) page_##name
#else
#define ENTRY(name) page_##name
#endif

/* `reply` starts the answer and `reply_more` adds to it. Both return the whole. */
const char *reply(const char *format, ...) __attribute__((format(printf, 1, 2)));
const char *reply_more(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Ends a list or an object, in place of any last comma. */
const char *reply_close(char bracket);

/* Whole answers: a refusal, or {"words": text}. A Text that is handed to any function here is
 * freed. */
const char *reply_error(const char *words);
const char *reply_fault(Text *fault);
const char *reply_words(Text *text);

/* These add a value and a comma. */
void reply_string(Slice string);
void reply_text(Text *text);
void reply_houses(Houses houses);
void reply_position(const Rules *rules, Position position);

INLINE const char *truth(bool fact) { return fact ? "true" : "false"; }

Position position_from(const Rules *rules, const char *text);

/* The move is a legal one. */
Ply ply_from(const Rules *rules, const char *position, Roll roll, House source);

#endif
