/* Shows the engine a chain of frames as the interpreter would have made it: with a pc for each
 * position, and a frame for each inlined call. The real chain is left alone, since script can run
 * while a backtrace is built. */

typedef struct rh_visible_frame {
    JSStackFrame frame;
    /* All that a trace reads of a closure that is virtual. No script ever sees it. */
    JSObject stand_in;
    JSProperty length_and_name[2];
} rh_visible_frame;

static rh_visible_frame *rh_visible_frame_at(const rh_jit *jit, uint32_t index)
{
    return (rh_visible_frame *)jit->visible_frames + index;
}

static bool rh_reserve_visible_frames(rh_jit *jit, int count)
{
    if (count <= jit->visible_frame_capacity)
        return true;
    rh_visible_frame *frames = rh_allocate_past_limit(jit, 2 * (size_t)count * sizeof(*frames));
    if (!frames)
        return false;
    if (jit->visible_frames)
        memcpy(frames, jit->visible_frames, (size_t)jit->visible_frame_capacity * sizeof(*frames));
    rh_deallocate(jit, jit->visible_frames);
    jit->visible_frames = &frames->frame;
    jit->visible_frame_capacity = 2 * count;
    return true;
}

static void rh_show_function(rh_visible_frame *visible, JSValueConst function, uint8_t *pc,
                             bool is_constructor)
{
    JSObject *builtin = rh_modelled_builtin(function);
    visible->stand_in.shape = NULL;
    visible->frame.cur_func = builtin ? rh_object_value(builtin) : function;
    visible->frame.cur_pc = rh_runs_script(&visible->frame) ? pc : NULL;
    visible->frame.is_constructor = is_constructor;
}

static void rh_show_stand_in(rh_visible_frame *visible, const rh_frame_summary *summary,
                             uint8_t *pc)
{
    const rh_closure_plan *plan = summary->virtual_callee.descriptor;
    visible->stand_in = (JSObject){.class_id = JS_CLASS_BYTECODE_FUNCTION,
                                   .shape = (JSShape *)plan->shape,
                                   .u.func.function_bytecode = (JSFunctionBytecode *)plan->code};
    visible->length_and_name[1].u.value = rh_to_engine(summary->virtual_name);
    visible->frame.cur_pc = pc;
    visible->frame.is_constructor = false;
}

/* Adds the frames that optimized code stands for. Returns the new count. */
static int rh_expand_record(rh_jit *jit, JSStackFrame *frame, const rh_code *code, int count)
{
    const uint8_t *record = code->records + code->exits[rh_position_index(frame)].record;
    uint32_t depth = rh_count_record(record).frames;
    if (!rh_reserve_visible_frames(jit, count + (int)depth))
        return count;
    JSValue *slots = rh_slots_of(frame);
    const uint64_t *stack = (const uint64_t *)((char *)rh_record_of(slots) - code->private_bytes);
    rh_frame_summary *summaries = alloca(depth * sizeof(*summaries));
    rh_summarize_frames(record, stack, &jit->layout, summaries);
    summaries[0].callee = (rh_object *)JS_VALUE_GET_OBJ(frame->cur_func);
    summaries[0].has_new_target = frame->is_constructor;
    for (uint32_t i = depth; i-- > 0;) {
        const rh_frame_summary *summary = &summaries[i];
        const rh_function *function = &code->units[summary->header.function]->function;
        uint8_t *pc = rh_pc_after(&function->instructions[summary->header.instruction]);
        JSObject *callee = (JSObject *)summary->callee;
        if (!callee && jit->rt->jit.hidden_callees.is_broken) {
            const rh_stashed *stashed = rh_find_stashed(
                rh_stash_frame(jit->rt, slots, record, stack), summary->virtual_callee.identity);
            if (!stashed)
                continue;
            callee = JS_VALUE_GET_OBJ(stashed->value);
        }
        rh_visible_frame *visible = rh_visible_frame_at(jit, (uint32_t)count++);
        if (callee)
            rh_show_function(visible, rh_object_value(callee), pc, summary->has_new_target);
        else
            rh_show_stand_in(visible, summary, pc);
    }
    return count;
}

/* Adds the frames that one real frame stands for, innermost first. Returns the new count. */
static int rh_expand_frame(rh_jit *jit, JSStackFrame *frame, int count)
{
    const rh_code *code = rh_code_of(frame);
    if (code && code->exit_count)
        return rh_expand_record(jit, frame, code, count);
    if (!rh_reserve_visible_frames(jit, count + 1))
        return count;
    uint8_t *pc = rh_runs_script(frame) ? frame->cur_pc : NULL;
    if (code)
        pc = rh_pc_after(&code->unit->function.instructions[rh_position_index(frame)]);
    rh_show_function(rh_visible_frame_at(jit, (uint32_t)count), frame->cur_func, pc,
                     frame->is_constructor);
    return count + 1;
}

static JSStackFrame *rh_visible_frames(JSRuntime *rt, int wanted)
{
    rh_jit *jit = rt->jit.state;
    if (!jit || !jit->stubs.base)
        return rt->current_stack_frame;
    int count = 0;
    for (JSStackFrame *frame = rt->current_stack_frame; frame && count < wanted;
         frame = frame->prev_frame)
        count = rh_expand_frame(jit, frame, count);
    JSStackFrame *previous = NULL;
    while (count--) {
        rh_visible_frame *visible = rh_visible_frame_at(jit, (uint32_t)count);
        if (visible->stand_in.shape) {
            visible->stand_in.prop = visible->length_and_name;
            visible->frame.cur_func = rh_object_value(&visible->stand_in);
        }
        visible->frame.prev_frame = previous;
        previous = &visible->frame;
    }
    return previous;
}
