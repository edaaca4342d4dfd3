/* Slots, cells, and what a frame knows of its own call. */
#include "tiers/optimizing/builder/builder.h"

static rh_variable find_variable(rh_builder *b)
{
    const rh_instruction *instruction = b->scope->instruction;
    uint32_t index = (uint32_t)instruction->a;
    if (!rh_names_variable(instruction))
        return rh_closure_variable(b, index, instruction->opcode == RH_OP_GET_CELL);
    rh_ref *slot = &b->scope->slots[index];
    return rh_is_cell(b, *slot) ? rh_variable_in(b, *slot, false) : (rh_variable){.slot = slot};
}

static void close_in_frame(rh_builder *b, uint32_t slot)
{
    rh_scope *scope = b->scope;
    rh_settle_slots(b, scope->function->variable_count + scope->instruction->depth, scope->live);
    rh_make_holders_real(b, rh_frame_cell(b, slot));
    /* Any release may clear the pointer, and any closure set it, so it is always read afresh. */
    rh_forget_memory(b, 1u << RH_MEMORY_LOCATIONS);
    rh_merge_point join = {0};
    rh_path no_cell = rh_fork(b, rh_has_open_cell(b, (uint32_t)scope->instruction->b));
    rh_call_host(b, RH_HELPER_CLOSE_CELL,
                 RH_REFS(rh_frame(b), rh_runtime(b), rh_int(b, scope->instruction->b)));
    rh_note_effect(b, 0);
    rh_yield(b, &join, 0);
    rh_resume(b, no_cell);
    rh_yield(b, &join, 0);
    rh_collect(b, &join);
    rh_take_from_frame(b, slot);
}

static void build_close_slot(rh_builder *b)
{
    uint32_t slot = (uint32_t)b->scope->instruction->a;
    rh_ref value = rh_best(b, b->scope->slots[slot]);
    const rh_thing *cell = rh_is_cell(b, value) ? rh_thing_of(b, value) : NULL;
    if (cell) {
        rh_close_cell(b, cell);
        b->scope->slots[slot] = cell->parts[0];
        b->known.checkpoint = 0;
    } else if (rh_is_frame_cell(b, value) && b->scope->function->cell_of_slot[slot] != RH_NO_CELL) {
        close_in_frame(b, slot);
    }
}

/* So that statistics can tell it from other objects. */
static void note_extension(rh_builder *b, rh_ref value)
{
    const rh_instruction *instruction = b->scope->instruction;
    const rh_thing *thing = rh_thing_of(b, value);
    if (!thing || thing->kind != RH_VIRTUAL_OBJECT || instruction->opcode != RH_OP_PUT_SLOT ||
        !(b->scope->function->slot_flags[instruction->a] & RH_SLOT_EXTENSION))
        return;
    rh_thing extension = *thing;
    extension.kind = RH_VIRTUAL_CONTEXT_EXTENSION;
    rh_put_thing(b, &extension);
}

void rh_build_variable(rh_builder *b)
{
    const rh_instruction *instruction = b->scope->instruction;
    if (instruction->opcode == RH_OP_CLOSE_SLOT) {
        build_close_slot(b);
        return;
    }
    rh_variable v = find_variable(b);
    if (instruction->b != RH_CHECK_NOTHING) {
        rh_ref is_uninitialized =
            rh_has_type(b, rh_read_variable(b, &v), RH_TYPE_BIT(UNINITIALIZED));
        rh_check(b,
                 instruction->b == RH_CHECK_INITIALIZED ? rh_not(b, is_uninitialized)
                                                        : is_uninitialized,
                 RH_REASON_uninitialized);
    }
    if (instruction->pops)
        note_extension(b, rh_operand_at(b, 0));
    if (instruction->opcode == RH_OP_CLEAR_SLOT)
        rh_write_variable(b, &v, rh_empty(b, RH_TYPE_UNINITIALIZED));
    else if (instruction->pops)
        rh_write_variable(b, &v, rh_operand_at(b, 0));
    else
        rh_finish(b, rh_read_variable(b, &v));
}

void rh_build_update_slot(rh_builder *b)
{
    const rh_instruction *instruction = b->scope->instruction;
    /* Converting the operand may change the variable before the engine reads it. */
    if (instruction->pops)
        rh_make_real(b, rh_operand_at(b, 0));
    rh_variable v = find_variable(b);
    rh_ref old = rh_read_variable(b, &v);
    rh_ref amount = instruction->pops ? rh_operand_at(b, 0) : rh_int(b, instruction->b);
    rh_ref result = rh_try_binary(b, RH_OP_ADD, old, amount);
    if (!result && instruction->pops)
        result = rh_try_append_to_slot(b);
    if (result) {
        rh_write_variable(b, &v, result);
    } else if (!v.base) {
        rh_emit_generic(b, RH_HELPER_UPDATE_OPERAND, (rh_ref[]){old, amount},
                        instruction->pops ? 2 : 1, false);
        result = rh_generic_result(b, 0, RH_TYPES_ANY);
        /* An old value that has escaped may have taken the variable's cell with it. */
        v = find_variable(b);
        rh_write_variable(b, &v, result);
    } else {
        rh_build_generic(b);
    }
}

static rh_ref object_or_undefined(rh_builder *b, rh_ref base, int32_t offset)
{
    rh_merge_point join = {0};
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

static rh_ref home_object(rh_builder *b)
{
    rh_ref closure = rh_best(b, b->scope->callee);
    rh_callee callee;
    if (rh_known_object(b, closure) && rh_describe_callee(b, closure, &callee) &&
        callee.home_object)
        return rh_object_constant(b, callee.home_object);
    return object_or_undefined(b, rh_make_real(b, closure), b->layout->function_home_object);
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
        rh_finish(b, home_object(b));
        break;
    default:
        rh_check(b, is_constructing(b), RH_REASON_unusual);
    }
}
