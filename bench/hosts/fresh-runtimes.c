/* Compiles a bundle to bytecode once, and then loads and runs that in one fresh runtime after
 * another, as a host does that gives each request a runtime of its own.
 *
 * usage: fresh-runtimes COUNT BUNDLE
 *
 * It prints the microseconds of processor time for each runtime, and then the bundle's value. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "quickjs-libc.h"

static JSValue checked(JSContext *ctx, JSValue value)
{
    if (!JS_IsException(value))
        return value;
    js_std_dump_error(ctx);
    exit(EXIT_FAILURE);
}

static uint8_t *compile(JSContext *ctx, const char *path, size_t *size)
{
    size_t length;
    char *source = (char *)js_load_file(ctx, &length, path);
    if (!source) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    JSValue function = checked(ctx, JS_Eval(ctx, source, length, path, JS_EVAL_FLAG_COMPILE_ONLY));
    return JS_WriteObject(ctx, size, function, JS_WRITE_OBJ_BYTECODE | JS_WRITE_OBJ_STRIP_SOURCE);
}

static void run_once(const uint8_t *bytecode, size_t size, FILE *output)
{
    JSRuntime *rt = JS_NewRuntime();
    JSContext *ctx = JS_NewContext(rt);
    js_std_add_helpers(ctx, 0, NULL);
    JSValue function = checked(ctx, JS_ReadObject(ctx, bytecode, size, JS_READ_OBJ_BYTECODE));
    JSValue result = checked(ctx, JS_EvalFunction(ctx, function));
    if (output) {
        const char *text = JS_ToCString(ctx, result);
        fprintf(output, "%s\n", text);
        JS_FreeCString(ctx, text);
    }
    JS_FreeValue(ctx, result);
    JS_FreeContext(ctx);
    JS_FreeRuntime(rt);
}

int main(int argc, char **argv)
{
    long count = argc == 3 ? strtol(argv[1], NULL, 10) : 0;
    if (count <= 0) {
        fputs("usage: fresh-runtimes COUNT BUNDLE\n", stderr);
        return EXIT_FAILURE;
    }
    size_t size;
    const uint8_t *bytecode = compile(JS_NewContext(JS_NewRuntime()), argv[2], &size);
    clock_t start = clock();
    for (long i = 0; i < count; i++)
        run_once(bytecode, size, NULL);
    printf("%.0f\n", 1e6 * (double)(clock() - start) / CLOCKS_PER_SEC / (double)count);
    run_once(bytecode, size, stdout);
    return EXIT_SUCCESS;
}
