/* Element accesses whose key is always the same string or symbol, as in `this[kState]`. Such a site
 * fills the cache of a named property, so that optimized code can treat it as one. The first case
 * that the cache cannot cover, such as another key, ends that for good. */

enum {
    /* An element instruction's `b`. With either, its data is a name cache. */
    RH_KEY_MAY_BE_FIXED = 1,
    RH_KEY_HAS_VARIED = 2,
};

static bool rh_is_element_access(const rh_instruction *instruction)
{
    return instruction->opcode == RH_OP_GET_ELEMENT || instruction->opcode == RH_OP_PUT_ELEMENT;
}

static bool rh_has_key_cache(const rh_instruction *instruction)
{
    return rh_is_element_access(instruction) && instruction->b;
}

/* What has failed or been slow so far says nothing about the site as an element access. */
static no_inline void rh_stop_caching_key(JSRuntime *rt, rh_instruction *instruction)
{
    instruction->a = 0;
    instruction->b = RH_KEY_HAS_VARIED;
    instruction->seen &= ~(uint32_t)(RH_SEEN_SLOW | RH_SEEN_FAILED | RH_SEEN_FAILED_AGAIN);
    rh_clear_cache(rt->jit.state, rh_instruction_data(instruction));
}

/* The receiver, if the cache is for this key or has now become so. Otherwise NULL.
 *
 * The cache does not hold its name. If that dies and its number is used again, what the cache says
 * of the old name is true of the new one, since shapes and watched facts go by the number too. */
static force_inline JSObject *rh_receiver_of_fixed_key(JSRuntime *rt, rh_instruction *instruction,
                                                       const JSValue *operands)
{
    rh_name_cache *cache = rh_instruction_data(instruction);
    JSObject *object = rh_object_or_null(operands[0]);
    JSAtom name = object ? rh_name_of_key(rt, operands[1]) : JS_ATOM_NULL;
    if (name == JS_ATOM_NULL || rh_may_be_number(rt, name) || (instruction->seen & RH_SEEN_SLOW))
        return NULL;
    if (cache->name == JS_ATOM_NULL) {
        cache->name = name;
        instruction->a = (int32_t)name;
    }
    return name == cache->name ? object : NULL;
}

/* Accessors are not covered, since no exit could resume in one. */
static bool rh_learn_keyed_load(JSContext *ctx, rh_name_cache *cache, JSObject *object)
{
    rh_access access;
    /* Once the engine has made a lazy property, the next miss can cache it. */
    return rh_is_lazy(object, cache->name) ||
           (rh_cache_may_learn(ctx->rt->jit.state, cache) &&
            rh_describe_load(ctx, object, cache->name, &access) &&
            access.kind != RH_ACCESS_GETTER && rh_add_access(ctx, cache, &access));
}

static no_inline rh_step rh_get_by_fixed_key(JSValue *slots, JSValue *sp,
                                             rh_instruction *instruction)
{
    JSContext *ctx = rh_realm_of(slots);
    rh_name_cache *cache = rh_instruction_data(instruction);
    JSObject *object = rh_receiver_of_fixed_key(ctx->rt, instruction, sp - 2);
    const JSValue *slot = object ? rh_find_slot(cache, object) : NULL;
    if (slot) {
        JSValue value = js_dup(*slot);
        rh_release(ctx->rt, sp[-1]);
        return rh_push_loaded(ctx->rt, sp - 1, instruction, value);
    }
    if (!object || !rh_learn_keyed_load(ctx, cache, object))
        rh_stop_caching_key(ctx->rt, instruction);
    return rh_generic_get_element(slots, sp, instruction);
}

static no_inline rh_step rh_miss_keyed_store(JSValue *slots, JSValue *sp,
                                             rh_instruction *instruction, JSObject *object)
{
    JSContext *ctx = rh_realm_of(slots);
    rh_name_cache *cache = rh_instruction_data(instruction);
    rh_access access;
    bool is_described = object && rh_cache_may_learn(ctx->rt->jit.state, cache) &&
                        rh_describe_store(object, cache->name, false, &access);
    if (is_described && access.kind == RH_ACCESS_ADD) {
        rh_note_element(instruction, sp[-3], &sp[-2]);
        return rh_learn_add(slots, sp, instruction, &access);
    }
    if (!is_described || access.kind == RH_ACCESS_SETTER || !rh_add_access(ctx, cache, &access))
        rh_stop_caching_key(ctx->rt, instruction);
    return rh_generic_put_element(slots, sp, instruction);
}

static no_inline rh_step rh_put_by_fixed_key(JSValue *slots, JSValue *sp,
                                             rh_instruction *instruction)
{
    JSRuntime *rt = rh_realm_of(slots)->rt;
    JSObject *object = rh_receiver_of_fixed_key(rt, instruction, sp - 3);
    const rh_access *access =
        object ? rh_find_access(rh_instruction_data(instruction), object->shape) : NULL;
    if (!access)
        return rh_miss_keyed_store(slots, sp, instruction, object);
    if (access->kind == RH_ACCESS_OWN)
        rh_replace(rt, rh_own_slot(object, access), &sp[-1]);
    else if (!rh_try_add(rt, object, access, &sp[-1]))
        return rh_miss_keyed_store(slots, sp, instruction, NULL);
    rh_release(rt, sp[-2]);
    rh_release(rt, sp[-3]);
    return RH_STEP_NEXT;
}

static rh_step rh_generic_get_keyed(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    return instruction->b == RH_KEY_MAY_BE_FIXED ? rh_get_by_fixed_key(slots, sp, instruction)
                                                 : rh_generic_get_element(slots, sp, instruction);
}

static rh_step rh_generic_put_keyed(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    return instruction->b == RH_KEY_MAY_BE_FIXED ? rh_put_by_fixed_key(slots, sp, instruction)
                                                 : rh_generic_put_element(slots, sp, instruction);
}
