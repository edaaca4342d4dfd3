/* Slots, cells, and what a frame knows of its own call. */
#include "tiers/optimizing/builder/builder.h"

/* A variable: in SSA form, in memory, or a constant. */
typedef struct variable {
    rh_ref *slot;
    rh_ref base;
    int32_t offset;
    rh_ref constant;
} variable;

static variable find_cell(rh_builder *b, uint32_t index)
{
    rh_ref callee = rh_best(b, b->scope->callee);
    rh_object *closure = rh_known_object(b, callee);
    rh_value constant;
    rh_value *address = closure && rh_is_enabled(b->job, RH_PASS_CONTEXT_SPECIALIZATION)
                            ? b->host->assume_cell(b->compilation, closure, index, &constant)
                            : NULL;
    if (!address) {
        rh_ref cells = rh_load_word(b, callee, b->layout->function_cells, RH_MEMORY_CONSTANT);
        rh_ref cell = rh_load_word(b, cells, 8 * (int32_t)index, RH_MEMORY_CONSTANT);
        return (variable){.base =
                              rh_load_word(b, cell, b->layout->cell_location, RH_MEMORY_LOCATIONS)};
    }
    bool folds = constant.tag != b->layout->tags[RH_TYPE_EXCEPTION] &&
                 b->scope->instruction->opcode == RH_OP_GET_CELL;
    b->job->counters[folds ? RH_COUNTER_context_loads_folded
                           : RH_COUNTER_context_accesses_shortened]++;
    return (variable){.base = rh_word(b, address),
                      .constant = folds ? rh_constant(b, constant) : 0};
}

static variable find_variable(rh_builder *b)
{
    const rh_instruction *instruction = b->scope->instruction;
    uint32_t index = (uint32_t)instruction->a;
    if (!rh_names_variable(instruction))
        return find_cell(b, index);
    if (b->scope->function->slot_flags[index] & RH_SLOT_SHARED)
        return (variable){.base = rh_frame(b), .offset = (int32_t)index * RH_VALUE_SIZE};
    return (variable){.slot = &b->scope->slots[index]};
}

static rh_ref read_variable(rh_builder *b, const variable *v)
{
    if (v->slot)
        return *v->slot ? rh_best(b, *v->slot) : rh_empty(b, RH_TYPE_UNDEFINED);
    return v->constant ? v->constant
                       : rh_load_value(b, v->base, 0, v->offset, RH_MEMORY_CELLS, RH_TYPES_BINDING);
}

static void write_variable(rh_builder *b, const variable *v, rh_ref value)
{
    if (v->slot)
        *v->slot = value;
    else
        rh_store_value(b, RH_IR_replace, v->base, 0, v->offset, RH_MEMORY_CELLS, value);
}

static void build_close_slot(rh_builder *b)
{
    const rh_function *function = b->scope->function;
    int32_t offset = (int32_t)function->slot_count * RH_VALUE_SIZE + 8 * b->scope->instruction->b;
    /* Any release may clear the pointer, and any closure set it, so it is always read afresh. */
    rh_forget_memory(b, 1u << RH_MEMORY_LOCATIONS);
    rh_ref cell = rh_load_word(b, rh_frame(b), offset, RH_MEMORY_LOCATIONS);
    rh_join join = {0};
    rh_path no_cell = rh_fork(b, rh_compare(b, RH_NOT_EQUAL, cell, rh_word(b, NULL)));
    rh_call_generic(b, 0, true);
    rh_yield(b, &join, 0);
    rh_resume(b, no_cell);
    rh_yield(b, &join, 0);
    rh_collect(b, &join);
}

void rh_build_variable(rh_builder *b)
{
    const rh_instruction *instruction = b->scope->instruction;
    if (instruction->opcode == RH_OP_CLOSE_SLOT) {
        build_close_slot(b);
        return;
    }
    variable v = find_variable(b);
    if (instruction->b != RH_CHECK_NOTHING) {
        rh_ref is_uninitialized = rh_has_type(b, read_variable(b, &v), RH_TYPE_BIT(UNINITIALIZED));
        rh_check(b,
                 instruction->b == RH_CHECK_INITIALIZED ? rh_not(b, is_uninitialized)
                                                        : is_uninitialized,
                 RH_REASON_uninitialized);
    }
    if (instruction->opcode == RH_OP_CLEAR_SLOT)
        write_variable(b, &v, rh_empty(b, RH_TYPE_UNINITIALIZED));
    else if (instruction->pops)
        write_variable(b, &v, rh_operand_at(b, 0));
    else
        rh_finish(b, read_variable(b, &v));
}

void rh_build_update_slot(rh_builder *b)
{
    const rh_instruction *instruction = b->scope->instruction;
    variable v = find_variable(b);
    rh_ref old = read_variable(b, &v);
    rh_ref amount = instruction->pops ? rh_operand_at(b, 0) : rh_int(b, instruction->b);
    rh_ref result = rh_try_binary(b, RH_OP_ADD, old, amount);
    if (result) {
        write_variable(b, &v, result);
    } else if (v.slot) {
        rh_emit_generic(b, RH_HELPER_UPDATE_OPERAND, (rh_ref[]){old, amount},
                        instruction->pops ? 2 : 1, false);
        *v.slot = rh_generic_result(b, 0, RH_TYPES_ANY);
    } else {
        rh_build_generic(b);
    }
}

static rh_ref object_or_undefined(rh_builder *b, rh_ref base, int32_t offset)
{
    rh_join join = {0};
    rh_ref pointer = rh_load_word(b, base, offset, RH_MEMORY_CONSTANT);
    rh_path is_null = rh_fork(b, rh_compare(b, RH_NOT_EQUAL, pointer, rh_word(b, NULL)));
    rh_node load = {.op = RH_IR_load,
                    .representation = RH_POINTER,
                    .types = RH_TYPE_BIT(OBJECT),
                    .width = RH_64,
                    .imm = offset};
    load.flags = b->scope->caller ? 0 : RH_NODE_LASTING;
    if (b->block)
        rh_yield(b, &join, rh_emit(b, load, RH_REFS(base)));
    rh_resume(b, is_null);
    rh_yield(b, &join, rh_empty(b, RH_TYPE_UNDEFINED));
    return rh_collect(b, &join);
}

static rh_ref new_target_of(rh_builder *b)
{
    if (!b->scope->caller)
        return object_or_undefined(b, rh_frame(b), b->layout->frame_new_target);
    return b->scope->new_target ? b->scope->new_target : rh_empty(b, RH_TYPE_UNDEFINED);
}

static void build_this(rh_builder *b)
{
    rh_scope *scope = b->scope;
    rh_ref value = scope->caller ? scope->this_value
                                 : rh_load_lasting(b, rh_frame(b), b->layout->frame_this, RH_VALUE,
                                                   RH_TYPES_ANY);
    if (scope->function->flags & RH_FUNCTION_STRICT)
        rh_finish(b, value);
    else if (scope->caller || rh_seen_types(b, RH_TYPE_BIT(OBJECT)) == RH_TYPE_BIT(OBJECT))
        rh_finish(b, rh_expect_object(b, value));
    else
        rh_finish(b, rh_call_generic(b, RH_TYPE_BIT(OBJECT), true));
}

static rh_ref is_constructing(rh_builder *b)
{
    if (b->scope->caller)
        return rh_bool(b, b->scope->new_target);
    return rh_compare(b, RH_NOT_EQUAL,
                      rh_load_word(b, rh_frame(b), b->layout->frame_new_target, RH_MEMORY_CONSTANT),
                      rh_word(b, NULL));
}

void rh_build_frame_value(rh_builder *b)
{
    switch (b->scope->instruction->opcode) {
    case RH_OP_PUSH_THIS:
        build_this(b);
        break;
    case RH_OP_PUSH_CALLEE:
        rh_finish(b, b->scope->callee);
        break;
    case RH_OP_PUSH_NEW_TARGET:
        rh_finish(b, new_target_of(b));
        break;
    case RH_OP_PUSH_HOME_OBJECT:
        rh_finish(b, object_or_undefined(b, rh_best(b, b->scope->callee),
                                         b->layout->function_home_object));
        break;
    default:
        rh_check(b, is_constructing(b), RH_REASON_unusual);
    }
}
