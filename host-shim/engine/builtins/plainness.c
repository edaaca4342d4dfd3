/* Tells when a built-in function may skip steps of the language's algorithm, because script has
 * changed nothing that those steps would look at. None of these runs script or allocates. */

/* NULL unless the value is a flat array with an element at every index. */
static force_inline JSObject *rh_whole_array(JSValueConst value)
{
    JSObject *array = rh_object_or_null(value);
    bool is_whole = array && array->class_id == JS_CLASS_ARRAY && array->fast_array &&
                    JS_VALUE_GET_TAG(array->prop[0].u.value) == JS_TAG_INT &&
                    (uint32_t)JS_VALUE_GET_INT(array->prop[0].u.value) == array->u.array.count;
    return is_whole ? array : NULL;
}

/* It also has the realm's prototype, a writable length and no other property. */
static force_inline JSObject *rh_plain_array(const JSContext *ctx, JSValueConst value)
{
    JSObject *array = rh_whole_array(value);
    return array && array->shape == ctx->array_shape ? array : NULL;
}

/* Whether assigning to a new index of a flat array just adds an element. */
static force_inline bool rh_takes_new_elements(const JSContext *ctx, const JSObject *array)
{
    return array->shape == ctx->array_shape && array->extensible && ctx->std_array_prototype;
}

/* For arrays and arguments objects, whose first property starts out as their length. */
static inline bool rh_length_is_count(JSObject *object)
{
    const JSShapeProperty *entry = get_shape_prop(object->shape);
    JSValue length = object->prop[0].u.value;
    return object->fast_array && entry->atom == JS_ATOM_length && rh_is_plain_data(entry) &&
           JS_VALUE_GET_TAG(length) == JS_TAG_INT &&
           (uint32_t)JS_VALUE_GET_INT(length) == object->u.array.count;
}

/* Whether a flat array can be given any length by moving its elements. It may have other
 * properties, as the result of a match does. */
static force_inline bool rh_may_be_resized(const JSContext *ctx, JSObject *array)
{
    return array->shape->proto == ctx->array_shape->proto && array->extensible &&
           ctx->std_array_prototype && (get_shape_prop(array->shape)->flags & JS_PROP_WRITABLE);
}

/* Borrowed values that lie side by side. */
typedef struct rh_value_run {
    const JSValue *values;
    uint32_t count;
} rh_value_run;

/* An array that was flat when it was frozen or sealed has its elements as its properties after the
 * length, in order. Returns false unless that holds for those from `start` to `end`. */
static bool rh_find_fixed_elements(const JSObject *array, uint32_t start, uint32_t end,
                                   rh_value_run *run)
{
    if (end >= (uint32_t)array->shape->prop_count)
        return false;
    const JSShapeProperty *entries = get_shape_prop(array->shape) + 1;
    for (uint32_t i = start; i < end; i++) {
        if (entries[i].atom != __JS_AtomFromUInt32(i) || !rh_is_plain_data(&entries[i]))
            return false;
    }
    *run = (rh_value_run){(const JSValue *)(array->prop + 1 + start), end - start};
    return true;
}

/* NULL unless it is an array that is not flat, and whose length is an int. It may be holey, and
 * its shape then has none of its elements. */
static force_inline JSObject *rh_unflat_array(JSValueConst value, uint32_t *length)
{
    JSObject *array = rh_object_or_null(value);
    if (!array || array->class_id != JS_CLASS_ARRAY || array->fast_array ||
        JS_VALUE_GET_TAG(array->prop[0].u.value) != JS_TAG_INT)
        return NULL;
    *length = (uint32_t)JS_VALUE_GET_INT(array->prop[0].u.value);
    return array;
}

/* For an array with an element at every index, be it flat or frozen. */
static force_inline bool rh_find_all_elements(JSValueConst value, rh_value_run *run)
{
    const JSObject *array = rh_whole_array(value);
    if (likely(array)) {
        *run = (rh_value_run){array->u.array.u.values, array->u.array.count};
        return true;
    }
    uint32_t length;
    array = rh_unflat_array(value, &length);
    return array && rh_find_fixed_elements(array, 0, length, run);
}

static inline bool rh_is_c_function(const JSObject *function, JSCFunctionType code)
{
    return function && function->class_id == JS_CLASS_C_FUNCTION &&
           function->u.cfunc.c_function.generic == code.generic;
}

/* NULL unless reading the property gives an object and runs no getter. */
static inline JSObject *rh_find_object_property(JSObject *object, JSAtom name)
{
    rh_lookup found;
    return rh_look_up(object, name, &found) && found.holder && rh_is_plain_data(found.entry)
               ? rh_object_or_null(found.property->u.value)
               : NULL;
}

static inline bool rh_lacks_property(JSObject *object, JSAtom name)
{
    rh_lookup found;
    return rh_look_up(object, name, &found) && !found.holder;
}

static bool rh_finds_builtin(const JSContext *ctx, JSObject *object, JSAtom name,
                             JSCFunctionType code, int magic)
{
    const JSObject *function = rh_find_object_property(object, name);
    return rh_is_c_function(function, code) && function->u.cfunc.magic == magic &&
           function->u.cfunc.realm == ctx;
}

static bool rh_iterates_over_elements(JSContext *ctx, JSObject *array)
{
    JSCFunctionType values = {.generic_magic = js_create_array_iterator};
    JSCFunctionType next = {.iterator_next = js_array_iterator_next};
    return rh_finds_builtin(ctx, array, JS_ATOM_Symbol_iterator, values, JS_ITERATOR_KIND_VALUE) &&
           rh_finds_builtin(ctx, rh_object_or_null(ctx->class_proto[JS_CLASS_ARRAY_ITERATOR]),
                            JS_ATOM_next, next, 0);
}

/* NULL unless iterating over the value gives just its elements. */
static JSObject *rh_plainly_iterable_array(JSContext *ctx, JSValueConst value)
{
    JSObject *array = rh_whole_array(value);
    return array && rh_iterates_over_elements(ctx, array) ? array : NULL;
}

/* The object's constructor, if that is also its species. Otherwise NULL. */
static JSObject *rh_plain_species_of(JSObject *object)
{
    JSObject *constructor = rh_find_object_property(object, JS_ATOM_constructor);
    rh_lookup species;
    bool is_plain = constructor && rh_look_up(constructor, JS_ATOM_Symbol_species, &species) &&
                    species.holder && rh_is_accessor(species.entry) &&
                    rh_is_c_function(species.property->u.getset.getter,
                                     (JSCFunctionType){.getter = js_get_this});
    return is_plain ? constructor : NULL;
}

static inline bool rh_has_array_species(JSContext *ctx, JSObject *array)
{
    const JSObject *species = rh_plain_species_of(array);
    return species && species == rh_object_or_null(ctx->array_ctor);
}

/* Reads an argument that is an int, or undefined for `usual`, as a position from 0 to `length`.
 * Negative ones count from the end. */
static force_inline bool rh_read_position(JSValueConst argument, uint32_t length, uint32_t usual,
                                          uint32_t *position)
{
    if (JS_VALUE_GET_TAG(argument) != JS_TAG_INT) {
        *position = usual;
        return JS_IsUndefined(argument);
    }
    int64_t index = JS_VALUE_GET_INT(argument);
    *position = (uint32_t)(index < 0 ? max_int64(index + length, 0) : min_int64(index, length));
    return true;
}

static force_inline JSValueConst rh_argument(int argc, JSValueConst *argv, int index)
{
    return index < argc ? argv[index] : JS_UNDEFINED;
}
