/* What the patched engine calls to make objects, to collect cycles and to run finalizers. */
#ifndef RH_ENGINE_HEAP_HOOKS_H
#define RH_ENGINE_HEAP_HOOKS_H

/* Gives the memory for an object and its properties, or throws. */
static inline JSObject *rh_take_engine_object(JSContext *ctx, JSClassID class_id, int room);

#define RH_CLOSURE_MADE(bytecode) \
    ((bytecode)->jit.closure_count += (bytecode)->jit.closure_count < 2)

/* Returns the size of the heap at which to call it again. */
static size_t rh_collect_cycles(JSRuntime *rt);
static void rh_find_garbage(JSRuntime *rt);

/* Before the garbage that a collection has found is freed. */
static void rh_postpone_cycles(JSRuntime *rt);
static void rh_free_simple_garbage(JSRuntime *rt);

/* Stands wherever script could run. */
static void rh_run_postponed_finalizers(JSRuntime *rt);
#define RH_RUN_POSTPONED_FINALIZERS(rt) \
    (unlikely((rt)->jit.postponed.is_due) ? rh_run_postponed_finalizers(rt) : (void)0)

#endif
