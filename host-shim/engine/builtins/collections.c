/* Finds and adds the entries of Map, Set, WeakMap and WeakSet. The records and their lists are the
 * engine's, so its iterators, set methods and weak references work on them unchanged. */

enum {
    RH_FEWEST_BUCKETS = 8,
};

/* Keys that are equal get the same tag, apart from ropes. */
static force_inline JSValueConst rh_canonical_key(JSValueConst key)
{
    if (JS_VALUE_GET_TAG(key) == JS_TAG_FLOAT64) {
        double number = JS_VALUE_GET_FLOAT64(key);
        if (number >= INT32_MIN && number <= INT32_MAX && number == (int32_t)number)
            return js_int32((int32_t)number);
    }
    return key;
}

static no_inline uint64_t rh_hash_rare_key(JSValueConst key)
{
    switch (JS_VALUE_GET_TAG(key)) {
    case JS_TAG_STRING_ROPE: {
        const JSStringRope *rope = JS_VALUE_GET_STRING_ROPE(key);
        return (hash_string_rope(key, JS_ATOM_TYPE_STRING) ^ hash32(rope->len)) & JS_ATOM_HASH_MASK;
    }
    case JS_TAG_FLOAT64:
        return isnan(JS_VALUE_GET_FLOAT64(key)) ? 0 : float64_as_uint64(JS_VALUE_GET_FLOAT64(key));
    case JS_TAG_BIG_INT: {
        const JSBigInt *number = JS_VALUE_GET_PTR(key);
        return hash_string8((const uint8_t *)number->tab, number->len * sizeof(js_limb_t), 0);
    }
    case JS_TAG_SHORT_BIG_INT:
        return (uint32_t)JS_VALUE_GET_SHORT_BIG_INT(key);
    case JS_TAG_SYMBOL:
        return (uintptr_t)JS_VALUE_GET_PTR(key);
    default:
        return 0;
    }
}

/* The table's address is the seed, so script cannot tell which numbers will collide. */
static force_inline struct list_head *rh_bucket_of(const JSMapState *map, JSValueConst key)
{
    const uint64_t golden_ratio = UINT64_C(0x9e3779b97f4a7c15);
    key = rh_canonical_key(key);
    int tag = JS_VALUE_GET_TAG(key);
    uint64_t hash = tag == JS_TAG_INT      ? (uint32_t)JS_VALUE_GET_INT(key)
                    : tag == JS_TAG_STRING ? rh_hash_text(JS_VALUE_GET_STRING(key))
                    : tag == JS_TAG_OBJECT ? (uintptr_t)JS_VALUE_GET_PTR(key)
                                           : rh_hash_rare_key(key);
    hash = (hash ^ (uintptr_t)map) * golden_ratio;
    hash = (hash ^ hash >> 32) * golden_ratio;
    return &map->hash_table[(hash >> 32) & (map->hash_size - 1)];
}

static force_inline bool rh_is_same_key(JSContext *ctx, JSValueConst known, JSValueConst key)
{
    int tag = JS_VALUE_GET_TAG(key);
    if (tag == JS_VALUE_GET_TAG(known)) {
        if (tag == JS_TAG_INT)
            return JS_VALUE_GET_INT(key) == JS_VALUE_GET_INT(known);
        if (tag == JS_TAG_OBJECT)
            return JS_VALUE_GET_PTR(key) == JS_VALUE_GET_PTR(known);
        if (tag == JS_TAG_STRING) {
            JSString *a = JS_VALUE_GET_STRING(key);
            JSString *b = JS_VALUE_GET_STRING(known);
            return a == b || (rh_hash_text(a) == rh_hash_text(b) && js_string_eq(a, b));
        }
    }
    return js_same_value_zero(ctx, known, key);
}

static force_inline JSMapRecord *rh_find_record(JSContext *ctx, JSMapState *map, JSValueConst key)
{
    const struct list_head *bucket = rh_bucket_of(map, key);
    for (struct list_head *link = bucket->next; link != bucket; link = link->next) {
        JSMapRecord *record = list_entry(link, JSMapRecord, hash_link);
        if (rh_is_same_key(ctx, record->key, key))
            return record;
    }
    return NULL;
}

static JSMapRecord *map_find_record(JSContext *ctx, JSMapState *map, JSValueConst key)
{
    return rh_find_record(ctx, map, key);
}

/* Without the memory, the chains just get longer. */
static no_inline void rh_rehash(JSRuntime *rt, JSMapState *map, uint32_t size)
{
    struct list_head *table = js_malloc_rt(rt, size * sizeof(*table));
    if (!table)
        return;
    js_free_rt(rt, map->hash_table);
    map->hash_table = table;
    map->hash_size = size;
    map->record_count_threshold = size;
    for (uint32_t i = 0; i < size; i++)
        init_list_head(&table[i]);
    for (struct list_head *link = map->records.next; link != &map->records; link = link->next) {
        JSMapRecord *record = list_entry(link, JSMapRecord, link);
        if (!record->empty)
            list_add_tail(&record->hash_link, rh_bucket_of(map, record->key));
    }
}

/* The caller gives the record its value. */
static JSMapRecord *map_add_record(JSContext *ctx, JSMapState *map, JSValueConst key)
{
    enum {
        SMALL_TABLE = 1024, /* grows faster, since its size matters less than rehashing */
    };
    JSRuntime *rt = ctx->rt;
    JSMapRecord *record = rh_take_block(rt, sizeof(*record));
    JSWeakRefRecord *weak = record && map->is_weak ? rh_take_block(rt, sizeof(*weak)) : NULL;
    if (unlikely(!record || (map->is_weak && !weak))) {
        js_free_rt(rt, record);
        JS_ThrowOutOfMemory(ctx);
        return NULL;
    }
    record->ref_count = 1;
    record->empty = false;
    record->map = map;
    record->key = weak ? key : js_dup(key);
    if (weak) {
        weak->kind = JS_WEAK_REF_KIND_MAP;
        weak->u.map_record = record;
        insert_weakref_record(key, weak);
    }
    list_add_tail(&record->hash_link, rh_bucket_of(map, key));
    list_add_tail(&record->link, &map->records);
    if (unlikely(++map->record_count >= map->record_count_threshold))
        rh_rehash(
            rt, map,
            max_uint32(map->hash_size * (map->hash_size < SMALL_TABLE ? 4 : 2), RH_FEWEST_BUCKETS));
    return record;
}

/* Whether constructing from this array would only call the built-in `add` or `set`, with no getter
 * or error on the way. */
static bool rh_fills_plainly(JSContext *ctx, JSObject *prototype, JSValueConst source, int magic)
{
    const JSObject *array = rh_plainly_iterable_array(ctx, source);
    JSCFunctionType adder = {.generic_magic = js_map_set};
    if (!array || !prototype || (magic & MAGIC_WEAK) ||
        !rh_finds_builtin(ctx, prototype, magic & MAGIC_SET ? JS_ATOM_add : JS_ATOM_set, adder,
                          magic))
        return false;
    for (uint32_t i = 0; !(magic & MAGIC_SET) && i < array->u.array.count; i++) {
        const JSObject *pair = rh_whole_array(array->u.array.u.values[i]);
        if (!pair || pair->u.array.count < 2)
            return false;
    }
    return true;
}

/* The object and its state are one block. */
static JSValue rh_new_collection(JSContext *ctx, JSValueConst new_target, int magic)
{
    enum {
        FIRST_THRESHOLD = 4,
    };
    JSRuntime *rt = ctx->rt;
    JSClassID class_id = JS_CLASS_MAP + magic;
    JSObject *prototype = rh_plain_prototype_of(JS_VALUE_GET_OBJ(new_target));
    JSShape *shape = prototype == rh_object_or_null(ctx->class_proto[class_id])
                         ? rh_shape_of_class(ctx, class_id)
                         : NULL;
    struct list_head *bucket = shape && prototype ? rh_take_block(rt, sizeof(*bucket)) : NULL;
    JSObject *object =
        bucket ? rh_allocate_with_state(rt, shape, class_id, sizeof(JSMapState)) : NULL;
    if (!object) {
        js_free_rt(rt, bucket);
        return stock_js_map_constructor(ctx, new_target, 0, NULL, magic);
    }
    JSMapState *map = object->u.map_state;
    *map = (JSMapState){.is_weak = (magic & MAGIC_WEAK) != 0,
                        .hash_table = bucket,
                        .hash_size = 1,
                        .record_count_threshold = FIRST_THRESHOLD};
    init_list_head(&map->records);
    init_list_head(bucket);
    return rh_object_value(object);
}

static JSValue js_map_constructor(JSContext *ctx, JSValueConst new_target, int argc,
                                  JSValueConst *argv, int magic)
{
    JSObject *constructor = rh_object_or_null(new_target);
    if (constructor && (!argc || JS_IsUndefined(argv[0]) || JS_IsNull(argv[0])))
        return rh_new_collection(ctx, new_target, magic);
    if (!constructor || !rh_fills_plainly(ctx, rh_plain_prototype_of(constructor), argv[0], magic))
        return stock_js_map_constructor(ctx, new_target, argc, argv, magic);
    JSValue map = rh_new_collection(ctx, new_target, magic);
    const JSObject *array = JS_VALUE_GET_OBJ(argv[0]);
    /* A host's finalizer can run at each step, so nothing about the arrays is taken for granted. */
    for (uint32_t i = 0; !JS_IsException(map) && i < array->u.array.count; i++) {
        JSValue element = array->u.array.u.values[i];
        const JSObject *pair = magic & MAGIC_SET ? NULL : rh_whole_array(element);
        bool is_pair = pair && pair->u.array.count >= 2;
        JSValue entry[2] = {is_pair ? pair->u.array.u.values[0] : element,
                            js_dup(is_pair ? pair->u.array.u.values[1] : JS_UNDEFINED)};
        JSValue same_map = js_map_set(ctx, map, 2, vc(entry), magic);
        rh_release(ctx->rt, entry[1]);
        rh_release(ctx->rt, map);
        map = same_map;
        /* The call that is skipped would have polled. */
        if (!JS_IsException(map) && js_poll_interrupts(ctx))
            set_value(ctx, &map, JS_EXCEPTION);
    }
    return map;
}

static bool rh_step_map_iterator(JSContext *ctx, JSObject *iterator, JSValue *key, JSValue *value)
{
    JSMapIteratorData *state = iterator->u.map_iterator_data;
    JSValue owner = state->obj;
    if (JS_IsUndefined(owner))
        return false;
    const struct list_head *records = &JS_VALUE_GET_OBJ(owner)->u.map_state->records;
    struct list_head *link = state->cur_record ? state->cur_record->link.next : records->next;
    if (state->cur_record)
        map_decref_record(ctx->rt, state->cur_record);
    while (link != records && list_entry(link, JSMapRecord, link)->empty)
        link = link->next;
    if (link == records) {
        state->cur_record = NULL;
        state->obj = JS_UNDEFINED;
        rh_release(ctx->rt, owner);
        return false;
    }
    JSMapRecord *record = list_entry(link, JSMapRecord, link);
    record->ref_count++;
    state->cur_record = record;
    *key = record->key;
    *value = iterator->class_id == JS_CLASS_SET_ITERATOR ? record->key : record->value;
    return true;
}

static JSValue js_map_iterator_next(JSContext *ctx, JSValueConst receiver, int argc,
                                    JSValueConst *argv, int *is_done, int magic)
{
    JSObject *iterator = rh_object_or_null(receiver);
    if (!iterator || iterator->class_id != JS_CLASS_MAP_ITERATOR + magic)
        return stock_js_map_iterator_next(ctx, receiver, argc, argv, is_done, magic);
    JSValue entry[2];
    *is_done = !rh_step_map_iterator(ctx, iterator, &entry[0], &entry[1]);
    if (*is_done)
        return JS_UNDEFINED;
    JSIteratorKindEnum kind = iterator->u.map_iterator_data->kind;
    return kind == JS_ITERATOR_KIND_KEY_AND_VALUE ? js_create_array(ctx, 2, vc(entry))
                                                  : js_dup(entry[kind != JS_ITERATOR_KIND_KEY]);
}
