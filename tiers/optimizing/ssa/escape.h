/* Escape analysis, which is part of building SSA form: any node may need its inputs made real.
 *
 * Every allocation starts as a virtual thing: a node that only gives it an identity, and on each
 * path a list of its parts. It is made real where something needs it so. Until then, states
 * describe it, and an exit makes it.
 *
 * A captured variable is an SSA value until something captures it, and then its slot holds a
 * virtual cell. Making an open cell real moves the variable into the frame. An inlined function has
 * no frame, so if that befalls one of its cells, the graph is built again with a call instead. */
#ifndef RH_OPTIMIZING_SSA_ESCAPE_H
#define RH_OPTIMIZING_SSA_ESCAPE_H

#include "tiers/optimizing/ssa/state.h"

enum {
    RH_MOST_PARTS = 20,
};

typedef struct rh_thing {
    rh_ref identity;
    rh_ref real;
    rh_virtual_kind kind;
    const void *descriptor;
    const void *site; /* the same for all that one place in the program makes */
    rh_ref prototype; /* of an instance, which keeps it alive */
    uint32_t room;
    bool is_bundle;        /* only keeps alive what a dead thing referred to */
    const rh_scope *scope; /* of an open cell, with its slot */
    uint32_t slot;
    uint32_t count;
    rh_ref parts[RH_MOST_PARTS];
} rh_thing;

static inline bool rh_has_properties(const rh_thing *thing)
{
    return thing &&
           (thing->kind == RH_VIRTUAL_OBJECT || thing->kind == RH_VIRTUAL_CONTEXT_EXTENSION);
}

static inline bool rh_are_alike(const rh_thing *one, const rh_thing *other)
{
    return !one->real && !other->real && one->descriptor == other->descriptor &&
           one->count == other->count && one->scope == other->scope &&
           one->is_bundle == other->is_bundle;
}

/* escape_making.c */
rh_ref rh_make_real(rh_builder *b, rh_ref value);
/* Makes real the things that have this cell as a part. */
void rh_make_holders_real(rh_builder *b, rh_ref cell);
void rh_move_to_frame(rh_builder *b, uint32_t slot);

/* escape_analysis.c */
/* The entry for an identity, real or not; NULL if this path has none. */
const rh_thing *rh_find_thing(const rh_knowledge *known, rh_ref identity);
/* NULL unless the value is a thing that is still virtual. */
const rh_thing *rh_thing_of(const rh_builder *b, rh_ref value);
rh_ref rh_new_identity(rh_builder *b, rh_virtual_kind kind);
void rh_put_thing(rh_builder *b, const rh_thing *thing);
/* Gives a thing that is virtual if it may be. */
rh_ref rh_new_thing(rh_builder *b, rh_thing thing);
void rh_set_part(rh_builder *b, rh_ref thing, uint32_t index, rh_ref value);
void rh_note_made(rh_builder *b, const rh_thing *thing);
/* Stands for the cell of a variable that lives in the frame. */
rh_ref rh_frame_cell(rh_builder *b, uint32_t slot);
bool rh_is_frame_cell(const rh_builder *b, rh_ref ref);
/* Captures a variable of the present function. */
rh_ref rh_cell_of_slot(rh_builder *b, uint32_t slot);
void rh_close_cell(rh_builder *b, const rh_thing *cell);
void rh_close_cells_of(rh_builder *b, const rh_scope *scope);

/* escape_census.c. `count` is how many of the present scope's slots are in use. */
void rh_take_census(rh_builder *b, uint32_t count, rh_ref other_root);
uint32_t rh_uses_of(const rh_builder *b, rh_ref identity);
/* Drops the things that the last census did not reach. */
void rh_prune_things(rh_builder *b);
/* Takes apart the things that only dead variables hold, and the cells that nothing shares. */
void rh_settle_slots(rh_builder *b, uint32_t count, const rh_bits *live);
/* For the start of an instruction. Keeps the table short in long code that has no branches. */
void rh_forget_made_things(rh_builder *b);
void rh_bundle_slot(rh_builder *b, uint32_t slot);

/* escape_joins.c */
typedef struct rh_thing_merger {
    RH_VECTOR(const rh_thing *) things;
    RH_VECTOR(rh_ref *) targets; /* of the values that it has added to each path's */
} rh_thing_merger;

/* Makes the paths agree on what is virtual. They bring `count` values, which are the slots unless
 * `operand_count` says how many operands the slots have. */
rh_thing_merger rh_merge_things(rh_builder *b, rh_merge_point *join, uint32_t count,
                                int32_t operand_count);

/* escape_loops.c. These go before and after a header's other phis, and before those of a back edge.
 */
void rh_prepare_things_for_loop(rh_builder *b, rh_loop *loop, uint32_t count);
rh_thing **rh_convert_parts_for_loop(rh_builder *b, const rh_loop *loop);
void rh_add_part_phis(rh_builder *b, const rh_loop *loop, rh_thing **things);
void rh_carry_things(rh_builder *b, rh_loop *loop, uint32_t count);

#endif
