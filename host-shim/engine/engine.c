/* The engine and its binding to the JIT, as one translation unit, so that the binding reaches the
 * engine's static functions. Each file may use those before it, and what state.h declares. */
#include "host-shim/engine/hooks.h"

#include "quickjs.c"

#include "host-shim/engine/state.h"

/* clang-format off */
#include "host-shim/engine/layout.c"
#include "host-shim/engine/watch.c"
#include "host-shim/engine/allocation.c"
#include "host-shim/engine/frames.c"
#include "host-shim/engine/opcodes.c"
#include "host-shim/engine/calls.c"
#include "host-shim/engine/access.c"
#include "host-shim/engine/properties.c"
#include "host-shim/engine/elements.c"
#include "host-shim/engine/operators.c"
#include "host-shim/engine/helper_table.c"
#include "host-shim/engine/translate.c"
#include "host-shim/engine/control_flow.c"
#include "host-shim/engine/unit.c"
#include "host-shim/engine/final_variables.c"
#include "host-shim/engine/code.c"
#include "host-shim/engine/assumptions.c"
#include "host-shim/engine/compile.c"
#include "host-shim/engine/tiering.c"
#include "host-shim/engine/driver.c"
#include "host-shim/engine/exits.c"
#include "host-shim/engine/entry.c"
#include "host-shim/engine/backtrace.c"
#include "host-shim/engine/collector.c"
#include "host-shim/engine/attach.c"
#include "host-shim/engine/jit_object.c"
/* clang-format on */
