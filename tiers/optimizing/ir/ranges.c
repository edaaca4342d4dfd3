#include "tiers/optimizing/ir/ranges.h"

static rh_range product_range(rh_range l, rh_range r)
{
    int64_t corners[] = {l.low * r.low, l.low * r.high, l.high * r.low, l.high * r.high};
    return (rh_range){
        rh_smaller(rh_smaller(corners[0], corners[1]), rh_smaller(corners[2], corners[3])),
        rh_larger(rh_larger(corners[0], corners[1]), rh_larger(corners[2], corners[3]))};
}

static rh_range shift_range(rh_op op, rh_range l, rh_range r)
{
    if (r.low != r.high)
        return op == RH_IR_shift_left || l.low < 0 ? RH_ANY_INT : (rh_range){0, l.high};
    int count = (int)(r.low & 31);
    if (op == RH_IR_shift_left)
        return (rh_range){l.low * ((int64_t)1 << count), l.high * ((int64_t)1 << count)};
    if (op == RH_IR_shift_right || l.low >= 0)
        return (rh_range){l.low >> count, l.high >> count};
    return (rh_range){0, UINT32_MAX >> count};
}

rh_range rh_result_range(rh_op op, rh_range l, rh_range r)
{
    switch (op) {
    case RH_IR_add:
        return (rh_range){l.low + r.low, l.high + r.high};
    case RH_IR_subtract:
        return (rh_range){l.low - r.high, l.high - r.low};
    case RH_IR_multiply:
        return product_range(l, r);
    case RH_IR_and:
        if (l.low < 0 && r.low < 0)
            return RH_ANY_INT;
        return (rh_range){
            0, rh_smaller(l.low < 0 ? INT32_MAX : l.high, r.low < 0 ? INT32_MAX : r.high)};
    case RH_IR_or:
    case RH_IR_xor:
        if (l.low < 0 || r.low < 0)
            return RH_ANY_INT;
        return (rh_range){
            0, (int64_t)(UINT64_MAX >> __builtin_clzll((uint64_t)(l.high | r.high | 1)))};
    case RH_IR_remainder:
        return r.low > 0 ? (rh_range){l.low < 0 ? 1 - r.high : 0, r.high - 1} : RH_ANY_INT;
    case RH_IR_minimum:
        return (rh_range){rh_smaller(l.low, r.low), rh_smaller(l.high, r.high)};
    case RH_IR_maximum:
        return (rh_range){rh_larger(l.low, r.low), rh_larger(l.high, r.high)};
    case RH_IR_divide:
        return RH_ANY_INT;
    default:
        return shift_range(op, l, r);
    }
}
