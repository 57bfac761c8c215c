/* Reasons and rollouts. `network` is the expert's for these rules, and each move is a legal one. */
#include <stdlib.h>

#include "engine/analysis/reasons.h"
#include "engine/analysis/rollout.h"
#include "engine/net/network.h"
#include "reply.h"

/* {"words": all that is to be said, "reasons": [{"kind", "words"}]} */
const char *ENTRY(reasons)(const RuleFields *fields, const Network *network, const char *text,
                           Roll roll, House better, House worse) {
    Rules rules = rules_compile(*fields);
    Position position = position_from(&rules, text);
    Options options = legal_options(&rules, position.board, roll);
    Rivals rivals = {position, move_of(&rules, position.board, options, better),
                     move_of(&rules, position.board, options, worse)};
    Search search = {&rules, &network->evaluator, &NEVER_STOP};
    Causes causes;
    if (find_causes(&search, &rivals, false, &causes) != STATUS_OK)
        return reply_error("out of memory");

    Text words = {0};
    write_reasons(&words, &rules, &rivals, &causes);
    reply("{\"words\":");
    reply_text(&words);
    reply_more("\"reasons\":[");
    for (const Cause *cause = causes.of; cause < causes.of + causes.count; cause++) {
        reply_more("{\"kind\":\"%s\",\"words\":", mistake_kind(&rules, &rivals, cause));
        write_reason(&words, &rules, &rivals, cause);
        reply_text(&words);
        reply_close('}');
        reply_more(",");
    }
    reply_close(']');
    return reply_more("}");
}

typedef struct {
    Player player;
    Agent agent;
} AgentPlayer;

static Status choose(Player *self, const Rules *rules, Turn *const *turns, size_t count,
                     uint8_t *actions, Stop *stop) {
    return agent_choose(&((AgentPlayer *)self)->agent, rules, turns, count, actions, stop);
}

/* The scores of a side in a range of a rollout's games, which the expert plays and judges with no
 * search. */
const char *ENTRY(roll_out)(const RuleFields *fields, const Network *network, const char *text,
                            Side side, const uint8_t *seed, size_t seed_size, uint32_t first,
                            uint32_t count) {
    Rules rules = rules_compile(*fields);
    AgentPlayer expert = {{choose}, {&network->evaluator}};
    Rollout rollout = {.setup = {&rules, position_from(&rules, text), false, DEFAULT_MAX_PLIES},
                       .side = side,
                       .player = &expert.player,
                       .judge = &expert.agent,
                       .key = rollout_key(seed, seed_size),
                       .first_game = first,
                       .count = count,
                       .scores = calloc(count, sizeof(double))};
    bool ok = rollout.scores && rollout_play(&rollout, &NEVER_STOP) == STATUS_OK;
    reply("[");
    for (uint32_t i = 0; ok && i < count; i++) reply_more("%.17g,", rollout.scores[i]);
    free(rollout.scores);
    return ok ? reply_close(']') : reply_error("out of memory");
}

const char *ENTRY(estimate)(const double *scores, size_t count) {
    Estimate found = rollout_estimate(scores, count, 0);
    return reply("{\"value\":%.17g,\"low\":%.17g,\"high\":%.17g}", found.mean, found.low,
                 found.high);
}
