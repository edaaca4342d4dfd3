/* Builds the graph from instructions and feedback, in one walk that folds as it goes.
 *
 * A loop is built on a guess of what its back edges bring. When the guess was too narrow, it is
 * widened and the graph is built again, so every node has its final type from the start.
 *
 * Within one instruction, all checks come before the first effect and the operands stay in place
 * until the end. An exit can therefore always go back to the start of the instruction, or to any
 * earlier one with no effect since: the checkpoint. */
#ifndef RH_OPTIMIZING_BUILDER_H
#define RH_OPTIMIZING_BUILDER_H

#include "arch/masm.h"
#include "tiers/optimizing/builder/flow.h"
#include "tiers/optimizing/optimizing.h"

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

typedef RH_VECTOR(rh_path) rh_join;

typedef struct rh_slot_guess {
    uint16_t types;
    bool is_real; /* holds nothing virtual; if it is captured, lives in the frame */
    bool is_bundled;
} rh_slot_guess;

/* What the back edges of a loop have been found to bring. It outlasts the graph. */
typedef struct rh_loop_guess {
    const rh_instruction *header;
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
    const rh_flow *flow;
    uint32_t function_index;
    uint32_t nesting;
    const rh_instruction *call;
    rh_state_id caller_state;
    bool constructs;
    rh_ref callee;
    rh_ref this_value;
    rh_ref new_target;
    const rh_ref *arguments;
    uint32_t argument_count;
    uint32_t first_surplus; /* the arguments from here on are listed as such */
    rh_bound_operands bound;

    const rh_instruction *instruction;
    uint32_t region;
    rh_ref *slots; /* zero for a dead one; a cell once the variable is captured */
    rh_bits *live;
    rh_join *pending; /* by region */
    rh_join returns;
    bool has_feedback; /* the present region has run */
} rh_scope;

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
} rh_node_notes;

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
    uint32_t *buckets;
    uint32_t bucket_count;

    uint32_t virtual_count;
    uint32_t last_census;
    uint32_t last_visit;
    bool is_mid_instruction; /* at a join that no exit can go back from */
    bool uses_frame_cells;

    /* These outlast the graph. */
    RH_VECTOR(const void *) eager_sites;
    RH_VECTOR(rh_refusal) refusals;
    RH_VECTOR(rh_flow *) flows;
    RH_VECTOR(rh_loop_guess *) guesses;
    bool guessed_wrong;
    bool guesses_widely;
} rh_builder;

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

static inline rh_ref rh_input(const rh_builder *b, rh_ref ref, uint32_t index)
{
    return rh_inputs(b->graph, rh_node_at(b->graph, ref))[index];
}

static inline bool rh_is_provisional(const rh_builder *b)
{
    return b->request->flags & RH_REQUEST_PROVISIONAL;
}

static inline bool rh_has_seen(const rh_builder *b, uint32_t flags)
{
    return b->scope->instruction->seen & flags;
}

#define RH_REFS(...) (const rh_ref[]){__VA_ARGS__}, sizeof((rh_ref[]){__VA_ARGS__}) / sizeof(rh_ref)

/* nodes.c */
rh_ref rh_emit(rh_builder *b, rh_node node, const rh_ref *inputs, uint32_t count);
/* Makes later loads like this one give `value`. */
void rh_remember_load(rh_builder *b, rh_node load, const rh_ref *inputs, uint32_t count,
                      rh_ref value);
rh_ref rh_recall_load(rh_builder *b, rh_node load, const rh_ref *inputs, uint32_t count);
rh_ref rh_best(const rh_builder *b, rh_ref ref);
void rh_improve(rh_builder *b, rh_ref ref, rh_ref better);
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

/* memory.c */
rh_memory rh_field_memory(uint32_t name);
void rh_forget_memory(rh_builder *b, uint32_t memories);
/* Notes an effect: that these kinds of memory change, and that no exit may go back before it. */
void rh_note_effect(rh_builder *b, uint32_t memories);
rh_ref rh_load_word(rh_builder *b, rh_ref base, int32_t offset, rh_memory memory);
rh_ref rh_load_int(rh_builder *b, rh_width width, rh_ref base, int32_t offset, rh_memory memory);
/* `index` counts values, and may be zero. */
rh_ref rh_load_value(rh_builder *b, rh_ref base, rh_ref index, int32_t offset, rh_memory memory,
                     uint32_t types);
rh_ref rh_load_lasting(rh_builder *b, rh_ref base, int32_t offset, rh_representation representation,
                       uint32_t types);
void rh_store_value(rh_builder *b, rh_op op, rh_ref base, rh_ref index, int32_t offset,
                    rh_memory memory, rh_ref value);
void rh_store_int(rh_builder *b, rh_width width, rh_ref base, int32_t offset, rh_memory memory,
                  rh_ref value);
rh_ref rh_shape_of(rh_builder *b, rh_ref object);
rh_ref rh_properties_of(rh_builder *b, rh_ref object);
/* NULL unless it is certain, with no check. */
const rh_shape *rh_known_shape(rh_builder *b, rh_ref object);
rh_object *rh_prototype_in(const rh_builder *b, const rh_shape *shape);
void rh_remember_shape(rh_builder *b, rh_ref object, const void *shape);
void rh_add_property(rh_builder *b, rh_ref object, const rh_access *access, rh_memory memory,
                     rh_ref value);
void rh_check_extensible(rh_builder *b, rh_ref object);
void rh_check_class(rh_builder *b, rh_ref object, int32_t class_number, rh_reason reason);

/* conversions.c. These exit if the value is not what is asked for. */
rh_representation rh_representation_for(uint32_t types);
rh_ref rh_expect(rh_builder *b, rh_ref value, uint32_t types);
rh_ref rh_expect_object(rh_builder *b, rh_ref value);
rh_ref rh_expect_int(rh_builder *b, rh_ref value);
rh_ref rh_expect_float(rh_builder *b, rh_ref value);
/* `seen` is what the value may turn out to be. */
rh_ref rh_expect_index(rh_builder *b, rh_ref value, uint32_t seen);
rh_ref rh_to_int32(rh_builder *b, rh_ref value, uint32_t seen);
/* The number that an int stands for when it is read as unsigned. */
rh_ref rh_as_unsigned(rh_builder *b, rh_ref value, bool may_be_large);
/* For a place that takes whole values. */
rh_ref rh_boxable(rh_builder *b, rh_ref value);
rh_ref rh_convert(rh_builder *b, rh_ref value, uint32_t types);

/* states.c */
rh_state_id rh_capture(rh_builder *b, const rh_instruction *at, uint32_t operand_count);
rh_state_id rh_checkpoint(rh_builder *b);
bool rh_must_be_kept(const rh_builder *b, rh_ref value);
void rh_check(rh_builder *b, rh_ref condition, rh_reason reason);
void rh_check_equal(rh_builder *b, rh_ref value, rh_ref expected, rh_reason reason);
void rh_exit_at(rh_builder *b, const rh_instruction *at, rh_reason reason);
void rh_check_validity(rh_builder *b, const rh_instruction *at);
rh_ref rh_poll_at(rh_builder *b, const rh_instruction *at, int32_t cost);
/* Gives a check or a branch the test of a condition. Returns whether it is then negated. */
bool rh_fuse_test(rh_builder *b, rh_node *node, rh_ref condition, rh_ref inputs[2],
                  uint32_t *count);

/* paths.c */
void rh_place_block(rh_builder *b, rh_block_id block);
rh_block_id rh_new_successor(rh_builder *b, rh_block_id from);
/* Goes on where the condition holds, and returns the other way. Either may be dead. */
rh_path rh_fork(rh_builder *b, rh_ref condition);
void rh_resume(rh_builder *b, rh_path path);
/* Ends the present path at a join. */
void rh_arrive(rh_builder *b, rh_join *join, const rh_ref *values, uint32_t count);
/* Goes on from a join, and empties it. A value that is not `live` may be dropped. */
void rh_merge(rh_builder *b, rh_join *join, rh_ref *values, uint32_t count, const rh_bits *live,
              uint32_t live_count);
/* For joins that bring one value. Gives zero if nothing arrived. */
void rh_yield(rh_builder *b, rh_join *join, rh_ref value);
rh_ref rh_collect(rh_builder *b, rh_join *join);
/* The same, when only so many of the present instruction's operands are still needed. */
rh_ref rh_collect_keeping(rh_builder *b, rh_join *join, uint32_t operand_count);
void rh_jump_to_block(rh_builder *b, rh_block_id target);
void rh_finish_order(rh_builder *b);

/* regions.c */
void rh_open_scope(rh_builder *b, rh_scope *scope, const rh_function *function);
void rh_build_scope(rh_builder *b, uint32_t entry);
void rh_go_to(rh_builder *b, uint32_t instruction);

/* loops.c */
rh_loop_guess *rh_guess_for_loop(rh_builder *b, uint32_t header);
void rh_open_loop(rh_builder *b, rh_loop *loop);
/* Ends the present path with a back edge. */
void rh_close_loop(rh_builder *b, rh_loop *loop);

/* variables.c */
/* A variable: in SSA form, in a virtual cell, in memory, or a constant. */
typedef struct rh_variable {
    rh_ref *slot;
    rh_ref cell;
    rh_ref base;
    int32_t offset;
    rh_ref constant;
} rh_variable;

rh_ref rh_has_open_cell(rh_builder *b, uint32_t index);
/* For a variable in the frame that has no cell. */
void rh_take_from_frame(rh_builder *b, uint32_t slot);
rh_ref rh_read_variable(rh_builder *b, const rh_variable *variable);
void rh_write_variable(rh_builder *b, const rh_variable *variable, rh_ref value);

/* properties.c. A load, or with `value` a store, of plain data in an object that is known, or whose
 * shape is. Returns false if it has built nothing. */
bool rh_try_data_access(rh_builder *b, rh_ref receiver, uint32_t name, rh_ref value,
                        rh_ref *loaded);
/* Zero unless it is a constant that names a property. */
uint32_t rh_name_of(rh_builder *b, rh_ref key);

/* instructions.c */
rh_ref *rh_first_operand(const rh_builder *b);
rh_ref rh_data_constant(rh_builder *b);
void rh_build_generic_branch(rh_builder *b);
void rh_build_instruction(rh_builder *b);
rh_ref rh_operand_at(const rh_builder *b, uint32_t distance);
/* Pops the instruction's operands and pushes its results: `result` if it has any, above the first
 * operand if it has two. */
void rh_finish(rh_builder *b, rh_ref result);
/* Calls the generic form, and returns its topmost result, of these types, for rh_finish. */
rh_ref rh_call_generic(rh_builder *b, uint32_t types, bool is_quiet);
rh_ref rh_emit_generic(rh_builder *b, uint32_t helper, const rh_ref *operands, uint32_t count,
                       bool is_quiet);
rh_ref rh_generic_result(rh_builder *b, uint32_t index, uint32_t types);
void rh_build_generic(rh_builder *b);
/* The types in the present instruction's feedback; all of them if it may not guess. */
uint32_t rh_seen_types(const rh_builder *b, uint32_t by_default);
bool rh_may_guess(const rh_builder *b);
/* For an instruction whose caches are empty. Returns whether it has ended the path. */
bool rh_leave_if_unknown(rh_builder *b);

/* arithmetic.c */
rh_ref rh_int_op(rh_builder *b, rh_op op, rh_ref left, rh_ref right);
rh_ref rh_float_op(rh_builder *b, rh_op op, rh_ref left, rh_ref right, uint32_t types);
rh_ref rh_float_function_of(rh_builder *b, rh_float_function function, rh_ref value,
                            uint32_t types);
rh_ref rh_compute_number(rh_builder *b, rh_helper helper, rh_ref first, rh_ref second);
/* Zero if only the generic form will do. */
rh_ref rh_try_binary(rh_builder *b, rh_opcode opcode, rh_ref left, rh_ref right);
void rh_build_binary(rh_builder *b);
void rh_build_unary(rh_builder *b);

/* conditions.c */
rh_ref rh_compare(rh_builder *b, rh_condition condition, rh_ref left, rh_ref right);
rh_ref rh_has_type(rh_builder *b, rh_ref value, uint32_t types);
rh_ref rh_not(rh_builder *b, rh_ref condition);
rh_ref rh_truth(rh_builder *b, rh_ref value);
void rh_build_test(rh_builder *b);
void rh_build_instanceof(rh_builder *b);

/* The rest each build the present instruction; a `try` returns false to leave it to others. */
bool rh_try_switch(rh_builder *b);
void rh_build_variable(rh_builder *b);
void rh_build_update_slot(rh_builder *b);
/* For an ADD of two primitives and an ADD_TO_SLOT. They return the sum, or zero if they do not
 * apply. */
rh_ref rh_try_append_operand(rh_builder *b, uint32_t types);
rh_ref rh_try_append_to_slot(rh_builder *b);
void rh_build_frame_value(rh_builder *b);
void rh_build_global(rh_builder *b);
void rh_build_field(rh_builder *b);
void rh_build_length(rh_builder *b);
void rh_build_prototype(rh_builder *b);
void rh_build_new_object(rh_builder *b);
void rh_build_new_array(rh_builder *b);
void rh_build_new_closure(rh_builder *b);
void rh_build_set_name(rh_builder *b);
void rh_build_arguments(rh_builder *b);
void rh_build_rest(rh_builder *b);
void rh_build_with(rh_builder *b);
void rh_build_new_reference(rh_builder *b);
void rh_build_use_reference(rh_builder *b);
void rh_build_iterate_start(rh_builder *b);
void rh_build_iterate_next(rh_builder *b);
void rh_build_iterate_close(rh_builder *b);
bool rh_try_catch(rh_builder *b);
void rh_build_has_element(rh_builder *b);
void rh_build_define_element(rh_builder *b);
void rh_build_element(rh_builder *b);
void rh_build_call(rh_builder *b);
void rh_build_construct(rh_builder *b);
void rh_build_return(rh_builder *b);

/* elements.c */
/* Exits unless it is a string or a rope. The result is only good for reading. */
rh_ref rh_flat_text(rh_builder *b, rh_ref value);
rh_ref rh_string_length(rh_builder *b, rh_ref string);
rh_ref rh_code_unit(rh_builder *b, rh_ref string, rh_ref index);
rh_ref rh_character_string(rh_builder *b, rh_ref code_unit);
/* Exits unless it is an array of the realm's shape. */
rh_ref rh_expect_plain_array(rh_builder *b, rh_ref value);
rh_ref rh_load_element(rh_builder *b, rh_ref array, rh_ref index);
/* How many elements a virtual array or arguments object has; for anything else, less than none. */
int32_t rh_virtual_length(const rh_builder *b, rh_ref list);
rh_ref rh_virtual_element(rh_builder *b, rh_ref list, uint32_t index);
rh_ref rh_array_count(rh_builder *b, rh_ref array);
rh_ref rh_array_length(rh_builder *b, rh_ref array);
void rh_set_array_size(rh_builder *b, rh_ref array, rh_ref count, rh_ref length);
void rh_append_element(rh_builder *b, rh_ref array, rh_ref value, rh_ref length);

typedef struct rh_call_site {
    rh_ref callee;
    rh_ref this_value;
    rh_ref new_target; /* zero unless it constructs */
    const rh_ref *arguments;
    uint32_t argument_count;
    bool makes_this; /* `this` is the result, unless the callee returns an object */
    rh_bound_operands bound;
    rh_ref forwarder; /* the builtin, `call` or `apply`, that makes the call */
} rh_call_site;

bool rh_describe_callee(rh_builder *b, rh_ref function, rh_callee *callee);
/* The frames during the call. It leaves virtual things undescribed. */
rh_state_id rh_capture_call(rh_builder *b, const rh_call_site *site);
rh_state_id rh_describe_things(rh_builder *b, rh_state_id frames);
rh_ref rh_object_or(rh_builder *b, rh_ref value, rh_ref otherwise);
/* These two return false if they have built nothing. */
bool rh_try_call_unknown(rh_builder *b, rh_call_site site, rh_forwarder forwarder, rh_ref *result);
bool rh_try_see_through(rh_builder *b, const rh_call_site *site, const rh_callee *callee,
                        rh_ref *result);

/* Gives zero if control does not come back. */
rh_ref rh_call_known(rh_builder *b, const rh_call_site *site, const rh_callee *callee);
/* These two give zero if they have built nothing. */
rh_ref rh_try_foreign(rh_builder *b, const rh_call_site *site, const rh_foreign *foreign);
rh_ref rh_try_builtin(rh_builder *b, const rh_call_site *site, const rh_callee *callee);

/* How many operands stay on the stack during an instruction's call. */
static inline uint32_t rh_operands_beneath(const rh_instruction *instruction)
{
    return (uint32_t)instruction->depth - instruction->pops +
           (instruction->pushes == 2 && instruction->pops);
}

static inline uint32_t rh_operands_during_call(const rh_builder *b)
{
    return rh_operands_beneath(b->scope->instruction);
}

#endif
