/* What the patched engine calls as it makes and frees functions and realms. */
#ifndef RH_ENGINE_UNITS_HOOKS_H
#define RH_ENGINE_UNITS_HOOKS_H

#define RH_CLOSURE_MADE(bytecode) \
    ((bytecode)->jit.closure_count += (bytecode)->jit.closure_count < 2)

static void rh_mark_realm(JSContext *ctx, JS_MarkFunc *mark);
static void rh_realm_will_die(JSContext *ctx);

static void rh_bytecode_will_die(struct JSFunctionBytecode *bytecode);
static void rh_find_final_variables(JSRuntime *rt, struct JSFunctionBytecode *outermost);

#endif
