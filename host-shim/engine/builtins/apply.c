/* Function.prototype.apply with a few arguments, which need no list on the heap. */

static bool rh_apply(JSValue *result, JSContext *ctx, JSValueConst function, JSValueConst receiver,
                     JSValueConst list)
{
    enum {
        MOST_ARGUMENTS = 8,
    };
    JSObject *object = rh_object_or_null(list);
    bool is_mapped = object && object->class_id == JS_CLASS_MAPPED_ARGUMENTS;
    if (!object ||
        !(is_mapped || object->class_id == JS_CLASS_ARGUMENTS ||
          object->class_id == JS_CLASS_ARRAY) ||
        object->u.array.count > MOST_ARGUMENTS || !object->shape->prop_count ||
        !rh_length_is_count(object))
        return false;
    JSValue arguments[MOST_ARGUMENTS];
    uint32_t count = object->u.array.count;
    for (uint32_t i = 0; i < count; i++) {
        rh_copy_value(&arguments[i], is_mapped ? object->u.array.u.var_refs[i]->pvalue
                                               : &object->u.array.u.values[i]);
        js_dup(arguments[i]);
    }
    *result = JS_Call(ctx, function, receiver, (int)count, vc(arguments));
    for (uint32_t i = 0; i < count; i++)
        rh_release(ctx->rt, arguments[i]);
    return true;
}
