/* The usual cases of some built-in functions. A shortcut returns true with the result, or false
 * having done nothing that script could notice. */

static inline bool rh_char_code_at(JSValue *result, JSValueConst string, JSValueConst index)
{
    if (JS_VALUE_GET_TAG(string) != JS_TAG_STRING || JS_VALUE_GET_TAG(index) != JS_TAG_INT ||
        (uint32_t)JS_VALUE_GET_INT(index) >= JS_VALUE_GET_STRING(string)->len)
        return false;
    *result = js_int32(string_get(JS_VALUE_GET_STRING(string), JS_VALUE_GET_INT(index)));
    return true;
}

static int rh_find_narrow_text(JSString *text, JSString *wanted, int from)
{
    const uint8_t *start = str8(text);
    const uint8_t *found = memmem(start + from, text->len - from, str8(wanted), wanted->len);
    return found ? (int)(found - start) : -1;
}

static inline bool rh_has_own_property(JSValue *result, JSContext *ctx, JSValueConst receiver,
                                       JSValueConst key)
{
    JSObject *object = rh_object_or_null(receiver);
    JSAtom name = object && !object->is_exotic ? rh_name_of_key(ctx->rt, key) : JS_ATOM_NULL;
    if (name == JS_ATOM_NULL)
        return false;
    const JSShapeProperty *entry = find_own_property1(object, name);
    *result = js_bool(entry);
    return entry ? rh_is_plain_data(entry) : !rh_may_be_number(ctx->rt, name);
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

static inline bool rh_array_pop(JSValue *result, JSValueConst receiver)
{
    JSObject *array = rh_object_or_null(receiver);
    if (!array || array->class_id != JS_CLASS_ARRAY || !array->u.array.count ||
        !rh_length_is_count(array) || !(get_shape_prop(array->shape)->flags & JS_PROP_WRITABLE))
        return false;
    uint32_t count = --array->u.array.count;
    array->prop[0].u.value = js_int32((int32_t)count);
    rh_copy_value(result, &array->u.array.u.values[count]);
    return true;
}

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

/* The object, if it is a regular expression with the realm's prototype and only its lastIndex. */
static inline JSObject *rh_plain_regexp(JSContext *ctx, JSValueConst value)
{
    JSObject *object = rh_object_or_null(value);
    bool is_plain = object && object->class_id == JS_CLASS_REGEXP &&
                    object->shape == ctx->regexp_shape && object->u.regexp.bytecode;
    return is_plain ? object : NULL;
}

static bool rh_is_flag_getter(const JSObject *getter, int flag)
{
    return getter && getter->class_id == JS_CLASS_C_FUNCTION &&
           getter->u.cfunc.c_function.getter_magic == js_regexp_get_flag &&
           getter->u.cfunc.magic == flag;
}

static bool rh_regexp_flags(JSValue *result, JSContext *ctx, JSValueConst receiver)
{
    static const struct {
        const char *name;
        int flag;
        char letter;
    } flags[RH_REGEXP_FLAG_COUNT] = {
        {"hasIndices", LRE_FLAG_INDICES, 'd'},
        {"global", LRE_FLAG_GLOBAL, 'g'},
        {"ignoreCase", LRE_FLAG_IGNORECASE, 'i'},
        {"multiline", LRE_FLAG_MULTILINE, 'm'},
        {"dotAll", LRE_FLAG_DOTALL, 's'},
        {"unicode", LRE_FLAG_UNICODE, 'u'},
        {"unicodeSets", LRE_FLAG_UNICODE_SETS, 'v'},
        {"sticky", LRE_FLAG_STICKY, 'y'},
    };
    JSRuntime *rt = ctx->rt;
    JSObject *regexp = rh_plain_regexp(ctx, receiver);
    if (!regexp)
        return false;
    int present = lre_get_flags(str8(regexp->u.regexp.bytecode));
    char letters[RH_REGEXP_FLAG_COUNT];
    int count = 0;
    for (int i = 0; i < RH_REGEXP_FLAG_COUNT; i++) {
        /* The atom is not held, so its number may have gone to another name. */
        JSAtom *name = &rt->jit.regexp_flag_names[i];
        size_t length = strlen(flags[i].name);
        JSProperty *property;
        JSShapeProperty *entry =
            *name ? find_own_property(&property, regexp->shape->proto, *name) : NULL;
        JSString *text = entry ? rt->atom_array[*name] : NULL;
        if (!text || text->atom_type != JS_ATOM_TYPE_STRING || text->is_wide_char ||
            text->len != length || memcmp(str8(text), flags[i].name, length) != 0) {
            *name = __JS_FindAtom(rt, flags[i].name, length, JS_ATOM_TYPE_STRING);
            JS_FreeAtomRT(rt, *name);
            return false;
        }
        if (!rh_is_accessor(entry) || !rh_is_flag_getter(property->u.getset.getter, flags[i].flag))
            return false;
        if (present & flags[i].flag)
            letters[count++] = flags[i].letter;
    }
    *result = count ? js_new_string8_len(ctx, letters, count) : js_empty_string(rt);
    return true;
}

/* Matches without making the array that `test` would throw away. */
static bool rh_regexp_test(JSValue *result, JSContext *ctx, JSValueConst receiver,
                           JSValueConst subject)
{
    enum {
        MOST_POSITIONS = 64,
    };
    JSObject *regexp = rh_plain_regexp(ctx, receiver);
    if (!regexp || JS_VALUE_GET_TAG(subject) != JS_TAG_STRING || ctx->rt->interrupt_handler ||
        ctx->rt->malloc_state.malloc_limit || regexp->is_watched)
        return false;
    JSProperty *exec;
    JSShapeProperty *entry = find_own_property(&exec, regexp->shape->proto, JS_ATOM_exec);
    JSValue *last_index = &regexp->prop[0].u.value;
    const uint8_t *program = str8(regexp->u.regexp.bytecode);
    if (!entry || !rh_is_plain_data(entry) ||
        !JS_IsCFunction(ctx, exec->u.value, js_regexp_exec, 0) ||
        JS_VALUE_GET_TAG(*last_index) != JS_TAG_INT ||
        lre_get_alloc_count(program) > MOST_POSITIONS)
        return false;
    JSString *text = JS_VALUE_GET_STRING(subject);
    bool keeps_place = lre_get_flags(program) & (LRE_FLAG_GLOBAL | LRE_FLAG_STICKY);
    uint32_t start = keeps_place ? (uint32_t)JS_VALUE_GET_INT(*last_index) : 0;
    uint8_t *positions[MOST_POSITIONS];
    if (start > text->len)
        return false;
    int outcome =
        lre_exec(positions, program, str8(text), (int)start, text->len, text->is_wide_char, ctx);
    if (outcome < 0)
        return false;
    if (keeps_place)
        *last_index =
            js_int32(outcome ? (int)((positions[1] - str8(text)) >> text->is_wide_char) : 0);
    *result = js_bool(outcome);
    return true;
}
