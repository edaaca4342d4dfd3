/* Makes the frames of an exit, chains them, and runs them from the innermost outwards. */
#include <alloca.h>
#include <assert.h>

#include "deopt/resume.h"

static const rh_function *function_of(const rh_resumption *r, const rh_rebuilt_frame *frame)
{
    return r->functions[frame - r->frames];
}

static bool has_type(const rh_resumption *r, rh_value value, rh_type type)
{
    return value.tag == r->values->layout->tags[type];
}

/* `arguments` has room for all of the frame's values. */
static rh_rebuilt_call describe_call(const rh_resumption *r, const rh_rebuilt_frame *frame,
                                     rh_value *arguments)
{
    const rh_layout *layout = r->values->layout;
    rh_value new_target = rh_listed_value(frame, RH_RECORD_NEW_TARGET, layout);
    rh_rebuilt_call call = {
        .function = function_of(r, frame),
        .callee = rh_listed_value(frame, RH_RECORD_CALLEE, layout).payload.pointer,
        .this_value = rh_listed_value(frame, RH_RECORD_THIS, layout),
        .new_target = has_type(r, new_target, RH_TYPE_OBJECT) ? new_target.payload.pointer : NULL,
        .arguments = arguments,
    };
    for (uint32_t i = 0; i < frame->header.value_count; i++) {
        if (frame->values[i].slot == RH_RECORD_SURPLUS)
            arguments[call.argument_count++] = frame->values[i].value;
    }
    return call;
}

rh_value rh_finish_callee(rh_resumption *r)
{
    if (r->level + 1 == r->frame_count) {
        assert(r->throws && "only a throw starts in a frame that has no code");
        return (rh_value){{0}, r->values->layout->tags[RH_TYPE_EXCEPTION]};
    }
    const rh_rebuilt_frame *frame = &r->frames[++r->level];
    rh_rebuilt_call call =
        describe_call(r, frame, alloca((frame->header.value_count + 1) * sizeof(rh_value)));
    rh_value result = frame->header.flags & RH_RECORD_FORWARDS ? r->host->run_forwarder(r, &call)
                                                               : r->host->run_frame(r, &call);
    if ((frame->header.flags & RH_RECORD_CONSTRUCTS) && !has_type(r, result, RH_TYPE_OBJECT) &&
        !has_type(r, result, RH_TYPE_EXCEPTION)) {
        r->values->release(r->values->context, result);
        r->values->retain(r->values->context, call.this_value);
        result = call.this_value;
    }
    rh_release_borrowed(frame, call.function, r->values);
    return result;
}

static void fill_slots(rh_resumption *r, const rh_rebuilt_frame *frame, rh_value *slots)
{
    const rh_layout *layout = r->values->layout;
    rh_fill_frame(frame, function_of(r, frame), layout, slots);
    r->host->prepare_frame(slots, &frame->header);
    for (uint32_t i = 0; i < frame->header.value_count; i++) {
        if (frame->values[i].value.tag == layout->cell_tag)
            r->host->reopen_cell(slots, frame->values[i].slot - RH_RECORD_FIRST_SLOT);
    }
}

rh_continuation rh_resume_frame(rh_resumption *r, rh_value *slots)
{
    const rh_rebuilt_frame *frame = &r->frames[r->level];
    const rh_function *function = function_of(r, frame);
    const rh_instruction *instruction = &function->instructions[frame->header.instruction];
    rh_continuation next = {RH_CONTINUE_AT_EXIT, frame->header.instruction,
                            slots + function->variable_count + frame->header.operand_count};
    fill_slots(r, frame, slots);
    /* What the outermost frame borrows, its caller keeps alive. */
    if (r->level == 0)
        rh_release_borrowed(frame, function, r->values);

    if (r->level + 1 == r->frame_count) {
        if (!r->throws)
            return next;
        for (size_t i = 0; i < r->remains_count; i++)
            *next.operands_end++ = r->remains[i];
        next.kind = RH_CONTINUE_THROWING;
        return next;
    }
    rh_value result = rh_finish_callee(r);
    if (has_type(r, result, RH_TYPE_EXCEPTION)) {
        next.kind = RH_CONTINUE_THROWING;
        return next;
    }
    if (instruction->pushes)
        *next.operands_end++ = result;
    else
        r->values->release(r->values->context, result);
    next.kind = RH_CONTINUE_AFTER_CALL;
    next.instruction++;
    return next;
}
