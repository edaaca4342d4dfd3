/* Takes a frame back from code that leaves. For optimized code, deopt/ rebuilds and chains the
 * frames, and this file does the part of that which needs the engine. */
#include "deopt/resume.h"

typedef struct rh_exit_in_progress {
    rh_resumption resumption;
    JSRuntime *rt;
    rh_start start;              /* of the innermost frame */
    const rh_rebuilt_call *call; /* of the frame that is being started */
} rh_exit_in_progress;

/* All callers share a model's feedback, so it goes on where it gathers none. */
static const rh_destination *rh_go_on(JSValue *slots, uint32_t index, rh_start start)
{
    const rh_function *function = &rh_unit_of(slots)->function;
    if (!(function->flags & RH_FUNCTION_MODEL))
        return rh_drive(slots, index, start);
    if (start == RH_START_POLLING && __js_poll_interrupts(rh_realm_of(slots)))
        return rh_drive_throwing(slots, index,
                                 rh_operands_of(slots) + function->instructions[index].depth);
    rh_leave_to_interpreter(rh_unit_of(slots)->bytecode);
    const rh_destination *destination = rh_lend_to_interpreter(slots, &index);
    return destination ? destination : rh_drive(slots, index, RH_START_SEEKING);
}

/* Optimized code may call an iterator's `next` itself, and then more of the step is left to do. */
static void rh_finish_call_of_next(JSValue *slots, rh_continuation *next)
{
    uint32_t index = next->instruction - (next->kind == RH_CONTINUE_AFTER_CALL);
    rh_instruction *instruction = &rh_unit_of(slots)->function.instructions[index];
    JSValue *sp = (JSValue *)next->operands_end;
    if (instruction->opcode != RH_OP_ITERATE_NEXT || next->kind == RH_CONTINUE_AT_EXIT)
        return;
    if (next->kind == RH_CONTINUE_THROWING) {
        if (sp == rh_operands_of(slots) + instruction->depth)
            rh_drop_iterator(slots, sp - instruction->pops);
    } else if (rh_finish_step(slots, sp, instruction) == RH_STEP_FAILED) {
        *next = (rh_continuation){RH_CONTINUE_THROWING, index, (rh_value *)sp - 1};
    }
}

static const rh_destination *rh_continue_frame(JSValue *slots, rh_exit_in_progress *exit)
{
    rh_continuation next = rh_resume_frame(&exit->resumption, (rh_value *)slots);
    rh_finish_call_of_next(slots, &next);
    if (next.kind != RH_CONTINUE_THROWING)
        return rh_go_on(slots, next.instruction,
                        next.kind == RH_CONTINUE_AT_EXIT ? exit->start : RH_START_SEEKING);
    /* A helper that lacks memory throws nothing. */
    if (!JS_HasException(rh_realm_of(slots)))
        JS_ThrowOutOfMemory(rh_realm_of(slots));
    return rh_drive_throwing(slots, next.instruction, (JSValue *)next.operands_end);
}

static const rh_destination *rh_start_inlined_frame(void *slots, void *argument)
{
    rh_exit_in_progress *exit = argument;
    const rh_rebuilt_call *call = exit->call;
    rh_link_frame(slots, &(rh_invocation){call->callee, call->this_value, call->new_target,
                                          call->argument_count, call->arguments});
    return rh_continue_frame(slots, exit);
}

static rh_value rh_run_inlined_frame(rh_resumption *resumption, const rh_rebuilt_call *call)
{
    rh_exit_in_progress *exit = container_of(resumption, rh_exit_in_progress, resumption);
    exit->call = call;
    return exit->rt->jit.state->stubs.run_frame(exit->rt, call->function->frame_bytes,
                                                rh_start_inlined_frame, exit);
}

/* The frame of `call` or `apply`, which only shows in backtraces. */
static rh_value rh_run_forwarder(rh_resumption *resumption, const rh_rebuilt_call *call)
{
    JSObject *builtin = (JSObject *)call->callee;
    JSContext *ctx = builtin->u.cfunc.realm;
    JSRuntime *rt = ctx->rt;
    JSStackFrame frame = {.prev_frame = rt->current_stack_frame,
                          .cur_func = rh_object_value(builtin)};
    rt->current_stack_frame = &frame;
    rh_value result = rh_finish_callee(resumption);
    if (result.tag == JS_TAG_EXCEPTION && rh_wants_trace(ctx, true))
        build_backtrace(ctx, rt->current_exception, JS_UNDEFINED, NULL, 0, 0, 0);
    rt->current_stack_frame = frame.prev_frame;
    return result;
}

static void rh_prepare_rebuilt_frame(rh_value *values, const rh_frame_header *header)
{
    JSValue *slots = (JSValue *)values;
    const rh_unit *unit = rh_unit_of(slots);
    if (header->flags & RH_RECORD_LACKS_CELLS)
        rh_open_cells(slots);
    rh_frame_of(slots)->cur_pc = rh_pc_after(&unit->function.instructions[header->instruction]);
    rh_frame_of(slots)->is_strict_mode = unit->bytecode->is_strict_mode;
}

static void rh_reopen_rebuilt_cell(rh_value *slots, uint32_t slot)
{
    rh_reopen_cell((JSValue *)slots, slot);
}

static const rh_frame_host rh_engine_frames = {rh_run_inlined_frame, rh_run_forwarder,
                                               rh_prepare_rebuilt_frame, rh_reopen_rebuilt_cell};

static no_inline const rh_destination *rh_take_exit(JSValue *slots, rh_code *code, uint32_t helper,
                                                    const rh_machine_state *machine)
{
    rh_frame_of(slots)->has_context = false;
    JSContext *ctx = rh_realm_of(slots);
    rh_materializer materializer = {ctx->rt, slots, *rh_find_stash(ctx->rt, slots)};
    const rh_deopt_host values = rh_make_deopt_host(&materializer);
    assert(rh_position_index(rh_frame_of(slots)) < code->exit_count && "a position names an exit");
    const rh_exit *exit = &code->exits[rh_position_index(rh_frame_of(slots))];
    const uint8_t *record = code->records + exit->record;
    rh_record_counts counts = rh_count_record(record);
    rh_exit_state state = {alloca(counts.frames * sizeof(*state.frames)),
                           alloca((counts.virtuals + 1) * sizeof(*state.virtuals)),
                           alloca((counts.values + 1) * sizeof(*state.values))};
    const rh_function **functions = alloca(counts.frames * sizeof(const rh_function *));
    rh_exit_in_progress progress = {
        .resumption = {.host = &rh_engine_frames,
                       .values = &values,
                       .functions = functions,
                       .frames = state.frames,
                       .frame_count = counts.frames,
                       .remains = (const rh_value *)machine->stack},
        .rt = ctx->rt,
    };
    if (helper == RH_HELPER_THROW_GENERIC)
        progress.resumption.remains_count =
            (size_t)(rh_frame_of(slots)->cur_sp - (const JSValue *)machine->stack);
    bool is_whole = rh_unpack_exit(record, machine, &values, &state);
    rh_discard_stash(ctx->rt, slots);
    rh_fill_exit_reserve(ctx->rt->jit.state);
    for (uint32_t i = 0; i < counts.frames; i++)
        functions[i] = &code->units[state.frames[i].header.function]->function;
    progress.start = rh_handle_exit(code, exit, state.frames, counts.frames);
    if (!is_whole) {
        /* The frames lack what could not be made, so no handler may see them. */
        JS_ThrowOutOfMemory(ctx);
        JS_SetUncatchableError(ctx, ctx->rt->current_exception);
    }
    progress.resumption.throws = !is_whole || progress.start == RH_START_THROWING;
    /* From here on the frame no longer names the code, which may be freed at any time. */
    return rh_continue_frame(slots, &progress);
}

static const rh_destination *rh_leave(void *frame, uint32_t helper, const uint64_t *registers,
                                      const uint64_t *stack)
{
    JSValue *slots = frame;
    rh_code *code = rh_code_of(rh_frame_of(slots));
    if (code->exit_count) {
        const rh_machine_state machine = {registers, stack};
        return rh_take_exit(slots, code, helper, &machine);
    }
    uint32_t index = rh_position_index(rh_frame_of(slots));
    const rh_instruction *instruction = &code->unit->function.instructions[index];
    if (helper == RH_HELPER_THROW_GENERIC)
        return rh_drive_throwing(slots, index, rh_frame_of(slots)->cur_sp);
    if (helper == RH_HELPER_THROW)
        return rh_drive_throwing(slots, index,
                                 rh_operands_of(slots) + instruction->depth - instruction->pops);
    return rh_drive(slots, index,
                    code->unit->function.budget < 0 ? RH_START_POLLING : RH_START_STEPPING);
}
