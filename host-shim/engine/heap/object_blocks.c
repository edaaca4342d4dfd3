/* Lays an object out in one block: the engine's structure, its properties, and then a tail for its
 * elements, cells or state. A plain object has no use for the structure's union, so its properties
 * start there. C code and the recipes for compiled code both follow rh_form_of. */

enum {
    RH_LARGEST_ROOM = RH_LARGEST_SMALL_BLOCK / sizeof(JSProperty),
};

typedef struct rh_object_form {
    size_t properties; /* the two offsets */
    size_t tail;
    size_t size;
    size_t properties_size;
    unsigned capacity;
} rh_object_form;

/* The size class of this many properties. That of a large block is above all others. */
static force_inline unsigned rh_capacity_of_room(size_t room)
{
    return (unsigned)arena_get_size_index(sizeof(JSMallocBlockHeader) + sizeof(JSProperty) * room);
}

static force_inline rh_object_form rh_form_of(JSClassID class_id, size_t room, size_t tail_size)
{
    enum {
        MOST_IN_FINE_CLASSES = 15,
    };
    /* The part must hold all that its size class does, and the larger classes go up by two. */
    room |= room > MOST_IN_FINE_CLASSES || !room;
    rh_object_form form = {.properties_size = sizeof(JSProperty) * room,
                           .capacity = rh_capacity_of_room(room)};
    form.properties = (class_id == JS_CLASS_OBJECT ? offsetof(JSObject, u) : sizeof(JSObject)) +
                      sizeof(JSMallocBlockHeader);
    form.size = form.properties + form.properties_size;
    form.tail = form.size + sizeof(JSMallocBlockHeader);
    if (tail_size)
        form.size = form.tail + tail_size;
    return form;
}

_Static_assert(offsetof(JSObject, u) + sizeof(JSMallocBlockHeader) + sizeof(JSProperty) >=
                   sizeof(JSObject),
               "the engine clears the union of a dead object, which must lie within the block");

/* A part that is outgrown is wasted, which could make a script meet a memory limit sooner. */
static force_inline bool rh_fits_one_block(const JSRuntime *rt, const rh_object_form *form)
{
    return form->size <= RH_LARGEST_SMALL_BLOCK && !rt->malloc_state.malloc_limit;
}

static no_inline JSObject *rh_take_separate_blocks(JSRuntime *rt, size_t room, size_t tail_size,
                                                   void **tail)
{
    JSObject *object = js_malloc_rt(rt, sizeof(JSObject));
    JSProperty *properties = js_malloc_rt(rt, sizeof(JSProperty) * (room ? room : 1));
    *tail = js_malloc_rt(rt, tail_size);
    if (object && properties && (*tail || !tail_size)) {
        object->prop = properties;
        return object;
    }
    js_free_rt(rt, object);
    js_free_rt(rt, properties);
    js_free_rt(rt, *tail);
    return NULL;
}

/* Sets only `prop`, and *tail. Returns NULL, and throws nothing, if there is no memory. */
static force_inline JSObject *rh_take_object_block(JSRuntime *rt, JSClassID class_id, size_t room,
                                                   size_t tail_size, void **tail)
{
    const rh_object_form form = rh_form_of(class_id, room, tail_size);
    if (unlikely(!rh_fits_one_block(rt, &form)))
        return rh_take_separate_blocks(rt, room, tail_size, tail);
    char *block = rh_take_block(rt, form.size);
    if (unlikely(!block))
        return NULL;
    JSObject *object = (JSObject *)block;
    rh_start_part(block + form.properties, form.properties_size, form.capacity);
    object->prop = (JSProperty *)(block + form.properties);
    *tail = tail_size ? block + form.tail : NULL;
    if (tail_size)
        rh_start_part(*tail, tail_size, 0);
    return object;
}

static inline JSObject *rh_take_engine_object(JSContext *ctx, JSClassID class_id, int room)
{
    void *tail;
    JSObject *object = rh_take_object_block(ctx->rt, class_id, (size_t)room, 0, &tail);
    if (unlikely(!object))
        JS_ThrowOutOfMemory(ctx);
    else if (class_id != JS_CLASS_OBJECT)
        object->u.opaque = NULL;
    return object;
}

/* A host may ask any object for its opaque pointer, and a plain one has none. */
void *JS_GetOpaque(JSValueConst value, JSClassID class_id)
{
    const JSObject *object = rh_object_or_null(value);
    return object && object->class_id == class_id && class_id != JS_CLASS_OBJECT ? object->u.opaque
                                                                                 : NULL;
}

void *JS_GetAnyOpaque(JSValueConst value, JSClassID *class_id)
{
    const JSObject *object = rh_object_or_null(value);
    *class_id = object ? object->class_id : 0;
    return JS_GetOpaque(value, *class_id);
}
