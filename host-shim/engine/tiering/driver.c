/* The driver runs a compiled frame while it has no machine code to run in: after an exit, or when
 * no baseline tier is loaded. It steps through the instructions' generic forms, which gather
 * feedback, until it comes to a place that has code or the activation ends. It also unwinds
 * exceptions.
 *
 * Each turn ends with a destination that a stub then jumps or returns to, so going between tiers
 * never deepens the stack. What rh_drive seldom needs is kept out of line, since its frame counts
 * against the depth of a recursion. */

static const rh_destination *rh_return_from(JSValue *slots, JSValue result)
{
    rh_unit *unit = rh_unit_of(slots);
    unit->jit->destination = (rh_destination){.stack = (char *)slots + unit->function.frame_bytes,
                                              .result = rh_from_engine(result)};
    return &unit->jit->destination;
}

/* NULL if the code has no entry there, or the stack has no room for it. */
static const rh_destination *rh_jump_into(rh_code *code, JSValue *slots, uint32_t index)
{
    const rh_entry *entry = code ? rh_find_entry(code, index) : NULL;
    if (!entry)
        return NULL;
    rh_jit *jit = code->unit->jit;
    char *stack = (char *)rh_record_of(slots) - code->private_bytes;
    if ((uintptr_t)stack < jit->rt->stack_limit)
        return NULL;
    rh_note_entered(code);
    rh_frame_of(slots)->must_leave = false;
    rh_frame_of(slots)->cur_pc = NULL; /* as at a call's entry */
    jit->destination =
        (rh_destination){code->address + entry->offset, stack, &code->unit->function, {{0}, 0}};
    return &jit->destination;
}

/* A builtin's frame builds a trace only for an error that the engine threw in it. */
static inline bool rh_wants_trace(JSContext *ctx, bool stands_for_builtin)
{
    bool lacks_trace = needs_backtrace(ctx->rt->current_exception);
    if (stands_for_builtin)
        return lacks_trace && ctx->rt->jit.is_trace_due;
    return lacks_trace || JS_IsUndefined(ctx->error_back_trace);
}

/* Pops operands down to a handler, which gets the exception. Returns the handler's index, or
 * RH_NO_INSTRUCTION with *sp at what remains. */
static no_inline uint32_t rh_unwind(JSValue *slots, JSValue **sp)
{
    JSContext *ctx = rh_realm_of(slots);
    JSRuntime *rt = ctx->rt;
    const rh_unit *unit = rh_unit_of(slots);
    if (rh_wants_trace(ctx, unit->bytecode->jit.is_model))
        build_backtrace(ctx, rt->current_exception, JS_UNDEFINED, NULL, 0, 0, 0);
    if (JS_IsUncatchableError(rt->current_exception))
        return RH_NO_INSTRUCTION;
    for (const JSValue *bottom = rh_operands_of(slots); *sp > bottom;) {
        JSValue operand = *--*sp;
        if (JS_VALUE_GET_TAG(operand) != JS_TAG_CATCH_OFFSET) {
            rh_release(rt, operand);
        } else if (JS_VALUE_GET_INT(operand) == 0) {
            /* A for-of record: beneath the marker lie `next` and the iterator. */
            rh_release(rt, *--*sp);
            JS_IteratorClose(ctx, (*sp)[-1], true);
        } else {
            **sp = JS_GetException(ctx);
            set_value(ctx, &ctx->error_back_trace, JS_UNDEFINED);
            return rh_index_of_pc(unit, unit->bytecode->byte_code_buf + JS_VALUE_GET_INT(operand));
        }
    }
    return RH_NO_INSTRUCTION;
}

static no_inline const rh_destination *rh_end_activation(JSValue *slots, JSValue *sp,
                                                         JSValue result)
{
    if (rh_unit_of(slots)->function.flags & RH_FUNCTION_COROUTINE)
        rh_send_frame_home(slots, sp, rh_frame_of(slots)->cur_pc);
    else
        rh_tear_down_frame(slots, sp);
    return rh_return_from(slots, result);
}

/* Hands the rest of the activation to the interpreter, as a coroutine that it resumes. Should there
 * be code for it again, the frame comes back: the result is then NULL, and *index is new. */
static no_inline const rh_destination *rh_lend_to_interpreter(JSValue *slots, uint32_t *index)
{
    rh_jit *jit = rh_unit_of(slots)->jit;
    rh_record *record = rh_record_of(slots);
    JSStackFrame *frame = &record->state.frame;
    const rh_function *function = &rh_unit_of(slots)->function;
    JSContext *caller = rh_calling_realm(rh_realm_of(slots), frame->prev_frame);
    for (uint32_t i = 0; i < function->argument_count; i++) {
        if (!(function->slot_flags[i] & RH_SLOT_OWNED))
            js_dup(slots[i]);
    }
    rh_point_at_slots(slots);
    frame->cur_pc = (uint8_t *)function->instructions[*index].host_data;
    frame->cur_sp = rh_operands_of(slots) + function->instructions[*index].depth;
    record->state.throw_flag = false;
    caller->rt->current_stack_frame = frame->prev_frame;
    /* An interrupt at the interpreter's door would leave the frame standing. */
    caller->interrupt_counter = max_int(caller->interrupt_counter, 2);
    bool has_new_target = (function->flags & RH_FUNCTION_USES_NEW_TARGET) && record->new_target;
    rh_loan loan = {jit->loans, frame, RH_NO_INSTRUCTION};
    jit->loans = &loan;
    JSValue result =
        js_interpret(caller, JS_MKPTR(JS_TAG_INT, &record->state), record->state.this_val,
                     has_new_target ? rh_object_value(record->new_target) : JS_UNDEFINED,
                     record->state.argc, record->argv, JS_CALL_FLAG_GENERATOR);
    jit->loans = loan.outer;
    if (loan.returned_at != RH_NO_INSTRUCTION) {
        rh_point_at_slots(slots);
        jit->rt->current_stack_frame = frame;
        *index = loan.returned_at;
        return NULL;
    }
    if (function->flags & RH_FUNCTION_COROUTINE)
        rh_send_frame_home(slots, frame->cur_sp, frame->cur_pc);
    return rh_return_from(slots, result);
}

/* Makes the interpreter give a lent frame back. Adopting it instead would deepen the stack each
 * time that the tiers are taken away and brought back. */
static bool rh_recall_loan(const rh_unit *unit, rh_loan *loan, const uint8_t *pc)
{
    const rh_function *function = &unit->function;
    loan->returned_at = rh_index_of_pc(unit, pc);
    if (loan->returned_at == RH_NO_INSTRUCTION)
        return false;
    /* On its way out of an ordinary call, the interpreter releases every argument. */
    for (uint32_t i = 0; i < function->argument_count; i++) {
        if (!(function->flags & RH_FUNCTION_COROUTINE) && (function->slot_flags[i] & RH_SLOT_OWNED))
            js_dup(loan->frame->arg_buf[i]);
    }
    return true;
}

/* Finds code for a frame at the start of a block. */
static no_inline const rh_destination *rh_seek_code(JSValue *slots, uint32_t index,
                                                    rh_arrival arrival)
{
    rh_unit *unit = rh_unit_of(slots);
    rh_ensure_baseline(unit);
    rh_code *code = rh_optimized_code_at(unit, slots, index, arrival);
    const rh_destination *destination = rh_jump_into(code, slots, index);
    if (!destination) {
        code = unit->baseline;
        destination = rh_jump_into(code, slots, index);
    }
    if (destination && (unit->function.instructions[index].flags & RH_INSTRUCTION_LOOP_HEADER) &&
        (code != unit->baseline || arrival == RH_ARRIVAL_IN_ORDER))
        code->tier->stats.osr_entries++;
    return destination;
}

/* Whether stepping on from a block without code would lead to none, and the interpreter can run. */
static no_inline bool rh_is_stuck(rh_unit *unit, uint32_t index)
{
    const rh_gate *gate = rh_find_gate(unit, index);
    return index > 0 && (rh_is_hopeless(unit) || (!unit->baseline && gate && gate->is_closed)) &&
           !js_check_stack_overflow(unit->jit->rt, 0);
}

/* Renews a budget that has run out. Returns false if the script is to be interrupted. */
static no_inline bool rh_poll(JSValue *slots, uint32_t index, rh_arrival *arrival)
{
    rh_unit *unit = rh_unit_of(slots);
    if (rh_is_stressed(unit->jit, RH_STRESS_SWAP))
        rh_step_swap_stress(unit->jit);
    rh_look_for_order(unit->jit->rt);
    RH_RUN_POSTPONED_FINALIZERS(unit->jit->rt);
    rh_take_background_code(unit->jit, false);
    if (rh_renew_budget(unit) &&
        (unit->function.instructions[index].flags & RH_INSTRUCTION_LOOP_HEADER))
        *arrival = RH_ARRIVAL_OUT_OF_BUDGET;
    return !__js_poll_interrupts(rh_realm_of(slots));
}

/* Runs an instruction that does not end the activation. Returns the index of the next, or
 * RH_NO_INSTRUCTION if it threw. */
static force_inline uint32_t rh_step_once(rh_unit *unit, JSValue *slots, JSValue *sp,
                                          uint32_t index)
{
    rh_instruction *instruction = &unit->function.instructions[index];
    switch (instruction->opcode) {
    case RH_OP_NOP:
        return index + 1;
    case RH_OP_JUMP:
        return (uint32_t)instruction->a;
    case RH_OP_BRANCH: {
        bool truth = rh_truth(sp[-1]);
        rh_release(unit->jit->rt, sp[-1]);
        return truth == instruction->b ? (uint32_t)instruction->a : index + 1;
    }
    case RH_OP_GOSUB:
        sp[0] = js_int32(instruction->b);
        return (uint32_t)instruction->a;
    case RH_OP_RETSUB:
        return rh_index_of_pc(unit, unit->bytecode->byte_code_buf + JS_VALUE_GET_INT(sp[-1]));
    case RH_OP_GET_SLOT:
        if (JS_IsUninitialized(slots[instruction->a]) && instruction->b)
            break;
        sp[0] = js_dup(slots[instruction->a]);
        return index + 1;
    default:
        break;
    }
    rh_generic_form *own = rh_own_generic_forms[instruction->opcode];
    rh_step step = (own ? own : rh_run_in_engine)(slots, sp, instruction);
    return step == RH_STEP_NEXT   ? index + 1
           : step == RH_STEP_JUMP ? (uint32_t)instruction->a
                                  : RH_NO_INSTRUCTION;
}

typedef enum rh_start {
    RH_START_SEEKING,      /* for code, if a block starts here */
    RH_START_STEPPING,     /* since the code here has just failed */
    RH_START_POLLING,      /* since the budget has run out */
    RH_START_FROM_OUTSIDE, /* a coroutine resumes */
    RH_START_THROWING,     /* with the frame's cur_pc and cur_sp set */
} rh_start;

static const rh_destination *rh_drive(JSValue *slots, uint32_t index, rh_start start)
{
    rh_unit *unit = rh_unit_of(slots);
    JSStackFrame *frame = rh_frame_of(slots);
    JSValue *operands = rh_operands_of(slots);
    for (;;) {
        if (start == RH_START_THROWING) {
            JSValue *sp = frame->cur_sp;
            index = rh_unwind(slots, &sp);
            if (index == RH_NO_INSTRUCTION)
                return rh_end_activation(slots, sp, JS_EXCEPTION);
            start = RH_START_FROM_OUTSIDE;
        }
        rh_instruction *instruction = &unit->function.instructions[index];
        assert(instruction->flags & RH_INSTRUCTION_REACHABLE);
        assert(unit->jit->rt->current_stack_frame == frame && "the driver steps the top frame");
        JSValue *sp = operands + instruction->depth;
        frame->cur_pc = rh_pc_after(instruction);
        if (instruction->flags & RH_INSTRUCTION_STARTS_BLOCK) {
            rh_arrival arrival =
                start == RH_START_FROM_OUTSIDE ? RH_ARRIVAL_FROM_OUTSIDE : RH_ARRIVAL_IN_ORDER;
            bool is_counted =
                (instruction->flags & RH_INSTRUCTION_LOOP_HEADER) || start == RH_START_FROM_OUTSIDE;
            if ((start == RH_START_POLLING ||
                 (is_counted && (unit->function.budget -= RH_LOOP_COST) < 0)) &&
                !rh_poll(slots, index, &arrival)) {
                frame->cur_sp = sp;
                start = RH_START_THROWING;
                continue;
            }
            const rh_destination *destination =
                start == RH_START_STEPPING ? NULL : rh_seek_code(slots, index, arrival);
            if (destination)
                return destination;
            if (start != RH_START_STEPPING && rh_is_stuck(unit, index)) {
                rh_leave_to_interpreter(unit->bytecode);
                destination = rh_lend_to_interpreter(slots, &index);
                if (destination)
                    return destination;
                start = RH_START_SEEKING;
                continue;
            }
            instruction->executed = true;
        }
        if (instruction->opcode == RH_OP_RETURN)
            return rh_end_activation(slots, sp - instruction->pops,
                                     instruction->pops ? sp[-1] : JS_UNDEFINED);
        if (instruction->opcode == RH_OP_SUSPEND)
            return rh_end_activation(slots, sp, rh_suspension_kind(instruction));
        const JSStackFrame *outer = unit->jit->stepped_frame;
        unit->jit->stepped_frame = frame;
        index = rh_step_once(unit, slots, sp, index);
        unit->jit->stepped_frame = outer;
        start = index == RH_NO_INSTRUCTION ? RH_START_THROWING : RH_START_SEEKING;
    }
}

/* Goes on by throwing from an instruction, with the operands up to `sp`. */
static const rh_destination *rh_drive_throwing(JSValue *slots, uint32_t index, JSValue *sp)
{
    JSStackFrame *frame = rh_frame_of(slots);
    frame->cur_pc = rh_pc_after(&rh_unit_of(slots)->function.instructions[index]);
    frame->cur_sp = sp;
    return rh_drive(slots, index, RH_START_THROWING);
}
