/* What is true of rules, of a position and of its moves. */
#include <string.h>

#include "engine/game/explain.h"
#include "engine/game/tactics.h"
#include "engine/net/expert.h"
#include "reply.h"

/* What a RuleFields holds for a word, or -1 if the field has no such word. */
int ENTRY(word_value)(Field field, const char *word) {
    for (const FieldValue *value = FIELDS[field].values; value->spelling; value++)
        if (!strcmp(value->spelling, word)) return (int)value->value;
    return -1;
}

/* The fields must each be within range. */
const char *ENTRY(rules_facts)(RuleFields *fields) {
    const char *fault = fields_settle(fields);
    if (fault) return reply_error(fault);
    Rules rules = rules_compile(*fields);
    int network = expert_set(&rules);
    reply("{\"nearest\":\"%s\",\"network\":\"%s\",\"fields\":[",
          rule_set_name(nearest_rule_set(fields)), network == NO_SET ? "" : rule_set_name(network));
    for (int field = 0; field < FIELD_COUNT; field++) reply_more("%u,", fields->of[field]);
    reply_close(']');
    reply_more(",\"rollOfFaces\":[");
    for (Faces faces = 0; faces < ROLL_ODDS_TOTAL; faces++)
        reply_more("%d,", rules_roll(&rules, faces));
    reply_close(']');
    reply_more(",\"start\":[");
    for (Side side = LIGHT; side <= DARK; side++)
        reply_position(&rules, position_start(&rules, side));
    reply_close(']');
    return reply_close('}');
}

static void reply_side(const Rules *rules, Position position, Side side) {
    Houses own = position_side(position, side), enemy = position_side(position, other_side(side));
    reply_more("{\"home\":%d,\"lost\":%u,\"isFrozen\":%s,\"houses\":",
               position_borne_off(rules, position, side), position_captured(position, side),
               truth(own & rules->freezes));
    reply_houses(own);
    reply_more("\"guarded\":");
    reply_houses(protected_pieces(rules, own));
    reply_more("\"walls\":");
    reply_houses(blockade_pieces(rules, own));
    int odds[LAST_HOUSE + 1] = {0};
    if (!position_is_over(position)) hit_odds(rules, (Board){enemy, own}, odds);
    reply_more("\"threats\":[");
    for (House house = 1; house <= LAST_HOUSE; house++)
        if (odds[house]) reply_more("[%d,%d],", house, odds[house]);
    reply_close(']');
    reply_more("},");
}

/* The number of pieces that a position's text names, or what is wrong with the text. */
const char *ENTRY(position_pieces)(const char *text) {
    Position position;
    int pieces = 0;
    const char *fault = read_position(text, strlen(text), &position, &pieces);
    return fault ? reply_error(fault) : reply("%d", pieces);
}

/* From any text. A threat is a house, and the sixteenths of throws that hit it. */
const char *ENTRY(position_facts)(const RuleFields *fields, const char *text) {
    Rules rules = rules_compile(*fields);
    Position position;
    int pieces;
    const char *fault = read_position(text, strlen(text), &position, &pieces);
    if (!fault) fault = position_settle(&rules, &position);
    if (fault) return reply_error(fault);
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
    reply_more("{\"text\":\"%s\",\"source\":%d,\"target\":%d,\"aim\":%d,\"refuge\":%d,"
               "\"isHit\":%s,\"isSwap\":%s,\"isBackward\":%s,\"isWater\":%s,\"leadsTo\":",
               text, move.source, move.target, aftermath.aim, aftermath.refuge,
               truth(move.flags & MOVE_HIT), truth(move.flags & MOVE_SWAP),
               truth(move.flags & MOVE_BACKWARD), truth(move.flags & MOVE_WATER));
    reply_position(rules, position_play(rules, position, move));
    reply_more("\"returns\":[");
    for (int i = 0; i < aftermath.return_count; i++)
        reply_more("[%d,%d],", aftermath.returns[i].source, aftermath.returns[i].target);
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
    MoveName name;
    if (!read_move(spelt, strlen(spelt), &name))
        return reply_error("That is no move: write one as 12-15, 26-off or pass.");
    Move move;
    Reason reason = judge_move(&rules, position.board, roll, name, &move);
    if (reason == LEGAL) return reply("%d", move.source);
    char words[2 * EXPLANATION_SIZE];
    explain_refusal(&rules, position, roll, reason, name, words);
    size_t size = strlen(words);
    words[size] = ' ';
    explain_options(&rules, position, roll, words + size + 1);
    return reply_error(words);
}
