/* What is kept while the graph is built, from instructions and feedback, in one walk that folds as
 * it goes.
 *
 * A loop is built on a guess of what its back edges bring. When the guess was too narrow, it is
 * widened and the graph is built again, so every node has its final type from the start.
 *
 * Within one instruction, all checks come before the first effect and the operands stay in place
 * until the end. An exit can therefore always go back to the start of the instruction, or to any
 * earlier one with no effect since: the checkpoint. */
#ifndef RH_OPTIMIZING_SSA_STATE_H
#define RH_OPTIMIZING_SSA_STATE_H

#include "arch/masm.h"
#include "tiers/optimizing/ir/job.h"
#include "tiers/optimizing/ssa/flow.h"

/* What is known at a point of the graph. Loads with the same version of their memory agree. */
typedef struct rh_knowledge {
    uint32_t versions[RH_MEMORY_COUNT];
    rh_state_id checkpoint;
    uint32_t thing_count;
    const struct rh_thing *const *things; /* never changed in place */
} rh_knowledge;

/* A block that has not been ended yet. */
typedef struct rh_path {
    rh_block_id block;
    rh_knowledge known;
    rh_ref *values; /* that it brings to a join */
} rh_path;

/* The paths that have arrived where they are to join. */
typedef RH_VECTOR(rh_path) rh_merge_point;

typedef struct rh_slot_guess {
    uint16_t types;
    bool is_real; /* holds nothing virtual; if it is captured, lives in the frame */
    bool is_bundled;
} rh_slot_guess;

/* What the back edges of a loop have been found to bring. It outlasts the graph. */
typedef struct rh_loop_guess {
    struct rh_loop_guess *next; /* for the same loop, inlined elsewhere */
    const rh_instruction *call; /* that its function is inlined at */
    rh_slot_guess *slots;
    RH_VECTOR(struct rh_thing_guess *) things;
    uint32_t written; /* rh_memory bits */
} rh_loop_guess;

typedef struct rh_loop {
    struct rh_loop *outer;
    struct rh_scope *scope;
    uint32_t region;
    rh_block_id header;    /* zero while the first iteration is being peeled */
    rh_ref *values;        /* of the slots at the header */
    bool *may_be_replaced; /* nothing else refers to the slot's virtual thing */
    rh_knowledge known;    /* at the header */
    rh_loop_guess *guess;
    uint32_t written;
} rh_loop;

/* The operands of a call to a bound function that its target is not given. They must outlive the
 * call all the same. Both are zero for any other call. */
typedef struct rh_bound_operands {
    rh_ref function;
    rh_ref receiver; /* zero if something else keeps it alive */
} rh_bound_operands;

/* One function's frame: the compiled function's, or that of a call which is being inlined. */
typedef struct rh_scope {
    struct rh_scope *caller;
    const rh_function *function;
    const rh_region_map *flow;
    uint32_t function_index;
    uint32_t nesting;
    const rh_instruction *call;
    rh_state_id caller_state;
    rh_block_id entry_block; /* the last whose nodes its callers may name */
    bool constructs;
    rh_ref callee;
    rh_ref this_value;
    rh_ref new_target;
    const rh_ref *arguments;
    uint32_t argument_count;
    uint32_t first_surplus; /* the arguments from here on are listed as such */
    rh_bound_operands bound;
    uint32_t added_feedback; /* for a model: what its instructions are taken to have seen too */

    const rh_instruction *instruction;
    uint32_t region;
    rh_ref *slots; /* zero for a dead one; a cell once the variable is captured */
    rh_bits *live;
    rh_merge_point *pending; /* by region */
    rh_merge_point returns;
    uint32_t next_case; /* of the latest `switch` that has not become a table */
    uint32_t cases_passed;
    bool has_feedback; /* the present region has run */
} rh_scope;

typedef struct rh_call_site {
    rh_ref callee;
    rh_ref this_value;
    rh_ref new_target; /* zero unless it constructs */
    const rh_ref *arguments;
    uint32_t argument_count;
    bool makes_this; /* `this` is the result, unless the callee returns an object */
    rh_bound_operands bound;
    rh_ref forwarder;        /* the builtin, `call` or `apply`, that makes the call */
    uint32_t added_feedback; /* for the callee's scope */
} rh_call_site;

/* An entry in the table for value numbering. */
typedef struct rh_numbered {
    uint64_t head;
    int64_t imm;
    rh_ref inputs[3];
    uint32_t version;
    rh_ref value;
    rh_block_id block;
    uint32_t next;
} rh_numbered;

/* What is known of a node beyond its own fields. */
typedef struct rh_node_notes {
    rh_ref better; /* stands for it wherever `block` dominates */
    rh_block_id block;
    bool is_virtual;
    uint8_t times_made;
    uint16_t uses; /* in the census with this number */
    uint32_t census;
    uint32_t visit;
    uint32_t listing; /* one more than its place in listed_keys, or zero */
} rh_node_notes;

/* A phi whose input depends on an object's shape alone. */
typedef struct rh_choice {
    rh_ref phi;
    rh_ref shape;
    const rh_ref *cases; /* the shape for each input */
} rh_choice;

typedef struct rh_shape_set {
    const rh_ref *shapes; /* constants */
    uint32_t count;
} rh_shape_set;

/* A key that a for-in has given; see key_lists.c. */
typedef struct rh_listed_key {
    rh_ref list;
    rh_ref index;
    rh_ref owner;
} rh_listed_key;

typedef struct rh_refusal {
    const rh_instruction *call;
    const rh_function *function;
} rh_refusal;

typedef struct rh_builder {
    rh_job *job;
    rh_graph *graph;
    rh_arena *arena;
    rh_arena *attempt; /* for what is dropped when the graph is built again */
    const rh_host *host;
    const rh_layout *layout;
    const rh_request *request;
    rh_compilation *compilation;

    rh_scope *scope;
    rh_loop *loop;
    rh_block_id block; /* zero where control cannot be */
    rh_knowledge known;
    uint32_t last_version;
    bool needs_validity_check;
    uint32_t inlined_size;
    uint32_t random;

    RH_VECTOR(rh_block_id) dominators; /* of the present block, by depth */
    RH_VECTOR(rh_node_notes) notes;
    RH_VECTOR(rh_numbered) numbered;
    RH_VECTOR(rh_listed_key) listed_keys;
    uint32_t *buckets;
    uint32_t bucket_count;

    RH_VECTOR(rh_choice) choices;
    RH_VECTOR(rh_shape_set) shape_sets;

    uint32_t virtual_count;
    uint32_t last_census;
    uint32_t last_visit;
    bool is_mid_instruction; /* at a join that no exit can go back from */
    bool uses_frame_cells;

    /* These outlast the graph. */
    RH_VECTOR(const void *) eager_sites;
    RH_VECTOR(rh_refusal) refusals;
    RH_VECTOR(rh_region_map *) flows;
    bool has_asked_about_truth;
    bool may_objects_be_falsy;
    bool guessed_wrong;
    bool guesses_widely;
} rh_builder;

#endif
