/* Solves one pair of layers, `mine` against `theirs` and the reverse, given the smaller ones.
 *
 * A block is all the rows with the same rear pieces, and a wave all the blocks in which those have
 * the same sum of slots. A move changes that sum or stays in its block, so the blocks of a wave
 * never read each other: any number of threads may share a wave, with the same result. Under
 * end_houses=return a ply may move several pieces and keep the sum, but only if the foremost of the
 * rear pieces changes, so there a wave has that in common too.
 *
 * Under classic rules a layer with more than two pieces on a side is first cut into bands of
 * consecutive rows, and a wave keeps to one band. Bearing off from a band reads only one stretch of
 * each smaller layer.
 *
 *     while (solver_next_wave(solver)) on every thread: solver_work(solver, stop);
 */
#ifndef SENET_SOLVER_H
#define SENET_SOLVER_H

#include "engine/base/stop.h"
#include "engine/game/rules.h"
#include "table.h"

typedef struct Solver Solver;

/* `layers` has memory for the pair, whose contents do not matter, and the solved layers with one
 * piece fewer. NULL if there is no memory. */
Solver *solver_new(const Rules *rules, int mine, int theirs, const Layers *layers);
void solver_free(Solver *solver);

/* Moves on to the next wave that has work, and returns its number of rows; 0 once all is solved.
 * No thread may be at work. */
uint32_t solver_next_wave(Solver *solver);

/* The band of that wave. It may be read at any time. */
int solver_band(const Solver *solver);

/* Takes blocks of the wave until none is left. A solver that was stopped, or ran out of memory,
 * must not work again. */
Status solver_work(Solver *solver, Stop *stop);

/* The rows updated so far, in sweeps of the whole layer. It may be read at any time. */
double solver_progress(const Solver *solver);

/* Once solved: no value differs by more than this from the mean over the rolls of its best move.
 * On a scale of 0 to 1. */
double solver_residual(const Solver *solver);

#endif
