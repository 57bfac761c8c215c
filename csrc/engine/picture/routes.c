#include "routes.h"

/* A place that the route has just reached is not added again. */
static void go_to(Route *route, Place place) {
    if (!route->count || route->places[route->count - 1] != place)
        route->places[route->count++] = place;
}

Route route_of_move(Move move, House aim, Place slot) {
    Route route = {1, {move.source}};
    if (move.flags & MOVE_WATER) {
        go_to(&route, aim);
        go_to(&route, WATER);
    }
    go_to(&route, move.target == OFF ? slot : move.target);
    return route;
}

Route route_of(const Rules *rules, Ply ply) {
    if (ply.move.source == NO_HOUSE) return (Route){0};
    Side side = ply.before.turn;
    return route_of_move(ply.move, aftermath_of(rules, ply.before.board, ply.move).aim,
                         slot_in_well(side, position_borne_off(rules, ply.before, side)));
}

Routes routes_of_others(const Rules *rules, Ply ply) {
    Aftermath aftermath = aftermath_of(rules, ply.before.board, ply.move);
    Routes others = {0};
    if (ply.move.flags & MOVE_OUST) {
        Route *route = &others.routes[others.count++];
        Side enemy = other_side(ply.before.turn);
        int last_free = rules->pieces - 1 - (int)position_captured(ply.before, enemy);
        go_to(route, ply.move.target);
        if (aftermath.refuge && rules->victim_falls & HOUSE(ply.move.target)) go_to(route, WATER);
        go_to(route, aftermath.refuge ? aftermath.refuge : slot_in_well(enemy, last_free));
    }
    for (int i = 0; i < aftermath.return_count; i++)
        others.routes[others.count++] =
            (Route){2, {aftermath.returns[i].source, aftermath.returns[i].target}};
    return others;
}

Routes routes_on_foot(const Rules *rules, Ply ply) {
    Move move = ply.move;
    Routes movers = {0};
    if (move.source == NO_HOUSE) return movers;
    if (move.flags & MOVE_SWAP)
        movers.routes[movers.count++] = (Route){2, {move.target, move.source}};

    Route stops = route_of(rules, ply), *walk = &movers.routes[movers.count++];
    bool is_rescue = move.source == WATER && move.target < WATER;
    House end = is_rescue ? WATER : move.target == OFF ? LAST_HOUSE : stops.places[1];
    int step = end < move.source ? -1 : 1;
    for (House house = move.source; house != end + step; house += step) go_to(walk, house);
    for (int i = 1; i < stops.count; i++) go_to(walk, stops.places[i]);
    return movers;
}
