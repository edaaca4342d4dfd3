/* Compiles an embedded file: during a native build, and at first use in a cross-built program. */
#include "host-shim/embed/wrapper.h"

#include <stdlib.h>

JSValue rh_compile_wrapper(JSContext *ctx, const char *path, const char *body, size_t size)
{
    char name[128];
    snprintf(name, sizeof name, "reheat:%s", path);
    char *text;
    int length = asprintf(&text, "(function (require, module) { %.*s\n})", (int)size, body);
    if (length < 0)
        return JS_ThrowOutOfMemory(ctx);
    JSValue code =
        JS_Eval(ctx, text, length, name, JS_EVAL_FLAG_STRICT | JS_EVAL_FLAG_COMPILE_ONLY);
    free(text);
    return code;
}
