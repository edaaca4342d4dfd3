/* The getters and setters of a DataView. Both processors are little-endian, so for the other order
 * an int has its bytes swapped, and a float passes through the runtime's scratch bytes as ints. */
#include "tiers/optimizing/reducers/reducers.h"

typedef struct place {
    rh_ref bytes;
    rh_ref offset;
} place;

static int32_t size_of(rh_element_kind kind)
{
    if (kind == RH_ELEMENTS_FLOAT64)
        return 8;
    return kind >= RH_ELEMENTS_INT32 ? 4 : kind >= RH_ELEMENTS_INT16 ? 2 : 1;
}

RH_ASSERT_CONSECUTIVE(RH_ELEMENTS_INT8, RH_ELEMENTS_UINT8, RH_ELEMENTS_UINT8_CLAMPED,
                      RH_ELEMENTS_INT16, RH_ELEMENTS_UINT16, RH_ELEMENTS_INT32, RH_ELEMENTS_UINT32,
                      RH_ELEMENTS_FLOAT32, RH_ELEMENTS_FLOAT64);

static rh_ref with_constant(rh_builder *b, rh_op op, rh_ref value, int32_t constant)
{
    return rh_int_op(b, op, value, rh_int(b, constant));
}

/* A buffer that is detached or has shrunk is too short for its view. */
static place find_place(rh_builder *b, const rh_call_site *site, int32_t size, bool stores)
{
    const rh_layout *layout = b->layout;
    const int32_t *path = layout->typed_array_immutable;
    rh_ref view = rh_expect_object(b, rh_make_real(b, site->this_value));
    rh_ref index = rh_expect_index(b, rh_best(b, site->arguments[0]), RH_TYPE_BIT(INT));
    rh_check_class(b, view, layout->view_class, RH_REASON_elements);
    rh_ref state = rh_load_word(b, view, path[0], RH_MEMORY_CONSTANT);
    rh_ref buffer = rh_load_word(b, rh_load_word(b, state, path[1], RH_MEMORY_CONSTANT), path[2],
                                 RH_MEMORY_CONSTANT);
    rh_ref start = rh_load_int(b, RH_32, state, layout->view_offset, RH_MEMORY_OTHER);
    rh_ref length = rh_load_int(b, RH_32, state, layout->view_length, RH_MEMORY_OTHER);
    if (stores)
        rh_check_equal(b, rh_load_int(b, RH_8, buffer, path[3], RH_MEMORY_OTHER), rh_int(b, 0),
                       RH_REASON_unusual);
    rh_check(b,
             rh_compare(b, RH_BELOW_EQUAL, rh_int_op(b, RH_IR_add, start, length),
                        rh_load_int(b, RH_32, buffer, layout->buffer_length, RH_MEMORY_OTHER)),
             RH_REASON_unusual);
    rh_check(b, rh_compare(b, RH_BELOW, index, length), RH_REASON_bounds);
    rh_check(b, rh_compare(b, RH_BELOW, with_constant(b, RH_IR_add, index, size - 1), length),
             RH_REASON_bounds);
    return (place){rh_load_word(b, buffer, layout->buffer_bytes, RH_MEMORY_OTHER),
                   rh_int_op(b, RH_IR_add, start, index)};
}

static place further(rh_builder *b, place at, int32_t distance)
{
    return (place){at.bytes,
                   distance ? with_constant(b, RH_IR_add, at.offset, distance) : at.offset};
}

static place scratch(rh_builder *b)
{
    return (place){rh_runtime(b), rh_int(b, b->layout->runtime_scratch)};
}

static rh_ref load(rh_builder *b, rh_element_kind kind, place at)
{
    return rh_load_typed(b, kind, at.bytes, at.offset, RH_NODE_BYTEWISE);
}

static void store(rh_builder *b, rh_element_kind kind, place at, rh_ref value)
{
    rh_store_typed(b, kind, at.bytes, at.offset, value, RH_NODE_BYTEWISE);
}

static rh_ref swap_bytes(rh_builder *b, rh_ref value)
{
    rh_node swap = {
        .op = RH_IR_swap_bytes, .representation = RH_INT, .low = INT32_MIN, .high = INT32_MAX};
    return rh_emit(b, swap, RH_REFS(value));
}

static void copy_reversed(rh_builder *b, place to, place from, int32_t size)
{
    for (int32_t done = 0; done < size; done += 4) {
        rh_ref word = swap_bytes(b, load(b, RH_ELEMENTS_INT32, further(b, from, done)));
        store(b, RH_ELEMENTS_INT32, further(b, to, size - 4 - done), word);
    }
}

static rh_ref load_big_endian(rh_builder *b, rh_element_kind kind, place at)
{
    if (kind >= RH_ELEMENTS_FLOAT32) {
        copy_reversed(b, scratch(b), at, size_of(kind));
        return load(b, kind, scratch(b));
    }
    rh_ref swapped = swap_bytes(b, load(b, kind, at));
    if (size_of(kind) == 4)
        return swapped;
    return with_constant(b, kind == RH_ELEMENTS_INT16 ? RH_IR_shift_right : RH_IR_shift_unsigned,
                         swapped, 16);
}

static void store_big_endian(rh_builder *b, rh_element_kind kind, place at, rh_ref value)
{
    if (kind >= RH_ELEMENTS_FLOAT32) {
        store(b, kind, scratch(b), value);
        copy_reversed(b, at, scratch(b), size_of(kind));
    } else {
        store(b, kind, at,
              swap_bytes(b, size_of(kind) == 4 ? value
                                               : with_constant(b, RH_IR_shift_left, value, 16)));
    }
}

rh_ref rh_try_data_view(rh_builder *b, const rh_call_site *site, const rh_callee *callee)
{
    rh_element_kind kind = (rh_element_kind)callee->element_kind;
    bool stores = callee->builtin == RH_BUILTIN_VIEW_SET;
    uint32_t needed = 1 + stores;
    if (site->argument_count < needed)
        return 0;
    rh_ref value = stores ? rh_best(b, site->arguments[1]) : 0;
    if (stores)
        value = kind >= RH_ELEMENTS_FLOAT32 ? rh_expect_float(b, value)
                                            : rh_to_int32(b, value, RH_TYPES_NUMBER);
    rh_ref is_little = site->argument_count > needed && size_of(kind) > 1
                           ? rh_truth(b, rh_best(b, site->arguments[needed]))
                           : rh_bool(b, size_of(kind) == 1);
    place at = find_place(b, site, size_of(kind), stores);
    rh_merge_point join = {0};
    rh_path big = rh_fork(b, is_little);
    if (b->block && stores)
        store(b, kind, at, value);
    if (b->block)
        rh_yield(b, &join, stores ? 0 : load(b, kind, at));
    rh_resume(b, big);
    if (b->block && stores)
        store_big_endian(b, kind, at, value);
    if (b->block)
        rh_yield(b, &join, stores ? 0 : load_big_endian(b, kind, at));
    rh_ref result = rh_collect(b, &join);
    if (stores || !b->block)
        return rh_empty(b, RH_TYPE_UNDEFINED);
    return kind == RH_ELEMENTS_UINT32 ? rh_as_unsigned(b, result, rh_has_seen(b, RH_SEEN_FAILED))
                                      : result;
}
