#include "trainer.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

#include "backprop.h"
#include "engine/base/memory.h"
#include "engine/game/rng.h"
#include "engine/search/heuristic.h"
#include "soap.h"

enum {
    ACTORS = 32,
    ROUND = 1 << 13, /* short, as the network improves its own targets only once a round */
    FIRST_LONG_ROUND = 1 << 19,
    LONGEST_ROUND = 1 << 24,
    ROW_TASKS = 16,
    WARM_UP_STEPS = 30,
};

/* At first errors must travel far back through a game. At the end that would only add noise. */
static const float FIRST_LAMBDA = 0.95F, LAST_LAMBDA = 0.3F;

struct Trainer {
    Rules rules;
    TrainingPlan plan;
    Heuristic partner;
    uint32_t patience;
    size_t row_count;
    Shard *shards[SHARDS];

    /* What lasts from round to round. The network has the rounded rows and the dense layers. */
    Network *network;
    LearningRows rows;
    Soap soap;
    Actor actors[ACTORS];
    struct {
        uint64_t positions, steps;
    } done;

    /* The round. Each actor has a share of the examples, and of the room for siblings. */
    uint32_t share, sibling_counts[ACTORS];
    Examples examples;
    Siblings *siblings;
    uint32_t *order; /* of the siblings, shuffled */
    size_t plies, step, steps;

    Wave wave;
    size_t tasks;
    atomic_size_t begun;
};

uint64_t training_luck(const uint8_t *seed, size_t size) {
    return word_from_bytes(key_from_seed(seed, size, "training").bytes);
}

/* Each actor's share of the round that begins after `done` positions. */
static uint32_t share_after(const TrainingPlan *plan, uint64_t done) {
    uint64_t size = ROUND, left = plan->positions - done;
    if (plan->long_rounds) size = 3 * done < FIRST_LONG_ROUND ? FIRST_LONG_ROUND : 3 * done;
    if (size > LONGEST_ROUND) size = LONGEST_ROUND;
    return (uint32_t)(((size < left ? size : left) + ACTORS - 1) / ACTORS);
}

static bool allocate(Trainer *self) {
    size_t room = self->plan.long_rounds ? LONGEST_ROUND : ROUND;
    if (room > self->plan.positions + ACTORS) room = (size_t)self->plan.positions + ACTORS;
    bool ok =
        (self->rows.exact = aligned_new(64, self->row_count * sizeof(float[NETWORK_WIDTH]))) &&
        (self->rows.moments = calloc(self->row_count, sizeof(Moment))) &&
        (self->examples.boards = malloc(room * sizeof(Board))) &&
        (self->examples.turn_states = malloc(room * sizeof(TurnState))) &&
        (self->examples.values = malloc(room * sizeof(float))) &&
        (self->siblings = malloc(room * sizeof(Siblings))) &&
        (self->order = malloc(room * sizeof(uint32_t)));
    for (size_t i = 0; ok && i < SHARDS; i++) ok = (self->shards[i] = shard_new()) != NULL;
    return ok;
}

Trainer *trainer_new(const Rules *rules, Family family, const int16_t *weights, TrainingPlan plan) {
    Trainer *self = calloc(1, sizeof *self);
    if (!self) return NULL;
    self->rules = *rules;
    self->plan = plan;
    heuristic_init(&self->partner, &NORMAL_WEIGHTS);
    self->patience = patience_under(rules, &self->partner.evaluator);
    self->row_count = all_rows(family);
    self->wave = WAVE_REST;
    if (!(self->network = network_new(family, weights)) || !allocate(self)) {
        trainer_free(self);
        return NULL;
    }
    self->rows.rounded = self->network->kept;
    for (size_t i = 0; i < self->row_count * NETWORK_WIDTH; i++)
        self->rows.exact[i] = (float)weights[i] / ROW_ONE;
    return self;
}

void trainer_free(Trainer *trainer) {
    if (!trainer) return;
    for (size_t i = 0; i < SHARDS; i++) aligned_free(trainer->shards[i]);
    aligned_free(trainer->network);
    aligned_free(trainer->rows.exact);
    free(trainer->rows.moments);
    free(trainer->examples.boards);
    free(trainer->examples.turn_states);
    free(trainer->examples.values);
    free(trainer->siblings);
    free(trainer->order);
    free(trainer);
}

/* They are the first. */
static size_t taught_actors(const Trainer *self) {
    if (!self->plan.teacher_pieces) return 0;
    return self->plan.teacher_pieces < self->rules.pieces ? ACTORS / 2 : ACTORS;
}

/* For one actor in this round, or with ACTORS for the shuffle. */
static uint64_t round_luck(const Trainer *self, size_t actor) {
    return scramble(scramble(self->plan.luck + self->done.positions * LUCK_STEP) + actor);
}

static Status play_share(Trainer *self, size_t actor, Stop *stop) {
    float spent = (float)((double)self->done.positions / (double)self->plan.positions);
    SelfPlay play = {{&self->rules, &self->network->evaluator, stop},
                     self->rules.pieces,
                     actor < taught_actors(self),
                     self->patience,
                     FIRST_LAMBDA + (LAST_LAMBDA - FIRST_LAMBDA) * spent * spent,
                     &self->partner.evaluator};
    if (play.is_taught && self->plan.teacher_pieces < play.pieces)
        play.pieces = self->plan.teacher_pieces;
    uint32_t first = (uint32_t)actor * self->share;
    // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): a wave of play has ACTORS tasks
    Actor own = self->actors[actor]; /* or the threads would share cache lines */
    Status status =
        self_play(&play, &own, round_luck(self, actor), self->examples, first, first + self->share,
                  self->siblings + first, &self->sibling_counts[actor]);
    self->actors[actor] = own;
    return status;
}

static void shuffle_plies(Trainer *self) {
    uint64_t luck = round_luck(self, ACTORS);
    uint32_t count = 0;
    for (uint32_t actor = 0; actor < ACTORS; actor++) {
        for (uint32_t i = 0; i < self->sibling_counts[actor]; i++, count++) {
            uint32_t place = random_below(scramble(luck += LUCK_STEP), count + 1);
            if (place < count) self->order[count] = self->order[place];
            self->order[place] = actor * self->share + i;
        }
    }
    self->plies = count;
    self->steps = (count + SHARDS * SHARD_PLIES - 1) / (SHARDS * SHARD_PLIES);
    self->step = 0;
}

static void backpropagate(Trainer *self, size_t shard) {
    uint64_t number = (uint64_t)self->step * SHARDS + shard,
             shards = (uint64_t)self->steps * SHARDS;
    size_t first = (size_t)(number * self->plies / shards);
    size_t stop = (size_t)((number + 1) * self->plies / shards);
    shard_backpropagate(self->shards[shard], self->network, &self->rules, self->examples,
                        self->siblings, self->order + first, stop - first);
}

uint64_t trainer_done(const Trainer *trainer) {
    uint64_t done = trainer->done.positions;
    if (trainer->wave >= WAVE_GRADIENT)
        done += (uint64_t)ACTORS * trainer->share * trainer->step / trainer->steps;
    return done < trainer->plan.positions ? done : trainer->plan.positions;
}

static void update(Trainer *self, size_t task) {
    uint64_t step = self->done.steps + 1;
    double left = 1 - (double)trainer_done(self) / (double)self->plan.positions;
    float rate = self->plan.rate * (float)left * fminf(1, (float)step / WARM_UP_STEPS);
    if (task < DENSE_LAYERS) {
        const Dense *gradients[SHARDS];
        for (size_t i = 0; i < SHARDS; i++) gradients[i] = shard_dense_gradient(self->shards[i]);
        soap_step(&self->soap, (int)task, gradients, SHARDS, step, rate, &self->network->dense);
        return;
    }
    task -= DENSE_LAYERS;
    rows_step(self->rows, task * self->row_count / ROW_TASKS,
              (task + 1) * self->row_count / ROW_TASKS, self->shards, rate);
}

static Wave begin_wave(Trainer *self, Wave wave, size_t tasks) {
    self->tasks = tasks;
    self->begun = 0;
    return self->wave = wave;
}

Wave trainer_next_wave(Trainer *trainer) {
    switch (trainer->wave) {
    case WAVE_NONE: return WAVE_NONE;
    case WAVE_REST:
        if (trainer->done.positions >= trainer->plan.positions)
            return begin_wave(trainer, WAVE_NONE, 0);
        trainer->share = share_after(&trainer->plan, trainer->done.positions);
        return begin_wave(trainer, WAVE_PLAY, ACTORS);
    case WAVE_PLAY:
        shuffle_plies(trainer);
        if (taught_actors(trainer)) return begin_wave(trainer, WAVE_TEACH, 0);
        break;
    case WAVE_TEACH: break;
    case WAVE_GRADIENT: return begin_wave(trainer, WAVE_UPDATE, DENSE_LAYERS + ROW_TASKS);
    case WAVE_UPDATE:
        trainer->done.steps++;
        if (++trainer->step < trainer->steps) break;
        trainer->done.positions += (uint64_t)ACTORS * trainer->share;
        return begin_wave(trainer, WAVE_REST, 0);
    }
    return begin_wave(trainer, WAVE_GRADIENT, SHARDS);
}

Status trainer_work(Trainer *trainer, Stop *stop) {
    Status status = STATUS_OK;
    for (size_t task; status == STATUS_OK && (task = trainer->begun++) < trainer->tasks;) {
        if (trainer->wave == WAVE_PLAY) status = play_share(trainer, task, stop);
        else if (trainer->wave == WAVE_GRADIENT) backpropagate(trainer, task);
        else update(trainer, task);
    }
    return status;
}

size_t trainer_questions(const Trainer *trainer, Examples *examples) {
    *examples = trainer->examples;
    return trainer->wave == WAVE_TEACH ? taught_actors(trainer) * trainer->share : 0;
}

static bool round_weights(const float *exact, size_t count, float one, int16_t *out) {
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(exact[i])) return false;
        float scaled = rintf(exact[i] * one);
        out[i] = (int16_t)(scaled < INT16_MIN   ? INT16_MIN
                           : scaled > INT16_MAX ? INT16_MAX
                                                : scaled);
    }
    return true;
}

bool trainer_weights(const Trainer *trainer, int16_t *weights) {
    size_t count = trainer->row_count * NETWORK_WIDTH;
    return round_weights(trainer->rows.exact, count, ROW_ONE, weights) &&
           round_weights((const float *)&trainer->network->dense, DENSE_WEIGHTS, DENSE_ONE,
                         weights + count);
}

void trainer_parts(Trainer *trainer, TrainerPart parts[TRAINER_PARTS]) {
    size_t rows = trainer->row_count;
    parts[0] = (TrainerPart){trainer->rows.exact, rows * sizeof(float[NETWORK_WIDTH])};
    parts[1] = (TrainerPart){&trainer->network->dense, sizeof(Dense)};
    parts[2] = (TrainerPart){trainer->rows.moments, rows * sizeof(Moment)};
    parts[3] = (TrainerPart){&trainer->soap, sizeof trainer->soap};
    parts[4] = (TrainerPart){trainer->actors, sizeof trainer->actors};
    parts[5] = (TrainerPart){&trainer->done, sizeof trainer->done};
}

void trainer_resume(Trainer *trainer) {
    for (size_t at = 0; at < trainer->row_count * NETWORK_WIDTH; at += NETWORK_WIDTH)
        round_row(trainer->rows.exact + at, trainer->rows.rounded + at);
}
