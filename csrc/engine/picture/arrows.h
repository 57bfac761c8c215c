/* The shape of an arrow, as the data of SVG paths. */
#ifndef SENET_ARROWS_H
#define SENET_ARROWS_H

#include "engine/text/text.h"
#include "routes.h"

/* The middle of each Place, as x and y in tenths of the picture's units, with y downward. */
typedef struct {
    int16_t middles[PLACE_COUNT][2];
} Layout;

/* "x y" */
void write_middle(Text *text, const Layout *layout, Place place);

/* The arrow has a bowed shaft and a head for each leg, which stop short of the pieces. */
void write_shafts(Text *text, const Layout *layout, const Route *route);
void write_heads(Text *text, const Layout *layout, const Route *route);

#endif
