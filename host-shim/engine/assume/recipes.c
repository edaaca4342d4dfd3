/* Tells code how to make, from the free lists, just what rh_create would. */

/* Returns false if a block of this size never comes from a list. */
static bool rh_plan_block(rh_recipe *recipe, size_t size)
{
    if (!rh_is_small_size(size))
        return false;
    unsigned size_class = (unsigned)arena_get_size_index(size + sizeof(JSMallocBlockHeader));
    recipe->free_lists[recipe->block_count++] =
        (int32_t)(offsetof(JSRuntime, jit.free_lists) + size_class * sizeof(rh_free_list));
    recipe->bytes += (int32_t)(rh_usable_size(size_class) + MALLOC_OVERHEAD);
    return true;
}

/* Copies the words of an image. One that points to `blocks[n]` becomes the address of block n. */
static void rh_plan_words(rh_recipe *recipe, uint8_t block, const void *image, size_t first,
                          size_t end, const char blocks[RH_MOST_BLOCKS])
{
    for (size_t offset = first; offset < end; offset += sizeof(uintptr_t)) {
        uintptr_t word;
        memcpy(&word, (const char *)image + offset, sizeof(word));
        uintptr_t other = word - (uintptr_t)blocks;
        rh_initial_field field = {block, sizeof(word), 0, (int32_t)offset, (int64_t)word};
        if (other < RH_MOST_BLOCKS) {
            field.base = (uint8_t)(other + 1);
            field.value = 0;
        }
        recipe->fields[recipe->field_count++] = field;
    }
}

static void rh_plan_header(rh_recipe *recipe, JSGCObjectTypeEnum type)
{
    enum {
        TYPE_BYTE = offsetof(JSMallocBlockHeader, block_size_idx) + 1,
    };
    const JSMallocBlockHeader header = {.gc_obj_type = type};
    recipe->fields[recipe->field_count++] =
        (rh_initial_field){.width = 1,
                           .offset = TYPE_BYTE - (int32_t)sizeof(header),
                           .value = ((const uint8_t *)&header)[TYPE_BYTE]};
    recipe->fields[recipe->field_count++] =
        (rh_initial_field){.width = 4, .offset = RH_IN_BLOCK_HEADER(ref_count), .value = 1};
}

/* An object with its properties, and perhaps a third block. */
typedef struct rh_object_image {
    JSObject object;
    JSProperty properties[3];
    char blocks[RH_MOST_BLOCKS];
} rh_object_image;

static bool rh_plan_object(rh_recipe *recipe, rh_object_image *image, uint32_t room,
                           size_t third_size)
{
    JSObject *object = &image->object;
    object->extensible = true;
    object->prop = (JSProperty *)&image->blocks[1];
    if (!rh_plan_block(recipe, sizeof(JSObject)) ||
        !rh_plan_block(recipe, sizeof(JSProperty) * max_uint32(room, object->shape->prop_size)) ||
        (third_size && !rh_plan_block(recipe, third_size)))
        return false;
    bool is_plain = object->class_id == JS_CLASS_OBJECT;
    rh_plan_header(recipe, JS_GC_OBJ_TYPE_JS_OBJECT);
    rh_plan_words(recipe, 0, object, sizeof(object->header),
                  is_plain ? offsetof(JSObject, u) + sizeof(void *) : sizeof(*object),
                  image->blocks);
    if (!is_plain)
        rh_plan_words(recipe, 1, image->properties, 0, sizeof(JSProperty), image->blocks);
    recipe->holds[recipe->hold_count++] = object->shape;
    return true;
}

static bool rh_plan_array(rh_recipe *recipe, rh_object_image *image, uint32_t count)
{
    JSObject *array = &image->object;
    array->class_id = JS_CLASS_ARRAY;
    array->is_exotic = true;
    array->fast_array = true;
    array->u.array.u.values = count ? (JSValue *)&image->blocks[2] : NULL;
    array->u.array.u1.size = count;
    array->u.array.count = count;
    image->properties[0].u.value.u.int32 = (int32_t)count;
    image->properties[0].u.value.tag = JS_TAG_INT;
    return rh_plan_object(recipe, image, 0, count * sizeof(JSValue));
}

static bool rh_plan_closure(rh_recipe *recipe, rh_object_image *image, const rh_closure_plan *plan)
{
    JSFunctionBytecode *b = (JSFunctionBytecode *)plan->code;
    JSObject *closure = &image->object;
    closure->class_id = JS_CLASS_BYTECODE_FUNCTION;
    closure->shape = (JSShape *)plan->shape;
    closure->is_constructor = b->has_prototype;
    closure->u.func.function_bytecode = b;
    closure->u.func.var_refs = plan->capture_count ? (JSVarRef **)&image->blocks[2] : NULL;
    image->properties[0].u.value.u.int32 = b->defined_arg_count;
    image->properties[0].u.value.tag = JS_TAG_INT;
    if (!rh_plan_object(recipe, image, 0, plan->capture_count * sizeof(JSVarRef *)))
        return false;
    recipe->holds[recipe->hold_count++] = b;
    if (b->has_prototype) {
        image->properties[2].u.init.realm_and_id = (uintptr_t)b->realm | JS_AUTOINIT_ID_PROTOTYPE;
        rh_plan_words(recipe, 1, image->properties, 2 * sizeof(JSProperty), 3 * sizeof(JSProperty),
                      image->blocks);
        recipe->holds[recipe->hold_count++] = b->realm;
    }
    return true;
}

static bool rh_plan_cell(rh_recipe *recipe)
{
    if (!rh_plan_block(recipe, sizeof(JSVarRef)))
        return false;
    JSVarRef cell;
    static const char no_blocks[RH_MOST_BLOCKS] = {0};
    memset(&cell, 0, sizeof(cell));
    cell.is_detached = true;
    rh_plan_header(recipe, JS_GC_OBJ_TYPE_VAR_REF);
    rh_plan_words(recipe, 0, &cell, sizeof(cell.header), offsetof(JSVarRef, pvalue), no_blocks);
    recipe->fields[recipe->field_count++] = (rh_initial_field){
        0, sizeof(cell.pvalue), 1, offsetof(JSVarRef, pvalue), offsetof(JSVarRef, value)};
    return true;
}

static bool rh_plan_recipe(rh_recipe *recipe, rh_virtual_kind kind, const void *descriptor,
                           uint32_t room)
{
    rh_object_image image;
    memset(&image, 0, sizeof(image));
    image.object.shape = (JSShape *)descriptor;
    image.object.class_id = JS_CLASS_OBJECT;
    switch (kind) {
    case RH_VIRTUAL_OBJECT:
    case RH_VIRTUAL_CONTEXT_EXTENSION:
        return rh_plan_object(recipe, &image, room, 0);
    case RH_VIRTUAL_ARRAY:
        return rh_plan_array(recipe, &image, room);
    case RH_VIRTUAL_CLOSURE:
        return rh_plan_closure(recipe, &image, descriptor);
    case RH_VIRTUAL_CONTEXT:
    case RH_VIRTUAL_CATCH_CONTEXT:
        return rh_plan_cell(recipe);
    default:
        return false;
    }
}

static bool rh_assume_recipe(rh_compilation *compilation, rh_virtual_kind kind,
                             const void *descriptor, uint32_t room, rh_recipe *recipe)
{
    (void)compilation;
    rh_recipe planned = {.size = recipe->size};
    /* A host whose objects are much larger than the usual would need more fields. */
    if (sizeof(JSObject) / sizeof(uintptr_t) + 4 > RH_MOST_INITIAL_FIELDS ||
        !rh_plan_recipe(&planned, kind, descriptor, room))
        return false;
    memcpy(recipe, &planned, min_uint32(recipe->size, sizeof(planned)));
    return true;
}
