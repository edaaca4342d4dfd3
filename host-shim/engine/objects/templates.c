/* The shapes that a realm keeps for what builtins make most. Without them, a shape would be made
 * and freed with each object whenever only one is alive at a time. Each is made when first wanted.
 */

enum {
    RH_GENERATOR_TEMPLATE_COUNT = 8,
    RH_FROZEN_ARRAY_TEMPLATE_COUNT = 16,
};

/* Those before these are the empty shapes of the built-in classes. */
typedef enum rh_template {
    RH_TEMPLATE_RESULT = JS_CLASS_INIT_COUNT, /* of an iterator */
    RH_TEMPLATE_FUNCTION,                     /* a length and a name, as have the next three */
    RH_TEMPLATE_ASYNC_FUNCTION,
    RH_TEMPLATE_GENERATOR_FUNCTION,
    RH_TEMPLATE_ASYNC_GENERATOR_FUNCTION,
    RH_TEMPLATE_HOLEY_ARRAY,
    RH_TEMPLATE_CURSOR,             /* of a for-in */
    RH_TEMPLATE_DESCRIPTOR,         /* of a data property */
    RH_FIRST_FROZEN_ARRAY_TEMPLATE, /* one for each length from one on */
    RH_FIRST_GENERATOR_TEMPLATE = RH_FIRST_FROZEN_ARRAY_TEMPLATE + RH_FROZEN_ARRAY_TEMPLATE_COUNT,
} rh_template;

_Static_assert(RH_FIRST_GENERATOR_TEMPLATE + RH_GENERATOR_TEMPLATE_COUNT <= RH_TEMPLATE_COUNT,
               "a realm has room for all");

/* Each generator function has a prototype of its own, and only the latest few are kept. */
static force_inline JSShape **rh_place_of_empty_shape(JSContext *ctx, const JSObject *prototype,
                                                      JSClassID class_id)
{
    if (class_id != JS_CLASS_GENERATOR && class_id != JS_CLASS_ASYNC_GENERATOR)
        return &ctx->jit.templates[class_id];
    uint32_t hash = (uint32_t)(uintptr_t)prototype * 0x9e3779b1u >> 24;
    return &ctx->jit.templates[RH_FIRST_GENERATOR_TEMPLATE + hash % RH_GENERATOR_TEMPLATE_COUNT];
}

/* Script could tell that any other prototype was kept alive. */
static bool rh_is_usual_prototype(const JSContext *ctx, const JSObject *prototype,
                                  JSClassID class_id)
{
    const JSObject *usual = rh_object_or_null(ctx->class_proto[class_id]);
    if (class_id == JS_CLASS_GENERATOR || class_id == JS_CLASS_ASYNC_GENERATOR)
        return prototype->shape->proto == usual && !prototype->shape->prop_count &&
               !prototype->first_weak_ref && prototype->class_id == JS_CLASS_OBJECT;
    return prototype == usual || (!usual && prototype == rh_object_or_null(ctx->function_proto));
}

static no_inline JSShape *rh_keep_empty_shape(JSContext *ctx, JSShape **place, JSObject *prototype)
{
    JSShape *old = *place;
    *place = NULL;
    js_free_shape_null(ctx->rt, old);
    /* That release may have run a finalizer, which may have filled the place. */
    if (!*place)
        *place = rh_empty_shape(ctx, prototype);
    return *place && (*place)->proto == prototype ? *place : NULL;
}

/* A generator's prototype may have lost its function since, and so a full collection lets go of
 * them all. No realm dies by that, since its own functions hold it. */
static void rh_forget_generator_templates(JSRuntime *rt)
{
    struct list_head *link;
    list_for_each (link, &rt->context_list) {
        JSShape **places =
            &list_entry(link, JSContext, link)->jit.templates[RH_FIRST_GENERATOR_TEMPLATE];
        for (int i = 0; i < RH_GENERATOR_TEMPLATE_COUNT; i++) {
            JSShape *shape = places[i];
            places[i] = NULL;
            js_free_shape_null(rt, shape);
        }
    }
}

static inline JSShape *rh_find_empty_shape(JSContext *ctx, JSObject *prototype, JSClassID class_id)
{
    if (class_id < JS_CLASS_INIT_COUNT && prototype) {
        JSShape **place = rh_place_of_empty_shape(ctx, prototype, class_id);
        if (likely(*place && (*place)->proto == prototype))
            return *place;
        if (rh_is_usual_prototype(ctx, prototype, class_id))
            return rh_keep_empty_shape(ctx, place, prototype);
    }
    return find_hashed_shape_proto(ctx->rt, prototype);
}

/* NULL if there is no memory. */
static force_inline JSShape *rh_shape_of_class(JSContext *ctx, JSClassID class_id)
{
    return rh_find_empty_shape(ctx, rh_object_or_null(ctx->class_proto[class_id]), class_id);
}

/* Takes over the shape, and returns a new reference. Either may be NULL. */
static JSShape *rh_shape_with(JSContext *ctx, JSShape *shape, JSAtom name, int flags)
{
    if (!shape)
        return NULL;
    JSShape *next = find_hashed_shape_prop(ctx->rt, shape, name, flags);
    next =
        next ? js_dup_shape(next) : RH_QUIETLY(ctx->rt, rh_extend_shape(ctx, shape, name, flags));
    js_free_shape(ctx->rt, shape);
    return next;
}

/* A shared shape like this one, which no search finds since its hash is another. So an object has
 * it only if the host gives it that. NULL if there is no memory. */
static JSShape *rh_twin_of_shape(JSContext *ctx, JSShape *shape)
{
    JSShape *twin = RH_QUIETLY(ctx->rt, js_clone_shape(ctx, shape));
    if (!twin)
        return NULL;
    twin->hash = ~shape->hash;
    twin->is_hashed = true;
    js_shape_hash_link(ctx->rt, twin);
    return twin;
}

static no_inline void rh_make_template(JSContext *ctx, rh_template which, JSObject *prototype)
{
    bool is_result = which == RH_TEMPLATE_RESULT;
    int flags = is_result ? JS_PROP_C_W_E : JS_PROP_CONFIGURABLE;
    JSShape *shape = rh_empty_shape(ctx, prototype);
    shape = rh_shape_with(ctx, shape, is_result ? JS_ATOM_value : JS_ATOM_length, flags);
    ctx->jit.templates[which] =
        rh_shape_with(ctx, shape, is_result ? JS_ATOM_done : JS_ATOM_name, flags);
}

/* A shape with two properties. NULL if there is no memory, or if a host has replaced the prototype
 * since it was made. */
static force_inline JSShape *rh_template_shape(JSContext *ctx, rh_template which,
                                               JSValueConst prototype)
{
    if (unlikely(!ctx->jit.templates[which]) && JS_IsObject(prototype))
        rh_make_template(ctx, which, JS_VALUE_GET_OBJ(prototype));
    JSShape *shape = ctx->jit.templates[which];
    return likely(shape && shape->proto == rh_object_or_null(prototype)) ? shape : NULL;
}

enum {
    RH_IS_RESULT_OBJECT = 2, /* what a built-in `next` may give in place of whether it is done */
};

static JSValue js_create_iterator_result(JSContext *ctx, JSValue value, bool done)
{
    JSShape *shape = rh_template_shape(ctx, RH_TEMPLATE_RESULT, ctx->class_proto[JS_CLASS_OBJECT]);
    JSObject *result = shape ? rh_allocate_object(ctx->rt, shape, JS_CLASS_OBJECT, 0) : NULL;
    if (unlikely(!result))
        return stock_js_create_iterator_result(ctx, value, done);
    result->prop[0].u.value = value;
    result->prop[1].u.value = js_bool(done);
    return rh_object_value(result);
}

/* NULL unless it has just the two properties of an iterator's result: the value, then `done`. */
static force_inline const JSProperty *rh_plain_result(const JSContext *ctx, JSValueConst result)
{
    const JSObject *object = rh_object_or_null(result);
    return object && object->shape == ctx->jit.templates[RH_TEMPLATE_RESULT] ? object->prop : NULL;
}

static JSShape *rh_function_template(JSContext *ctx, JSClassID class_id)
{
    switch (class_id) {
    case JS_CLASS_ASYNC_FUNCTION:
        return rh_template_shape(ctx, RH_TEMPLATE_ASYNC_FUNCTION, ctx->class_proto[class_id]);
    case JS_CLASS_GENERATOR_FUNCTION:
        return rh_template_shape(ctx, RH_TEMPLATE_GENERATOR_FUNCTION, ctx->class_proto[class_id]);
    case JS_CLASS_ASYNC_GENERATOR_FUNCTION:
        return rh_template_shape(ctx, RH_TEMPLATE_ASYNC_GENERATOR_FUNCTION,
                                 ctx->class_proto[class_id]);
    default:
        return rh_template_shape(ctx, RH_TEMPLATE_FUNCTION, ctx->function_proto);
    }
}

static void js_function_set_properties(JSContext *ctx, JSValue function, JSAtom name, int length)
{
    JSObject *object = rh_object_or_null(function);
    bool is_blank = object && !object->shape->prop_count && object->shape->is_hashed &&
                    object->extensible && !object->is_exotic && !__JS_AtomIsTaggedInt(name);
    JSShape *shape = is_blank ? rh_function_template(ctx, object->class_id) : NULL;
    if (!shape || shape->proto != object->shape->proto ||
        shape->prop_size > object->shape->prop_size) {
        stock_js_function_set_properties(ctx, function, name, length);
        return;
    }
    JSShape *empty = object->shape;
    object->prop[0].u.value = js_int32(length);
    object->prop[1].u.value = JS_AtomToString(ctx, name);
    object->shape = js_dup_shape(shape);
    js_free_shape(ctx->rt, empty);
}

/* A function of a class that keeps its state behind the opaque pointer, with no name. The caller
 * fills the state. NULL, with nothing thrown, if it cannot be made so. */
static force_inline JSObject *rh_new_nameless_function(JSContext *ctx, JSClassID class_id,
                                                       int length, size_t state_size)
{
    JSShape *shape = rh_template_shape(ctx, RH_TEMPLATE_FUNCTION, ctx->function_proto);
    JSObject *function =
        shape ? rh_allocate_with_state(ctx->rt, shape, class_id, state_size) : NULL;
    if (likely(function)) {
        function->prop[0].u.value = js_int32(length);
        function->prop[1].u.value =
            js_dup(JS_MKPTR(JS_TAG_STRING, ctx->rt->atom_array[JS_ATOM_empty_string]));
    }
    return function;
}

JSValue JS_NewCFunctionData2(JSContext *ctx, JSCFunctionData *code, const char *name, int length,
                             int magic, int count, JSValueConst *data)
{
    size_t size = sizeof(JSCFunctionDataRecord) + (size_t)count * sizeof(JSValue);
    JSObject *function = (!name || !*name) && count >= 0 && count <= UINT8_MAX
                             ? rh_new_nameless_function(ctx, JS_CLASS_C_FUNCTION_DATA, length, size)
                             : NULL;
    if (!function)
        return stock_JS_NewCFunctionData2(ctx, code, name, length, magic, count, data);
    JSCFunctionDataRecord *record = function->u.c_function_data_record;
    record->func = code;
    record->length = length;
    record->data_len = count;
    record->magic = magic;
    for (int i = 0; i < count; i++)
        record->data[i] = js_dup(data[i]);
    return rh_object_value(function);
}

static void rh_mark_realm(JSContext *ctx, JS_MarkFunc *mark)
{
    for (int i = 0; i < RH_MODEL_COUNT; i++)
        JS_MarkValue(ctx->rt, ctx->jit.models[i], mark);
    for (int i = 0; i < RH_TEMPLATE_COUNT; i++) {
        if (ctx->jit.templates[i])
            mark(ctx->rt, &ctx->jit.templates[i]->header);
    }
    JS_MarkValue(ctx->rt, ctx->jit.resumer, mark);
    for (int i = 0; i < RH_SPARE_COUNT; i++) {
        if (ctx->jit.spares[i])
            mark(ctx->rt, &ctx->jit.spares[i]->header);
    }
}

static void rh_realm_will_die(JSContext *ctx)
{
    for (int i = 0; i < RH_MODEL_COUNT; i++)
        rh_release(ctx->rt, ctx->jit.models[i]);
    for (int i = 0; i < RH_DESCRIPTION_COUNT; i++)
        rh_release(ctx->rt, ctx->jit.descriptions[i]);
    for (int i = 0; i < RH_TEMPLATE_COUNT; i++)
        js_free_shape_null(ctx->rt, ctx->jit.templates[i]);
    rh_release(ctx->rt, ctx->jit.resumer);
    for (int i = 0; i < RH_TRUST_COUNT; i++)
        rh_drop_dependencies(ctx->rt->jit.state, &ctx->jit.trusts[i].dependent);
    for (int i = 0; i < RH_SPARE_COUNT; i++) {
        if (ctx->jit.spares[i])
            rh_release(ctx->rt, rh_object_value(ctx->jit.spares[i]));
    }
    for (size_t i = 0; i < countof(ctx->jit.bound_names); i++)
        rh_release(ctx->rt, ctx->jit.bound_names[i]);
    for (int i = 0; i < RH_SHARED_CHARACTER_COUNT; i++) {
        if (ctx->jit.characters[i])
            js_free_string(ctx->rt, ctx->jit.characters[i]);
    }
}
