#include "rules.h"

#include <string.h>

#include "sticks.h"

static House forward_destination(const uint32_t *field, House source, Roll roll) {
    House target = source + roll;
    if (source == WATER) return NO_HOUSE;
    if (source == BEAUTY || target <= BEAUTY || target == OFF) return target;
    if (source < BEAUTY) return field[FIELD_OVERSHOOT] == OVERSHOOT_WATER ? WATER : NO_HOUSE;
    if (source == LAST_HOUSE && field[FIELD_EXIT_30] == EXIT_30_ANY) return OFF;
    return target < OFF && field[FIELD_END_HOUSES] == END_HOUSES_ADVANCE ? target : NO_HOUSE;
}

Rules rules_compile(RuleFields fields) {
    const uint32_t *field = fields.of;
    House last_retreat = field[FIELD_BACKWARD_FROM_26] ? BEAUTY : BEAUTY - 1;
    House last_wall = field[FIELD_END_BLOCKADE] ? LAST_HOUSE : BEAUTY;
    Rules rules = {
        .retreats = houses_if(field[FIELD_BACKWARD], HOUSE_RANGE(1, last_retreat)),
        .safe = field[FIELD_SAFE],
        .protectable = houses_if(field[FIELD_PROTECTION], DRY_HOUSES),
        .wall_houses = houses_if(field[FIELD_BLOCKADE], HOUSE_RANGE(1, last_wall)),
        .wall_reach = field[FIELD_BLOCKADE] ? (int)field[FIELD_BLOCKADE] - 1 : 0,
        .exit_locks = houses_if(field[FIELD_CLEAR_FIRST_ROW], HOUSE_RANGE(1, FIRST_ROW_END)),
        .again = {EXTRA_THROW_ROLLS, field[FIELD_THROW_AFTER_PASS] ? EXTRA_THROW_ROLLS : 0},
        .pieces = (int)field[FIELD_PIECES],
        .fields = fields,
    };
    for (int left = 0; left <= MAX_PIECES; left++)
        rules.borne_off[left] = (float)(rules.pieces - left) / (float)rules.pieces;
    for (Roll roll = 1; roll <= MAX_ROLL; roll++) {
        for (House source = 1; source <= LAST_HOUSE; source++) {
            House target = forward_destination(field, source, roll);
            if (target == WATER) rules.drowns[roll] |= HOUSE(source);
            else if (target == OFF) rules.exits[roll] |= HOUSE(source);
            else if (target != NO_HOUSE) rules.walks[roll] |= HOUSE(source);
        }
    }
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
