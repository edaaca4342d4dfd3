/* Elements of arrays that have holes, and indices beyond an array's end.
 *
 * A load takes the same way to an element in flat and holey arrays, since either has a bound for
 * its values and only a holey one has holes among them. A missing element is undefined, and a store
 * may simply fill a hole, only in arrays of the realm's two shapes. */
#include "tiers/optimizing/builder/builder.h"

static rh_ref extent_of(rh_builder *b, rh_ref array)
{
    return rh_load_int(b, RH_32, array, b->layout->array_extent, RH_MEMORY_ARRAYS);
}

/* One of the count and the extent, with no branch, so that a loop need only compute it once. */
static rh_ref bound_of(rh_builder *b, rh_ref array)
{
    const rh_layout *layout = b->layout;
    rh_ref flags = rh_load_int(b, RH_8, array, layout->array_flat, RH_MEMORY_ARRAYS);
    rh_ref flat_bit = rh_int_op(b, RH_IR_and, flags, rh_int(b, layout->array_flat_mask));
    rh_ref unless_flat = rh_int_op(b, RH_IR_shift_right,
                                   rh_int_op(b, RH_IR_add, flat_bit, rh_int(b, -1)), rh_int(b, 31));
    rh_ref extent = extent_of(b, array);
    return rh_int_op(b, RH_IR_or, rh_array_count(b, array),
                     rh_int_op(b, RH_IR_and, extent, unless_flat));
}

/* The tag is loaded apart, so that the element's types need not include that of a hole. */
static rh_ref is_element(rh_builder *b, rh_ref array, rh_ref index)
{
    rh_node tag_load = {.op = RH_IR_load,
                        .representation = RH_INT,
                        .width = RH_32,
                        .imm = RH_TAG_OFFSET,
                        .aux = RH_MEMORY_ELEMENTS};
    rh_ref tag = rh_emit(b, tag_load, RH_REFS(rh_elements_of(b, array), index));
    return rh_compare(b, RH_NOT_EQUAL, tag, rh_int(b, b->layout->tags[RH_TYPE_UNINITIALIZED]));
}

static rh_ref has_shape(rh_builder *b, rh_ref array, const rh_shape *shape)
{
    return rh_compare(b, RH_EQUAL, rh_shape_of(b, array), rh_word(b, shape));
}

/* With no place for the misses, they exit. */
static bool holds(rh_builder *b, rh_merge_point *misses, rh_ref condition)
{
    if (misses)
        return rh_passes(b, misses, condition);
    rh_check(b, condition, RH_REASON_elements);
    return true;
}

static bool asks_presence(const rh_builder *b)
{
    return b->scope->instruction->opcode == RH_OP_HAS_ELEMENT;
}

static void yield_missing(rh_builder *b, rh_merge_point *join)
{
    rh_yield(b, join, asks_presence(b) ? rh_bool(b, false) : rh_empty(b, RH_TYPE_UNDEFINED));
}

static void load_beyond_bound(rh_builder *b, rh_merge_point *join, rh_merge_point *misses,
                              rh_ref array, rh_ref index, const rh_shape *holey_shape)
{
    if (!b->block || !holds(b, misses, rh_compare(b, RH_GREATER_EQUAL, index, rh_int(b, 0))))
        return;
    if (rh_has_seen(b, RH_SEEN_HOLEY)) {
        rh_path other = rh_fork(b, has_shape(b, array, holey_shape));
        yield_missing(b, join);
        rh_resume(b, other);
    }
    if (b->block && holds(b, misses, has_shape(b, array, b->scope->function->array_shape)))
        yield_missing(b, join);
}

static void load(rh_builder *b, rh_merge_point *join, rh_merge_point *misses, rh_ref array,
                 rh_ref index, const rh_shape *holey_shape)
{
    bool has_holes = rh_has_seen(b, RH_SEEN_HOLEY);
    rh_ref bound = has_holes ? bound_of(b, array) : rh_array_count(b, array);
    /* Loaded before the paths part, it serves the later iterations of a loop too. */
    rh_elements_of(b, array);
    rh_path beyond = rh_fork(b, rh_compare(b, RH_BELOW, index, bound));
    rh_path hole = b->block && has_holes ? rh_fork(b, is_element(b, array, index)) : (rh_path){0};
    if (b->block)
        rh_yield(b, join, asks_presence(b) ? rh_bool(b, true) : rh_load_element(b, array, index));
    rh_resume(b, hole);
    if (b->block && holds(b, misses, has_shape(b, array, holey_shape)))
        yield_missing(b, join);
    rh_resume(b, beyond);
    load_beyond_bound(b, join, misses, array, index, holey_shape);
}

void rh_load_among_holes(rh_builder *b, rh_merge_point *join, rh_ref array, rh_ref index,
                         const rh_shape *holey_shape)
{
    const uint32_t other_receivers = 1u << (RH_SEEN_ELEMENTS_SHIFT + RH_ELEMENTS_OTHER);
    bool has_missed = rh_has_seen(b, other_receivers | RH_SEEN_UNFOUND | RH_SEEN_FAILED);
    rh_merge_point misses = {0};
    load(b, join, has_missed ? &misses : NULL, array, index, holey_shape);
    rh_collect(b, &misses);
}

rh_ref rh_load_element_or_hole(rh_builder *b, rh_ref array, rh_ref index,
                               const rh_shape *holey_shape)
{
    rh_merge_point join = {0};
    load(b, &join, NULL, array, index, holey_shape);
    return rh_collect(b, &join);
}

static void put_in_hole(rh_builder *b, rh_ref array, rh_ref index, rh_ref element_count)
{
    rh_store_value(b, RH_IR_store, rh_elements_of(b, array), index, 0, RH_MEMORY_ELEMENTS,
                   rh_operand_at(b, 0));
    rh_store_int(b, RH_32, array, b->layout->array_element_count, RH_MEMORY_ARRAYS, element_count);
}

/* The last hole below the length is left to the host, which then makes the array flat. */
static void fill_hole(rh_builder *b, rh_merge_point *join, rh_merge_point *misses, rh_ref array,
                      rh_ref index)
{
    const rh_layout *layout = b->layout;
    rh_ref flags = rh_load_int(b, RH_8, array, layout->object_extensible, RH_MEMORY_OTHER);
    if (!rh_passes(b, misses,
                   rh_compare(b, RH_ANY_BITS, flags, rh_int(b, layout->object_extensible_mask))))
        return;
    rh_ref properties = rh_properties_of(b, array);
    rh_ref length = rh_load_int(b, RH_32, properties, layout->array_length, RH_MEMORY_ARRAYS);
    rh_ref count = rh_load_int(b, RH_32, array, layout->array_element_count, RH_MEMORY_ARRAYS);
    count = rh_int_op(b, RH_IR_add, count, rh_int(b, 1));
    rh_path lengthens = rh_fork(b, rh_compare(b, RH_LESS, index, length));
    if (b->block && rh_passes(b, misses, rh_compare(b, RH_LESS, count, length))) {
        put_in_hole(b, array, index, count);
        rh_yield(b, join, 0);
    }
    rh_resume(b, lengthens);
    if (!b->block)
        return;
    put_in_hole(b, array, index, count);
    rh_store_value(b, RH_IR_store, properties, 0, layout->array_length, RH_MEMORY_ARRAYS,
                   rh_int_op(b, RH_IR_add, index, rh_int(b, 1)));
    rh_yield(b, join, 0);
}

static void replace_element(rh_builder *b, rh_merge_point *join, rh_ref array, rh_ref index)
{
    if (!b->block)
        return;
    rh_store_value(b, RH_IR_replace, rh_elements_of(b, array), index, 0, RH_MEMORY_ELEMENTS,
                   rh_operand_at(b, 0));
    rh_yield(b, join, 0);
}

static void store_in_holey(rh_builder *b, rh_merge_point *join, rh_merge_point *misses,
                           rh_ref array, rh_ref index)
{
    if (!rh_passes(b, misses, rh_compare(b, RH_BELOW, index, extent_of(b, array))))
        return;
    rh_path element = rh_fork(b, rh_not(b, is_element(b, array, index)));
    fill_hole(b, join, misses, array, index);
    rh_resume(b, element);
    replace_element(b, join, array, index);
}

static void append_if_flat(rh_builder *b, rh_merge_point *join, rh_merge_point *misses,
                           rh_ref array, rh_ref index)
{
    if (!rh_passes(b, misses, has_shape(b, array, b->scope->function->array_shape)) ||
        !rh_passes(b, misses, rh_compare(b, RH_EQUAL, index, rh_array_count(b, array))))
        return;
    rh_append_element(b, array, rh_operand_at(b, 0), rh_array_length(b, array));
    rh_yield(b, join, 0);
}

void rh_store_among_holes(rh_builder *b, rh_merge_point *join, rh_ref array, rh_ref index,
                          const rh_shape *holey_shape)
{
    rh_merge_point misses = {0};
    rh_path other = rh_fork(b, has_shape(b, array, holey_shape));
    if (b->block)
        store_in_holey(b, join, &misses, array, index);
    rh_resume(b, other);
    if (b->block) {
        rh_path beyond = rh_fork(b, rh_compare(b, RH_BELOW, index, rh_array_count(b, array)));
        replace_element(b, join, array, index);
        rh_resume(b, beyond);
    }
    if (b->block && rh_has_seen(b, RH_SEEN_APPEND))
        append_if_flat(b, join, &misses, array, index);
    rh_yield(b, &misses, 0);
    rh_collect(b, &misses);
}
