/* What the patched engine calls when a fact about the whole runtime may stop holding. */
#ifndef RH_ENGINE_ASSUME_HOOKS_H
#define RH_ENGINE_ASSUME_HOOKS_H

/* Error.prepareStackTrace has been assigned to. */
static void rh_stack_hook_is_set(JSContext *ctx);
/* A generator has run up to its body. */
static void rh_generator_is_ready(JSRuntime *rt, const struct JSStackFrame *frame);

#endif
