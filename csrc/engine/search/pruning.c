#include "pruning.h"

/* What is known of a move. */
typedef struct {
    float bound;              /* the most that it can be worth to the mover */
    Choice *replies;          /* for each roll's place, with the moves that are not yet searched */
    float least[ROLL_PLACES]; /* what each roll is worth to the enemy, at least */
    int open;                 /* for the last so many places that may not be its value */
} Branch;

static void update_bound(const Rules *rules, Branch *branch) {
    branch->bound = 1 - average_over_rolls(GENERAL, rules, branch->least);
}

/* Takes from each reply the move that a shallower search likes best, and searches that in full. */
static Status probe(const Search *search, Choice *replies, size_t count, int depth, float *values) {
    Choice probes[MAX_PIECES * ROLL_PLACES];
    Status status = search_choices(search, replies, count, depth - 1);
    for (size_t i = 0; status == STATUS_OK && i < count; i++) {
        probes[i] = replies[i];
        Houses *left = &replies[i].options.sources;
        probes[i].options.sources = houses_if(*left, HOUSE(best_action(&replies[i])));
        *left ^= probes[i].options.sources;
    }
    if (status == STATUS_OK) status = search_choices(search, probes, count, depth);
    for (size_t i = 0; status == STATUS_OK && i < count; i++) values[i] = probes[i].values[0];
    return status;
}

/* Starts a branch for each of the choice's moves. `replies` is room for theirs. A move that ends
 * the game, or keeps the throw, has no replies and is searched in full. */
static Status open_branches(const Search *search, const Choice *choice, int depth, Branch *branches,
                            Choice *replies) {
    const Rules *rules = search->rules;
    int places = place_count(GENERAL, rules);
    Choice unanswered = *choice, *reply = replies;
    Branch *end = branches;
    for (Houses left = legal_actions(choice->options); left; left = drop_rear(left)) {
        Position after = position_after(rules, choice->position, first_piece(GENERAL, left),
                                        choice->options.step);
        bool is_answered = after.turn != choice->position.turn && !position_is_over(after);
        *end++ = (Branch){.replies = reply, .open = is_answered ? places : 0};
        if (!is_answered) continue;
        unanswered.options.sources &= ~rear_only(left);
        for (int place = 1; place <= places; place++, reply++) {
            reply->position = after;
            reply->options =
                legal_options(rules, after.board, roll_at_place(GENERAL, rules, place));
        }
    }
    float probed[MAX_PIECES * ROLL_PLACES];
    Status status = probe(search, replies, (size_t)(reply - replies), depth - 1, probed);
    if (status == STATUS_OK && reply - replies < (end - branches) * places)
        status = search_choices(search, &unanswered, 1, depth);
    const float *exact = unanswered.values;
    for (Branch *branch = branches; status == STATUS_OK && branch < end; branch++) {
        for (int i = 0; i < branch->open; i++)
            branch->least[i] = probed[branch->replies - replies + i];
        if (branch->open) update_bound(rules, branch);
        else branch->bound = *exact++;
    }
    return status;
}

/* Raises `best` to the value of the choice's best move, if that is more. */
static Status find_best(const Search *search, Choice *choice, int depth, float *best) {
    if (depth < LEAST_PRUNED_DEPTH) {
        Status status = search_choices(search, choice, 1, depth);
        if (status == STATUS_OK && best_value(choice) > *best) *best = best_value(choice);
        return status;
    }
    int count = move_count(choice);
    Branch branches[MAX_PIECES];
    Choice replies[MAX_PIECES * ROLL_PLACES];
    Status status = open_branches(search, choice, depth, branches, replies);
    while (status == STATUS_OK) {
        Branch *top = branches;
        for (Branch *branch = branches + 1; branch < branches + count; branch++)
            if (branch->bound > top->bound) top = branch;
        if (top->bound <= *best) break;
        if (!top->open) {
            *best = top->bound;
            break;
        }
        int i = place_count(GENERAL, search->rules) - top->open--;
        if (top->replies[i].options.sources)
            status = find_best(search, &top->replies[i], depth - 1, &top->least[i]);
        update_bound(search->rules, top);
    }
    for (int i = 0; i < count; i++) choice->values[i] = branches[i].bound;
    return status;
}

Status search_with_pruning(const Search *search, Choice *choices, size_t count, int depth) {
    Status status = STATUS_OK;
    for (size_t i = 0; status == STATUS_OK && i < count; i++)
        status = find_best(search, &choices[i], depth, &(float){-1});
    return status;
}
