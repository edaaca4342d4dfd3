/* Takes a frame back from code that leaves, and for optimized code rebuilds it, together with the
 * frames that were inlined into it. */

/* The frames of one exit, and how the innermost goes on. */
typedef struct rh_resumption {
    rh_deopt_host host;
    const rh_rebuilt_frame *frames;
    rh_unit **units; /* of each frame */
    uint32_t frame_count;
    uint32_t level;     /* the frame that is being started */
    rh_invocation call; /* of that frame */
    rh_start start;
    bool lacks_memory; /* which is yet to be thrown */
    /* What a failed generic form left of its operands. */
    const JSValue *remains;
    size_t remains_count;
} rh_resumption;

static const rh_destination *rh_resume_frame(JSValue *slots, rh_resumption *resumption);

static const rh_destination *rh_start_inlined_frame(void *slots, void *argument)
{
    rh_resumption *resumption = argument;
    rh_link_frame(slots, &resumption->call);
    return rh_resume_frame(slots, resumption);
}

static JSValue rh_finish_callee(JSRuntime *rt, rh_resumption *resumption);

/* The frame of `call` or `apply`, which only shows in backtraces. */
static JSValue rh_finish_forwarder(JSRuntime *rt, rh_resumption *resumption)
{
    JSObject *builtin = resumption->call.callee;
    JSContext *ctx = builtin->u.cfunc.realm;
    JSStackFrame frame = {.prev_frame = rt->current_stack_frame,
                          .cur_func = rh_object_value(builtin)};
    rt->current_stack_frame = &frame;
    JSValue result = JS_EXCEPTION;
    if (resumption->level + 1 < resumption->frame_count)
        result = rh_finish_callee(rt, resumption);
    else if (rh_wants_trace(ctx, true))
        build_backtrace(ctx, rt->current_exception, JS_UNDEFINED, NULL, 0, 0, 0);
    rt->current_stack_frame = frame.prev_frame;
    return result;
}

/* Runs the frame above the present one to its end. */
static JSValue rh_finish_callee(JSRuntime *rt, rh_resumption *resumption)
{
    const rh_rebuilt_frame *frame = &resumption->frames[++resumption->level];
    const rh_function *function = &resumption->units[resumption->level]->function;
    const rh_layout *layout = resumption->host.layout;
    rh_value *arguments = alloca(frame->header.value_count * sizeof(*arguments));
    rh_invocation call = {
        .callee = rh_listed_value(frame, RH_RECORD_CALLEE, layout).payload.pointer,
        .this_value = rh_listed_value(frame, RH_RECORD_THIS, layout),
        .new_target =
            rh_object_or_null(rh_to_engine(rh_listed_value(frame, RH_RECORD_NEW_TARGET, layout))),
        .argv = arguments,
    };
    for (uint32_t i = 0; i < frame->header.value_count; i++) {
        if (frame->values[i].slot == RH_RECORD_SURPLUS)
            arguments[call.argc++] = frame->values[i].value;
    }
    resumption->call = call;
    JSValue result = frame->header.flags & RH_RECORD_FORWARDS
                         ? rh_finish_forwarder(rt, resumption)
                         : rh_to_engine(rt->jit.state->stubs.run_frame(
                               rt, function->frame_bytes, rh_start_inlined_frame, resumption));
    if ((frame->header.flags & RH_RECORD_CONSTRUCTS) && !JS_IsObject(result) &&
        !JS_IsException(result)) {
        rh_release(rt, result);
        result = js_dup(rh_to_engine(call.this_value));
    }
    rh_release_borrowed(frame, function, &resumption->host);
    return result;
}

static void rh_fill_slots(JSValue *slots, const rh_rebuilt_frame *frame, const rh_layout *layout)
{
    rh_fill_frame(frame, &rh_unit_of(slots)->function, layout, (rh_value *)slots);
    if (frame->header.flags & RH_RECORD_LACKS_CELLS)
        rh_open_cells(slots);
    for (uint32_t i = 0; i < frame->header.value_count; i++) {
        if (frame->values[i].value.tag == RH_TAG_CELL)
            rh_reopen_cell(slots, frame->values[i].slot - RH_RECORD_FIRST_SLOT);
    }
}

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

static const rh_destination *rh_resume_frame(JSValue *slots, rh_resumption *resumption)
{
    rh_unit *unit = rh_unit_of(slots);
    JSRuntime *rt = unit->jit->rt;
    const rh_rebuilt_frame *frame = &resumption->frames[resumption->level];
    uint32_t index = frame->header.instruction;
    const rh_instruction *instruction = &unit->function.instructions[index];
    JSValue *sp = rh_operands_of(slots) + frame->header.operand_count;
    rh_fill_slots(slots, frame, resumption->host.layout);
    rh_frame_of(slots)->cur_pc = rh_pc_after(instruction);
    rh_frame_of(slots)->is_strict_mode = unit->bytecode->is_strict_mode;
    /* What the outermost frame borrows, its caller keeps alive. */
    if (resumption->level == 0)
        rh_release_borrowed(frame, &unit->function, &resumption->host);

    if (resumption->level + 1 < resumption->frame_count) {
        JSValue result = rh_finish_callee(rt, resumption);
        if (JS_IsException(result))
            return rh_drive_throwing(slots, index, sp);
        if (instruction->pushes)
            *sp = result;
        else
            rh_release(rt, result);
        return rh_go_on(slots, index + 1, RH_START_SEEKING);
    }
    if (resumption->start != RH_START_THROWING)
        return rh_go_on(slots, index, resumption->start);
    if (resumption->lacks_memory && !JS_HasException(unit->bytecode->realm))
        JS_ThrowOutOfMemory(unit->bytecode->realm);
    for (size_t i = 0; i < resumption->remains_count; i++)
        *sp++ = resumption->remains[i];
    return rh_drive_throwing(slots, index, sp);
}

static no_inline const rh_destination *rh_take_exit(JSValue *slots, rh_code *code, uint32_t helper,
                                                    const rh_machine_state *machine)
{
    rh_frame_of(slots)->has_context = false;
    JSContext *ctx = rh_realm_of(slots);
    rh_materializer materializer = {ctx->rt, slots, *rh_find_stash(ctx->rt, slots)};
    const rh_exit *exit = &code->exits[rh_position_index(rh_frame_of(slots))];
    const uint8_t *record = code->records + exit->record;
    rh_record_counts counts = rh_count_record(record);
    rh_exit_state state = {alloca(counts.frames * sizeof(*state.frames)),
                           alloca((counts.virtuals + 1) * sizeof(*state.virtuals)),
                           alloca((counts.values + 1) * sizeof(*state.values))};
    rh_resumption resumption = {
        .host = rh_make_deopt_host(&materializer),
        .frames = state.frames,
        .units = alloca(counts.frames * sizeof(rh_unit *)),
        .frame_count = counts.frames,
        .remains = (const JSValue *)machine->stack,
    };
    if (helper == RH_HELPER_THROW_GENERIC)
        resumption.remains_count = (size_t)(rh_frame_of(slots)->cur_sp - resumption.remains);
    bool is_whole = rh_unpack_exit(record, machine, &resumption.host, &state);
    rh_discard_stash(ctx->rt, slots);
    rh_fill_exit_reserve(ctx->rt->jit.state);
    for (uint32_t i = 0; i < counts.frames; i++)
        resumption.units[i] = code->units[state.frames[i].header.function];
    resumption.start = rh_handle_exit(code, exit, state.frames, counts.frames);
    resumption.lacks_memory = exit->kind == RH_EXIT_NO_MEMORY;
    if (!is_whole) {
        /* The frames lack what could not be made, so no handler may see them. */
        JS_ThrowOutOfMemory(ctx);
        JS_SetUncatchableError(ctx, ctx->rt->current_exception);
        resumption.start = RH_START_THROWING;
    }
    /* From here on the frame no longer names the code, which may be freed at any time. */
    return rh_resume_frame(slots, &resumption);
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
