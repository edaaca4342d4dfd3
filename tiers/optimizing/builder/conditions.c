/* The instructions that compare values or ask for their types. */
#include "tiers/optimizing/builder/builder.h"

static bool is_unsigned(const rh_builder *b, rh_ref value)
{
    rh_node node = rh_info(b, value);
    return node.op == RH_IR_unsigned_to_float || (node.representation == RH_INT && node.low >= 0);
}

RH_ASSERT_CONSECUTIVE(RH_LESS, RH_GREATER_EQUAL, RH_GREATER, RH_LESS_EQUAL, RH_BELOW,
                      RH_ABOVE_EQUAL, RH_ABOVE, RH_BELOW_EQUAL);

static rh_ref compare_numbers(rh_builder *b, rh_condition condition, rh_ref left, rh_ref right,
                              uint32_t seen)
{
    bool has_float =
        rh_info(b, left).representation == RH_FLOAT || rh_info(b, right).representation == RH_FLOAT;
    if (is_unsigned(b, left) && is_unsigned(b, right) &&
        (has_float || rh_info(b, left).op == RH_IR_non_negative ||
         rh_info(b, right).op == RH_IR_non_negative)) {
        rh_condition as_unsigned =
            condition == RH_EQUAL ? condition : (rh_condition)(condition - RH_LESS + RH_BELOW);
        return rh_compare(b, as_unsigned, rh_to_int32(b, left, seen), rh_to_int32(b, right, seen));
    }
    if (!has_float && seen == RH_TYPE_BIT(INT)) {
        left = rh_expect_int(b, left);
        return rh_compare(b, condition, left, rh_expect_int(b, right));
    }
    left = rh_expect_float(b, left);
    return rh_emit_test(b, RH_IR_float_compare, 0, condition,
                        RH_REFS(left, rh_expect_float(b, right)));
}

/* What both operands may be, going by feedback. */
static uint32_t expected_types(const rh_builder *b, rh_ref left, rh_ref right)
{
    uint32_t seen = rh_seen_types(b, RH_TYPE_BIT(INT));
    return (seen & RH_TYPE_BIT(FLOAT) ? seen | RH_TYPE_BIT(INT) : seen) &
           (rh_types(b, left) | rh_types(b, right));
}

static bool are_numbers(const rh_builder *b, rh_ref left, rh_ref right, uint32_t seen)
{
    return !(seen & ~RH_TYPES_NUMBER) && (rh_types(b, left) & RH_TYPES_NUMBER) &&
           (rh_types(b, right) & RH_TYPES_NUMBER) && !rh_is_provisional(b);
}

/* With the types that script cannot tell from these. */
static uint32_t whole_families(uint32_t types)
{
    return types | (types & RH_TYPES_NUMBER ? RH_TYPES_NUMBER : 0) |
           (types & RH_TYPES_TEXT ? RH_TYPES_TEXT : 0);
}

rh_ref rh_strict_equal_test(rh_builder *b, rh_ref left, rh_ref right)
{
    rh_node l = rh_info(b, left);
    rh_node r = rh_info(b, right);
    if (!(whole_families(l.types) & r.types))
        return rh_bool(b, false);
    if (l.op == RH_IR_virtual || r.op == RH_IR_virtual)
        return rh_bool(b, left == right);
    if (r.types == RH_TYPE_BIT(NULL) || r.types == RH_TYPE_BIT(UNDEFINED))
        return rh_has_type(b, left, r.types);
    if (l.types == RH_TYPE_BIT(NULL) || l.types == RH_TYPE_BIT(UNDEFINED))
        return rh_has_type(b, right, l.types);
    if (l.types == r.types && l.representation == r.representation &&
        ((l.representation == RH_POINTER && l.types == RH_TYPE_BIT(OBJECT)) ||
         l.representation == RH_BOOL))
        return rh_compare(b, RH_EQUAL, left, right);
    rh_ref by_units = rh_try_compare_characters(b, RH_EQUAL, left, right);
    if (by_units)
        return by_units;
    return rh_emit_test(b, RH_IR_strict_equal, 0, 0,
                        RH_REFS(rh_boxable(b, left), rh_boxable(b, right)));
}

/* Zero if only the generic form will do. */
static rh_ref try_loose_equal(rh_builder *b, rh_ref left, rh_ref right, uint32_t seen)
{
    if (rh_is_only(b, right, RH_TYPES_NULLISH))
        return rh_test_type(b, left, RH_TYPES_NULLISH, true);
    if (rh_is_only(b, left, RH_TYPES_NULLISH))
        return rh_test_type(b, right, RH_TYPES_NULLISH, true);
    if (!rh_may_guess(b))
        return 0;
    bool are_texts = seen && !(seen & ~RH_TYPES_TEXT);
    if (are_texts || seen == RH_TYPE_BIT(OBJECT) || seen == RH_TYPE_BIT(BOOL)) {
        seen = seen & RH_TYPE_BIT(ROPE) ? RH_TYPES_TEXT : seen;
        left = rh_expect(b, left, seen);
        return rh_strict_equal_test(b, left, rh_expect(b, right, seen));
    }
    if (seen == RH_TYPES_ANY || rh_has_seen(b, RH_SEEN_FAILED))
        return 0;
    rh_ref answer = rh_call_host(b, RH_HELPER_TRY_EQUAL,
                                 RH_REFS(left, right, rh_word(b, b->scope->instruction)));
    rh_check(b, rh_compare(b, RH_GREATER_EQUAL, answer, rh_int(b, 0)), RH_REASON_unusual);
    return rh_truth(b, answer);
}

/* For strings and BigInts. Zero if only the generic form will do. */
static rh_ref try_order(rh_builder *b, rh_condition condition, rh_ref left, rh_ref right,
                        uint32_t seen)
{
    const uint32_t ordered = RH_TYPES_NUMBER | RH_TYPE_BIT(STRING) | RH_TYPE_BIT(OTHER);
    rh_ref by_units = rh_try_compare_characters(b, condition, left, right);
    if (by_units)
        return by_units;
    if (!rh_may_guess(b) || (seen & ~ordered) || rh_has_seen(b, RH_SEEN_FAILED) ||
        rh_is_provisional(b))
        return 0;
    rh_ref order = rh_call_host(b, RH_HELPER_TRY_ORDER, RH_REFS(left, right));
    rh_check(b, rh_compare(b, RH_NOT_EQUAL, order, rh_int(b, RH_NO_ORDER)), RH_REASON_unusual);
    return rh_compare(b, condition, order, rh_int(b, 0));
}

RH_ASSERT_CONSECUTIVE(RH_OP_LESS, RH_OP_LESS_EQUAL, RH_OP_GREATER, RH_OP_GREATER_EQUAL, RH_OP_EQUAL,
                      RH_OP_STRICT_EQUAL);

static rh_ref comparison(rh_builder *b)
{
    static const uint8_t conditions[] = {RH_LESS,          RH_LESS_EQUAL, RH_GREATER,
                                         RH_GREATER_EQUAL, RH_EQUAL,      RH_EQUAL};
    const rh_instruction *instruction = b->scope->instruction;
    rh_ref left = rh_operand_at(b, 1);
    rh_ref right = rh_operand_at(b, 0);
    uint32_t seen = expected_types(b, left, right);
    rh_condition condition = (rh_condition)conditions[instruction->opcode - RH_OP_LESS];
    rh_ref result = condition == RH_EQUAL ? rh_try_compare_type_name(b, left, right) : 0;
    if (result)
        return instruction->b ? rh_not(b, result) : result;
    if (are_numbers(b, left, right, seen))
        result = compare_numbers(b, condition, left, right, seen);
    else if (condition != RH_EQUAL)
        result = try_order(b, condition, left, right, seen);
    else if (instruction->opcode == RH_OP_STRICT_EQUAL && !rh_is_provisional(b))
        result = rh_strict_equal_test(b, left, right);
    else if (instruction->opcode == RH_OP_EQUAL)
        result = try_loose_equal(b, left, right, seen);
    if (!result)
        return rh_call_generic(b, RH_TYPE_BIT(BOOL), false);
    return instruction->b ? rh_not(b, result) : result;
}

void rh_build_test(rh_builder *b)
{
    rh_ref top = rh_operand_at(b, 0);
    switch (b->scope->instruction->opcode) {
    case RH_OP_NOT:
        rh_finish(b, rh_not(b, rh_truth(b, top)));
        break;
    case RH_OP_HAS_TYPE:
        rh_finish(b, rh_has_type(b, top, (uint32_t)b->scope->instruction->a));
        break;
    case RH_OP_TYPEOF:
        rh_finish(b, rh_type_name_of(b, top));
        break;
    case RH_OP_TYPEOF_IS:
        rh_finish(b, rh_test_type_name(b, top));
        break;
    default:
        rh_finish(b, comparison(b));
    }
}

/* Zero unless the object's shape is known, and its prototypes will stay as they are. */
static rh_ref inherits_for_certain(rh_builder *b, rh_ref object, const rh_object *prototype)
{
    const rh_shape *shape = rh_thing_of(b, object) ? rh_known_shape(b, object) : NULL;
    if (!shape)
        return 0;
    rh_object *ancestor = rh_prototype_in(b, shape);
    while (ancestor && ancestor != prototype) {
        if (!b->host->assume_prototype(b->compilation, ancestor, &ancestor))
            return 0;
    }
    return rh_bool(b, ancestor);
}

static void test_inheritance(rh_builder *b, rh_merge_point *join, rh_ref object,
                             const rh_object *prototype)
{
    rh_ref certainty = inherits_for_certain(b, object, prototype);
    if (certainty) {
        rh_yield(b, join, certainty);
        return;
    }
    object = rh_make_real(b, object);
    rh_ref parent =
        rh_load_word(b, rh_shape_of(b, object), b->layout->shape_prototype, RH_MEMORY_SHAPES);
    rh_path further = rh_fork(b, rh_compare(b, RH_EQUAL, parent, rh_word(b, prototype)));
    rh_yield(b, join, rh_bool(b, true));
    rh_resume(b, further);
    if (!b->block)
        return;
    rh_ref answer = rh_call_host(b, RH_HELPER_INHERITS, RH_REFS(object, rh_word(b, prototype)));
    rh_check(b, rh_compare(b, RH_GREATER_EQUAL, answer, rh_int(b, 0)), RH_REASON_unusual);
    rh_yield(b, join, rh_truth(b, answer));
}

void rh_build_instanceof(rh_builder *b)
{
    const rh_call_cache *cache = rh_instruction_data(b->scope->instruction);
    rh_object *constructor = rh_known_object(b, rh_operand_at(b, 0));
    constructor = constructor ? constructor : cache->target;
    rh_object *prototype = constructor && rh_may_guess(b) && !rh_has_seen(b, RH_SEEN_SLOW)
                               ? b->host->assume_instance_prototype(b->compilation, constructor)
                               : NULL;
    if (!prototype) {
        rh_build_generic(b);
        return;
    }
    rh_check_equal(b, rh_expect_object(b, rh_operand_at(b, 0)), rh_object_constant(b, constructor),
                   RH_REASON_target);
    rh_merge_point join = {0};
    rh_path other = rh_fork(b, rh_has_type(b, rh_operand_at(b, 1), RH_TYPE_BIT(OBJECT)));
    if (b->block)
        test_inheritance(b, &join, rh_expect_object(b, rh_operand_at(b, 1)), prototype);
    rh_resume(b, other);
    rh_yield(b, &join, rh_bool(b, false));
    rh_finish(b, rh_collect(b, &join));
}
