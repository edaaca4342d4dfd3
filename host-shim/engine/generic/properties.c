/* The inline caches of named properties and globals, and the generic forms that fill them.
 *
 * A cache holds each shared shape that it lists, which keeps the engine from changing it in place.
 * That makes the next add to such a shape copy it, so a site stops learning after a few misses. */

enum {
    RH_MAX_MISSES = 16,
};

/* The references that an access holds: at most two. */
static unsigned rh_held_shapes(const rh_access *access, JSShape *shapes[2])
{
    shapes[0] = (JSShape *)access->shape;
    shapes[1] = access->target;
    return !access->shape || access->owner ? 0 : access->kind == RH_ACCESS_ADD ? 2 : 1;
}

static void rh_make_cache_stale(rh_jit *jit, rh_dependent *dependent)
{
    rh_name_cache *cache = container_of(dependent, rh_name_cache, dependent);
    rh_drop_dependencies(jit, dependent);
    cache->shared.fast_shape = NULL;
    cache->shared.fast_data = 0;
    cache->shared.access_count = 0;
}

static void rh_clear_cache(rh_jit *jit, rh_name_cache *cache)
{
    rh_make_cache_stale(jit, &cache->dependent);
    while (cache->held_count) {
        JSShape *shapes[2];
        unsigned count = rh_held_shapes(&cache->shared.accesses[--cache->held_count], shapes);
        for (unsigned i = 0; i < count; i++)
            js_free_shape(jit->rt, shapes[i]);
    }
}

/* Most sites meet one shape, so room for more is only made at the second. */
static bool rh_make_room_for_access(rh_jit *jit, rh_name_cache *cache)
{
    rh_access *old = cache->shared.accesses;
    if (old && cache->held_count != 1)
        return true;
    rh_access *accesses = rh_allocate(jit, (old ? RH_MAX_ACCESSES : 1) * sizeof(*old));
    if (!accesses)
        return false;
    if (old)
        accesses[0] = old[0];
    rh_deallocate(jit, old);
    cache->shared.accesses = accesses;
    return true;
}

/* Whether the cache will take another access. It may release values, so ask before looking. */
static bool rh_cache_may_learn(rh_jit *jit, rh_name_cache *cache)
{
    if (cache->shared.megamorphic)
        return false;
    if (cache->shared.access_count < cache->held_count)
        rh_clear_cache(jit, cache);
    if (cache->held_count < RH_MAX_ACCESSES && cache->misses++ < RH_MAX_MISSES)
        return true;
    cache->shared.megamorphic = true;
    return false;
}

/* Makes it the one that code tests inline, if it is of that kind. */
static void rh_favor_access(rh_name_cache *cache, const rh_access *access)
{
    if (access->kind != (cache->wants_address ? RH_ACCESS_ADDRESS : RH_ACCESS_OWN))
        return;
    cache->shared.fast_shape = access->shape;
    cache->shared.fast_data = cache->wants_address ? (uintptr_t)access->target : access->offset;
}

static bool rh_add_access(JSContext *ctx, rh_name_cache *cache, const rh_access *access)
{
    rh_property_cache *shared = &cache->shared;
    cache->dependent.on_change = rh_make_cache_stale;
    if (shared->access_count != cache->held_count || cache->held_count == RH_MAX_ACCESSES ||
        !rh_make_room_for_access(ctx->rt->jit.state, cache) ||
        !rh_watch_access(ctx, &cache->dependent, cache, access, NULL))
        return false;
    JSShape *shapes[2];
    for (unsigned i = rh_held_shapes(access, shapes); i > 0; i--)
        js_dup_shape(shapes[i - 1]);
    shared->accesses[cache->held_count++] = *access;
    shared->access_count = cache->held_count;

    bool is_global = cache->opcode == RH_OP_GET_GLOBAL || cache->opcode == RH_OP_PUT_GLOBAL;
    if (!shared->fast_shape && (access->shape || is_global))
        rh_favor_access(cache, access);
    return true;
}

static force_inline const rh_access *rh_find_access(const rh_name_cache *cache,
                                                    const JSShape *shape)
{
    const rh_access *access = cache->shared.accesses;
    for (unsigned count = cache->shared.access_count; count > 0; count--, access++) {
        if (access->shape == (const rh_shape *)shape)
            return access;
    }
    return NULL;
}

static inline JSValue *rh_own_slot(const JSObject *object, const rh_access *access)
{
    return (JSValue *)((char *)object->prop + access->offset);
}

/* The first shape that a site met may never come again, so now and then the present one takes its
 * place. */
static force_inline void rh_count_search(rh_name_cache *cache, const JSObject *object)
{
    const rh_access *access =
        unlikely(++cache->searches == 0) ? rh_find_access(cache, object->shape) : NULL;
    if (access)
        rh_favor_access(cache, access);
}

static const JSValue *rh_find_slot(rh_name_cache *cache, JSObject *object)
{
    rh_count_search(cache, object);
    if (cache->shared.megamorphic) {
        rh_lookup found;
        if (!rh_look_up(object, cache->name, &found))
            return NULL;
        if (!found.holder)
            return &rh_absent;
        return rh_is_plain_data(found.entry) ? &found.property->u.value : NULL;
    }
    const rh_access *access = rh_find_access(cache, object->shape);
    if (!access)
        return NULL;
    if (access->kind == RH_ACCESS_OWN)
        return rh_own_slot(object, access);
    return access->kind == RH_ACCESS_ADDRESS ? access->target : NULL;
}

static JSValue *rh_find_writable_slot(rh_name_cache *cache, JSObject *object)
{
    rh_count_search(cache, object);
    if (cache->shared.megamorphic && !object->is_watched) {
        JSProperty *property;
        JSShapeProperty *entry = find_own_property(&property, object, cache->name);
        return entry && rh_is_plain_writable(entry) ? &property->u.value : NULL;
    }
    const rh_access *access = rh_find_access(cache, object->shape);
    return access && access->kind == RH_ACCESS_OWN ? rh_own_slot(object, access) : NULL;
}

static inline void rh_replace(JSRuntime *rt, JSValue *slot, const JSValue *value)
{
    JSValue old;
    rh_copy_value(&old, slot);
    rh_copy_value(slot, value);
    rh_release(rt, old);
}

/* Takes over the value if it succeeds. */
static inline bool rh_try_replace_own(JSRuntime *rt, JSObject *object, JSAtom name,
                                      const JSValue *value)
{
    JSProperty *property;
    JSShapeProperty *entry = find_own_property(&property, object, name);
    if (!entry || !rh_is_plain_writable(entry) || object->is_watched)
        return false;
    rh_replace(rt, &property->u.value, value);
    return true;
}

/* Takes the place of the receiver, or goes above it. */
static inline rh_step rh_push_loaded(JSRuntime *rt, JSValue *sp, const rh_instruction *instruction,
                                     JSValue value)
{
    if (instruction->pushes == 2)
        sp[0] = value;
    else
        rh_replace(rt, &sp[-1], &value);
    return RH_STEP_NEXT;
}

static bool rh_is_lazy(JSObject *object, JSAtom name)
{
    rh_lookup found;
    return rh_look_up(object, name, &found) && found.holder &&
           (found.entry->flags & JS_PROP_TMASK) == JS_PROP_AUTOINIT;
}

/* Objects of one shape may each have their own getter, so a cache covers one only in an object with
 * a shape of its own. Bundlers make a module's exports such getters. A site gives just the first
 * object that it meets such a shape, since there may be many more like it. */
static void rh_single_out_holder_of_getter(JSContext *ctx, const rh_name_cache *cache,
                                           JSObject *object)
{
    const JSShapeProperty *entry =
        object && cache->misses == 1 ? find_own_property1(object, cache->name) : NULL;
    if (entry && rh_is_accessor(entry) && object->shape->is_hashed && !object->is_exotic)
        (void)RH_QUIETLY(ctx->rt, js_shape_prepare_update(ctx, object, NULL));
}

static bool rh_learn_load(JSContext *ctx, rh_name_cache *cache, JSObject *object)
{
    rh_access access;
    if (!rh_cache_may_learn(ctx->rt->jit.state, cache))
        return false;
    rh_single_out_holder_of_getter(ctx, cache, object);
    return rh_describe_load(ctx, object, cache->name, &access) &&
           rh_add_access(ctx, cache, &access);
}

static no_inline rh_step rh_miss_load(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    JSContext *ctx = rh_realm_of(slots);
    rh_name_cache *cache = rh_instruction_data(instruction);
    JSObject *object = rh_object_or_null(sp[-1]);
    JSObject *first = object ? object : rh_object_or_null(JS_GetPrototypePrimitive(ctx, sp[-1]));
    /* Once the engine has made a lazy property, the next miss can cache it. */
    if (first && !rh_is_lazy(first, cache->name)) {
        bool is_cached = (object || JS_IsString(sp[-1])) && rh_learn_load(ctx, cache, object);
        if (!is_cached && !(object && rh_find_slot(cache, object)))
            instruction->seen |= RH_SEEN_SLOW;
    }
    return rh_run_in_engine(slots, sp, instruction);
}

static JSValue rh_call_accessor(JSContext *ctx, const rh_access *access, JSValueConst receiver,
                                int argc, JSValueConst *argv)
{
    /* The function may remove its own property. */
    return JS_CallFree(ctx, js_dup(rh_object_value(access->target)), receiver, argc, argv);
}

static rh_step rh_generic_get_field(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    JSContext *ctx = rh_realm_of(slots);
    rh_name_cache *cache = rh_instruction_data(instruction);
    JSObject *object = rh_object_or_null(sp[-1]);
    instruction->seen |= rh_type_bit(sp[-1]);
    const JSValue *slot = object ? rh_find_slot(cache, object) : NULL;
    if (slot)
        return rh_push_loaded(ctx->rt, sp, instruction, js_dup(*slot));
    const rh_access *access =
        object || JS_IsString(sp[-1]) ? rh_find_access(cache, object ? object->shape : NULL) : NULL;
    if (access && access->kind == RH_ACCESS_ADDRESS)
        return rh_push_loaded(ctx->rt, sp, instruction, js_dup(*(JSValue *)access->target));
    /* Such a site has nothing left to learn or to note. */
    if (!access && cache->shared.megamorphic && (instruction->seen & RH_SEEN_SLOW))
        return rh_run_in_engine(slots, sp, instruction);
    if (!access || access->kind != RH_ACCESS_GETTER)
        return rh_miss_load(slots, sp, instruction);
    if (cache->shared.megamorphic)
        instruction->seen |= RH_SEEN_SLOW;
    JSValue value = rh_call_accessor(ctx, access, sp[-1], 0, NULL);
    if (JS_IsException(value))
        return rh_fail_at(slots, sp);
    return rh_push_loaded(ctx->rt, sp, instruction, value);
}

/* Takes over the value if it succeeds. */
static inline bool rh_try_add(JSRuntime *rt, JSObject *object, const rh_access *access,
                              const JSValue *value)
{
    JSShape *shape = access->target;
    if (!object->extensible || ((int8_t)js_rc(object->prop)->block_size_idx < access->capacity &&
                                !rh_grow_properties(rt, object, shape)))
        return false;
    rh_copy_value(rh_own_slot(object, access), value);
    JS_REF_COUNT(object->shape)--; /* the cache still holds it */
    object->shape = js_dup_shape(shape);
    return true;
}

/* Lets the engine add the property, and caches the step that it took. */
static rh_step rh_learn_add(JSValue *slots, JSValue *sp, rh_instruction *instruction,
                            rh_access *access)
{
    JSContext *ctx = rh_realm_of(slots);
    JSValue receiver = js_dup(sp[-instruction->pops]);
    JSShape *before = js_dup_shape((JSShape *)access->shape);
    rh_step step = rh_run_in_engine(slots, sp, instruction);
    JSShape *after = JS_VALUE_GET_OBJ(receiver)->shape;
    access->target = after;
    access->capacity = (uint8_t)rh_capacity_for(after);
    access->room = (uint16_t)min_int(after->prop_size, UINT16_MAX);
    if (step != RH_STEP_NEXT || !after->is_hashed || after->prop_count != before->prop_count + 1 ||
        !rh_add_access(ctx, rh_instruction_data(instruction), access))
        instruction->seen |= RH_SEEN_SLOW;
    js_free_shape(ctx->rt, before);
    JS_FreeValue(ctx, receiver);
    return step;
}

/* An object that gets properties by computed keys is likely to get several, so when its room runs
 * out it skips a step of growing. Without the memory, or under a limit, it does not. */
static force_inline void rh_make_room_ahead(JSRuntime *rt, JSObject *object)
{
    enum {
        FEWEST = 6,
        MOST = 28,
    };
    int size = object->shape->prop_size;
    if (object->shape->prop_count < size || rt->malloc_state.malloc_limit)
        return;
    int needed = max_int(size * 3 / 2, size + 1);
    int room = max_int(needed * 3 / 2, FEWEST);
    if (room > MOST || js_rc(object->prop)->block_size_idx >= rh_capacity_of_room((size_t)needed))
        return;
    JSProperty *properties = rh_take_block(rt, (size_t)room * sizeof(JSProperty));
    if (!properties)
        return;
    for (int i = 0; i < size; i++)
        rh_copy_value(&properties[i].u.value, &object->prop[i].u.value);
    rh_give_back_block(rt, object->prop);
    object->prop = properties;
}

/* Assigns to a plain object's data property, or adds one. Takes over the value if it succeeds. */
static bool rh_try_store(JSContext *ctx, JSObject *object, JSAtom name, const JSValue *value)
{
    rh_lookup found;
    if (object->is_exotic || object->is_watched || !rh_look_up(object, name, &found) ||
        (found.holder && !rh_is_plain_writable(found.entry)))
        return false;
    if (found.holder == object) {
        rh_replace(ctx->rt, &found.property->u.value, value);
        return true;
    }
    if (!object->extensible)
        return false;
    rh_make_room_ahead(ctx->rt, object);
    JSProperty *added = RH_QUIETLY(ctx->rt, add_property(ctx, object, name, JS_PROP_C_W_E));
    if (added)
        rh_copy_value(&added->u.value, value);
    return added;
}

static no_inline rh_step rh_miss_store(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    JSContext *ctx = rh_realm_of(slots);
    rh_name_cache *cache = rh_instruction_data(instruction);
    JSObject *object = rh_object_or_null(sp[-2]);
    bool defines = instruction->opcode == RH_OP_DEFINE_FIELD;
    rh_access access;
    bool is_described = object && rh_cache_may_learn(ctx->rt->jit.state, cache) &&
                        rh_describe_store(object, cache->name, defines, &access);
    if (is_described && access.kind == RH_ACCESS_ADD)
        return rh_learn_add(slots, sp, instruction, &access);
    if (!(is_described && rh_add_access(ctx, cache, &access)) &&
        (defines || !object || !rh_find_writable_slot(cache, object)))
        instruction->seen |= RH_SEEN_SLOW;
    if (object && !defines && cache->shared.megamorphic &&
        !rh_may_be_number(ctx->rt, cache->name) &&
        rh_try_store(ctx, object, cache->name, &sp[-1])) {
        rh_release(ctx->rt, rh_object_value(object));
        return RH_STEP_NEXT;
    }
    return rh_run_in_engine(slots, sp, instruction);
}

static rh_step rh_generic_put_field(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    JSContext *ctx = rh_realm_of(slots);
    rh_name_cache *cache = rh_instruction_data(instruction);
    JSObject *object = rh_object_or_null(sp[-2]);
    const rh_access *access = object ? rh_find_access(cache, object->shape) : NULL;
    instruction->seen |= rh_type_bit(sp[-2]);
    if (!access)
        return rh_miss_store(slots, sp, instruction);
    if (access->kind == RH_ACCESS_OWN) {
        rh_replace(ctx->rt, rh_own_slot(object, access), &sp[-1]);
    } else if (access->kind == RH_ACCESS_SETTER) {
        JSValue result = rh_call_accessor(ctx, access, sp[-2], 1, vc(sp - 1));
        if (JS_IsException(result))
            return rh_fail_at(slots, sp);
        rh_release(ctx->rt, result);
        rh_release(ctx->rt, sp[-1]);
    } else if (!rh_try_add(ctx->rt, object, access, &sp[-1])) {
        instruction->seen |= RH_SEEN_SLOW;
        return rh_run_in_engine(slots, sp, instruction);
    }
    if (!instruction->pushes)
        rh_release(ctx->rt, rh_object_value(object));
    return RH_STEP_NEXT;
}

static no_inline rh_step rh_miss_global(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    JSContext *ctx = rh_realm_of(slots);
    rh_name_cache *cache = rh_instruction_data(instruction);
    bool is_store = instruction->opcode == RH_OP_PUT_GLOBAL;
    rh_access access;
    /* A store that runs once is an initialization, after which the global may count as constant. */
    bool is_first = !cache->misses;
    cache->misses = 1;
    cache->held_count = 0;
    if (!(is_store && is_first) &&
        !(rh_describe_global(ctx, cache->name, is_store, &access) &&
          rh_add_access(ctx, cache, &access)) &&
        !is_first)
        instruction->seen |= RH_SEEN_SLOW;
    return rh_run_in_engine(slots, sp, instruction);
}

static rh_step rh_generic_global(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    const rh_property_cache *cache = rh_instruction_data(instruction);
    JSValue *slot = (JSValue *)cache->fast_data;
    if (!slot)
        return rh_miss_global(slots, sp, instruction);
    if (instruction->pushes)
        sp[0] = js_dup(*slot);
    else
        rh_replace(rh_realm_of(slots)->rt, slot, &sp[-1]);
    return RH_STEP_NEXT;
}
