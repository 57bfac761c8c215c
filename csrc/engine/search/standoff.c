#include "standoff.h"

#include <math.h>

/* A standoff is this near to even, and its rolls differ by less than FLAT. In games that end by
 * themselves, about one choice in a thousand looks like that. */
static const float NEAR_EVEN = 0.015F, FLAT = 0.001F;

/* The most that a move which plays on may cost. */
static const float CONTEMPT = 0.005F;

static Status find_if_flat(const Search *search, int depth, Position position, bool *is_flat) {
    const Rules *rules = search->rules;
    float least = 1, most = 0;
    Status status = STATUS_OK;
    *is_flat = true;
    for (int place = 1; *is_flat && place <= place_count(GENERAL, rules); place++) {
        Roll roll = roll_at_place(GENERAL, rules, place);
        Choice choice = {position, legal_options(rules, position.board, roll)};
        status = search_choices(search, &choice, 1, depth);
        float best = best_value(&choice);
        if (best < least) least = best;
        if (best > most) most = best;
        *is_flat = status == STATUS_OK && most - least < FLAT;
    }
    return status;
}

Status leave_standoff(const Search *search, int depth, const Evaluator *racer, const Choice *choice,
                      House *action) {
    float best = best_value(choice);
    if (fabsf(best - 0.5F) >= NEAR_EVEN) return STATUS_OK;
    Choice close = *choice;
    const float *value = choice->values;
    for (Houses left = choice->options.sources; left; left = drop_rear(left))
        if (*value++ < best - CONTEMPT) close.options.sources ^= rear_only(left);
    if (!has_choice(close.options)) return STATUS_OK;

    Status status = search_choices(&(Search){search->rules, racer, search->stop}, &close, 1, 0);
    if (status != STATUS_OK || best_action(&close) == *action) return status;
    bool is_flat;
    status = find_if_flat(search, depth, choice->position, &is_flat);
    if (is_flat) *action = best_action(&close);
    return status;
}
