/* Builds a callee's body in place of a call. Its frame then exists only in frame states, from which
 * backtraces read it and exits rebuild it. */
#include "tiers/optimizing/reducers/reducers.h"
#include "tiers/optimizing/reducers/upward.h"

/* In instructions that have run. */
enum {
    TINY = 30,
    MAX_SIZE = 160,
    MAX_TOTAL = 600,
    MAX_TOTAL_WITH_TINY = 1100,
    MAX_TOTAL_BEFORE_LOOP = 400,
    MAX_NESTING = 8,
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
    if (instruction->opcode == RH_OP_NEW_CLOSURE)
        return !((const rh_closure_plan *)rh_instruction_data(instruction))->shape;
    return (instruction->flags & RH_INSTRUCTION_USES_FRAME) &&
           (instruction->opcode == RH_OP_GENERIC || instruction->opcode >= RH_OP_COUNT);
}

/* UINT32_MAX if it cannot be inlined. */
static uint32_t inlined_size(const rh_builder *b, const rh_function *function)
{
    bool keeps_cells_virtual = rh_is_enabled(b->job, RH_PASS_ESCAPE_ANALYSIS) && !b->guesses_widely;
    uint32_t obstacles = RH_FUNCTION_COROUTINE | (keeps_cells_virtual ? 0 : RH_FUNCTION_USES_CELLS);
    if ((function->flags & obstacles) || function->instruction_count > MAX_LENGTH ||
        !function->instructions[0].executed)
        return UINT32_MAX;
    uint32_t size = 0;
    bool has_run = false;
    for (uint32_t i = 0; i < function->instruction_count; i++) {
        const rh_instruction *instruction = &function->instructions[i];
        if (instruction->flags & RH_INSTRUCTION_STARTS_BLOCK)
            has_run = instruction->executed;
        if (has_run && needs_own_frame(function, instruction))
            return UINT32_MAX;
        size += has_run;
    }
    return size;
}

/* Takes any call after the first loop's start to be in a loop. */
static bool has_loop_that_calls(const rh_function *function)
{
    bool has_looped = false;
    for (uint32_t i = 0; i < function->instruction_count; i++) {
        const rh_instruction *instruction = &function->instructions[i];
        has_looped |= (instruction->flags & RH_INSTRUCTION_LOOP_HEADER) && instruction->executed;
        if (has_looped && instruction->opcode >= RH_OP_CALL &&
            instruction->opcode <= RH_OP_CONSTRUCT)
            return true;
    }
    return false;
}

/* Such as a callback, which only inlining can make use of. */
static bool passes_known_object(const rh_builder *b, const rh_call_site *site)
{
    for (uint32_t i = 0; i < site->argument_count; i++) {
        rh_ref argument = rh_best(b, site->arguments[i]);
        if (rh_is_virtual(b, argument) || rh_known_object(b, argument))
            return true;
    }
    return false;
}

static bool is_worth_inlining(const rh_builder *b, const rh_call_site *site,
                              const rh_function *function, uint32_t size)
{
    uint32_t nesting = b->scope->nesting;
    uint32_t recursions = 0;
    for (const rh_scope *scope = b->scope; scope; scope = scope->caller)
        recursions += scope->function == function;
    if (size > MAX_SIZE || nesting >= MAX_NESTING || recursions > (size <= TINY))
        return false;
    /* A loop repays its call, and is better off with a budget of its own for what it calls. */
    if (b->inlined_size > MAX_TOTAL_BEFORE_LOOP && !(function->flags & RH_FUNCTION_MODEL) &&
        !passes_known_object(b, site) && has_loop_that_calls(function))
        return false;
    return b->inlined_size + size <= (size <= TINY ? MAX_TOTAL_WITH_TINY : MAX_TOTAL);
}

bool rh_may_inline(const rh_builder *b, const rh_call_site *site, const rh_callee *callee)
{
    const rh_function *function = callee->function;
    if (!function || !rh_is_enabled(b->job, RH_PASS_INLINING) || rh_is_provisional(b))
        return false;
    /* A rebuilt frame could not tell the realm of the builtin beneath it. */
    if (site->forwarder && function->realm != b->scope->function->realm)
        return false;
    /* The frame would list the bound function among its surplus, and take that for an argument. */
    if (site->bound.function && (function->flags & RH_FUNCTION_USES_ARGUMENTS))
        return false;
    return rh_has_stack_to_spare(b->job) &&
           is_worth_inlining(b, site, function, inlined_size(b, function)) &&
           !rh_was_inlining_regretted(b, b->scope->instruction, function);
}

/* Only a plain call with enough arguments lets the callee overwrite them. After any other, the
 * engine holds the originals until the call ends. */
static bool must_keep_arguments(const rh_builder *b, const rh_call_site *site,
                                const rh_function *function, uint32_t passed)
{
    uint8_t opcode = b->scope->instruction->opcode;
    if (function->flags & RH_FUNCTION_USES_ARGUMENTS)
        return true;
    if (opcode >= RH_OP_CALL && opcode <= RH_OP_CONSTRUCT && !site->forwarder &&
        !site->bound.function && passed == function->argument_count)
        return false;
    for (uint32_t i = 0; i < passed; i++) {
        if ((function->slot_flags[i] & (RH_SLOT_OWNED | RH_SLOT_SHARED)) &&
            rh_must_be_kept(b, rh_best(b, site->arguments[i])))
            return true;
    }
    return false;
}

rh_ref rh_inline(rh_builder *b, const rh_call_site *site, const rh_callee *callee)
{
    const rh_function *function = callee->function;
    b->inlined_size += inlined_size(b, function);
    b->job->counters[RH_COUNTER_calls_inlined]++;

    rh_scope *caller = b->scope;
    uint32_t passed = site->argument_count < function->argument_count ? site->argument_count
                                                                      : function->argument_count;
    rh_scope *scope = RH_NEW(b->attempt, rh_scope, 1);
    *scope =
        (rh_scope){.nesting = caller->nesting + 1,
                   .call = caller->instruction,
                   .caller_state = rh_capture_call(b, site),
                   .constructs = site->makes_this,
                   .callee = site->callee,
                   .this_value = site->this_value,
                   .new_target = site->new_target,
                   .arguments = site->arguments,
                   .argument_count = site->argument_count,
                   .bound = site->bound,
                   .added_feedback = site->added_feedback,
                   .first_surplus = must_keep_arguments(b, site, function, passed) ? 0 : passed};
    /* Another arm of the same instruction may still owe its check. */
    bool needed_check = b->needs_validity_check;
    rh_state_id checkpoint = b->known.checkpoint;
    b->needs_validity_check = false;
    rh_open_scope(b, scope, function);
    for (uint32_t slot = 0; slot < function->variable_count; slot++)
        scope->slots[slot] = slot < passed ? site->arguments[slot] : rh_empty(b, RH_TYPE_UNDEFINED);
    rh_build_scope(b, 0);
    b->scope = caller;
    b->needs_validity_check = false;
    rh_ref result = rh_collect_keeping(b, &scope->returns, rh_operands_during_call(b));
    b->needs_validity_check = needed_check;
    if (b->block && b->known.thing_count) {
        rh_take_census(b, caller->function->variable_count + rh_operands_during_call(b), result);
        rh_prune_things(b);
    }
    /* A checkpoint inside the callee would keep its frame alive for nothing. */
    if (b->known.checkpoint != checkpoint)
        b->known.checkpoint = 0;
    return result;
}
