/* The only functions that a layer may use from one above it. The `boundaries` test reads this list.
 */
#ifndef RH_ENGINE_BASE_UPCALLS_H
#define RH_ENGINE_BASE_UPCALLS_H

/* The entries of a function that has no code yet. Call sites store their addresses. */
static JSValue rh_enter_cold(JSObject *callee, JSValue this_value, JSObject *new_target,
                             uint32_t argc, JSValueConst *argv);
static JSValue rh_enter_interpreter(JSObject *callee, JSValue this_value, JSObject *new_target,
                                    uint32_t argc, JSValueConst *argv);

/* A function that dies takes its code with it. */
static void rh_destroy_code(rh_code *code);

/* Code that is given up leaves tiering to choose what runs next, and when to compile again. */
static void rh_update_entry(rh_unit *unit);
static void rh_cool_down(rh_unit *unit);

/* The first warm function sets up the stubs, which lead into every layer. */
static bool rh_prepare_to_run_code(rh_jit *jit);

/* Under --stress=swap, tiering gives the API a turn at each of its decisions. */
static void rh_step_swap_stress(rh_jit *jit);
/* So do calls and polls, for `reheat control`. */
static inline void rh_look_for_order(JSRuntime *rt);

/* A for-of, or a `yield*`, steps a generator with no call between it and the generator's code. */
static force_inline rh_step rh_step_generator(JSValue *slots, JSValue *sp,
                                              rh_instruction *instruction, bool delegates);
/* Generator functions, async functions and `then` have entries of their own. NULL for any other. */
static void *const *rh_coroutine_entry_cell(const JSObject *callee);

#endif
