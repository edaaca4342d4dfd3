/* What the patched interpreter and cycle collector call to give the JIT its turn. */
#ifndef RH_ENGINE_TIERING_HOOKS_H
#define RH_ENGINE_TIERING_HOOKS_H

/* Before the cycle collector counts, and once it knows what is garbage. */
static void rh_weaken_references(JSRuntime *rt);
static void rh_drop_dead_references(JSRuntime *rt);

/* What the interpreter keeps in C variables. */
typedef struct rh_interpreter_state {
    struct JSStackFrame *frame;
    const uint8_t *pc;
    JSValue *sp;
    JSValue this_value;
    JSValue new_target;
    int argc;
    JSValueConst *argv;
    JSContext *caller;
} rh_interpreter_state;

/* Runs the rest of the activation elsewhere and returns true, or changes nothing. The locals,
 * operands and cells are then used up, or else saved as a suspension would save them. */
static bool rh_take_over(const rh_interpreter_state *state, JSValue *result);

/* Replaces the poll at a branch in the interpreter, and jumps to RH_LEAVE_INTERPRETER once the
 * function is warm. */
#define RH_POLL_AT_BRANCH(ctx)                                                       \
    __extension__({                                                                  \
        int interrupted = --(ctx)->interrupt_counter <= 0 &&                         \
                          (rh_look_for_order((ctx)->rt), __js_poll_interrupts(ctx)); \
        if (unlikely(--b->jit.countdown < 0) && !interrupted)                        \
            goto rh_is_warm;                                                         \
        interrupted;                                                                 \
    })

/* Stands at the end of the interpreter, and ends its activation if the JIT takes that over. */
#define RH_LEAVE_INTERPRETER                                                                     \
    rh_is_warm : {                                                                               \
        JSValue result;                                                                          \
        rh_interpreter_state state = {sf, pc, sp, this_obj, new_target, argc, argv, caller_ctx}; \
        if (!rh_take_over(&state, &result))                                                      \
            goto restart;                                                                        \
        ret_val = result;                                                                        \
        if (b->func_kind != JS_FUNC_NORMAL) {                                                    \
            rt->current_stack_frame = sf->prev_frame;                                            \
            return ret_val;                                                                      \
        }                                                                                        \
        sp = var_buf;                                                                            \
        sf->var_ref_count = 0;                                                                   \
        goto done;                                                                               \
    }

/* Whether a frame that an exception has reached builds a trace for it. */
static inline bool rh_wants_trace(JSContext *ctx, bool stands_for_builtin);

#endif
