/* What the patched engine calls to collect cycles. */
#ifndef RH_ENGINE_HEAP_HOOKS_H
#define RH_ENGINE_HEAP_HOOKS_H

/* Returns the size of the heap at which to call it again. */
static size_t rh_collect_cycles(JSRuntime *rt);
static void rh_find_garbage(JSRuntime *rt);

#endif
