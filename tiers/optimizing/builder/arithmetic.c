/* The arithmetic instructions: chooses ints, doubles or the generic form from their feedback. */
#include "tiers/optimizing/builder/builder.h"

/* Opcodes are converted to the IR's ops by distance. */
RH_ASSERT_CONSECUTIVE(RH_OP_ADD, RH_OP_SUBTRACT, RH_OP_MULTIPLY, RH_OP_DIVIDE, RH_OP_MODULO,
                      RH_OP_POWER, RH_OP_AND, RH_OP_OR, RH_OP_XOR, RH_OP_SHIFT_LEFT,
                      RH_OP_SHIFT_RIGHT, RH_OP_SHIFT_RIGHT_UNSIGNED);

static rh_ref divide_ints(rh_builder *b, rh_opcode opcode, rh_ref left, rh_ref right)
{
    rh_ref zero = rh_int(b, 0);
    if (opcode == RH_OP_DIVIDE)
        return rh_expect_int(b, rh_float_op(b, RH_IR_float_divide, rh_expect_float(b, left),
                                            rh_expect_float(b, right), RH_TYPES_NUMBER));
    rh_check(b, rh_compare(b, RH_GREATER, right, zero), RH_REASON_overflow);
    int64_t divisor = rh_is_constant(b, right) ? rh_info(b, right).imm : 0;
    if (!rh_has_seen(b, RH_SEEN_FAILED) || rh_info(b, left).low >= 0) {
        rh_check(b, rh_compare(b, RH_GREATER_EQUAL, left, zero), RH_REASON_overflow);
        if (divisor > 0 && !(divisor & (divisor - 1)))
            return rh_int_op(b, RH_IR_and, left, rh_int(b, (int32_t)divisor - 1));
        return rh_int_op(b, RH_IR_remainder, left, right);
    }
    /* The remainder of a negative number is minus zero when it is zero. */
    rh_ref remainder = rh_int_op(b, RH_IR_remainder, left, right);
    return rh_emit(b,
                   (rh_node){.op = RH_IR_no_minus_zero,
                             .representation = RH_INT,
                             .reason = RH_REASON_overflow},
                   RH_REFS(remainder, left, left));
}

static rh_ref on_ints(rh_builder *b, rh_opcode opcode, rh_ref left, rh_ref right)
{
    left = rh_expect_int(b, left);
    right = rh_expect_int(b, right);
    if (opcode >= RH_OP_DIVIDE)
        return divide_ints(b, opcode, left, right);
    return rh_checked_int_op(b, (rh_op)(opcode - RH_OP_ADD + RH_IR_add), left, right);
}

static rh_ref on_floats(rh_builder *b, rh_opcode opcode, rh_ref left, rh_ref right)
{
    left = rh_expect_float(b, left);
    right = rh_expect_float(b, right);
    if (opcode <= RH_OP_DIVIDE)
        return rh_float_op(b, (rh_op)(opcode - RH_OP_ADD + RH_IR_float_add), left, right,
                           opcode == RH_OP_DIVIDE ? RH_TYPES_NUMBER : RH_TYPE_BIT(FLOAT));
    return rh_call_host(b, opcode == RH_OP_MODULO ? RH_HELPER_MODULO : RH_HELPER_POWER,
                        RH_REFS(left, right));
}

static rh_ref on_bits(rh_builder *b, rh_opcode opcode, rh_ref left, rh_ref right, uint32_t seen)
{
    left = rh_to_int32(b, left, seen);
    right = rh_to_int32(b, right, seen);
    rh_ref result = rh_int_op(b, (rh_op)(opcode - RH_OP_AND + RH_IR_and), left, right);
    if (opcode != RH_OP_SHIFT_RIGHT_UNSIGNED)
        return result;
    return rh_as_unsigned(b, result,
                          rh_has_seen(b, RH_SEEN_NOT_INT) ||
                              rh_seen_types(b, RH_TYPE_BIT(INT)) == RH_TYPES_ANY);
}

/* A number is left as it is, since truncating it would lose a fraction, an overflow or minus zero.
 */
static rh_ref count_boolean(rh_builder *b, rh_ref value)
{
    const uint32_t small = RH_TYPE_BIT(INT) | RH_TYPE_BIT(BOOL);
    value = rh_best(b, value);
    if (!(rh_types(b, value) & RH_TYPE_BIT(BOOL)))
        return value;
    return rh_to_int32(b, rh_expect(b, value, small), small);
}

rh_ref rh_try_binary(rh_builder *b, rh_opcode opcode, rh_ref left, rh_ref right)
{
    uint32_t feedback = rh_seen_types(b, RH_TYPE_BIT(INT));
    /* Code that gathers feedback does not record ints. */
    uint32_t seen = (feedback | RH_TYPE_BIT(INT)) & (rh_types(b, left) | rh_types(b, right));
    uint32_t usable = opcode >= RH_OP_AND ? RH_TYPES_PLAIN | RH_TYPE_BIT(FLOAT) : RH_TYPES_NUMBER;
    const uint32_t small = RH_TYPE_BIT(INT) | RH_TYPE_BIT(BOOL);
    if (opcode < RH_OP_AND && (seen & RH_TYPE_BIT(BOOL)) && !(seen & ~small) &&
        !rh_is_provisional(b) && (rh_types(b, left) & small) && (rh_types(b, right) & small)) {
        left = count_boolean(b, left);
        right = count_boolean(b, right);
        seen = RH_TYPE_BIT(INT);
    }
    if ((seen & ~usable) || !(rh_types(b, left) & usable) || !(rh_types(b, right) & usable) ||
        rh_is_provisional(b))
        return 0;
    if (opcode >= RH_OP_AND)
        return on_bits(b, opcode, left, right, seen);
    bool has_float =
        rh_info(b, left).representation == RH_FLOAT || rh_info(b, right).representation == RH_FLOAT;
    bool stays_int = !(feedback & RH_TYPE_BIT(FLOAT)) && !rh_has_seen(b, RH_SEEN_NOT_INT) &&
                     opcode != RH_OP_POWER && !(has_float && rh_has_seen(b, RH_SEEN_FAILED));
    return stays_int ? on_ints(b, opcode, left, right) : on_floats(b, opcode, left, right);
}

/* Only an object's conversion can run script. */
static bool rule_out_objects(rh_builder *b)
{
    if (rh_seen_types(b, RH_TYPES_ANY) & RH_TYPE_BIT(OBJECT))
        return false;
    for (uint32_t i = 0; i < 2; i++)
        rh_check(b, rh_not(b, rh_has_type(b, rh_operand_at(b, i), RH_TYPE_BIT(OBJECT))),
                 RH_REASON_type);
    return true;
}

void rh_build_binary(rh_builder *b)
{
    rh_opcode opcode = b->scope->instruction->opcode;
    rh_ref left = rh_operand_at(b, 1);
    rh_ref right = rh_operand_at(b, 0);
    rh_ref result = rh_try_binary(b, opcode, left, right);
    if (!result) {
        uint32_t types = RH_TYPES_NUMBER | RH_TYPE_BIT(OTHER);
        if (opcode == RH_OP_ADD)
            types = rh_is_only(b, left, RH_TYPES_TEXT) || rh_is_only(b, right, RH_TYPES_TEXT)
                        ? RH_TYPES_TEXT
                        : types | RH_TYPES_TEXT;
        bool is_quiet = rule_out_objects(b);
        if (opcode == RH_OP_ADD && is_quiet)
            result = rh_try_append_operand(b, types);
        if (!result)
            result = rh_call_generic(b, types, is_quiet);
    }
    rh_finish(b, result);
}

static rh_ref try_to_number(rh_builder *b, rh_ref value)
{
    uint32_t seen = rh_seen_types(b, RH_TYPE_BIT(INT));
    if (rh_is_only(b, value, RH_TYPES_NUMBER))
        return value;
    const uint32_t small = RH_TYPE_BIT(INT) | RH_TYPE_BIT(BOOL);
    if ((seen & rh_types(b, value) & RH_TYPE_BIT(BOOL)) && !(seen & ~small) &&
        !rh_is_provisional(b))
        return count_boolean(b, value);
    if (seen & ~RH_TYPES_NUMBER)
        return 0;
    return seen == RH_TYPE_BIT(INT) ? rh_expect_int(b, value) : rh_expect_float(b, value);
}

static rh_ref try_negate(rh_builder *b, rh_ref value)
{
    rh_ref product = rh_try_binary(b, RH_OP_MULTIPLY, value, rh_int(b, -1));
    rh_node node = rh_info(b, product);
    /* Multiplying would leave the sign of a NaN as it is. */
    if (node.op == RH_IR_float_multiply && !node.high)
        return rh_float_function_of(b, RH_FLOAT_NEGATE, rh_input(b, product, 0), node.types);
    return product;
}

static rh_ref try_unary(rh_builder *b, rh_ref value)
{
    const rh_instruction *instruction = b->scope->instruction;
    switch (instruction->opcode) {
    case RH_OP_BIT_NOT:
        return rh_try_binary(b, RH_OP_XOR, value, rh_int(b, -1));
    case RH_OP_INCREMENT:
        /* The postfix form leaves its operand as a result, which has to be a number already. */
        if (instruction->pushes == 2 &&
            (rh_seen_types(b, RH_TYPE_BIT(INT)) & rh_types(b, value) & RH_TYPE_BIT(BOOL)))
            return 0;
        return rh_try_binary(b, RH_OP_ADD, value, rh_int(b, instruction->b));
    case RH_OP_NEGATE:
        return try_negate(b, value);
    default:
        return try_to_number(b, value);
    }
}

void rh_build_unary(rh_builder *b)
{
    rh_ref result = try_unary(b, rh_operand_at(b, 0));
    if (result)
        rh_finish(b, result);
    else
        rh_build_generic(b);
}
