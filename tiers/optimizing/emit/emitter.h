/* Allocates registers and emits code, in one linear scan over the blocks.
 *
 * The allocator is second-chance binpacking (Traub, Holloway and Smith): a value gets a register
 * when it is needed, loses it to whatever is needed sooner, and may get another later; edges then
 * reconcile the choices. It knows registers only as the sets in arch/registers.h. The two halves of
 * a value are allocated apart. A live half that is in no register is in its spill slot.
 *
 * Before the scan, lifetimes.c finds where values are used, and webs.c which of them can share a
 * place. Uses and calls in cold blocks do not count, so that the cost of spilling falls there.
 *
 * A node's code first takes all the registers that it needs, and only then branches or exits. */
#ifndef RH_OPTIMIZING_EMITTER_H
#define RH_OPTIMIZING_EMITTER_H

#include "arch/frame.h"
#include "deopt/record.h"
#include "tiers/optimizing/emit/checker.h"
#include "tiers/optimizing/emit/emit.h"
#include "tiers/optimizing/ir/liveness.h"

static inline rh_half rh_payload_half(rh_ref ref)
{
    return 2 * ref;
}

static inline rh_half rh_tag_half(rh_ref ref)
{
    return 2 * ref + 1;
}

typedef struct rh_assignment {
    rh_half occupants[RH_REGISTER_COUNT];
    rh_register_set occupied;
    rh_register_set unsaved; /* whose occupants are not in their spill slots too */
} rh_assignment;

/* Positions count nodes in the order of emission. */
typedef struct rh_lifetime {
    uint32_t start;
    uint32_t end;
    uint32_t first_use; /* these index rh_emitter.use_positions; exits do not count as uses */
    uint32_t next_use;
    uint32_t uses_end;
    rh_ref dies_at;   /* in the present block */
    rh_ref needed_by; /* the last node whose exit was found to need it */
    rh_ref feeds;     /* a phi whose register it would do well to have */
    rh_ref web; /* the node whose spill slots and homes it has: itself, unless it is coalesced */
    uint32_t web_end; /* of such a node: the last position at which any that share them need them */
} rh_lifetime;

/* Where a value is live, without gaps. Its ends count two steps for each position: reading the
 * node's inputs, and then writing its result. */
typedef struct rh_stretch {
    uint32_t from;
    uint32_t to;
    uint32_t next; /* index of a later one */
} rh_stretch;

typedef struct rh_stretch_list {
    uint32_t first;
    uint32_t last;
    bool is_needed; /* only phis and their inputs have one */
} rh_stretch_list;

typedef struct rh_block_plan {
    rh_label label;
    uint32_t start;
    uint32_t end;
    uint32_t loop_end;
    rh_block_id next_in_line; /* that is not set aside */
    rh_assignment *entry;
} rh_block_plan;

typedef struct rh_emitter {
    rh_job *job;
    rh_graph *graph;
    rh_arena *arena;
    const rh_layout *layout;
    rh_masm *m;
    rh_liveness liveness;
    rh_lifetime *lifetimes;
    uint32_t *use_positions;
    uint32_t *next_call;   /* by position: the next node that clobbers all registers */
    uint32_t *next_c_call; /* the same for one that clobbers any */
    RH_VECTOR(rh_stretch) stretches;
    rh_stretch_list *stretches_of; /* by node; NULL if phis are not coalesced */
    bool is_planning;              /* see RH_PASS_REGISTER_PLANNING */
    rh_checker *checker;           /* NULL unless the job verifies */
    rh_block_plan *plans;
    RH_VECTOR(rh_block_id) loops; /* headers of those around the present block */

    rh_block_id block;
    rh_ref ref;
    const rh_node *node;
    uint32_t position;

    rh_ref folded; /* a load that has left its value in memory, for the next node to read there */
    rh_operand folded_address;
    rh_assignment now;
    rh_register_set pinned;   /* for the present node */
    rh_register *register_of; /* by half */
    rh_register *home_of;     /* by half of a web: where the start of a block has last had it */
    uint32_t *slot_of;        /* by half of a web; one more than the slot, or zero */
    RH_VECTOR(uint32_t) slot_ends;
    uint32_t outgoing_bytes; /* for arguments and operands; a spare word and the slots follow */

    RH_VECTOR(rh_exit) exits;
    rh_record_writer records;
    rh_label leaves; /* these three are for a position that is stored already */
    rh_label throws;
    rh_label throws_from_generic;
    RH_VECTOR(rh_code_span) spans;
} rh_emitter;

static inline rh_ref rh_input_at(const rh_emitter *e, uint32_t index)
{
    return rh_inputs(e->graph, e->node)[index];
}

static inline int32_t rh_tag_of(const rh_emitter *e, rh_type type)
{
    return e->layout->tags[type];
}

static inline rh_half rh_web_half(const rh_emitter *e, rh_half half)
{
    return 2 * e->lifetimes[half / 2].web + half % 2;
}

#define RH_ALL_REGISTERS (RH_GENERAL_REGISTERS | RH_FLOAT_REGISTERS)
#define RH_C_CLOBBERED_REGISTERS (RH_ALL_REGISTERS & ~RH_C_SAVED_REGISTERS)

static inline rh_register_set rh_clobbered_by(const rh_node *node)
{
    static const rh_register_set sets[] = {
        [RH_CLOBBERS_C] = RH_C_CLOBBERED_REGISTERS, [RH_CLOBBERS_ALL] = RH_ALL_REGISTERS};
    return sets[rh_ops[node->op].clobbers];
}

/* lifetimes.c */
void rh_measure_lifetimes(rh_emitter *e);
void rh_find_deaths(rh_emitter *e);
/* How soon a value is used again; UINT32_MAX for never. */
uint32_t rh_distance_to_use(rh_emitter *e, rh_ref ref);
/* The position of its first use after this one, or UINT32_MAX. */
uint32_t rh_next_use(rh_emitter *e, rh_ref ref);

/* Those of its uses that lie from one position to another, both included. */
typedef struct rh_uses {
    uint32_t first; /* UINT32_MAX if there are none */
    uint32_t count;
} rh_uses;

rh_uses rh_uses_between(const rh_emitter *e, rh_ref ref, uint32_t from, uint32_t to);

/* webs.c. The first comes before lifetimes are measured, and the last after. */
void rh_start_webs(rh_emitter *e);
/* Stretches must come in order. */
void rh_add_stretch(rh_emitter *e, rh_ref ref, uint32_t from, uint32_t to);
void rh_coalesce_phis(rh_emitter *e);

/* entries.c. Decides what a block expects in which register, at the first edge into it. */
rh_assignment *rh_plan_entry(rh_emitter *e, rh_block_id target, uint32_t index);

/* registers.c */
/* Adds a line to the job's list of traffic, if it has one. */
void rh_note_traffic(const rh_emitter *e, const char *kind, rh_half half);
uint32_t rh_half_count(const rh_node *node);
rh_register_set rh_registers_for(const rh_emitter *e, rh_half half);
rh_operand rh_spill_slot(rh_emitter *e, rh_half half);
rh_operand rh_spare_word(const rh_emitter *e);
rh_operand rh_temporary_word(rh_emitter *e);
void rh_assign(rh_emitter *e, rh_register reg, rh_half half, bool is_unsaved);
void rh_vacate(rh_emitter *e, rh_register reg);
void rh_save(rh_emitter *e, rh_register reg);
/* A register that is free, or is made so, and is then pinned. */
rh_register rh_claim(rh_emitter *e, rh_register_set among);
/* Where a half or a value is now. Asking emits nothing and pins nothing. */
rh_operand rh_locate(rh_emitter *e, rh_half half);
rh_place rh_locate_value(rh_emitter *e, rh_ref ref);
/* The rest pin what they return until the node is done. */
rh_operand rh_use(rh_emitter *e, rh_ref ref);
rh_place rh_use_value(rh_emitter *e, rh_ref ref);
rh_register rh_use_register(rh_emitter *e, rh_ref ref);
rh_register rh_temporary(rh_emitter *e);
/* With `may_reuse`, it may be the register of an input that dies here, which the node's code must
 * then read before it writes. */
rh_register rh_define(rh_emitter *e, rh_half half, bool may_reuse);
/* Saves what a call will clobber, and leaves it where it is so that arguments can be read. */
void rh_prepare_call(rh_emitter *e);
void rh_clobber(rh_emitter *e, rh_register_set clobbered);
/* Whether a later node of the block is the last to need a value, and its exit does not. The present
 * node must have no exit. */
bool rh_is_used_up_by(rh_emitter *e, rh_ref value, rh_ref user);
void rh_finish_node(rh_emitter *e);

/* edges.c */
/* The half that a phi's half gets along an edge. */
rh_half rh_incoming_half(const rh_emitter *e, rh_half phi, uint32_t index);
rh_register rh_register_in(const rh_assignment *entry, rh_half half);
void rh_adopt_assignment(rh_emitter *e);
void rh_pass_assignment(rh_emitter *e, rh_block_id successor);
void rh_reconcile(rh_emitter *e, rh_block_id target);

/* exits.c */
typedef struct rh_detour {
    bool was_cold;
    rh_label after;
} rh_detour;

/* Code between the beginning and the end of a detour is out of line, and is reached only through
 * the label. */
rh_detour rh_begin_detour(rh_emitter *e, rh_label label);
void rh_end_detour(rh_emitter *e, rh_detour detour);
/* Records the present node's exit with values where they are now, and stores its position. */
void rh_store_exit_position(rh_emitter *e);
/* Where to jump to take that exit. */
rh_label rh_exit_label(rh_emitter *e);
void rh_describe_exits(rh_emitter *e, rh_artifact *artifact);

/* spans.c */

/* Before each node's code. */
void rh_note_span(rh_emitter *e);
/* In the hot section, after all of it. */
void rh_describe_spans(rh_emitter *e, rh_artifact *artifact);

/* calls.c */
/* For detours. Keeps every register but `result`. */
void rh_call_keeping_registers(rh_emitter *e, rh_helper helper, const rh_operand *arguments,
                               rh_register result);
void rh_emit_helper_call(rh_emitter *e);
void rh_emit_foreign_call(rh_emitter *e);
void rh_emit_script_call(rh_emitter *e);
void rh_emit_generic_call(rh_emitter *e);
void rh_emit_result(rh_emitter *e);

/* conditions.c */
typedef struct rh_test {
    rh_op op;
    rh_width width;
    rh_place left;
    rh_place right;
    uint32_t left_types;
    uint32_t right_types;
    rh_register temporary;
} rh_test;

rh_width rh_compared_width(const rh_graph *graph, const rh_node *comparison);
rh_test rh_prepare_test(rh_emitter *e, rh_op op);
void rh_branch_on_test(rh_emitter *e, const rh_test *test, bool when, rh_label to);
void rh_emit_test_value(rh_emitter *e);
void rh_emit_check(rh_emitter *e);

/* Each of these emits the present node. */
void rh_emit_int_arithmetic(rh_emitter *e);
void rh_emit_swap_bytes(rh_emitter *e);
void rh_emit_extremum(rh_emitter *e);
void rh_emit_int_check(rh_emitter *e);
void rh_emit_float_arithmetic(rh_emitter *e);
void rh_emit_conversion(rh_emitter *e);
void rh_emit_truncate(rh_emitter *e);
void rh_emit_unbox(rh_emitter *e);
void rh_emit_load(rh_emitter *e);
void rh_emit_store(rh_emitter *e);
void rh_emit_typed_access(rh_emitter *e);
void rh_emit_character(rh_emitter *e);
void rh_emit_character_string(rh_emitter *e);
void rh_emit_set_shape(rh_emitter *e);
void rh_emit_reserve(rh_emitter *e);
void rh_emit_create(rh_emitter *e);
void rh_emit_hold(rh_emitter *e);
void rh_emit_count(rh_emitter *e);

#endif
