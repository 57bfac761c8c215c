/* The ways that pieces go in a ply, from place to place: for arrows, rings and animation. */
#ifndef SENET_ROUTES_H
#define SENET_ROUTES_H

#include "engine/game/game.h"

/* Where a piece may be drawn: a house, or a slot in the well below the board. A side's well fills
 * with its pieces borne off from the first slot, and with those captured from the last. */
typedef int Place;
enum { PLACE_COUNT = OFF + 2 * MAX_PIECES };

INLINE Place slot_in_well(Side side, int slot) { return OFF + (int)side * MAX_PIECES + slot; }

/* The longest is a step of MAX_ROLL houses, and then a fall by way of the water. */
typedef struct {
    int count;
    Place places[MAX_ROLL + 3];
} Route;

typedef struct {
    int count;
    Route routes[1 + LAST_HOUSE - WATER];
} Routes;

/* The mover's start and each of its stops, of a move that is no pass. `aim` is that of its
 * Aftermath, and `slot` is the one that it takes if it is borne off. */
Route route_of_move(Move move, House aim, Place slot);

/* In the rest, the move is a legal one of its position. This gives no places for a pass. */
Route route_of(const Rules *rules, Ply ply);

/* Of those that the ply sends away: a piece that is hit but not swapped, and those that return. */
Routes routes_of_others(const Rules *rules, Ply ply);

/* Of a piece that is swapped, and of the mover house by house. They go at the same time. */
Routes routes_on_foot(const Rules *rules, Ply ply);

#endif
