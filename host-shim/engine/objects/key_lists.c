/* The keys that a for-in visits, as a list that all objects of one shape share.
 *
 * A list is an object that script never sees, whose elements are the keys. If those are just the
 * first properties of a shared shape, the list has that shape itself. Any object of the list's
 * shape then has all the keys, each at its place in the list. Otherwise the list has the shape of
 * cursors (see generic/enumeration.c), which no object of script's has.
 *
 * Warm code keeps lists in a table until the next full collection, or until the names of one of
 * their prototypes change. */

enum {
    RH_KEY_LIST_BITS = 8,
    RH_MOST_KEYS_KEPT = 4096,
};

typedef struct rh_kept_keys {
    const JSShape *shape; /* NULL once the list is out of date */
    JSObject *list;
    JSShape *held_shape;
    const JSShape *candidate; /* the last that missed here, which may be gone */
    rh_dependent dependent;
} rh_kept_keys;

/* Three plain properties, and no prototype. NULL if there is no memory. */
static no_inline JSShape *rh_make_cursor_shape(JSContext *ctx)
{
    static const JSAtom names[] = {JS_ATOM_source, JS_ATOM_value, JS_ATOM_index};
    JSShape *shape = rh_empty_shape(ctx, NULL);
    for (size_t i = 0; i < countof(names); i++)
        shape = rh_shape_with(ctx, shape, names[i], JS_PROP_C_W_E);
    ctx->jit.templates[RH_TEMPLATE_CURSOR] = shape ? rh_twin_of_shape(ctx, shape) : NULL;
    js_free_shape_null(ctx->rt, shape);
    return ctx->jit.templates[RH_TEMPLATE_CURSOR];
}

static inline JSShape *rh_cursor_shape(JSContext *ctx)
{
    JSShape *shape = ctx->jit.templates[RH_TEMPLATE_CURSOR];
    return likely(shape) ? shape : rh_make_cursor_shape(ctx);
}

/* A deleted entry has no flags. */
static inline bool rh_is_enumerable_name(const JSRuntime *rt, const JSShapeProperty *entry)
{
    return (entry->flags & JS_PROP_ENUMERABLE) &&
           (__JS_AtomIsTaggedInt(entry->atom) ||
            rt->atom_array[entry->atom]->atom_type == JS_ATOM_TYPE_STRING);
}

static bool rh_is_shadowed(JSObject *object, const JSObject *holder, JSAtom name)
{
    while (object != holder && !find_own_property1(object, name))
        object = object->shape->proto;
    return object != holder;
}

/* Counts the keys, and stores them too if there is a place. Returns -1 if only the engine can list
 * them: an exotic object has keys that are in no shape, and indices come before other keys. */
static int64_t rh_gather_keys(JSRuntime *rt, JSObject *object, JSValue *keys)
{
    enum {
        LONGEST_CHAIN = 32, /* since each inherited key is looked for in all that come before */
    };
    int64_t count = 0;
    int depth = 0;
    for (const JSObject *holder = object; holder; holder = holder->shape->proto) {
        const JSShapeProperty *entries = get_shape_prop(holder->shape);
        if (holder->is_exotic || ++depth > LONGEST_CHAIN)
            return -1;
        for (int i = 0; i < holder->shape->prop_count; i++) {
            JSAtom name = entries[i].atom;
            if (!rh_is_enumerable_name(rt, &entries[i]) || rh_is_shadowed(object, holder, name))
                continue;
            if (rh_may_be_index(rt, name))
                return -1;
            if (keys)
                keys[count] = js_dup(JS_MKPTR(JS_TAG_STRING, rt->atom_array[name]));
            count++;
        }
    }
    return count;
}

/* Whether the shape is shared, holds only values, and starts with this many keys. */
static bool rh_starts_with_keys(const JSRuntime *rt, JSShape *shape, uint32_t count)
{
    const JSShapeProperty *entries = get_shape_prop(shape);
    if (!shape->is_hashed || count > (uint32_t)shape->prop_count)
        return false;
    for (uint32_t i = 0; i < (uint32_t)shape->prop_count; i++) {
        if (!rh_is_plain_data(&entries[i]) ||
            (i < count && !rh_is_enumerable_name(rt, &entries[i])))
            return false;
    }
    return true;
}

/* With no object, the list is empty. Returns NULL, and throws nothing, if only the engine can list
 * the keys or there is no memory. It starts no collection, which could change the object. */
static no_inline JSObject *rh_new_key_list(JSContext *ctx, JSObject *object)
{
    JSRuntime *rt = ctx->rt;
    int64_t count = rh_gather_keys(rt, object, NULL);
    if (count < 0)
        return NULL;
    JSShape *shape = object && rh_starts_with_keys(rt, object->shape, (uint32_t)count)
                         ? object->shape
                         : rh_cursor_shape(ctx);
    if (!shape)
        return NULL;
    size_t threshold = rt->malloc_gc_threshold;
    void *keys;
    rt->malloc_gc_threshold = SIZE_MAX;
    /* This class has elements, and asks nothing of the shape. */
    JSObject *list = rh_allocate_with_tail(rt, shape, JS_CLASS_ARGUMENTS, 0,
                                           (size_t)count * sizeof(JSValue), &keys);
    rt->malloc_gc_threshold = threshold;
    if (!list)
        return NULL;
    for (int i = 0; i < shape->prop_count; i++)
        list->prop[i].u.value = JS_UNDEFINED;
    list->fast_array = true;
    list->u.array.u.values = keys;
    list->u.array.count = (uint32_t)rh_gather_keys(rt, object, keys);
    return list;
}

static void rh_make_keys_stale(rh_jit *jit, rh_dependent *dependent)
{
    rh_drop_dependencies(jit, dependent);
    container_of(dependent, rh_kept_keys, dependent)->shape = NULL;
}

/* Empties the place. The references that it held go to the caller, for rh_release_keys. */
static rh_kept_keys rh_take_keys(rh_jit *jit, rh_kept_keys *kept)
{
    rh_drop_dependencies(jit, &kept->dependent);
    rh_kept_keys taken = *kept;
    *kept = (rh_kept_keys){0};
    return taken;
}

static void rh_release_keys(JSRuntime *rt, rh_kept_keys taken)
{
    if (!taken.list)
        return;
    rh_release(rt, rh_object_value(taken.list));
    js_free_shape(rt, taken.held_shape);
}

static void rh_forget_key_lists(rh_jit *jit)
{
    for (int i = 0; jit->key_lists && i < 1 << RH_KEY_LIST_BITS; i++) {
        if (jit->key_lists[i].list)
            rh_release_keys(jit->rt, rh_take_keys(jit, &jit->key_lists[i]));
    }
}

static inline rh_kept_keys *rh_place_of_keys(const rh_jit *jit, const JSShape *shape)
{
    return &jit->key_lists[get_shape_hash(shape->hash, RH_KEY_LIST_BITS)];
}

/* The place must be empty. */
static void rh_keep_keys(JSContext *ctx, rh_kept_keys *kept, JSShape *shape, JSObject *list)
{
    kept->dependent.on_change = rh_make_keys_stale;
    for (JSObject *prototype = shape->proto; prototype; prototype = prototype->shape->proto) {
        if (!rh_depend_on_layout(ctx, &kept->dependent, prototype, RH_KEY_NAMES)) {
            rh_drop_dependencies(ctx->rt->jit.state, &kept->dependent);
            return;
        }
    }
    kept->shape = shape;
    kept->held_shape = js_dup_shape(shape);
    kept->list = JS_VALUE_GET_OBJ(js_dup(rh_object_value(list)));
}

/* Makes a list, and keeps it if its shape has come twice. A dictionary has a new one each time. */
static no_inline JSObject *rh_learn_keys(JSContext *ctx, JSObject *object, JSShape *shape)
{
    rh_jit *jit = ctx->rt->jit.state;
    /* What is kept would count against a memory limit. */
    bool may_keep = shape->is_hashed && !ctx->rt->malloc_state.malloc_limit;
    if (may_keep && !jit->key_lists)
        jit->key_lists = rh_allocate(jit, sizeof(rh_kept_keys) << RH_KEY_LIST_BITS);
    JSObject *list = rh_new_key_list(ctx, object);
    if (!list || !may_keep || !jit->key_lists || list->u.array.count > RH_MOST_KEYS_KEPT ||
        shape->prop_count > RH_MOST_KEYS_KEPT)
        return list;
    rh_kept_keys *kept = rh_place_of_keys(jit, shape);
    if (kept->candidate != shape) {
        kept->candidate = shape;
        return list;
    }
    rh_kept_keys old = rh_take_keys(jit, kept);
    rh_keep_keys(ctx, kept, shape, list);
    rh_release_keys(ctx->rt, old);
    return list;
}

/* As rh_new_key_list, for warm code. It may give a prototype a shape of its own. */
static force_inline JSObject *rh_get_key_list(JSContext *ctx, JSObject *object)
{
    const rh_jit *jit = ctx->rt->jit.state;
    JSShape *shape = object ? object->shape : rh_cursor_shape(ctx);
    if (unlikely(object ? object->is_exotic : !shape))
        return NULL;
    const rh_kept_keys *kept = jit->key_lists ? rh_place_of_keys(jit, shape) : NULL;
    if (unlikely(!kept || kept->shape != shape))
        return rh_learn_keys(ctx, object, shape);
    JS_REF_COUNT(kept->list)++;
    return kept->list;
}
