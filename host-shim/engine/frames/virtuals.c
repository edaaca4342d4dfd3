/* Makes the things of reheat/allocation.h, for exits and for code: first blank, then part by part.
 * Nothing is thrown if memory runs out. */

static JSObject *rh_blank_object(JSRuntime *rt, JSShape *shape, uint32_t room)
{
    JSObject *object = rh_new_object(rt, shape, room);
    for (int i = 0; object && i < shape->prop_count; i++)
        object->prop[i].u.value = JS_UNDEFINED;
    return object;
}

static JSObject *rh_blank_array(JSRuntime *rt, JSShape *shape, uint32_t count)
{
    if (count == RH_ROOM_TO_APPEND)
        return rh_new_unfilled_array(rt, shape, 0, RH_FEWEST_ELEMENTS);
    JSObject *array = rh_new_unfilled_array(rt, shape, count, count);
    while (array && array->u.array.count < count)
        array->u.array.u.values[array->u.array.count++] = JS_UNDEFINED;
    return array;
}

static JSVarRef *rh_blank_cell(JSContext *ctx)
{
    JSVarRef *cell = js_create_var_ref(ctx, true);
    if (cell) {
        cell->is_lexical = false;
        cell->is_const = false;
    }
    return cell;
}

static JSObject *rh_blank_reference(JSContext *ctx, const rh_instruction *instruction)
{
    JSAtom name = get_u32((const uint8_t *)instruction->host_data + 1);
    JSObject *base = rh_object_or_null(JS_NewObjectProto(ctx, JS_NULL));
    JSProperty *property =
        base ? add_property(ctx, base, name, JS_PROP_WRITABLE | JS_PROP_VARREF) : NULL;
    if (property) {
        property->u.var_ref = NULL;
        return base;
    }
    if (base)
        rh_release(ctx->rt, rh_object_value(base));
    return NULL;
}

static JSObject *rh_blank_bound_function(const JSObject *target, uint32_t part_count)
{
    JSContext *ctx = target->u.func.function_bytecode->realm;
    uint32_t count = part_count - RH_BOUND_FIRST_ARGUMENT;
    JSObject *function =
        rh_new_bound_function(ctx->rt, ctx->jit.templates[RH_TEMPLATE_FUNCTION], target, count);
    for (uint32_t i = 0; function && i < part_count; i++)
        *rh_part_of_bound_function(function, i) = JS_UNDEFINED;
    return function;
}

static JSObject *rh_blank_iterator(JSContext *ctx)
{
    JSShape *shape =
        rh_empty_shape(ctx, rh_object_or_null(ctx->class_proto[JS_CLASS_ARRAY_ITERATOR]));
    JSObject *iterator = shape ? rh_allocate_with_state(ctx->rt, shape, JS_CLASS_ARRAY_ITERATOR,
                                                        sizeof(JSArrayIteratorData))
                               : NULL;
    if (iterator)
        *iterator->u.array_iterator_data =
            (JSArrayIteratorData){.obj = JS_UNDEFINED, .kind = JS_ITERATOR_KIND_VALUE};
    js_free_shape_null(ctx->rt, shape);
    return iterator;
}

static JSObject *rh_blank_arguments(JSContext *ctx, uint32_t part_count, bool is_mapped)
{
    int count = (int)part_count - is_mapped;
    JSValue *blanks = alloca((part_count + 1) * sizeof(JSValue));
    for (int i = 0; i < count; i++)
        blanks[i] = JS_UNDEFINED;
    return rh_object_or_null(is_mapped ? js_build_mapped_arguments(ctx, count, vc(blanks), NULL, 0)
                                       : js_build_arguments(ctx, count, vc(blanks)));
}

/* These go through functions of the engine that would throw. */
static void *rh_create_loudly(JSValue *slots, rh_virtual_kind kind, const void *descriptor,
                              uint32_t count)
{
    switch (kind) {
    case RH_VIRTUAL_CONTEXT:
    case RH_VIRTUAL_CATCH_CONTEXT:
        return rh_blank_cell(rh_realm_of(slots));
    case RH_VIRTUAL_REFERENCE:
        return rh_blank_reference(rh_realm_of(slots), descriptor);
    case RH_VIRTUAL_ITERATOR:
        return rh_blank_iterator(rh_realm_of_function(descriptor));
    case RH_VIRTUAL_ARGUMENTS:
    case RH_VIRTUAL_MAPPED_ARGUMENTS:
        return rh_blank_arguments(rh_realm_of_function(descriptor), count,
                                  kind == RH_VIRTUAL_MAPPED_ARGUMENTS);
    default:
        return NULL;
    }
}

static no_inline void *rh_create_object(JSValue *slots, rh_virtual_kind kind,
                                        const void *descriptor, uint32_t count)
{
    JSRuntime *rt = rh_realm_of(slots)->rt;
    switch (kind) {
    case RH_VIRTUAL_OBJECT:
    case RH_VIRTUAL_CONTEXT_EXTENSION:
        return rh_blank_object(rt, (JSShape *)descriptor, count);
    case RH_VIRTUAL_ARRAY:
        return rh_blank_array(rt, (JSShape *)descriptor, count);
    case RH_VIRTUAL_CLOSURE:
        return rh_new_blank_closure(descriptor);
    case RH_VIRTUAL_BOUND_FUNCTION:
        return rh_blank_bound_function(descriptor, count);
    default:
        return RH_QUIETLY(rt, rh_create_loudly(slots, kind, descriptor, count));
    }
}

static void *rh_create(JSValue *slots, rh_virtual_kind kind, const void *descriptor, uint32_t count)
{
    if (kind != RH_VIRTUAL_FRAME_CELL)
        return rh_create_object(slots, kind, descriptor, count);
    uint32_t slot = (uint32_t)(intptr_t)descriptor;
    return rh_open_cell(slots, rh_realm_of(slots)->rt, slot,
                        rh_unit_of(slots)->function.cell_of_slot[slot]);
}

static bool rh_is_cell_kind(rh_virtual_kind kind)
{
    return kind == RH_VIRTUAL_CONTEXT || kind == RH_VIRTUAL_CATCH_CONTEXT ||
           kind == RH_VIRTUAL_FRAME_CELL;
}

/* The engine has given it a cell for each element, and the running function for its callee. */
static void rh_set_mapped_part(JSObject *arguments, uint32_t index, JSValue part)
{
    JSRuntime *rt = JS_GetFunctionBytecode(arguments->prop[2].u.value)->realm->rt;
    if (index == arguments->u.array.count) {
        rh_release(rt, arguments->prop[2].u.value);
        arguments->prop[2].u.value = part;
    } else if (JS_VALUE_GET_TAG(part) == RH_TAG_CELL) {
        free_var_ref(rt, arguments->u.array.u.var_refs[index]);
        arguments->u.array.u.var_refs[index] = JS_VALUE_GET_PTR(part);
    } else {
        arguments->u.array.u.var_refs[index]->value = part;
    }
}

static void rh_set_part(rh_virtual_kind kind, void *thing, uint32_t index, JSValue borrowed)
{
    JSObject *object = thing;
    JSValue part = js_dup(borrowed);
    switch (kind) {
    case RH_VIRTUAL_ARRAY:
    case RH_VIRTUAL_ARGUMENTS:
        object->u.array.u.values[index] = part;
        break;
    case RH_VIRTUAL_CLOSURE:
        if (index)
            object->u.func.var_refs[index - 1] = JS_VALUE_GET_PTR(part);
        else
            object->prop[1].u.value = part;
        break;
    case RH_VIRTUAL_CONTEXT:
    case RH_VIRTUAL_CATCH_CONTEXT:
        ((JSVarRef *)thing)->value = part;
        break;
    case RH_VIRTUAL_REFERENCE:
        object->prop[0].u.var_ref = JS_VALUE_GET_PTR(part);
        break;
    case RH_VIRTUAL_ITERATOR:
        if (index)
            object->u.array_iterator_data->idx = (uint32_t)JS_VALUE_GET_INT(part);
        else
            object->u.array_iterator_data->obj = part;
        break;
    case RH_VIRTUAL_BOUND_FUNCTION:
        *rh_part_of_bound_function(object, index) = part;
        break;
    case RH_VIRTUAL_MAPPED_ARGUMENTS:
        rh_set_mapped_part(object, index, part);
        break;
    default:
        object->prop[index].u.value = part;
    }
}
