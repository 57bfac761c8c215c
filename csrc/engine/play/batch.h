/* Many games that step together, for training. */
#ifndef SENET_BATCH_H
#define SENET_BATCH_H

#include "engine/base/crew.h"
#include "lockstep.h"
#include "state_rows.h"

enum { MAX_LANES = 1 << 24, MAX_DEALS = 1000, MAX_SETUPS = 256 };

/* The last view of a game. */
typedef struct {
    Position position;
    Roll roll;
    const Rules *rules;
} Ending;

typedef struct {
    Setup *setups; /* each game draws one */
    size_t setup_count;
    bool skip_forced, autoreset;
    Side side; /* the learner's; NOBODY draws it for each game */

    /* Each game draws one of these. With none, the caller moves for both sides. There is a player
     * for each of them under the first setup, then for each under the second, and so on. */
    Player **opponents;
    size_t opponent_count;

    /* With a crew, threads ask the opponents at once, each for `grain` lanes or more. Such
     * opponents may fail only by a Stop or for want of memory, so there is never a culprit. */
    const Crew *crew;
    size_t grain;

    size_t size;
    Lane *lanes;
    Lockstep lockstep;

    /* Room to work in, for each lane. */
    SavedLane *saved;
    Turn **picked, **waiting;
    uint8_t *actions;
    Ending *endings;

    /* After a failure. The caller clears `unplayable`. */
    Turn culprit; /* the turn at which an opponent failed, if one did */
    size_t culprit_lane;
    bool unplayable; /* MAX_DEALS games running ended before the caller had a move */
} Batch;

/* A call that fails leaves every game as it was. `where` is NULL for all lanes, or has a flag for
 * each. Between calls every game waits for the caller, or is over; a game that would end before
 * the caller's first move is dealt anew. */

/* A step may leave the lanes behind their games. This comes before they are read: by the caller, or
 * by any view but the observation and the mask. */
INLINE void batch_settle(Batch *batch) { lockstep_settle(&batch->lockstep); }

/* Makes room for `size` lanes, which have no games until they are reset with a key or restored. */
bool batch_allocate(Batch *batch);
void batch_free(Batch *batch);

/* Starts each lane's next game, or with a key its game number 0 under that key. `own_keys` is NULL,
 * or has for each lane NULL or a key, under which it starts over as the only lane of a batch. */
Status batch_reset(Batch *batch, const uint8_t *where, const Key *key, const Key *const *own_keys,
                   Stop *stop);

/* Moves games to these states, with these rolls if there are any: see lane_place. A learner with no
 * fixed side takes the side to throw. `rows->rules` is not read. `refused` gets the first lane
 * whose row is no game in play under its rules, and then none has moved; or else the batch's size.
 */
Status batch_set(Batch *batch, const StateRows *rows, const uint8_t *where, size_t *refused,
                 Stop *stop);

/* Lets new opponents make the moves that are theirs. */
Status batch_catch_up(Batch *batch, Stop *stop);

/* The arrays have an entry for each lane. */
typedef struct {
    /* What to do. A lane in `restart`, if any, takes no action but starts its next game. */
    const int64_t *actions;
    const uint8_t *where, *restart;

    /* What it did. */
    float *reward; /* for the side that moved */
    uint8_t *terminated, *truncated, *same_turn;
    size_t ended; /* how many games; the batch's `endings` has them in order, until the next step */

    /* The first lane whose action is not legal, if any. Then no game has moved. */
    const Lane *refused;
    int64_t refused_action;
} Step;

/* A game that was over already takes only action 0, stays as it is, and reports nothing. */
Status batch_step(Batch *batch, Step *step, Stop *stop);

INLINE size_t batch_setup_index(const Batch *batch, const Lane *lane) {
    return drawn_setup(lane->luck, batch->setup_count);
}

INLINE size_t batch_opponent_index(const Batch *batch, const Lane *lane) {
    return random_below(lane->luck, (uint32_t)batch->opponent_count);
}

/* CLASSIC only if all the games have the same classic rules. */
INLINE Family batch_family(const Batch *batch) {
    return batch->setup_count == 1 ? batch->setups->rules->family : GENERAL;
}

INLINE const Rules *batch_rules(const Batch *batch, const Lane *lane) {
    return batch->setups[batch_setup_index(batch, lane)].rules;
}

/* The learner's side in a lane, if the batch has opponents. */
INLINE Side batch_learner(const Batch *batch, const Lane *lane) {
    if (batch->side != NOBODY) return batch->side;
    return (Side)((lane->luck ^ lane->marks / MARK_OTHER_SIDE) & 1);
}

/* The position as the side to throw sees it; but a learner sees its finished games too as its own.
 */
INLINE Position batch_view(const Batch *batch, const Lane *lane) {
    Position position = lane->turn.position;
    bool flipped = lane->outcome != IN_PLAY && batch->opponent_count &&
                   position.turn != batch_learner(batch, lane);
    return UNLIKELY(flipped) ? position_flipped(position) : position;
}

#endif
