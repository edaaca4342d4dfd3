/* Adding nodes and constants, and asking about them. */
#ifndef RH_OPTIMIZING_SSA_NODES_H
#define RH_OPTIMIZING_SSA_NODES_H

#include "tiers/optimizing/ssa/state.h"

/* A copy, since building may move the node. */
static inline rh_node rh_info(const rh_builder *b, rh_ref ref)
{
    return *rh_node_at(b->graph, ref);
}

static inline uint32_t rh_types(const rh_builder *b, rh_ref ref)
{
    return rh_node_at(b->graph, ref)->types;
}

static inline bool rh_is_only(const rh_builder *b, rh_ref ref, uint32_t types)
{
    return !(rh_types(b, ref) & ~types);
}

static inline bool rh_is_constant(const rh_builder *b, rh_ref ref)
{
    return rh_node_at(b->graph, ref)->op == RH_IR_constant;
}

/* It may have been made real since; rh_best tells. */
static inline bool rh_is_virtual(const rh_builder *b, rh_ref ref)
{
    return b->notes.items[ref].is_virtual;
}

static inline bool rh_is_cell(const rh_builder *b, rh_ref ref)
{
    return rh_types(b, ref) == RH_TYPES_CELL;
}

static inline bool rh_is_in_block(const rh_builder *b, rh_ref ref)
{
    return ref && rh_info(b, ref).block == b->block;
}

static inline rh_ref rh_input(const rh_builder *b, rh_ref ref, uint32_t index)
{
    return rh_inputs(b->graph, rh_node_at(b->graph, ref))[index];
}

#define RH_REFS(...) (const rh_ref[]){__VA_ARGS__}, sizeof((rh_ref[]){__VA_ARGS__}) / sizeof(rh_ref)

/* Gives an equal node instead, if one dominates. Virtual inputs are made real. */
rh_ref rh_emit(rh_builder *b, rh_node node, const rh_ref *inputs, uint32_t count);
/* Makes later loads like this one give `value`. */
void rh_remember_load(rh_builder *b, rh_node load, const rh_ref *inputs, uint32_t count,
                      rh_ref value);
/* For the start of a branch's successor. */
void rh_remember_outcome(rh_builder *b, rh_ref condition, bool outcome);
/* A constant if a branch has settled the bool, and otherwise the bool. */
rh_ref rh_recall_outcome(rh_builder *b, rh_ref condition);
/* Notes that a shape which has been loaded is one of the set, from here on. */
void rh_remember_shapes(rh_builder *b, rh_ref shape, rh_shape_set set);
/* Empty if nothing is known. */
rh_shape_set rh_recall_shapes(const rh_builder *b, rh_ref shape);
rh_ref rh_recall_load(rh_builder *b, rh_node load, const rh_ref *inputs, uint32_t count);
/* The most exact node that stands for this one here: checked, constant or made real. */
rh_ref rh_best(const rh_builder *b, rh_ref ref);
void rh_improve(rh_builder *b, rh_ref ref, rh_ref better);
/* Calls a helper of ir/helpers.h, with the op, the result and the boxing that its signature says.
 */
rh_ref rh_call_host(rh_builder *b, rh_helper helper, const rh_ref *arguments, uint32_t count);
void rh_enter_block(rh_builder *b, rh_block_id block);
void rh_reset_nodes(rh_builder *b);
rh_ref rh_constant(rh_builder *b, rh_value value);
rh_ref rh_int(rh_builder *b, int32_t value);
rh_ref rh_bool(rh_builder *b, bool value);
rh_ref rh_float(rh_builder *b, double value);
rh_ref rh_word(rh_builder *b, const void *address);
rh_ref rh_object_constant(rh_builder *b, const void *object);
rh_ref rh_empty(rh_builder *b, rh_type type);
rh_ref rh_frame(rh_builder *b);
rh_ref rh_runtime(rh_builder *b);
/* NULL unless it is a known object. */
rh_object *rh_known_object(const rh_builder *b, rh_ref ref);

#endif
