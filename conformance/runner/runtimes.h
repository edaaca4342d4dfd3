/* The uses of the engine that every kind of test shares. */
#ifndef RH_CONFORM_RUNTIMES_H
#define RH_CONFORM_RUNTIMES_H

#include "conformance/runner/run.h"

typedef struct rh_test_source {
    const char *path;
    const rh_blob *text;
    bool is_module;
} rh_test_source;

/* Returns a context in a new runtime, which has a module loader, shares SharedArrayBuffers with
 * other threads, and has the JIT unless `config` is NULL. */
JSContext *rh_open_test_runtime(const reheat_config *config);

/* Frees the context and its runtime. Adds what the tiers did to `work`, unless that is NULL. */
void rh_close_test_runtime(JSContext *ctx, rh_jit_work *work);

void rh_collect_jit_work(JSRuntime *rt, rh_jit_work *work);

/* Makes qjs:std, qjs:os and qjs:bjson importable. */
void rh_add_system_modules(JSContext *ctx);

/* Compiles in a runtime of its own, so that nothing but the bytes can reach the one that loads
 * them. The result has no bytes if the source does not compile. */
rh_blob rh_save_bytecode(const rh_test_source *source);
JSValue rh_load_bytecode(JSContext *ctx, const rh_blob *bytecode);

/* Returns something for JS_EvalFunction, or an exception. */
JSValue rh_compile_test_source(JSContext *ctx, const rh_test_source *source, bool through_bytecode);

/* Returns false, with the exception pending, if a job throws. */
bool rh_run_pending_jobs(JSContext *ctx);

/* Returns any value as a string from malloc, even if its conversion throws. */
char *rh_describe_value(JSContext *ctx, JSValueConst value);

#endif
