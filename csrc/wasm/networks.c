/* The expert's networks: loading them, and learning one as Python's expert does. Whatever makes
 * something gives NULL if there is no memory. */
#include <stdlib.h>
#include <string.h>

#include "engine/net/generalist.h"
#include "engine/train/first_use.h"
#include "reply.h"

/* Once it is loaded. Every blend borrows the common rows of `lender`. */
static Generalist *generalist;
static Network *lender;

static Trainer *trainer;
static uint64_t positions;

Network *ENTRY(network_new)(const int16_t *weights, size_t count) {
    if (count != CLASSIC_WEIGHTS && count != GENERAL_WEIGHTS) return NULL;
    return network_new(count == GENERAL_WEIGHTS ? GENERAL : CLASSIC, weights);
}

bool ENTRY(generalist_load)(const int16_t *weights) {
    if (!generalist && (generalist = malloc(sizeof *generalist)))
        memcpy(generalist, weights, sizeof *generalist);
    if (!lender) lender = network_new(GENERAL, weights);
    return generalist && lender;
}

Network *ENTRY(generalist_network)(const RuleFields *fields) {
    if (!generalist || !lender) return NULL;
    Rules rules = rules_compile(*fields);
    int16_t blend[RULE_WEIGHTS];
    generalist_blend(generalist, &rules, blend);
    return network_variant(lender, blend);
}

void ENTRY(learning_stop)(void) {
    trainer_free(trainer);
    trainer = NULL;
}

/* How many positions the expert learns these rules from. */
double ENTRY(first_use_positions)(const RuleFields *fields) {
    Rules rules = rules_compile(*fields);
    return (double)first_use_positions(&rules);
}

/* Begins a run of so many positions, and stops any other. */
bool ENTRY(learning_start)(const RuleFields *fields, double length) {
    trainer_free(trainer);
    trainer = NULL;
    int16_t *weights = generalist ? malloc(GENERAL_WEIGHTS * sizeof *weights) : NULL;
    if (!weights) return false;
    Rules rules = rules_compile(*fields);
    memcpy(weights, generalist->rows, sizeof generalist->rows);
    generalist_blend(generalist, &rules, weights + GENERAL_WEIGHTS - RULE_WEIGHTS);
    positions = (uint64_t)length;
    uint64_t luck = training_luck((const uint8_t *)FIRST_USE_SEED, sizeof FIRST_USE_SEED - 1);
    trainer = trainer_new(&rules, GENERAL, weights,
                          (TrainingPlan){positions, (float)USUAL_LEARNING_RATE, luck});
    free(weights);
    return trainer != NULL;
}

/* Does one wave of the run. Gives the share that is done, which is 1 only at the end; or -1 if
 * there is no memory. */
double ENTRY(learning_step)(void) {
    if (trainer_next_wave(trainer) == WAVE_NONE) return 1;
    if (trainer_work(trainer, &NEVER_STOP) != STATUS_OK) return -1;
    return (double)trainer_done(trainer) / (double)(positions + 1);
}

size_t ENTRY(learned_count)(void) { return GENERAL_WEIGHTS; }

/* The run's weights so far, for the caller to release. */
int16_t *ENTRY(learned_weights)(void) {
    int16_t *weights = malloc(GENERAL_WEIGHTS * sizeof *weights);
    if (!weights || trainer_weights(trainer, weights)) return weights;
    free(weights);
    return NULL;
}
