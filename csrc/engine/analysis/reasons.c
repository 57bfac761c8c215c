#include "reasons.h"

#include "engine/game/notation.h"
#include "engine/text/narration.h"

static const char *const FACT_KINDS[CAUSE_EVENT] = {
    [CAUSE_FALLS] = "A needless fall",
    [CAUSE_LOSES_PIECE] = "A piece left to go back",
    [CAUSE_CARRIES_ENEMY] = "Swapping the enemy forward",
    [CAUSE_FREES_HOUSE] = "Bearing off too soon",
    [CAUSE_SPENDS_SPARE] = "Bearing off too soon",
    [CAUSE_LEAVES_GATE] = "Leaving 26 too soon",
    [CAUSE_BREAKS_WALL] = "A wall broken",
    [CAUSE_SPLITS_PAIR] = "A piece left open",
    [CAUSE_WINS] = "A missed win",
    [CAUSE_RESCUES] = "Staying in the water",
    [CAUSE_STAYS] = "Leaving the water too soon",
    [CAUSE_TAKES_GATE] = "Not taking 26",
    [CAUSE_BUILDS_WALL] = "A wall not built",
    [CAUSE_MAKES_PAIR] = "A piece left open",
    [CAUSE_BEARS_OFF] = "Bearing off too late",
    [CAUSE_PASSES_GATE] = "Staying on 26 too long",
    [CAUSE_OVERTAKES] = "Getting stuck",
    [CAUSE_FALLS_EARLY] = "Too much fear of the water",
    [CAUSE_BRINGS_UP_REAR] = "Leaving the rear behind",
};

/* By Event: the kind of mistake if it is the mover's event, and what that side does. */
static const struct {
    const char *kind, *deed;
} EVENTS[EVENT_COUNT] = {
    [EVENT_HIT] = {"A threat given up"},
    [EVENT_GATE] = {"A poor approach to 26", "lands on 26"},
    [EVENT_OFF] = {"A slower way home", "bears a piece off"},
    [EVENT_RETURN] = {"Risking a return", "has a piece sent back from the last houses"},
    [EVENT_FALL] = {"Risking the water", "is forced into the water"},
    [EVENT_LEAVE] = {"Running out of spare moves", "is forced to leave 26"},
    [EVENT_BREAK] = {"Running out of spare moves", "is forced to break up its wall"},
    [EVENT_BLOCKED] = {"Getting stuck", "has a move barred by a wall"},
    [EVENT_RETREAT] = {"Getting stuck", "has to go backward"},
    [EVENT_PASS] = {"Getting stuck", "has to pass"},
};

static bool hit_is(const Rules *rules, const char *name) { return !strcmp(hit_name(rules), name); }

const char *mistake_kind(const Rules *rules, const Rivals *rivals, const Cause *cause) {
    if (!cause) return "No specific reason";
    if (cause->kind == CAUSE_HITS && rivals->worse.flags & MOVE_HIT) return "The wrong target";
    if (cause->kind == CAUSE_HITS && hit_is(rules, "swap")) return "A missed swap";
    if (cause->kind == CAUSE_HITS) return rules->hit_captures ? "A missed capture" : "A missed hit";
    if (cause->kind != CAUSE_EVENT) return FACT_KINDS[cause->kind];
    if (cause->side == rivals->position.turn) return EVENTS[cause->event].kind;
    return cause->event == EVENT_HIT ? "A piece left open" : "Easing the enemy's way";
}

/* "12-15", or "passing" */
static Phrase named(Move move) {
    Phrase name = {"passing"};
    if (move.source != NO_HOUSE) write_move(name_of(move), name.string);
    return name;
}
#define NAMED(move) named(move).string

/* Only what is certain shows as 0% or 100%. */
static int percent(float chance) {
    int rounded = (int)(100 * chance + 0.5F);
    if (rounded == 0) return chance > 0;
    return rounded == 100 && chance < 1 ? 99 : rounded;
}

/* "a 2 or 3", or "any roll" */
static void write_rolls(Text *text, const Rules *rules, unsigned rolls) {
    text_add(text, "%s", rolls == rules->rolls ? "any roll" : "a ");
    if (rolls != rules->rolls) text_add_numbers(text, rolls, " or ");
}

static void write_hit(Text *text, const Rules *rules, const Cause *cause) {
    const char *victim = SIDE_NAMES[other_side(cause->side)];
    bool swaps = hit_is(rules, "swap"), is_listed = house_count(cause->houses) <= 2;
    text_add(text, "%ss a %s piece%s", hit_name(rules), victim, swaps ? " back" : "");
    if (!is_listed) return;
    text_add(text, swaps ? " from " : " on ");
    text_add_numbers(text, cause->houses, " or ");
}

static void write_event(Text *text, const Rules *rules, const Rivals *rivals, const Cause *cause) {
    static const char *const COUNTS[MOST_THROWS_AHEAD + 1] = {[2] = "two", "three", "four"};
    Move move = cause->after_better ? rivals->better : rivals->worse;
    Move other = cause->after_better ? rivals->worse : rivals->better;
    bool is_again = cause->throws == 1 && cause->side == rivals->position.turn;
    text_add(text, "After %s, %s %s", NAMED(move), SIDE_NAMES[cause->side],
             is_again ? "throws again, and " : "");
    if (cause->event == EVENT_HIT) write_hit(text, rules, cause);
    else text_add(text, "%s", EVENTS[cause->event].deed);
    if (cause->throws > 1) {
        text_add(text, " within %s throws", COUNTS[cause->throws]);
    } else {
        text_add(text, " with ");
        write_rolls(text, rules, cause->rolls);
    }
    text_add(text, ": a chance of %d%%, against ", percent(cause->likely));
    if (cause->less > 0) text_add(text, "%d%%", percent(cause->less));
    else text_add(text, "none");
    text_add(text, " after %s.", NAMED(other));
}

/* The rolls that bear a piece off from a house, as bits. */
static unsigned exit_rolls(const Rules *rules, House house) {
    unsigned rolls = 0;
    for (Roll roll = 1; roll <= MAX_ROLL; roll++)
        if (is_roll(rules, roll) && rules->exits[roll] & HOUSE(house)) rolls |= 1U << roll;
    return rolls;
}

/* "2 dark pieces": the enemy's that are behind a house. */
static void write_enemies_behind(Text *text, Position position, Side mover, House house) {
    int count = house_count(position_side(position, other_side(mover)) & houses_behind(house));
    text_add(text, "%d %s piece%s", count, SIDE_NAMES[other_side(mover)], count == 1 ? "" : "s");
}

static void write_wall(Text *text, Position position, Side mover, Houses wall) {
    text_add(text, " on %d to %d, which has ", rear_house(wall), front_house(wall));
    write_enemies_behind(text, position, mover, rear_house(wall));
    text_add(text, " behind it");
}

static void write_leaving(Text *text, const Rules *rules, Position before, Move move) {
    if (HOUSE(move.target) & rules->returning && exit_rolls(rules, move.target) != rules->rolls) {
        text_add(text, "leaves 26 for %d, where the piece goes back unless %s's next roll is ",
                 move.target, SIDE_NAMES[before.turn]);
        write_rolls(text, rules, exit_rolls(rules, move.target));
    } else if (before.board.theirs & houses_behind(BEAUTY)) {
        text_add(text, "gives up 26, on which ");
        write_enemies_behind(text, before, before.turn, BEAUTY);
        text_add(text, " must still land");
    } else {
        text_add(text, "gives up the piece on 26, which is a spare move while it stays");
    }
}

static void write_fault(Text *text, const Rules *rules, const Rivals *rivals, const Cause *cause) {
    Position before = rivals->position;
    Move move = rivals->worse;
    Aftermath aftermath = aftermath_of(rules, before.board, move);
    text_add(text, "%s ", move.source == NO_HOUSE ? "Passing" : NAMED(move));
    switch (cause->kind) {
    case CAUSE_FALLS:
        if (move.target == WATER) text_add(text, "drops the piece onto 27");
        else text_add(text, "is a fall, which takes the piece back to %d", move.target);
        break;
    case CAUSE_LOSES_PIECE:
        for (int i = 0; i < aftermath.return_count; i++)
            if (aftermath.returns[i].source == rear_house(cause->houses))
                text_add(text, "leaves the piece on %d unplayed, so it goes back to %d",
                         aftermath.returns[i].source, aftermath.returns[i].target);
        break;
    case CAUSE_CARRIES_ENEMY:
        text_add(text, "carries the %s piece forward, from %d to %d",
                 SIDE_NAMES[other_side(before.turn)], move.target, aftermath.refuge);
        break;
    case CAUSE_FREES_HOUSE:
        text_add(text, "frees %d for %s, who wants to land there", move.source,
                 SIDE_NAMES[other_side(before.turn)]);
        break;
    case CAUSE_SPENDS_SPARE:
        text_add(text, "gives up a spare move: kept on %d, that piece can play ", move.source);
        write_rolls(text, rules, exit_rolls(rules, move.source));
        text_add(text, " later, when the other moves are bad");
        break;
    case CAUSE_LEAVES_GATE: write_leaving(text, rules, before, move); break;
    case CAUSE_BREAKS_WALL:
        text_add(text, "%s the wall",
                 blockade_pieces(rules, cause->houses ^ HOUSE(move.source)) ? "weakens" : "breaks");
        write_wall(text, before, before.turn, cause->houses);
        break;
    default:
        text_add(text, "parts pieces that protect each other, and leaves ");
        text_add_numbers(text, cause->houses, " and ");
        text_add(text, " open to a %s", hit_name(rules));
    }
    text_add(text, ".");
}

static void write_merit(Text *text, const Rules *rules, const Rivals *rivals, const Cause *cause) {
    Position before = rivals->position;
    Move move = rivals->better;
    Position after = position_play(rules, before, move);
    House refuge = aftermath_of(rules, before.board, move).refuge;
    const char *enemy = SIDE_NAMES[other_side(before.turn)];
    text_add(text, "%s ", move.source == NO_HOUSE ? "Passing" : NAMED(move));
    switch (cause->kind) {
    case CAUSE_WINS: text_add(text, "wins the game"); break;
    case CAUSE_RESCUES: text_add(text, "gets the piece out of the water"); break;
    case CAUSE_STAYS: text_add(text, "keeps the chance to bear off from the water with a 4"); break;
    case CAUSE_HITS:
        if (!refuge) text_add(text, "captures the %s piece on %d", enemy, move.target);
        else text_add(text, "sends the %s piece back from %d to %d", enemy, move.target, refuge);
        if (setback(rules, before.board, rivals->worse) > 0)
            text_add(text, "; it had come further than the one on %d", rivals->worse.target);
        break;
    case CAUSE_TAKES_GATE:
        text_add(text,
                 "takes 26 while the roll allows it: no piece gets home without landing there");
        break;
    case CAUSE_BUILDS_WALL:
        text_add(text, "makes a wall");
        write_wall(text, after, before.turn, cause->houses);
        break;
    case CAUSE_MAKES_PAIR:
        text_add(text, "puts pieces side by side on ");
        text_add_numbers(text, cause->houses, " and ");
        text_add(text, ", where they protect each other");
        break;
    case CAUSE_BEARS_OFF: text_add(text, "takes a piece home"); break;
    case CAUSE_PASSES_GATE:
        text_add(text, "gets the piece past 27, to where it can bear off with ");
        write_rolls(text, rules, exit_rolls(rules, move.target));
        break;
    case CAUSE_OVERTAKES:
        text_add(text, "gets past the protected %s piece%s on ", enemy,
                 drop_rear(cause->houses) ? "s" : "");
        text_add_numbers(text, cause->houses, " and ");
        break;
    case CAUSE_FALLS_EARLY:
        text_add(text, "is a fall, but that is cheap while %d other pieces are still on 1 to 20",
                 house_count(cause->houses));
        break;
    default: text_add(text, "brings up the rear piece, and the game lasts until that one is home");
    }
    text_add(text, ".");
}

void write_reason(Text *text, const Rules *rules, const Rivals *rivals, const Cause *cause) {
    if (cause->kind == CAUSE_EVENT) write_event(text, rules, rivals, cause);
    else (cause->kind < CAUSE_WINS ? write_fault : write_merit)(text, rules, rivals, cause);
}

void write_reasons(Text *text, const Rules *rules, const Rivals *rivals, const Causes *causes) {
    if (!causes->count)
        text_add(text, "No one tactic or habit accounts for the gap between %s and %s.",
                 NAMED(rivals->better), NAMED(rivals->worse));
    for (int i = 0; i < causes->count; i++) {
        if (i) text_add(text, " ");
        write_reason(text, rules, rivals, &causes->of[i]);
    }
}
