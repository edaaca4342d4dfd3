/* What the patched engine borrows from the generic forms. */
#ifndef RH_ENGINE_GENERIC_HOOKS_H
#define RH_ENGINE_GENERIC_HOOKS_H

static inline int32_t rh_strict_equal(JSValue left, JSValue right);

#endif
