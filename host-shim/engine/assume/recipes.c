/* Tells code how to make, from the free lists, just what rh_create would. */

/* Returns false if a block of this size never comes from a list. */
static bool rh_plan_block(rh_recipe *recipe, size_t size)
{
    if (!rh_is_small_size(size))
        return false;
    unsigned size_class = rh_size_class_of(size);
    recipe->free_lists[recipe->block_count++] =
        (int32_t)(offsetof(JSRuntime, jit.free_lists) + size_class * sizeof(rh_free_list));
    recipe->bytes += (int32_t)(rh_usable_size(size_class) + MALLOC_OVERHEAD);
    return true;
}

static void rh_plan_word(rh_recipe *recipe, size_t offset, int64_t value)
{
    recipe->fields[recipe->field_count++] =
        (rh_initial_field){.width = sizeof(value), .offset = (int32_t)offset, .value = value};
}

/* The word gets the address of another part of the same block. */
static void rh_plan_pointer(rh_recipe *recipe, size_t offset, size_t target)
{
    rh_plan_word(recipe, offset, (int64_t)target);
    recipe->fields[recipe->field_count - 1].base = 1;
}

static void rh_plan_bytes(rh_recipe *recipe, size_t offset, const void *image, size_t size)
{
    for (size_t done = 0; done < size; done += sizeof(int64_t)) {
        int64_t word;
        memcpy(&word, (const char *)image + done, sizeof(word));
        rh_plan_word(recipe, offset + done, word);
    }
}

static void rh_plan_part(rh_recipe *recipe, size_t offset, size_t size, unsigned size_class)
{
    rh_plan_word(recipe, offset - sizeof(JSMallocBlockHeader),
                 (int64_t)rh_header_of_part(size, size_class));
}

static void rh_plan_count(rh_recipe *recipe)
{
    recipe->fields[recipe->field_count++] =
        (rh_initial_field){.width = 4, .offset = RH_IN_BLOCK_HEADER(ref_count), .value = 1};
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
    rh_plan_count(recipe);
}

/* Copies the image, but for the pointer to the properties, that at `tail_pointer` to the tail, and
 * a shape that is NULL. */
static bool rh_plan_object(rh_recipe *recipe, JSObject *image, const rh_object_form *form,
                           size_t tail_pointer)
{
    bool has_tail = form->size > form->tail;
    if (!rh_plan_block(recipe, form->size))
        return false;
    image->extensible = true;
    rh_plan_header(recipe, JS_GC_OBJ_TYPE_JS_OBJECT);
    size_t end = form->properties - sizeof(JSMallocBlockHeader);
    for (size_t offset = sizeof(image->header); offset < end; offset += sizeof(int64_t)) {
        if (offset == offsetof(JSObject, prop))
            rh_plan_pointer(recipe, offset, form->properties);
        else if (offset == tail_pointer && has_tail)
            rh_plan_pointer(recipe, offset, form->tail);
        else if (offset != offsetof(JSObject, shape) || image->shape)
            rh_plan_bytes(recipe, offset, (const char *)image + offset, sizeof(int64_t));
    }
    rh_plan_part(recipe, form->properties, form->properties_size, form->capacity);
    if (has_tail)
        rh_plan_part(recipe, form->tail, form->size - form->tail, 0);
    if (image->shape)
        recipe->holds[recipe->hold_count++] = image->shape;
    return true;
}

/* For the length of an array or a function, which is its first property. */
static void rh_plan_length(rh_recipe *recipe, const rh_object_form *form, uint32_t length)
{
    rh_plan_word(recipe, form->properties + RH_PAYLOAD_OFFSET, length);
    rh_plan_word(recipe, form->properties + RH_TAG_OFFSET, JS_TAG_INT);
}

static bool rh_plan_plain_object(rh_recipe *recipe, JSObject *object, uint32_t room)
{
    object->class_id = JS_CLASS_OBJECT;
    rh_object_form form = rh_form_of(JS_CLASS_OBJECT, room, 0);
    return rh_plan_object(recipe, object, &form, 0);
}

static bool rh_plan_array(rh_recipe *recipe, JSObject *array, uint32_t room)
{
    uint32_t count = room == RH_ROOM_TO_APPEND ? 0 : room;
    uint32_t capacity = room == RH_ROOM_TO_APPEND ? RH_FEWEST_ELEMENTS : room;
    array->class_id = JS_CLASS_ARRAY;
    array->is_exotic = true;
    array->fast_array = true;
    array->u.array.u1.size = capacity;
    array->u.array.count = count;
    rh_object_form form =
        rh_form_of(JS_CLASS_ARRAY, array->shape->prop_size, capacity * sizeof(JSValue));
    if (!rh_plan_object(recipe, array, &form, offsetof(JSObject, u.array.u.values)))
        return false;
    rh_plan_length(recipe, &form, count);
    return true;
}

/* A closure with no shape yet gets its name too. */
static bool rh_plan_closure(rh_recipe *recipe, JSObject *closure, const rh_closure_plan *plan)
{
    JSFunctionBytecode *b = (JSFunctionBytecode *)plan->code;
    closure->class_id = JS_CLASS_BYTECODE_FUNCTION;
    closure->is_constructor = b->has_prototype;
    closure->u.func.function_bytecode = b;
    uint32_t room = closure->shape ? (uint32_t)closure->shape->prop_size : rh_room_of_closures(b);
    rh_object_form form =
        rh_form_of(JS_CLASS_BYTECODE_FUNCTION, room, plan->capture_count * sizeof(JSVarRef *));
    if (!rh_plan_object(recipe, closure, &form, offsetof(JSObject, u.func.var_refs)))
        return false;
    rh_plan_length(recipe, &form, b->defined_arg_count);
    recipe->holds[recipe->hold_count++] = b;
    if (!closure->shape) {
        JSValue name = rh_atom_value(b->realm->rt, rh_first_name_of(plan));
        rh_plan_bytes(recipe, form.properties + sizeof(JSProperty), &name, sizeof(name));
        recipe->holds[recipe->hold_count++] = name.u.ptr;
    }
    if (b->has_prototype) {
        const JSProperty lazy = {.u.init.realm_and_id =
                                     (uintptr_t)b->realm | JS_AUTOINIT_ID_PROTOTYPE};
        rh_plan_bytes(recipe, form.properties + 2 * sizeof(JSProperty), &lazy, sizeof(lazy));
        recipe->holds[recipe->hold_count++] = b->realm;
    }
    return true;
}

static bool rh_plan_bound_function(rh_recipe *recipe, JSObject *function, const JSObject *target,
                                   uint32_t count)
{
    function->class_id = JS_CLASS_BOUND_FUNCTION;
    function->shape = target->u.func.function_bytecode->realm->jit.templates[RH_TEMPLATE_FUNCTION];
    function->is_constructor = target->is_constructor;
    rh_object_form form = rh_form_of(JS_CLASS_BOUND_FUNCTION, function->shape->prop_size,
                                     rh_size_of_bound_state(count));
    if (!rh_plan_object(recipe, function, &form, offsetof(JSObject, u.bound_function)))
        return false;
    rh_plan_word(recipe, form.tail + offsetof(JSBoundFunction, argc), count);
    return true;
}

static bool rh_plan_cell(rh_recipe *recipe)
{
    if (!rh_plan_block(recipe, sizeof(JSVarRef)))
        return false;
    JSVarRef cell;
    memset(&cell, 0, sizeof(cell));
    cell.is_detached = true;
    rh_plan_header(recipe, JS_GC_OBJ_TYPE_VAR_REF);
    rh_plan_bytes(recipe, sizeof(cell.header), (const char *)&cell + sizeof(cell.header),
                  offsetof(JSVarRef, pvalue) - sizeof(cell.header));
    rh_plan_pointer(recipe, offsetof(JSVarRef, pvalue), offsetof(JSVarRef, value));
    return true;
}

static bool rh_plan_recipe(rh_recipe *recipe, rh_virtual_kind kind, const void *descriptor,
                           uint32_t room)
{
    JSObject image;
    memset(&image, 0, sizeof(image));
    image.shape = (JSShape *)descriptor;
    switch (kind) {
    case RH_VIRTUAL_OBJECT:
    case RH_VIRTUAL_CONTEXT_EXTENSION:
        return rh_plan_plain_object(recipe, &image, max_uint32(room, image.shape->prop_size));
    case RH_VIRTUAL_ARRAY:
        return rh_plan_array(recipe, &image, room);
    case RH_VIRTUAL_CLOSURE:
        image.shape = (JSShape *)((const rh_closure_plan *)descriptor)->shape;
        return image.shape && rh_plan_closure(recipe, &image, descriptor);
    case RH_VIRTUAL_BOUND_FUNCTION:
        return rh_plan_bound_function(recipe, &image, descriptor, room - RH_BOUND_FIRST_ARGUMENT);
    case RH_VIRTUAL_CONTEXT:
    case RH_VIRTUAL_CATCH_CONTEXT:
        return rh_plan_cell(recipe);
    default:
        return false;
    }
}

static bool rh_plan_literal(rh_recipe *recipe, const rh_unit *unit,
                            const rh_instruction *instruction)
{
    JSContext *ctx = unit->bytecode->realm;
    JSObject image;
    memset(&image, 0, sizeof(image));
    if (instruction->opcode == RH_OP_NEW_OBJECT)
        return rh_plan_plain_object(recipe, &image, rh_room_of_literal(instruction));
    if (instruction->opcode == RH_OP_NEW_ARRAY)
        return rh_plan_recipe(recipe, RH_VIRTUAL_ARRAY, ctx->array_shape, instruction->pops);
    const rh_closure_plan *plan = rh_instruction_data(instruction);
    return instruction->opcode == RH_OP_NEW_CLOSURE &&
           ((const JSFunctionBytecode *)plan->code)->func_kind == JS_FUNC_NORMAL &&
           rh_is_plain_name(ctx->rt, rh_first_name_of(plan)) &&
           rh_plan_closure(recipe, &image, plan);
}

/* As rh_open_cell. A coroutine's cells are collectable, and hold it. */
static bool rh_plan_open_cell(rh_recipe *recipe, const rh_function *function, uint32_t slot)
{
    if ((function->flags & RH_FUNCTION_COROUTINE) || slot >= function->variable_count ||
        function->cell_of_slot[slot] == RH_NO_CELL || !rh_plan_block(recipe, sizeof(JSVarRef)))
        return false;
    rh_plan_count(recipe);
    rh_plan_word(recipe, offsetof(JSVarRef, is_detached), 0);
    rh_plan_word(recipe, offsetof(JSVarRef, var_ref_idx), function->cell_of_slot[slot]);
    return true;
}

static bool rh_plan_text(rh_recipe *recipe)
{
    enum {
        FEWEST_CHARACTERS = 8,
    };
#ifdef ENABLE_DUMPS /* which lists every string */
    return false;
#endif
    if (!rh_plan_block(recipe, sizeof(JSString) + FEWEST_CHARACTERS))
        return false;
    _Static_assert(JS_STRING_KIND_NORMAL == 0 && sizeof(JSString) % sizeof(int64_t) == 0,
                   "a plain string starts with words of zeros");
    rh_plan_count(recipe);
    for (size_t offset = 0; offset < sizeof(JSString); offset += sizeof(int64_t))
        rh_plan_word(recipe, offset, 0);
    return true;
}

/* A host whose objects are much larger than the usual would need more fields. Under a memory limit,
 * objects are not made in one block. */
static bool rh_has_recipes(const rh_compilation *compilation)
{
    enum {
        FIELDS_BESIDE_OBJECT = 10,
    };
    return sizeof(JSObject) / sizeof(uintptr_t) + FIELDS_BESIDE_OBJECT <= RH_MOST_INITIAL_FIELDS &&
           !compilation->unit->jit->rt->malloc_state.malloc_limit;
}

static bool rh_assume_recipe(rh_compilation *compilation, rh_virtual_kind kind,
                             const void *descriptor, uint32_t room, rh_recipe *recipe)
{
    rh_recipe planned = {.size = recipe->size};
    if (!rh_has_recipes(compilation) || !rh_plan_recipe(&planned, kind, descriptor, room))
        return false;
    memcpy(recipe, &planned, min_uint32(recipe->size, sizeof(planned)));
    return true;
}

static bool rh_plan_of_kind(rh_recipe *recipe, const rh_unit *unit, rh_blank_kind kind,
                            uint32_t which)
{
    switch (kind) {
    case RH_BLANK_LITERAL:
        return which < unit->function.instruction_count &&
               rh_plan_literal(recipe, unit, &unit->function.instructions[which]);
    case RH_BLANK_OPEN_CELL:
        return rh_plan_open_cell(recipe, &unit->function, which);
    case RH_BLANK_TEXT:
        return rh_plan_text(recipe);
    default:
        return false;
    }
}

static bool rh_plan_blank(rh_compilation *compilation, rh_blank_kind kind, uint32_t which,
                          rh_recipe *recipe)
{
    rh_recipe planned = {.size = recipe->size};
    if (!rh_has_recipes(compilation) || !rh_plan_of_kind(&planned, compilation->unit, kind, which))
        return false;
    memcpy(recipe, &planned, min_uint32(recipe->size, sizeof(planned)));
    return true;
}
