/* Arithmetic on ints and doubles. Each int carries a range, which proves many checks needless. */
#include "tiers/optimizing/builder/builder.h"

typedef struct range {
    int64_t low;
    int64_t high;
} range;

static const range any_int = {INT32_MIN, INT32_MAX};

static range range_of(const rh_builder *b, rh_ref value)
{
    return (range){rh_info(b, value).low, rh_info(b, value).high};
}

static bool fits_int(range r)
{
    return r.low >= INT32_MIN && r.high <= INT32_MAX;
}

static int64_t smaller(int64_t one, int64_t other)
{
    return one < other ? one : other;
}

static int64_t larger(int64_t one, int64_t other)
{
    return one > other ? one : other;
}

static range product_range(range l, range r)
{
    int64_t corners[] = {l.low * r.low, l.low * r.high, l.high * r.low, l.high * r.high};
    return (range){smaller(smaller(corners[0], corners[1]), smaller(corners[2], corners[3])),
                   larger(larger(corners[0], corners[1]), larger(corners[2], corners[3]))};
}

static range shift_range(rh_op op, range l, range r)
{
    if (r.low != r.high)
        return op == RH_IR_shift_left || l.low < 0 ? any_int : (range){0, l.high};
    int count = (int)(r.low & 31);
    if (op == RH_IR_shift_left)
        return (range){l.low * ((int64_t)1 << count), l.high * ((int64_t)1 << count)};
    if (op == RH_IR_shift_right || l.low >= 0)
        return (range){l.low >> count, l.high >> count};
    return (range){0, UINT32_MAX >> count};
}

/* Of the mathematical result, which may not fit. */
static range result_range(rh_op op, range l, range r)
{
    switch (op) {
    case RH_IR_add:
        return (range){l.low + r.low, l.high + r.high};
    case RH_IR_subtract:
        return (range){l.low - r.high, l.high - r.low};
    case RH_IR_multiply:
        return product_range(l, r);
    case RH_IR_and:
        if (l.low < 0 && r.low < 0)
            return any_int;
        return (range){0, smaller(l.low < 0 ? INT32_MAX : l.high, r.low < 0 ? INT32_MAX : r.high)};
    case RH_IR_or:
    case RH_IR_xor:
        if (l.low < 0 || r.low < 0)
            return any_int;
        return (range){0,
                       (int64_t)(UINT64_MAX >> __builtin_clzll((uint64_t)(l.high | r.high | 1)))};
    case RH_IR_remainder:
        return r.low > 0 ? (range){l.low < 0 ? 1 - r.high : 0, r.high - 1} : any_int;
    case RH_IR_minimum:
        return (range){smaller(l.low, r.low), smaller(l.high, r.high)};
    case RH_IR_maximum:
        return (range){larger(l.low, r.low), larger(l.high, r.high)};
    case RH_IR_divide:
        return any_int;
    default:
        return shift_range(op, l, r);
    }
}

static rh_ref try_fold(rh_builder *b, rh_op op, rh_ref left, rh_ref right)
{
    if (!rh_is_constant(b, right))
        return 0;
    uint32_t x = (uint32_t)rh_info(b, left).imm;
    uint32_t y = (uint32_t)rh_info(b, right).imm;
    bool is_shift = op >= RH_IR_shift_left && op <= RH_IR_shift_unsigned;
    if ((is_shift && !(y & 31)) || (op == RH_IR_multiply && y == 1) ||
        (op == RH_IR_and && y == UINT32_MAX) ||
        (y == 0 && (op <= RH_IR_subtract || op == RH_IR_or || op == RH_IR_xor)))
        return left;
    if (!rh_is_constant(b, left) || op < RH_IR_and || op > RH_IR_xor)
        return 0;
    return rh_int(b, (int32_t)(op == RH_IR_and ? x & y : op == RH_IR_or ? x | y : x ^ y));
}

rh_ref rh_int_op(rh_builder *b, rh_op op, rh_ref left, rh_ref right)
{
    bool commutes = op == RH_IR_add || op == RH_IR_multiply || (op >= RH_IR_and && op <= RH_IR_xor);
    if (commutes && rh_is_constant(b, left) && !rh_is_constant(b, right))
        return rh_int_op(b, op, right, left);
    rh_ref folded = try_fold(b, op, left, right);
    if (folded)
        return folded;
    range r = result_range(op, range_of(b, left), range_of(b, right));
    if (r.low == r.high) {
        rh_rely_on(b->graph, left);
        rh_rely_on(b->graph, right);
        return rh_int(b, (int32_t)(uint32_t)r.low);
    }
    r = fits_int(r) ? r : any_int;
    return rh_emit(
        b,
        (rh_node){
            .op = op, .representation = RH_INT, .low = (int32_t)r.low, .high = (int32_t)r.high},
        RH_REFS(left, right));
}

/* A checked result is given the range of any int, which stays true if truncation makes it wrap. */
static rh_ref checked_op(rh_builder *b, rh_op op, rh_ref left, rh_ref right)
{
    range l = range_of(b, left);
    range r = range_of(b, right);
    rh_node node = {.op = op - RH_IR_add + RH_IR_add_checked,
                    .representation = RH_INT,
                    .reason = RH_REASON_overflow};
    bool cannot_overflow = fits_int(result_range(op, l, r));
    b->job->counters[RH_COUNTER_overflow_checks_removed] += cannot_overflow;
    rh_ref result =
        cannot_overflow ? rh_int_op(b, op, left, right) : rh_emit(b, node, RH_REFS(left, right));
    bool may_be_minus_zero =
        (l.low < 0 && r.low <= 0 && r.high >= 0) || (r.low < 0 && l.low <= 0 && l.high >= 0);
    if (op != RH_IR_multiply || !may_be_minus_zero)
        return result;
    node.op = RH_IR_no_minus_zero;
    node.low = rh_info(b, result).low;
    node.high = rh_info(b, result).high;
    return rh_emit(b, node, RH_REFS(result, left, right));
}

rh_ref rh_float_op(rh_builder *b, rh_op op, rh_ref left, rh_ref right, uint32_t types)
{
    enum {
        EXACT_BITS = 53,
    };
    int32_t l = rh_info(b, left).high;
    int32_t r = rh_info(b, right).high;
    int32_t bits = op == RH_IR_float_multiply ? l + r : (int32_t)larger(l, r) + 1;
    bool is_whole =
        l && r && bits <= EXACT_BITS && op >= RH_IR_float_add && op <= RH_IR_float_multiply;
    rh_node node = {.op = op,
                    .representation = RH_FLOAT,
                    .types = is_whole ? RH_TYPES_NUMBER : (uint16_t)types,
                    .high = is_whole ? bits : 0};
    return rh_emit(b, node, RH_REFS(left, right));
}

rh_ref rh_float_function_of(rh_builder *b, rh_float_function function, rh_ref value, uint32_t types)
{
    return rh_emit(b,
                   (rh_node){.op = RH_IR_float_apply,
                             .representation = RH_FLOAT,
                             .types = (uint16_t)types,
                             .aux = function},
                   RH_REFS(value));
}

rh_ref rh_compute_number(rh_builder *b, rh_helper helper, rh_ref first, rh_ref second)
{
    return rh_emit(b,
                   (rh_node){.op = RH_IR_compute,
                             .representation = RH_FLOAT,
                             .types = RH_TYPES_NUMBER,
                             .aux = helper},
                   RH_REFS(first, second));
}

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
    return checked_op(b, (rh_op)(opcode - RH_OP_ADD + RH_IR_add), left, right);
}

static rh_ref on_floats(rh_builder *b, rh_opcode opcode, rh_ref left, rh_ref right)
{
    left = rh_expect_float(b, left);
    right = rh_expect_float(b, right);
    if (opcode <= RH_OP_DIVIDE)
        return rh_float_op(b, (rh_op)(opcode - RH_OP_ADD + RH_IR_float_add), left, right,
                           opcode == RH_OP_DIVIDE ? RH_TYPES_NUMBER : RH_TYPE_BIT(FLOAT));
    return rh_compute_number(b, opcode == RH_OP_MODULO ? RH_HELPER_MODULO : RH_HELPER_POWER, left,
                             right);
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

rh_ref rh_try_binary(rh_builder *b, rh_opcode opcode, rh_ref left, rh_ref right)
{
    uint32_t feedback = rh_seen_types(b, RH_TYPE_BIT(INT));
    /* Code that gathers feedback does not record ints. */
    uint32_t seen = (feedback | RH_TYPE_BIT(INT)) & (rh_types(b, left) | rh_types(b, right));
    uint32_t usable = opcode >= RH_OP_AND ? RH_TYPES_PLAIN | RH_TYPE_BIT(FLOAT) : RH_TYPES_NUMBER;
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
