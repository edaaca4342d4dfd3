/* The dlopen function of reheat:ffi. */
#ifndef REHEAT_FFI_LIBRARY_H
#define REHEAT_FFI_LIBRARY_H

#include "quickjs.h"

/* dlopen(path, definitions) returns { symbols, close }. */
JSValue rh_ffi_dlopen(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv);

#endif
