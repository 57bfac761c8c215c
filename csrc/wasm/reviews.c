/* A review's sums and grades. A grade or a rating that is not earned is empty. */
#include <stdlib.h>

#include "engine/game/review.h"
#include "engine/text/record_reader.h"
#include "reply.h"

static const char *or_empty(const char *name) { return name ? name : ""; }

/* The record is one that the engine wrote, and there is a verdict for each of its plies. */
const char *ENTRY(review)(const char *text, double start_value, const Verdict *verdicts) {
    Record record = {0};
    if (!read_record(slice_of(text), &record, &(RecordFault){0}, &NEVER_STOP)) abort();
    size_t count = game_ply_count(&record.game);
    ReviewedPly *plies = calloc(count + 1, sizeof *plies);
    if (!plies) abort();
    Review review = review_game(&record.game, start_value, verdicts, plies);
    record_free(&record);
    reply("{\"startValue\":%.17g,\"endValue\":%.17g,\"plies\":[", review.start_value,
          review.end_value);
    for (const ReviewedPly *ply = plies; ply < plies + count; ply++)
        reply_more("{\"luck\":%.17g,\"error\":%.17g,\"lightValue\":%.17g,\"grade\":\"%s\"},",
                   ply->luck, ply->error, ply->light_value, or_empty(grade_of(ply->error)));
    free(plies);
    reply_close(']');
    reply_more(",\"totals\":[");
    for (const ReviewTotals *sums = review.totals; sums <= review.totals + DARK; sums++)
        reply_more("{\"luck\":%.17g,\"error\":%.17g,\"choices\":%d,\"rating\":\"%s\"},", sums->luck,
                   sums->error, sums->choices, or_empty(rating_of(sums->error, sums->choices)));
    reply_close(']');
    return reply_close('}');
}

const char *ENTRY(grade)(double error) { return reply("\"%s\"", or_empty(grade_of(error))); }

static void reply_bands(const char *name, const Band *bands, int count) {
    reply_more(",\"%s\":[", name);
    for (int i = 0; i < count; i++)
        reply_more("{\"name\":\"%s\",\"limit\":%g},", bands[i].name, bands[i].limit);
    reply_close(']');
}

const char *ENTRY(review_scale)(void) {
    reply("{\"fewestRated\":%d", FEWEST_RATED_CHOICES);
    reply_bands("grades", GRADES, GRADE_COUNT);
    reply_bands("ratings", RATINGS, RATING_COUNT);
    return reply_close('}');
}
