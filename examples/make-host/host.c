/* Prints the value of the script that it is given. It knows nothing of the JIT. */
#include <stdio.h>
#include <string.h>

#include "quickjs.h"

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: host SCRIPT_TEXT\n", stderr);
        return 2;
    }
    JSRuntime *rt = JS_NewRuntime();
    JSContext *ctx = rt ? JS_NewContext(rt) : NULL;
    if (!ctx) {
        fputs("host: out of memory\n", stderr);
        return 1;
    }
    JSValue result = JS_Eval(ctx, argv[1], strlen(argv[1]), "script", JS_EVAL_TYPE_GLOBAL);
    bool has_thrown = JS_IsException(result);
    if (has_thrown)
        result = JS_GetException(ctx);
    const char *text = JS_ToCString(ctx, result);
    bool has_failed = has_thrown || !text;
    fprintf(has_failed ? stderr : stdout, "%s\n", text ? text : "the value has no text");

    JS_FreeCString(ctx, text);
    JS_FreeValue(ctx, result);
    JS_FreeContext(ctx);
    JS_FreeRuntime(rt);
    return has_failed ? 1 : 0;
}
