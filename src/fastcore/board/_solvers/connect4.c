/* Negamax on null windows. connect4.h describes it. */

#include <stdlib.h>

#include "fastcore/board/_solvers/connect4.h"
#include "fastcore/board/_solvers/zugzwang.h"

enum { INDEX_BITS = 5, INDEX_MASK = (1 << INDEX_BITS) - 1 };
/* The horizon that a node needs to repay a place in the table, and a mark for other workers. */
enum { REMEMBERED_HORIZON = 7, SHARED_HORIZON = 14 };

FC_INLINE int greater(int a, int b) { return a > b ? a : b; }

/* Plays any forced moves, and gives a bound for the parent if one is plain to see. Otherwise it
 * fills in the node. The player to move must have no win at once. */
FC_INLINE int judge(const Shape *shape, Node *node, Bitboard at, int beta, int sign, int stride) {
    for (;; beta = 1 - beta, sign = -sign) {
        Cells moves = safe_moves(shape, &at);
        if (!moves) return sign * -win_at(at.empties - 1);
        if (at.empties <= 2) return 0;
        if (win_at(at.empties - 2) < beta) return sign * win_at(at.empties - 2);
        if (-win_at(at.empties - 3) >= beta) return sign * -win_at(at.empties - 3);
        int upper = zugzwang_bound(shape, &at, beta, stride);
        if (upper < beta) return sign * upper;
        if (several(moves)) break;
        at = after_move(shape, &at, moves, stride);
    }
    Cells attacker = beta > 0 ? at.own : other_stones(shape, &at);
    if (!has_line(attacker | at.empty, stride)) return 0;
    node->at = at, node->beta = beta, node->sign = sign;
    node->horizon = at.empties - 2 * (beta > 0 ? beta - 1 : -beta);
    return UNDECIDED;
}

/* The bound on the node's own score that answers its question, if the table has one. */
FC_INLINE int look_up(const Table *table, const Node *node) {
    if (node->horizon < REMEMBERED_HORIZON) return UNDECIDED;
    Bounds bounds = recall(table, node->hash);
    if (bounds.lower >= node->beta) return bounds.lower;
    return bounds.upper < node->beta ? bounds.upper : UNDECIDED;
}

FC_INLINE void find_hash(const Shared *shared, Node *node, int stride) {
    if (node->horizon < REMEMBERED_HORIZON) return;
    node->hash = hash_of(&shared->table, key_of(&shared->shape, &node->at, stride));
    prefetch(bucket_of(&shared->table, node->hash));
}

/* Lists the children that need a search, best first. Stops at one that reaches beta without. */
FC_INLINE void expand(const Shared *shared, Frame *frame, const int *history, int stride) {
    const Shape *shape = &shared->shape;
    const Bitboard at = frame->node->at;
    int beta = frame->node->beta, best = -win_at(at.empties - 3), count = 0, ranks[MOST_COLUMNS];
    Cells threats[MOST_COLUMNS];
    frame->next = frame->count = 0;
    for (Cells moves = safe_moves(shape, &at); moves; moves &= moves - 1) {
        Bitboard after = after_move(shape, &at, lowest_cell(moves), stride);
        int bound = judge(shape, &frame->children[count], after, 1 - beta, -1, stride);
        if (bound == UNDECIDED) {
            frame->children[count].cell = lowest_bit(moves);
            threats[count++] = after.other_threats;
        } else if ((best = greater(best, bound)) >= beta) {
            frame->best = best;
            return;
        }
    }
    for (int index = 0; index < count; index++) find_hash(shared, &frame->children[index], stride);
    for (int index = 0; index < count; index++) { /* Meanwhile the buckets arrive. */
        int cell = frame->children[index].cell;
        int promise = promise_of(shape, &at, cell, threats[index], stride) + history[cell] / 24;
        ranks[index] = promise * (1 << INDEX_BITS) + index;
    }
    int listed = 0;
    for (int index = 0; index < count && best < beta; index++) {
        const Node *child = &frame->children[index];
        int bound = look_up(&shared->table, child);
        if (bound != UNDECIDED) {
            best = greater(best, child->sign * bound);
            continue;
        }
        int rank = ranks[index];
        for (int place = 0; place < listed; place++) { /* An insertion sort without a branch. */
            int held = frame->order[place];
            frame->order[place] = greater(held, rank);
            rank = held < rank ? held : rank;
        }
        frame->order[listed++] = rank;
    }
    frame->best = best, frame->count = frame->put_off = listed;
}

/* The frame's latest child has reached beta. Its cell gains what those of the children before it
 * lose, and each cell's past fades. */
FC_INLINE void learn(const Frame *frame, int *history) {
    for (int place = 0; place < frame->next; place++) {
        int *credit = &history[frame->children[frame->order[place] & INDEX_MASK].cell];
        int change = place == frame->next - 1 ? place : -1;
        *credit += 8 * change - *credit * abs(change) / 32;
    }
}

/* Where a node is marked while a worker searches it, or NULL if it is too small to share out. */
FC_INLINE uint64_t *busy_mark(const Shared *shared, const Node *node) {
    if (!shared->busy || node->horizon < SHARED_HORIZON) return NULL;
    return shared->busy + (node->hash >> (64 - BUSY_BITS));
}

FC_INLINE void enter(const Shared *shared, Worker *worker, const Node *node, int stride) {
    Frame *frame = &worker->frames[worker->depth++];
    uint64_t *mark = busy_mark(shared, node);
    if (mark) write_shared(mark, node->hash);
    frame->node = node, frame->nodes_before = worker->nodes++;
    expand(shared, frame, worker->history[node->at.empties & 1], stride);
}

FC_INLINE void leave(const Shared *shared, Worker *worker) {
    uint64_t *mark = busy_mark(shared, worker->frames[--worker->depth].node);
    if (mark) write_shared(mark, 0);
}

/* Drops the part of the stack that another worker has answered meanwhile. */
static void catch_up(const Shared *shared, Worker *worker) {
    for (int depth = 0; depth < worker->depth; depth++) {
        Frame *frame = &worker->frames[depth];
        int bound = look_up(&shared->table, frame->node);
        if (bound == UNDECIDED) continue;
        while (worker->depth > depth + 1) leave(shared, worker);
        frame->best = bound, frame->next = frame->count;
    }
}

FC_INLINE int search(const Shared *shared, Worker *worker, int nodes, int stride) {
    if (!worker->depth) enter(shared, worker, &worker->root, stride);
    while (nodes) {
        Frame *frame = &worker->frames[worker->depth - 1];
        const Node *node = frame->node;
        if (frame->best >= node->beta || frame->next == frame->count) {
            int best = frame->best;
            Bounds bounds = {-UNBOUNDED, best};
            if (best >= node->beta) {
                bounds = (Bounds){best, UNBOUNDED};
                if (frame->next > 1) learn(frame, worker->history[node->at.empties & 1]);
            }
            if (node->horizon >= REMEMBERED_HORIZON)
                remember(&shared->table, node->hash, bounds, worker->nodes - frame->nodes_before);
            leave(shared, worker);
            if (!worker->depth) return node->sign * best;
            frame[-1].best = greater(frame[-1].best, node->sign * best);
            continue;
        }
        int place = frame->next++;
        const Node *child = &frame->children[frame->order[place] & INDEX_MASK];
        if (place) { /* The first child has just been looked up, and is never put off. */
            int bound = look_up(&shared->table, child);
            if (bound != UNDECIDED) {
                frame->best = greater(frame->best, child->sign * bound);
                continue;
            }
            const uint64_t *mark = busy_mark(shared, child);
            if (mark && place < frame->put_off && read_shared(mark) == child->hash) {
                frame->order[frame->count++] = frame->order[place];
                continue;
            }
        }
        enter(shared, worker, child, stride);
        nodes--;
    }
    return UNDECIDED;
}

static int begin(const Shared *shared, Worker *worker, Cells own, Cells other, int beta) {
    const Shape *shape = &shared->shape;
    Bitboard at = bitboard_of(shape, own, other);
    while (worker->depth) leave(shared, worker);
    if (at.own_threats & playable(shape, at.empty)) return win_at(at.empties);
    int bound = judge(shape, &worker->root, at, beta, 1, shape->stride);
    if (bound != UNDECIDED) return bound;
    find_hash(shared, &worker->root, shape->stride);
    bound = look_up(&shared->table, &worker->root);
    return bound == UNDECIDED ? bound : worker->root.sign * bound;
}

static int resume(const Shared *given, Worker *worker, int nodes) {
    const Shared shared = *given; /* The compiler can tell that no store changes a copy. */
    if (shared.busy) catch_up(&shared, worker);
    if (shared.shape.stride == BYTE_STRIDE) return search(&shared, worker, nodes, BYTE_STRIDE);
    return search(&shared, worker, nodes, shared.shape.stride);
}

const Connect4Kernels FC_PER_ISA(connect4_kernels) = {begin, resume};
