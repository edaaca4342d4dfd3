/* The one table of the built-in functions that tiers are told about. */

typedef struct rh_known_builtin {
    const void *code;
    int magic;
    uint8_t builtin;
    uint8_t model;        /* an rh_model, or RH_NO_MODEL */
    uint8_t element_kind; /* the rest are as in rh_callee */
    uint16_t receiver_types;
    uint16_t shortcut_types;
    const void *shortcut;
} rh_known_builtin;

#define RH_TYPES_OF_SCRIPT (RH_SEEN_TYPES & ~RH_TYPE_BIT(UNINITIALIZED))
#define RH_TYPES_NUMBER (RH_TYPE_BIT(INT) | RH_TYPE_BIT(FLOAT))
#define RH_SHORTCUT_ROW(name, receiver, result)                                               \
    .builtin = RH_BUILTIN_SHORTCUT, .receiver_types = (receiver), .shortcut_types = (result), \
    .shortcut = rh_shortcut_##name
#define RH_HAS_OWN_ROW(name, receiver)                           \
    .builtin = RH_BUILTIN_HAS_OWN, .receiver_types = (receiver), \
    .shortcut_types = RH_TYPE_BIT(BOOL), .shortcut = rh_shortcut_##name
#define RH_MODEL_ROW(name) .builtin = RH_BUILTIN_##name, .model = RH_MODEL_OF_##name
#define RH_VIEW_ROWS(kind)                                                                \
    {js_dataview_getValue, JS_CLASS_##kind##_ARRAY, .builtin = RH_BUILTIN_VIEW_GET,       \
     .element_kind = RH_ELEMENTS_##kind},                                                 \
    {                                                                                     \
        js_dataview_setValue, JS_CLASS_##kind##_ARRAY, .builtin = RH_BUILTIN_VIEW_SET,    \
                                                       .element_kind = RH_ELEMENTS_##kind \
    }

static const rh_known_builtin rh_known_builtins[] = {
    {js_math_pow, 0, .builtin = RH_BUILTIN_POW},
    {js_math_min_max, 0, .builtin = RH_BUILTIN_MIN},
    {js_math_min_max, 1, .builtin = RH_BUILTIN_MAX},
    {js_math_imul, 0, .builtin = RH_BUILTIN_IMUL},
    {js_string_charCodeAt, 0, .builtin = RH_BUILTIN_CHAR_CODE_AT},
    {js_string_charAt, 0, .builtin = RH_BUILTIN_CHAR_AT},
    {js_string_fromCharCode, 0, .builtin = RH_BUILTIN_FROM_CHAR_CODE},
    {js_array_constructor, 0, .builtin = RH_BUILTIN_ARRAY},
    {js_array_push, 0, .builtin = RH_BUILTIN_PUSH},
    {js_array_pop, 0, .builtin = RH_BUILTIN_POP},
    {js_array_slice, 0, .builtin = RH_BUILTIN_SLICE},
    {js_typed_array_get_length, 0, .builtin = RH_BUILTIN_TYPED_ARRAY_LENGTH},
    {js_map_get, 0, .builtin = RH_BUILTIN_MAP_GET},
    {js_map_has, 0, .builtin = RH_BUILTIN_MAP_HAS},
    {js_function_call, 0, .builtin = RH_BUILTIN_CALL},
    {js_function_apply, 0, .builtin = RH_BUILTIN_APPLY},
    {js_function_bind, 0, .builtin = RH_BUILTIN_BIND},
    {js_array_iterator_next, 0, .builtin = RH_BUILTIN_ARRAY_NEXT},

    {js_array_every, special_forEach, RH_MODEL_ROW(FOR_EACH)},
    {js_array_every, special_map, RH_MODEL_ROW(MAP)},
    {js_array_every, special_filter, RH_MODEL_ROW(FILTER)},
    {js_array_every, special_every, RH_MODEL_ROW(EVERY)},
    {js_array_every, special_some, RH_MODEL_ROW(SOME)},
    {js_array_reduce, special_reduce, RH_MODEL_ROW(REDUCE)},
    {js_array_find, ArrayFind, RH_MODEL_ROW(FIND)},
    {js_array_find, ArrayFindIndex, RH_MODEL_ROW(FIND_INDEX)},

    RH_VIEW_ROWS(INT8),
    RH_VIEW_ROWS(UINT8),
    RH_VIEW_ROWS(INT16),
    RH_VIEW_ROWS(UINT16),
    RH_VIEW_ROWS(INT32),
    RH_VIEW_ROWS(UINT32),
    RH_VIEW_ROWS(FLOAT32),
    RH_VIEW_ROWS(FLOAT64),

    {js_array_isArray, 0, RH_SHORTCUT_ROW(is_array, 0, RH_TYPE_BIT(BOOL))},
    {js_object_is, 0, RH_SHORTCUT_ROW(same_value, 0, RH_TYPE_BIT(BOOL))},
    {js_object_getPrototypeOf, 0,
     RH_SHORTCUT_ROW(prototype_of, 0, RH_TYPE_BIT(OBJECT) | RH_TYPE_BIT(NULL))},
    {js_object_getPrototypeOf, 1,
     RH_SHORTCUT_ROW(prototype_of, 0, RH_TYPE_BIT(OBJECT) | RH_TYPE_BIT(NULL))},
    {js_object_hasOwn, 0, RH_HAS_OWN_ROW(has_own, 0)},
    {js_object_hasOwnProperty, 0, RH_HAS_OWN_ROW(has_own_property, RH_TYPE_BIT(OBJECT))},
    {js_object_isSealed, 1, RH_SHORTCUT_ROW(is_frozen, 0, RH_TYPE_BIT(BOOL))},
    {js_number_isNaN, 0, RH_SHORTCUT_ROW(is_nan, 0, RH_TYPE_BIT(BOOL))},
    {js_number_isFinite, 0, RH_SHORTCUT_ROW(is_finite, 0, RH_TYPE_BIT(BOOL))},
    {js_number_isInteger, 0, RH_SHORTCUT_ROW(is_integer, 0, RH_TYPE_BIT(BOOL))},
    {js_number_isSafeInteger, 0, RH_SHORTCUT_ROW(is_safe_integer, 0, RH_TYPE_BIT(BOOL))},
    {js_global_isNaN, 0, RH_SHORTCUT_ROW(global_is_nan, 0, RH_TYPE_BIT(BOOL))},
    {js_global_isFinite, 0, RH_SHORTCUT_ROW(global_is_finite, 0, RH_TYPE_BIT(BOOL))},
    {js_parseInt, 0, RH_SHORTCUT_ROW(parse_int, 0, RH_TYPE_BIT(INT))},
    {js_math_clz32, 0, RH_SHORTCUT_ROW(clz32, 0, RH_TYPE_BIT(INT))},
    {js_math_hypot, 0, RH_SHORTCUT_ROW(hypot, 0, RH_TYPES_NUMBER)},
    {js_map_has, MAGIC_SET, RH_SHORTCUT_ROW(set_has, RH_TYPE_BIT(OBJECT), RH_TYPE_BIT(BOOL))},
    {js_map_has, MAGIC_SET | MAGIC_WEAK,
     RH_SHORTCUT_ROW(weak_set_has, RH_TYPE_BIT(OBJECT), RH_TYPE_BIT(BOOL))},
    {js_map_has, MAGIC_WEAK, RH_SHORTCUT_ROW(weak_map_has, RH_TYPE_BIT(OBJECT), RH_TYPE_BIT(BOOL))},
    {js_map_get, MAGIC_WEAK,
     RH_SHORTCUT_ROW(weak_map_get, RH_TYPE_BIT(OBJECT), RH_TYPES_OF_SCRIPT)},
    {js_map_get_size, 0, RH_SHORTCUT_ROW(map_size, RH_TYPE_BIT(OBJECT), RH_TYPE_BIT(INT))},
    {js_map_get_size, MAGIC_SET, RH_SHORTCUT_ROW(set_size, RH_TYPE_BIT(OBJECT), RH_TYPE_BIT(INT))},
    {js_array_at, 0, RH_SHORTCUT_ROW(array_at, RH_TYPE_BIT(OBJECT), RH_TYPES_OF_SCRIPT)},
    {js_array_indexOf, 0, RH_SHORTCUT_ROW(array_index_of, RH_TYPE_BIT(OBJECT), RH_TYPE_BIT(INT))},
    {js_array_includes, 0, RH_SHORTCUT_ROW(array_includes, RH_TYPE_BIT(OBJECT), RH_TYPE_BIT(BOOL))},
    {js_string_codePointAt, 0,
     RH_SHORTCUT_ROW(code_point_at, RH_TYPE_BIT(STRING), RH_TYPE_BIT(INT))},
    {js_string_indexOf, 0, RH_SHORTCUT_ROW(text_index_of, RH_TYPE_BIT(STRING), RH_TYPE_BIT(INT))},
    {js_string_includes, 0, RH_SHORTCUT_ROW(text_includes, RH_TYPE_BIT(STRING), RH_TYPE_BIT(BOOL))},
    {js_string_includes, 1, RH_SHORTCUT_ROW(starts_with, RH_TYPE_BIT(STRING), RH_TYPE_BIT(BOOL))},
    {js_string_includes, 2, RH_SHORTCUT_ROW(ends_with, RH_TYPE_BIT(STRING), RH_TYPE_BIT(BOOL))},
    {js_string_slice, 0, RH_SHORTCUT_ROW(slice, RH_TYPE_BIT(STRING), RH_TYPE_BIT(STRING))},
    {js_string_substring, 0, RH_SHORTCUT_ROW(substring, RH_TYPE_BIT(STRING), RH_TYPE_BIT(STRING))},
};

/* A host's function of the same convention may have effects. */
static bool rh_is_engine_math(double (*function)(double))
{
    for (size_t i = 0; i < countof(js_math_funcs); i++) {
        const JSCFunctionListEntry *entry = &js_math_funcs[i];
        if (entry->def_type == JS_DEF_CFUNC && entry->u.func.cfunc.f_f == function)
            return true;
    }
    return false;
}

static rh_builtin rh_identify_math(double (*function)(double))
{
    if (!rh_is_engine_math(function))
        return RH_BUILTIN_NONE;
    return function == js_math_fabs     ? RH_BUILTIN_ABS
           : function == js_math_floor  ? RH_BUILTIN_FLOOR
           : function == js_math_ceil   ? RH_BUILTIN_CEIL
           : function == js_math_sqrt   ? RH_BUILTIN_SQRT
           : function == js_math_fround ? RH_BUILTIN_FROUND
                                        : RH_BUILTIN_MATH;
}

/* All zero for any other function. */
static rh_known_builtin rh_identify_builtin(JSContext *ctx, const JSObject *function)
{
    if (!function || function->class_id != JS_CLASS_C_FUNCTION || function->u.cfunc.realm != ctx)
        return (rh_known_builtin){0};
    if (function->u.cfunc.cproto == JS_CFUNC_f_f)
        return (rh_known_builtin){.builtin = rh_identify_math(function->u.cfunc.c_function.f_f)};
    for (size_t i = 0; i < countof(rh_known_builtins); i++) {
        if (rh_known_builtins[i].code == (void *)function->u.cfunc.c_function.generic &&
            rh_known_builtins[i].magic == function->u.cfunc.magic)
            return rh_known_builtins[i];
    }
    return (rh_known_builtin){0};
}
