/* The usual cases of the regular expression builtins. */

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
        JSAtom *name = &rt->jit.regexps.flag_names[i];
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

/* Frees the matchers that a tier made, or with NULL all that is known of patterns. */
static void rh_forget_patterns(rh_jit *jit, const rh_loaded_tier *tier)
{
    (void)jit;
    (void)tier;
}
