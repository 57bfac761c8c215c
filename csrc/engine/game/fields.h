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
    FIELD_DICE,
    FIELD_AGAIN,
    FIELD_HIT,
    FIELD_BACKWARD_HITS,
    FIELD_END_HIT,
    FIELD_WATER,
    FIELD_MUST_LEAVE,
    FIELD_THROW_ON_26,
    FIELD_CLEAR_SECOND_ROW,
    FIELD_COUNT,
} Field;

typedef enum { OVERSHOOT_FORBIDDEN, OVERSHOOT_WATER, OVERSHOOT_STOP, OVERSHOOT_FREE } Overshoot;
typedef enum { END_HOUSES_WAIT, END_HOUSES_ADVANCE, END_HOUSES_RETURN, END_HOUSES_FREE } EndHouses;
typedef enum { EXIT_30_EXACT, EXIT_30_ANY } Exit30;
typedef enum { DICE_STICKS, DICE_STICKS6, DICE_D4 } Dice;
typedef enum { HIT_SWAP, HIT_START, HIT_REMOVE } Hit;
typedef enum { END_HIT_SAME, END_HIT_VICTIM, END_HIT_MOVER } EndHit;
typedef enum { WATER_REBIRTH, WATER_START, WATER_NONE, WATER_CHOICE, WATER_THROW } Water;

/* What a throw with no light face is worth. A die has no such throw. */
INLINE Roll blank_roll(Dice dice) {
    if (dice == DICE_D4) return NO_ROLL;
    return dice == DICE_STICKS ? 5 : 6;
}

/* Bit r is set if the dice can give a roll of r. */
INLINE unsigned dice_rolls(Dice dice) {
    return HOUSE_RANGE(1, 4) | houses_if(dice != DICE_D4, HOUSE(blank_roll(dice)));
}

/* By Dice: what ends the message for a roll that they cannot give. */
extern const char *const ROLL_HINTS[];

typedef enum {
    KIND_FLAG,   /* 0 or 1 */
    KIND_COUNT,  /* 1 to `most` */
    KIND_NUMBER, /* one of `values`, spelt as its number */
    KIND_WORD,   /* one of `values`, spelt as its word */
    KIND_HOUSES, /* Houses, within ALL_HOUSES */
    KIND_ROLLS,  /* bit r for a roll of r, 1 to MAX_ROLL */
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
    const char *group; /* the heading that it stands under, in a form */
    const char *label; /* a few words, for a form */
    const char *help;  /* a sentence */
    FieldValue values[MAX_FIELD_VALUES + 1]; /* up to the first with no spelling */
    uint32_t most;
} FieldInfo;

extern const FieldInfo FIELDS[FIELD_COUNT];

INLINE int field_value_count(const FieldInfo *info) {
    int count = 0;
    while (info->values[count].spelling) count++;
    return count;
}

/* Of a value that a KIND_WORD field can have. */
INLINE const char *field_spelling(const FieldInfo *info, uint32_t value) {
    const FieldValue *listed = info->values;
    while (listed->value != value) listed++;
    return listed->spelling;
}

typedef struct {
    uint32_t of[FIELD_COUNT];
} RuleFields;

/* Makes fields that are each within range read back as they should: `again` names the blank throw
 * by these dice's roll. Returns why they cannot go together, or NULL if they can. */
const char *fields_settle(RuleFields *fields);

/* CLASSIC if they have no value that the classic sets could not have. */
Family fields_family(const RuleFields *fields);

/* The published sets, by number: `standard`, the other classic ones, the rest. They never change.
 */
enum { STANDARD_SET = 0, CLASSIC_SET_COUNT = 6, RULE_SET_COUNT = 12 };

const char *rule_set_name(int set);
RuleFields rule_set_fields(int set);

/* In how many fields the two differ. */
int field_differences(const RuleFields *a, const RuleFields *b);

/* The set from which `fields` differs least; the first, on a tie. Classic fields get a classic set.
 */
int nearest_rule_set(const RuleFields *fields);

#endif
