/* What the patched engine calls as it makes and frees functions. */
#ifndef RH_ENGINE_UNITS_HOOKS_H
#define RH_ENGINE_UNITS_HOOKS_H

static void rh_bytecode_will_die(struct JSFunctionBytecode *bytecode);
static void rh_find_final_variables(JSRuntime *rt, struct JSFunctionBytecode *outermost);

#endif
