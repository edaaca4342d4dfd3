/* Knows whether the builtins of RegExp are unpatched, so that a shortcut may skip their lookups.
 * One realm at a time is verified and then watched. */

enum {
    /* Uses to let pass after finding a patch, which is likely to stay. */
    RH_VERIFICATION_DELAY = 256,
};

static void rh_withdraw_trust(rh_jit *jit, rh_dependent *dependent)
{
    jit->rt->jit.regexps.trusted_realm = NULL;
    jit->rt->jit.regexps.trusted_prototype = NULL;
    rh_drop_dependencies(jit, dependent);
}

static bool rh_is_made_from(JSContext *ctx, const JSObject *function,
                            const JSCFunctionListEntry *entry)
{
    JSCFunctionType wanted =
        entry->def_type == JS_DEF_CFUNC ? entry->u.func.cfunc : entry->u.getset.get;
    return function && function->class_id == JS_CLASS_C_FUNCTION &&
           function->u.cfunc.realm == ctx &&
           function->u.cfunc.c_function.generic == wanted.generic &&
           function->u.cfunc.magic == entry->magic;
}

static bool rh_is_original(JSContext *ctx, JSObject *holder, JSAtom name,
                           const JSCFunctionListEntry *entry)
{
    JSProperty *property;
    const JSShapeProperty *found = find_own_property(&property, holder, name);
    if (!found)
        return false;
    if (entry->def_type != JS_DEF_CFUNC)
        return rh_is_accessor(found) && rh_is_made_from(ctx, property->u.getset.getter, entry);
    if ((found->flags & JS_PROP_TMASK) == JS_PROP_AUTOINIT)
        return property->u.init.opaque == entry && js_autoinit_get_realm(property) == ctx;
    return rh_is_plain_data(found) &&
           rh_is_made_from(ctx, rh_object_or_null(property->u.value), entry);
}

/* Whether a shortcut skips a use of this property. */
static bool rh_is_skipped_builtin(JSAtom name, const JSCFunctionListEntry *entry)
{
    return entry->name[0] == '[' || name == JS_ATOM_exec ||
           (entry->def_type != JS_DEF_CFUNC && name != JS_ATOM_source);
}

static bool rh_watch_originals(JSContext *ctx, rh_dependent *trust, JSObject *holder,
                               const JSCFunctionListEntry *entries, size_t count)
{
    bool are_original = true;
    for (size_t i = 0; i < count && are_original; i++) {
        JSAtom name = RH_QUIETLY(ctx->rt, find_atom(ctx, entries[i].name));
        are_original = name != JS_ATOM_NULL && (!rh_is_skipped_builtin(name, &entries[i]) ||
                                                (rh_is_original(ctx, holder, name, &entries[i]) &&
                                                 rh_depend_on_value(ctx, trust, holder, name)));
        JS_FreeAtom(ctx, name);
    }
    return are_original;
}

static bool rh_watch_regexp_builtins(JSContext *ctx, rh_dependent *trust, JSObject *prototype)
{
    JSObject *constructor = rh_object_or_null(ctx->regexp_ctor);
    JSProperty *property;
    const JSShapeProperty *entry = find_own_property(&property, prototype, JS_ATOM_constructor);
    return constructor && entry && rh_is_plain_data(entry) &&
           rh_object_or_null(property->u.value) == constructor &&
           rh_depend_on_value(ctx, trust, prototype, JS_ATOM_constructor) &&
           rh_watch_originals(ctx, trust, constructor, js_regexp_funcs, countof(js_regexp_funcs)) &&
           rh_watch_originals(ctx, trust, prototype, js_regexp_proto_funcs,
                              countof(js_regexp_proto_funcs));
}

static no_inline bool rh_try_to_trust(JSContext *ctx, JSObject *prototype)
{
    rh_regexp_fields *fields = &ctx->rt->jit.regexps;
    if (!prototype || prototype != rh_object_or_null(ctx->class_proto[JS_CLASS_REGEXP]))
        return false;
    if (fields->verification_delay) {
        fields->verification_delay--;
        return false;
    }
    rh_regexp_state *state = rh_get_regexp_state(ctx->rt);
    if (!state)
        return false;
    rh_withdraw_trust(ctx->rt->jit.state, &state->trust);
    state->trust.on_change = rh_withdraw_trust;
    if (!rh_watch_regexp_builtins(ctx, &state->trust, prototype)) {
        rh_withdraw_trust(ctx->rt->jit.state, &state->trust);
        fields->verification_delay = RH_VERIFICATION_DELAY;
        return false;
    }
    fields->trusted_realm = ctx;
    fields->trusted_prototype = prototype;
    return true;
}

/* The object, if it is a regular expression whose lastIndex can be read and written quietly. That
 * is always its first property. */
static force_inline JSObject *rh_quiet_regexp(JSValueConst value)
{
    JSObject *object = rh_object_or_null(value);
    if (!object || object->class_id != JS_CLASS_REGEXP || !object->shape->prop_count)
        return NULL;
    const JSShapeProperty *first = get_shape_prop(object->shape);
    bool is_quiet = first->atom == JS_ATOM_lastIndex && first->flags == JS_PROP_WRITABLE &&
                    JS_VALUE_GET_TAG(object->prop[0].u.value) == JS_TAG_INT;
    return is_quiet ? object : NULL;
}

/* The object, if it is a quiet regular expression that also inherits every other property from
 * unpatched builtins. */
static force_inline JSObject *rh_plain_regexp(JSContext *ctx, JSValueConst value)
{
    const rh_regexp_fields *fields = &ctx->rt->jit.regexps;
    JSObject *object = rh_quiet_regexp(value);
    if (!object || object->shape->prop_count != 1)
        return NULL;
    JSObject *prototype = object->shape->proto;
    bool is_trusted = fields->trusted_realm == ctx && fields->trusted_prototype == prototype;
    return likely(is_trusted) || rh_try_to_trust(ctx, prototype) ? object : NULL;
}
