/* Makes and steps the built-in iterators. Each is one block with its state. */

/* Throws nothing. NULL if there is no memory, or the realm lacks such iterators. */
static force_inline JSObject *rh_new_iterator(JSContext *ctx, JSClassID class_id, size_t size)
{
    JSShape *shape = rh_shape_of_class(ctx, class_id);
    return shape ? rh_allocate_with_state(ctx->rt, shape, class_id, size) : NULL;
}

static JSValue js_create_array_iterator(JSContext *ctx, JSValueConst receiver, int argc,
                                        JSValueConst *argv, int magic)
{
    enum {
        KINDS = 3,
        OF_STRING = 4,
    };
    bool is_converted =
        JS_VALUE_GET_TAG(receiver) == (magic & OF_STRING ? JS_TAG_STRING : JS_TAG_OBJECT);
    JSClassID class_id = magic & OF_STRING ? JS_CLASS_STRING_ITERATOR : JS_CLASS_ARRAY_ITERATOR;
    JSObject *iterator =
        is_converted ? rh_new_iterator(ctx, class_id, sizeof(JSArrayIteratorData)) : NULL;
    if (!iterator)
        return stock_js_create_array_iterator(ctx, receiver, argc, argv, magic);
    *iterator->u.array_iterator_data =
        (JSArrayIteratorData){.obj = js_dup(receiver), .kind = magic & KINDS};
    return rh_object_value(iterator);
}

static JSValue js_create_map_iterator(JSContext *ctx, JSValueConst receiver, int argc,
                                      JSValueConst *argv, int magic)
{
    int is_set = magic & (MAGIC_SET | MAGIC_WEAK);
    JSObject *iterator =
        JS_GetOpaque(receiver, JS_CLASS_MAP + is_set)
            ? rh_new_iterator(ctx, JS_CLASS_MAP_ITERATOR + is_set, sizeof(JSMapIteratorData))
            : NULL;
    if (!iterator)
        return stock_js_create_map_iterator(ctx, receiver, argc, argv, magic);
    *iterator->u.map_iterator_data =
        (JSMapIteratorData){.obj = js_dup(receiver), .kind = magic >> 2};
    return rh_object_value(iterator);
}

static no_inline bool rh_step_frozen_array(JSValue *result, JSArrayIteratorData *state,
                                           int *is_done)
{
    uint32_t length;
    rh_value_run run;
    const JSObject *array = rh_unflat_array(state->obj, &length);
    if (!array || state->kind != JS_ITERATOR_KIND_VALUE || state->idx >= length ||
        !rh_find_fixed_elements(array, state->idx, state->idx + 1, &run))
        return false;
    state->idx++;
    *is_done = false;
    *result = js_dup(run.values[0]);
    return true;
}

static JSValue js_array_iterator_next(JSContext *ctx, JSValueConst receiver, int argc,
                                      JSValueConst *argv, int *is_done, int magic)
{
    JSArrayIteratorData *state = JS_GetOpaque(receiver, JS_CLASS_ARRAY_ITERATOR);
    const JSObject *array = state ? rh_whole_array(state->obj) : NULL;
    if (state && !array)
        RH_TRY_SHORTCUT(rh_step_frozen_array, state, is_done);
    if (!array || state->kind != JS_ITERATOR_KIND_VALUE)
        return stock_js_array_iterator_next(ctx, receiver, argc, argv, is_done, magic);
    *is_done = state->idx >= array->u.array.count;
    if (!*is_done)
        return js_dup(array->u.array.u.values[state->idx++]);
    rh_replace(ctx->rt, &state->obj, &JS_UNDEFINED);
    return JS_UNDEFINED;
}

/* What the source's own method gives, if that is a builtin that cannot throw. Otherwise undefined.
 */
static force_inline JSValue rh_start_builtin_iteration(JSContext *ctx, JSObject *source)
{
    const JSObject *method = rh_find_object_property(source, JS_ATOM_Symbol_iterator);
    if (rh_is_c_function(method, (JSCFunctionType){.generic = js_iterator_proto_iterator}))
        return js_dup(rh_object_value(source));
    if (!method || method->class_id != JS_CLASS_C_FUNCTION || method->u.cfunc.realm != ctx)
        return JS_UNDEFINED;
    JSCFunctionMagic *code = method->u.cfunc.c_function.generic_magic;
    int magic = method->u.cfunc.magic;
    bool is_safe = code == js_create_array_iterator
                       ? magic == JS_ITERATOR_KIND_VALUE
                       : code == js_create_map_iterator &&
                             source->class_id == JS_CLASS_MAP + (magic & (MAGIC_SET | MAGIC_WEAK));
    return is_safe ? code(ctx, rh_object_value(source), 0, NULL, magic) : JS_UNDEFINED;
}

static JSValue JS_GetIterator(JSContext *ctx, JSValueConst source, bool is_async)
{
    JSValue iterator = JS_IsObject(source) && !is_async
                           ? rh_start_builtin_iteration(ctx, JS_VALUE_GET_OBJ(source))
                           : JS_UNDEFINED;
    return JS_IsUndefined(iterator) ? stock_JS_GetIterator(ctx, source, is_async) : iterator;
}

static int js_get_length64(JSContext *ctx, int64_t *length, JSValueConst source)
{
    const JSObject *array = rh_whole_array(source);
    if (!array)
        return stock_js_get_length64(ctx, length, source);
    *length = array->u.array.count;
    return 0;
}
