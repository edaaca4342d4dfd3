/* The builder walks a function's instructions, and builds each from its feedback. It decides what
 * to guess, and leaves the nodes to ssa/ and the calls and contexts to reducers/. */
#ifndef RH_OPTIMIZING_BUILDER_BUILDER_H
#define RH_OPTIMIZING_BUILDER_BUILDER_H

#include "tiers/optimizing/reducers/reducers.h"
#include "tiers/optimizing/reducers/upward.h"

/* entry.c */
void rh_build_graph(rh_job *job);

/* regions.c. Ends the present path with an edge to an instruction. */
void rh_go_to(rh_builder *b, uint32_t instruction);

/* instructions.c */
void rh_build_instruction(rh_builder *b);

/* generic.c */
/* Calls the generic form, and returns its topmost result, of these types, for rh_finish. */
rh_ref rh_call_generic(rh_builder *b, uint32_t types, bool is_quiet);
rh_ref rh_emit_generic(rh_builder *b, uint32_t helper, const rh_ref *operands, uint32_t count,
                       bool is_quiet);
rh_ref rh_generic_result(rh_builder *b, uint32_t index, uint32_t types);
/* Puts the first results of the latest generic call in place of the operands. */
void rh_take_results(rh_builder *b, uint32_t count);
void rh_build_generic(rh_builder *b);
void rh_build_generic_branch(rh_builder *b);
void rh_build_throw(rh_builder *b);

/* properties.c. A load, or with `value` a store, of plain data in an object that is known, or whose
 * shape is. Returns false if it has built nothing. */
bool rh_try_data_access(rh_builder *b, rh_ref receiver, uint32_t name, rh_ref value,
                        rh_ref *loaded);
/* Zero unless it is a constant that names a property. */
uint32_t rh_constant_key_name(rh_builder *b, rh_ref key);

/* type_names.c. The second is for an RH_OP_TYPEOF_IS. The third gives zero unless one operand of an
 * equality came from `typeof`, and the other is a name that it knows. */
rh_ref rh_type_name_of(rh_builder *b, rh_ref value);
rh_ref rh_test_type_name(rh_builder *b, rh_ref value);
rh_ref rh_try_compare_type_name(rh_builder *b, rh_ref left, rh_ref right);

/* arithmetic.c. Gives zero if only the generic form will do. */
rh_ref rh_try_binary(rh_builder *b, rh_opcode opcode, rh_ref left, rh_ref right);

/* appending.c. For an ADD of two primitives and an ADD_TO_SLOT. They return the sum, or zero if
 * they do not apply. */
rh_ref rh_try_append_operand(rh_builder *b, uint32_t types);
rh_ref rh_try_append_to_slot(rh_builder *b);

/* iteration.c. For the step of a for-of or a for-in, and the branch that follows it. */
bool rh_is_step_followed_by_branch(const rh_builder *b);
void rh_put_step_results(rh_builder *b, rh_ref value, bool is_done);
uint32_t rh_target_of_step(const rh_builder *b, bool is_done);

/* holes.c */
/* Exits if a prototype may have what the array lacks. */
rh_ref rh_load_element_or_hole(rh_builder *b, rh_ref array, rh_ref index,
                               const rh_shape *holey_shape);
/* These yield the cases that they take, and leave the present path for the rest. The load also
 * serves `in`. */
void rh_load_among_holes(rh_builder *b, rh_merge_point *join, rh_ref array, rh_ref index,
                         const rh_shape *holey_shape);
void rh_store_among_holes(rh_builder *b, rh_merge_point *join, rh_ref array, rh_ref index,
                          const rh_shape *holey_shape);

/* The rest each build the present instruction; a `try` returns false to leave it to others. */
bool rh_try_switch(rh_builder *b);
void rh_build_variable(rh_builder *b);
void rh_build_update_slot(rh_builder *b);
void rh_build_binary(rh_builder *b);
void rh_build_unary(rh_builder *b);
void rh_build_test(rh_builder *b);
rh_ref rh_strict_equal_test(rh_builder *b, rh_ref left, rh_ref right);
void rh_build_branch(rh_builder *b);
void rh_build_instanceof(rh_builder *b);
void rh_build_frame_value(rh_builder *b);
void rh_build_global(rh_builder *b);
void rh_build_field(rh_builder *b);
void rh_build_length(rh_builder *b);
void rh_build_private(rh_builder *b);
bool rh_try_fixed_key(rh_builder *b);
void rh_build_super(rh_builder *b);
void rh_build_prototype(rh_builder *b);
void rh_build_new_object(rh_builder *b);
/* Ends the instruction with a new array as its result. */
void rh_make_array(rh_builder *b, const rh_ref *elements, uint32_t count);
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
void rh_build_enumerate_start(rh_builder *b);
void rh_build_enumerate_next(rh_builder *b);
bool rh_try_catch(rh_builder *b);
void rh_build_has_element(rh_builder *b);
void rh_build_define_element(rh_builder *b);
void rh_build_element(rh_builder *b);
void rh_build_call(rh_builder *b);
void rh_build_construct(rh_builder *b);
void rh_build_construct_super(rh_builder *b);
void rh_build_return(rh_builder *b);
void rh_build_suspend(rh_builder *b);

#endif
