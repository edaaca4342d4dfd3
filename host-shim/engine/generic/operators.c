/* Generic forms that add feedback or a shortcut to the engine's operators, and the helpers that
 * tell the type of a borrowed value. */

static inline rh_step rh_note_result(rh_step step, const JSValue *result,
                                     rh_instruction *instruction)
{
    if (step == RH_STEP_NEXT && JS_VALUE_GET_TAG(*result) != JS_TAG_INT)
        instruction->seen |= RH_SEEN_NOT_INT;
    return step;
}

static no_inline rh_step rh_compute_with_feedback(JSValue *slots, JSValue *sp,
                                                  rh_instruction *instruction)
{
    JSValue *first = sp - instruction->pops;
    instruction->seen |= rh_type_bit(*first) | rh_type_bit(sp[-1]);
    if (instruction->opcode == RH_OP_ADD && rh_are_joined(sp)) {
        instruction->seen |= RH_SEEN_NOT_INT;
        return rh_concatenate(slots, sp);
    }
    if (instruction->opcode <= RH_OP_MODULO && JS_VALUE_GET_TAG(*first) == JS_TAG_BIG_INT &&
        JS_IsBigInt(sp[-1])) {
        JSContext *ctx = rh_realm_of(slots);
        instruction->seen |= RH_SEEN_NOT_INT;
        int failure = instruction->opcode == RH_OP_ADD
                          ? js_add_slow(ctx, sp)
                          : js_binary_arith_slow(ctx, sp, rh_engine_opcode(instruction));
        return failure ? rh_fail_at(slots, sp) : RH_STEP_NEXT;
    }
    return rh_note_result(rh_run_in_engine(slots, sp, instruction), first + instruction->pushes - 1,
                          instruction);
}

static force_inline rh_step rh_join_with_feedback(JSValue *slots, JSValue *sp,
                                                  rh_instruction *instruction)
{
    instruction->seen |= RH_TYPE_BIT(STRING) | RH_SEEN_NOT_INT;
    return rh_concatenate(slots, sp);
}

static rh_step rh_generic_arithmetic(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    return instruction->opcode == RH_OP_ADD && rh_are_flat_strings(sp)
               ? rh_join_with_feedback(slots, sp, instruction)
               : rh_compute_with_feedback(slots, sp, instruction);
}

static rh_step rh_generic_comparison(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    instruction->seen |= rh_type_bit(sp[-instruction->pops]) | rh_type_bit(sp[-1]);
    return rh_run_in_engine(slots, sp, instruction);
}

static rh_step rh_generic_update_slot(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    JSValue *slot = &slots[instruction->a];
    instruction->seen |= rh_type_bit(*slot) | (instruction->pops ? rh_type_bit(sp[-1]) : 0);
    if (instruction->pops && rh_try_append(rh_realm_of(slots)->rt, *slot, sp[-1]))
        return rh_note_result(RH_STEP_NEXT, slot, instruction);
    return rh_note_result(rh_run_in_engine(slots, sp, instruction), slot, instruction);
}

static rh_step rh_add_to_operand(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    return rh_are_joined(sp) ? rh_concatenate(slots, sp) : rh_opcode_add(slots, sp, instruction);
}

static no_inline rh_step rh_update_with_feedback(JSValue *slots, JSValue *sp,
                                                 rh_instruction *instruction)
{
    bool adds = instruction->opcode != RH_OP_INCREMENT_SLOT;
    JSValue *value = sp - 1 - adds;
    instruction->seen |= rh_type_bit(*value) | rh_type_bit(sp[-1]);
    rh_generic_form *operation = adds                 ? rh_add_to_operand
                                 : instruction->b > 0 ? rh_opcode_inc
                                                      : rh_opcode_dec;
    if (operation(slots, sp, instruction) == RH_STEP_NEXT)
        return rh_note_result(RH_STEP_NEXT, value, instruction);
    /* What remains goes to the function's own stack, which has no room for the extra operand. */
    for (JSValue *operand = rh_frame_of(slots)->cur_sp; operand > value; operand--)
        rh_release(rh_realm_of(slots)->rt, operand[-1]);
    return rh_fail_at(slots, value);
}

/* A failed sum leaves no operand, so it needs no more room than the function's stack has. */
static rh_step rh_generic_update_operand(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    return instruction->opcode != RH_OP_INCREMENT_SLOT && rh_are_flat_strings(sp)
               ? rh_join_with_feedback(slots, sp, instruction)
               : rh_update_with_feedback(slots, sp, instruction);
}

static rh_step rh_generic_push_this(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    instruction->seen |= rh_type_bit(rh_record_of(slots)->state.this_val);
    return rh_opcode_push_this(slots, sp, instruction);
}

static __attribute__((flatten)) JSString *rh_typeof(JSValue value, JSRuntime *rt)
{
    const JSObject *object = rh_object_or_null(value);
    if (!object) /* only an object needs a context */
        return rt->atom_array[js_operator_typeof(NULL, value)];
    bool is_plain = !object->is_HTMLDDA &&
                    (object->class_id == JS_CLASS_OBJECT || object->class_id == JS_CLASS_ARRAY);
    return rt
        ->atom_array[is_plain ? JS_ATOM_object : js_operator_typeof(rh_running_realm(rt), value)];
}

static rh_step rh_generic_typeof_is(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    JSRuntime *rt = rh_realm_of(slots)->rt;
    const JSValue *name = rh_instruction_data(instruction);
    JSValue result = js_bool((rh_typeof(sp[-1], rt) == name->u.ptr) != instruction->b);
    rh_replace(rt, &sp[-1], &result);
    return RH_STEP_NEXT;
}

static int32_t rh_inherits(const JSObject *object, const JSObject *prototype)
{
    for (; object->shape->proto; object = object->shape->proto) {
        if (object->shape->proto == prototype)
            return true;
    }
    return object->class_id == JS_CLASS_PROXY ? -1 : false;
}

/* What instanceof looks for, if the constructor leaves the test to the standard method. */
static JSObject *rh_instance_prototype(JSObject *constructor)
{
    rh_lookup found;
    /* The method of Function.prototype, which comes with Function, can be neither changed nor
     * removed. */
    const JSFunctionBytecode *code = rh_code_of_closure(constructor);
    if (code && constructor->shape->proto == rh_object_or_null(code->realm->function_proto) &&
        JS_IsObject(code->realm->function_ctor) &&
        !find_own_property1(constructor, JS_ATOM_Symbol_hasInstance))
        return rh_plain_prototype_of(constructor);
    if ((constructor->class_id != JS_CLASS_BYTECODE_FUNCTION &&
         constructor->class_id != JS_CLASS_C_FUNCTION) ||
        !rh_look_up(constructor, JS_ATOM_Symbol_hasInstance, &found) || !found.holder ||
        !rh_is_plain_data(found.entry))
        return NULL;
    JSObject *method = rh_object_or_null(found.property->u.value);
    if (!method || method->class_id != JS_CLASS_C_FUNCTION ||
        method->u.cfunc.c_function.generic != js_function_hasInstance)
        return NULL;
    return rh_plain_prototype_of(constructor);
}

static rh_step rh_generic_instanceof(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    JSRuntime *rt = rh_realm_of(slots)->rt;
    JSObject *constructor = rh_object_or_null(sp[-1]);
    JSObject *object = rh_object_or_null(sp[-2]);
    rh_note_callee(rt, rh_instruction_data(instruction), constructor);
    instruction->seen |= rh_type_bit(sp[-2]);
    JSObject *prototype = constructor ? rh_instance_prototype(constructor) : NULL;
    int32_t answer = !prototype ? -1 : object ? rh_inherits(object, prototype) : false;
    if (answer < 0) {
        if (prototype)
            instruction->seen |= RH_SEEN_SLOW;
        return rh_opcode_instanceof(slots, sp, instruction);
    }
    JSValue result = js_bool(answer);
    rh_replace(rt, &sp[-2], &result);
    rh_release(rt, sp[-1]);
    return RH_STEP_NEXT;
}

/* What the recipes of these instructions have room for. */
static inline uint32_t rh_room_of_literal(const rh_instruction *literal)
{
    return max_uint32((uint32_t)literal->a, JS_PROP_INITIAL_SIZE);
}

static inline uint32_t rh_room_of_closures(const JSFunctionBytecode *b)
{
    return 2u + b->has_prototype;
}

/* Lets code follow the instruction's recipe, with the shape that has just served. Whatever makes
 * that shape unfit takes the leave back. */
static inline void rh_allow_recipe(JSRuntime *rt, rh_instruction *instruction, const JSShape *shape,
                                   uint32_t room)
{
    if ((uint32_t)shape->prop_size <= room && !(instruction->seen & RH_SEEN_SLOW) &&
        !rt->malloc_state.malloc_limit)
        instruction->seen |= RH_SEEN_PLANNED;
}

static rh_step rh_generic_new_object(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    JSContext *ctx = rh_realm_of(slots);
    rh_shape_cache *cache = rh_instruction_data(instruction);
    JSObject *prototype = rh_object_or_null(ctx->class_proto[JS_CLASS_OBJECT]);
    if (!cache->shape)
        cache->shape = rh_empty_shape(ctx, prototype);
    /* A host may have replaced the prototype. */
    JSObject *object = cache->shape && cache->shape->proto == prototype
                           ? rh_new_object(ctx->rt, cache->shape, (uint32_t)instruction->a)
                           : NULL;
    if (!object)
        return rh_opcode_object(slots, sp, instruction);
    /* Making it may have collected, and so have cleared the cache or replaced the prototype. */
    if (cache->shape && cache->shape->proto == rh_object_or_null(ctx->class_proto[JS_CLASS_OBJECT]))
        rh_allow_recipe(ctx->rt, instruction, cache->shape, rh_room_of_literal(instruction));
    sp[0] = rh_object_value(object);
    return RH_STEP_NEXT;
}

/* Shapes grow by half, and the properties need as much room as their shape has. */
static void rh_make_room_in_literal(rh_instruction *literal, int count)
{
    while (literal->a < min_int(count, RH_LARGEST_ROOM))
        literal->a = min_int(max_int(literal->a * 3 / 2, JS_PROP_INITIAL_SIZE), RH_LARGEST_ROOM);
}

static int rh_depth_of_spread_target(const rh_instruction *instruction)
{
    return 1 + (instruction->a & 3);
}

/* Has the literal's next objects made with room for what is spread into them. Of the properties
 * that it names, which are counted in its `b`, only the first few are likely to be new. */
static rh_step rh_generic_spread(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    enum {
        LIKELY_NEW = 2,
        MOST_LEARNED = 13,
    };
    rh_step step = rh_opcode_copy_data_properties(slots, sp, instruction);
    const JSObject *object = step == RH_STEP_NEXT && instruction->b
                                 ? rh_object_or_null(sp[-rh_depth_of_spread_target(instruction)])
                                 : NULL;
    rh_instruction *literal = instruction - instruction->b;
    int32_t room = literal->a;
    if (object && object->shape->prop_count <= MOST_LEARNED)
        rh_make_room_in_literal(literal,
                                object->shape->prop_count + min_int(literal->b, LIKELY_NEW));
    /* A recipe that code already has would have too little room. */
    if (literal->a != room)
        literal->seen = (literal->seen & ~(uint32_t)RH_SEEN_PLANNED) | RH_SEEN_SLOW;
    return step;
}

static rh_step rh_generic_new_array(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    JSValue *elements = sp - instruction->pops;
    JSObject *array = rh_new_array(rh_realm_of(slots), elements, instruction->pops);
    if (!array)
        return rh_opcode_array_from(slots, sp, instruction);
    elements[0] = rh_object_value(array);
    return RH_STEP_NEXT;
}

static rh_step rh_generic_new_closure(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    rh_closure_plan *cache = rh_instruction_data(instruction);
    const JSFunctionBytecode *made = cache->code;
    if (rh_is_plan_current(cache)) {
        sp[0] = rh_new_closure(cache, slots);
        if (JS_IsException(sp[0]))
            return rh_fail_at(slots, sp);
        /* That was at least the second, so code need not count any more. */
        if (JS_IsObject(sp[0]) && rh_is_plan_current(cache))
            rh_allow_recipe(made->realm->rt, instruction, (const JSShape *)cache->shape,
                            rh_room_of_closures(made));
        if (JS_IsObject(sp[0]))
            return RH_STEP_NEXT;
    }
    rh_step step = rh_run_in_engine(slots, sp, instruction);
    JSProperty *name;
    if (step == RH_STEP_NEXT && instruction->b &&
        find_own_property(&name, JS_VALUE_GET_OBJ(sp[0]), JS_ATOM_name))
        set_value(made->realm, &name->u.value,
                  JS_AtomToString(made->realm, rh_first_name_of(cache)));
    if (step == RH_STEP_NEXT && !cache->shape && made->func_kind == JS_FUNC_NORMAL) {
        JSShape *shape = JS_VALUE_GET_OBJ(sp[0])->shape;
        if (shape->is_hashed && shape->prop_count == 2 + made->has_prototype)
            cache->shape = (rh_shape *)js_dup_shape(shape);
    }
    return step;
}

static rh_step rh_generic_with(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    rh_with_cache *cache = rh_instruction_data(instruction);
    JSObject *object = rh_object_or_null(sp[-1]);
    if (object && !cache->shape && object->shape->is_hashed)
        cache->shape = (rh_shape *)js_dup_shape(object->shape);
    if (!object || cache->shape != (rh_shape *)object->shape)
        instruction->seen |= RH_SEEN_SLOW;
    return rh_run_in_engine(slots, sp, instruction);
}
