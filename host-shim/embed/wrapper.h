/* The function that an embedded file is the body of. */
#ifndef REHEAT_EMBED_WRAPPER_H
#define REHEAT_EMBED_WRAPPER_H

#include "quickjs.h"

/* Returns code that evaluates to a strict function of `require` and `module`. */
JSValue rh_compile_wrapper(JSContext *ctx, const char *path, const char *body, size_t size);

#endif
