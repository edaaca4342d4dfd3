/* Adds arithmetic on ints and doubles. Each int carries a range, which proves many checks needless.
 */
#include "tiers/optimizing/ssa/ssa.h"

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
        (y == 0 && (op == RH_IR_add || op == RH_IR_subtract || op == RH_IR_or || op == RH_IR_xor)))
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
rh_ref rh_checked_int_op(rh_builder *b, rh_op op, rh_ref left, rh_ref right)
{
    range l = range_of(b, left);
    range r = range_of(b, right);
    rh_node node = {.op = rh_checked_op(rh_arithmetic_of(op)),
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
