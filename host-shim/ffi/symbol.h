/* C functions as JavaScript functions. */
#ifndef REHEAT_FFI_SYMBOL_H
#define REHEAT_FFI_SYMBOL_H

#include "quickjs.h"

/* A loaded library, which is unloaded when the last reference goes. */
typedef struct rh_ffi_library {
    void *handle;
    unsigned references;
    bool stays_loaded; /* the script can no longer close it, and may hold pointers into it */
} rh_ffi_library;

/* Takes NULL too. */
void rh_ffi_release_library(rh_ffi_library *library);

/* The function takes its own reference to `library`, which may be NULL. */
JSValue rh_ffi_bind(JSContext *ctx, const char *name, void *address, JSValueConst definition,
                    rh_ffi_library *library);

#endif
