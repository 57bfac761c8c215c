/* A number for every unfinished position of a small game, as its side to throw sees it. Pickles of
 * a best response depend on this order.
 *
 * Positions go by the pieces on the board, fewest first: those with one count are a stage, and no
 * move leads to a later stage. A stage has index.h's rows. A row has a cell for each colouring and
 * each count of captured pieces. */
#ifndef SENET_NUMBERING_H
#define SENET_NUMBERING_H

#include "engine/game/position.h"
#include "engine/solve/table_shape.h"

enum {
    MAX_NUMBERED_PIECES = 3,
    LAST_STAGE = 2 * MAX_NUMBERED_PIECES,
    MAX_CELLS = 48,
};

typedef struct {
    uint8_t colouring, my_losses, their_losses;
} Cell;

typedef struct {
    Track track;
    uint32_t starts[LAST_STAGE + 2]; /* by stage, its first number; and then the count of all */
    uint32_t widths[LAST_STAGE + 1]; /* by stage, the cells in a row */
    Cell cells[LAST_STAGE + 1][MAX_CELLS];
    uint8_t places[LAST_STAGE + 1][1 << LAST_STAGE][MAX_NUMBERED_PIECES][MAX_NUMBERED_PIECES];
} Numbering;

/* For rules with at most MAX_NUMBERED_PIECES. */
void numbering_init(Numbering *numbering, const Rules *rules);

INLINE uint32_t position_count(const Numbering *numbering) {
    return numbering->starts[LAST_STAGE + 1];
}

/* The position must be a game in play under the numbering's rules. */
INLINE uint32_t number_of(const Numbering *numbering, Position position) {
    Houses occupied = position.board.mine | position.board.theirs;
    int stage = (int)small_count(occupied);
    uint32_t row = 0;
    Colouring colouring = 0;
    for (int i = 0; occupied; occupied = drop_rear(occupied), i++) {
        House house = rear_house(occupied);
        row += CHOOSE[slot_on(numbering->track, house)][stage - i];
        colouring |= (position.board.mine >> house & 1) << i;
    }
    uint32_t mine = position_captured(position, position.turn);
    uint32_t theirs = position_captured(position, other_side(position.turn));
    return numbering->starts[stage] + row * numbering->widths[stage] +
           numbering->places[stage][colouring][mine][theirs];
}

/* Writes the positions with `count` numbers from `first` on, with `turn` to throw. */
void positions_from(const Numbering *numbering, uint32_t first, size_t count, Side turn,
                    Position *positions);

#endif
