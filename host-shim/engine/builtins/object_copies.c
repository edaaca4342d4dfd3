/* Copies, lists and freezes the properties of ordinary objects, a shape at a time. */

enum {
    RH_MOST_COPIED_PROPERTIES = 64,
};

/* The shared shape with these names and flags, if an object has it now. It is not held. */
static JSShape *rh_find_shape(JSRuntime *rt, JSObject *prototype, const JSShapeProperty *entries,
                              int count)
{
    uint32_t hash = shape_initial_hash(prototype);
    for (int i = 0; i < count; i++)
        hash = shape_hash(shape_hash(hash, entries[i].atom), entries[i].flags);
    JSShape *shape = rt->shape_hash[get_shape_hash(hash, rt->shape_hash_bits)];
    for (; shape; shape = shape->shape_hash_next) {
        if (shape->hash != hash || shape->proto != prototype || shape->prop_count != count)
            continue;
        const JSShapeProperty *known = get_shape_prop(shape);
        int i = 0;
        while (i < count && known[i].atom == entries[i].atom && known[i].flags == entries[i].flags)
            i++;
        if (i == count)
            break;
    }
    return shape;
}

/* For an object that is not watched, and a shape with the same prototype and at least the same
 * names. The caller fills any new properties. Throws nothing if there is no memory. */
static bool rh_try_change_shape(JSRuntime *rt, JSObject *object, JSShape *shape)
{
    JSShape *old = object->shape;
    if (shape->prop_size > old->prop_size && !rh_grow_properties(rt, object, shape))
        return false;
    object->shape = js_dup_shape(shape);
    js_free_shape(rt, old);
    return true;
}

static force_inline JSObject *rh_reshapable_object(JSValueConst value)
{
    JSObject *object = rh_object_or_null(value);
    return object && object->class_id == JS_CLASS_OBJECT && object->shape->is_hashed &&
                   object->shape->prop_count <= RH_MOST_COPIED_PROPERTIES
               ? object
               : NULL;
}

/* An array, such as the result of a match, takes any name that is no index as an object does. */
static force_inline JSObject *rh_target_of_copy(JSValueConst value)
{
    JSObject *array = rh_whole_array(value);
    return array && array->shape->is_hashed && array->shape->prop_count <= RH_MOST_COPIED_PROPERTIES
               ? array
               : rh_reshapable_object(value);
}

/* A copy that is known to run no script and to meet no error. */
typedef struct rh_copy_plan {
    int count;
    int final_count; /* of the target's properties */
    JSShapeProperty final_entries[2 * RH_MOST_COPIED_PROPERTIES];
    struct {
        uint8_t from;
        uint8_t to;
    } slots[RH_MOST_COPIED_PROPERTIES];
} rh_copy_plan;

/* Returns the slot of the target that gets the property, or -1 if the engine must do it. */
static force_inline int rh_plan_slot(rh_copy_plan *plan, JSObject *target, JSAtom name,
                                     bool assigns)
{
    const JSShapeProperty *own = find_own_property1(target, name);
    if (own) {
        bool is_plain = assigns ? rh_is_plain_writable(own) : own->flags == JS_PROP_C_W_E;
        return is_plain ? (int)(own - get_shape_prop(target->shape)) : -1;
    }
    for (JSObject *object = assigns ? target->shape->proto : NULL; object;
         object = object->shape->proto) {
        const JSShapeProperty *inherited = find_own_property1(object, name);
        if ((object->is_exotic && object->class_id != JS_CLASS_ARRAY) ||
            (inherited && !rh_is_plain_writable(inherited)))
            return -1;
    }
    plan->final_entries[plan->final_count] =
        (JSShapeProperty){.atom = name, .flags = JS_PROP_C_W_E};
    return plan->final_count++;
}

static bool rh_plan_copy(JSContext *ctx, rh_copy_plan *plan, JSObject *target, JSObject *source,
                         JSObject *excluded, bool assigns)
{
    JSRuntime *rt = ctx->rt;
    plan->count = 0;
    plan->final_count = target->shape->prop_count;
    for (int i = 0; i < plan->final_count; i++)
        plan->final_entries[i] = get_shape_prop(target->shape)[i];
    const JSShapeProperty *entries = get_shape_prop(source->shape);
    for (int i = 0; i < source->shape->prop_count; i++) {
        JSAtom name = entries[i].atom;
        if (name == JS_ATOM_NULL || !(entries[i].flags & JS_PROP_ENUMERABLE))
            continue;
        if (!rh_is_plain_data(&entries[i]) || rh_may_be_index(rt, name))
            return false;
        /* Symbols are copied after all strings. */
        if (rt->atom_array[name]->atom_type != JS_ATOM_TYPE_STRING) {
            if (JS_AtomGetKind(ctx, name) != JS_ATOM_KIND_PRIVATE)
                return false;
            continue;
        }
        if (excluded && find_own_property1(excluded, name))
            continue;
        int slot = rh_plan_slot(plan, target, name, assigns);
        if (slot < 0)
            return false;
        plan->slots[plan->count].from = (uint8_t)i;
        plan->slots[plan->count++].to = (uint8_t)slot;
    }
    return true;
}

/* For `{ ...source }`. If all that the source has is copied as it is, the copy can share its shape.
 */
static force_inline bool rh_try_clone(JSRuntime *rt, JSObject *target, const JSObject *source)
{
    JSShape *shape = source->shape;
    const JSShapeProperty *entries = get_shape_prop(shape);
    if (target->shape->prop_count || !shape->is_hashed || shape->proto != target->shape->proto)
        return false;
    for (int i = 0; i < shape->prop_count; i++) {
        if (entries[i].flags != JS_PROP_C_W_E || __JS_AtomIsTaggedInt(entries[i].atom) ||
            rt->atom_array[entries[i].atom]->atom_type != JS_ATOM_TYPE_STRING)
            return false;
    }
    if (!rh_try_change_shape(rt, target, shape))
        return false;
    rh_retain_values(&target->prop->u.value, &source->prop->u.value, (uint32_t)shape->prop_count);
    return true;
}

/* For spread, rest and Object.assign. */
static int JS_CopyDataProperties(JSContext *ctx, JSValue to, JSValue from, JSValue exclusions,
                                 bool assigns)
{
    JSRuntime *rt = ctx->rt;
    JSObject *target = rh_target_of_copy(to);
    JSObject *source = rh_object_or_null(from);
    JSObject *excluded = rh_object_or_null(exclusions);
    if (target && target->extensible && source && !source->is_exotic && !excluded && !assigns &&
        rh_try_clone(rt, target, source))
        return 0;
    rh_copy_plan plan;
    if (!target || !target->extensible || !source || source->is_exotic ||
        source->shape->prop_count > RH_MOST_COPIED_PROPERTIES ||
        (excluded && excluded->is_exotic) ||
        !rh_plan_copy(ctx, &plan, target, source, excluded, assigns))
        return stock_JS_CopyDataProperties(ctx, to, from, exclusions, assigns);
    int old_count = target->shape->prop_count;
    JSShape *shape = rh_find_shape(rt, target->shape->proto, plan.final_entries, plan.final_count);
    bool has_final_shape = shape && rh_try_change_shape(rt, target, shape);
    /* Releasing a value can run a host's finalizer, so that comes last. */
    JSValue replaced[RH_MOST_COPIED_PROPERTIES];
    int replaced_count = 0;
    int copied = 0;
    /* In the source's order, so that running out of memory leaves a part of the copy. */
    for (; copied < plan.count; copied++) {
        int slot = plan.slots[copied].to;
        if (slot < old_count)
            rh_copy_value(&replaced[replaced_count++], &target->prop[slot].u.value);
        else if (!has_final_shape &&
                 !add_property(ctx, target, plan.final_entries[slot].atom, JS_PROP_C_W_E))
            break;
        rh_retain_values(&target->prop[slot].u.value,
                         &source->prop[plan.slots[copied].from].u.value, 1);
    }
    for (int i = 0; i < replaced_count; i++)
        rh_release(rt, replaced[i]);
    return copied == plan.count ? 0 : -1;
}

/* How many values Object.values gives, or 0 if the engine must list them. */
static uint32_t rh_count_plain_values(JSRuntime *rt, const JSObject *object)
{
    const JSShapeProperty *entries = get_shape_prop(object->shape);
    uint32_t count = 0;
    for (int i = 0; i < object->shape->prop_count; i++) {
        if (entries[i].atom == JS_ATOM_NULL)
            continue;
        if (!rh_is_plain_data(&entries[i]) || rh_may_be_index(rt, entries[i].atom))
            return 0;
        count += rh_is_listed_key(rt, &entries[i], JS_GPN_ENUM_ONLY);
    }
    return count;
}

/* Takes over a block of keys and values in turn. */
static JSValue rh_pair_up(JSContext *ctx, JSValue *flat, uint32_t count)
{
    JSObject *pairs = rh_new_unfilled_array(ctx->rt, ctx->array_shape, count, count);
    uint32_t done = 0;
    for (; pairs && done < count; done++) {
        JSObject *pair = rh_new_array(ctx, flat + 2 * (size_t)done, 2);
        if (!pair)
            break;
        pairs->u.array.u.values[pairs->u.array.count++] = rh_object_value(pair);
    }
    for (uint32_t i = 2 * done; i < 2 * count; i++)
        rh_release(ctx->rt, flat[i]);
    js_free_rt(ctx->rt, flat);
    if (done == count)
        return rh_object_value(pairs);
    if (pairs)
        rh_release(ctx->rt, rh_object_value(pairs));
    return JS_ThrowOutOfMemory(ctx);
}

/* For Object.values and Object.entries. */
static JSValue JS_GetOwnPropertyNames2(JSContext *ctx, JSValueConst source, int flags, int kind)
{
    JSRuntime *rt = ctx->rt;
    const JSObject *object = rh_object_or_null(source);
    bool is_plain = kind != JS_ITERATOR_KIND_KEY && object && !object->is_exotic &&
                    flags == (JS_GPN_ENUM_ONLY | JS_GPN_STRING_MASK);
    uint32_t count = is_plain ? rh_count_plain_values(rt, object) : 0;
    if (!count)
        return stock_JS_GetOwnPropertyNames2(ctx, source, flags, kind);
    bool has_keys = kind == JS_ITERATOR_KIND_KEY_AND_VALUE;
    JSValue *values = rh_allocate_values(ctx, count << has_keys);
    if (!values)
        return JS_EXCEPTION;
    const JSShapeProperty *entries = get_shape_prop(object->shape);
    JSValue *next = values;
    for (int i = 0; i < object->shape->prop_count; i++) {
        if (!rh_is_listed_key(rt, &entries[i], flags))
            continue;
        if (has_keys)
            *next++ = js_dup(rh_string_value(rt->atom_array[entries[i].atom]));
        rh_retain_values(next++, &object->prop[i].u.value, 1);
    }
    return has_keys ? rh_pair_up(ctx, values, count) : rh_array_around(ctx, values, count);
}

/* Returns a new reference, or NULL. */
static JSShape *rh_shape_with_flags(JSContext *ctx, JSShape *model, const JSShapeProperty *entries)
{
    JSShape *shape = rh_find_shape(ctx->rt, model->proto, entries, model->prop_count);
    if (shape)
        return js_dup_shape(shape);
    shape = RH_QUIETLY(ctx->rt, js_clone_shape(ctx, model));
    if (!shape)
        return NULL;
    shape->hash = shape_initial_hash(shape->proto);
    for (int i = 0; i < shape->prop_count; i++) {
        get_shape_prop(shape)[i].flags = entries[i].flags;
        shape->hash = shape_hash(shape_hash(shape->hash, entries[i].atom), entries[i].flags);
    }
    shape->is_hashed = true;
    js_shape_hash_link(ctx->rt, shape);
    return shape;
}

/* The engine gives each frozen object a shape of its own, which no inline cache could cover. */
static JSValue js_object_seal(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv,
                              int freezes)
{
    if (freezes && rh_try_freeze_array(ctx, argv[0]))
        return js_dup(argv[0]);
    JSObject *object = rh_reshapable_object(argv[0]);
    JSShapeProperty entries[RH_MOST_COPIED_PROPERTIES];
    unsigned lost = JS_PROP_CONFIGURABLE | (freezes ? JS_PROP_WRITABLE : 0);
    if (!object)
        return stock_js_object_seal(ctx, receiver, argc, argv, freezes);
    for (int i = 0; i < object->shape->prop_count; i++) {
        entries[i] = get_shape_prop(object->shape)[i];
        if (!rh_is_plain_data(&entries[i]))
            return stock_js_object_seal(ctx, receiver, argc, argv, freezes);
        if (JS_AtomGetKind(ctx, entries[i].atom) != JS_ATOM_KIND_PRIVATE)
            entries[i].flags &= ~lost;
    }
    JSShape *shape = rh_shape_with_flags(ctx, object->shape, entries);
    bool is_done = shape && rh_try_change_shape(ctx->rt, object, shape);
    js_free_shape_null(ctx->rt, shape);
    if (!is_done)
        return stock_js_object_seal(ctx, receiver, argc, argv, freezes);
    object->extensible = false;
    return js_dup(argv[0]);
}

static JSAtom JS_ValueToAtomInternal(JSContext *ctx, JSValueConst key, int flags)
{
    JSString *text = rh_flat_or_null(key);
    return text && text->atom_type == JS_ATOM_TYPE_STRING && text->len &&
                   !is_num(string_get(text, 0))
               ? JS_DupAtom(ctx, rh_name_of_key(ctx->rt, key))
               : stock_JS_ValueToAtomInternal(ctx, key, flags);
}
