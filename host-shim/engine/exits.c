/* Takes a frame back from code that leaves, and for optimized code rebuilds it, together with the
 * frames that were inlined into it. */

static void rh_deopt_retain(void *context, rh_value value)
{
    (void)context;
    js_dup(rh_to_engine(value));
}

static void rh_deopt_release(void *context, rh_value value)
{
    rh_release(((JSContext *)context)->rt, rh_to_engine(value));
}

static JSObject *rh_blank_object(JSContext *ctx, JSShape *shape)
{
    JSObject *object = rh_new_object(ctx->rt, shape, 0);
    for (int i = 0; object && i < shape->prop_count; i++)
        object->prop[i].u.value = JS_UNDEFINED;
    return object;
}

static JSObject *rh_blank_array(JSContext *ctx, uint32_t count)
{
    JSValue *blanks = alloca((count + 1) * sizeof(JSValue));
    for (uint32_t i = 0; i < count; i++)
        blanks[i] = JS_UNDEFINED;
    return rh_new_array(ctx, blanks, count);
}

static bool rh_deopt_create(void *context, rh_virtual_kind kind, const void *descriptor,
                            uint32_t count, rh_value *created)
{
    JSContext *ctx = context;
    JSObject *object = NULL;
    if (kind == RH_VIRTUAL_OBJECT || kind == RH_VIRTUAL_CONTEXT_EXTENSION)
        object = rh_blank_object(ctx, (JSShape *)descriptor);
    else if (kind == RH_VIRTUAL_ARRAY)
        object = rh_blank_array(ctx, count);
    if (!object)
        return false;
    ctx->rt->jit.state->stats.materialized[kind]++;
    *created = rh_from_engine(rh_object_value(object));
    return true;
}

static void rh_deopt_initialize(void *context, rh_virtual_kind kind, rh_value created,
                                uint32_t index, rh_value part)
{
    (void)context;
    JSObject *object = created.payload.pointer;
    JSValue *slot =
        kind == RH_VIRTUAL_ARRAY ? &object->u.array.u.values[index] : &object->prop[index].u.value;
    *slot = js_dup(rh_to_engine(part));
}

/* The frames of one exit, and how the innermost goes on. */
typedef struct rh_resumption {
    rh_deopt_host host;
    const rh_rebuilt_frame *frames;
    rh_unit **units; /* of each frame */
    uint32_t frame_count;
    uint32_t level; /* the frame that is being started */
    rh_start start;
    /* What a failed generic form left of its operands. */
    const JSValue *remains;
    size_t remains_count;
} rh_resumption;

static const rh_destination *rh_resume_frame(JSValue *slots, rh_resumption *resumption);

static const rh_destination *rh_start_inlined_frame(void *slots, void *argument)
{
    rh_resumption *resumption = argument;
    const rh_rebuilt_frame *frame = &resumption->frames[resumption->level];
    const rh_layout *layout = resumption->host.layout;
    rh_invocation call = {
        .callee = rh_listed_value(frame, RH_RECORD_CALLEE, layout).payload.pointer,
        .this_value = rh_listed_value(frame, RH_RECORD_THIS, layout),
        .new_target =
            rh_object_or_null(rh_to_engine(rh_listed_value(frame, RH_RECORD_NEW_TARGET, layout))),
    };
    rh_link_frame(slots, &call);
    return rh_resume_frame(slots, resumption);
}

/* Runs the frame above the present one to its end. */
static JSValue rh_finish_callee(JSRuntime *rt, rh_resumption *resumption)
{
    const rh_rebuilt_frame *frame = &resumption->frames[++resumption->level];
    const rh_function *function = &resumption->units[resumption->level]->function;
    JSValue result = rh_to_engine(rt->jit.state->stubs.run_frame(
        rt, function->frame_bytes, rh_start_inlined_frame, resumption));
    if ((frame->header.flags & RH_RECORD_CONSTRUCTS) && !JS_IsObject(result) &&
        !JS_IsException(result)) {
        rh_release(rt, result);
        result =
            js_dup(rh_to_engine(rh_listed_value(frame, RH_RECORD_THIS, resumption->host.layout)));
    }
    rh_release_borrowed(frame, function, &resumption->host);
    return result;
}

static const rh_destination *rh_resume_frame(JSValue *slots, rh_resumption *resumption)
{
    rh_unit *unit = rh_unit_of(slots);
    JSRuntime *rt = unit->jit->rt;
    const rh_rebuilt_frame *frame = &resumption->frames[resumption->level];
    uint32_t index = frame->header.instruction;
    const rh_instruction *instruction = &unit->function.instructions[index];
    JSValue *sp = rh_operands_of(slots) + frame->header.operand_count;
    rh_fill_frame(frame, &unit->function, resumption->host.layout, (rh_value *)slots);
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
        return rh_drive(slots, index + 1, RH_START_SEEKING);
    }
    if (resumption->start != RH_START_THROWING)
        return rh_drive(slots, index, resumption->start);
    for (size_t i = 0; i < resumption->remains_count; i++)
        *sp++ = resumption->remains[i];
    return rh_drive_throwing(slots, index, sp);
}

static no_inline const rh_destination *rh_take_exit(JSValue *slots, rh_code *code, uint32_t helper,
                                                    const rh_machine_state *machine)
{
    JSContext *ctx = rh_realm_of(slots);
    const rh_exit *exit = &code->exits[rh_position_index(rh_frame_of(slots))];
    const uint8_t *record = code->records + exit->record;
    rh_record_counts counts = rh_count_record(record);
    rh_exit_state state = {alloca(counts.frames * sizeof(*state.frames)),
                           alloca((counts.virtuals + 1) * sizeof(*state.virtuals)),
                           alloca((counts.values + 1) * sizeof(*state.values))};
    rh_resumption resumption = {
        .host = {ctx, &code->unit->jit->layout, rh_deopt_retain, rh_deopt_release, rh_deopt_create,
                 rh_deopt_initialize},
        .frames = state.frames,
        .units = alloca(counts.frames * sizeof(rh_unit *)),
        .frame_count = counts.frames,
        .remains = (const JSValue *)machine->stack,
    };
    if (helper == RH_HELPER_THROW_GENERIC)
        resumption.remains_count = (size_t)(rh_frame_of(slots)->cur_sp - resumption.remains);
    bool is_whole = rh_unpack_exit(record, machine, &resumption.host, &state);
    for (uint32_t i = 0; i < counts.frames; i++)
        resumption.units[i] = code->units[state.frames[i].header.function];
    resumption.start = rh_handle_exit(code, exit, state.frames, counts.frames);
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
