/* A search that asks whether a position's score is at least beta.
 *
 * It keeps its own stack, so that it can stop after any number of nodes and go on later. Each
 * thread has a `Worker`, and all start from the same question.
 */
#ifndef FASTCORE_CONNECT4_SEARCH_H
#define FASTCORE_CONNECT4_SEARCH_H

#include "fastcore/board/_solvers/evaluation.h"
#include "fastcore/board/_solvers/table.h"
#include "fastcore/runtime/_simd/dispatch.h"

enum { MOST_COLUMNS = 19, MOST_PLIES = 64, BUSY_BITS = 12, UNDECIDED = UNBOUNDED + 1 };

/* A position in which the player to move has a choice, and cannot win at once. */
typedef struct {
    Bitboard at;
    uint64_t hash;
    int beta;
    int horizon; /* About how many plies can bear on the question. */
    int cell;    /* Of the parent's move. */
    int sign; /* 1 if its player to move is its parent's, as after a forced reply, and else -1. */
} Node;

typedef struct {
    const Node *node;
    uint64_t nodes_before;
    int best;        /* The greatest bound that a child has given. */
    int next, count; /* order[next] to order[count - 1] are still to be searched. */
    int put_off;     /* A child that is put off comes again in `order`, from this place on. */
    int order[2 * MOST_COLUMNS]; /* Each child's promise, above its index. */
    Node children[MOST_COLUMNS];
} Frame;

typedef struct {
    uint64_t nodes;
    int depth; /* The frames in use. */
    int history[2][64]; /* For each player and cell, how well moves there have done of late. */
    Node root;
    Frame frames[MOST_PLIES];
} Worker;

typedef struct {
    Shape shape;
    Table table;
    uint64_t *busy; /* The hashes of nodes that are being searched, or NULL for a lone worker. */
} Shared;

typedef struct {
    /* Sets the question. Gives a lower bound of at least beta, an upper one below, or UNDECIDED. */
    int (*begin)(const Shared *shared, Worker *worker, Cells own, Cells other, int beta);
    /* After UNDECIDED, goes on for about that many nodes, and gives the same. */
    int (*resume)(const Shared *shared, Worker *worker, int nodes);
} Connect4Kernels;

FC_DECLARE_KERNELS(Connect4Kernels, connect4_kernels)

#endif
