/* Calls to generic forms, in line and as the slow paths of inline code. */
#include "tiers/baseline/baseline.h"

rh_operand rh_position_of(const rh_baseline *c, const rh_instruction *instruction)
{
    return rh_imm(c->request->first_position + (instruction - c->function->instructions));
}

void rh_store_position(rh_baseline *c, const rh_instruction *instruction)
{
    rh_move(c->m, RH_64, rh_frame_field(c->layout->frame_position), rh_position_of(c, instruction));
}

void rh_select_slots(rh_baseline *c, uint32_t slot, uint32_t mask)
{
    if (mask) {
        uint32_t skipped = (uint32_t)__builtin_ctz(mask);
        rh_load_address(c->m, RH_REG_CURSOR, rh_slot_place(slot + skipped).payload);
        mask >>= skipped;
    }
    rh_move(c->m, RH_32, rh_reg(RH_REG_DATA), rh_imm(mask));
}

void rh_call_with(rh_baseline *c, rh_helper helper, const rh_operand *arguments, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        rh_move(c->m, RH_64, rh_reg(rh_argument_register(i)), arguments[i]);
    rh_call_helper(c->m, helper);
}

void rh_record(rh_baseline *c, rh_instruction *instruction, uint32_t seen)
{
    rh_update(c->m, RH_OR, RH_32, rh_data(c, &instruction->seen), (int32_t)seen);
}

static void call_generic_form(rh_baseline *c, const rh_instruction *instruction)
{
    rh_store_position(c, instruction);
    rh_move(c->m, RH_64, rh_reg(RH_REG_ARGUMENT_0), rh_reg(RH_REG_FRAME));
    rh_load_address(c->m, RH_REG_ARGUMENT_1,
                    rh_slot_place(c->function->variable_count + instruction->depth).payload);
    rh_load_address(c->m, RH_REG_ARGUMENT_2, rh_data(c, instruction));
    rh_call_helper(c->m, c->host->generic_helper(instruction));
    rh_branch(c->m, RH_LESS, RH_32, rh_reg(RH_REG_RESULT_0), rh_imm(0), c->throws_from_generic);
}

void rh_emit_generic(rh_baseline *c)
{
    const rh_instruction *instruction = c->instruction;
    rh_store_operands(c, 0);
    call_generic_form(c, instruction);
    rh_forget(c, instruction->pops);
    for (uint32_t i = 0; i < instruction->pushes; i++)
        rh_push(c, IN_FRAME, ANY_TAG);
    c->stored = c->depth;
    if (instruction->flags & RH_INSTRUCTION_PUSHES_BOOL)
        rh_peek(c, 0)->tag = (int8_t)rh_tag(c, RH_TYPE_BOOL);
}

rh_slow_path *rh_new_slow_path(rh_baseline *c, rh_second_try *second_try)
{
    uint32_t base = c->depth - c->instruction->pops;
    rh_slow_path *path = RH_NEW(c->arena, rh_slow_path, 1);
    path->instruction = c->instruction;
    path->generic = rh_new_label(c->m);
    path->start = second_try ? rh_new_label(c->m) : path->generic;
    path->resume = rh_new_label(c->m);
    path->done = rh_new_label(c->m);
    path->second_try = second_try;
    path->accumulator_slot = UINT32_MAX;
    /* The generic form's operands take the place of their stand-ins. */
    if (c->blanked > base)
        c->blanked = base;
    for (uint32_t i = base; i < c->depth; i++)
        path->operands[i - base] = c->stack[i];
    if (c->stored < base)
        path->unstored = RH_NEW(c->arena, uint32_t, base - c->stored);
    for (uint32_t i = c->stored; i < base; i++) {
        if (c->stack[i].where == IN_ACCUMULATOR)
            path->accumulator_slot = c->function->variable_count + i;
        if (c->stack[i].where != IN_FRAME && i >= c->blanked)
            path->unstored[path->unstored_count++] = c->function->variable_count + i;
    }
    RH_APPEND(c->arena, c->slow_paths, path);
    return path;
}

static void emit_slow_path(rh_baseline *c, const rh_slow_path *path)
{
    const rh_instruction *instruction = path->instruction;
    uint32_t first = c->function->variable_count + instruction->depth - instruction->pops;
    if (path->second_try) {
        rh_bind(c->m, path->start);
        path->second_try(c, path);
    }
    if (path->never_generic)
        return;
    rh_bind(c->m, path->generic);
    for (uint32_t i = 0; i < path->unstored_count; i++) {
        rh_place place = rh_slot_place(path->unstored[i]);
        if (path->unstored[i] == path->accumulator_slot)
            rh_move_value(c->m, place, rh_accumulator());
        else
            rh_move(c->m, RH_32, place.tag, rh_imm(rh_tag(c, RH_TYPE_UNDEFINED)));
    }
    for (uint32_t i = 0; i < instruction->pops; i++) {
        if (path->operands[i].where != IN_FRAME)
            rh_hand_over(c, rh_slot_place(first + i), &path->operands[i]);
    }
    rh_call_with(c, RH_HELPER_RUN_GENERIC, (rh_operand[]){rh_position_of(c, instruction)}, 1);
    if (path->target)
        rh_branch(c->m, path->jumps_if ? RH_NOT_EQUAL : RH_EQUAL, RH_32,
                  rh_slot_place(first).payload, rh_imm(0), path->target);
    else if (instruction->pushes)
        rh_move_value(c->m, rh_accumulator(), rh_slot_place(first + instruction->pushes - 1));
    rh_jump(c->m, path->done);
}

void rh_emit_slow_paths(rh_baseline *c)
{
    for (uint32_t i = 0; i < c->slow_paths.count; i++)
        emit_slow_path(c, c->slow_paths.items[i]);
}
