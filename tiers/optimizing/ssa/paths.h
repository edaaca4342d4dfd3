/* Branches and merges. */
#ifndef RH_OPTIMIZING_SSA_PATHS_H
#define RH_OPTIMIZING_SSA_PATHS_H

#include "tiers/optimizing/ssa/state.h"

enum {
    RH_MOST_UNDONE_PATHS = 8,
};

void rh_place_block(rh_builder *b, rh_block_id block);
rh_block_id rh_new_successor(rh_builder *b, rh_block_id from);
/* Goes on where the condition holds, and returns the other way. Either may be dead. */
rh_path rh_fork(rh_builder *b, rh_ref condition);
void rh_resume(rh_builder *b, rh_path path);
/* Ends the present path at a join. */
void rh_arrive(rh_builder *b, rh_merge_point *join, const rh_ref *values, uint32_t count);
/* Goes on from a join, and empties it. A value that is not `live` may be dropped. */
void rh_merge(rh_builder *b, rh_merge_point *join, rh_ref *values, uint32_t count,
              const rh_bits *live, uint32_t live_count);
/* Whether the present block is a join whose nodes nothing but the present function's slots names.
 */
bool rh_may_undo_join(const rh_builder *b);
/* Takes the present block, which is a join, out of the graph, and lists the blocks that led to it,
 * which are open again. Its nodes can still be read, but nothing may use them. */
uint32_t rh_undo_join(rh_builder *b, rh_block_id *paths);
/* For joins that bring one value. Gives zero if nothing arrived. */
void rh_yield(rh_builder *b, rh_merge_point *join, rh_ref value);
/* Goes on where the condition holds, if it can, and sends the rest to `misses`. */
bool rh_passes(rh_builder *b, rh_merge_point *misses, rh_ref condition);
rh_ref rh_collect(rh_builder *b, rh_merge_point *join);
/* As rh_collect, when only so many of the present instruction's operands are still needed. */
rh_ref rh_collect_keeping(rh_builder *b, rh_merge_point *join, uint32_t operand_count);
void rh_jump_to_block(rh_builder *b, rh_block_id target);
void rh_finish_order(rh_builder *b);

#endif
