/* Builtins that are a few nodes in their usual case, and exit in any other. A call site has no
 * feedback on its arguments, so the first guess is the narrowest, and each failure widens it. */
#include <math.h>

#include "tiers/optimizing/ir/helpers.h"
#include "tiers/optimizing/reducers/reducers.h"

static bool has_failed(const rh_builder *b)
{
    return rh_has_seen(b, RH_SEEN_FAILED);
}

static rh_ref argument(const rh_builder *b, const rh_call_site *site, uint32_t index)
{
    return rh_best(b, site->arguments[index]);
}

static bool looks_like_int(const rh_builder *b, rh_ref value)
{
    rh_representation representation = rh_info(b, value).representation;
    return representation == RH_INT || (representation != RH_FLOAT && !has_failed(b));
}

static rh_ref apply_math(rh_builder *b, rh_ref value, const rh_callee *callee)
{
    bool rounds = callee->builtin == RH_BUILTIN_FLOOR || callee->builtin == RH_BUILTIN_CEIL;
    if (rounds && rh_info(b, value).representation == RH_INT)
        return value;
    if (callee->builtin == RH_BUILTIN_ABS && looks_like_int(b, value) && !has_failed(b)) {
        value = rh_expect_int(b, value);
        rh_check(b, rh_compare(b, RH_NOT_EQUAL, value, rh_int(b, INT32_MIN)), RH_REASON_overflow);
        return rh_int_op(b, RH_IR_maximum, value,
                         rh_int_op(b, RH_IR_subtract, rh_int(b, 0), value));
    }
    value = rh_expect_float(b, value);
    if (rounds && rh_can_round_floats())
        return rh_float_function_of(
            b, callee->builtin == RH_BUILTIN_FLOOR ? RH_FLOAT_FLOOR : RH_FLOAT_CEIL, value,
            RH_TYPES_NUMBER);
    if (callee->builtin == RH_BUILTIN_ABS || callee->builtin == RH_BUILTIN_SQRT)
        return rh_float_function_of(
            b, callee->builtin == RH_BUILTIN_ABS ? RH_FLOAT_ABS : RH_FLOAT_SQRT, value,
            RH_TYPES_NUMBER);
    if (callee->builtin == RH_BUILTIN_FROUND)
        return rh_float_function_of(b, RH_FLOAT_ROUND_TO_SINGLE, value, RH_TYPES_NUMBER);
    return rh_call_host(b, RH_HELPER_APPLY_MATH, RH_REFS(value, rh_word(b, callee->math)));
}

static rh_ref apply_to_two(rh_builder *b, rh_builtin builtin, rh_ref left, rh_ref right)
{
    uint32_t seen = has_failed(b) ? RH_TYPES_NUMBER : RH_TYPE_BIT(INT);
    rh_op op = builtin == RH_BUILTIN_MIN ? RH_IR_minimum : RH_IR_maximum;
    if (builtin == RH_BUILTIN_IMUL) {
        left = rh_to_int32(b, left, seen);
        return rh_int_op(b, RH_IR_multiply, left, rh_to_int32(b, right, seen));
    }
    if (builtin != RH_BUILTIN_POW && looks_like_int(b, left) && looks_like_int(b, right)) {
        left = rh_expect_int(b, left);
        return rh_int_op(b, op, left, rh_expect_int(b, right));
    }
    left = rh_expect_float(b, left);
    right = rh_expect_float(b, right);
    return builtin == RH_BUILTIN_POW ? rh_call_host(b, RH_HELPER_POWER, RH_REFS(left, right))
                                     : rh_float_op(b, op, left, right, RH_TYPES_NUMBER);
}

static rh_ref read_character(rh_builder *b, const rh_call_site *site, bool wants_string)
{
    rh_ref string = rh_best(b, site->this_value);
    if (!(rh_types(b, string) & RH_TYPES_TEXT) || (wants_string && has_failed(b)))
        return 0;
    string = rh_flat_text(b, string);
    rh_ref index = rh_expect_index(b, argument(b, site, 0), RH_TYPE_BIT(INT));
    rh_ref is_inside = rh_compare(b, RH_BELOW, index, rh_string_length(b, string));
    rh_path outside = {0};
    rh_merge_point join = {0};
    if (has_failed(b))
        outside = rh_fork(b, is_inside);
    else
        rh_check(b, is_inside, RH_REASON_bounds);
    if (b->block) {
        rh_ref unit = rh_code_unit(b, string, index);
        rh_yield(b, &join, wants_string ? rh_character_string(b, unit) : unit);
    }
    /* The wider types keep the int of the other path from having to become a double. */
    rh_node not_a_number = {.op = RH_IR_prefer_int,
                            .representation = RH_VALUE,
                            .types = RH_TYPES_NUMBER | RH_TYPE_BIT(UNDEFINED)};
    rh_resume(b, outside);
    if (b->block)
        rh_yield(b, &join, rh_emit(b, not_a_number, RH_REFS(rh_float(b, NAN))));
    return rh_collect(b, &join);
}

static rh_ref push_or_pop(rh_builder *b, const rh_call_site *site)
{
    const rh_shape *shape =
        has_failed(b) ? NULL : b->host->assume_array_shape(b->compilation, b->scope->function);
    if (!shape)
        return 0;
    rh_ref array = rh_expect_plain_array(b, rh_make_real(b, site->this_value));
    rh_ref count = rh_array_count(b, array);
    rh_check(b, rh_compare(b, RH_EQUAL, rh_array_length(b, array), count), RH_REASON_unusual);
    if (site->argument_count) {
        rh_append_element(b, array, argument(b, site, 0), 0);
        return rh_int_op(b, RH_IR_add, count, rh_int(b, 1));
    }
    rh_check(b, rh_compare(b, RH_NOT_EQUAL, count, rh_int(b, 0)), RH_REASON_bounds);
    rh_ref shorter = rh_int_op(b, RH_IR_subtract, count, rh_int(b, 1));
    rh_ref elements = rh_elements_of(b, array);
    rh_ref last =
        rh_emit(b, (rh_node){.op = RH_IR_take, .representation = RH_VALUE, .types = RH_TYPES_ANY},
                RH_REFS(elements, shorter));
    rh_set_array_size(b, array, shorter, shorter);
    rh_forget_memory(b, 1u << RH_MEMORY_ELEMENTS);
    return last;
}

static rh_ref typed_array_length(rh_builder *b, const rh_call_site *site)
{
    uint32_t kinds =
        b->scope->instruction->seen >> RH_SEEN_ELEMENTS_SHIFT & ((1u << RH_ELEMENTS_COUNT) - 1);
    int kind = __builtin_ctz(kinds | 1u << RH_ELEMENTS_OTHER);
    if (b->scope->instruction->opcode != RH_OP_GET_LENGTH || kind == RH_ELEMENTS_ARRAY ||
        kind >= RH_ELEMENTS_STRING || kinds != 1u << kind)
        return 0;
    rh_ref array = rh_expect_object(b, site->this_value);
    rh_check_class(b, array, b->layout->element_classes[kind], RH_REASON_elements);
    return rh_load_count(b, array, RH_MEMORY_OTHER);
}

static rh_ref fold_extremes(rh_builder *b, const rh_call_site *site, rh_builtin builtin)
{
    rh_ref result = argument(b, site, 0);
    for (uint32_t i = 1; i < site->argument_count; i++)
        result = apply_to_two(b, builtin, result, argument(b, site, i));
    return result;
}

static rh_ref call_shortcut(rh_builder *b, const rh_call_site *site, const rh_callee *callee)
{
    rh_ref inputs[] = {rh_word(b, b->scope->function->realm), rh_word(b, NULL),
                       rh_empty(b, RH_TYPE_UNDEFINED), rh_empty(b, RH_TYPE_UNDEFINED)};
    rh_ref receiver = rh_best(b, site->this_value);
    uint32_t wanted =
        callee->receiver_types == RH_TYPE_BIT(STRING) ? RH_TYPES_TEXT : callee->receiver_types;
    if (has_failed(b) || site->argument_count > 2 || (wanted && !(rh_types(b, receiver) & wanted)))
        return 0;
    if (wanted)
        inputs[1] = wanted == RH_TYPES_TEXT ? rh_flat_text(b, receiver)
                                            : rh_expect_object(b, rh_make_real(b, receiver));
    for (uint32_t i = 0; i < site->argument_count; i++)
        inputs[2 + i] = rh_boxable(b, argument(b, site, i));
    rh_node call = {.op = RH_IR_ask,
                    .representation = RH_VALUE,
                    .types = callee->shortcut_types | RH_TYPE_BIT(EXCEPTION),
                    .aux = RH_HELPER_SHORTCUT,
                    .imm = (intptr_t)callee->shortcut};
    rh_ref result = rh_emit(b, call, inputs, RH_COUNT_OF(inputs));
    rh_check(b, rh_not(b, rh_has_type(b, result, RH_TYPE_BIT(EXCEPTION))), RH_REASON_unusual);
    return rh_rule_out_failure(b, result);
}

static rh_ref test_own_property(rh_builder *b, const rh_call_site *site, const rh_callee *callee)
{
    uint32_t count = callee->receiver_types ? 1 : 2;
    if (has_failed(b) || site->argument_count != count)
        return call_shortcut(b, site, callee);
    rh_ref object = rh_best(b, count == 1 ? site->this_value : site->arguments[0]);
    if (!rh_is_listed_key(b, argument(b, site, count - 1)) ||
        !(rh_types(b, object) & RH_TYPE_BIT(OBJECT)))
        return call_shortcut(b, site, callee);
    rh_merge_point join = {0};
    rh_yield_listed_presence(b, &join, object, argument(b, site, count - 1));
    if (b->block)
        rh_yield(b, &join, call_shortcut(b, site, callee));
    return rh_collect(b, &join);
}

static rh_ref search_map(rh_builder *b, const rh_call_site *site, bool wants_value)
{
    rh_ref map = rh_expect_object(b, rh_make_real(b, site->this_value));
    rh_ref key = rh_boxable(b, argument(b, site, 0));
    rh_check_class(b, map, b->layout->map_class, RH_REASON_unusual);
    rh_ref address = rh_call_host(b, RH_HELPER_MAP_GET, RH_REFS(rh_frame(b), map, key));
    rh_ref is_found = rh_compare(b, RH_NOT_EQUAL, address, rh_word(b, NULL));
    if (!wants_value)
        return is_found;
    rh_merge_point join = {0};
    rh_path absent = rh_fork(b, is_found);
    rh_yield(b, &join, rh_load_value(b, address, 0, 0, RH_MEMORY_OTHER, RH_TYPES_ANY));
    rh_resume(b, absent);
    rh_yield(b, &join, rh_empty(b, RH_TYPE_UNDEFINED));
    return rh_collect(b, &join);
}

/* Reads an argument that is undefined, for `usual`, or a constant int. */
static bool read_position(rh_builder *b, rh_ref value, int32_t length, int32_t usual,
                          int32_t *position)
{
    rh_node node = rh_info(b, value);
    *position = usual;
    if (node.op != RH_IR_constant || node.representation != RH_INT)
        return rh_is_only(b, value, RH_TYPE_BIT(UNDEFINED));
    int64_t index = node.imm < 0 ? node.imm + length : node.imm;
    *position = index < 0 ? 0 : index > length ? length : (int32_t)index;
    return true;
}

/* `arguments` is no array, so its slice has no species to ask for. */
static rh_ref slice_arguments(rh_builder *b, const rh_call_site *site)
{
    rh_ref list = rh_best(b, site->this_value);
    int32_t length = rh_virtual_length(b, list);
    int32_t start;
    int32_t end;
    if (length < 0 || rh_thing_of(b, list)->kind == RH_VIRTUAL_ARRAY ||
        !b->host->assume_array_shape(b->compilation, b->scope->function) ||
        !read_position(b, rh_argument_or_undefined(b, site, 0), length, 0, &start) ||
        !read_position(b, rh_argument_or_undefined(b, site, 1), length, length, &end))
        return 0;
    rh_thing slice = {.kind = RH_VIRTUAL_ARRAY,
                      .descriptor = b->scope->function->array_shape,
                      .site = b->scope->instruction};
    for (int32_t i = start; i < end; i++)
        slice.parts[slice.count++] = rh_virtual_element(b, list, (uint32_t)i);
    return rh_new_thing(b, slice);
}

RH_ASSERT_CONSECUTIVE(RH_BUILTIN_MATH, RH_BUILTIN_ABS, RH_BUILTIN_FLOOR, RH_BUILTIN_CEIL,
                      RH_BUILTIN_SQRT, RH_BUILTIN_FROUND);

static rh_ref build_builtin(rh_builder *b, const rh_call_site *site, const rh_callee *callee)
{
    uint32_t count = site->argument_count;
    switch (callee->builtin) {
    case RH_BUILTIN_MATH ... RH_BUILTIN_FROUND:
        return count == 1 ? apply_math(b, argument(b, site, 0), callee) : 0;
    case RH_BUILTIN_MIN:
    case RH_BUILTIN_MAX:
        return count >= 2 && count <= RH_MOST_PARTS
                   ? fold_extremes(b, site, (rh_builtin)callee->builtin)
                   : 0;
    case RH_BUILTIN_VIEW_GET:
    case RH_BUILTIN_VIEW_SET:
        return rh_try_data_view(b, site, callee);
    case RH_BUILTIN_SHORTCUT:
        return call_shortcut(b, site, callee);
    case RH_BUILTIN_HAS_OWN:
        return test_own_property(b, site, callee);
    case RH_BUILTIN_POW:
    case RH_BUILTIN_IMUL:
        return count == 2 ? apply_to_two(b, (rh_builtin)callee->builtin, argument(b, site, 0),
                                         argument(b, site, 1))
                          : 0;
    case RH_BUILTIN_CHAR_CODE_AT:
    case RH_BUILTIN_CHAR_AT:
        return count == 1 ? read_character(b, site, callee->builtin == RH_BUILTIN_CHAR_AT) : 0;
    case RH_BUILTIN_FROM_CHAR_CODE:
        return count == 1 && !has_failed(b)
                   ? rh_character_string(b, rh_expect_int(b, argument(b, site, 0)))
                   : 0;
    case RH_BUILTIN_PUSH:
    case RH_BUILTIN_POP:
        return count == (callee->builtin == RH_BUILTIN_PUSH) ? push_or_pop(b, site) : 0;
    case RH_BUILTIN_SLICE:
        return slice_arguments(b, site);
    case RH_BUILTIN_TYPED_ARRAY_LENGTH:
        return typed_array_length(b, site);
    case RH_BUILTIN_FOREIGN:
        return rh_try_foreign(b, site, &callee->foreign);
    case RH_BUILTIN_MAP_GET:
    case RH_BUILTIN_MAP_HAS:
        return count == 1 ? search_map(b, site, callee->builtin == RH_BUILTIN_MAP_GET) : 0;
    default:
        return 0;
    }
}

rh_ref rh_try_builtin(rh_builder *b, const rh_call_site *site, const rh_callee *callee)
{
    if (site->new_target || !rh_may_guess(b) || !rh_is_enabled(b->job, RH_PASS_BUILTINS))
        return 0;
    rh_ref result = build_builtin(b, site, callee);
    b->job->counters[RH_COUNTER_builtins_inlined] += result != 0;
    return result;
}
