/* Compiles each harness file once for all the tests of a worker. */
#include "conformance/runner/harness.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "conformance/runner/runtimes.h"

struct rh_harness_file {
    char *path;
    rh_blob bytecode; /* has no bytes if the file is missing or does not compile */
};

static const rh_blob *find_bytecode(rh_harness_cache *cache, const char *path)
{
    for (size_t i = 0; i < cache->count; i++) {
        if (strcmp(cache->files[i].path, path) == 0)
            return &cache->files[i].bytecode;
    }
    cache->files = rh_must_grow(cache->files, cache->count, sizeof *cache->files);
    struct rh_harness_file *file = &cache->files[cache->count++];
    *file = (struct rh_harness_file){.path = rh_must_format("%s", path)};
    if (access(path, R_OK) == 0) {
        rh_blob text = rh_must_read(path);
        file->bytecode = rh_save_bytecode(&(rh_test_source){.path = path, .text = &text});
        free(text.bytes);
    }
    return &file->bytecode;
}

bool rh_include_harness_file(rh_harness_cache *cache, JSContext *ctx, const char *checkout,
                             const char *name)
{
    char *path = rh_must_format("%s/harness/%s", checkout, name);
    const rh_blob *bytecode = find_bytecode(cache, path);
    free(path);
    if (!bytecode->bytes) {
        JS_ThrowReferenceError(ctx, "harness/%s is missing or does not compile", name);
        return false;
    }
    JSValue script = rh_load_bytecode(ctx, bytecode);
    if (JS_IsException(script))
        return false;
    JSValue result = JS_EvalFunction(ctx, script);
    bool succeeded = !JS_IsException(result);
    JS_FreeValue(ctx, result);
    return succeeded;
}

void rh_free_harness_cache(rh_harness_cache *cache)
{
    for (size_t i = 0; i < cache->count; i++) {
        free(cache->files[i].path);
        free(cache->files[i].bytecode.bytes);
    }
    free(cache->files);
}
