/* Writes a copy of reheat whose cargo is a module, the modules that it imports, and the tiers. */
#include "host-shim/cli/packer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host-shim/cli/cargo.h"
#include "host-shim/ffi/module.h"
#include "quickjs-libc.h"

typedef struct packer {
    JSContext *ctx;
    const char *output_path;
    FILE *output;
    bool has_failed;
} packer;

static bool complain(const char *verb, const char *path)
{
    fprintf(stderr, "reheat: cannot %s '%s': %s\n", verb, path, strerror(errno));
    return false;
}

static bool is_same_file(const char *left, const char *right)
{
    struct stat one;
    struct stat other;
    return stat(left, &one) == 0 && stat(right, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

/* Returns the compiled module, or an exception. Compiling it packs what it imports. */
static JSValue pack_module(packer *p, rh_cargo_kind kind, const char *path)
{
    if (is_same_file(path, p->output_path))
        return JS_ThrowPlainError(p->ctx, "'%s' is a source, and would be overwritten", path);
    size_t size;
    char *text = (char *)js_load_file(p->ctx, &size, path);
    if (!text)
        return JS_ThrowReferenceError(p->ctx, "cannot read '%s': %s", path, strerror(errno));
    JSValue module =
        JS_Eval(p->ctx, text, size, path, JS_EVAL_TYPE_MODULE | JS_EVAL_FLAG_COMPILE_ONLY);
    js_free(p->ctx, text);
    if (JS_IsException(module))
        return module;
    uint8_t *bytes =
        JS_WriteObject(p->ctx, &size, module, JS_WRITE_OBJ_BYTECODE | JS_WRITE_OBJ_STRIP_SOURCE);
    if (!bytes) {
        JS_FreeValue(p->ctx, module);
        return JS_EXCEPTION;
    }
    const char *name = kind == RH_CARGO_MAIN ? "" : path;
    rh_write_cargo_item(p->output, kind, name, (rh_cargo_item){bytes, size});
    js_free(p->ctx, bytes);
    return module;
}

static bool is_javascript(const char *name, JSValueConst attributes)
{
    const char *extension = strrchr(name, '.');
    return extension && (strcmp(extension, ".js") == 0 || strcmp(extension, ".mjs") == 0) &&
           !JS_IsObject(attributes);
}

static JSModuleDef *pack_import(JSContext *ctx, const char *name, void *opaque,
                                JSValueConst attributes)
{
    if (!is_javascript(name, attributes))
        return rh_load_module_or_ffi(ctx, name, NULL, attributes);
    JSValue module = pack_module(opaque, RH_CARGO_IMPORT, name);
    if (JS_IsException(module))
        return NULL;
    /* The context keeps its modules alive. */
    JS_FreeValue(ctx, module);
    return JS_VALUE_GET_PTR(module);
}

static bool pack_modules(packer *p, const char *path)
{
    JSRuntime *rt = JS_GetRuntime(p->ctx);
    JS_SetModuleLoaderFunc2(rt, NULL, pack_import, js_module_check_attributes, p);
    JSValue module = pack_module(p, RH_CARGO_MAIN, path);
    JS_SetModuleLoaderFunc2(rt, NULL, rh_load_module_or_ffi, js_module_check_attributes, NULL);
    if (JS_IsException(module)) {
        js_std_dump_error(p->ctx);
        return false;
    }
    JS_FreeValue(p->ctx, module);
    return true;
}

static void pack_tier(const reheat_tier_info *info, void *opaque)
{
    packer *p = opaque;
    if (info->failure)
        return;
    size_t size;
    uint8_t *bytes = js_load_file(p->ctx, &size, info->path);
    if (bytes)
        rh_write_cargo_item(p->output, RH_CARGO_TIER, info->name, (rh_cargo_item){bytes, size});
    else
        p->has_failed = !complain("read", info->path);
    js_free(p->ctx, bytes);
}

static bool pack_tiers(packer *p)
{
    reheat_error error;
    if (!reheat_list_tiers(pack_tier, p, &error))
        fprintf(stderr, "reheat: '%s' will have no JIT: %s\n", p->output_path, error.message);
    return !p->has_failed;
}

static bool pack(packer *p, const rh_options *options)
{
    const char *base = options->base_executable ? options->base_executable : RH_OWN_EXECUTABLE;
    size_t size;
    uint8_t *bytes = js_load_file(p->ctx, &size, base);
    if (!bytes)
        return complain("read", base);
    bool is_suitable =
        !options->base_executable || rh_can_carry_cargo((rh_cargo_item){bytes, size});
    fwrite(bytes, 1, size, p->output);
    js_free(p->ctx, bytes);
    if (!is_suitable) {
        fprintf(stderr, "reheat: --exe takes a copy of reheat " REHEAT_VERSION ", not '%s'\n",
                base);
        return false;
    }
    if (!pack_modules(p, options->file_to_compile) || !pack_tiers(p))
        return false;
    rh_write_cargo_end(p->output, size);

    mode_t mask = umask(0);
    umask(mask);
    if (fflush(p->output) != 0 || ferror(p->output) || fchmod(fileno(p->output), 0777 & ~mask) != 0)
        return complain("write", p->output_path);
    return true;
}

bool rh_pack_standalone(JSContext *ctx, const rh_options *options)
{
    packer p = {.ctx = ctx, .output_path = options->output_path};
    struct stat existing;
    if (stat(p.output_path, &existing) == 0 && !S_ISREG(existing.st_mode)) {
        fprintf(stderr, "reheat: cannot write '%s': it is not a regular file\n", p.output_path);
        return false;
    }
    char *draft;
    if (asprintf(&draft, "%s.XXXXXX", p.output_path) < 0)
        rh_fail_setup("out of memory");
    int descriptor = mkstemp(draft);
    p.output = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    bool is_packed = p.output ? pack(&p, options) : complain("write", p.output_path);
    if (p.output && fclose(p.output) != 0 && is_packed)
        is_packed = complain("write", p.output_path);
    if (is_packed && rename(draft, p.output_path) != 0)
        is_packed = complain("write", p.output_path);
    if (!is_packed && descriptor >= 0)
        unlink(draft);
    free(draft);
    return is_packed;
}
