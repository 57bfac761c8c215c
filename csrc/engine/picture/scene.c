#include "scene.h"

#include <math.h>
#include <stdlib.h>

#include "engine/game/notation.h"
#include "engine/game/tactics.h"
#include "engine/text/narration.h"
#include "engine/text/rulebook.h"

/* The legal moves, and those of them that the ranking names. */
typedef struct {
    int count, ranked_count;
    Move moves[MAX_PIECES], ranked[MAX_PIECES];
    Slice labels[MAX_PIECES];
} Choice;

static Slice next_word(const char **words) {
    const char *start = *words + strspn(*words, " ");
    *words = start + strcspn(start, " ");
    return (Slice){start, *words};
}

static Choice choice_of(const Scene *scene) {
    Choice choice = {0};
    Board board = scene->position.board;
    if (!scene->roll || position_is_over(scene->position)) return choice;
    Options options = legal_options(scene->rules, board, scene->roll);
    choice.count = legal_moves(scene->rules, board, options, choice.moves);
    /* A pass with no alternative has no piece to put a label on. */
    if (choice.count == 1 && choice.moves[0].source == NO_HOUSE) return choice;
    for (const char *rest = scene->ranking; *rest && choice.ranked_count < choice.count;) {
        long source = strtol(next_word(&rest).at, NULL, 10);
        choice.labels[choice.ranked_count] = next_word(&rest);
        for (int i = 0; i < choice.count; i++)
            if (choice.moves[i].source == source)
                choice.ranked[choice.ranked_count++] = choice.moves[i];
    }
    return choice;
}

/* A side's pieces that bear one kind of mark. For threats, `odds` gets their sixteenths. */
static Houses marked(const Scene *scene, Side side, int mark, int odds[LAST_HOUSE + 1]) {
    Houses own = position_side(scene->position, side);
    if (!(scene->marks[side] & mark)) return 0;
    if (mark == MARK_PROTECTED) return protected_pieces(scene->rules, own);
    if (mark == MARK_WALLS) return blockade_pieces(scene->rules, own);
    if (position_is_over(scene->position)) return 0;
    hit_odds(scene->rules, (Board){position_side(scene->position, other_side(side)), own}, odds);
    Houses threatened = 0;
    for (House house = 1; house <= LAST_HOUSE; house++)
        threatened |= houses_if(odds[house], HOUSE(house));
    return threatened;
}

/* A half goes to the even side, as everywhere else that a chance is shown. */
static int percent_of(int odds) { return (int)rint(100.0 * odds / ROLL_ODDS_TOTAL); }

typedef struct {
    Text *text;
    const Scene *scene;
    const Layout *layout;
    Houses signs; /* the houses that have a rule of their own */
    bool has_water;
} Canvas;

static Houses houses_with_a_rule(const Rules *rules, Text *text) {
    Rulebook book;
    Houses houses = 0;
    if (!rulebook_write(&book, rules)) text->is_out_of_memory = true;
    for (int i = 0; i < book.count; i++) houses |= HOUSE(book.paragraphs[i].house);
    rulebook_free(&book);
    return houses & ALL_HOUSES;
}

/* The box and the houses' numbers depend on which houses bear a sign. */
static void draw_with_marking(Canvas *canvas, const char *name) {
    text_add(canvas->text, "%s %d %d %d\n", name, (canvas->signs & HOUSE(REBIRTH)) != 0,
             (canvas->signs & HOUSE(BEAUTY)) != 0, canvas->has_water);
}

/* Ends a line with the middle of a place, for a fragment that is drawn around the origin. */
static void put_at(Canvas *canvas, Place place) {
    text_add(canvas->text, "\t");
    write_middle(canvas->text, canvas->layout, place);
    text_add(canvas->text, "\n");
}

static void draw_marks(Canvas *canvas, int mark, const char *name) {
    for (Side side = LIGHT; side <= DARK; side++) {
        int odds[LAST_HOUSE + 1] = {0};
        for (Houses left = marked(canvas->scene, side, mark, odds); left; left = drop_rear(left)) {
            House house = rear_house(left);
            if (mark == MARK_THREATS) {
                text_add(canvas->text, "%s %d%%", name, percent_of(odds[house]));
                put_at(canvas, house);
            } else {
                text_add(canvas->text, "%s %d\n", name, house);
            }
        }
    }
}

static void draw_houses(Canvas *canvas) {
    const Scene *scene = canvas->scene;
    Move last = scene->last.move;
    Houses occupied = scene->position.board.mine | scene->position.board.theirs;
    if (last.source) text_add(canvas->text, "tint %d\n", last.source);
    if (last.source && last.target != OFF) text_add(canvas->text, "tint %d\n", last.target);
    for (Houses left = canvas->signs; left; left = drop_rear(left))
        text_add(canvas->text, "sign %d %d %d\n", rear_house(left),
                 (occupied & rear_only(left)) != 0, canvas->has_water);
    draw_marks(canvas, MARK_WALLS, "wall");
}

/* A glow under each piece that may move, and a ring at each of its stops. */
static void draw_moves(Canvas *canvas, const Choice *choice) {
    for (int i = 0; i < choice->count; i++)
        if (choice->moves[i].source) text_add(canvas->text, "glow %d\n", choice->moves[i].source);
    for (int i = 0; i < choice->count; i++) {
        Route route =
            route_of(canvas->scene->rules, (Ply){canvas->scene->position, choice->moves[i]});
        for (int stop = 1; stop < route.count; stop++) {
            Place place = route.places[stop];
            const char *ground = place >= OFF                   ? "well"
                                 : canvas->signs & HOUSE(place) ? "sign"
                                                                : "tile";
            text_add(canvas->text, "ring %s\t%d", ground, choice->moves[i].source);
            put_at(canvas, place);
        }
    }
}

static void draw_turn_and_dice(Canvas *canvas) {
    const Scene *scene = canvas->scene;
    bool is_over = position_is_over(scene->position);
    bool is_drawn = is_over && position_winner(scene->rules, scene->position) == NOBODY;
    for (Side side = LIGHT; side <= DARK; side++)
        if (is_drawn || side == scene->position.turn)
            text_add(canvas->text, "turn %d %d\n", side, is_over);
    int faces = scene->roll == scene->rules->blank ? 0 : (1 << scene->roll) - 1;
    if (scene->roll && scene->faces != UNKNOWN_FACES) faces = scene->faces;
    if (scene->rules->dice == DICE_D4) text_add(canvas->text, "die %d\n", scene->roll);
    else text_add(canvas->text, "sticks %d %d\n", faces, scene->roll);
}

static void draw_side(Canvas *canvas, Side side) {
    const Scene *scene = canvas->scene;
    Houses own = position_side(scene->position, side);
    int pieces = scene->rules->pieces,
        home = position_borne_off(scene->rules, scene->position, side);
    int first_lost = pieces - (int)position_captured(scene->position, side);
    text_add(canvas->text, "%s %d\n", *scene->names[side] ? "name" : "ornament", side);
    /* The hollows come first, since a piece overlaps its neighbours. */
    for (int slot = home; slot < first_lost; slot++)
        text_add(canvas->text, "hollow %d %d %d\n", side, slot, pieces);
    for (int slot = 0; slot < home; slot++)
        text_add(canvas->text, "borne_off %d %d %d\n", side, slot, pieces);
    for (int slot = first_lost; slot < pieces; slot++)
        text_add(canvas->text, "captured %d %d %d\n", side, slot, pieces);
    bool is_frozen = own & scene->rules->freezes;
    for (; own; own = drop_rear(own)) {
        if (rear_house(own) == WATER && canvas->has_water)
            text_add(canvas->text, "swimmer %d\n", side);
        else text_add(canvas->text, "piece %d %d %d\n", side, rear_house(own), is_frozen);
    }
}

/* A route with no places is a pass by choice, which leaves a piece in the water. */
static void draw_arrow(Canvas *canvas, const char *kind, Route route) {
    if (!route.count) {
        text_add(canvas->text, "loop %s\n", kind);
        return;
    }
    text_add(canvas->text, "arrow %s\t", kind);
    write_shafts(canvas->text, canvas->layout, &route);
    text_add(canvas->text, "\t");
    write_heads(canvas->text, canvas->layout, &route);
    text_add(canvas->text, "\n");
}

static void draw_last_move(Canvas *canvas) {
    const Scene *scene = canvas->scene;
    const Rules *rules = scene->rules;
    Ply last = scene->last;
    if (scene->knows_before) {
        Routes others = routes_of_others(rules, last);
        for (int i = 0; i < others.count; i++) draw_arrow(canvas, "sent", others.routes[i]);
        if (last.move.source || has_choice(legal_options(rules, last.before.board, last.move.roll)))
            draw_arrow(canvas, "last", route_of(rules, last));
    } else if (last.move.source) {
        int home = position_borne_off(rules, scene->position, last.before.turn);
        Place slot = slot_in_well(last.before.turn, home ? home - 1 : 0);
        draw_arrow(canvas, "last", route_of_move(last.move, WATER, slot));
    }
}

/* Each label goes under its piece; for one that may stay in the water, under where it ends. */
static void draw_values(Canvas *canvas, const Choice *choice) {
    bool may_stay = choice->moves[0].source == NO_HOUSE;
    for (int i = 0; i < choice->ranked_count; i++) {
        Move move = choice->ranked[i];
        text_add(canvas->text, "value %d ", i == 0);
        text_add_slice(canvas->text, choice->labels[i]);
        put_at(canvas, !move.source ? WATER : may_stay ? move.target : move.source);
    }
}

void write_layers(Text *text, const Scene *scene, const Layout *layout) {
    const Rules *rules = scene->rules;
    Canvas canvas = {text, scene, layout, houses_with_a_rule(rules, text),
                     rules->fields.of[FIELD_WATER] != WATER_NONE};
    Choice choice = choice_of(scene);
    draw_with_marking(&canvas, "box");
    draw_houses(&canvas);
    if (scene->shows_moves) draw_moves(&canvas, &choice);
    draw_with_marking(&canvas, "numbers");
    draw_turn_and_dice(&canvas);
    draw_side(&canvas, LIGHT);
    draw_side(&canvas, DARK);
    draw_last_move(&canvas);
    if (choice.ranked_count)
        draw_arrow(&canvas, "best", route_of(rules, (Ply){scene->position, choice.ranked[0]}));
    draw_marks(&canvas, MARK_PROTECTED, "shield");
    draw_marks(&canvas, MARK_THREATS, "threat");
    draw_values(&canvas, &choice);
}

/* What goes before an item of the list " Title: a, b." */
static void start_item(Text *text, const char *title, int index) {
    if (index) text_add(text, ", ");
    else text_add(text, " %s: ", title);
}

static void describe_marks(Text *text, const Scene *scene, int mark, const char *title) {
    int count = 0;
    for (Side side = LIGHT; side <= DARK; side++) {
        int odds[LAST_HOUSE + 1] = {0};
        for (Houses left = marked(scene, side, mark, odds); left; left = drop_rear(left)) {
            start_item(text, title, count++);
            text_add(text, "%d", rear_house(left));
            if (mark == MARK_THREATS) text_add(text, " (%d%%)", percent_of(odds[rear_house(left)]));
        }
    }
    if (count) text_add(text, ".");
}

/* `labels` may be NULL. */
static void describe_moves(Text *text, const char *title, const Move *moves, const Slice *labels,
                           int count) {
    for (int i = 0; i < count; i++) {
        char spelt[MOVE_TEXT_SIZE];
        write_move(name_of(moves[i]), spelt);
        start_item(text, title, i);
        text_add(text, "%s", moves[i].source ? spelt : "pass");
        if (labels) text_add(text, " (%.*s)", (int)slice_size(labels[i]), labels[i].at);
    }
    if (count) text_add(text, ".");
}

static const char *title_of_threats(const Rules *rules) {
    if (!strcmp(hit_name(rules), "swap")) return "Can be swapped";
    return strcmp(hit_name(rules), "capture") ? "Can be hit" : "Can be captured";
}

void describe_scene(Text *text, const Scene *scene) {
    const Rules *rules = scene->rules;
    Choice choice = choice_of(scene);
    describe_position(text, rules, scene->position, scene->names);
    if (scene->roll)
        text_add(text, " The %s %d.", rules->dice == DICE_D4 ? "die shows" : "sticks show",
                 scene->roll);
    if (scene->knows_before) {
        text_add(text, " Last move: ");
        describe_move(text, rules, scene->last);
        text_add(text, ".");
    } else if (scene->last.move.roll) {
        describe_moves(text, "Last move", &scene->last.move, NULL, 1);
    }
    if (scene->shows_moves) describe_moves(text, "Legal moves", choice.moves, NULL, choice.count);
    describe_marks(text, scene, MARK_THREATS, title_of_threats(rules));
    describe_marks(text, scene, MARK_PROTECTED, "Protected");
    describe_marks(text, scene, MARK_WALLS, "In a wall");
    describe_moves(text, "Best first", choice.ranked, choice.labels, choice.ranked_count);
}
