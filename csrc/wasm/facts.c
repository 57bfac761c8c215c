/* What is true of rules, of a position and of its moves. */
#include "engine/net/expert.h"
#include "engine/picture/routes.h"
#include "engine/text/input.h"
#include "engine/text/narration.h"
#include "engine/text/rules_text.h"
#include "reply.h"

/* As Python's Rules has it. */
static void reply_field(const FieldInfo *info, uint32_t value) {
    reply_more("\"%s\":", info->name);
    if (info->kind == KIND_HOUSES || info->kind == KIND_ROLLS) reply_houses(value);
    else if (info->kind == KIND_WORD) reply_more("\"%s\",", field_spelling(info, value));
    else if (info->kind == KIND_FLAG) reply_more("%s,", truth(value));
    else reply_more("%u,", value);
}

/* From any text. */
const char *ENTRY(rules_facts)(const char *stated) {
    RuleFields fields;
    Text text = {0};
    if (!read_rules(slice_of(stated), &fields, &text)) return reply_fault(&text);
    Rules rules = rules_compile(fields);
    int network = expert_set(&rules);
    reply("{\"nearest\":\"%s\",\"network\":\"%s\",\"diceName\":\"%s\",\"hitName\":\"%s\",\"text\":",
          rule_set_name(nearest_rule_set(&fields)), network == NO_SET ? "" : rule_set_name(network),
          dice_name(&rules), hit_name(&rules));
    write_rules(&text, &fields);
    reply_text(&text);
    reply_more("\"values\":{");
    for (int field = 0; field < FIELD_COUNT; field++) reply_field(&FIELDS[field], fields.of[field]);
    reply_close('}');
    reply_more(",\"fields\":[");
    for (int field = 0; field < FIELD_COUNT; field++) reply_more("%u,", fields.of[field]);
    reply_close(']');
    reply_more(",\"rollOfFaces\":[");
    for (Faces faces = 0; faces < ROLL_ODDS_TOTAL; faces++)
        reply_more("%d,", rules_roll(&rules, faces));
    reply_close(']');
    return reply_close('}');
}

static void reply_side(const Rules *rules, Position position, Side side) {
    Houses own = position_side(position, side);
    reply_more("{\"home\":%d,\"lost\":%u,\"isFrozen\":%s,\"houses\":",
               position_borne_off(rules, position, side), position_captured(position, side),
               truth(own & rules->freezes));
    reply_houses(own);
    reply_more("\"protected\":");
    reply_houses(protected_pieces(rules, own));
    reply_more("\"walls\":");
    reply_houses(blockade_pieces(rules, own));
    reply_close('}');
    reply_more(",");
}

/* The rules, as text, with the number of pieces that any position's text names. */
const char *ENTRY(rules_of_position)(RuleFields *fields, const char *stated) {
    Position position;
    Text text = {0};
    if (!read_position_and_pieces(slice_of(stated), fields, &position, &text))
        return reply_fault(&text);
    write_rules(&text, fields);
    return reply_words(&text);
}

/* From any text. */
const char *ENTRY(position_facts)(RuleFields *fields, const char *text) {
    Rules rules = rules_compile(*fields);
    Position position;
    Text fault = {0};
    if (!read_position_and_pieces(slice_of(text), fields, &position, &fault) ||
        !check_position(&rules, &position, &fault))
        return reply_fault(&fault);
    reply("{\"turn\":%d,\"isOver\":%s,\"isDrawn\":%s,\"text\":", position.turn,
          truth(position_is_over(position)),
          truth(position_is_over(position) && position_winner(&rules, position) == NOBODY));
    reply_position(&rules, position);
    reply_more("\"sides\":[");
    for (Side side = LIGHT; side <= DARK; side++) reply_side(&rules, position, side);
    reply_close(']');
    return reply_close('}');
}

static void reply_move(const Rules *rules, Position position, Move move) {
    char text[MOVE_TEXT_SIZE];
    write_move(name_of(move), text);
    Aftermath aftermath = aftermath_of(rules, position.board, move);
    reply_more("{\"text\":\"%s\",\"source\":%d,\"target\":%d,"
               "\"isHit\":%s,\"isBackward\":%s,\"isWater\":%s,\"leadsTo\":",
               text, move.source, move.target, truth(move.flags & MOVE_HIT),
               truth(move.flags & MOVE_BACKWARD), truth(move.flags & MOVE_WATER));
    reply_position(rules, position_play(rules, position, move));
    reply_more("\"stops\":[");
    Route route = route_of_move(move, aftermath.aim, OFF);
    for (int i = 1; i < route.count; i++) reply_more("%d,", route.places[i]);
    reply_close(']');
    reply_more("},");
}

/* In this and the next, the game is not over, and the dice can give the roll. */
const char *ENTRY(moves)(const RuleFields *fields, const char *text, Roll roll) {
    Rules rules = rules_compile(*fields);
    Position position = position_from(&rules, text);
    Move moves[MAX_PIECES];
    Options options = legal_options(&rules, position.board, roll);
    int count = legal_moves(&rules, position.board, options, moves);
    reply("[");
    for (int i = 0; i < count; i++) reply_move(&rules, position, moves[i]);
    return reply_close(']');
}

/* The source of the move that any text spells, or the rule that bars it. */
const char *ENTRY(referee)(const RuleFields *fields, const char *text, Roll roll,
                           const char *spelt) {
    Rules rules = rules_compile(*fields);
    Position position = position_from(&rules, text);
    Move move;
    Text fault = {0};
    if (!read_legal_move(slice_of(spelt), &rules, position, roll, &move, &fault))
        return reply_fault(&fault);
    return reply("%d", move.source);
}
