/* A build tool that turns one embedded file into bytecode.
 *
 * usage: reheat-precompile PATH OUTPUT */
#include <stdlib.h>

#include "host-shim/embed/wrapper.h"
#include "quickjs-libc.h"

static bool write_file(const char *path, const uint8_t *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    bool written = file && fwrite(bytes, 1, size, file) == size;
    if (file && fclose(file) != 0)
        written = false;
    if (!written)
        perror(path);
    return written;
}

static bool precompile(JSContext *ctx, const char *path, const char *output)
{
    size_t size;
    uint8_t *source = js_load_file(ctx, &size, path);
    if (!source) {
        perror(path);
        return false;
    }
    JSValue code = rh_compile_wrapper(ctx, path, (const char *)source, size);
    js_free(ctx, source);
    int flags = JS_WRITE_OBJ_BYTECODE | JS_WRITE_OBJ_STRIP_SOURCE;
    uint8_t *bytecode = JS_IsException(code) ? NULL : JS_WriteObject(ctx, &size, code, flags);
    JS_FreeValue(ctx, code);
    if (!bytecode) {
        js_std_dump_error(ctx);
        return false;
    }
    bool written = write_file(output, bytecode, size);
    js_free(ctx, bytecode);
    return written;
}

int main(int argc, char **argv)
{
    JSRuntime *rt = argc == 3 ? JS_NewRuntime() : NULL;
    JSContext *ctx = rt ? JS_NewContext(rt) : NULL;
    if (!ctx)
        return EXIT_FAILURE;
    bool succeeded = precompile(ctx, argv[1], argv[2]);
    JS_FreeContext(ctx);
    JS_FreeRuntime(rt);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
