/* Walks a function: its entry, its blocks and control flow, and its exit. */
#include "support/assertions.h"
#include "tiers/baseline/baseline.h"

typedef struct budget_check {
    rh_label label;
    const rh_instruction *instruction;
} budget_check;

typedef struct compiler {
    rh_baseline c;
    const rh_slot_facts *facts_at_blocks;
    RH_VECTOR(rh_entry) entries;
    RH_VECTOR(budget_check) budget_checks;
    RH_VECTOR(uint32_t) gosubs;
} compiler;

static void spend_budget(compiler *self, const rh_instruction *instruction, int32_t cost)
{
    rh_baseline *c = &self->c;
    budget_check check = {rh_new_label(c->m), instruction};
    rh_count_down(c->m, rh_data(c, &c->function->budget), cost, RH_LESS, check.label);
    RH_APPEND(c->arena, self->budget_checks, check);
}

static void copy_arguments(rh_baseline *c, rh_label too_few)
{
    const rh_function *function = c->function;
    rh_branch(c->m, RH_BELOW, RH_32, rh_reg(RH_REG_ARGC), rh_imm(function->argument_count),
              too_few);
    for (uint32_t i = 0; i < function->argument_count; i++)
        rh_move_value(c->m, rh_slot_place(i),
                      rh_place_at(rh_mem(RH_REG_ARGV, (int64_t)i * RH_VALUE_SIZE)));
}

static void copy_fewer_arguments(rh_baseline *c)
{
    rh_place undefined = {rh_imm(0), rh_imm(rh_tag(c, RH_TYPE_UNDEFINED))};
    for (uint32_t i = 0; i < c->function->argument_count; i++) {
        rh_label missing = rh_new_near_label(c->m);
        rh_move_value(c->m, rh_slot_place(i), undefined);
        rh_branch(c->m, RH_BELOW_EQUAL, RH_32, rh_reg(RH_REG_ARGC), rh_imm(i), missing);
        rh_move_value(c->m, rh_slot_place(i),
                      rh_place_at(rh_mem(RH_REG_ARGV, (int64_t)i * RH_VALUE_SIZE)));
        rh_bind(c->m, missing);
    }
}

static void initialize_slots(rh_baseline *c)
{
    const rh_function *function = c->function;
    rh_place undefined = rh_place_in(TEMP_0, TEMP_1);
    rh_move_value(c->m, undefined, (rh_place){rh_imm(0), rh_imm(rh_tag(c, RH_TYPE_UNDEFINED))});
    for (uint32_t i = 0; i < function->variable_count; i++) {
        if (i >= function->argument_count)
            rh_move_value(c->m, rh_slot_place(i), undefined);
        else if (function->slot_flags[i] & RH_SLOT_OWNED)
            rh_emit_retain(c->m, c->layout, rh_slot_place(i), COUNTING);
    }
    if (function->flags & RH_FUNCTION_USES_CELLS)
        rh_call_with(c, RH_HELPER_OPEN_CELLS, (rh_operand[]){rh_reg(RH_REG_FRAME)}, 1);
}

/* Returns the offset of the entry. What is rare comes first, so that the rest runs into the body.
 */
static uint32_t emit_call_entry(compiler *self)
{
    rh_baseline *c = &self->c;
    rh_label no_stack = rh_new_label(c->m);
    rh_label too_few = rh_new_label(c->m);
    rh_label copied = rh_new_label(c->m);
    rh_bind(c->m, no_stack);
    rh_abandon_frame(c->m, c->function);
    if (c->function->argument_count) {
        rh_bind(c->m, too_few);
        copy_fewer_arguments(c);
        rh_jump(c->m, copied);
    }
    rh_align_loop(c->m);
    uint32_t entry = rh_code_offset(c->m);
    rh_patch_stack(c->m, rh_start_frame(c->m, c->layout, c->function, no_stack),
                   c->layout->record_size);
    if (c->function->argument_count)
        copy_arguments(c, too_few);
    rh_bind(c->m, copied);
    initialize_slots(c);
    rh_move(c->m, RH_64, rh_reg(RH_REG_DATA), rh_pointer(c->function));
    spend_budget(self, c->function->instructions, RH_CALL_COST);
    return entry;
}

static void release_slots_from(rh_baseline *c, uint32_t first)
{
    enum {
        MOST_INLINE = 2,
    };
    uint32_t mask = 0;
    for (uint32_t i = 0; i < VALUES_IN_MASK && first + i < c->function->variable_count; i++) {
        if (c->function->slot_flags[first + i] & RH_SLOT_OWNED)
            mask |= UINT32_C(1) << i;
    }
    if (__builtin_popcount(mask) > MOST_INLINE) {
        rh_select_slots(c, first, mask);
        rh_call_helper(c->m, RH_HELPER_RELEASE_VALUES);
        return;
    }
    for (; mask; mask &= mask - 1)
        rh_emit_release(c->m, c->layout, rh_slot_place(first + (uint32_t)__builtin_ctz(mask)),
                        COUNTING, false);
}

/* With the result in the accumulator, and no operands. */
static void emit_epilogue(rh_baseline *c)
{
    const rh_function *function = c->function;
    rh_bind(c->m, c->returns);
    if (function->flags & RH_FUNCTION_USES_CELLS)
        rh_call_with(c, RH_HELPER_CLOSE_CELLS, (rh_operand[]){rh_reg(RH_REG_FRAME)}, 1);
    for (uint32_t first = 0; first < function->variable_count; first += VALUES_IN_MASK)
        release_slots_from(c, first);
    rh_move_value(c->m, rh_place_in(RH_REG_RESULT_0, RH_REG_RESULT_1), rh_accumulator());
    rh_finish_frame(c->m, c->layout, function);
}

static void emit_return(rh_baseline *c)
{
    if (!c->instruction->pops)
        rh_push_constant(c, (rh_value){{0}, rh_tag(c, RH_TYPE_UNDEFINED)});
    for (uint32_t i = 0; i + 1 < c->depth; i++)
        rh_release_stacked(c, &c->stack[i]);
    rh_hand_over(c, rh_accumulator(), rh_peek(c, 0));
    if (c->instruction + 1 < c->function->instructions + c->function->instruction_count)
        rh_jump(c->m, c->returns);
}

static void emit_return_from_finally(compiler *self)
{
    rh_baseline *c = &self->c;
    rh_store_operands(c, 1);
    rh_payload_in(c, rh_peek(c, 0), RH_32, TEMP_0);
    for (uint32_t i = 0; i < self->gosubs.count; i++) {
        const rh_instruction *gosub = &c->function->instructions[self->gosubs.items[i]];
        if (gosub->a == c->instruction->a)
            rh_branch(c->m, RH_EQUAL, RH_32, rh_reg(TEMP_0), rh_imm(gosub->b),
                      c->labels[self->gosubs.items[i] + 1]);
    }
    rh_trap(c->m);
}

static void emit_leave(rh_baseline *c, const rh_instruction *instruction)
{
    rh_store_position(c, instruction);
    rh_jump_to_helper(c->m, RH_HELPER_LEAVE);
}

static void emit_suspend(rh_baseline *c)
{
    rh_store_operands(c, 0);
    rh_move(c->m, RH_64, rh_reg(RH_REG_ARGUMENT_0), rh_reg(RH_REG_FRAME));
    rh_load_address(c->m, RH_REG_ARGUMENT_1, rh_data(c, c->instruction));
    rh_call_helper(c->m, RH_HELPER_SUSPEND);
    rh_finish_frame(c->m, c->layout, c->function);
}

static void emit_check_construct(rh_baseline *c)
{
    rh_slow_path *slow = rh_new_slow_path(c, NULL);
    rh_branch(c->m, RH_EQUAL, RH_64, rh_frame_field(c->layout->frame_new_target), rh_imm(0),
              slow->start);
    rh_bind(c->m, slow->done);
}

/* Returns whether control can go on to the next instruction. */
static bool emit_control(compiler *self)
{
    rh_baseline *c = &self->c;
    const rh_instruction *instruction = c->instruction;
    switch (instruction->opcode) {
    case RH_OP_BRANCH:
        rh_emit_branch(c);
        return true;
    case RH_OP_GENERIC_BRANCH:
        rh_emit_generic(c);
        rh_branch(c->m, RH_NOT_EQUAL, RH_32, rh_reg(RH_REG_RESULT_0), rh_imm(RH_STEP_NEXT),
                  c->labels[instruction->a]);
        return true;
    case RH_OP_TRY:
        rh_push_constant(c, *(const rh_value *)rh_instruction_data(instruction));
        return true;
    case RH_OP_GOSUB:
        rh_push_constant(c, (rh_value){{.bits = (uint32_t)instruction->b}, rh_tag(c, RH_TYPE_INT)});
        /* fall through */
    case RH_OP_JUMP:
        rh_store_operands(c, 0);
        rh_jump(c->m, c->labels[instruction->a]);
        return false;
    case RH_OP_RETSUB:
        emit_return_from_finally(self);
        return false;
    case RH_OP_RETURN:
        emit_return(c);
        return false;
    case RH_OP_THROW:
        rh_emit_generic(c);
        return false;
    default:
        emit_suspend(c);
        return false;
    }
}

static void emit_constant(rh_baseline *c)
{
    rh_push_constant(c, *(const rh_value *)rh_instruction_data(c->instruction));
}

static void emit_nothing(rh_baseline *c)
{
    (void)c;
}

/* The table below, and the emitters that it names, test for ranges of these. */
RH_ASSERT_CONSECUTIVE(RH_OP_PUSH_THIS, RH_OP_PUSH_CALLEE, RH_OP_PUSH_NEW_TARGET,
                      RH_OP_PUSH_HOME_OBJECT);
RH_ASSERT_CONSECUTIVE(RH_OP_CALL, RH_OP_CALL_METHOD, RH_OP_CONSTRUCT);
RH_ASSERT_CONSECUTIVE(RH_OP_ADD, RH_OP_SUBTRACT, RH_OP_MULTIPLY, RH_OP_DIVIDE, RH_OP_MODULO,
                      RH_OP_POWER, RH_OP_AND, RH_OP_OR, RH_OP_XOR, RH_OP_SHIFT_LEFT,
                      RH_OP_SHIFT_RIGHT, RH_OP_SHIFT_RIGHT_UNSIGNED);
RH_ASSERT_CONSECUTIVE(RH_OP_NEGATE, RH_OP_TO_NUMBER, RH_OP_BIT_NOT, RH_OP_INCREMENT);
RH_ASSERT_CONSECUTIVE(RH_OP_LESS, RH_OP_LESS_EQUAL, RH_OP_GREATER, RH_OP_GREATER_EQUAL, RH_OP_EQUAL,
                      RH_OP_STRICT_EQUAL);

/* An opcode that is not listed is compiled as a call to its generic form. */
static void (*const emitters[RH_OP_COUNT])(rh_baseline *) = {
    [RH_OP_NOP] = emit_nothing,
    [RH_OP_PUSH_CONSTANT] = emit_constant,
    [RH_OP_PUSH_THIS... RH_OP_PUSH_HOME_OBJECT] = rh_emit_frame_value,
    [RH_OP_CHECK_CONSTRUCT] = emit_check_construct,
    [RH_OP_SHUFFLE] = rh_emit_shuffle,
    [RH_OP_GET_SLOT] = rh_emit_get_variable,
    [RH_OP_GET_CELL] = rh_emit_get_variable,
    [RH_OP_GET_GLOBAL] = rh_emit_get_variable,
    [RH_OP_PUT_SLOT] = rh_emit_put_variable,
    [RH_OP_PUT_CELL] = rh_emit_put_variable,
    [RH_OP_PUT_GLOBAL] = rh_emit_put_variable,
    [RH_OP_CLEAR_SLOT] = rh_emit_clear_slot,
    [RH_OP_ADD_TO_SLOT] = rh_emit_update_slot,
    [RH_OP_INCREMENT_SLOT] = rh_emit_update_slot,
    [RH_OP_CLOSE_SLOT] = rh_emit_close_slot,
    [RH_OP_GET_FIELD] = rh_emit_get_field,
    [RH_OP_GET_LENGTH] = rh_emit_get_length,
    [RH_OP_PUT_FIELD] = rh_emit_put_field,
    [RH_OP_GET_ELEMENT] = rh_emit_get_element,
    [RH_OP_PUT_ELEMENT] = rh_emit_put_element,
    [RH_OP_CALL... RH_OP_CONSTRUCT] = rh_emit_call,
    [RH_OP_NEW_OBJECT] = rh_emit_new_object,
    [RH_OP_NEW_ARRAY] = rh_emit_new_array,
    [RH_OP_NEW_CLOSURE] = rh_emit_new_closure,
    [RH_OP_ADD... RH_OP_MODULO] = rh_emit_binary,
    [RH_OP_AND... RH_OP_SHIFT_RIGHT_UNSIGNED] = rh_emit_binary,
    [RH_OP_NEGATE... RH_OP_INCREMENT] = rh_emit_unary,
    [RH_OP_TO_KEY] = rh_emit_conversion,
    [RH_OP_TO_OBJECT] = rh_emit_conversion,
};

static bool is_test(uint8_t opcode)
{
    return (opcode >= RH_OP_LESS && opcode <= RH_OP_HAS_TYPE) || opcode == RH_OP_TYPEOF_IS;
}

static void start_block(compiler *self, uint32_t index, bool is_fallen_into)
{
    rh_baseline *c = &self->c;
    if (is_fallen_into)
        rh_store_operands(c, 0);
    rh_reset_operands(c, c->instruction->depth);
    c->facts = self->facts_at_blocks[index];
    rh_bind(c->m, c->labels[index]);
    if (c->instruction->flags & RH_INSTRUCTION_LOOP_HEADER)
        spend_budget(self, c->instruction, RH_LOOP_COST);
    RH_APPEND(c->arena, self->entries, (rh_entry){index, rh_code_offset(c->m)});
    if (!c->instruction->executed)
        rh_move(c->m, RH_8, rh_data(c, &c->instruction->executed), rh_imm(1));
}

static void emit_body(compiler *self)
{
    rh_baseline *c = &self->c;
    bool goes_on = true;
    for (uint32_t index = 0; index < c->function->instruction_count; index++) {
        c->instruction = &c->function->instructions[index];
        uint8_t opcode = c->instruction->opcode;
        if (!(c->instruction->flags & RH_INSTRUCTION_REACHABLE))
            continue;
        if (c->instruction->flags & RH_INSTRUCTION_STARTS_BLOCK)
            start_block(self, index, goes_on);
        goes_on = true;
        if (opcode >= RH_OP_JUMP && opcode <= RH_OP_SUSPEND)
            goes_on = emit_control(self);
        else if (is_test(opcode))
            index += rh_emit_test(c) - 1;
        else if (opcode < RH_OP_COUNT && emitters[opcode])
            emitters[opcode](c);
        else
            rh_emit_generic(c);
        rh_step_slot_facts(&c->facts, c->function, c->instruction);
    }
}

static void emit_ways_out(compiler *self)
{
    rh_baseline *c = &self->c;
    for (uint32_t i = 0; i < self->budget_checks.count; i++) {
        rh_bind(c->m, self->budget_checks.items[i].label);
        emit_leave(c, self->budget_checks.items[i].instruction);
    }
    rh_bind(c->m, c->throws_from_generic);
    rh_jump_to_helper(c->m, RH_HELPER_THROW_GENERIC);
}

static void prepare(compiler *self)
{
    rh_baseline *c = &self->c;
    const rh_function *function = c->function;
    rh_start_function(c->m, c->arena, c->request);
    c->allocations_inlined = RH_NEW(c->arena, uint32_t, 1);
    c->returns = rh_new_label(c->m);
    self->facts_at_blocks = rh_find_slot_facts(c->arena, function);
    c->throws_from_generic = rh_new_label(c->m);
    c->stack = RH_NEW(c->arena, rh_stacked, function->slot_count - function->variable_count + 1);
    c->labels = RH_NEW(c->arena, rh_label, function->instruction_count);
    for (uint32_t i = 0; i < function->instruction_count; i++) {
        const rh_instruction *instruction = &function->instructions[i];
        if (instruction->flags & RH_INSTRUCTION_STARTS_BLOCK)
            c->labels[i] = rh_new_label(c->m);
        if (instruction->opcode == RH_OP_GOSUB && (instruction->flags & RH_INSTRUCTION_REACHABLE))
            RH_APPEND(c->arena, self->gosubs, i);
    }
}

static void compile_in(rh_arena *arena, const rh_host *host, const rh_request *request,
                       rh_artifact *artifact)
{
    compiler self = {.c = {.arena = arena,
                           .host = host,
                           .layout = host->layout,
                           .request = request,
                           .function = request->function}};
    rh_baseline *c = &self.c;
    c->m = &c->masm;
    prepare(&self);
    if (!(c->function->flags & RH_FUNCTION_COROUTINE))
        artifact->call_entry = emit_call_entry(&self);
    emit_body(&self);
    emit_epilogue(c);
    rh_emit_slow_paths(c);
    emit_ways_out(&self);
    artifact->flags = RH_ARTIFACT_GATHERS_FEEDBACK;
    artifact->counters = c->allocations_inlined;
    artifact->entries = self.entries.items;
    artifact->entry_count = self.entries.count;
    rh_finish_function(c->m, request, artifact);
}

static const char *compile(const rh_host *host, const rh_request *request, rh_artifact *artifact)
{
    rh_arena arena = {.supply = (void *(*)(void *, size_t))host->allocate,
                      .context = request->compilation};
    if (setjmp(arena.on_failure))
        return arena.failure;
    compile_in(&arena, host, request, artifact);
    return NULL;
}

const rh_tier *rh_tier_entry(const rh_host *host)
{
    static const char *const counters[] = {"allocations_inlined", NULL};
    static const rh_tier tier = {
        .size = sizeof(tier),
        .abi_major = RH_ABI_MAJOR,
        .name = "baseline",
        .version = "0.1.0",
        .role = RH_ROLE_BASELINE,
        .threshold = 50,
        .counters = counters,
        .compile = compile,
    };
    bool knows_enough = host->size >= sizeof(rh_host) && host->layout->size >= sizeof(rh_layout);
    return host->abi_major == RH_ABI_MAJOR && knows_enough ? &tier : NULL;
}
