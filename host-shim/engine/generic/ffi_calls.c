/* Functions of reheat:ffi, as callees. */
#include "host-shim/ffi/signature.h"

_Static_assert((int)RH_FFI_BOOL == RH_FOREIGN_BOOL && (int)RH_FFI_I64 == RH_FOREIGN_I64 &&
                   (int)RH_FFI_PTR == RH_FOREIGN_POINTER && (int)RH_FFI_CSTRING == RH_FOREIGN_OTHER,
               "the types are numbered alike");

static const rh_ffi_signature *rh_signature_of(const JSObject *function)
{
    if (function->class_id != JS_CLASS_C_CLOSURE || !rh_ffi_release_symbol)
        return NULL;
    const JSCClosureRecord *record = function->u.c_closure_record;
    return record->opaque_finalize == rh_ffi_release_symbol ? record->opaque : NULL;
}

/* An entry is given only its callee, and this kind has no realm. It does have a word to spare. */
static JSRuntime **rh_runtime_of_foreign(JSObject *function)
{
    _Static_assert(sizeof(function->u) >= 2 * sizeof(void *), "the record takes only the first");
    return (JSRuntime **)&function->u + 1;
}

static JSValue rh_call_foreign(JSObject *callee, JSValue this_value, JSObject *new_target,
                               uint32_t argc, JSValueConst *argv)
{
    (void)new_target;
    JSContext *ctx = rh_realm_of_frame((*rh_runtime_of_foreign(callee))->current_stack_frame);
    RH_RUN_POSTPONED_FINALIZERS(ctx->rt);
    return js_call_c_closure(ctx, rh_object_value(callee), this_value, (int)argc, argv, 0);
}

/* NULL unless it is such a function. */
static void *const *rh_foreign_entry_cell(JSRuntime *rt, JSObject *function)
{
    static void *const entry = rh_call_foreign;
    if (!rh_signature_of(function))
        return NULL;
    *rh_runtime_of_foreign(function) = rt;
    return &entry;
}

static int64_t rh_to_int64(double number)
{
    int64_t bits;
    JS_ToInt64Free(NULL, &bits, js_float64(number));
    return bits;
}

static JSValue rh_new_big_int(JSValue *slots, uint64_t bits, int32_t is_unsigned)
{
    JSContext *ctx = rh_realm_of(slots);
    return RH_QUIETLY(ctx->rt, is_unsigned ? JS_NewBigUint64(ctx, bits)
                                           : JS_NewBigInt64(ctx, (int64_t)bits));
}
