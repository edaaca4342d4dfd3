/* The reheat:ffi module. */
#ifndef REHEAT_FFI_MODULE_H
#define REHEAT_FFI_MODULE_H

#include "quickjs.h"

/* The engine's own module loader, but it also knows "reheat:ffi". */
JSModuleDef *rh_load_module_or_ffi(JSContext *ctx, const char *name, void *opaque,
                                   JSValueConst attributes);

#endif
