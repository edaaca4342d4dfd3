/* JSCallback: a JavaScript function that C can call. */
#ifndef REHEAT_FFI_CALLBACK_H
#define REHEAT_FFI_CALLBACK_H

#include "quickjs.h"

/* Returns the constructor. Call it once for a context. */
JSValue rh_ffi_new_callback_class(JSContext *ctx);

/* The C entry point of an open JSCallback, or NULL for any other value. */
void *rh_ffi_callback_address(JSValueConst value);

#endif
