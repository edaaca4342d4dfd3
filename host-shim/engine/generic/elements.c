/* Indexed access: its feedback, and the fast cases that are too many to emit inline. */

static inline uint32_t rh_element_bit(rh_element_kind kind)
{
    return 1u << (RH_SEEN_ELEMENTS_SHIFT + kind);
}

static inline rh_element_kind rh_element_kind_of(const JSObject *object)
{
    switch (object->class_id) {
    case JS_CLASS_ARRAY:
        return rh_is_sparse_array(object) ? RH_ELEMENTS_OTHER : RH_ELEMENTS_ARRAY;
    case JS_CLASS_INT8_ARRAY:
        return RH_ELEMENTS_INT8;
    case JS_CLASS_UINT8_ARRAY:
        return RH_ELEMENTS_UINT8;
    case JS_CLASS_UINT8C_ARRAY:
        return RH_ELEMENTS_UINT8_CLAMPED;
    case JS_CLASS_INT16_ARRAY:
        return RH_ELEMENTS_INT16;
    case JS_CLASS_UINT16_ARRAY:
        return RH_ELEMENTS_UINT16;
    case JS_CLASS_INT32_ARRAY:
        return RH_ELEMENTS_INT32;
    case JS_CLASS_UINT32_ARRAY:
        return RH_ELEMENTS_UINT32;
    case JS_CLASS_FLOAT32_ARRAY:
        return RH_ELEMENTS_FLOAT32;
    case JS_CLASS_FLOAT64_ARRAY:
        return RH_ELEMENTS_FLOAT64;
    default:
        return RH_ELEMENTS_OTHER;
    }
}

static uint32_t rh_to_int32(double number)
{
    int32_t result;
    JS_ToInt32Free(NULL, &result, js_float64(number)); /* a number needs no context */
    return (uint32_t)result;
}

/* Notes the kind as it goes, so that each case costs one switch. */
#define RH_TYPED_CASE(class, kind) \
    case JS_CLASS_##class##_ARRAY: \
        instruction->seen |= rh_element_bit(RH_ELEMENTS_##kind) | RH_TYPE_BIT(INT);

static JSValue rh_load_typed(rh_instruction *instruction, JSObject *array, uint32_t index)
{
    if (!is_typed_array(array->class_id) || index >= array->u.array.count)
        return JS_EXCEPTION;
    /* clang-format off */
    switch (array->class_id) {
    RH_TYPED_CASE(INT8, INT8)
        return js_int32(array->u.array.u.int8_ptr[index]);
    RH_TYPED_CASE(UINT8, UINT8)
        return js_int32(array->u.array.u.uint8_ptr[index]);
    RH_TYPED_CASE(UINT8C, UINT8_CLAMPED)
        return js_int32(array->u.array.u.uint8_ptr[index]);
    RH_TYPED_CASE(INT16, INT16)
        return js_int32(array->u.array.u.int16_ptr[index]);
    RH_TYPED_CASE(UINT16, UINT16)
        return js_int32(array->u.array.u.uint16_ptr[index]);
    RH_TYPED_CASE(INT32, INT32)
        return js_int32(array->u.array.u.int32_ptr[index]);
    RH_TYPED_CASE(UINT32, UINT32)
        if (array->u.array.u.int32_ptr[index] < 0)
            instruction->seen |= RH_SEEN_NOT_INT;
        return js_uint32(array->u.array.u.uint32_ptr[index]);
    RH_TYPED_CASE(FLOAT32, FLOAT32)
        return js_float64(array->u.array.u.float_ptr[index]);
    RH_TYPED_CASE(FLOAT64, FLOAT64)
        return js_float64(array->u.array.u.double_ptr[index]);
    default:
        return JS_EXCEPTION;
    }
    /* clang-format on */
}

static int32_t rh_store_typed(rh_instruction *instruction, JSObject *array, uint32_t index,
                              JSValue value)
{
    if (!is_typed_array(array->class_id) || index >= array->u.array.count ||
        typed_array_is_immutable(array))
        return false;
    bool is_int = JS_VALUE_GET_TAG(value) == JS_TAG_INT;
    if (!is_int) {
        if (JS_VALUE_GET_TAG(value) != JS_TAG_FLOAT64)
            return false;
        instruction->seen |= RH_SEEN_NOT_INT;
    }
#define RH_AS_INT \
    (is_int ? (uint32_t)JS_VALUE_GET_INT(value) : rh_to_int32(JS_VALUE_GET_FLOAT64(value)))
#define RH_AS_FLOAT (is_int ? JS_VALUE_GET_INT(value) : JS_VALUE_GET_FLOAT64(value))
    /* clang-format off */
    switch (array->class_id) {
    RH_TYPED_CASE(INT8, INT8)
        array->u.array.u.uint8_ptr[index] = (uint8_t)RH_AS_INT;
        return true;
    RH_TYPED_CASE(UINT8, UINT8)
        array->u.array.u.uint8_ptr[index] = (uint8_t)RH_AS_INT;
        return true;
    RH_TYPED_CASE(INT16, INT16)
        array->u.array.u.uint16_ptr[index] = (uint16_t)RH_AS_INT;
        return true;
    RH_TYPED_CASE(UINT16, UINT16)
        array->u.array.u.uint16_ptr[index] = (uint16_t)RH_AS_INT;
        return true;
    RH_TYPED_CASE(INT32, INT32)
        array->u.array.u.uint32_ptr[index] = RH_AS_INT;
        return true;
    RH_TYPED_CASE(UINT32, UINT32)
        array->u.array.u.uint32_ptr[index] = RH_AS_INT;
        return true;
    RH_TYPED_CASE(FLOAT32, FLOAT32)
        array->u.array.u.float_ptr[index] = (float)RH_AS_FLOAT;
        return true;
    RH_TYPED_CASE(FLOAT64, FLOAT64)
        array->u.array.u.double_ptr[index] = RH_AS_FLOAT;
        return true;
    default:
        return false;
    }
    /* clang-format on */
#undef RH_AS_INT
#undef RH_AS_FLOAT
}

/* Records an access. Returns whether the key is an int, which a whole float is made into: the
 * engine would take that through a string. */
static inline bool rh_note_element(rh_instruction *instruction, JSValueConst receiver, JSValue *key)
{
    uint32_t seen = rh_type_bit(*key);
    if (JS_VALUE_GET_TAG(*key) == JS_TAG_FLOAT64) {
        *key = js_number(JS_VALUE_GET_FLOAT64(*key));
        if (JS_VALUE_GET_TAG(*key) != JS_TAG_INT)
            seen |= RH_SEEN_SLOW;
    }
    bool is_int = JS_VALUE_GET_TAG(*key) == JS_TAG_INT;
    uint32_t index = (uint32_t)JS_VALUE_GET_INT(*key);
    JSObject *object = rh_object_or_null(receiver);
    rh_element_kind kind = object ? rh_element_kind_of(object)
                           : JS_VALUE_GET_TAG(receiver) == JS_TAG_STRING ? RH_ELEMENTS_STRING
                                                                         : RH_ELEMENTS_OTHER;
    if (is_int && kind != RH_ELEMENTS_OTHER) {
        uint32_t count = object ? object->u.array.count : JS_VALUE_GET_STRING(receiver)->len;
        if (kind == RH_ELEMENTS_ARRAY && !object->fast_array)
            seen |= RH_SEEN_HOLEY | RH_SEEN_OUT_OF_BOUNDS;
        else if (index == count && kind == RH_ELEMENTS_ARRAY &&
                 instruction->opcode == RH_OP_PUT_ELEMENT)
            seen |= RH_SEEN_APPEND;
        else if (index >= count)
            seen |= RH_SEEN_OUT_OF_BOUNDS;
    }
    instruction->seen |= seen | rh_element_bit(kind);
    return is_int;
}

/* As rh_find_indexed_slot. Tiers know a missing element for undefined only in
 * the arrays of the realm's two shapes, so any other counts as no array. */
static inline const JSValue *rh_find_in_array(JSContext *ctx, rh_instruction *instruction,
                                              JSObject *array, uint32_t index)
{
    if (index < array->u.array.count)
        return &array->u.array.u.values[index];
    const JSValue *element = rh_is_holey(array) ? rh_find_among_holes(array, index) : NULL;
    if (element)
        return element;
    if (rh_has_empty_holes(ctx, array) && index <= INT32_MAX)
        return &rh_absent;
    instruction->seen |= rh_element_bit(RH_ELEMENTS_OTHER);
    return rh_find_indexed_slot(array, index);
}

/* NULL unless the receiver is a flat string that has the index. */
static inline JSString *rh_character_at(JSContext *ctx, JSValueConst receiver, uint32_t index)
{
    if (JS_VALUE_GET_TAG(receiver) != JS_TAG_STRING || index >= JS_VALUE_GET_STRING(receiver)->len)
        return NULL;
    return rh_new_character(ctx, (uint32_t)string_get(JS_VALUE_GET_STRING(receiver), (int)index));
}

static rh_step rh_generic_get_element(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    JSContext *ctx = rh_realm_of(slots);
    JSRuntime *rt = ctx->rt;
    JSObject *object = rh_object_or_null(sp[-2]);
    const JSValue *slot = NULL;
    if (!object || JS_VALUE_GET_TAG(sp[-1]) == JS_TAG_FLOAT64 ||
        (rh_is_sparse_array(object) && object->extensible && rh_has_no_holes(object)))
        instruction->seen |= RH_SEEN_UNFOUND;
    if (rh_is_sparse_array(object))
        rh_consider_repacking(ctx, object);
    if (rh_note_element(instruction, sp[-2], &sp[-1])) {
        uint32_t index = (uint32_t)JS_VALUE_GET_INT(sp[-1]);
        if (object && object->class_id == JS_CLASS_UINT32_ARRAY)
            rh_load_typed(instruction, object, index);
        JSString *character = rh_character_at(ctx, sp[-2], index);
        if (character)
            return rh_push_loaded(rt, sp - 1, instruction, JS_MKPTR(JS_TAG_STRING, character));
        if (object && object->class_id == JS_CLASS_ARRAY)
            slot = rh_find_in_array(ctx, instruction, object, index);
        else if (object)
            slot = rh_find_indexed_slot(object, index);
    } else if (object) {
        slot = rh_find_keyed_slot(rt, object, sp[-1]);
    }
    if (!slot) {
        instruction->seen |= RH_SEEN_UNFOUND;
        return rh_run_in_engine(slots, sp, instruction);
    }
    JSValue value;
    rh_copy_value(&value, slot);
    js_dup(value);
    rh_release(rt, sp[-1]);
    return rh_push_loaded(rt, sp - 1, instruction, value);
}

static rh_step rh_generic_has_element(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    JSContext *ctx = rh_realm_of(slots);
    JSObject *object = rh_object_or_null(sp[-1]);
    const JSValue *slot = NULL;
    if (object && object->class_id == JS_CLASS_ARRAY && JS_VALUE_GET_TAG(sp[-2]) == JS_TAG_INT) {
        uint32_t index = (uint32_t)JS_VALUE_GET_INT(sp[-2]);
        rh_note_element(instruction, sp[-1], &sp[-2]);
        slot = rh_find_in_array(ctx, instruction, object, index);
    } else {
        instruction->seen |= rh_element_bit(RH_ELEMENTS_OTHER);
        slot = object ? rh_find_element(object, sp[-2], ctx->rt) : NULL;
    }
    if (!slot)
        return rh_opcode_in(slots, sp, instruction);
    JSValue result = js_bool(slot != &rh_absent);
    rh_replace(ctx->rt, &sp[-2], &result);
    rh_release(ctx->rt, sp[-1]);
    return RH_STEP_NEXT;
}

/* For a plain object or a sparse array. Takes over the value if it succeeds. */
static bool rh_try_add_element(JSContext *ctx, JSObject *object, uint32_t index,
                               const JSValue *value)
{
    if (index >= JS_ATOM_MAX_INT || !object->extensible || object->is_watched ||
        rh_find_indexed_slot(object, index) != &rh_absent)
        return false;
    JSValue length = object->is_exotic ? object->prop[0].u.value : js_int32(INT32_MAX);
    bool lengthens = index >= (uint32_t)JS_VALUE_GET_INT(length);
    if (JS_VALUE_GET_TAG(length) != JS_TAG_INT ||
        (lengthens && !(get_shape_prop(object->shape)->flags & JS_PROP_WRITABLE)))
        return false;
    JSProperty *added =
        RH_QUIETLY(ctx->rt, add_property(ctx, object, __JS_AtomFromUInt32(index), JS_PROP_C_W_E));
    if (!added)
        return false;
    rh_copy_value(&added->u.value, value);
    if (lengthens)
        object->prop[0].u.value = js_int32((int32_t)index + 1);
    return true;
}

/* Repacks at once if this makes the array dense, so that the next access need not see the array as
 * it was. */
static rh_step rh_put_sparse_element(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    JSContext *ctx = rh_realm_of(slots);
    JSValue array = js_dup(sp[-3]);
    rh_step step = rh_run_in_engine(slots, sp, instruction);
    if (step == RH_STEP_NEXT && rh_is_sparse_array(JS_VALUE_GET_OBJ(array)))
        rh_consider_repacking(ctx, JS_VALUE_GET_OBJ(array));
    rh_release(ctx->rt, array);
    return step;
}

static rh_step rh_generic_put_element(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    JSContext *ctx = rh_realm_of(slots);
    JSObject *object = rh_object_or_null(sp[-3]);
    bool is_int = rh_note_element(instruction, sp[-3], &sp[-2]);
    JSAtom name = object ? rh_name_of_key(ctx->rt, sp[-2]) : JS_ATOM_NULL;
    if (name != JS_ATOM_NULL && !rh_may_be_number(ctx->rt, name) &&
        rh_try_store(ctx, object, name, &sp[-1])) {
        rh_release(ctx->rt, sp[-2]);
        rh_release(ctx->rt, sp[-3]);
        return RH_STEP_NEXT;
    }
    if (!is_int || !object)
        return rh_run_in_engine(slots, sp, instruction);
    uint32_t index = (uint32_t)JS_VALUE_GET_INT(sp[-2]);
    if (rh_assign_among_holes(ctx, object, index, sp[-1])) {
        rh_release(ctx->rt, rh_object_value(object));
        return RH_STEP_NEXT;
    }
    if (!object->fast_array && index <= JS_ATOM_MAX_INT &&
        rh_try_replace_own(ctx->rt, object, __JS_AtomFromUInt32(index), &sp[-1])) {
        rh_release(ctx->rt, rh_object_value(object));
        return RH_STEP_NEXT;
    }
    if ((object->class_id == JS_CLASS_OBJECT || rh_is_sparse_array(object)) &&
        rh_try_add_element(ctx, object, index, &sp[-1])) {
        if (object->is_exotic)
            rh_consider_repacking(ctx, object);
        rh_release(ctx->rt, rh_object_value(object));
        return RH_STEP_NEXT;
    }
    if (is_typed_array(object->class_id)) {
        if (!JS_IsNumber(sp[-1]) || typed_array_is_immutable(object))
            instruction->seen |= RH_SEEN_SLOW;
        else if (JS_VALUE_GET_TAG(sp[-1]) != JS_TAG_INT)
            instruction->seen |= RH_SEEN_NOT_INT;
    } else if (object->class_id == JS_CLASS_ARRAY && object->fast_array &&
               index == object->u.array.count) {
        if (object->shape != ctx->array_shape || !object->extensible || !ctx->std_array_prototype)
            instruction->seen |= RH_SEEN_SLOW;
    }
    if (rh_is_sparse_array(object))
        return rh_put_sparse_element(slots, sp, instruction);
    return rh_run_in_engine(slots, sp, instruction);
}

static rh_step rh_generic_get_length(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    JSObject *object = rh_object_or_null(sp[-1]);
    if (object && object->class_id == JS_CLASS_ARRAY) {
        bool is_int = JS_VALUE_GET_TAG(object->prop[0].u.value) == JS_TAG_INT;
        instruction->seen |= rh_element_bit(RH_ELEMENTS_ARRAY) | (is_int ? 0 : RH_SEEN_SLOW);
    } else if (JS_IsString(sp[-1])) {
        instruction->seen |= rh_element_bit(RH_ELEMENTS_STRING) | rh_type_bit(sp[-1]);
        if (JS_VALUE_GET_TAG(sp[-1]) == JS_TAG_STRING)
            return rh_push_loaded(rh_realm_of(slots)->rt, sp, instruction,
                                  js_int32(JS_VALUE_GET_STRING(sp[-1])->len));
    } else {
        instruction->seen |=
            rh_element_bit(object ? rh_element_kind_of(object) : RH_ELEMENTS_OTHER);
        return rh_generic_get_field(slots, sp, instruction);
    }
    return rh_run_in_engine(slots, sp, instruction);
}

static uint32_t rh_character(JSString *string, uint32_t index)
{
    return (uint32_t)string_get(string, (int)index);
}

static uint32_t rh_text_length(JSValue text)
{
    return JS_VALUE_GET_TAG(text) == JS_TAG_STRING ? JS_VALUE_GET_STRING(text)->len
                                                   : JS_VALUE_GET_STRING_ROPE(text)->len;
}

static inline bool rh_is_flattened(const JSStringRope *rope)
{
    return JS_VALUE_GET_TAG(rope->right) == JS_TAG_STRING &&
           !JS_VALUE_GET_STRING(rope->right)->len && JS_VALUE_GET_TAG(rope->left) == JS_TAG_STRING;
}

/* A rope keeps its flattened text as its left child, but only if someone else holds it too. */
static JSString *rh_flatten(JSValue text, JSValue *slots)
{
    if (JS_VALUE_GET_TAG(text) != JS_TAG_STRING_ROPE)
        return JS_VALUE_GET_TAG(text) == JS_TAG_STRING ? JS_VALUE_GET_STRING(text) : NULL;
    JSStringRope *rope = JS_VALUE_GET_STRING_ROPE(text);
    if (!rh_is_flattened(rope)) {
        JSContext *ctx = rh_realm_of(slots);
        JS_REF_COUNT(rope)++;
        rh_release(ctx->rt, RH_QUIETLY(ctx->rt, js_linearize_string_rope(ctx, text)));
        JS_REF_COUNT(rope)--;
    }
    return rh_is_flattened(rope) ? JS_VALUE_GET_STRING(rope->left) : NULL;
}
