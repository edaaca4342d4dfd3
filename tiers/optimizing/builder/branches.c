/* Builds a conditional branch.
 *
 * Paths often meet only for their values to be tested at once, as after `a && b` or an inlined
 * predicate. The join is then taken apart again and each path gets a branch of its own, which
 * folds where the path's value is a constant, and keeps what the path has found out. */
#include <string.h>

#include "tiers/optimizing/builder/builder.h"

enum {
    MOST_NODES = 8, /* in a join that is taken apart */
    MOST_NESTING = 4,
};

/* A join that has been taken apart, and one of the paths that led to it. */
typedef struct thread {
    rh_block_id join;
    uint32_t index;
} thread;

static uint32_t slots_in_use(const rh_builder *b)
{
    return b->scope->function->variable_count + b->scope->instruction->depth;
}

static bool can_be_repeated(const rh_node *node)
{
    return node->op == RH_IR_not || node->op == RH_IR_truth || node->op == RH_IR_has_type ||
           node->op == RH_IR_compare || node->op == RH_IR_strict_equal;
}

/* Whether some path would settle the test, or could make it without first making a bool. */
static bool gains_by_threading(const rh_builder *b, rh_ref ref)
{
    rh_node node = rh_info(b, ref);
    for (uint32_t i = 0; rh_is_in_block(b, ref) && i < node.inputs.count; i++) {
        rh_ref input = rh_input(b, ref, i);
        if (node.op == RH_IR_phi
                ? rh_is_constant(b, input) || rh_info(b, input).representation == RH_BOOL
                : gains_by_threading(b, input))
            return true;
    }
    return false;
}

static bool can_take_apart(const rh_builder *b)
{
    uint32_t count = 0;
    RH_EACH_NODE (ref, b->graph, b->block) {
        const rh_node *node = rh_node_at(b->graph, ref);
        if (++count > MOST_NODES || (node->flags & RH_NODE_RELIED) ||
            (node->op != RH_IR_phi && !can_be_repeated(node)))
            return false;
    }
    return rh_may_undo_join(b);
}

/* What a node of the join would be on one path, which is the present one. */
static rh_ref along(rh_builder *b, thread path, rh_ref ref)
{
    rh_node node = rh_info(b, ref);
    if (!ref || node.block != path.join)
        return ref;
    if (node.op == RH_IR_phi)
        return rh_input(b, ref, path.index);
    rh_ref first = rh_best(b, along(b, path, rh_input(b, ref, 0)));
    if (node.op == RH_IR_not)
        return rh_not(b, first);
    if (node.op == RH_IR_truth)
        return rh_truth(b, first);
    if (node.op == RH_IR_has_type)
        return rh_test_type(b, first, (uint32_t)node.imm, node.aux);
    rh_ref second = rh_best(b, along(b, path, rh_input(b, ref, 1)));
    return node.op == RH_IR_compare ? rh_compare(b, (rh_condition)node.aux, first, second)
                                    : rh_strict_equal_test(b, first, second);
}

static void branch(rh_builder *b, unsigned nesting);

static void branch_on_each_path(rh_builder *b, unsigned nesting)
{
    uint32_t count = slots_in_use(b);
    rh_ref *slots = b->scope->slots;
    rh_ref *merged = memcpy(RH_NEW(b->attempt, rh_ref, count), slots, count * sizeof(*slots));
    rh_block_id join = b->block;
    rh_block_id paths[RH_MOST_UNDONE_PATHS];
    uint32_t path_count = rh_undo_join(b, paths);
    rh_knowledge known = b->known;
    known.checkpoint = 0;
    b->job->counters[RH_COUNTER_branches_threaded]++;
    for (uint32_t index = 0; index < path_count; index++) {
        rh_resume(b, (rh_path){paths[index], known, NULL});
        rh_spend(b->graph, RH_COST_SLOT * count);
        for (uint32_t slot = 0; slot < count; slot++)
            slots[slot] = along(b, (thread){join, index}, merged[slot]);
        branch(b, nesting + 1);
    }
    while (rh_block_at(b->graph, join)->first)
        rh_remove_node(b->graph, rh_block_at(b->graph, join)->first);
}

/* `a || b` leaves a copy of what it tests, and a bool is then known. */
static void go_with_outcome(rh_builder *b, rh_ref truth, bool outcome, uint32_t target)
{
    if (!b->block)
        return;
    rh_ref *copy = b->scope->instruction->depth > 1 ? &b->scope->slots[slots_in_use(b) - 2] : NULL;
    bool is_copy = copy && *copy == truth;
    rh_remember_outcome(b, truth, outcome);
    if (is_copy)
        *copy = rh_bool(b, outcome);
    rh_go_to(b, target);
    if (is_copy)
        *copy = truth;
}

static void branch(rh_builder *b, unsigned nesting)
{
    const rh_instruction *instruction = b->scope->instruction;
    rh_ref truth = rh_recall_outcome(b, rh_truth(b, rh_operand_at(b, 0)));
    if (nesting < MOST_NESTING && rh_is_enabled(b->job, RH_PASS_THREADING) &&
        rh_is_in_block(b, truth) && can_take_apart(b) && gains_by_threading(b, truth)) {
        branch_on_each_path(b, nesting);
        return;
    }
    bool jumps_if = instruction->b;
    rh_path next = rh_fork(b, jumps_if ? truth : rh_not(b, truth));
    go_with_outcome(b, truth, jumps_if, (uint32_t)instruction->a);
    rh_resume(b, next);
    go_with_outcome(b, truth, !jumps_if,
                    (uint32_t)(instruction - b->scope->function->instructions) + 1);
}

void rh_build_branch(rh_builder *b)
{
    branch(b, 0);
}
