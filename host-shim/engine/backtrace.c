/* Shows the engine a chain of frames as the interpreter would have made it: with a pc for each
 * position, and a frame for each inlined call. The real chain is left alone, since script can run
 * while a backtrace is built. */

static bool rh_reserve_visible_frames(rh_jit *jit, int count)
{
    if (count <= jit->visible_frame_capacity)
        return true;
    JSStackFrame *frames = rh_allocate(jit, 2 * (size_t)count * sizeof(*frames));
    if (!frames)
        return false;
    if (jit->visible_frames)
        memcpy(frames, jit->visible_frames, (size_t)jit->visible_frame_capacity * sizeof(*frames));
    rh_deallocate(jit, jit->visible_frames);
    jit->visible_frames = frames;
    jit->visible_frame_capacity = 2 * count;
    return true;
}

/* Adds the frames that one real frame stands for, innermost first. Returns the new count. */
static int rh_expand_frame(rh_jit *jit, JSStackFrame *frame, int count)
{
    const rh_code *code = rh_code_of(frame);
    uint32_t position = code ? rh_position_index(frame) : 0;
    const uint8_t *record =
        code && code->exit_count ? code->records + code->exits[position].record : NULL;
    uint32_t depth = record ? rh_count_record(record).frames : 1;
    if (!rh_reserve_visible_frames(jit, count + (int)depth))
        return count;
    JSStackFrame *outermost = &jit->visible_frames[count + depth - 1];
    outermost->cur_func = frame->cur_func;
    outermost->is_constructor = frame->is_constructor;
    outermost->cur_pc = rh_runs_script(frame) ? frame->cur_pc : NULL;
    if (code && !record)
        outermost->cur_pc = rh_pc_after(&code->unit->function.instructions[position]);
    if (!record)
        return count + 1;

    rh_frame_summary *summaries = alloca(depth * sizeof(*summaries));
    const char *stack = (char *)rh_record_of(rh_slots_of(frame)) - code->private_bytes;
    rh_summarize_frames(record, (const uint64_t *)stack, &jit->layout, summaries);
    for (uint32_t i = 0; i < depth; i++) {
        const rh_frame_header *header = &summaries[i].header;
        JSStackFrame *visible = outermost - i;
        visible->cur_pc =
            rh_pc_after(&code->units[header->function]->function.instructions[header->instruction]);
        if (i > 0) {
            visible->cur_func = JS_MKPTR(JS_TAG_OBJECT, summaries[i].callee);
            visible->is_constructor = summaries[i].has_new_target;
        }
    }
    return count + (int)depth;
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
    for (int i = 0; i < count; i++)
        jit->visible_frames[i].prev_frame = i + 1 < count ? &jit->visible_frames[i + 1] : NULL;
    return count ? jit->visible_frames : NULL;
}
