/* Facts about objects that caches and code rely on without checking.
 *
 * A fact is an object and a key. Depending on it means depending on whether and how the object has
 * that property, and optionally on its value. A watched object has a shape of its own, so no store
 * cache that is keyed on a shared shape can reach it, and the engine reports all other changes. */

typedef struct rh_fact {
    struct rh_fact *next_in_bucket;
    struct rh_fact *next_of_object; /* the RH_KEY_STORAGE fact heads this list */
    JSObject *object;
    JSAtom key;
    bool is_mutable; /* its value has changed while watched, and is loaded from then on */
    struct list_head on_layout;
    struct list_head on_value;
} rh_fact;

typedef struct rh_dependency {
    struct list_head link;
    struct rh_dependency *next; /* of the same dependent */
    rh_dependent *dependent;
} rh_dependency;

static rh_fact **rh_fact_bucket(rh_fact **table, uint32_t capacity, JSObject *object, JSAtom key)
{
    uint64_t hash = ((uintptr_t)object + key) * UINT64_C(0x9e3779b97f4a7c15);
    return &table[(hash >> 32) & (capacity - 1)];
}

static rh_fact *rh_find_fact(rh_jit *jit, JSObject *object, JSAtom key)
{
    if (!object->is_watched)
        return NULL;
    rh_fact *fact = *rh_fact_bucket(jit->facts, jit->fact_capacity, object, key);
    while (fact && (fact->object != object || fact->key != key))
        fact = fact->next_in_bucket;
    return fact;
}

static bool rh_grow_facts(rh_jit *jit)
{
    uint32_t capacity = jit->fact_capacity ? jit->fact_capacity * 2 : 64;
    rh_fact **table = rh_allocate(jit, capacity * sizeof(rh_fact *));
    if (!table)
        return false;
    for (uint32_t i = 0; i < jit->fact_capacity; i++) {
        while (jit->facts[i]) {
            rh_fact *fact = jit->facts[i];
            rh_fact **bucket = rh_fact_bucket(table, capacity, fact->object, fact->key);
            jit->facts[i] = fact->next_in_bucket;
            fact->next_in_bucket = *bucket;
            *bucket = fact;
        }
    }
    rh_deallocate(jit, jit->facts);
    jit->facts = table;
    jit->fact_capacity = capacity;
    return true;
}

static rh_fact *rh_add_fact(rh_jit *jit, JSObject *object, JSAtom key)
{
    if (jit->fact_count == jit->fact_capacity && !rh_grow_facts(jit))
        return NULL;
    rh_fact *fact = rh_allocate(jit, sizeof(*fact));
    if (!fact)
        return NULL;
    rh_fact **bucket = rh_fact_bucket(jit->facts, jit->fact_capacity, object, key);
    *fact = (rh_fact){.next_in_bucket = *bucket, .object = object, .key = key};
    init_list_head(&fact->on_layout);
    init_list_head(&fact->on_value);
    *bucket = fact;
    jit->fact_count++;
    return fact;
}

static rh_fact *rh_get_fact(JSContext *ctx, JSObject *object, JSAtom key)
{
    rh_jit *jit = ctx->rt->jit.state;
    if (!object->is_watched) {
        if (RH_QUIETLY(ctx->rt, js_shape_prepare_update(ctx, object, NULL)) ||
            !rh_add_fact(jit, object, RH_KEY_STORAGE))
            return NULL;
        object->is_watched = true;
    }
    assert(!object->shape->is_hashed && "a watched object shares its shape with none");
    rh_fact *fact = rh_find_fact(jit, object, key);
    if (fact)
        return fact;
    fact = rh_add_fact(jit, object, key);
    if (fact) {
        rh_fact *head = rh_find_fact(jit, object, RH_KEY_STORAGE);
        fact->next_of_object = head->next_of_object;
        head->next_of_object = fact;
    }
    return fact;
}

static bool rh_add_dependency(rh_jit *jit, struct list_head *dependencies, rh_dependent *dependent)
{
    if (!list_empty(dependencies) &&
        list_entry(dependencies->next, rh_dependency, link)->dependent == dependent)
        return true;
    rh_dependency *dependency = rh_allocate(jit, sizeof(*dependency));
    if (!dependency)
        return false;
    dependency->dependent = dependent;
    dependency->next = dependent->dependencies;
    dependent->dependencies = dependency;
    list_add(&dependency->link, dependencies);
    return true;
}

static bool rh_depend_on_layout(JSContext *ctx, rh_dependent *dependent, JSObject *object,
                                JSAtom key)
{
    rh_fact *fact = rh_get_fact(ctx, object, key);
    return fact && rh_add_dependency(ctx->rt->jit.state, &fact->on_layout, dependent);
}

/* Fails if the value is known to change. */
static bool rh_depend_on_value(JSContext *ctx, rh_dependent *dependent, JSObject *object,
                               JSAtom key)
{
    rh_fact *fact = rh_get_fact(ctx, object, key);
    return fact && !fact->is_mutable &&
           rh_add_dependency(ctx->rt->jit.state, &fact->on_value, dependent);
}

static void rh_drop_dependencies(rh_jit *jit, rh_dependent *dependent)
{
    while (dependent->dependencies) {
        rh_dependency *dependency = dependent->dependencies;
        dependent->dependencies = dependency->next;
        list_del(&dependency->link);
        rh_deallocate(jit, dependency);
    }
}

static void rh_move_dependencies(rh_dependent *to, rh_dependent *from)
{
    to->dependencies = from->dependencies;
    from->dependencies = NULL;
    for (rh_dependency *dependency = to->dependencies; dependency; dependency = dependency->next)
        dependency->dependent = to;
}

static void rh_notify(rh_jit *jit, struct list_head *dependencies, rh_change change)
{
    jit->rt->jit.change = change;
    while (!list_empty(dependencies)) {
        rh_dependent *dependent = list_entry(dependencies->next, rh_dependency, link)->dependent;
        dependent->on_change(jit, dependent);
    }
}

static void rh_fact_will_change(rh_jit *jit, rh_fact *fact, const char *cause)
{
    if (!fact)
        return;
    rh_change change = {cause, fact->key < RH_KEY_NAMES ? fact->key : JS_ATOM_NULL};
    rh_notify(jit, &fact->on_layout, change);
    rh_notify(jit, &fact->on_value, change);
}

static void rh_all_facts_will_change(rh_jit *jit, JSObject *object, const char *cause)
{
    for (rh_fact *fact = rh_find_fact(jit, object, RH_KEY_STORAGE); fact;
         fact = fact->next_of_object)
        rh_fact_will_change(jit, fact, cause);
}

static no_inline void rh_layout_will_change(JSRuntime *rt, JSObject *object, JSAtom key)
{
    rh_jit *jit = rt->jit.state;
    if (key == RH_KEY_ALL) {
        rh_all_facts_will_change(jit, object, "an object got another prototype or layout");
        return;
    }
    rh_fact_will_change(jit, rh_find_fact(jit, object, key),
                        key == RH_KEY_STORAGE ? "an object outgrew the room for its properties"
                                              : "a property was added, deleted or redefined");
    rh_fact_will_change(jit, rh_find_fact(jit, object, RH_KEY_NAMES), "a prototype's keys changed");
    if (__JS_AtomIsTaggedInt(key))
        rh_fact_will_change(jit, rh_find_fact(jit, object, RH_KEY_ELEMENTS),
                            "a prototype got an indexed property");
}

static no_inline void rh_value_will_change(JSRuntime *rt, JSObject *object, JSAtom key)
{
    rh_fact *fact = rh_find_fact(rt->jit.state, object, key);
    if (fact) {
        fact->is_mutable = true;
        rh_notify(rt->jit.state, &fact->on_value,
                  (rh_change){"a constant property was assigned", key});
    }
}

/* Says what has just made a dependent wrong, such as "a constant property was assigned: push". */
static const char *rh_describe_change(JSRuntime *rt, char *text, size_t size)
{
    char name[ATOM_GET_STR_BUF_SIZE];
    rh_change change = rt->jit.change;
    /* A fact does not hold its name, which may be gone if the property was absent. */
    if (change.name == JS_ATOM_NULL || atom_is_free(rt->atom_array[change.name]))
        return change.cause;
    snprintf(text, size, "%s: %s", change.cause,
             JS_AtomGetStrRT(rt, name, sizeof(name), change.name));
    return text;
}

/* For a store that will be made without telling: nothing may take the value for constant. */
static bool rh_declare_mutable(JSContext *ctx, JSObject *object, JSAtom key)
{
    if (!rh_get_fact(ctx, object, key))
        return false;
    rh_value_will_change(ctx->rt, object, key);
    return true;
}

static no_inline void rh_object_will_die(JSRuntime *rt, JSObject *object)
{
    rh_jit *jit = rt->jit.state;
    rh_all_facts_will_change(jit, object, "a watched object died");
    rh_fact *fact = rh_find_fact(jit, object, RH_KEY_STORAGE);
    while (fact) {
        rh_fact *next = fact->next_of_object;
        rh_fact **link = rh_fact_bucket(jit->facts, jit->fact_capacity, object, fact->key);
        while (*link != fact)
            link = &(*link)->next_in_bucket;
        *link = fact->next_in_bucket;
        rh_deallocate(jit, fact);
        jit->fact_count--;
        fact = next;
    }
    object->is_watched = false;
}
