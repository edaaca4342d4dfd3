/* Lets C call JavaScript.
 *
 * C may keep a callback's address, so a callback lives until it is closed: the context holds the
 * open ones. An exception cannot unwind C frames. It waits in the call that entered C, and the
 * callbacks of that call return zero without running until C returns. */
#include "host-shim/ffi/callback.h"

#include <stdlib.h>
#include <string.h>

#include "host-shim/ffi/activity.h"
#include "host-shim/ffi/prototype.h"
#include "host-shim/ffi/values.h"

typedef struct callback {
    rh_ffi_prototype prototype;
    ffi_closure *closure;
    const rh_ffi_activity *thread;
    JSContext *ctx;
    JSValue function; /* undefined once closed */
    struct callback *next_retired;
} callback;

static _Thread_local JSClassID callback_class;
/* A class with no instances. Its prototype slot is where a context holds its open callbacks. */
static _Thread_local JSClassID registry_class;
/* Callbacks whose objects are gone, but which a call in progress may still jump to. */
static _Thread_local callback *retired;

static void free_retired(void)
{
    while (retired && !rh_ffi_thread.innermost_call) {
        callback *next = retired->next_retired;
        if (retired->closure)
            ffi_closure_free(retired->closure);
        free(retired);
        retired = next;
    }
}

static bool is_open(const callback *self)
{
    return !JS_IsUndefined(self->function);
}

static void release_function(JSRuntime *rt, callback *self)
{
    JSValue function = self->function;
    rh_ffi_thread.open_callbacks -= is_open(self);
    self->function = JS_UNDEFINED;
    JS_FreeValueRT(rt, function);
}

static void finalize(JSRuntime *rt, JSValueConst object)
{
    callback *self = JS_GetOpaque(object, callback_class);
    if (!self)
        return;
    release_function(rt, self);
    self->next_retired = retired;
    retired = self;
    free_retired();
}

static void mark(JSRuntime *rt, JSValueConst object, JS_MarkFunc *visit)
{
    const callback *self = JS_GetOpaque(object, callback_class);
    if (self)
        JS_MarkValue(rt, self->function, visit);
}

static JSValue call_function(callback *self, void **arguments)
{
    JSContext *ctx = self->ctx;
    if (!is_open(self))
        return JS_ThrowTypeError(ctx, "JSCallback: C called a callback that has been closed");
    const rh_ffi_signature *signature = &self->prototype.signature;
    JSValue values[RH_FFI_MAX_ARGUMENTS];
    int count = 0;
    for (; count < signature->argument_count; count++) {
        values[count] = rh_ffi_to_js(ctx, signature->arguments[count], arguments[count]);
        if (JS_IsException(values[count]))
            break;
    }
    /* The function may close its own callback. */
    JSValue function = JS_DupValue(ctx, self->function);
    JSValue result = count == signature->argument_count
                         ? JS_Call(ctx, function, JS_UNDEFINED, count, values)
                         : JS_EXCEPTION;
    JS_FreeValue(ctx, function);
    while (count > 0)
        JS_FreeValue(ctx, values[--count]);
    return result;
}

static void run_within(rh_ffi_call *call, callback *self, void **arguments, rh_ffi_value *result)
{
    rh_ffi_type type = self->prototype.signature.result;
    call->is_in_callback = true;
    JSValue value = call_function(self, arguments);
    call->has_thrown = JS_IsException(value);
    if (!call->has_thrown && !rh_ffi_to_c(self->ctx, type, value, result)) {
        rh_ffi_throw_mismatch(self->ctx, "JSCallback", 0, type);
        call->has_thrown = true;
        result->integer = 0;
    }
    JS_FreeValue(self->ctx, value);
    if (call->has_thrown)
        call->exception = JS_GetException(self->ctx);
    call->is_in_callback = false;
}

static void enter_from_c(ffi_cif *interface, void *result, void **arguments, void *opaque)
{
    (void)interface;
    callback *self = opaque;
    rh_ffi_call *call = rh_ffi_thread.innermost_call;
    rh_ffi_value value = {0};
    /* On another thread or in a signal handler, the engine may be in the middle of anything. */
    if (self->thread != &rh_ffi_thread || !call || call->is_in_callback)
        fputs("reheat: a JSCallback was not run: C may only call it during a call from "
              "JavaScript, on the same thread\n",
              stderr);
    else if (!call->has_thrown)
        run_within(call, self, arguments, &value);
    rh_ffi_type type = self->prototype.signature.result;
    if (type != RH_FFI_VOID)
        memcpy(result, &value, type == RH_FFI_F32 ? sizeof(float) : sizeof value);
}

void *rh_ffi_callback_address(JSValueConst value)
{
    const callback *self = JS_GetOpaque(value, callback_class);
    return self && is_open(self) ? self->prototype.signature.address : NULL;
}

/* Makes the context hold `object` for the callback, or let go if `object` is undefined. */
static bool set_held(JSContext *ctx, const callback *self, JSValueConst object)
{
    char name[32];
    snprintf(name, sizeof name, "%p", (const void *)self);
    JSAtom key = JS_NewAtom(ctx, name);
    if (key == JS_ATOM_NULL)
        return false;
    JSValue registry = JS_GetClassProto(ctx, registry_class);
    int status = JS_IsUndefined(object)
                     ? JS_DeleteProperty(ctx, registry, key, 0)
                     : JS_SetProperty(ctx, registry, key, JS_DupValue(ctx, object));
    JS_FreeValue(ctx, registry);
    JS_FreeAtom(ctx, key);
    return status >= 0;
}

static bool make_entry_point(JSContext *ctx, callback *self)
{
    void **address = &self->prototype.signature.address;
    self->closure = ffi_closure_alloc(sizeof *self->closure, address);
    if (self->closure && ffi_prep_closure_loc(self->closure, &self->prototype.interface,
                                              enter_from_c, self, *address) == FFI_OK)
        return true;
    JS_ThrowPlainError(ctx, "JSCallback: libffi cannot get executable memory");
    return false;
}

static JSValue construct(JSContext *ctx, JSValueConst new_target, int argc, JSValueConst *argv)
{
    (void)new_target;
    (void)argc;
    if (!JS_IsFunction(ctx, argv[0]))
        return JS_ThrowTypeError(ctx, "JSCallback: the first argument must be a function");
    JSValue object = JS_NewObjectClass(ctx, callback_class);
    callback *self = JS_IsException(object) ? NULL : calloc(1, sizeof *self);
    if (!self) {
        JS_FreeValue(ctx, object);
        return JS_ThrowOutOfMemory(ctx);
    }
    self->thread = &rh_ffi_thread;
    self->ctx = ctx;
    self->function = JS_DupValue(ctx, argv[0]);
    rh_ffi_thread.open_callbacks++;
    JS_SetOpaque(object, self);
    if (rh_ffi_read_prototype(ctx, argv[1], "JSCallback", &self->prototype) &&
        make_entry_point(ctx, self) && set_held(ctx, self, object))
        return object;
    JS_FreeValue(ctx, object);
    return JS_EXCEPTION;
}

static JSValue close_callback(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv)
{
    (void)argc;
    (void)argv;
    callback *self = JS_GetOpaque2(ctx, object, callback_class);
    if (!self)
        return JS_EXCEPTION;
    release_function(JS_GetRuntime(ctx), self);
    return set_held(ctx, self, JS_UNDEFINED) ? JS_UNDEFINED : JS_EXCEPTION;
}

static JSValue get_address(JSContext *ctx, JSValueConst object)
{
    void *address = rh_ffi_callback_address(object);
    return rh_ffi_to_js(ctx, RH_FFI_PTR, &address);
}

static void free_retired_at_exit(JSRuntime *rt, void *opaque)
{
    (void)rt;
    (void)opaque;
    free_retired();
}

JSValue rh_ffi_new_callback_class(JSContext *ctx)
{
    static const JSClassDef definition = {"JSCallback", .finalizer = finalize, .gc_mark = mark};
    static const JSClassDef registry = {.class_name = "JSCallbackRegistry"};
    static const JSCFunctionListEntry members[] = {
        JS_CGETSET_DEF("ptr", get_address, NULL),
        JS_CFUNC_DEF("close", 0, close_callback),
    };
    JSRuntime *rt = JS_GetRuntime(ctx);
    if (!callback_class && (JS_NewClass(rt, JS_NewClassID(rt, &callback_class), &definition) < 0 ||
                            JS_NewClass(rt, JS_NewClassID(rt, &registry_class), &registry) < 0 ||
                            JS_AddRuntimeFinalizer(rt, free_retired_at_exit, NULL) < 0))
        return JS_ThrowOutOfMemory(ctx);
    JS_SetClassProto(ctx, registry_class, JS_NewObjectProto(ctx, JS_NULL));
    JS_SetClassProto(ctx, callback_class, JS_NewObject(ctx));

    JSValue constructor =
        JS_NewCFunction2(ctx, construct, "JSCallback", 2, JS_CFUNC_constructor, 0);
    JSValue prototype = JS_GetClassProto(ctx, callback_class);
    bool made = !JS_HasException(ctx) &&
                JS_SetPropertyFunctionList(ctx, prototype, members,
                                           sizeof members / sizeof *members) == 0 &&
                JS_SetConstructor(ctx, constructor, prototype) == 0;
    JS_FreeValue(ctx, prototype);
    if (made)
        return constructor;
    JS_FreeValue(ctx, constructor);
    return JS_EXCEPTION;
}
