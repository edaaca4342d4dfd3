/* What the stubs for whole steps leave to C. Each works on the top frame, which is running code
 * without exits, so that a position names an instruction. */

static force_inline rh_instruction *rh_present_instruction(const JSStackFrame *frame)
{
    return &rh_bytecode_of(frame)->jit.unit->function.instructions[rh_position_index(frame)];
}

static force_inline rh_instruction *rh_stand_at(JSStackFrame *frame, intptr_t position)
{
    frame->cur_pc = (uint8_t *)position; /* NOLINT(performance-no-int-to-ptr) */
    return rh_present_instruction(frame);
}

static rh_step rh_run_generic_at(intptr_t position, void *runtime)
{
    JSStackFrame *frame = ((JSRuntime *)runtime)->current_stack_frame;
    JSValue *slots = rh_slots_of(frame);
    rh_instruction *instruction = rh_stand_at(frame, position);
    rh_generic_form *form = rh_own_generic_forms[instruction->opcode];
    return (form ? form : rh_run_in_engine)(slots, rh_operands_of(slots) + instruction->depth,
                                            instruction);
}

static no_inline JSValue rh_load_field_generically(JSRuntime *rt, JSValue receiver,
                                                   intptr_t position, bool takes_receiver)
{
    JSValue *slots = rh_slots_of(rt->current_stack_frame);
    rh_instruction *instruction = rh_stand_at(rt->current_stack_frame, position);
    JSValue *sp = rh_operands_of(slots) + instruction->depth;
    if (instruction->pushes == 1)
        sp[-1] = takes_receiver ? receiver : js_dup(receiver);
    if (rh_generic_get_field(slots, sp, instruction) == RH_STEP_FAILED)
        return JS_EXCEPTION;
    return sp[instruction->pushes - 2];
}

static rh_value rh_load_field_at(rh_property_cache *cache, rh_value receiver, intptr_t position,
                                 void *runtime, bool takes_receiver)
{
    JSObject *object = rh_object_or_null(rh_to_engine(receiver));
    const JSValue *slot =
        object ? rh_find_slot(container_of(cache, rh_name_cache, shared), object) : NULL;
    if (!slot)
        return rh_from_engine(
            rh_load_field_generically(runtime, rh_to_engine(receiver), position, takes_receiver));
    JSValue value = js_dup(*slot);
    if (takes_receiver)
        rh_release(runtime, rh_object_value(object));
    return rh_from_engine(value);
}

/* Completes the frame for the instruction after a call whose operands are gone. */
static void rh_step_past_call(void *runtime, rh_value result)
{
    JSStackFrame *frame = ((JSRuntime *)runtime)->current_stack_frame;
    const rh_instruction *call = rh_present_instruction(frame);
    rh_operands_of(rh_slots_of(frame))[call->depth - call->pops] = rh_to_engine(result);
    rh_stand_at(frame, (intptr_t)frame->cur_pc + 1);
}
