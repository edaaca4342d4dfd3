/* Builds a callee's body in place of a call. Its frame then exists only in frame states, from which
 * backtraces read it and exits rebuild it. */
#include "tiers/optimizing/builder/builder.h"

/* In instructions that have run. */
enum {
    TINY = 30,
    MAX_SIZE = 160,
    MAX_TOTAL = 600,
    MAX_TOTAL_WITH_TINY = 1100,
    MAX_NESTING = 6,
    MAX_LENGTH = 1000, /* with those that have not */
};

/* The builder has its own forms for most that use the frame, which exit instead of throwing. */
static bool needs_own_frame(const rh_function *function, const rh_instruction *instruction)
{
    if (instruction->opcode == RH_OP_PUSH_THIS)
        return !(function->flags & RH_FUNCTION_STRICT) &&
               (instruction->seen & (RH_SEEN_FAILED | (RH_SEEN_TYPES & ~RH_TYPE_BIT(OBJECT))));
    /* Only a frame of its own can go on in optimized code after a catch. */
    if (instruction->opcode == RH_OP_TRY)
        return function->instructions[instruction->a].executed;
    return (instruction->flags & RH_INSTRUCTION_USES_FRAME) &&
           (instruction->opcode == RH_OP_GENERIC || instruction->opcode == RH_OP_NEW_CLOSURE ||
            instruction->opcode == RH_OP_CLOSE_SLOT || instruction->opcode >= RH_OP_COUNT);
}

/* UINT32_MAX if it cannot be inlined. */
static uint32_t inlined_size(const rh_function *function)
{
    const uint32_t obstacles =
        RH_FUNCTION_COROUTINE | RH_FUNCTION_USES_CELLS | RH_FUNCTION_USES_ARGUMENTS;
    if ((function->flags & obstacles) || function->instruction_count > MAX_LENGTH ||
        !function->instructions[0].executed)
        return UINT32_MAX;
    uint32_t size = 0;
    bool has_run = false;
    for (uint32_t i = 0; i < function->instruction_count; i++) {
        const rh_instruction *instruction = &function->instructions[i];
        if (instruction->flags & RH_INSTRUCTION_STARTS_BLOCK)
            has_run = instruction->executed;
        if (needs_own_frame(function, instruction))
            return UINT32_MAX;
        size += has_run;
    }
    return size;
}

static bool is_worth_inlining(const rh_builder *b, const rh_function *function, uint32_t size)
{
    uint32_t nesting = b->scope->nesting;
    uint32_t recursions = 0;
    for (const rh_scope *scope = b->scope; scope; scope = scope->caller)
        recursions += scope->function == function;
    if (size > MAX_SIZE || nesting >= MAX_NESTING || recursions > (size <= TINY))
        return false;
    return b->inlined_size + size <= (size <= TINY ? MAX_TOTAL_WITH_TINY : MAX_TOTAL);
}

bool rh_try_inline(rh_builder *b, const rh_call_site *site, const rh_callee *callee, rh_ref *result)
{
    const rh_function *function = callee->function;
    if (!function || !rh_is_enabled(b->job, RH_PASS_INLINING) || rh_is_provisional(b))
        return false;
    uint32_t size = inlined_size(function);
    if (!is_worth_inlining(b, function, size))
        return false;
    b->inlined_size += size;
    b->job->counters[RH_COUNTER_calls_inlined]++;

    rh_scope *caller = b->scope;
    uint32_t passed = site->argument_count < function->argument_count ? site->argument_count
                                                                      : function->argument_count;
    rh_scope scope = {.nesting = caller->nesting + 1,
                      .call = caller->instruction,
                      .caller_state =
                          rh_capture(b, caller->instruction, rh_operands_during_call(b)),
                      .constructs = site->makes_this,
                      .callee = site->callee,
                      .this_value = site->this_value,
                      .new_target = site->new_target,
                      .surplus = site->arguments + passed,
                      .surplus_count = site->argument_count - passed};
    /* Another arm of the same instruction may still owe its check. */
    bool needed_check = b->needs_validity_check;
    rh_state_id checkpoint = b->known.checkpoint;
    b->needs_validity_check = false;
    rh_open_scope(b, &scope, function);
    for (uint32_t slot = 0; slot < function->variable_count; slot++)
        scope.slots[slot] = slot < passed ? site->arguments[slot] : rh_empty(b, RH_TYPE_UNDEFINED);
    rh_build_scope(b, 0);
    b->scope = caller;
    b->needs_validity_check = needed_check;
    *result = rh_collect(b, &scope.returns);
    /* A checkpoint inside the callee would keep its frame alive for nothing. */
    if (b->known.checkpoint != checkpoint)
        b->known.checkpoint = 0;
    return true;
}
