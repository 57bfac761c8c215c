#include "rules_text.h"

#include <limits.h>
#include <stdio.h>

static void write_field(Text *text, const FieldInfo *info, uint32_t value) {
    text_add(text, " %s=", info->name);
    if (info->kind == KIND_WORD) text_add(text, "%s", field_spelling(info, value));
    else if (info->kind != KIND_HOUSES && info->kind != KIND_ROLLS) text_add(text, "%u", value);
    else if (!value) text_add(text, "none");
    else
        for (; value; value = drop_rear(value))
            text_add(text, "%d%s", rear_house(value), drop_rear(value) ? "," : "");
}

void write_rules(Text *text, const RuleFields *fields) {
    int set = nearest_rule_set(fields);
    RuleFields published = rule_set_fields(set);
    text_add(text, "%s", rule_set_name(set));
    for (int field = 0; field < FIELD_COUNT; field++)
        if (fields->of[field] != published.of[field])
            write_field(text, &FIELDS[field], fields->of[field]);
}

static bool read_flag(Slice text, const FieldInfo *info, uint32_t *value, Text *fault) {
    static const char *const WORDS[] = {"0", "1", "off", "on", "false", "true"};
    int word = slice_index(text, WORDS, sizeof WORDS / sizeof *WORDS);
    *value = (uint32_t)word % 2;
    return word >= 0 || REFUSE(fault, "%s must be 0 or 1, not %s", info->name, QUOTED(text));
}

static bool read_set(Slice text, const FieldInfo *info, uint32_t *value, Text *fault) {
    const char *item = info->kind == KIND_HOUSES ? "house" : "roll";
    int most = info->kind == KIND_HOUSES ? LAST_HOUSE : MAX_ROLL, number;
    char what[64];
    snprintf(what, sizeof what, "a %s of %s", item, info->name);
    *value = 0;
    if (slice_is(text, "none")) return true;
    do {
        if (!read_whole(slice_trimmed(take_until(&text, ",")), what, 1, most, &number, fault))
            return false;
        if (*value >> number & 1)
            return REFUSE(fault, "%s has %s %d twice", info->name, item, number);
        *value |= 1U << number;
    } while (take_text(&text, ","));
    return true;
}

static bool read_listed_number(Slice text, const FieldInfo *info, uint32_t *value, Text *fault) {
    int number, count = field_value_count(info);
    if (!read_whole(text, info->name, 0, INT_MAX, &number, fault)) return false;
    *value = (uint32_t)number;
    for (int i = 0; i < count; i++)
        if (info->values[i].value == *value) return true;
    text_add(fault, "%s must be ", info->name);
    for (int i = 0; i < count; i++)
        text_add(fault, "%s%s", joint(i, count, " or "), info->values[i].spelling);
    return REFUSE(fault, ", not %d", number);
}

static bool read_listed_word(Slice text, const FieldInfo *info, uint32_t *value, Text *fault) {
    const char *words[MAX_FIELD_VALUES];
    for (int i = 0; i < MAX_FIELD_VALUES; i++) words[i] = info->values[i].spelling;
    int choice = read_choice(text, info->name, words, field_value_count(info), fault);
    if (choice >= 0) *value = info->values[choice].value;
    return choice >= 0;
}

bool read_field(Slice text, const FieldInfo *info, uint32_t *value, Text *fault) {
    int count;
    switch (info->kind) {
    case KIND_FLAG: return read_flag(text, info, value, fault);
    case KIND_NUMBER: return read_listed_number(text, info, value, fault);
    case KIND_WORD: return read_listed_word(text, info, value, fault);
    case KIND_COUNT:
        if (!read_whole(text, info->name, 1, (int)info->most, &count, fault)) return false;
        *value = (uint32_t)count;
        return true;
    default: return read_set(text, info, value, fault);
    }
}

static bool is_joiner(char byte) { return byte == '=' || byte == ','; }

/* A word, which goes on over the spaces beside an `=` or a comma. */
static Slice take_setting(Slice *text) {
    Slice setting = take_word(text);
    while (!skip_spaces(text) && (is_joiner(setting.end[-1]) || is_joiner(*text->at)))
        setting.end = take_word(text).end;
    return setting;
}

static bool split_setting(Slice setting, Slice *name, Slice *value, Text *fault) {
    Slice rest = setting;
    *name = slice_trimmed(take_until(&rest, "="));
    if (!take_text(&rest, "="))
        return REFUSE(fault, "expected field=value, not %s", QUOTED(setting));
    *value = slice_trimmed(rest);
    return true;
}

/* `given` has a bit for each name that has been seen. */
static bool check_once(uint32_t *given, int index, Slice name, Text *fault) {
    if (*given >> index & 1) return REFUSE(fault, "%s is given twice", QUOTED(name));
    *given |= 1U << index;
    return true;
}

const FieldInfo *read_field_name(Slice name, Text *fault) {
    const char *names[FIELD_COUNT];
    for (int field = 0; field < FIELD_COUNT; field++) names[field] = FIELDS[field].name;
    int field = read_choice(name, "rule field", names, FIELD_COUNT, fault);
    return field < 0 ? NULL : &FIELDS[field];
}

static bool apply_settings(Slice text, RuleFields *fields, Text *fault) {
    for (uint32_t given = 0; !skip_spaces(&text);) {
        Slice name, value;
        if (!split_setting(take_setting(&text), &name, &value, fault)) return false;
        const FieldInfo *info = read_field_name(name, fault);
        if (!info || !check_once(&given, (int)(info - FIELDS), name, fault) ||
            !read_field(value, info, &fields->of[info - FIELDS], fault))
            return false;
    }
    const char *conflict = fields_settle(fields);
    return !conflict || REFUSE(fault, "%s", conflict);
}

static void list_sets(const char *names[RULE_SET_COUNT]) {
    for (int set = 0; set < RULE_SET_COUNT; set++) names[set] = rule_set_name(set);
}

int nearest_set_name(Slice word, double least) {
    const char *names[RULE_SET_COUNT];
    list_sets(names);
    return nearest_word(word, names, RULE_SET_COUNT, least);
}

bool read_rules(Slice text, RuleFields *fields, Text *fault) {
    const char *names[RULE_SET_COUNT];
    list_sets(names);
    int set = read_choice(take_setting(&text), "rule set", names, RULE_SET_COUNT, fault);
    if (set < 0) return false;
    *fields = rule_set_fields(set);
    return apply_settings(text, fields, fault);
}

/* Game::Senet's variants, and our sets that play as they do. */
enum { KENDALL, SKYRUK, VARIANT_COUNT };
static const char *const VARIANTS[VARIANT_COUNT] = {"kendall", "skyruk"};
static const char *const VARIANT_SETS[VARIANT_COUNT] = {"kendall-cpan", "skyruk"};

/* Its fields. The first three are ours too, and TRANSLATIONS has the values of the others. */
enum { SHARED_FIELDS = 3, PROTECT = SHARED_FIELDS, REACH_26, THROW_ON_26, VARIANT_FIELD_COUNT };
static const char *const VARIANT_FIELDS[VARIANT_FIELD_COUNT] = {
    "pieces", "blockade", "backward", "protect", "reach26", "throw_on_26"};

static const struct {
    int field;
    const char *value, *ours;
} TRANSLATIONS[] = {
    {PROTECT, "run", "protection=1"},
    {PROTECT, "ends", "protection=1"},
    {PROTECT, "none", "protection=0"},
    {REACH_26, "exact", "overshoot=forbidden"},
    {REACH_26, "any", "overshoot=stop"},
    {THROW_ON_26, "0", "throw_on_26=0 must_leave=none"},
    {THROW_ON_26, "1", "throw_on_26=1 must_leave=26"},
};

static const char *translation(int field, Slice value) {
    for (size_t i = 0; i < sizeof TRANSLATIONS / sizeof *TRANSLATIONS; i++)
        if (TRANSLATIONS[i].field == field && slice_is(value, TRANSLATIONS[i].value))
            return TRANSLATIONS[i].ours;
    return NULL;
}

bool is_variant(Slice word) { return slice_index(word, VARIANTS, VARIANT_COUNT) >= 0; }

bool read_variant(Slice text, RuleFields *fields, Text *fault) {
    int variant = read_choice(take_setting(&text), "variant", VARIANTS, VARIANT_COUNT, fault);
    if (variant < 0 || !read_rules(slice_of(VARIANT_SETS[variant]), fields, fault)) return false;
    bool protects_ends = false;
    for (uint32_t given = 0; !skip_spaces(&text);) {
        Slice setting = take_setting(&text), name, value;
        if (!split_setting(setting, &name, &value, fault)) return false;
        int field = slice_index(name, VARIANT_FIELDS, VARIANT_FIELD_COUNT);
        const char *ours = translation(field, value);
        if (field < 0 || (field >= SHARED_FIELDS && !ours))
            return REFUSE(fault, "Game::Senet's %s is not supported", QUOTED(setting));
        if (!check_once(&given, field, name, fault) ||
            !apply_settings(ours ? slice_of(ours) : setting, fields, fault))
            return false;
        protects_ends |= field == PROTECT && slice_is(value, "ends");
    }
    /* Only a blockade makes protect=ends play as protection does. */
    if (protects_ends && !fields->of[FIELD_BLOCKADE])
        return REFUSE(fault, "Game::Senet's 'protect=ends' is not supported with blockade=0");
    if (variant == KENDALL && fields->of[FIELD_THROW_ON_26])
        return REFUSE(fault,
                      "Game::Senet's 'throw_on_26=1' is not supported in the variant kendall");
    return true;
}
