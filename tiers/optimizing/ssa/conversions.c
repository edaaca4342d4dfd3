/* Takes values from one representation to another, checking where their types do not vouch. */
#include <string.h>

#include "tiers/optimizing/ssa/ssa.h"

rh_representation rh_representation_for(uint32_t types)
{
    switch (types) {
    case RH_TYPE_BIT(INT):
        return RH_INT;
    case RH_TYPE_BIT(BOOL):
        return RH_BOOL;
    case RH_TYPE_BIT(FLOAT):
    case RH_TYPES_NUMBER:
        return RH_FLOAT;
    case RH_TYPE_BIT(OBJECT):
    case RH_TYPE_BIT(STRING):
    case RH_TYPES_CELL:
        return RH_POINTER;
    default:
        return RH_VALUE;
    }
}

rh_ref rh_expect(rh_builder *b, rh_ref value, uint32_t types)
{
    value = rh_best(b, value);
    rh_representation representation = rh_representation_for(types);
    bool is_certain = rh_is_only(b, value, types);
    if (is_certain && rh_info(b, value).representation == representation)
        return value;
    if (representation == RH_VALUE) {
        rh_check(b, rh_has_type(b, value, types), RH_REASON_type);
        return value;
    }
    rh_node node = {.op = is_certain ? RH_IR_unbox : RH_IR_expect,
                    .representation = representation,
                    .types = (uint16_t)types,
                    .reason = RH_REASON_type};
    rh_ref unboxed = rh_emit(b, node, RH_REFS(value));
    /* A double cannot stand for a number that may be an int, whose tag later code may expect. */
    if (representation != RH_FLOAT && (rh_types(b, value) & types))
        rh_improve(b, value, unboxed);
    return unboxed;
}

rh_ref rh_rule_out_failure(rh_builder *b, rh_ref result)
{
    uint32_t types = rh_types(b, result) & ~RH_TYPE_BIT(EXCEPTION);
    rh_representation representation = rh_representation_for(types);
    if (representation != RH_VALUE)
        return rh_emit(b,
                       (rh_node){.op = RH_IR_unbox,
                                 .representation = representation,
                                 .types = (uint16_t)types},
                       RH_REFS(result));
    assert((types & ~RH_TYPES_COUNTED) && "a release on the path that failed still tests the tag");
    rh_node_at(b->graph, result)->types = (uint16_t)types;
    return result;
}

rh_ref rh_expect_object(rh_builder *b, rh_ref value)
{
    return rh_expect(b, value, RH_TYPE_BIT(OBJECT));
}

static rh_ref float_to_int(rh_builder *b, rh_ref value, bool passes_minus_zero)
{
    if (rh_info(b, value).op == RH_IR_int_to_float)
        return rh_input(b, value, 0);
    rh_node conversion = {.op = RH_IR_float_to_int,
                          .representation = RH_INT,
                          .reason = RH_REASON_overflow,
                          .aux = passes_minus_zero};
    return rh_emit(b, conversion, RH_REFS(value));
}

rh_ref rh_expect_int(rh_builder *b, rh_ref value)
{
    value = rh_best(b, value);
    if (rh_info(b, value).representation == RH_FLOAT)
        return float_to_int(b, value, false);
    return rh_expect(b, value, RH_TYPE_BIT(INT));
}

rh_ref rh_expect_index(rh_builder *b, rh_ref value, uint32_t seen)
{
    value = rh_best(b, value);
    if (rh_info(b, value).representation == RH_FLOAT ||
        (seen & rh_types(b, value) & RH_TYPE_BIT(FLOAT)))
        return float_to_int(b, rh_expect_float(b, value), true);
    return rh_expect_int(b, value);
}

static int32_t bits_needed(const rh_node *node)
{
    int64_t largest = -(int64_t)node->low > node->high ? -(int64_t)node->low : node->high;
    return 64 - __builtin_clzll((uint64_t)largest | 1);
}

rh_ref rh_expect_float(rh_builder *b, rh_ref value)
{
    value = rh_best(b, value);
    rh_node node = rh_info(b, value);
    if (node.representation != RH_INT)
        return rh_expect(b, value, RH_TYPES_NUMBER);
    if (node.op == RH_IR_constant)
        return rh_float(b, (double)node.imm);
    rh_node conversion = {.op = RH_IR_int_to_float,
                          .representation = RH_FLOAT,
                          .types = RH_TYPES_NUMBER,
                          .high = bits_needed(&node)};
    return rh_emit(b, conversion, RH_REFS(value));
}

rh_ref rh_as_unsigned(rh_builder *b, rh_ref value, bool may_be_large)
{
    if (rh_info(b, value).low >= 0)
        return value;
    if (may_be_large)
        return rh_emit(b,
                       (rh_node){.op = RH_IR_unsigned_to_float,
                                 .representation = RH_FLOAT,
                                 .types = RH_TYPES_NUMBER,
                                 .high = 32},
                       RH_REFS(value));
    return rh_emit(b,
                   (rh_node){.op = RH_IR_non_negative,
                             .representation = RH_INT,
                             .reason = RH_REASON_overflow,
                             .high = INT32_MAX},
                   RH_REFS(value));
}

/* Exact arithmetic on whole doubles gives the same low 32 bits as wrapping arithmetic on ints. */
static rh_ref truncate_float(rh_builder *b, rh_ref value, unsigned depth)
{
    enum {
        MAX_DEPTH = 10,
    };
    rh_node node = rh_info(b, value);
    /* That the arithmetic above it is exact was concluded from its range. */
    if (node.op == RH_IR_int_to_float && depth)
        rh_rely_on(b->graph, rh_input(b, value, 0));
    if (node.op == RH_IR_int_to_float || node.op == RH_IR_unsigned_to_float)
        return rh_input(b, value, 0);
    if (node.op == RH_IR_constant && node.high) {
        double number;
        memcpy(&number, &node.imm, sizeof(number));
        return rh_int(b, (int32_t)(uint32_t)(int64_t)number);
    }
    if (node.op < RH_IR_float_add || node.op > RH_IR_float_multiply || !node.high ||
        depth > MAX_DEPTH || !rh_is_enabled(b->job, RH_PASS_TRUNCATION))
        return rh_emit(b, (rh_node){.op = RH_IR_truncate, .representation = RH_INT},
                       RH_REFS(value));
    rh_ref left = truncate_float(b, rh_input(b, value, 0), depth + 1);
    rh_ref right = truncate_float(b, rh_input(b, value, 1), depth + 1);
    return rh_int_op(b, rh_wrapping_op(rh_arithmetic_of(node.op)), left, right);
}

rh_ref rh_to_int32(rh_builder *b, rh_ref value, uint32_t seen)
{
    const uint32_t simple = RH_TYPES_PLAIN | RH_TYPE_BIT(FLOAT);
    value = rh_best(b, value);
    rh_node node = rh_info(b, value);
    rh_node truncation = {.op = RH_IR_truncate, .representation = RH_INT};
    if (node.op == RH_IR_non_negative)
        return rh_input(b, value, 0);
    /* The node shows the truncation pass that this use does not need the checks. */
    if (node.op >= RH_IR_add_checked && node.op <= RH_IR_no_minus_zero) {
        truncation.low = node.low;
        truncation.high = node.high;
        return rh_emit(b, truncation, RH_REFS(value));
    }
    if (node.representation == RH_INT)
        return value;
    if (node.representation == RH_FLOAT)
        return truncate_float(b, value, 0);
    if (!rh_is_only(b, value, simple) && !(seen & node.types & ~RH_TYPE_BIT(INT)))
        return rh_expect_int(b, value);
    rh_expect(b, value, simple);
    return rh_emit(b, truncation, RH_REFS(value));
}

/* A double whose types include int is one that the engine would have made an int if it could.
 * Were it stored as a double, all that reads it would slow down. */
rh_ref rh_boxable(rh_builder *b, rh_ref value)
{
    value = rh_make_real(b, value);
    rh_node node = rh_info(b, value);
    if (node.representation != RH_FLOAT || !(node.types & RH_TYPE_BIT(INT)))
        return value;
    if (node.op == RH_IR_int_to_float)
        return rh_input(b, value, 0);
    return rh_emit(
        b, (rh_node){.op = RH_IR_prefer_int, .representation = RH_VALUE, .types = RH_TYPES_NUMBER},
        RH_REFS(value));
}

/* For a phi of these types, which include the value's own. */
rh_ref rh_convert(rh_builder *b, rh_ref value, uint32_t types)
{
    if (!value)
        return rh_empty(b, RH_TYPE_UNDEFINED);
    switch (rh_representation_for(types)) {
    case RH_VALUE:
        return rh_boxable(b, value);
    case RH_FLOAT:
        return rh_expect_float(b, value);
    default:
        return rh_expect(b, value, types);
    }
}
