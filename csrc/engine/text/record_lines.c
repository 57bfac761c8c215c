#include "record_lines.h"

#include "engine/game/notation.h"
#include "rules_text.h"

const char *const TAG_NAMES[TAG_COUNT] = {"senet",     "variant", "rules", "first", "position",
                                          "max_plies", "seed",    "rolls", "result"};

/* How like a word its misspelling is; see nearest_word. */
static const double MISSPELT = 0.7;

/* A format's number is short, so that [Senet 2024] is a title. */
enum { FORMAT_DIGITS = 2, SHORTEST_BOARD = 8 };

bool next_line(Lines *lines, Line *line) {
    if (slice_is_empty(lines->rest)) return false;
    Slice whole = take_until(&lines->rest, "\r\n"), rest = whole;
    take_text(&lines->rest, "\r");
    take_text(&lines->rest, "\n");
    *line = (Line){++lines->count, whole, slice_trimmed(take_until(&rest, "#"))};
    return true;
}

/* `[name value]` */
static bool split_tag(Slice text, Slice *name, Slice *value) {
    if (!take_text(&text, "[")) return false;
    skip_spaces(&text);
    *name = take_while(&text, LETTERS DIGITS "_");
    *value = slice_trimmed(take_until(&text, "]"));
    return !slice_is_empty(*name) && slice_is(text, "]");
}

/* `1. l 2 0101: 8-10` */
static bool split_ply(Line *line) {
    Slice text = line->content;
    line->ply = slice_number(take_while(&text, DIGITS));
    if (line->ply < 0 || skip_spaces(&text) || !take_text(&text, ".")) return false;
    skip_spaces(&text);
    Slice side = take_while(&text, LETTERS);
    line->side = slice_is(side, "d") || slice_is(side, "dark") ? DARK : LIGHT;
    if (line->side == LIGHT && !slice_is(side, "l") && !slice_is(side, "light")) return false;
    skip_spaces(&text);
    Slice roll = take_while(&text, DIGITS);
    if (slice_size(roll) != 1) return false;
    line->roll = *roll.at - '0';
    skip_spaces(&text);
    line->faces = take_while(&text, "01");
    if (!slice_is_empty(line->faces) && slice_size(line->faces) != STICK_COUNT) return false;
    if (skip_spaces(&text) || !take_text(&text, ":") || skip_spaces(&text)) return false;
    line->value = text;
    return true;
}

static bool is_heading(Slice content) {
    Slice name, value;
    if (!split_tag(content, &name, &value)) return false;
    if (slice_is(name, TAG_NAMES[TAG_VARIANT])) return is_variant(take_word(&value));
    return slice_is(name, TAG_NAMES[TAG_SENET]) && slice_size(value) <= FORMAT_DIGITS &&
           slice_number(value) >= 0;
}

Lines lines_of(Slice text) {
    take_text(&text, "\ufeff");
    Lines ahead = {text};
    for (Line line; next_line(&ahead, &line);)
        if (is_heading(line.content)) return (Lines){text, .heading = line.number};
    return (Lines){text};
}

/* Whether a value, valid or not, is meant for this tag, unlike that of [First round]. A tag whose
 * name is misspelt needs plainer evidence, because [Speed chess] is no seed. */
static bool is_meant_for(Tag tag, Slice value, bool is_misspelt) {
    static const char *const STARTERS[] = {"l", "d", "light", "dark", "throw", "white", "black"};
    static const char *const WINNERS[] = {"light", "dark", "draw"};
    Slice rest = value, word = take_word(&rest);
    bool is_one_word = skip_spaces(&rest);
    switch (tag) {
    case TAG_VARIANT:
    case TAG_RULES:
        return slice_contains(value, "=") || nearest_set_name(value, MISSPELT) >= 0 ||
               (!is_misspelt && nearest_set_name(word, 1) >= 0);
    case TAG_FIRST:
        return is_one_word &&
               nearest_word(word, STARTERS, sizeof STARTERS / sizeof *STARTERS, MISSPELT) >= 0;
    case TAG_POSITION: return slice_size(take_while(&value, "ld./ ")) >= SHORTEST_BOARD;
    case TAG_MAX_PLIES: return !is_misspelt || !slice_is_empty(take_while(&word, DIGITS));
    case TAG_SEED:
        return slice_size(value) > 1 &&
               (slice_has_only(value, DIGITS "abcdef") || (is_one_word && !is_misspelt));
    case TAG_ROLLS: return slice_has_only(value, DIGITS ",;-");
    case TAG_RESULT:
        take_word(&rest);
        return slice_is_empty(rest) &&
               nearest_word(word, WINNERS, sizeof WINNERS / sizeof *WINNERS, MISSPELT) >= 0;
    default: return false;
    }
}

/* Refuses what is meant as a tag but not written as one, such as `[rule kendall]` or `(first: d`.
 */
static bool check_near_miss(Slice content, Text *fault) {
    Slice rest = content;
    if (slice_is_empty(take_while(&rest, "[({"))) return true;
    skip_spaces(&rest);
    Slice name = take_while(&rest, LETTERS "_-");
    if (take_text(&rest, " plies")) name.end = rest.at;
    take_text(&rest, " set");
    while (!skip_spaces(&rest) && !slice_is_empty(take_while(&rest, ":=\""))) {
    }
    Slice value = slice_trimmed(take_until(&rest, "\"])}"));
    int tag = nearest_word(name, TAG_NAMES, TAG_COUNT, MISSPELT);
    if (tag < 0 || !is_meant_for((Tag)tag, value, true)) return true;
    Phrase shown = quoted(value);
    return REFUSE(fault, "%s is nearly a tag: write [%s %.*s], or put # before a title",
                  QUOTED(content), TAG_NAMES[tag == TAG_VARIANT ? TAG_RULES : tag],
                  (int)strlen(shown.string) - 2, shown.string + 1);
}

/* Above the heading a line is a title, unless it is plainly meant as a tag or a ply. */
static bool classify_among_titles(Line *line, Text *fault) {
    Slice name;
    if (split_ply(line)) {
        Slice move = line->value;
        take_until(&move, LETTERS);
        if (slice_is_empty(move) || read_move(line->value, &(MoveName){0})) line->kind = LINE_PLY;
        return true;
    }
    if (split_tag(line->content, &name, &line->value)) {
        int tag = slice_index(name, TAG_NAMES, TAG_COUNT);
        bool is_foreign = !slice_is_empty(line->value) && strchr(":=\"", *line->value.at);
        if (tag >= 0 && !is_foreign && is_meant_for((Tag)tag, line->value, false)) {
            line->kind = LINE_TAG;
            line->tag = (Tag)tag;
            return true;
        }
    }
    return check_near_miss(line->content, fault);
}

/* With no heading: whether this is a tag of ours, rather than a title in brackets. */
static bool begins_record(Slice name, Slice value) {
    int tag = slice_index(name, TAG_NAMES, TAG_COUNT);
    return tag >= 0 && (tag != TAG_SENET || !slice_is_empty(take_while(&value, DIGITS)));
}

static bool classify(const Lines *lines, Line *line, Text *fault) {
    Slice name;
    if (slice_is_empty(line->content)) return true;
    if (line->number < lines->heading) return classify_among_titles(line, fault);
    if (split_ply(line)) {
        line->kind = LINE_PLY;
        return true;
    }
    if (split_tag(line->content, &name, &line->value) &&
        (lines->has_begun || begins_record(name, line->value))) {
        int tag = read_choice(name, "tag", TAG_NAMES, TAG_COUNT, fault);
        line->kind = LINE_TAG;
        line->tag = (Tag)tag;
        return tag >= 0;
    }
    return !lines->has_begun ||
           REFUSE(fault, "expected a [tag], or a ply such as '1. l 2: 8-10', not %s",
                  QUOTED(slice_trimmed(line->whole)));
}

bool classify_line(Lines *lines, Line *line, Text *fault) {
    bool ok = classify(lines, line, fault);
    lines->has_begun |= line->kind != LINE_NOTE;
    return ok;
}
