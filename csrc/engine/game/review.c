#include "review.h"

#include <math.h>

const Band GRADES[GRADE_COUNT] = {{"blunder", 0.03}, {"mistake", 0.015}, {"inaccuracy", 0.005}};

const Band RATINGS[RATING_COUNT] = {
    {"Pharaoh", 0.0004}, {"Vizier", 0.0012}, {"Scribe", 0.0022}, {"Apprentice", 0.0032}, {"Novice"},
};

/* Light's value as `side` sees it, or the other way round. */
static double seen_by(Side side, double value) { return side == LIGHT ? value : 1 - value; }

Review review_game(const Game *game, double start_value, const Verdict *verdicts,
                   ReviewedPly *plies) {
    double light_value = seen_by(game_start(game).turn, start_value);
    Review review = {.start_value = light_value};
    for (size_t i = 0; i < game_ply_count(game); i++) {
        Side side = game_plies(game)[i].before.turn;
        bool was_chosen = game_was_chosen(game, i);
        double value = seen_by(side, light_value), played = verdicts[i].played;
        double best = was_chosen ? verdicts[i].best : played;
        light_value = seen_by(side, played);
        plies[i] = (ReviewedPly){value, best - value, best - played, light_value};
        review.totals[side].luck += plies[i].luck;
        review.totals[side].error += plies[i].error;
        review.totals[side].choices += was_chosen;
    }
    review.end_value = light_value;
    if (game->outcome == OUTCOME_RESIGN) {
        review.end_value = game->winner == LIGHT;
        review.totals[other_side(game->winner)].error += fabs(review.end_value - light_value);
    }
    return review;
}

const char *grade_of(double error) {
    for (int grade = 0; grade < GRADE_COUNT; grade++)
        if (error >= GRADES[grade].limit) return GRADES[grade].name;
    return NULL;
}

const char *rating_of(double error, int choices) {
    if (choices < FEWEST_RATED_CHOICES) return NULL;
    int rating = 0;
    while (rating < RATING_COUNT - 1 && error / choices > RATINGS[rating].limit) rating++;
    return RATINGS[rating].name;
}
