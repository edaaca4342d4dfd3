/* The ways into and out of a frame. */
#include "compiler.h"

void add_jump(compiler *c, jumps *list, condition when)
{
    list->handles[list->count++] = emit_jump(&c->a, when);
}

void land_here(compiler *c, const jumps *list)
{
    for (unsigned i = 0; i < list->count; i++)
        aim_jump(&c->a, list->handles[i], c->a.size);
}

void compare_tag(compiler *c, uint32_t slot, rh_type type)
{
    emit_load(&c->a, 4, LEFT, FRAME, tag_of(slot));
    emit_constant(&c->a, RIGHT, c->layout->tags[type]);
}

void store_value(compiler *c, uint32_t slot, int64_t tag)
{
    emit_store(&c->a, 8, LEFT, FRAME, payload_of(slot));
    emit_constant(&c->a, RIGHT, tag);
    emit_store(&c->a, 8, RIGHT, FRAME, tag_of(slot));
}

static void transfer_to_helper(compiler *c, uint32_t helper, bool returns)
{
    c->relocations[c->relocation_count++] =
        (rh_relocation){.offset = emit_helper_transfer(&c->a, returns), .helper = helper};
}

void call_helper(compiler *c, uint32_t helper)
{
    transfer_to_helper(c, helper, true);
}

void store_position(compiler *c, const rh_instruction *instruction)
{
    emit_constant(&c->a, LEFT,
                  c->request->first_position + (instruction - c->function->instructions));
    emit_store(&c->a, 8, LEFT, FRAME, c->layout->frame_position);
}

static void leave(compiler *c, const rh_instruction *instruction)
{
    store_position(c, instruction);
    transfer_to_helper(c, RH_HELPER_LEAVE, false);
}

void leave_unless(compiler *c, condition stays, const rh_instruction *instruction)
{
    uint32_t jump = emit_jump(&c->a, stays);
    leave(c, instruction);
    aim_jump(&c->a, jump, c->a.size);
}

/* This is how the host gets to interrupt a loop, to optimize it, or to unload this tier. */
void spend_budget(compiler *c, int32_t cost, const rh_instruction *instruction)
{
    emit_constant(&c->a, ARGUMENT_0, (intptr_t)&c->function->budget);
    emit_load(&c->a, 4, LEFT, ARGUMENT_0, 0);
    emit_address(&c->a, LEFT, LEFT, -cost);
    emit_store(&c->a, 4, LEFT, ARGUMENT_0, 0);
    emit_constant(&c->a, RIGHT, 0);
    leave_unless(c, GREATER_EQUAL, instruction);
}

/* Lets through numbers, booleans, null and undefined, on which no operator throws or allocates,
 * and the mark of an uninitialized variable. */
static void require_plain_value(compiler *c, reg base, uint32_t slot, jumps *otherwise)
{
    jumps is_plain = {0};
    emit_load(&c->a, 4, LEFT, base, tag_of(slot));
    emit_constant(&c->a, RIGHT, 4);
    add_jump(c, &is_plain, BELOW);
    emit_constant(&c->a, RIGHT, c->layout->tags[RH_TYPE_FLOAT]);
    add_jump(c, &is_plain, EQUAL);
    emit_constant(&c->a, RIGHT, c->layout->tags[RH_TYPE_UNINITIALIZED]);
    add_jump(c, otherwise, NOT_EQUAL);
    land_here(c, &is_plain);
}

/* Changes no argument register, so that a call can still go to the interpreter. */
static void check_call(compiler *c, jumps *unsuitable)
{
    const reg new_target = ARGUMENT_3;
    const reg argument_count = ARGUMENT_4;
    const reg arguments = ARGUMENT_5;
    int32_t needed = 16 + (int32_t)c->function->frame_bytes + c->layout->record_size;
    emit_address(&c->a, LEFT, STACK, -needed);
    emit_load(&c->a, 8, RIGHT, RUNTIME, c->layout->runtime_stack_limit);
    add_jump(c, unsuitable, BELOW);
    emit_address(&c->a, LEFT, new_target, 0);
    emit_constant(&c->a, RIGHT, 0);
    add_jump(c, unsuitable, NOT_EQUAL);
    emit_sign_extend(&c->a, LEFT, argument_count);
    emit_constant(&c->a, RIGHT, c->function->argument_count);
    add_jump(c, unsuitable, LESS);
    for (uint32_t i = 0; i < c->function->argument_count; i++)
        require_plain_value(c, arguments, i, unsuitable);
}

static void link_frame(compiler *c)
{
    const rh_layout *layout = c->layout;
    const reg callee = ARGUMENT_0;
    emit_store(&c->a, 8, callee, FRAME, layout->frame_callee + RH_PAYLOAD_OFFSET);
    emit_constant(&c->a, LEFT, layout->tags[RH_TYPE_OBJECT]);
    emit_store(&c->a, 8, LEFT, FRAME, layout->frame_callee + RH_TAG_OFFSET);
    emit_constant(&c->a, LEFT, (c->function->flags & RH_FUNCTION_STRICT) != 0);
    emit_store(&c->a, 4, LEFT, FRAME, layout->frame_strict);
    store_position(c, c->function->instructions);
    emit_load(&c->a, 8, LEFT, RUNTIME, layout->runtime_top_frame);
    emit_store(&c->a, 8, LEFT, FRAME, layout->frame_previous);
    emit_address(&c->a, LEFT, FRAME, layout->frame_link);
    emit_store(&c->a, 8, LEFT, RUNTIME, layout->runtime_top_frame);
}

static void fill_variables(compiler *c)
{
    const reg arguments = ARGUMENT_5;
    for (uint32_t i = 0; i < c->function->argument_count; i++) {
        emit_load(&c->a, 8, LEFT, arguments, payload_of(i));
        emit_store(&c->a, 8, LEFT, FRAME, payload_of(i));
        emit_load(&c->a, 4, LEFT, arguments, tag_of(i));
        emit_store(&c->a, 8, LEFT, FRAME, tag_of(i));
    }
    emit_constant(&c->a, LEFT, 0);
    for (uint32_t i = c->function->argument_count; i < c->function->variable_count; i++)
        store_value(c, i, c->layout->tags[RH_TYPE_UNDEFINED]);
}

/* Runs on into the first instruction. */
void compile_call_entry(compiler *c)
{
    jumps unsuitable = {0};
    check_call(c, &unsuitable);
    uint32_t is_suitable = emit_jump(&c->a, ALWAYS);
    land_here(c, &unsuitable);
    transfer_to_helper(c, RH_HELPER_INTERPRET, false);

    aim_jump(&c->a, is_suitable, c->a.size);
    emit_prologue(&c->a);
    emit_address(&c->a, FRAME, STACK, -(int32_t)c->function->frame_bytes);
    emit_address(&c->a, STACK, FRAME, -c->layout->record_size);
    link_frame(c);
    fill_variables(c);
    spend_budget(c, RH_CALL_COST, c->function->instructions);
}

/* The host brings a complete frame, which another tier may have filled with anything. */
void compile_loop_entry(compiler *c, uint32_t index)
{
    const rh_instruction *header = &c->function->instructions[index];
    jumps unsuitable = {0};
    c->entries[c->entry_count++] = (rh_entry){.instruction = index, .offset = c->a.size};
    for (uint32_t i = 0; i < c->function->variable_count + header->depth; i++)
        require_plain_value(c, FRAME, i, &unsuitable);
    /* The host has paid for this iteration, so go past the budget. */
    aim_jump(&c->a, emit_jump(&c->a, ALWAYS), c->bodies[index]);
    land_here(c, &unsuitable);
    leave(c, header);
}

void compile_return(compiler *c, const rh_instruction *instruction, uint32_t top)
{
    if (instruction->pops) {
        emit_load(&c->a, 8, RESULT_0, FRAME, payload_of(top));
        emit_load(&c->a, 4, RESULT_1, FRAME, tag_of(top));
    } else {
        emit_constant(&c->a, RESULT_0, 0);
        emit_constant(&c->a, RESULT_1, c->layout->tags[RH_TYPE_UNDEFINED]);
    }
    emit_load(&c->a, 8, LEFT, FRAME, c->layout->frame_previous);
    emit_store(&c->a, 8, LEFT, RUNTIME, c->layout->runtime_top_frame);
    emit_address(&c->a, STACK, FRAME, (int32_t)c->function->frame_bytes);
    emit_epilogue(&c->a);
    emit_return(&c->a);
}
