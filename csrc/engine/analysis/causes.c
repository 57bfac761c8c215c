#include "causes.h"

#include <math.h>
#include <stdlib.h>

/* A cause must account for this share of the gap. Past AMPLE_SHARE, no later event is sought. */
static const float LEAST_SHARE = 0.4F, AMPLE_SHARE = 0.7F;
/* How much likelier an event must be after one move than after the other. */
static const float LEAST_CHANCE = 0.03F;
/* In gaps. If the better move gains this much over par, the worse one gains a third as much. */
static const float MOST_PLAIN_GAIN = 1.5F;
/* By the throws looked at so far, the least gap for which it is worth looking at one more. */
static const float GAP_TO_GO_ON[MOST_THROWS_AHEAD] = {0, 0, 0.002F, 0.008F};
/* The facts about the moves are weighed with so many throws looked at. */
enum { THROWS_FOR_FACTS = 2 };

typedef struct {
    const Search *search;
    const Rivals *rivals;
    Lookahead better, worse;
} Inquiry;

static float gap_of(const Inquiry *inquiry) {
    return inquiry->better.runs[0].value - inquiry->worse.runs[0].value;
}

static void add_if_enough(Causes *causes, Cause cause) {
    if (cause.share >= LEAST_SHARE) causes->of[causes->count++] = cause;
}

/* Events in the throws that follow */

static float chance_of(const Lookahead *ahead, uint32_t bit, int throws) {
    float chance = 0;
    for (int i = ahead->first[throws]; i < ahead->first[throws + 1]; i++)
        if (ahead->runs[i].events_so_far & bit) chance += ahead->runs[i].chance;
    return chance;
}

/* What the moves in which an event happens are worth, on average. */
static float effect_of(const Lookahead *ahead, uint32_t bit, int throws) {
    float effect = 0;
    for (const Run *run = ahead->runs; run < ahead->runs + ahead->first[throws + 1]; run++)
        if (run->events & bit) effect += run->chance * run->effect;
    return effect;
}

/* Where the moves end in which an event happens. */
static Houses targets_of(const Lookahead *ahead, uint32_t bit, int throws) {
    Houses targets = 0;
    for (const Run *run = ahead->runs; run < ahead->runs + ahead->first[throws + 1]; run++)
        if (run->events & bit) targets |= HOUSE(run->move.target);
    return targets;
}

/* The least of three measures of how much of the gap an event makes: what comes from the runs in
 * which it follows only one of the moves; how far the gap would shrink without those runs; and, as
 * it might only coincide with the true cause, what its own moves do to the value. */
static float stake_of(const Inquiry *inquiry, Side side, Event event, int throws) {
    const Lookahead *better = &inquiry->better, *worse = &inquiry->worse;
    uint32_t bit = event_bit(side, event);
    float gap = gap_of(inquiry), alike = 0, alike_gap = 0;
    for (int i = better->first[throws]; i < better->first[throws + 1]; i++) {
        const Run *a = &better->runs[i], *b = &worse->runs[i];
        if ((a->events_so_far ^ b->events_so_far) & bit) continue;
        alike += a->chance;
        alike_gap += a->chance * (a->value - b->value);
    }
    float stake = gap - (alike ? fmaxf(alike_gap, alike_gap / alike) : 0);
    if (event == EVENT_BLOCKED || event == EVENT_PASS) return stake; /* these are no moves */
    return fminf(stake, effect_of(better, bit, throws) - effect_of(worse, bit, throws));
}

static Cause event_cause(const Inquiry *inquiry, Side side, Event event, int throws) {
    bool after_better = is_welcome(event) == (side == inquiry->better.side);
    const Lookahead *ahead = after_better ? &inquiry->better : &inquiry->worse;
    const Lookahead *other = after_better ? &inquiry->worse : &inquiry->better;
    uint32_t bit = event_bit(side, event);
    Cause cause = {CAUSE_EVENT,
                   .event = event,
                   .side = side,
                   .throws = throws,
                   .after_better = after_better,
                   .likely = chance_of(ahead, bit, throws),
                   .less = chance_of(other, bit, throws)};
    if (cause.likely - cause.less < LEAST_CHANCE) return cause;
    cause.share = fminf(1, stake_of(inquiry, side, event, throws) / gap_of(inquiry));
    cause.houses = targets_of(ahead, bit, throws);
    for (const Run *run = &ahead->runs[1]; run < &ahead->runs[ahead->first[2]]; run++)
        if (run->events & bit) cause.rolls |= 1U << run->move.roll;
    return cause;
}

static Status look_further(Inquiry *inquiry) {
    Status status = lookahead_extend(&inquiry->better, inquiry->search);
    return status == STATUS_OK ? lookahead_extend(&inquiry->worse, inquiry->search) : status;
}

/* Adds the event that accounts for the most, if any is enough. It looks no further than it must,
 * since what comes soon is easier for a reader to see. */
static Status add_event(Inquiry *inquiry, Causes *causes) {
    Cause main = {CAUSE_EVENT};
    for (int throws = 1; throws <= MOST_THROWS_AHEAD && main.share < AMPLE_SHARE; throws++) {
        if (throws > inquiry->better.throws) {
            if (gap_of(inquiry) < GAP_TO_GO_ON[throws - 1]) break;
            Status status = look_further(inquiry);
            if (status != STATUS_OK) return status;
        }
        for (Event event = 0; event < EVENT_COUNT && gap_of(inquiry) > 0; event++) {
            for (Side side = LIGHT; side <= DARK; side++) {
                Cause cause = event_cause(inquiry, side, event, throws);
                if (cause.share > main.share) main = cause;
            }
        }
    }
    add_if_enough(causes, main);
    return STATUS_OK;
}

/* What the moves themselves do */

/* What a move leaves, for its mover. */
typedef struct {
    Move move;
    Position after;
    Houses wall, open, overdue; /* the open pieces are those that the enemy may well hit */
    int setback;
    float risk, hold; /* the chances, in the next throws, of being hit and of barring a move */
} Upshot;

static Upshot upshot_of(const Rules *rules, Position before, Move move, const Lookahead *ahead) {
    Position after = ahead->runs[0].position;
    Side enemy = other_side(before.turn);
    return (Upshot){move,
                    after,
                    barring_wall(rules, after, before.turn),
                    exposed_pieces(rules, position_side(after, before.turn)) &
                        targets_of(ahead, event_bit(enemy, EVENT_HIT), ahead->throws),
                    overdue_pieces(rules, before.board, piece_of(move.source)),
                    setback(rules, before.board, move),
                    chance_of(ahead, event_bit(enemy, EVENT_HIT), ahead->throws),
                    chance_of(ahead, event_bit(enemy, EVENT_BLOCKED), ahead->throws)};
}

/* The house of 28-30 that the worse move leaves, if the enemy's good throws then land on it. */
static Houses wanted_house(const Inquiry *inquiry) {
    const Lookahead *ahead = &inquiry->worse;
    Houses house = HOUSE(inquiry->rivals->worse.source) & END_HOUSES;
    float cost = 0;
    for (const Run *run = ahead->runs; run < ahead->runs + ahead->first[ahead->throws + 1]; run++)
        if (position_side(run->position, other_side(ahead->side)) & house & HOUSE(run->move.target))
            cost += run->chance * (ahead->runs[0].value - run->value);
    return houses_if(cost > 0, house);
}

/* The unbroken row of `pieces` that holds the rear one of `some`; none if that is not among them.
 */
static Houses row_of(Houses pieces, Houses some) {
    Houses row = rear_only(some & pieces);
    for (int i = 1; i < MAX_PIECES; i++) row |= neighbours(row) & pieces;
    return row;
}

static bool has_more(Houses these, Houses those) { return house_count(these) > house_count(those); }

static bool has_stronger_wall(const Upshot *a, const Upshot *b) {
    return a->hold == b->hold ? has_more(a->wall, b->wall) : a->hold > b->hold;
}

static bool is_better_covered(const Upshot *a, const Upshot *b) {
    return a->risk < b->risk && has_more(b->open, a->open);
}

/* These two give, by kind, the houses that a cause concerns; none if it is not true here. */

static void list_faults(const Rules *rules, Position before, const Upshot *better,
                        const Upshot *worse, Houses *facts) {
    Houses mine = before.board.mine, piece = piece_of(worse->move.source);
    Houses wall = barring_wall(rules, before, before.turn);
    Houses guarded = protected_pieces(rules, mine), behind = mine & houses_behind(WATER);
    facts[CAUSE_FALLS] = houses_if(is_fall(worse->move) && !is_fall(better->move), piece);
    facts[CAUSE_LOSES_PIECE] = worse->overdue & ~better->overdue;
    facts[CAUSE_CARRIES_ENEMY] =
        houses_if(worse->setback < 0 && worse->setback < better->setback, piece);
    facts[CAUSE_SPENDS_SPARE] =
        houses_if(worse->move.target == OFF && behind, piece & END_HOUSES & ~rules->returning);
    facts[CAUSE_LEAVES_GATE] =
        houses_if(has_gate(rules) && !is_fall(worse->move), piece & HOUSE(BEAUTY));
    if (has_stronger_wall(better, worse)) facts[CAUSE_BREAKS_WALL] = row_of(wall, piece);
    if (piece & guarded && is_better_covered(better, worse))
        facts[CAUSE_SPLITS_PAIR] = worse->open & (guarded | ~mine);
}

static void list_merits(const Rules *rules, Position before, const Upshot *better,
                        const Upshot *worse, Houses *facts) {
    Move move = better->move;
    Houses mine = before.board.mine, theirs = before.board.theirs, piece = HOUSE(move.source);
    Houses target = HOUSE(move.target), now = position_side(better->after, before.turn);
    bool is_forward = move.target > move.source && !is_fall(move);
    facts[CAUSE_WINS] = houses_if(position_winner(rules, better->after) == before.turn, piece);
    facts[CAUSE_RESCUES] = piece & rules->trap;
    facts[CAUSE_STAYS] = houses_if(!(mine & rules->exit_locks), piece & HOUSE(NO_HOUSE));
    if (better->setback > 0 && (worse->setback <= 0 || move.target > worse->move.target))
        facts[CAUSE_HITS] = target;
    facts[CAUSE_TAKES_GATE] = houses_if(has_gate(rules), target & HOUSE(BEAUTY));
    if (has_stronger_wall(better, worse)) facts[CAUSE_BUILDS_WALL] = row_of(better->wall, target);
    Houses pair = row_of(protected_pieces(rules, now), target);
    if (pair & ~rules->safe && is_better_covered(better, worse)) facts[CAUSE_MAKES_PAIR] = pair;
    facts[CAUSE_BEARS_OFF] =
        houses_if(move.target == OFF && worse->move.target != OFF, piece & ~worse->overdue);
    facts[CAUSE_PASSES_GATE] =
        houses_if(has_gate(rules) && move.source == BEAUTY, target & END_HOUSES);
    facts[CAUSE_BRINGS_UP_REAR] = houses_if(is_forward, piece & rear_only(mine));
    if (is_forward && move.target < BEAUTY)
        facts[CAUSE_OVERTAKES] = protected_pieces(rules, theirs) & houses_ahead(move.source) &
                                 houses_behind(move.target);
    if (is_fall(move) && !is_fall(worse->move) && house_count(mine & HOUSE_RANGE(1, 20)) >= 3)
        facts[CAUSE_FALLS_EARLY] = mine & HOUSE_RANGE(1, SECOND_ROW_END);
}

/* The value of doing nothing special with the roll: of standing still, or the mean of the other
 * quiet moves if that is higher, as it is where mere progress counts. */
static Status par_value(const Inquiry *inquiry, float *par) {
    const Search *search = inquiry->search;
    const Rivals *rivals = inquiry->rivals;
    Position before = rivals->position;
    Choice quiet = {before, legal_options(search->rules, before.board, rivals->better.roll)};
    Move moves[MAX_PIECES];
    int count = legal_moves(search->rules, before.board, quiet.options, moves);
    quiet.options.sources &= ~(HOUSE(rivals->better.source) | HOUSE(rivals->worse.source));
    for (const Move *move = moves; move < moves + count; move++)
        if (move->flags || move->target >= BEAUTY) quiet.options.sources &= ~HOUSE(move->source);

    Position still = standing_still(before, inquiry->worse.runs[0].position);
    Status status = value_for(search, before.turn, still, 1, par);
    if (status != STATUS_OK || !(count = house_count(quiet.options.sources))) return status;
    status = search_choices(search, &quiet, 1, 1);
    float sum = 0;
    for (int i = 0; i < count; i++) sum += quiet.values[i];
    *par = fmaxf(*par, sum / (float)count);
    return status;
}

/* The first fact that is true, of the kinds from `first` up to `end`; with none, it has no share.
 */
static Cause first_fact(const Houses *facts, CauseKind first, CauseKind end, float share) {
    while (first < end && !facts[first]) first++;
    return first < end ? (Cause){first, fminf(1, share), facts[first]} : (Cause){0};
}

/* Par splits the gap into what the worse move spoils and what the better one gains. A fact about a
 * move counts only if that move's part is large enough. */
static Status add_facts(const Inquiry *inquiry, Causes *causes, Causes *habits) {
    const Rules *rules = inquiry->search->rules;
    Position before = inquiry->rivals->position;
    Upshot better = upshot_of(rules, before, inquiry->rivals->better, &inquiry->better);
    Upshot worse = upshot_of(rules, before, inquiry->rivals->worse, &inquiry->worse);
    Houses facts[CAUSE_EVENT] = {0};
    facts[CAUSE_FREES_HOUSE] = houses_if(worse.move.target == OFF, wanted_house(inquiry));
    list_faults(rules, before, &better, &worse, facts);
    list_merits(rules, before, &better, &worse, facts);

    float par;
    Status status = par_value(inquiry, &par);
    if (status != STATUS_OK) return status;
    float gained = (inquiry->better.runs[0].value - par) / gap_of(inquiry);
    Cause fault = first_fact(facts, CAUSE_FALLS, CAUSE_WINS, 1 - gained);
    Cause merit = first_fact(facts, CAUSE_WINS, FIRST_HABIT, gained);
    /* A better move with no merit is plain progress, which the worse one's fault all but undoes. */
    if (!merit.houses && gained <= MOST_PLAIN_GAIN)
        fault = first_fact(facts, CAUSE_FALLS, CAUSE_WINS, 1 / fmaxf(1, gained));
    add_if_enough(causes, fault.share >= merit.share ? fault : merit);
    add_if_enough(causes, fault.share >= merit.share ? merit : fault);
    add_if_enough(habits, first_fact(facts, FIRST_HABIT, CAUSE_EVENT, gained));
    return STATUS_OK;
}

static Status inquire(Inquiry *inquiry, bool only_main, Causes *causes) {
    const Rules *rules = inquiry->search->rules;
    Position before = inquiry->rivals->position;
    lookahead_begin(&inquiry->better, before.turn,
                    position_play(rules, before, inquiry->rivals->better));
    lookahead_begin(&inquiry->worse, before.turn,
                    position_play(rules, before, inquiry->rivals->worse));
    Status status = STATUS_OK;
    while (status == STATUS_OK && inquiry->better.throws < THROWS_FOR_FACTS)
        status = look_further(inquiry);
    if (status != STATUS_OK || gap_of(inquiry) <= 0) return status;
    Causes habits = {0};
    status = add_facts(inquiry, causes, &habits);
    if (status == STATUS_OK && !(only_main && causes->count)) status = add_event(inquiry, causes);
    if (!causes->count) *causes = habits;
    return status;
}

Status find_causes(const Search *search, const Rivals *rivals, bool only_main, Causes *causes) {
    causes->count = 0;
    Inquiry *inquiry = malloc(sizeof *inquiry);
    if (!inquiry) return STATUS_NO_MEMORY;
    inquiry->search = search;
    inquiry->rivals = rivals;
    Status status = inquire(inquiry, only_main, causes);
    free(inquiry);
    return status;
}
