/* Shows a range of code to a debugger, through the JIT interface of gdb, which lldb has too. */
#ifndef RH_RUNTIME_DEBUGGER_H
#define RH_RUNTIME_DEBUGGER_H

#include "host-shim/runtime/call_frame_info.h"

typedef struct rh_debug_entry rh_debug_entry;

/* These need the process lock. The first copies the rules, and returns NULL if there is no memory.
 */
rh_debug_entry *rh_show_to_debugger(const void *code, size_t size, const char *name,
                                    const rh_call_frame_info *rules);
void rh_hide_from_debugger(rh_debug_entry *entry);

#endif
