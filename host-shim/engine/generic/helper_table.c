/* Gives each helper its id. */

static void rh_helper_free(void *runtime, rh_value value)
{
    js_free_value_rt(runtime, rh_to_engine(value));
}

static int32_t rh_helper_take_truth(JSValue value, JSRuntime *rt)
{
    int32_t truth = rh_truth(value);
    rh_release(rt, value);
    return truth;
}

/* The library's fmod works a bit at a time. The rounded quotient is right or one too large, and in
 * both cases what is left is exact. */
static double rh_helper_modulo(double left, double right)
{
    if (!(left > 0 && right > 0 && right < 0x1p63 && left < 0x1p63))
        return fmod(left, right);
    if (left == (double)(int64_t)left && right == (double)(int64_t)right)
        return (double)((int64_t)left % (int64_t)right);
    double quotient = left / right;
    if (quotient >= 0x1p52)
        return fmod(left, right);
    double rest = fma(-(double)(int64_t)quotient, right, left);
    return rest < 0 ? rest + right : rest;
}

static double rh_helper_apply_math(double argument, double (*function)(double))
{
    return function(argument);
}

static const JSValue *rh_helper_map_get(JSValue *slots, JSObject *map, JSValue key)
{
    JSContext *ctx = rh_realm_of(slots);
    const JSMapRecord *record = map_find_record(ctx, map->u.map_state, map_normalize_key(ctx, key));
    return record ? &record->value : NULL;
}

static int32_t rh_helper_catch(JSContext *ctx, JSValue thrown)
{
    if (needs_backtrace(thrown) || JS_IsUncatchableError(thrown) ||
        JS_IsObject(ctx->error_prepare_stack) || !JS_IsNumber(ctx->error_stack_trace_limit))
        return false;
    set_value(ctx, &ctx->error_back_trace, JS_UNDEFINED);
    return true;
}

static JSObject *rh_helper_new_array(JSValue *slots, JSShape *shape, uint32_t length)
{
    return rh_new_unfilled_array(rh_realm_of(slots)->rt, shape, length, length);
}

static JSString *rh_helper_new_character(JSValue *slots, uint32_t code_unit)
{
    return rh_new_character(rh_realm_of(slots), code_unit);
}

static JSObject *rh_helper_grow_properties(JSValue *slots, JSObject *object, const JSShape *shape)
{
    return rh_grow_properties(rh_realm_of(slots)->rt, object, shape);
}

static JSObject *rh_helper_grow_elements(JSValue *slots, JSObject *array)
{
    return rh_grow_elements(rh_realm_of(slots), array);
}

static const void *const rh_named_helpers[] = {
    [RH_HELPER_INTERPRET] = rh_enter_interpreter,
    [RH_HELPER_OPEN_CELLS] = rh_open_cells,
    [RH_HELPER_CLOSE_CELLS] = rh_close_cells,
    [RH_HELPER_FIND_SLOT] = rh_find_slot,
    [RH_HELPER_FIND_WRITABLE_SLOT] = rh_find_writable_slot,
    [RH_HELPER_FIND_ELEMENT] = rh_find_element,
    [RH_HELPER_TEXT_LENGTH] = rh_text_length,
    [RH_HELPER_FLATTEN] = rh_flatten,
    [RH_HELPER_LOAD_TYPED] = rh_load_typed,
    [RH_HELPER_STORE_TYPED] = rh_store_typed,
    [RH_HELPER_TRUTH] = rh_truth,
    [RH_HELPER_TAKE_TRUTH] = rh_helper_take_truth,
    [RH_HELPER_STRICT_EQUAL] = rh_strict_equal,
    [RH_HELPER_TRY_EQUAL] = rh_try_equal,
    [RH_HELPER_TRY_ORDER] = rh_try_order,
    [RH_HELPER_TYPEOF] = rh_typeof,
    [RH_HELPER_INHERITS] = rh_inherits,
    [RH_HELPER_CHARACTER] = rh_character,
    [RH_HELPER_MODULO] = rh_helper_modulo,
    [RH_HELPER_POWER] = js_math_pow,
    [RH_HELPER_APPLY_MATH] = rh_helper_apply_math,
    [RH_HELPER_TO_INT32] = rh_to_int32,
    [RH_HELPER_TO_INT64] = rh_to_int64,
    [RH_HELPER_NEW_BIG_INT] = rh_new_big_int,
    [RH_HELPER_MAP_GET] = rh_helper_map_get,
    [RH_HELPER_SET_PART] = rh_set_part,
    [RH_HELPER_CATCH] = rh_helper_catch,
    [RH_HELPER_CREATE] = rh_create,
    [RH_HELPER_NEW_ARRAY] = rh_helper_new_array,
    [RH_HELPER_NEW_CHARACTER] = rh_helper_new_character,
    [RH_HELPER_GROW_PROPERTIES] = rh_helper_grow_properties,
    [RH_HELPER_GROW_ELEMENTS] = rh_helper_grow_elements,
    [RH_HELPER_UPDATE_OPERAND] = rh_generic_update_operand,
    [RH_HELPER_FINISH_STEP] = rh_finish_step,
    [RH_HELPER_SUSPEND] = rh_suspend,
    [RH_HELPER_STEP] = rh_helper_step,
    [RH_HELPER_STEP_PAIR] = rh_helper_step_pair,
    [RH_HELPER_OPEN_CELL] = rh_helper_open_cell,
    [RH_HELPER_CLOSE_CELL] = rh_helper_close_cell,
    [RH_HELPER_LIST_KEYS] = rh_helper_list_keys,
    [RH_HELPER_FIND_KEY] = rh_helper_find_key,
};

_Static_assert(RH_OP_INCREMENT - RH_OP_ADD == 15 && RH_OP_STRICT_EQUAL - RH_OP_LESS == 5,
               "arithmetic and comparisons are each a range");

/* For the instructions whose generic form is more than the engine's opcode. */
static rh_generic_form *const rh_own_generic_forms[RH_OP_COUNT] = {
    [RH_OP_GENERIC_BRANCH] = rh_generic_with,
    [RH_OP_PUSH_THIS] = rh_generic_push_this,
    [RH_OP_ADD_TO_SLOT] = rh_generic_update_slot,
    [RH_OP_INCREMENT_SLOT] = rh_generic_update_slot,
    [RH_OP_GET_GLOBAL] = rh_generic_global,
    [RH_OP_PUT_GLOBAL] = rh_generic_global,
    [RH_OP_GET_FIELD] = rh_generic_get_field,
    [RH_OP_GET_LENGTH] = rh_generic_get_length,
    [RH_OP_PUT_FIELD] = rh_generic_put_field,
    [RH_OP_DEFINE_FIELD] = rh_generic_put_field,
    [RH_OP_GET_ELEMENT] = rh_generic_get_keyed,
    [RH_OP_PUT_ELEMENT] = rh_generic_put_keyed,
    [RH_OP_HAS_ELEMENT] = rh_generic_has_element,
    [RH_OP_CALL... RH_OP_CONSTRUCT] = rh_generic_call,
    [RH_OP_NEW_OBJECT] = rh_generic_new_object,
    [RH_OP_NEW_ARRAY] = rh_generic_new_array,
    [RH_OP_NEW_CLOSURE] = rh_generic_new_closure,
    [RH_OP_ADD... RH_OP_INCREMENT] = rh_generic_arithmetic,
    [RH_OP_LESS... RH_OP_STRICT_EQUAL] = rh_generic_comparison,
    [RH_OP_TYPEOF_IS] = rh_generic_typeof_is,
    [RH_OP_INSTANCEOF] = rh_generic_instanceof,
    [RH_OP_TO_KEY] = rh_generic_comparison,
    [RH_OP_TO_OBJECT] = rh_generic_comparison,
    [RH_OP_ITERATE_START] = rh_generic_for_of_start,
    [RH_OP_ITERATE_NEXT] = rh_generic_for_of_next,
    [RH_OP_GET_PRIVATE... RH_OP_ADD_BRAND] = rh_generic_private,
    [RH_OP_CONSTRUCT_SUPER] = rh_generic_construct_super,
    [RH_OP_ENUMERATE_NEXT] = rh_generic_for_in_next,
    [RH_OP_ENUMERATE_START] = rh_generic_for_in_start,
};

/* For engine opcodes that have no instruction of their own, but a common case worth taking first.
 */
static rh_generic_form *const rh_faster_opcodes[OP_COUNT] = {
    [OP_copy_data_properties] = rh_generic_spread,
    [OP_iterator_next] = rh_generic_iterator_next,
    [OP_iterator_get_value_done] = rh_generic_value_and_done,
};

enum {
    RH_FIRST_ENGINE_HELPER = RH_HELPER_FIRST_GENERIC + RH_OP_COUNT,
    RH_HELPER_ID_COUNT = RH_FIRST_ENGINE_HELPER + OP_COUNT,
};

static uint32_t rh_generic_helper(const rh_instruction *instruction)
{
    if (rh_own_generic_forms[instruction->opcode])
        return RH_HELPER_FIRST_GENERIC + instruction->opcode;
    return RH_FIRST_ENGINE_HELPER + rh_engine_opcode(instruction);
}

static const void *rh_c_helper(uint32_t helper)
{
    if (helper >= RH_FIRST_ENGINE_HELPER) {
        uint32_t opcode = helper - RH_FIRST_ENGINE_HELPER;
        return rh_faster_opcodes[opcode] ? rh_faster_opcodes[opcode] : rh_engine_opcodes[opcode];
    }
    if (helper >= RH_HELPER_FIRST_GENERIC)
        return rh_own_generic_forms[helper - RH_HELPER_FIRST_GENERIC];
    return helper < countof(rh_named_helpers) ? rh_named_helpers[helper] : NULL;
}
