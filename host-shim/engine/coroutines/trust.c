/* Knows that script has patched nothing that promises and generators look up at each step. A realm
 * verifies each kind of lookup once, and then watches it. */

static void rh_lose_trust(rh_jit *jit, rh_dependent *dependent)
{
    container_of(dependent, rh_trust, dependent)->prototype = NULL;
    rh_drop_dependencies(jit, dependent);
}

/* What reading the property gives, or the getter that it runs. NULL unless that is an object for
 * as long as the trust lasts. */
static JSObject *rh_watch_lookup(JSContext *ctx, rh_trust *trust, JSObject *object, JSAtom name,
                                 bool wants_getter)
{
    rh_lookup found;
    if (!rh_look_up(object, name, &found) || !found.holder ||
        !rh_watch_chain(ctx, &trust->dependent, object, name, &found) ||
        !rh_depend_on_value(ctx, &trust->dependent, found.holder, name))
        return NULL;
    if (wants_getter)
        return rh_is_accessor(found.entry) ? found.property->u.getset.getter : NULL;
    return rh_is_plain_data(found.entry) ? rh_object_or_null(found.property->u.value) : NULL;
}

static bool rh_watch_promise_builtins(JSContext *ctx, rh_trust *trust, JSObject *prototype)
{
    JSObject *constructor = rh_watch_lookup(ctx, trust, prototype, JS_ATOM_constructor, false);
    return constructor && constructor == rh_object_or_null(ctx->promise_ctor) &&
           rh_watch_lookup(ctx, trust, constructor, JS_ATOM_prototype, false) == prototype &&
           rh_is_c_function(rh_watch_lookup(ctx, trust, constructor, JS_ATOM_Symbol_species, true),
                            (JSCFunctionType){.getter = js_get_this});
}

static force_inline bool rh_is_generator_next(const JSContext *ctx, const JSObject *function)
{
    return rh_is_c_function(function, (JSCFunctionType){.iterator_next = js_generator_next}) &&
           function->u.cfunc.magic == GEN_MAGIC_NEXT && function->u.cfunc.realm == ctx;
}

static bool rh_watch_generator_builtins(JSContext *ctx, rh_trust *trust, JSObject *prototype)
{
    trust->method = rh_watch_lookup(ctx, trust, prototype, JS_ATOM_next, false);
    return rh_is_generator_next(ctx, trust->method) &&
           rh_is_c_function(rh_watch_lookup(ctx, trust, prototype, JS_ATOM_Symbol_iterator, false),
                            (JSCFunctionType){.generic = js_iterator_proto_iterator});
}

static bool rh_watch_lack_of_then(JSContext *ctx, rh_trust *trust, JSObject *prototype)
{
    rh_lookup found;
    return rh_lacks_property(prototype, JS_ATOM_then) &&
           rh_watch_chain(ctx, &trust->dependent, prototype, JS_ATOM_then, &found);
}

static no_inline bool rh_try_to_gain_trust(JSContext *ctx, rh_trust_kind kind, JSObject *prototype)
{
    enum {
        DELAY_AFTER_FAILURE = 256, /* since a patch is likely to stay */
    };
    static const struct {
        JSClassID class_id;
        bool (*watch)(JSContext *ctx, rh_trust *trust, JSObject *prototype);
    } kinds[RH_TRUST_COUNT] = {
        [RH_TRUST_PROMISES] = {JS_CLASS_PROMISE, rh_watch_promise_builtins},
        [RH_TRUST_GENERATORS] = {JS_CLASS_GENERATOR, rh_watch_generator_builtins},
        [RH_TRUST_NO_THEN] = {JS_CLASS_OBJECT, rh_watch_lack_of_then},
    };
    rh_jit *jit = ctx->rt->jit.state;
    rh_trust *trust = &ctx->jit.trusts[kind];
    if (!jit || !prototype || ctx->rt->gc_phase != JS_GC_PHASE_NONE ||
        prototype != rh_object_or_null(ctx->class_proto[kinds[kind].class_id]))
        return false;
    if (trust->delay) {
        trust->delay--;
        return false;
    }
    rh_lose_trust(jit, &trust->dependent);
    trust->dependent.on_change = rh_lose_trust;
    if (!kinds[kind].watch(ctx, trust, prototype)) {
        rh_lose_trust(jit, &trust->dependent);
        trust->delay = DELAY_AFTER_FAILURE;
        return false;
    }
    trust->prototype = prototype;
    return true;
}

/* Saying no proves nothing, so the caller goes on to make the lookups. */
static force_inline bool rh_trusts(JSContext *ctx, rh_trust_kind kind, JSObject *prototype)
{
    return likely(prototype && prototype == ctx->jit.trusts[kind].prototype) ||
           rh_try_to_gain_trust(ctx, kind, prototype);
}

/* Whether it is a promise whose constructor and species are the realm's Promise. */
static force_inline bool rh_is_trusted_promise(JSContext *ctx, const JSObject *object)
{
    return object->class_id == JS_CLASS_PROMISE && !object->shape->prop_count &&
           rh_trusts(ctx, RH_TRUST_PROMISES, object->shape->proto);
}

/* Whether looking for `then` in it runs no script, and finds nothing. */
static force_inline bool rh_is_no_thenable(JSContext *ctx, JSObject *object)
{
    return (object->class_id == JS_CLASS_OBJECT && !find_own_property1(object, JS_ATOM_then) &&
            rh_trusts(ctx, RH_TRUST_NO_THEN, object->shape->proto)) ||
           rh_lacks_property(object, JS_ATOM_then);
}

/* The realm's `next`, if the generator is its own iterator and has that method. Otherwise NULL. */
static force_inline JSObject *rh_trusted_next_of(JSContext *ctx, const JSObject *generator)
{
    const JSObject *prototype = generator->shape->proto; /* that of its function */
    bool is_trusted = !generator->shape->prop_count && prototype &&
                      prototype->class_id == JS_CLASS_OBJECT && !prototype->shape->prop_count &&
                      rh_trusts(ctx, RH_TRUST_GENERATORS, prototype->shape->proto);
    return is_trusted ? ctx->jit.trusts[RH_TRUST_GENERATORS].method : NULL;
}
