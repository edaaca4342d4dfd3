/* The instructions for elements and lengths of arrays, typed arrays and strings. */
#include "tiers/optimizing/builder/builder.h"

enum {
    ELEMENT_KINDS = (1 << RH_ELEMENTS_COUNT) - 1,
    MAX_KINDS = 3,
};

static uint32_t seen_kinds(const rh_builder *b)
{
    uint32_t kinds = b->scope->instruction->seen >> RH_SEEN_ELEMENTS_SHIFT & ELEMENT_KINDS;
    if (!rh_may_guess(b) || rh_has_seen(b, RH_SEEN_SLOW))
        return 1u << RH_ELEMENTS_OTHER;
    return kinds ? kinds : 1u << (b->scope->has_feedback ? RH_ELEMENTS_ARRAY : RH_ELEMENTS_OTHER);
}

static rh_ref text_length(rh_builder *b, rh_ref value)
{
    return rh_call_host(b, RH_HELPER_TEXT_LENGTH, RH_REFS(rh_expect(b, value, RH_TYPES_TEXT)));
}

void rh_build_length(rh_builder *b)
{
    uint32_t kinds = seen_kinds(b);
    rh_ref receiver = rh_operand_at(b, 0);
    if (rh_virtual_length(b, receiver) >= 0) {
        rh_finish(b, rh_int(b, rh_virtual_length(b, receiver)));
    } else if (rh_has_properties(rh_thing_of(b, receiver))) {
        rh_build_field(b);
    } else if (rh_is_only(b, receiver, RH_TYPE_BIT(STRING)) ||
               (kinds == 1u << RH_ELEMENTS_STRING && !rh_has_seen(b, RH_TYPE_BIT(ROPE)))) {
        rh_finish(b, rh_string_length(b, rh_expect(b, receiver, RH_TYPE_BIT(STRING))));
    } else if (kinds == 1u << RH_ELEMENTS_STRING) {
        rh_finish(b, text_length(b, receiver));
    } else if (kinds == 1u << RH_ELEMENTS_ARRAY) {
        rh_ref array = rh_expect_object(b, receiver);
        rh_check_class(b, array, b->layout->element_classes[RH_ELEMENTS_ARRAY], RH_REASON_elements);
        rh_finish(b, rh_array_length(b, array));
    } else if (kinds & (1u << RH_ELEMENTS_ARRAY | 1u << RH_ELEMENTS_STRING)) {
        rh_finish(b, rh_call_generic(b, RH_TYPES_ANY, false));
    } else {
        rh_build_field(b);
    }
}

static bool is_store(const rh_builder *b)
{
    return b->scope->instruction->opcode == RH_OP_PUT_ELEMENT;
}

static rh_ref load_typed(rh_builder *b, rh_element_kind kind, rh_ref data, rh_ref index)
{
    rh_ref value = rh_load_typed(b, kind, data, index, 0);
    return kind == RH_ELEMENTS_UINT32 ? rh_as_unsigned(b, value, rh_has_seen(b, RH_SEEN_NOT_INT))
                                      : value;
}

static rh_ref convert_for_store(rh_builder *b, rh_element_kind kind)
{
    rh_ref value = rh_operand_at(b, 0);
    if (kind >= RH_ELEMENTS_FLOAT32)
        return rh_expect_float(b, value);
    if (kind != RH_ELEMENTS_UINT8_CLAMPED)
        return rh_to_int32(b, value,
                           rh_has_seen(b, RH_SEEN_NOT_INT) ? RH_TYPES_NUMBER : RH_TYPE_BIT(INT));
    return rh_int_op(b, RH_IR_minimum,
                     rh_int_op(b, RH_IR_maximum, rh_expect_int(b, value), rh_int(b, 0)),
                     rh_int(b, UINT8_MAX));
}

/* A constant may be of another class. Its check then always fails, but the building goes on. */
static const char *known_typed_array(const rh_builder *b, rh_ref array, rh_element_kind kind)
{
    const rh_object *known = rh_known_object(b, array);
    return known && rh_read_class(b, known) == b->layout->element_classes[kind]
               ? (const char *)known
               : NULL;
}

static void check_writable(rh_builder *b, rh_ref array, rh_element_kind kind)
{
    const int32_t *path = b->layout->typed_array_immutable;
    const char *known = known_typed_array(b, array, kind);
    for (int i = 0; i < 3; i++) {
        if (known)
            known = *(const char *const *)(known + path[i]);
        array = known ? rh_word(b, known) : rh_load_word(b, array, path[i], RH_MEMORY_CONSTANT);
    }
    rh_check_equal(b, rh_load_int(b, RH_8, array, path[3], RH_MEMORY_OTHER), rh_int(b, 0),
                   RH_REASON_unusual);
}

/* Goes on with an index that is in range. Returns the way for one that is not, if that was seen. */
static rh_path guard_index(rh_builder *b, rh_ref index, rh_ref count)
{
    rh_ref is_inside = rh_compare(b, RH_BELOW, index, count);
    if (rh_has_seen(b, RH_SEEN_OUT_OF_BOUNDS | (is_store(b) ? RH_SEEN_APPEND : 0)))
        return rh_fork(b, is_inside);
    rh_check(b, is_inside, RH_REASON_bounds);
    return (rh_path){0};
}

static void access_typed(rh_builder *b, rh_merge_point *join, rh_element_kind kind, rh_ref array,
                         rh_ref index)
{
    rh_ref value = is_store(b) ? convert_for_store(b, kind) : 0;
    if (value)
        check_writable(b, array, kind);
    rh_path outside = guard_index(b, index, rh_load_count(b, array, RH_MEMORY_OTHER));
    if (b->block) {
        rh_ref data = rh_load_word(b, array, b->layout->array_elements, RH_MEMORY_OTHER);
        if (value)
            rh_store_typed(b, kind, data, index, value, 0);
        rh_yield(b, join, value ? 0 : load_typed(b, kind, data, index));
    }
    /* Beyond its end, a typed array neither stores nor asks its prototypes. */
    rh_resume(b, outside);
    rh_yield(b, join, value ? 0 : rh_empty(b, RH_TYPE_UNDEFINED));
}

/* Asks the host where the value is, which leaves all that is known of memory standing. */
static rh_ref find_element(rh_builder *b)
{
    rh_ref object = rh_expect_object(b, rh_operand_at(b, 1));
    rh_ref address = rh_call_host(b, RH_HELPER_FIND_ELEMENT,
                                  RH_REFS(object, rh_operand_at(b, 0), rh_runtime(b)));
    rh_check(b, rh_compare(b, RH_NOT_EQUAL, address, rh_word(b, NULL)), RH_REASON_unusual);
    return rh_load_value(b, address, 0, 0, RH_MEMORY_OTHER, RH_TYPES_ANY);
}

static bool may_find_element(const rh_builder *b)
{
    return !is_store(b) && rh_may_guess(b) &&
           rh_has_seen(b, ELEMENT_KINDS << RH_SEEN_ELEMENTS_SHIFT) &&
           !rh_has_seen(b,
                        RH_SEEN_UNFOUND | RH_SEEN_FAILED |
                            (ELEMENT_KINDS & ~(1u << RH_ELEMENTS_ARRAY | 1u << RH_ELEMENTS_OTHER))
                                << RH_SEEN_ELEMENTS_SHIFT);
}

static void access_generically(rh_builder *b, rh_merge_point *join)
{
    if (b->block && may_find_element(b))
        rh_yield(b, join, find_element(b));
    else if (b->block)
        rh_yield(b, join, rh_call_generic(b, RH_TYPES_ANY, false));
}

static void access_inside_array(rh_builder *b, rh_merge_point *join, rh_ref array, rh_ref index)
{
    if (is_store(b)) {
        rh_store_value(b, RH_IR_replace, rh_elements_of(b, array), index, 0, RH_MEMORY_ELEMENTS,
                       rh_operand_at(b, 0));
        rh_yield(b, join, 0);
    } else {
        rh_yield(b, join, rh_load_element(b, array, index));
    }
}

static void access_array(rh_builder *b, rh_merge_point *join, rh_ref array, rh_ref index)
{
    const rh_shape *holey_shape =
        rh_has_seen(b, is_store(b) ? RH_SEEN_HOLEY : RH_SEEN_OUT_OF_BOUNDS)
            ? rh_assume_holey_shape(b)
            : NULL;
    if (holey_shape) {
        (is_store(b) ? rh_store_among_holes : rh_load_among_holes)(b, join, array, index,
                                                                   holey_shape);
        access_generically(b, join);
        return;
    }
    rh_path outside = guard_index(b, index, rh_array_count(b, array));
    if (b->block)
        access_inside_array(b, join, array, index);
    rh_resume(b, outside);
    const rh_shape *shape = b->block && is_store(b) && !rh_has_seen(b, RH_SEEN_OUT_OF_BOUNDS)
                                ? b->host->assume_array_shape(b->compilation, b->scope->function)
                                : NULL;
    if (!shape) {
        access_generically(b, join);
        return;
    }
    rh_check_equal(b, rh_shape_of(b, array), rh_word(b, shape), RH_REASON_shape);
    rh_check(b, rh_compare(b, RH_EQUAL, index, rh_array_count(b, array)), RH_REASON_bounds);
    rh_append_element(b, array, rh_operand_at(b, 0), rh_array_length(b, array));
    rh_yield(b, join, 0);
}

static void access_string(rh_builder *b, rh_merge_point *join, rh_ref string, rh_ref index)
{
    rh_path outside = guard_index(b, index, rh_string_length(b, string));
    if (b->block)
        rh_yield(b, join, rh_character_string(b, rh_code_unit(b, string, index)));
    rh_resume(b, outside);
    access_generically(b, join);
}

static void dispatch_on_class(rh_builder *b, rh_merge_point *join, uint32_t kinds, rh_ref object,
                              rh_ref index)
{
    while (kinds && b->block) {
        rh_element_kind kind = (rh_element_kind)__builtin_ctz(kinds);
        rh_path other = {0};
        kinds &= kinds - 1;
        if (kind == RH_ELEMENTS_OTHER) {
            access_generically(b, join);
            return;
        }
        if (kinds) {
            rh_ref class = rh_class_of(b, object);
            other = rh_fork(
                b, rh_compare(b, RH_EQUAL, class, rh_int(b, b->layout->element_classes[kind])));
        } else {
            rh_check_class(b, object, b->layout->element_classes[kind], RH_REASON_elements);
        }
        if (b->block && kind == RH_ELEMENTS_ARRAY)
            access_array(b, join, object, index);
        else if (b->block)
            access_typed(b, join, kind, object, index);
        rh_resume(b, other);
    }
}

/* For a site that has seen flat arrays among much else. It guesses nothing. */
static void access_if_flat_array(rh_builder *b, rh_merge_point *join, rh_ref receiver, rh_ref key)
{
    rh_merge_point misses = {0};
    if (rh_passes(b, &misses, rh_has_type(b, receiver, RH_TYPE_BIT(OBJECT))) &&
        rh_passes(b, &misses, rh_has_type(b, key, RH_TYPE_BIT(INT)))) {
        rh_ref array = rh_expect_object(b, receiver);
        rh_ref index = rh_expect_int(b, key);
        rh_ref class = rh_class_of(b, array);
        rh_ref array_class = rh_int(b, b->layout->element_classes[RH_ELEMENTS_ARRAY]);
        if (rh_passes(b, &misses, rh_compare(b, RH_EQUAL, class, array_class)) &&
            rh_passes(b, &misses, rh_compare(b, RH_BELOW, index, rh_array_count(b, array))))
            access_inside_array(b, join, array, index);
    }
    rh_collect(b, &misses);
}

/* For a constant key, when enough is known of the receiver. */
static bool try_known_element(rh_builder *b)
{
    rh_ref receiver = rh_operand_at(b, 1u + is_store(b));
    rh_ref key = rh_operand_at(b, is_store(b));
    rh_ref value = is_store(b) ? rh_operand_at(b, 0) : 0;
    rh_ref loaded = 0;
    if (!rh_is_virtual_element(b, receiver, key)) {
        uint32_t name = rh_constant_key_name(b, key);
        if (!name || !rh_try_data_access(b, receiver, name, value, &loaded))
            return false;
    } else if (!value) {
        loaded = rh_load_element(b, receiver, key);
    } else if (rh_thing_of(b, receiver)->kind == RH_VIRTUAL_ARRAY) {
        rh_set_part(b, receiver, (uint32_t)rh_info(b, key).imm, value);
    } else {
        return false;
    }
    rh_finish(b, loaded);
    return true;
}

void rh_build_element(rh_builder *b)
{
    if (try_known_element(b) || rh_try_fixed_key(b))
        return;
    uint32_t kinds = seen_kinds(b);
    uint32_t keys = rh_seen_types(b, RH_TYPE_BIT(INT)) & ~RH_SEEN_HOLEY;
    rh_ref receiver = rh_make_real(b, rh_operand_at(b, 1u + is_store(b)));
    if (is_store(b))
        rh_make_real(b, rh_operand_at(b, 0));
    bool has_string = kinds >> RH_ELEMENTS_STRING & 1;
    bool is_clamping_floats =
        (kinds >> RH_ELEMENTS_UINT8_CLAMPED & 1) && is_store(b) && rh_has_seen(b, RH_SEEN_NOT_INT);
    /* An array that is not flat is an array still, and its indices are all out of range. */
    if ((kinds >> RH_ELEMENTS_OTHER & 1) && (kinds >> RH_ELEMENTS_ARRAY & 1) &&
        rh_has_seen(b, RH_SEEN_FAILED))
        kinds = 1u << RH_ELEMENTS_OTHER;
    rh_merge_point join = {0};
    if ((keys & ~RH_TYPES_NUMBER) || kinds == 1u << RH_ELEMENTS_OTHER ||
        __builtin_popcount(kinds) > MAX_KINDS ||
        (has_string && (is_store(b) || kinds != 1u << RH_ELEMENTS_STRING)) || is_clamping_floats) {
        rh_ref key = rh_operand_at(b, is_store(b));
        if (!is_store(b))
            rh_yield_listed_value(b, &join, receiver, key);
        /* An unboxed float may have been an int, which only the generic form can tell. */
        if (b->block && rh_has_seen(b, 1u << (RH_SEEN_ELEMENTS_SHIFT + RH_ELEMENTS_ARRAY)) &&
            rh_info(b, rh_best(b, key)).representation != RH_FLOAT)
            access_if_flat_array(b, &join, receiver, key);
        access_generically(b, &join);
    } else {
        rh_ref index = rh_expect_index(b, rh_operand_at(b, is_store(b)), keys);
        if (has_string)
            access_string(b, &join, rh_expect(b, receiver, RH_TYPE_BIT(STRING)), index);
        else
            dispatch_on_class(b, &join, kinds, rh_expect_object(b, receiver), index);
    }
    rh_finish(b, rh_collect(b, &join));
}

static bool has_seen_flat_arrays(const rh_builder *b)
{
    return rh_has_seen(b, 1u << (RH_SEEN_ELEMENTS_SHIFT + RH_ELEMENTS_ARRAY)) &&
           seen_kinds(b) == 1u << RH_ELEMENTS_ARRAY;
}

static void test_array_element(rh_builder *b, rh_merge_point *join)
{
    bool has_missed = rh_has_seen(b, RH_SEEN_OUT_OF_BOUNDS);
    const rh_shape *holey_shape = has_missed ? rh_assume_holey_shape(b) : NULL;
    if (has_missed && !holey_shape)
        return;
    rh_ref array = rh_expect_object(b, rh_make_real(b, rh_operand_at(b, 0)));
    rh_ref index = rh_expect_int(b, rh_operand_at(b, 1));
    rh_check_class(b, array, b->layout->element_classes[RH_ELEMENTS_ARRAY], RH_REASON_elements);
    if (has_missed) {
        rh_load_among_holes(b, join, array, index, holey_shape);
        return;
    }
    rh_check(b, rh_compare(b, RH_BELOW, index, rh_array_count(b, array)), RH_REASON_bounds);
    rh_yield(b, join, rh_bool(b, true));
}

void rh_build_has_element(rh_builder *b)
{
    rh_merge_point join = {0};
    if (has_seen_flat_arrays(b))
        test_array_element(b, &join);
    else
        rh_yield_listed_presence(b, &join, rh_operand_at(b, 0), rh_operand_at(b, 1));
    if (b->block)
        rh_yield(b, &join, rh_call_generic(b, RH_TYPE_BIT(BOOL), false));
    rh_finish(b, rh_collect(b, &join));
}

void rh_build_define_element(rh_builder *b)
{
    if (!has_seen_flat_arrays(b)) {
        rh_build_generic(b);
        return;
    }
    rh_ref array = rh_expect_plain_array(b, rh_operand_at(b, 2));
    rh_ref index = rh_expect_int(b, rh_operand_at(b, 1));
    rh_check(b, rh_compare(b, RH_EQUAL, index, rh_array_count(b, array)), RH_REASON_bounds);
    rh_append_element(b, array, rh_operand_at(b, 0), rh_array_length(b, array));
}
