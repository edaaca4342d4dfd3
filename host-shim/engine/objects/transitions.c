/* A table of the steps from one shape to the next, for adds that no inline cache covers.
 *
 * It holds both shapes until the next collection, so the engine copies them instead of growing them
 * in place. That only pays for a step that is taken again, so the first time leaves just a hash. */

enum {
    RH_TRANSITION_BITS = 10,
    RH_MOST_PROPERTIES_IN_TRANSITION = 48,
};

typedef struct rh_transition {
    JSShape *from;
    JSShape *to;
    JSAtom name;
    int flags;
    uint32_t candidate; /* the hash of the last step that missed here */
} rh_transition;

/* The engine grows its table of shapes only when it makes an empty one. While a single `{}` lives,
 * the chains would get longer with each new layout. Without the memory, they still do. */
static void js_shape_hash_link(JSRuntime *rt, JSShape *shape)
{
    if (unlikely(rt->shape_hash_count > rt->shape_hash_size))
        resize_shape_hash(rt, rt->shape_hash_bits + 1);
    JSShape **bucket = &rt->shape_hash[get_shape_hash(shape->hash, rt->shape_hash_bits)];
    shape->shape_hash_next = *bucket;
    *bucket = shape;
    rt->shape_hash_count++;
}

static void rh_forget_transition(JSRuntime *rt, rh_transition *transition)
{
    rh_transition old = *transition;
    *transition = (rh_transition){0};
    js_free_shape_null(rt, old.from);
    js_free_shape_null(rt, old.to);
}

static void rh_forget_transitions(rh_jit *jit)
{
    for (int i = 0; jit->transitions && i < 1 << RH_TRANSITION_BITS; i++)
        rh_forget_transition(jit->rt, &jit->transitions[i]);
}

/* In the middle of an add, nothing may die that has a finalizer or weak references. */
static bool rh_can_forget_now(JSRuntime *rt, const rh_transition *transition)
{
    JSShape *shape = transition->to;
    if (!shape)
        return true;
    for (int i = 0; i < shape->prop_count; i++) {
        JSAtom name = get_shape_prop(shape)[i].atom;
        if (!__JS_AtomIsConst(name) && rt->atom_array[name]->first_weak_ref)
            return false;
    }
    return !shape->proto || JS_REF_COUNT(shape->proto) > 2;
}

/* Returns a new reference, or NULL. */
static JSShape *rh_extend_shape(JSContext *ctx, JSShape *shape, JSAtom name, int flags)
{
    JSShape *extended = js_clone_shape(ctx, shape);
    if (!extended)
        return NULL;
    extended->is_hashed = true;
    js_shape_hash_link(ctx->rt, extended);
    if (add_shape_property(ctx, &extended, NULL, name, flags) == 0)
        return extended;
    js_free_shape(ctx->rt, extended);
    return NULL;
}

static no_inline JSShape *rh_learn_transition(JSContext *ctx, rh_transition *transition,
                                              uint32_t hash, JSShape *shape, JSAtom name, int flags)
{
    JSRuntime *rt = ctx->rt;
    JSShape *next = find_hashed_shape_prop(rt, shape, name, flags);
    bool is_repeated = transition->candidate == hash;
    transition->candidate = hash;
    /* The shapes would count against a memory limit. */
    if (!is_repeated || rt->malloc_state.malloc_limit || !rh_can_forget_now(rt, transition))
        return next;
    next = next ? js_dup_shape(next) : RH_QUIETLY(rt, rh_extend_shape(ctx, shape, name, flags));
    if (next) {
        rh_forget_transition(rt, transition);
        *transition = (rh_transition){js_dup_shape(shape), next, name, flags, 0};
    }
    return next;
}

static inline JSShape *rh_find_next_shape(JSContext *ctx, JSShape *shape, JSAtom name, int flags)
{
    rh_jit *jit = ctx->rt->jit.state;
    if (!jit || !jit->transitions || shape->prop_count >= RH_MOST_PROPERTIES_IN_TRANSITION)
        return find_hashed_shape_prop(ctx->rt, shape, name, flags);
    uint32_t hash = shape_hash(shape_hash(shape->hash, name), flags);
    rh_transition *transition = &jit->transitions[get_shape_hash(hash, RH_TRANSITION_BITS)];
    if (transition->from == shape && transition->name == name && transition->flags == flags)
        return transition->to;
    return rh_learn_transition(ctx, transition, hash, shape, name, flags);
}

/* A runtime that has no warm code, or no memory for the table, does without it. */
static void rh_start_remembering_transitions(rh_jit *jit)
{
    jit->transitions = rh_allocate(jit, sizeof(rh_transition) << RH_TRANSITION_BITS);
}
