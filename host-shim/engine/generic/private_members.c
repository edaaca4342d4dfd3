/* Private fields and methods. The engine keeps a field under a private symbol, and marks an object
 * that has a class's methods with a property named by that class's brand. Each evaluation of a
 * class makes new names, so a cache takes the first that it meets, and keeps it while it lists an
 * access. */

_Static_assert(RH_OP_ADD_BRAND - RH_OP_GET_PRIVATE == 4, "the private accesses are a range");

static bool rh_is_private_access(const rh_instruction *instruction)
{
    return instruction->opcode >= RH_OP_GET_PRIVATE && instruction->opcode <= RH_OP_ADD_BRAND;
}

static inline bool rh_uses_brand(const rh_instruction *instruction)
{
    return instruction->opcode >= RH_OP_CHECK_BRAND;
}

/* The access to a public property that is cached alike. */
static inline uint8_t rh_public_opcode(const rh_instruction *instruction)
{
    if (instruction->opcode == RH_OP_DEFINE_PRIVATE || instruction->opcode == RH_OP_ADD_BRAND)
        return RH_OP_DEFINE_FIELD;
    return instruction->opcode == RH_OP_PUT_PRIVATE ? RH_OP_PUT_FIELD : RH_OP_GET_FIELD;
}

/* JS_ATOM_NULL if the engine has to make the name, or would throw. */
static force_inline JSAtom rh_private_name(JSRuntime *rt, const rh_instruction *instruction,
                                           JSValueConst key)
{
    if (rh_uses_brand(instruction)) {
        JSObject *home = rh_object_or_null(key);
        if (home && instruction->opcode == RH_OP_CHECK_BRAND)
            home = js_class_has_bytecode(home->class_id) ? home->u.func.home_object : NULL;
        JSProperty *brand;
        if (!home || !find_own_property(&brand, home, JS_ATOM_Private_brand))
            return JS_ATOM_NULL;
        key = brand->u.value;
    }
    if (!JS_IsSymbol(key))
        return JS_ATOM_NULL;
    JSString *symbol = JS_VALUE_GET_STRING(key);
    return js_get_atom_index(rt, symbol);
}

/* Whether the cache is for this name, or has now become so. */
static bool rh_adopt_private_name(rh_jit *jit, rh_instruction *instruction, JSAtom name)
{
    rh_name_cache *cache = rh_instruction_data(instruction);
    if ((cache->shared.access_count && cache->name != name) || !rh_cache_may_learn(jit, cache))
        return false;
    cache->name = name;
    instruction->a = (int32_t)name;
    return true;
}

static no_inline rh_step rh_miss_private(JSValue *slots, JSValue *sp, rh_instruction *instruction,
                                         JSAtom name)
{
    JSContext *ctx = rh_realm_of(slots);
    rh_name_cache *cache = rh_instruction_data(instruction);
    JSObject *object = rh_object_or_null(sp[-instruction->pops]);
    bool defines = cache->opcode == RH_OP_DEFINE_FIELD;
    /* The first object of a class has yet to make the brand. */
    if (object && name == JS_ATOM_NULL)
        return rh_run_in_engine(slots, sp, instruction);
    rh_access access;
    /* A definition is described as an add just if the name is not there. */
    if (object && rh_adopt_private_name(ctx->rt->jit.state, instruction, name) &&
        rh_describe_store(object, name, true, &access) &&
        (access.kind == RH_ACCESS_ADD) == defines) {
        if (defines)
            return rh_learn_add(slots, sp, instruction, &access);
        if (rh_add_access(ctx, cache, &access))
            return rh_run_in_engine(slots, sp, instruction);
    }
    instruction->seen |= RH_SEEN_SLOW;
    return rh_run_in_engine(slots, sp, instruction);
}

static rh_step rh_generic_private(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    JSRuntime *rt = rh_realm_of(slots)->rt;
    const rh_name_cache *cache = rh_instruction_data(instruction);
    JSValue *receiver = sp - instruction->pops;
    JSValue *key = instruction->opcode == RH_OP_DEFINE_PRIVATE ? sp - 2 : sp - 1;
    JSObject *object = rh_object_or_null(*receiver);
    JSAtom name = rh_private_name(rt, instruction, *key);
    const rh_access *access =
        object && name == cache->name ? rh_find_access(cache, object->shape) : NULL;
    instruction->seen |= rh_type_bit(*receiver);
    if (!access)
        return rh_miss_private(slots, sp, instruction, name);
    if (instruction->opcode == RH_OP_CHECK_BRAND)
        return RH_STEP_NEXT;
    if (instruction->opcode == RH_OP_GET_PRIVATE) {
        JSValue value = js_dup(*rh_own_slot(object, access));
        rh_replace(rt, receiver, &value);
    } else if (instruction->opcode == RH_OP_PUT_PRIVATE) {
        rh_replace(rt, rh_own_slot(object, access), &sp[-2]);
    } else if (!rh_try_add(rt, object, access, rh_uses_brand(instruction) ? &rh_absent : &sp[-1])) {
        instruction->seen |= RH_SEEN_SLOW;
        return rh_run_in_engine(slots, sp, instruction);
    }
    rh_release(rt, *key);
    if (!instruction->pushes)
        rh_release(rt, *receiver);
    return RH_STEP_NEXT;
}

/* Code may have taken the field of a watched object for constant. */
static int JS_SetPrivateField(JSContext *ctx, JSValueConst receiver, JSValueConst key,
                              JSValue value)
{
    JSObject *object = rh_object_or_null(receiver);
    if (object && JS_IsSymbol(key))
        RH_VALUE_WILL_CHANGE(ctx->rt, object, js_symbol_to_atom(ctx, key));
    return stock_JS_SetPrivateField(ctx, receiver, key, value);
}
