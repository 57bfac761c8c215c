/* The fields of a rule set, and the published sets. `Rules`, records, the command line's flags and
 * the widget's panel are all made from the table here. */
#ifndef SENET_FIELDS_H
#define SENET_FIELDS_H

#include "engine/base/types.h"

/* Indexes FIELDS and a RuleFields. A new one goes at the end. */
typedef enum {
    FIELD_PIECES,
    FIELD_PROTECTION,
    FIELD_BLOCKADE,
    FIELD_SAFE,
    FIELD_BACKWARD,
    FIELD_BACKWARD_FROM_26,
    FIELD_OVERSHOOT,
    FIELD_END_HOUSES,
    FIELD_EXIT_30,
    FIELD_CLEAR_FIRST_ROW,
    FIELD_END_BLOCKADE,
    FIELD_THROW_AFTER_PASS,
    FIELD_COUNT,
} Field;

typedef enum { OVERSHOOT_FORBIDDEN, OVERSHOOT_WATER } Overshoot;
typedef enum { END_HOUSES_WAIT, END_HOUSES_ADVANCE } EndHouses;
typedef enum { EXIT_30_EXACT, EXIT_30_ANY } Exit30;

typedef enum {
    KIND_FLAG,   /* 0 or 1 */
    KIND_COUNT,  /* 1 to `most` */
    KIND_NUMBER, /* one of `values`, spelt as its number */
    KIND_WORD,   /* one of `values`, spelt as its word */
    KIND_HOUSES, /* Houses, within DRY_HOUSES */
    FIELD_KINDS,
} FieldKind;

extern const char *const KIND_NAMES[FIELD_KINDS];

typedef struct {
    uint32_t value;
    const char *spelling;
    const char *label; /* finishes the field's label, in a menu */
} FieldValue;

enum { MAX_FIELD_VALUES = 5 };

typedef struct {
    const char *name;
    FieldKind kind;
    uint32_t standard; /* the default, which must leave the game as it was without this field */
    const char *label; /* a few words, for a form */
    const char *help;  /* a sentence */
    FieldValue values[MAX_FIELD_VALUES + 1]; /* up to the first with no spelling */
    uint32_t most;
} FieldInfo;

extern const FieldInfo FIELDS[FIELD_COUNT];

typedef struct {
    uint32_t of[FIELD_COUNT];
} RuleFields;

/* The published sets, by number, `standard` first. They never change. */
enum { STANDARD_SET = 0, RULE_SET_COUNT = 6 };

const char *rule_set_name(int set);
RuleFields rule_set_fields(int set);

/* In how many fields the two differ. */
int field_differences(const RuleFields *a, const RuleFields *b);

/* The set from which `fields` differs least; the first, on a tie. */
int nearest_rule_set(const RuleFields *fields);

#endif
