/* Runs one of the engine's own opcodes on a compiled frame. The interpreter's switch is included a
 * second time and specialized for each opcode, so none of its logic is written twice. */

#undef SWITCH
#undef CASE
#undef DEFAULT
#undef BREAK
#define SWITCH(pc) switch (opcode)
#define CASE(op) case op
#define DEFAULT default
#define BREAK goto next

/* The caller has stored a position, which the engine's stores must not replace. */
#define cur_pc prev_frame, unused_pc
#define caller_ctx rh_calling_realm(ctx, sf->prev_frame)

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-value"
#pragma GCC diagnostic ignored "-Wunused-but-set-variable"

_Static_assert(OP_with_get_ref_undef - OP_with_get_var == 5, "the `with` opcodes are a range");

static force_inline rh_step rh_run_opcode(int opcode, JSValue *slots, JSValue *sp,
                                          const rh_instruction *instruction)
{
    const int original_opcode = opcode;
    rh_record *record = rh_record_of(slots);
    JSStackFrame *sf = &record->state.frame;
    JSValue func_obj = sf->cur_func;
    JSObject *p = JS_VALUE_GET_OBJ(func_obj);
    JSFunctionBytecode *b = p->u.func.function_bytecode;
    JSContext *ctx = rh_realm_of(slots);
    JSRuntime *rt = ctx->rt;
    JSVarRef **var_refs = p->u.func.var_refs;
    JSValue this_obj = record->state.this_val;
    JSValue new_target = record->new_target ? rh_object_value(record->new_target) : JS_UNDEFINED;
    int argc = record->state.argc;
    JSValueConst *argv = record->argv;
    JSValue *arg_buf = slots;
    JSValue *var_buf = slots + b->arg_count;
    JSValue *stack_buf = var_buf + b->var_count;
    uint8_t *pc = (uint8_t *)instruction->host_data + 1;
    uint8_t *unused_pc;
    JSValue *operands_end = sp;
    JSValue *call_argv;
    JSValue ret_val;
    int call_argc;
    int i;

#define RH_OPCODES_ONLY
#include "quickjs.c"
#undef RH_OPCODES_ONLY

next:
    /* These leave one more operand, or one fewer, when they jump. */
    if (original_opcode >= OP_with_get_var && original_opcode <= OP_with_get_ref_undef)
        return sp == operands_end - 1 ? RH_STEP_NEXT : RH_STEP_JUMP;
    return RH_STEP_NEXT;
done:
done_generator:
    abort(); /* the driver returns and suspends by itself */
exception:
    return rh_fail_at(slots, sp);
}

#pragma GCC diagnostic pop
#undef cur_pc
#undef caller_ctx

#define FMT(format)
#define def(name, size, pops, pushes, format)
#define DEF(name, size, pops, pushes, format)                                                 \
    static rh_step rh_opcode_##name(JSValue *slots, JSValue *sp, rh_instruction *instruction) \
    {                                                                                         \
        return rh_run_opcode(OP_##name, slots, sp, instruction);                              \
    }
#include "quickjs-opcode.h"

static rh_generic_form *const rh_engine_opcodes[OP_COUNT] = {
#define FMT(format)
#define def(name, size, pops, pushes, format)
#define DEF(name, size, pops, pushes, format) rh_opcode_##name,
#include "quickjs-opcode.h"
};

static inline uint8_t rh_engine_opcode(const rh_instruction *instruction)
{
    return *(const uint8_t *)instruction->host_data;
}

static inline rh_step rh_run_in_engine(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    return rh_engine_opcodes[rh_engine_opcode(instruction)](slots, sp, instruction);
}
