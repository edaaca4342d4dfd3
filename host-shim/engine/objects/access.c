/* Works out how a named property is reached, and what must stay true for that to be repeated. */

/* What a missing property reads as. */
static const JSValue rh_absent = {{.int32 = 0}, JS_TAG_UNDEFINED};

static bool rh_is_store(int opcode)
{
    return opcode == RH_OP_PUT_FIELD || opcode == RH_OP_DEFINE_FIELD || opcode == RH_OP_PUT_GLOBAL;
}

static bool rh_is_plain_data(const JSShapeProperty *entry)
{
    return !(entry->flags & JS_PROP_TMASK);
}

static bool rh_is_accessor(const JSShapeProperty *entry)
{
    return (entry->flags & JS_PROP_TMASK) == JS_PROP_GETSET;
}

static bool rh_is_plain_writable(const JSShapeProperty *entry)
{
    return (entry->flags & (JS_PROP_TMASK | JS_PROP_WRITABLE | JS_PROP_LENGTH)) == JS_PROP_WRITABLE;
}

_Static_assert(JS_CLASS_MODULE_NS > JS_CLASS_ARRAY && JS_CLASS_MODULE_NS > JS_CLASS_STRING &&
                   JS_CLASS_MODULE_NS > JS_CLASS_MAPPED_ARGUMENTS &&
                   JS_CLASS_MODULE_NS < JS_CLASS_PROXY,
               "the exotic classes that intercept only indices come first");

/* Whether a name that is no number passes through the object to its prototype. */
static inline bool rh_is_transparent(const JSObject *object)
{
    return !object->is_exotic || object->fast_array || object->class_id < JS_CLASS_MODULE_NS;
}

/* Such a key is listed before the others, whenever it was added. */
static force_inline bool rh_may_be_index(JSRuntime *rt, JSAtom name)
{
    enum {
        DIGITS_OF_LARGE_INDEX = 10, /* smaller ones are not kept as text */
    };
    if (__JS_AtomIsTaggedInt(name))
        return true;
    JSString *text = rt->atom_array[name];
    return text->len == DIGITS_OF_LARGE_INDEX && is_num(string_get(text, 0));
}

/* Arrays and typed arrays take some of these for their own. */
static force_inline bool rh_may_be_number(JSRuntime *rt, JSAtom name)
{
    if (__JS_AtomIsTaggedInt(name))
        return true;
    JSString *text = rt->atom_array[name];
    if (text->atom_type != JS_ATOM_TYPE_STRING || text->len == 0)
        return false;
    int first = string_get(text, 0);
    if (first == 'N' || first == 'I')
        return text->len == (first == 'N' ? 3 : 8) &&
               string_get(text, 1) == (first == 'N' ? 'a' : 'n');
    return is_num(first) || first == '-';
}

typedef struct rh_lookup {
    JSObject *holder; /* NULL if the property is absent */
    JSShapeProperty *entry;
    JSProperty *property;
} rh_lookup;

/* Returns false if an object on the way may intercept the name. */
static force_inline bool rh_look_up(JSObject *object, JSAtom name, rh_lookup *found)
{
    for (; object; object = object->shape->proto) {
        found->entry = find_own_property(&found->property, object, name);
        if (found->entry)
            break;
        if (unlikely(!rh_is_transparent(object)))
            return false;
    }
    found->holder = object;
    return true;
}

static rh_access rh_guard_on(JSObject *receiver)
{
    return (rh_access){.shape = (rh_shape *)receiver->shape,
                       .owner = receiver->shape->is_hashed ? NULL : (rh_object *)receiver};
}

static bool rh_describe_accessor(const rh_lookup *found, JSObject *receiver, bool is_store,
                                 rh_access *access)
{
    access->kind = is_store ? RH_ACCESS_SETTER : RH_ACCESS_GETTER;
    access->target = is_store ? found->property->u.getset.setter : found->property->u.getset.getter;
    /* Objects of one shape may each have their own function. */
    return access->target && (found->holder != receiver || access->owner);
}

/* `receiver` is NULL for a string. */
static bool rh_describe_load(JSContext *ctx, JSObject *receiver, JSAtom name, rh_access *access)
{
    rh_lookup found;
    JSObject *first = receiver ? receiver : rh_object_or_null(ctx->class_proto[JS_CLASS_STRING]);
    /* A host may give a raw context its intrinsics later. */
    if (!first || !rh_look_up(first, name, &found))
        return false;
    *access = receiver ? rh_guard_on(receiver) : (rh_access){0};
    if (found.holder && rh_is_accessor(found.entry))
        return rh_describe_accessor(&found, receiver, false, access);
    /* An array's length changes with no store to it. */
    if (found.holder && (!rh_is_plain_data(found.entry) || (found.entry->flags & JS_PROP_LENGTH)))
        return false;
    if (receiver && found.holder == receiver) {
        access->kind = RH_ACCESS_OWN;
        access->offset = (uint32_t)((char *)found.property - (char *)receiver->prop);
    } else {
        access->kind = RH_ACCESS_ADDRESS;
        access->target = found.holder ? &found.property->u.value : (JSValue *)&rh_absent;
    }
    return true;
}

/* An add is left without its new shape, which is only known afterwards. */
static bool rh_describe_store(JSObject *receiver, JSAtom name, bool defines, rh_access *access)
{
    rh_lookup found = {0};
    found.entry = find_own_property(&found.property, receiver, name);
    if (found.entry)
        found.holder = receiver;
    else if (!rh_is_transparent(receiver) || (!defines && !rh_look_up(receiver, name, &found)))
        return false;
    *access = rh_guard_on(receiver);
    if (found.holder && !defines && rh_is_accessor(found.entry))
        return rh_describe_accessor(&found, receiver, true, access);
    if (found.holder && !rh_is_plain_writable(found.entry))
        return false;
    if (found.holder == receiver) {
        access->kind = RH_ACCESS_OWN;
        access->offset = (uint32_t)((char *)found.property - (char *)receiver->prop);
        return !defines || found.entry->flags == JS_PROP_C_W_E;
    }
    access->kind = RH_ACCESS_ADD;
    access->offset = receiver->shape->prop_count * sizeof(JSProperty);
    /* Each cached step holds a whole shape, so a chain of large ones would take quadratic room. */
    return !access->owner && receiver->extensible &&
           receiver->shape->prop_count < RH_MOST_PROPERTIES_IN_CACHED_ADD;
}

/* A lexical global shadows a property of the global object. */
static bool rh_find_global(JSContext *ctx, JSAtom name, rh_lookup *found)
{
    found->holder = JS_VALUE_GET_OBJ(ctx->global_var_obj);
    found->entry = find_own_property(&found->property, found->holder, name);
    if (!found->entry) {
        found->holder = JS_VALUE_GET_OBJ(ctx->global_obj);
        found->entry = find_own_property(&found->property, found->holder, name);
    }
    return found->entry && rh_is_plain_data(found->entry) &&
           !JS_IsUninitialized(found->property->u.value);
}

static bool rh_describe_global(JSContext *ctx, JSAtom name, bool is_store, rh_access *access)
{
    rh_lookup found;
    if (!rh_find_global(ctx, name, &found) || (is_store && !rh_is_plain_writable(found.entry)))
        return false;
    *access = (rh_access){.kind = RH_ACCESS_ADDRESS, .target = &found.property->u.value};
    return true;
}

/* Depends on the name's absence from `object` and its prototypes, up to the one that has it. */
static bool rh_watch_chain(JSContext *ctx, rh_dependent *dependent, JSObject *object, JSAtom name,
                           rh_lookup *found)
{
    for (; object; object = object->shape->proto) {
        if (!rh_depend_on_layout(ctx, dependent, object, name))
            return false;
        found->entry = find_own_property(&found->property, object, name);
        if (found->entry)
            break;
    }
    found->holder = object;
    return true;
}

/* Finds and watches the way to the object that holds the property, if the guard does not fix it. */
static bool rh_watch_path(JSContext *ctx, rh_dependent *dependent, const rh_name_cache *cache,
                          const rh_access *access, rh_lookup *found)
{
    JSAtom name = cache->name;
    found->holder = NULL;
    if (cache->opcode == RH_OP_GET_GLOBAL || cache->opcode == RH_OP_PUT_GLOBAL)
        return rh_find_global(ctx, name, found) &&
               rh_depend_on_layout(ctx, dependent, JS_VALUE_GET_OBJ(ctx->global_var_obj), name) &&
               rh_watch_chain(ctx, dependent, found->holder, name, found);
    if (access->owner)
        return rh_watch_chain(ctx, dependent, (JSObject *)access->owner, name, found);
    if (access->kind == RH_ACCESS_OWN || cache->opcode == RH_OP_DEFINE_FIELD)
        return true;
    JSObject *first = access->shape ? ((const JSShape *)access->shape)->proto
                                    : JS_VALUE_GET_OBJ(ctx->class_proto[JS_CLASS_STRING]);
    return rh_watch_chain(ctx, dependent, first, name, found);
}

/* Makes `dependent` hear of anything that would make an access wrong. If `constant` is given, it
 * gets the value that is loaded, provided that this can be watched too. */
static bool rh_watch_access(JSContext *ctx, rh_dependent *dependent, const rh_name_cache *cache,
                            const rh_access *access, JSValue *constant)
{
    rh_lookup found;
    if (!rh_watch_path(ctx, dependent, cache, access, &found))
        return false;
    /* A shape that is not held may be freed when it grows, and its address used again. */
    if (access->owner && access->shape &&
        !rh_depend_on_layout(ctx, dependent, (JSObject *)access->owner, RH_KEY_STORAGE))
        return false;
    if (access->kind == RH_ACCESS_GETTER || access->kind == RH_ACCESS_SETTER)
        return rh_depend_on_value(ctx, dependent, found.holder, cache->name);
    if (access->target == &rh_absent && constant)
        *constant = JS_UNDEFINED;
    if (!found.holder || access->kind == RH_ACCESS_ADD)
        return true;
    if (rh_is_store(cache->opcode)) {
        if (!rh_declare_mutable(ctx, found.holder, cache->name))
            return false;
    } else if (constant && rh_depend_on_value(ctx, dependent, found.holder, cache->name)) {
        *constant = found.property->u.value;
        return true;
    }
    return access->kind != RH_ACCESS_ADDRESS ||
           rh_depend_on_layout(ctx, dependent, found.holder, RH_KEY_STORAGE);
}
