#include "selective.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

static const struct {
    float least_reach; /* a position is looked into if the chance of coming to it is this high */
    int nodes;         /* about how many that adds for each move */
} STAGES[] = {{1, 1}, {0.37F, 1}, {0.24F, 2}, {0.09F, 5}, {0.06F, 6}, {0.035F, 7}};

enum { STAGE_COUNT = sizeof STAGES / sizeof *STAGES, MOST_NODES = 256 };

typedef struct {
    /* A move is dropped once it is a margin behind the best. That is `widest` at first. Then it is
     * at most `slack` more than `trust` times the corrections, and halves with each stage. */
    float widest, slack, trust;
    int work; /* the most for a choice, in the units of most_nodes */
} Effort;

/* A rough evaluator leaves most choices in doubt, so its work is held to under twice the usual. */
static const Effort USUAL = {0.003F, 0.0002F, 2.5F, INT_MAX};
static const Effort ROUGH = {0.03F, 0.002F, 4, 1150};

/* By move, the node that it leads to, or 0 if that has not been looked into. */
typedef uint8_t Children[MAX_PIECES];

/* A position, with its choice for each roll's place. */
typedef struct {
    Choice choices[ROLL_PLACES];
    Children children[ROLL_PLACES];
} Node;

typedef struct {
    const Search *search;
    Status status;
    Node *nodes;
    int node_count;
    float least_reach;
    float squares, reach; /* of the corrections, weighted by reach; and the sum of the weights */
} Tree;

/* The sources from that of the move with this number on. */
static Houses sources_from(const Choice *choice, int move) {
    return without_rear(GENERAL, choice->options.sources, (uint32_t)move);
}

static int best_of(const float *values, int count) {
    int best = 0;
    for (int move = 1; move < count; move++) best = values[move] > values[best] ? move : best;
    return best;
}

static int best_move(const Choice *choice) { return best_of(choice->values, move_count(choice)); }

static float chance_of(const Rules *rules, const Choice *choice) {
    return (float)rules->odds[abs(choice->options.step)] / ROLL_ODDS_TOTAL;
}

/* For its side to throw. */
static float node_value(const Rules *rules, const Node *node) {
    float best[ROLL_PLACES];
    for (int i = 0; i < place_count(GENERAL, rules); i++) best[i] = best_value(&node->choices[i]);
    return average_over_rolls(GENERAL, rules, best);
}

/* A new node, with its moves valued at depth 0. Returns its number, or 0 if there can be none. */
static uint8_t add_node(Tree *tree, Position position) {
    if (tree->node_count == MOST_NODES || tree->status != STATUS_OK) return 0;
    const Rules *rules = tree->search->rules;
    Node *node = &tree->nodes[tree->node_count];
    *node = (Node){0};
    int places = place_count(GENERAL, rules);
    for (int i = 0; i < places; i++) {
        Choice *choice = &node->choices[i];
        choice->position = position;
        choice->options =
            legal_options(rules, position.board, roll_at_place(GENERAL, rules, i + 1));
    }
    tree->status = search_choices(tree->search, node->choices, (size_t)places, 0);
    return tree->status == STATUS_OK ? (uint8_t)tree->node_count++ : 0;
}

/* Values a move anew, from as much of the tree below it as the stage allows. */
static void deepen(Tree *tree, Choice *choice, Children children, int move, float reach) {
    const Rules *rules = tree->search->rules;
    Houses piece = first_piece(GENERAL, sources_from(choice, move));
    Position after = position_after(rules, choice->position, piece, choice->options.step);
    bool is_new = !children[move];
    if (position_is_over(after) || (is_new && !(children[move] = add_node(tree, after)))) return;

    Node *node = &tree->nodes[children[move]];
    float flip = after.turn == choice->position.turn ? 0.0F : 1.0F;
    if (is_new) {
        float correction = fabsf(flip - node_value(rules, node)) - choice->values[move];
        tree->squares += reach * correction * correction;
        tree->reach += reach;
    }
    for (int i = 0; i < place_count(GENERAL, rules); i++) {
        Choice *next = &node->choices[i];
        float next_reach = reach * chance_of(rules, next);
        if (next_reach < tree->least_reach) continue;
        /* A move that disappoints gives way to the next best, which is then deepened too. */
        unsigned deepened = 0;
        for (int best; best = best_move(next), !(deepened >> best & 1); deepened |= 1U << best)
            deepen(tree, next, node->children[i], best, next_reach);
    }
    choice->values[move] = fabsf(flip - node_value(rules, node));
}

/* Leaves at most the `most` best moves, of those within `margin` of the best. Returns how many. */
static int narrow(float *scores, int count, float margin, int most) {
    float least = scores[best_of(scores, count)] - margin;
    int left = 0;
    for (int move = 0; move < count; move++) {
        int better = 0;
        for (int other = 0; other < count; other++)
            better += other < move ? scores[other] >= scores[move] : scores[other] > scores[move];
        if (scores[move] < least || better >= most) scores[move] = -INFINITY;
        else left++;
    }
    return left;
}

/* Both the number of a node's moves and the cost of valuing each grow with the pieces. */
static int most_nodes(const Effort *effort, Board board) {
    int size = house_count(board.mine | board.theirs) + 2;
    return effort->work / (size * size);
}

/* Given the values at depth 0, leaves the best move with the highest. Those that were dropped keep
 * their last value, unless that would be as high. */
static void choose(Tree *tree, const Effort *effort, Choice *choice) {
    int count = move_count(choice);
    float scores[MAX_PIECES] = {0}, margin = effort->widest, share = 1;
    for (int move = 0; move < count; move++) scores[move] = choice->values[move];

    Children children = {0};
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        int room = most_nodes(effort, choice->position.board) - (tree->node_count - 1);
        int most = room / STAGES[stage].nodes;
        if (most < 2 || narrow(scores, count, margin, most) == 1) break;
        tree->least_reach = STAGES[stage].least_reach;
        for (int move = 0; move < count; move++) {
            if (scores[move] == -INFINITY) continue;
            deepen(tree, choice, children, move, 1);
            scores[move] = choice->values[move];
        }
        if (!tree->reach) break; /* every move that is left ends the game */
        float correction = sqrtf(tree->squares / tree->reach);
        margin = share * fminf(effort->widest, effort->slack + effort->trust * correction);
        share /= 2;
    }
    float top = scores[best_of(scores, count)];
    for (int move = 0; move < count; move++)
        if (scores[move] == -INFINITY && choice->values[move] >= top)
            choice->values[move] = nextafterf(top, -1);
}

Status search_selectively(const Search *search, Choice *choices, size_t count) {
    Node *nodes = malloc(MOST_NODES * sizeof *nodes);
    Status status = nodes ? search_choices(search, choices, count, 0) : STATUS_NO_MEMORY;
    for (Choice *choice = choices; status == STATUS_OK && choice < choices + count; choice++) {
        Tree tree = {search, STATUS_OK, nodes, .node_count = 1};
        choose(&tree, search->evaluator->is_rough ? &ROUGH : &USUAL, choice);
        status = choice > choices && stop_requested(search->stop) ? STATUS_STOPPED : tree.status;
    }
    free(nodes);
    return status;
}
