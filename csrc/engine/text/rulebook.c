#include "rulebook.h"

static const struct {
    const char *heading, *participle, *effect;
} HITS[] = {
    [HIT_SWAP] = {"Swaps", "swapped", "the two change places"},
    [HIT_START] = {"Hits", "hit", "it starts again, on the lowest empty house"},
    [HIT_REMOVE] = {"Captures", "captured", "it is captured: it leaves the game"},
};

/* Of a piece in the water. */
static const char *const FATES[] = {
    [WATER_REBIRTH] = "goes back to Rebirth.",
    [WATER_START] = "starts again, on the lowest empty house.",
    [WATER_CHOICE] = "stays, and none of your others may move. A 4 bears it off. With any other "
                     "roll, take it to Rebirth or pass and try again; you earn no extra throw. The "
                     "water holds one piece, which cannot be hit.",
    [WATER_THROW] = "waits, and cannot be hit, while your others play on. A 1, 2 or 3 can take it "
                    "to Rebirth, and a 4 bears it off. If the water is taken, a piece that falls "
                    "goes straight to Rebirth.",
};

#define RULE(name) (rules->fields.of[FIELD_##name])

/* Begins a sentence, after any earlier one. */
__attribute__((format(printf, 2, 3))) static void say(Text *text, const char *format, ...) {
    if (text->size) text_add(text, " ");
    va_list values;
    va_start(values, format);
    text_add_values(text, format, values);
    va_end(values);
}

/* A sentence about any one of some houses or rolls; nothing if there are none. */
static void say_of_any(Text *text, const char *before, Houses numbers, const char *after) {
    if (!numbers) return;
    say(text, "%s ", before);
    text_add_numbers(text, numbers, " or ");
    text_add(text, " %s", after);
}

/* Which rolls bear a piece off from the house; nothing if none does. */
static void say_exit(Text *text, const Rules *rules, House house, const char *deed) {
    Houses rolls = 0;
    for (Roll roll = 1; roll <= MAX_ROLL; roll++)
        rolls |= houses_if(rules->exits[roll] & HOUSE(house), HOUSE(roll));
    if (rolls == rules->rolls) say(text, "Any roll %s", deed);
    else if (rolls)
        say(text, "A %d%s %s", rear_house(rolls), drop_rear(rolls) ? " or more" : "", deed);
}

static void the_aim(Text *text, const Rules *rules) {
    if (RULE(HIT) == HIT_REMOVE)
        say(text, "Bear your pieces off the end of the S-shaped track, and capture the enemy's. "
                  "The game ends when either side has none on the board. Whoever has lost fewer "
                  "wins; equal losses draw.");
    else
        say(text, "Be the first to bear %s off the end of the S-shaped track.",
            rules->pieces == 1 ? "your piece" : "all your pieces");
    if (rules->exit_locks)
        say(text, "None may leave while you have a piece on %d to %d.",
            rear_house(rules->exit_locks), front_house(rules->exit_locks));
}

static void the_throws(Text *text, const Rules *rules) {
    if (rules->dice == DICE_D4) say(text, "The die shows 1, 2, 3 or 4, with equal chances.");
    else say(text, "Count the light faces. A throw with no light face counts as %d.", rules->blank);
    say(text,
        "Move one piece forward by exactly that many houses, never onto a piece of your own.");
    say_of_any(text, "After a", RULE(AGAIN), "you throw again.");
    if (!RULE(AGAIN)) say(text, "No roll earns another throw.");
}

static void the_hits(Text *text, const Rules *rules) {
    say(text, "Land on an enemy piece and %s.", HITS[RULE(HIT)].effect);
    if (RULE(PROTECTION))
        say(text, "A piece with a friend on the next house, before or behind, cannot be %s.",
            HITS[RULE(HIT)].participle);
    say_of_any(text, "A piece on", rules->safe, "is safe.");
}

static void the_walls(Text *text, const Rules *rules) {
    if (!RULE(BLOCKADE)) return;
    say(text, "%u or more pieces in a row make a wall that the enemy cannot pass.", RULE(BLOCKADE));
    if (!RULE(END_BLOCKADE))
        say(text, "Pieces on %d to 30 do not count.", rules->holds_fallen ? WATER : WATER + 1);
}

static void moving_on(Text *text, const Rules *rules) {
    say_of_any(text, "If a piece of yours on", rules->must_leave,
               "can go forward, no piece elsewhere may move.");
}

static void the_last_houses(Text *text, const Rules *rules) {
    const char *falls =
        RULE(WATER) == WATER_NONE ? "falls back to 27, which must be empty" : "falls in the water";
    if (rules->victim_falls) say(text, "A piece that is hit on 28 to 30 %s.", falls);
    if (rules->mover_falls)
        say(text, "Land on any piece on 28 to 30, even your own, and it stays: the mover %s.",
            falls);
    if (rules->returning)
        say(text, "A piece on 28 to 30 gets one chance: if your next throw leaves it there, it "
                  "goes back to Rebirth.");
}

static void no_way_forward(Text *text, const Rules *rules) {
    if (rules->retreats)
        say(text,
            "With no move forward you must go backward, from any house up to %d%s. With no move "
            "either way you pass.",
            front_house(rules->retreats), RULE(BACKWARD_HITS) ? "" : ", onto an empty house");
    else say(text, "With no move forward you pass.");
    if (RULE(AGAIN) && !RULE(THROW_AFTER_PASS)) say(text, "A pass always ends your turn.");
}

/* What sets a house apart when its own rule is not in force. */
static void say_privileges(Text *text, const Rules *rules, House house) {
    bool is_safe = rules->safe & HOUSE(house), must_leave = rules->must_leave & HOUSE(house);
    if (is_safe || must_leave)
        say(text, "A piece here %s%s%s.", is_safe ? "is safe" : "",
            is_safe && must_leave ? " and " : "", must_leave ? "must move on" : "");
}

static void the_rebirth_house(Text *text, const Rules *rules) {
    bool from_water = RULE(WATER) == WATER_REBIRTH || RULE(WATER) == WATER_THROW;
    if (from_water || rules->returning)
        say(text, "A piece from %s%s%s starts again here, or on the nearest empty house before it.",
            from_water ? "the water" : "", from_water && rules->returning ? " or " : "",
            rules->returning ? "28 to 30" : "");
    if (RULE(WATER) == WATER_CHOICE)
        say(text, "A piece may leave the water for this house, if it is empty.");
    if (!text->size) say_privileges(text, rules, REBIRTH);
}

static void the_beauty_house(Text *text, const Rules *rules) {
    bool is_free = RULE(OVERSHOOT) == OVERSHOOT_FREE;
    if (is_free && !rules->bonuses && !((rules->safe | rules->must_leave) & HOUSE(BEAUTY))) return;
    switch (RULE(OVERSHOOT)) {
    case OVERSHOOT_FORBIDDEN: say(text, "Every piece must stop here."); break;
    case OVERSHOOT_STOP:
        say(text, "Every piece must stop here; from 25, any roll ends here.");
        break;
    case OVERSHOOT_WATER:
        say(text, "Every piece must stop here; one that overshoots %s.",
            RULE(WATER) == WATER_NONE ? "lands on 27" : "falls in the water");
        break;
    default: say(text, "No piece has to stop here."); say_privileges(text, rules, BEAUTY);
    }
    if (rules->bonuses) say(text, "Moving up to it earns another throw.");
    say_exit(text, rules, BEAUTY, is_free ? "then bears the piece off." : "then bears it off.");
}

static void the_water(Text *text, const Rules *rules) {
    if (RULE(WATER) == WATER_NONE) {
        say(text, "There is no water.");
        say_exit(text, rules, WATER, "bears the piece off. A smaller roll moves it on.");
    } else {
        say(text, "%s %s",
            RULE(OVERSHOOT) == OVERSHOOT_FREE ? "A piece that lands here"
                                              : "A 1 from 26 ends here, and the piece",
            FATES[RULE(WATER)]);
    }
}

static void an_end_house(Text *text, const Rules *rules, House house) {
    say_exit(text, rules, house, "bears the piece off.");
    if (rules->walks[1] & HOUSE(house)) say(text, "A smaller roll moves it on.");
}

/* Begins a paragraph, in the place of the last one if that stayed empty. */
static Text *begin(Rulebook *book, House house, const char *heading) {
    const Text *last = book->count ? &book->paragraphs[book->count - 1].words : NULL;
    if (!last || last->size || last->is_out_of_memory) book->count++;
    Paragraph *paragraph = &book->paragraphs[book->count - 1];
    *paragraph = (Paragraph){house, heading};
    return &paragraph->words;
}

bool rulebook_write(Rulebook *book, const Rules *rules) {
    book->count = 0;
    the_aim(begin(book, NO_HOUSE, "The aim"), rules);
    the_throws(begin(book, NO_HOUSE, rules->dice == DICE_D4 ? "The die" : "The sticks"), rules);
    the_hits(begin(book, NO_HOUSE, HITS[RULE(HIT)].heading), rules);
    the_walls(begin(book, NO_HOUSE, "Walls"), rules);
    moving_on(begin(book, NO_HOUSE, "Moving on"), rules);
    the_last_houses(begin(book, NO_HOUSE, "The last three houses"), rules);
    no_way_forward(begin(book, NO_HOUSE, "No way forward"), rules);
    the_rebirth_house(begin(book, REBIRTH, "Rebirth"), rules);
    the_beauty_house(begin(book, BEAUTY, "Beauty"), rules);
    the_water(begin(book, WATER, RULE(WATER) == WATER_NONE ? "Dry land" : "The Water"), rules);
    an_end_house(begin(book, 28, "Three Truths"), rules, 28);
    an_end_house(begin(book, 29, "Re-Atum"), rules, 29);
    an_end_house(begin(book, LAST_HOUSE, "The last house"), rules, LAST_HOUSE);
    for (int i = 0; i < book->count; i++)
        if (book->paragraphs[i].words.is_out_of_memory) return false;
    return true;
}

void rulebook_free(Rulebook *book) {
    while (book->count > 0) text_free(&book->paragraphs[--book->count].words);
}

void describe_rules(Text *text, const Rules *rules) {
    Rulebook book;
    text->is_out_of_memory |= !rulebook_write(&book, rules);
    text_add(text,
             "The board: Light and dark have %d piece%s each, on one track of houses from 1 to 30.",
             rules->pieces, rules->pieces > 1 ? "s" : "");
    for (const Paragraph *each = book.paragraphs; each < book.paragraphs + book.count; each++) {
        if (each->house) text_add(text, "\nHouse %d (%s): ", each->house, each->heading);
        else text_add(text, "\n%s: ", each->heading);
        text_add_slice(text, text_slice(&each->words));
    }
    rulebook_free(&book);
}
