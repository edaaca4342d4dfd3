/* A native JavaScript module. Scripts can import it, and it is a shared library that is no tier. */
#include "quickjs.h"

static int define_exports(JSContext *ctx, JSModuleDef *module)
{
    return JS_SetModuleExport(ctx, module, "answer", JS_NewInt32(ctx, 42));
}

JSModuleDef *js_init_module(JSContext *ctx, const char *name)
{
    JSModuleDef *module = JS_NewCModule(ctx, name, define_exports);
    if (!module || JS_AddModuleExport(ctx, module, "answer") < 0)
        return NULL;
    return module;
}
