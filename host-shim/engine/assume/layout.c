/* Describes this build of the engine to the tiers. */

static const uint16_t rh_element_classes[RH_ELEMENTS_STRING] = {
    [RH_ELEMENTS_ARRAY] = JS_CLASS_ARRAY,
    [RH_ELEMENTS_INT8] = JS_CLASS_INT8_ARRAY,
    [RH_ELEMENTS_UINT8] = JS_CLASS_UINT8_ARRAY,
    [RH_ELEMENTS_UINT8_CLAMPED] = JS_CLASS_UINT8C_ARRAY,
    [RH_ELEMENTS_INT16] = JS_CLASS_INT16_ARRAY,
    [RH_ELEMENTS_UINT16] = JS_CLASS_UINT16_ARRAY,
    [RH_ELEMENTS_INT32] = JS_CLASS_INT32_ARRAY,
    [RH_ELEMENTS_UINT32] = JS_CLASS_UINT32_ARRAY,
    [RH_ELEMENTS_FLOAT32] = JS_CLASS_FLOAT32_ARRAY,
    [RH_ELEMENTS_FLOAT64] = JS_CLASS_FLOAT64_ARRAY,
};

/* The compiler chooses where bit-fields go, so set one and look. */
static void rh_locate_bits(const void *probe, size_t size, int32_t *offset, int32_t *mask)
{
    const uint8_t *bytes = probe;
    for (size_t i = 0; i < size; i++) {
        if (bytes[i]) {
            *offset = (int32_t)i;
            *mask = bytes[i];
        }
    }
}

#define RH_LOCATE_BITS(type, field, value, layout, name)                                \
    do {                                                                                \
        type probe;                                                                     \
        memset(&probe, 0, sizeof(probe));                                               \
        probe.field = value;                                                            \
        rh_locate_bits(&probe, sizeof(probe), &(layout)->name, &(layout)->name##_mask); \
    } while (0)

#define RH_IN_RECORD(member) ((int32_t)offsetof(rh_record, member) - (int32_t)sizeof(rh_record))
#define RH_IN_BLOCK_HEADER(member) \
    ((int32_t)offsetof(JSMallocBlockHeader, member) - (int32_t)sizeof(JSMallocBlockHeader))

_Static_assert(offsetof(JSStackFrame, must_leave) == offsetof(JSStackFrame, is_strict_mode) + 2 &&
                   offsetof(JSStackFrame, has_context) == offsetof(JSStackFrame, must_leave) + 1 &&
                   offsetof(JSStackFrame, cur_sp) >= offsetof(JSStackFrame, is_strict_mode) + 4,
               "one 32-bit store sets a frame's flags");

_Static_assert(offsetof(JSStackFrame, has_context) == offsetof(JSStackFrame, var_ref_count) + 7,
               "one word holds a frame's counts and flags");

static int32_t rh_mask_of_unusual_entries(void)
{
    const JSShapeProperty probe = {.flags = JS_PROP_TMASK | JS_PROP_LENGTH};
    int32_t mask;
    memcpy(&mask, &probe, sizeof(mask));
    return sizeof(probe) == 2 * sizeof(mask) && offsetof(JSShapeProperty, atom) == sizeof(mask)
               ? mask
               : 0;
}

static void rh_describe_layout(rh_layout *layout)
{
    *layout = (rh_layout){
        .size = sizeof(*layout),
        .tags =
            {
                [RH_TYPE_INT] = JS_TAG_INT,
                [RH_TYPE_BOOL] = JS_TAG_BOOL,
                [RH_TYPE_NULL] = JS_TAG_NULL,
                [RH_TYPE_UNDEFINED] = JS_TAG_UNDEFINED,
                [RH_TYPE_FLOAT] = JS_TAG_FLOAT64,
                [RH_TYPE_UNINITIALIZED] = JS_TAG_UNINITIALIZED,
                [RH_TYPE_OBJECT] = JS_TAG_OBJECT,
                [RH_TYPE_STRING] = JS_TAG_STRING,
                [RH_TYPE_ROPE] = JS_TAG_STRING_ROPE,
                [RH_TYPE_SYMBOL] = JS_TAG_SYMBOL,
                [RH_TYPE_OTHER] = JS_TAG_BIG_INT,
                [RH_TYPE_EXCEPTION] = JS_TAG_EXCEPTION,
            },
        .reference_count = RH_IN_BLOCK_HEADER(ref_count),

        .runtime_top_frame = offsetof(JSRuntime, current_stack_frame),
        .runtime_stack_limit = offsetof(JSRuntime, stack_limit),
        .runtime_interrupt_handler = offsetof(JSRuntime, interrupt_handler),
        .runtime_interrupt_countdown = offsetof(JSRuntime, jit.interrupt_countdown),
        .runtime_stress_countdown = offsetof(JSRuntime, jit.stress_countdown),

        .record_size = sizeof(rh_record),
        .frame_link = RH_IN_RECORD(state.frame),
        .frame_previous = RH_IN_RECORD(state.frame.prev_frame),
        .frame_callee = RH_IN_RECORD(state.frame.cur_func),
        .frame_position = RH_IN_RECORD(state.frame.cur_pc),
        .frame_strict = RH_IN_RECORD(state.frame.is_strict_mode),
        .frame_constructing = RH_IN_RECORD(state.frame.is_constructor),
        .frame_must_leave = RH_IN_RECORD(state.frame.must_leave),
        .frame_this = RH_IN_RECORD(state.this_val),
        .frame_new_target = RH_IN_RECORD(new_target),
        .frame_argument_count = RH_IN_RECORD(state.argc),
        .frame_arguments = RH_IN_RECORD(argv),

        .object_shape = offsetof(JSObject, shape),
        .object_properties = offsetof(JSObject, prop),
        .object_class = offsetof(JSObject, class_id),
        .properties_capacity = RH_IN_BLOCK_HEADER(block_size_idx),
        .shape_prototype = offsetof(JSShape, proto),

        .array_elements = offsetof(JSObject, u.array.u.values),
        .array_count = offsetof(JSObject, u.array.count),
        .array_capacity = offsetof(JSObject, u.array.u1.size),
        .array_length = 0,
        .typed_array_immutable = {offsetof(JSObject, u.typed_array), offsetof(JSTypedArray, buffer),
                                  offsetof(JSObject, u.array_buffer),
                                  offsetof(JSArrayBuffer, immutable)},

        .function_class = JS_CLASS_BYTECODE_FUNCTION,
        .function_code = offsetof(JSObject, u.func.function_bytecode),
        .function_cells = offsetof(JSObject, u.func.var_refs),
        .function_home_object = offsetof(JSObject, u.func.home_object),
        .cell_location = offsetof(JSVarRef, pvalue),

        .string_length = 0,
        .string_characters = sizeof(JSString),
        .realm_characters = offsetof(JSContext, jit.characters),
        .realm_character_count = RH_SHARED_CHARACTER_COUNT,

        .runtime_block_count = offsetof(JSRuntime, malloc_state.malloc_count),
        .runtime_heap_size = offsetof(JSRuntime, malloc_state.malloc_size),
        .runtime_heap_threshold = offsetof(JSRuntime, malloc_gc_threshold),
        .runtime_collectables = offsetof(JSRuntime, gc_obj_list),

        .frame_has_context = RH_IN_RECORD(state.frame.has_context),
        .frame_context = RH_IN_RECORD(state.frame.cur_sp),

        .cell_frame = offsetof(JSVarRef, stack_frame),
        .free_list_size = sizeof(rh_free_list),
        .cell_tag = RH_TAG_CELL,
        .cell_value = offsetof(JSVarRef, value),
        .function_name = sizeof(JSProperty),

        .plain_class = JS_CLASS_OBJECT,
        .map_class = JS_CLASS_MAP,
        .iterator_class = JS_CLASS_ARRAY_ITERATOR,
        .iterator_state = offsetof(JSObject, u.array_iterator_data),
        .iterator_source = offsetof(JSArrayIteratorData, obj),
        .iterator_index = offsetof(JSArrayIteratorData, idx),
        .iterator_kind = offsetof(JSArrayIteratorData, kind),
        .iterator_value_kind = JS_ITERATOR_KIND_VALUE,

        .name_of_done = JS_ATOM_done,
        .name_of_value = JS_ATOM_value,

        .frame_home = RH_IN_RECORD(home),
        .home_arguments = offsetof(JSStackFrame, arg_buf),
        .home_locals = offsetof(JSStackFrame, var_buf),
        .home_top = offsetof(JSStackFrame, cur_sp),
        .home_position = offsetof(JSStackFrame, cur_pc),

        .runtime_scratch = offsetof(JSRuntime, jit.scratch),
        .view_class = JS_CLASS_DATAVIEW,
        .view_offset = offsetof(JSTypedArray, offset),
        .view_length = offsetof(JSTypedArray, length),
        .buffer_length = offsetof(JSArrayBuffer, byte_length),
        .buffer_bytes = offsetof(JSArrayBuffer, data),

        .shape_entry_count = offsetof(JSShape, prop_count),
        .shape_skipped = offsetof(JSShape, prop_hash_mask),
        .shape_entries = offsetof(JSShape, hash_table) + sizeof(uint32_t),
        .shape_unusual_mask = rh_mask_of_unusual_entries(),

        .array_extent = offsetof(JSObject, u.array.u1.size),
        .array_element_count = offsetof(JSObject, u.array.element_count),
        .function_length = 0,
        .bound_class = JS_CLASS_BOUND_FUNCTION,
        .bound_state = offsetof(JSObject, u.bound_function),
        .bound_target = offsetof(JSBoundFunction, func_obj),
        .bound_this = offsetof(JSBoundFunction, this_val),
        .bound_count = offsetof(JSBoundFunction, argc),
        .bound_arguments = offsetof(JSBoundFunction, argv),
    };
    for (size_t kind = 0; kind < countof(rh_element_classes); kind++)
        layout->element_classes[kind] = rh_element_classes[kind];
    RH_LOCATE_BITS(JSObject, extensible, 1, layout, object_extensible);
    RH_LOCATE_BITS(JSObject, is_HTMLDDA, 1, layout, object_falsy);
    RH_LOCATE_BITS(JSObject, fast_array, 1, layout, array_flat);
    RH_LOCATE_BITS(JSString, kind, 3, layout, string_kind);
}
