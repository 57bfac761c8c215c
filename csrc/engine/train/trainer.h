/* Trains a network for one set of rules.
 *
 * A run is cut into rounds. In each, the network first plays itself, and then learns from those
 * games in steps. All the work comes in waves of tasks that do not depend on each other, so the
 * weights are the same however many threads share them:
 *
 *     while (trainer_next_wave(trainer) != WAVE_NONE) trainer_work(trainer, stop);
 */
#ifndef SENET_TRAINER_H
#define SENET_TRAINER_H

#include "engine/net/network.h"
#include "selfplay.h"

/* With the first weights and the rules, all that decides the result. */
typedef struct {
    uint64_t positions; /* how many to learn from */
    float rate;         /* the highest; it falls to 0 */
    uint64_t luck;

    /* The most pieces that a teacher can value; 0 if there is none. If the rules have more, half of
     * the games are small ones for the teacher. */
    int teacher_pieces;
    bool long_rounds; /* for a teacher that is slow to begin on a round, as a huge table is */
} TrainingPlan;

#define USUAL_LEARNING_RATE 0.002

uint64_t training_luck(const uint8_t *seed, size_t size);

typedef struct Trainer Trainer;

/* From a network's weights, as network_new takes them. It must be able to read the rules. NULL if
 * there is no memory. */
Trainer *trainer_new(const Rules *rules, Family family, const int16_t *weights, TrainingPlan plan);
void trainer_free(Trainer *trainer);

typedef enum {
    WAVE_NONE,     /* the run is over */
    WAVE_REST,     /* no tasks: it is between rounds, and its state is whole */
    WAVE_PLAY,     /* self-play */
    WAVE_TEACH,    /* no tasks: the caller fills in the values of trainer_questions */
    WAVE_GRADIENT, /* these two make a step */
    WAVE_UPDATE,
} Wave;

/* Call it alone, once the last wave's tasks are done. A new trainer is at WAVE_REST. */
Wave trainer_next_wave(Trainer *trainer);

/* Does the wave's tasks until none is left to begin. Threads may call at once.
 * After a failure the trainer can only be freed. */
Status trainer_work(Trainer *trainer, Stop *stop);

/* The positions that it has learned from. */
uint64_t trainer_done(const Trainer *trainer);

/* At WAVE_TEACH, the examples that wait for a teacher's values, and how many. */
size_t trainer_questions(const Trainer *trainer, Examples *examples);

/* The network's weights. False if they are not finite. */
bool trainer_weights(const Trainer *trainer, int16_t *weights);

/* All that changes from round to round, for a checkpoint: the rows and the dense layers in floats,
 * the rows' moments, a Soap, the Actors, and the positions and steps so far as two uint64_t. */
enum { TRAINER_PARTS = 6 };

typedef struct {
    void *memory;
    size_t size;
} TrainerPart;

void trainer_parts(Trainer *trainer, TrainerPart parts[TRAINER_PARTS]);

/* Goes on from whatever has been written into the parts at WAVE_REST. Any bytes are safe. */
void trainer_resume(Trainer *trainer);

#endif
