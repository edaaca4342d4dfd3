/* How the engine tells the drop-in library of its runtimes. The hooks are weak: in any other
 * program or library they are null, and the host attaches the JIT itself. */
#ifndef RH_DROPIN_RUNTIME_HOOKS_H
#define RH_DROPIN_RUNTIME_HOOKS_H

#include "quickjs.h"

__attribute__((weak, visibility("hidden"))) void rh_runtime_was_made(JSRuntime *rt);
/* Also called for a runtime that could not be completed, and so was never announced. */
__attribute__((weak, visibility("hidden"))) void rh_runtime_will_be_freed(JSRuntime *rt);

#endif
