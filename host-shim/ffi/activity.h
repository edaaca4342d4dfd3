/* What calls and callbacks need to know of each other. Each runtime has a thread of its own. */
#ifndef REHEAT_FFI_ACTIVITY_H
#define REHEAT_FFI_ACTIVITY_H

#include "quickjs.h"

/* A call from JavaScript to C that has not returned yet. */
typedef struct rh_ffi_call {
    bool is_in_callback;
    bool has_thrown;
    JSValue exception; /* owned, once a callback has thrown */
} rh_ffi_call;

typedef struct rh_ffi_activity {
    rh_ffi_call *innermost_call;
    uint32_t open_callbacks;
} rh_ffi_activity;

extern _Thread_local rh_ffi_activity rh_ffi_thread;

#endif
