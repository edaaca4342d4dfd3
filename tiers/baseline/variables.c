/* Slots, cells, globals, and what a frame knows of its own call. */
#include "tiers/baseline/baseline.h"

static bool is_slot_access(const rh_instruction *instruction)
{
    return instruction->opcode == RH_OP_GET_SLOT || instruction->opcode == RH_OP_PUT_SLOT;
}

static bool is_private(const rh_baseline *c, const rh_instruction *instruction)
{
    return is_slot_access(instruction) &&
           !(c->function->slot_flags[instruction->a] & RH_SLOT_SHARED);
}

static bool needs_check(const rh_baseline *c)
{
    const rh_instruction *instruction = c->instruction;
    if (instruction->b == RH_CHECK_INITIALIZED && is_slot_access(instruction))
        return !rh_slot_is_in(c->facts.initialized, (uint32_t)instruction->a);
    return instruction->b != RH_CHECK_NOTHING;
}

/* Finds the variable and makes the instruction's check. *done is where a slow path comes back. */
static rh_operand reach_variable(rh_baseline *c, rh_label *done)
{
    const rh_instruction *instruction = c->instruction;
    rh_operand address = rh_mem(TEMP_0, 0);
    if (instruction->opcode == RH_OP_GET_GLOBAL || instruction->opcode == RH_OP_PUT_GLOBAL) {
        const rh_property_cache *cache = rh_instruction_data(instruction);
        rh_slow_path *slow = rh_new_slow_path(c, NULL);
        rh_move(c->m, RH_64, rh_reg(TEMP_0), rh_data(c, &cache->fast_data));
        rh_branch(c->m, RH_EQUAL, RH_64, rh_reg(TEMP_0), rh_imm(0), slow->start);
        *done = slow->done;
        return address;
    }
    if (is_slot_access(instruction)) {
        address = rh_slot_place((uint32_t)instruction->a).payload;
    } else {
        rh_move(c->m, RH_64, rh_reg(TEMP_0), rh_frame_field(c->layout->frame_callee));
        rh_move(c->m, RH_64, rh_reg(TEMP_0), rh_mem(TEMP_0, c->layout->function_cells));
        rh_move(c->m, RH_64, rh_reg(TEMP_0), rh_mem(TEMP_0, 8 * (int64_t)instruction->a));
        rh_move(c->m, RH_64, rh_reg(TEMP_0), rh_mem(TEMP_0, c->layout->cell_location));
    }
    *done = rh_new_label(c->m);
    if (needs_check(c)) {
        /* The generic form can only throw. */
        rh_slow_path *slow = rh_new_slow_path(c, NULL);
        rh_branch(c->m, instruction->b == RH_CHECK_INITIALIZED ? RH_EQUAL : RH_NOT_EQUAL, RH_32,
                  rh_place_at(address).tag, rh_imm(rh_tag(c, RH_TYPE_UNINITIALIZED)), slow->start);
        *done = slow->done;
    }
    return address;
}

void rh_emit_get_variable(rh_baseline *c)
{
    rh_label done;
    if (is_private(c, c->instruction)) {
        reach_variable(c, &done);
        rh_bind(c->m, done);
        rh_push_variable(c, (uint32_t)c->instruction->a);
        return;
    }
    rh_free_accumulator(c, 0);
    rh_move_value(c->m, rh_accumulator(), rh_place_at(reach_variable(c, &done)));
    rh_emit_retain(c->m, c->layout, rh_accumulator(), COUNTING);
    rh_bind(c->m, done);
    rh_push(c, IN_ACCUMULATOR, ANY_TAG);
}

void rh_replace_at(rh_baseline *c, rh_operand address, const rh_stacked *value)
{
    rh_place old = rh_place_in(TEMP_2, TEMP_3);
    rh_move_value(c->m, old, rh_place_at(address));
    rh_hand_over(c, rh_place_at(address), value);
    rh_emit_release(c->m, c->layout, old, COUNTING, false);
}

static void replace_slot(rh_baseline *c, const rh_stacked *value)
{
    uint32_t slot = (uint32_t)c->instruction->a;
    if (rh_slot_is_in(c->facts.uncounted, slot))
        rh_hand_over(c, rh_slot_place(slot), value);
    else
        rh_replace_at(c, rh_slot_place(slot).payload, value);
}

void rh_emit_put_variable(rh_baseline *c)
{
    const rh_instruction *instruction = c->instruction;
    rh_label done;
    if (is_private(c, instruction))
        rh_detach_from_variable(c, (uint32_t)instruction->a, 1);
    rh_operand address = reach_variable(c, &done);
    rh_stacked value = *rh_peek(c, 0);
    bool stays = instruction->pushes && !is_private(c, instruction);
    if (stays && rh_is_owned(&value))
        rh_emit_retain(c->m, c->layout, rh_place_of_stacked(&value), COUNTING);
    if (is_slot_access(instruction))
        replace_slot(c, &value);
    else
        rh_replace_at(c, address, &value);
    rh_bind(c->m, done);
    if (stays)
        return;
    rh_forget(c, 1);
    if (instruction->pushes) {
        rh_push_variable(c, (uint32_t)instruction->a);
        rh_peek(c, 0)->tag = value.tag;
    }
}

void rh_emit_clear_slot(rh_baseline *c)
{
    rh_stacked marker = {.where = AS_CONSTANT, .tag = (int8_t)rh_tag(c, RH_TYPE_UNINITIALIZED)};
    rh_detach_from_variable(c, (uint32_t)c->instruction->a, 0);
    replace_slot(c, &marker);
}

void rh_emit_close_slot(rh_baseline *c)
{
    rh_slow_path *slow = rh_new_slow_path(c, NULL);
    rh_operand cell = rh_displaced(rh_slot_place(c->function->slot_count).payload,
                                   8 * (int64_t)c->instruction->b);
    rh_branch(c->m, RH_NOT_EQUAL, RH_64, cell, rh_imm(0), slow->start);
    rh_bind(c->m, slow->done);
}

static void load_object_or_undefined(rh_baseline *c, rh_operand pointer)
{
    rh_label done = rh_new_near_label(c->m);
    rh_move(c->m, RH_64, rh_reg(ACCUMULATOR_PAYLOAD), pointer);
    rh_move(c->m, RH_64, rh_reg(ACCUMULATOR_TAG), rh_imm(rh_tag(c, RH_TYPE_UNDEFINED)));
    rh_branch(c->m, RH_EQUAL, RH_64, rh_reg(ACCUMULATOR_PAYLOAD), rh_imm(0), done);
    rh_move(c->m, RH_64, rh_reg(ACCUMULATOR_TAG), rh_imm(rh_tag(c, RH_TYPE_OBJECT)));
    rh_bind(c->m, done);
}

void rh_emit_frame_value(rh_baseline *c)
{
    const rh_layout *layout = c->layout;
    rh_label done = rh_new_label(c->m);
    rh_free_accumulator(c, 0);
    switch (c->instruction->opcode) {
    case RH_OP_PUSH_THIS:
        rh_move_value(c->m, rh_accumulator(), rh_place_at(rh_frame_field(layout->frame_this)));
        if (!(c->function->flags & RH_FUNCTION_STRICT)) {
            rh_slow_path *slow = rh_new_slow_path(c, NULL);
            rh_branch(c->m, RH_NOT_EQUAL, RH_32, rh_reg(ACCUMULATOR_TAG),
                      rh_imm(rh_tag(c, RH_TYPE_OBJECT)), slow->start);
            done = slow->done;
        }
        break;
    case RH_OP_PUSH_CALLEE:
        load_object_or_undefined(c, rh_frame_field(layout->frame_callee));
        break;
    case RH_OP_PUSH_NEW_TARGET:
        load_object_or_undefined(c, rh_frame_field(layout->frame_new_target));
        break;
    default:
        rh_move(c->m, RH_64, rh_reg(TEMP_0), rh_frame_field(layout->frame_callee));
        load_object_or_undefined(c, rh_mem(TEMP_0, layout->function_home_object));
    }
    rh_emit_retain(c->m, layout, rh_accumulator(), COUNTING);
    rh_bind(c->m, done);
    rh_push(c, IN_ACCUMULATOR, ANY_TAG);
}
