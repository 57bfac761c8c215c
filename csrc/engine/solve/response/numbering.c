#include "numbering.h"

static void add_cells(Numbering *numbering, const Rules *rules, int stage, Colouring colouring) {
    int mine = house_count(colouring), theirs = stage - mine;
    if (!mine || !theirs || mine > rules->pieces || theirs > rules->pieces) return;
    int my_most = rules->hit_captures ? rules->pieces - mine : 0;
    int their_most = rules->hit_captures ? rules->pieces - theirs : 0;
    for (int my_losses = 0; my_losses <= my_most; my_losses++) {
        for (int their_losses = 0; their_losses <= their_most; their_losses++) {
            uint32_t place = numbering->widths[stage]++;
            numbering->cells[stage][place] =
                (Cell){(uint8_t)colouring, (uint8_t)my_losses, (uint8_t)their_losses};
            numbering->places[stage][colouring][my_losses][their_losses] = (uint8_t)place;
        }
    }
}

void numbering_init(Numbering *numbering, const Rules *rules) {
    *numbering = (Numbering){.track = shape_of(rules).track};
    for (int stage = 0; stage <= LAST_STAGE; stage++) {
        for (Colouring colouring = 0; colouring < 1U << stage; colouring++)
            add_cells(numbering, rules, stage, colouring);
        numbering->starts[stage + 1] =
            numbering->starts[stage] + rows_on(numbering->track, stage) * numbering->widths[stage];
    }
}

static Position position_in(Houses occupied, Cell cell, Side turn) {
    Houses mine = 0, left = occupied;
    for (Colouring colouring = cell.colouring; colouring; colouring >>= 1, left = drop_rear(left))
        mine |= houses_if(colouring & 1, rear_only(left));
    uint32_t captured = losses(turn, cell.my_losses) | losses(other_side(turn), cell.their_losses);
    return (Position){{mine, occupied ^ mine}, turn, captured};
}

void positions_from(const Numbering *numbering, uint32_t first, size_t count, Side turn,
                    Position *positions) {
    int stage = 0;
    for (size_t done = 0; done < count;) {
        while (first + done >= numbering->starts[stage + 1]) stage++;
        uint32_t width = numbering->widths[stage];
        uint32_t within = first + (uint32_t)done - numbering->starts[stage];
        Houses occupied = houses_on(numbering->track, within / width, stage);
        for (uint32_t place = within % width; place < width && done < count; place++)
            positions[done++] = position_in(occupied, numbering->cells[stage][place], turn);
    }
}
