/* What a picture of the board shows, and how its pieces move. */
#include "engine/picture/scene.h"
#include "reply.h"

/* The arguments are the fields of a Scene. `before` is empty if there is no last move. */
const char *ENTRY(scene)(const RuleFields *fields, const char *text, const Layout *layout,
                         const char *light, const char *dark, Roll roll, int faces, int light_marks,
                         int dark_marks, const char *before, Roll last_roll, House last_source,
                         bool shows_moves, const char *ranking) {
    Rules rules = rules_compile(*fields);
    Scene scene = {
        .rules = &rules,
        .position = position_from(&rules, text),
        .names = {light, dark},
        .roll = roll,
        .faces = faces,
        .marks = {light_marks, dark_marks},
        .knows_before = *before,
        .shows_moves = shows_moves,
        .ranking = ranking,
    };
    if (*before) scene.last = ply_from(&rules, before, last_roll, last_source);
    Text layers = {0}, description = {0};
    write_layers(&layers, &scene, layout);
    describe_scene(&description, &scene);
    reply("{\"layers\":");
    reply_text(&layers);
    reply_more("\"description\":");
    reply_text(&description);
    return reply_close('}');
}

static void reply_routes(Routes group) {
    reply_more("[");
    for (const Route *route = group.routes; route < group.routes + group.count; route++) {
        reply_more("[");
        for (int i = 0; i < route->count; i++) reply_more("%d,", route->places[i]);
        reply_close(']');
        reply_more(",");
    }
    reply_close(']');
    reply_more(",");
}

/* Two lists of routes: of the pieces that move first, and of those that are then sent away. */
const char *ENTRY(motions)(const RuleFields *fields, const char *text, Roll roll, House source) {
    Rules rules = rules_compile(*fields);
    Ply ply = ply_from(&rules, text, roll, source);
    reply("[");
    reply_routes(routes_on_foot(&rules, ply));
    reply_routes(routes_of_others(&rules, ply));
    return reply_close(']');
}
