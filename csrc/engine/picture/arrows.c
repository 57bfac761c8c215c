#include "arrows.h"

#include <math.h>

enum { CLEARANCE = 17, HEAD_LENGTH = 10 };

typedef struct {
    double x, y;
} Point;

/* The shaft curves from `tail` toward `bend` and ends at `neck`. The head goes on to `tip`. */
typedef struct {
    Point tail, bend, neck, tip;
} Leg;

static Point middle(const Layout *layout, Place place) {
    return (Point){layout->middles[place][0] / 10.0, layout->middles[place][1] / 10.0};
}

static double distance(Point a, Point b) {
    return sqrt((b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y));
}

static Point toward(Point start, Point end, double length) {
    double share = length / distance(start, end);
    return (Point){start.x + (end.x - start.x) * share, start.y + (end.y - start.y) * share};
}

static Leg leg_of(const Layout *layout, Place from, Place to) {
    Point start = middle(layout, from), end = middle(layout, to);
    double length = distance(start, end);
    double across = (end.x - start.x) / length, down = (end.y - start.y) / length;
    double bow = fmin(18 + length / 16, 34) * (across > 0 || (across == 0 && down > 0) ? 1 : -1);
    /* A fall from the last houses goes under the move that led there. */
    if (to == WATER && across < 0) bow *= -1.5;
    Point bend = {(start.x + end.x) / 2 + down * bow, (start.y + end.y) / 2 - across * bow};
    Point tip = toward(end, bend, CLEARANCE);
    return (Leg){toward(start, bend, CLEARANCE), bend, toward(tip, bend, HEAD_LENGTH), tip};
}

/* Not by "%.1f", whose decimal point depends on the locale. */
static void write_number(Text *text, const char *before, double number) {
    long tenths = lround(10 * fmin(fabs(number), INT16_MAX));
    text_add(text, "%s%s%ld", before, number < 0 ? "-" : "", tenths / 10);
    if (tenths % 10) text_add(text, ".%ld", tenths % 10);
}

static void write_point(Text *text, const char *command, Point point) {
    write_number(text, command, point.x);
    write_number(text, " ", point.y);
}

void write_middle(Text *text, const Layout *layout, Place place) {
    write_point(text, "", middle(layout, place));
}

void write_shafts(Text *text, const Layout *layout, const Route *route) {
    for (int i = 1; i < route->count; i++) {
        Leg leg = leg_of(layout, route->places[i - 1], route->places[i]);
        write_point(text, "M", leg.tail);
        write_point(text, "Q", leg.bend);
        write_point(text, " ", leg.neck);
    }
}

void write_heads(Text *text, const Layout *layout, const Route *route) {
    for (int i = 1; i < route->count; i++) {
        Leg leg = leg_of(layout, route->places[i - 1], route->places[i]);
        double dx = (leg.tip.y - leg.neck.y) / 2, dy = (leg.neck.x - leg.tip.x) / 2;
        write_point(text, "M", leg.tip);
        write_point(text, "L", (Point){leg.neck.x + dx, leg.neck.y + dy});
        write_point(text, "L", (Point){leg.neck.x - dx, leg.neck.y - dy});
        text_add(text, "z");
    }
}
