/* The record of a compiled frame, and the notes that stand beside the chain of frames. */
#ifndef RH_ENGINE_FRAMES_RECORD_H
#define RH_ENGINE_FRAMES_RECORD_H

/* What lies below a frame's slots. It starts as a coroutine's state does, since that is what the
 * interpreter can resume. */
typedef struct rh_record {
    JSAsyncFunctionState state;
    JSObject *new_target;
    JSValueConst *argv;
    JSStackFrame *home; /* for a coroutine: where the frame goes when it stops running */
} rh_record;

_Static_assert(sizeof(rh_record) % 16 == 0, "the record keeps the stack aligned");

/* A call into a function of another realm, whose caller the frame chain cannot tell. */
typedef struct rh_cross_realm_call {
    struct rh_cross_realm_call *outer;
    JSStackFrame *caller_frame;
    JSContext *caller;
} rh_cross_realm_call;

/* A compiled frame that the interpreter is running. */
typedef struct rh_loan {
    struct rh_loan *outer;
    const JSStackFrame *frame;
    uint32_t returned_at; /* the instruction where it came back, or RH_NO_INSTRUCTION */
} rh_loan;

typedef rh_step rh_generic_form(JSValue *slots, JSValue *sp, rh_instruction *instruction);

#endif
