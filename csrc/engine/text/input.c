#include "input.h"

#include "engine/game/refusal.h"

bool check_position(const Rules *rules, Position *position, Text *fault) {
    const char *why = position_settle(rules, position);
    return !why ||
           REFUSE(fault, "this is not a position with %d pieces a side: %s", rules->pieces, why);
}

bool read_position_and_pieces(Slice text, RuleFields *fields, Position *position, Text *fault) {
    int pieces;
    const char *why = read_position(text, position, &pieces);
    if (why)
        return REFUSE(fault,
                      "%s is not a position: %s, as in 'dldldldldl/........../.......... l 5'",
                      QUOTED(text), why);
    fields->of[FIELD_PIECES] = (uint32_t)pieces;
    return true;
}

bool read_legal_move(Slice text, const Rules *rules, Position position, Roll roll, Move *move,
                     Text *fault) {
    MoveName name;
    char sentence[EXPLANATION_SIZE];
    if (read_move(text, &name) && find_source(rules, position.board, roll, &name)) {
        Reason reason = referee_move(rules, position.board, roll, name, move);
        if (reason == LEGAL) return true;
        explain_refusal(rules, position, roll, reason, name, sentence);
        text_add(fault, "%s", sentence);
    } else {
        text_add(fault, "%s " IS_NOT_A_MOVE, QUOTED(text));
    }
    explain_options(rules, position, roll, sentence);
    return REFUSE(fault, " %s", sentence);
}
