/* The causes of a mistake in words: the one source of reasons for every front end. */
#ifndef SENET_REASONS_H
#define SENET_REASONS_H

#include "causes.h"
#include "engine/text/text.h"

/* The kind of mistake that the worse move is, as a heading: "Bearing off too soon". `cause` is NULL
 * if none is known. */
const char *mistake_kind(const Rules *rules, const Rivals *rivals, const Cause *cause);

/* A whole sentence. */
void write_reason(Text *text, const Rules *rules, const Rivals *rivals, const Cause *cause);

/* All of them, or a sentence to say that none is known. */
void write_reasons(Text *text, const Rules *rules, const Rivals *rivals, const Causes *causes);

#endif
