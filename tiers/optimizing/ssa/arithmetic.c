/* Adds arithmetic on ints and doubles. Each int carries a range, which proves many checks needless.
 */
#include "tiers/optimizing/ir/ranges.h"
#include "tiers/optimizing/ssa/ssa.h"

static rh_range range_of(const rh_builder *b, rh_ref value)
{
    return (rh_range){rh_info(b, value).low, rh_info(b, value).high};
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
    rh_range r = rh_result_range(op, range_of(b, left), range_of(b, right));
    if (r.low == r.high) {
        rh_rely_on(b->graph, left);
        rh_rely_on(b->graph, right);
        return rh_int(b, (int32_t)(uint32_t)r.low);
    }
    r = rh_fits_int(r) ? r : RH_ANY_INT;
    return rh_emit(
        b,
        (rh_node){
            .op = op, .representation = RH_INT, .low = (int32_t)r.low, .high = (int32_t)r.high},
        RH_REFS(left, right));
}

/* A checked result is given the range of any int, which stays true if truncation makes it wrap. */
rh_ref rh_checked_int_op(rh_builder *b, rh_op op, rh_ref left, rh_ref right)
{
    rh_range l = range_of(b, left);
    rh_range r = range_of(b, right);
    rh_node node = {.op = rh_checked_op(rh_arithmetic_of(op)),
                    .representation = RH_INT,
                    .reason = RH_REASON_overflow};
    bool cannot_overflow = rh_fits_int(rh_result_range(op, l, r));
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
    int32_t bits = op == RH_IR_float_multiply ? l + r : (int32_t)rh_larger(l, r) + 1;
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
