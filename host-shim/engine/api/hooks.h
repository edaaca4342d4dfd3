/* How the engine looks whether `reheat control` has left an order. It does so at each call that it
 * makes, and where a loop polls for interrupts. */
#ifndef RH_ENGINE_API_HOOKS_H
#define RH_ENGINE_API_HOOKS_H

static inline void rh_look_for_order(JSRuntime *rt);

#endif
