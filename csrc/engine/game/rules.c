#include "rules.h"

#include <string.h>

static bool has_trap(const uint32_t *field) {
    return field[FIELD_WATER] == WATER_CHOICE || field[FIELD_WATER] == WATER_THROW;
}

/* A move from 1-25 that would pass 26. */
static House overshoot_destination(const uint32_t *field, House source, House target) {
    switch (field[FIELD_OVERSHOOT]) {
    case OVERSHOOT_WATER: return WATER;
    case OVERSHOOT_STOP: return source == BEAUTY - 1 ? BEAUTY : NO_HOUSE;
    case OVERSHOOT_FREE: return target;
    default: return NO_HOUSE;
    }
}

static House forward_destination(const uint32_t *field, House source, Roll roll) {
    House target = source + roll;
    bool is_free = field[FIELD_END_HOUSES] == END_HOUSES_FREE;
    if (source < BEAUTY)
        return target <= BEAUTY ? target : overshoot_destination(field, source, target);
    if (source == WATER && field[FIELD_WATER] <= WATER_START) return NO_HOUSE;
    if (target == OFF) return OFF;
    if (source == WATER && has_trap(field))
        return target < OFF || field[FIELD_WATER] == WATER_CHOICE ? REBIRTH : NO_HOUSE;
    if (source == LAST_HOUSE && field[FIELD_EXIT_30] == EXIT_30_ANY) return OFF;
    if (target > OFF) return is_free ? OFF : NO_HOUSE;
    return source <= WATER || is_free || field[FIELD_END_HOUSES] == END_HOUSES_ADVANCE ? target
                                                                                       : NO_HOUSE;
}

static void compile_track(Rules *rules) {
    const uint32_t *field = rules->fields.of;
    for (Roll roll = 1; roll <= MAX_ROLL; roll++) {
        for (House source = 1; is_roll(rules, roll) && source <= LAST_HOUSE; source++) {
            House target = forward_destination(field, source, roll);
            bool overshoots = source < BEAUTY && field[FIELD_OVERSHOOT] == OVERSHOOT_WATER;
            bool falls = target == WATER && (overshoots || field[FIELD_WATER] != WATER_NONE);
            if (target == OFF) rules->exits[roll] |= HOUSE(source);
            else if (falls) rules->drowns[roll] |= HOUSE(source);
            else if (target == source + roll) rules->walks[roll] |= HOUSE(source);
            else if (source == WATER && target == REBIRTH) rules->rescues |= 1U << roll;
        }
    }
}

static void compile_hits(Rules *rules) {
    const uint32_t *field = rules->fields.of;
    rules->victim_falls = houses_if(field[FIELD_END_HIT] == END_HIT_VICTIM, END_HOUSES);
    rules->mover_falls = houses_if(field[FIELD_END_HIT] == END_HIT_MOVER, END_HOUSES);
    Houses usual = ALL_HOUSES & ~(rules->victim_falls | rules->mover_falls);
    rules->hit_swaps = houses_if(field[FIELD_HIT] == HIT_SWAP, usual);
    rules->hit_restarts = houses_if(field[FIELD_HIT] == HIT_START, usual);
    rules->hit_captures = houses_if(field[FIELD_HIT] == HIT_REMOVE, usual);
    rules->no_back_hit = houses_if(!field[FIELD_BACKWARD_HITS], ALL_HOUSES);
}

static void compile_water(Rules *rules) {
    Water water = rules->fields.of[FIELD_WATER];
    rules->fall_restarts = houses_if(water == WATER_START, ALL_HOUSES);
    rules->holds_fallen = houses_if(water >= WATER_NONE, HOUSE(WATER));
    rules->bars_falls = houses_if(water != WATER_THROW, rules->holds_fallen);
    rules->trap = houses_if(has_trap(rules->fields.of), HOUSE(WATER));
    rules->freezes = houses_if(water == WATER_CHOICE, HOUSE(WATER));
    /* Even a lone piece in the water has two moves: the rescue and the pass. */
    rules->most_moves = rules->pieces + (rules->freezes && rules->pieces == 1);
}

Rules rules_compile(RuleFields fields) {
    const uint32_t *field = fields.of;
    House last_retreat = field[FIELD_BACKWARD_FROM_26] ? BEAUTY : BEAUTY - 1;
    House last_wall = field[FIELD_END_BLOCKADE] ? LAST_HOUSE : BEAUTY;
    Rules rules = {
        .retreats = houses_if(field[FIELD_BACKWARD], HOUSE_RANGE(1, last_retreat)),
        .safe = field[FIELD_SAFE],
        .protectable = houses_if(field[FIELD_PROTECTION], ALL_HOUSES),
        .wall_houses = houses_if(field[FIELD_BLOCKADE], HOUSE_RANGE(1, last_wall)),
        .wall_reach = field[FIELD_BLOCKADE] ? (int)field[FIELD_BLOCKADE] - 1 : 0,
        .exit_locks = houses_if(field[FIELD_CLEAR_FIRST_ROW], HOUSE_RANGE(1, FIRST_ROW_END)) |
                      houses_if(field[FIELD_CLEAR_SECOND_ROW],
                                HOUSE_RANGE(FIRST_ROW_END + 1, SECOND_ROW_END)),
        .again = {field[FIELD_AGAIN], field[FIELD_THROW_AFTER_PASS] ? field[FIELD_AGAIN] : 0},
        .stops = houses_if(field[FIELD_OVERSHOOT] == OVERSHOOT_STOP, HOUSE(BEAUTY - 1)),
        .must_leave = field[FIELD_MUST_LEAVE],
        .bonuses = houses_if(field[FIELD_THROW_ON_26], HOUSE(BEAUTY)),
        .returning = houses_if(field[FIELD_END_HOUSES] == END_HOUSES_RETURN, END_HOUSES),
        .family = fields_family(&fields),
        .dice = field[FIELD_DICE],
        .blank = blank_roll(field[FIELD_DICE]),
        .rolls = dice_rolls(field[FIELD_DICE]),
        .pieces = (int)field[FIELD_PIECES],
        .fields = fields,
    };
    for (int left = 0; left <= MAX_PIECES; left++)
        rules.borne_off[left] = (float)(rules.pieces - left) / (float)rules.pieces;
    for (Faces faces = 0; faces < ROLL_ODDS_TOTAL; faces++) rules.odds[rules_roll(&rules, faces)]++;
    compile_track(&rules);
    compile_hits(&rules);
    compile_water(&rules);
    return rules;
}

bool rules_equal(const Rules *a, const Rules *b) {
    return memcmp(&a->fields, &b->fields, sizeof a->fields) == 0;
}

bool rules_play_alike(const Rules *a, const Rules *b) {
    return field_differences(&a->fields, &b->fields) == (a->pieces != b->pieces);
}

House rules_destination(const Rules *rules, House source, Roll roll) {
    return forward_destination(rules->fields.of, source, roll);
}
