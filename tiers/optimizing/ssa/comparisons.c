/* Adds comparisons and other tests, folded where types and ranges settle them. */
#include "tiers/optimizing/ssa/ssa.h"

rh_ref rh_emit_test(rh_builder *b, rh_op op, int64_t imm, int32_t aux, const rh_ref *inputs,
                    uint32_t count)
{
    return rh_emit(b, (rh_node){.op = op, .representation = RH_BOOL, .imm = imm, .aux = aux},
                   inputs, count);
}

rh_ref rh_not(rh_builder *b, rh_ref condition)
{
    if (rh_is_constant(b, condition))
        return rh_bool(b, !rh_info(b, condition).imm);
    if (rh_info(b, condition).op == RH_IR_not)
        return rh_input(b, condition, 0);
    return rh_emit_test(b, RH_IR_not, 0, 0, RH_REFS(condition));
}

/* Whether the ranges of two ints make a condition certain. */
static bool must_hold(rh_condition condition, const rh_node *l, const rh_node *r)
{
    switch (condition) {
    case RH_NOT_EQUAL:
        return l->high < r->low || l->low > r->high;
    case RH_LESS:
        return l->high < r->low;
    case RH_LESS_EQUAL:
        return l->high <= r->low;
    case RH_GREATER:
        return l->low > r->high;
    case RH_GREATER_EQUAL:
        return l->low >= r->high;
    case RH_BELOW:
        return l->low >= 0 && l->high < r->low;
    default:
        return false;
    }
}

static rh_ref conclude(rh_builder *b, bool answer, rh_ref left, rh_ref right)
{
    rh_rely_on(b->graph, left);
    rh_rely_on(b->graph, right);
    return rh_bool(b, answer);
}

rh_ref rh_compare(rh_builder *b, rh_condition condition, rh_ref left, rh_ref right)
{
    left = rh_best(b, left);
    right = rh_best(b, right);
    rh_node l = rh_info(b, left);
    rh_node r = rh_info(b, right);
    if (l.representation == RH_INT && must_hold(condition, &l, &r))
        return conclude(b, true, left, right);
    if (l.representation == RH_INT && must_hold(rh_negated(condition), &l, &r))
        return conclude(b, false, left, right);
    bool is_equality = condition == RH_EQUAL || condition == RH_NOT_EQUAL;
    if (is_equality && (l.op == RH_IR_virtual || r.op == RH_IR_virtual))
        return rh_bool(b, (left == right) == (condition == RH_EQUAL));
    if (is_equality && (left == right || (l.op == RH_IR_constant && r.op == RH_IR_constant)))
        return conclude(b, (l.imm == r.imm) == (condition == RH_EQUAL), left, right);
    return rh_emit_test(b, RH_IR_compare, 0, condition, RH_REFS(left, right));
}

bool rh_may_objects_be_falsy(rh_builder *b)
{
    if (!b->has_asked_about_truth)
        b->may_objects_be_falsy =
            rh_is_provisional(b) || !b->host->assume_true_objects(b->compilation);
    b->has_asked_about_truth = true;
    return b->may_objects_be_falsy;
}

rh_ref rh_test_type(rh_builder *b, rh_ref value, uint32_t types, bool counts_falsy_objects)
{
    value = rh_best(b, value);
    counts_falsy_objects = counts_falsy_objects && (rh_types(b, value) & RH_TYPE_BIT(OBJECT)) &&
                           !rh_is_virtual(b, value) && rh_may_objects_be_falsy(b);
    if (rh_is_only(b, value, types))
        return rh_bool(b, true);
    if (!(rh_types(b, value) & types) && !counts_falsy_objects)
        return rh_bool(b, false);
    return rh_emit_test(b, RH_IR_has_type, types, counts_falsy_objects,
                        RH_REFS(rh_boxable(b, value)));
}

rh_ref rh_has_type(rh_builder *b, rh_ref value, uint32_t types)
{
    return rh_test_type(b, value, types, false);
}

rh_ref rh_truth(rh_builder *b, rh_ref value)
{
    rh_node node = rh_info(b, value);
    if (node.representation == RH_BOOL)
        return value;
    if (node.representation == RH_INT)
        return rh_compare(b, RH_NOT_EQUAL, value, rh_int(b, 0));
    if (rh_is_only(b, value, RH_TYPES_NULLISH) || node.op == RH_IR_virtual)
        return rh_bool(b, node.op == RH_IR_virtual);
    /* Each class with fields tests its initializer so. The host discards all code when it makes an
     * object falsy that the code holds. */
    const uint8_t *object = (const uint8_t *)rh_known_object(b, value);
    if (object &&
        b->host->assume_alive(b->compilation, (rh_value){{.bits = (uint64_t)node.imm}, node.aux}))
        return rh_bool(b, !(object[b->layout->object_falsy] & b->layout->object_falsy_mask));
    if (node.representation == RH_FLOAT) {
        rh_ref size = rh_float_function_of(b, RH_FLOAT_ABS, value, RH_TYPE_BIT(FLOAT));
        return rh_emit_test(b, RH_IR_float_compare, 0, RH_GREATER, RH_REFS(size, rh_float(b, 0)));
    }
    bool are_objects_true = (node.types & RH_TYPE_BIT(OBJECT)) && !rh_may_objects_be_falsy(b);
    if (are_objects_true && rh_is_only(b, value, RH_TYPE_BIT(OBJECT) | RH_TYPES_NULLISH))
        return rh_has_type(b, value, RH_TYPE_BIT(OBJECT));
    return rh_emit_test(b, RH_IR_truth, 0, are_objects_true, RH_REFS(value));
}
