/* The functions that the host offers to tiers. */

static void *rh_host_allocate(rh_compilation *compilation, size_t size)
{
    return rh_scratch_allocate(&compilation->scratch, size);
}

static uint32_t rh_host_name_of(rh_compilation *compilation, rh_value key)
{
    JSRuntime *rt = rh_compiled_realm(compilation)->rt;
    JSString *text = key.payload.pointer;
    if (key.tag != JS_TAG_STRING || text->atom_type != JS_ATOM_TYPE_STRING)
        return JS_ATOM_NULL;
    JSAtom name = js_get_atom_index(rt, text);
    return rh_is_plain_name(rt, name) && rh_is_field_name(rt, name) ? name : JS_ATOM_NULL;
}

static rh_value rh_host_type_name(rh_compilation *compilation, rh_type_name name)
{
    JSAtom atom = name == RH_TYPE_NAME_OBJECT     ? JS_ATOM_object
                  : name == RH_TYPE_NAME_FUNCTION ? JS_ATOM_function
                                                  : JS_ATOM_undefined;
    return rh_from_engine(rh_atom_value(rh_compiled_realm(compilation)->rt, atom));
}

static rh_host rh_make_host_table(const rh_layout *layout)
{
    return (rh_host){
        .size = sizeof(rh_host),
        .abi_major = RH_ABI_MAJOR,
        .layout = layout,
        .allocate = rh_host_allocate,
        .generic_helper = rh_generic_helper,
        .name_of = rh_host_name_of,
        .type_name = rh_host_type_name,
        .assume_alive = rh_assume_alive,
        .assume_access = rh_assume_access,
        .assume_lookup = rh_assume_lookup,
        .assume_binding = rh_assume_binding,
        .assume_callee = rh_assume_callee,
        .assume_closure = rh_assume_closure,
        .assume_builtin = rh_assume_builtin,
        .assume_instance_shape = rh_assume_instance_shape,
        .assume_array_shape = rh_assume_array_shape,
        .assume_instance_prototype = rh_assume_instance_prototype,
        .assume_prototype = rh_assume_prototype,
        .assume_cell = rh_assume_cell,
        .assume_hidden_callees = rh_assume_hidden_callees,
        .assume_recipe = rh_assume_recipe,
        .assume_rooted_cells = rh_assume_rooted_cells,
        .assume_private_name = rh_assume_private_name,
        .assume_true_objects = rh_assume_true_objects,
        .assume_special_shape = rh_assume_special_shape,
        .assume_bind = rh_assume_bind,
        .plan_blank = rh_plan_blank,
    };
}
