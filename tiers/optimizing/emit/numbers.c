/* Arithmetic, and conversions between representations. */
#include "tiers/optimizing/emit/emitter.h"

static rh_register define(rh_emitter *e, bool may_reuse)
{
    return rh_define(e, rh_payload_half(e->ref), may_reuse);
}

void rh_emit_int_arithmetic(rh_emitter *e)
{
    rh_operand left = rh_use(e, rh_input_at(e, 0));
    rh_operand right = rh_use(e, rh_input_at(e, 1));
    rh_register result = define(e, true);
    if (e->node->state)
        rh_compute_checked(e->m, rh_arithmetic_of(e->node->op), result, left, right,
                           rh_exit_label(e));
    else
        rh_compute(e->m, rh_arithmetic_of(e->node->op), RH_32, result, left, right);
}

void rh_emit_swap_bytes(rh_emitter *e)
{
    rh_operand operand = rh_use(e, rh_input_at(e, 0));
    rh_swap_bytes(e->m, define(e, true), operand);
}

/* Two zeros differ only in their sign bits, and NaN wins. */
static void emit_float_extremum(rh_emitter *e, bool wants_least)
{
    rh_register left = rh_use_register(e, rh_input_at(e, 0));
    rh_register right = rh_use_register(e, rh_input_at(e, 1));
    rh_register bits[] = {rh_temporary(e), rh_temporary(e)};
    rh_register result = define(e, false);
    rh_label done = rh_new_label(e->m);
    rh_move_bits(e->m, rh_reg(result), rh_reg(left));
    rh_float_branch(e->m, wants_least ? RH_LESS : RH_GREATER, true, left, rh_reg(right), done);
    rh_move_bits(e->m, rh_reg(result), rh_reg(right));
    rh_float_branch(e->m, wants_least ? RH_GREATER : RH_LESS, true, left, rh_reg(right), done);
    rh_float_compute(e->m, RH_ADD, result, rh_reg(left), rh_reg(right));
    rh_float_branch(e->m, RH_EQUAL, false, left, rh_reg(right), done);
    rh_move_bits(e->m, rh_reg(bits[0]), rh_reg(left));
    rh_move_bits(e->m, rh_reg(bits[1]), rh_reg(right));
    rh_compute(e->m, wants_least ? RH_OR : RH_AND, RH_64, bits[0], rh_reg(bits[0]),
               rh_reg(bits[1]));
    rh_move_bits(e->m, rh_reg(result), rh_reg(bits[0]));
    rh_bind(e->m, done);
}

void rh_emit_extremum(rh_emitter *e)
{
    bool wants_least = e->node->op == RH_IR_minimum;
    if (e->node->representation == RH_FLOAT) {
        emit_float_extremum(e, wants_least);
        return;
    }
    rh_operand left = rh_use(e, rh_input_at(e, 0));
    rh_operand right = rh_use(e, rh_input_at(e, 1));
    rh_register result = define(e, false);
    rh_move(e->m, RH_32, rh_reg(result), left);
    rh_replace_if(e->m, wants_least ? RH_GREATER : RH_LESS, result, right);
}

void rh_emit_int_check(rh_emitter *e)
{
    rh_operand value = rh_use(e, rh_input_at(e, 0));
    rh_operand factors[2] = {value, value};
    for (uint32_t i = 1; i < e->node->inputs.count; i++)
        factors[i - 1] = rh_use(e, rh_input_at(e, i));
    rh_register result = define(e, true);
    rh_label exit = rh_exit_label(e);
    if (e->node->op == RH_IR_non_negative) {
        rh_branch(e->m, RH_LESS, RH_32, value, rh_imm(0), exit);
    } else {
        rh_label is_zero = rh_new_label(e->m);
        rh_label done = rh_new_label(e->m);
        rh_detour detour = rh_begin_detour(e, is_zero);
        for (int i = 0; i < 2; i++)
            rh_branch(e->m, RH_LESS, RH_32, factors[i], rh_imm(0), exit);
        rh_jump(e->m, done);
        rh_end_detour(e, detour);
        rh_branch(e->m, RH_EQUAL, RH_32, value, rh_imm(0), is_zero);
        rh_bind(e->m, done);
    }
    if (!rh_is_reg(value, result))
        rh_move(e->m, RH_32, rh_reg(result), value);
}

void rh_emit_float_arithmetic(rh_emitter *e)
{
    if (e->node->op == RH_IR_float_apply) {
        rh_register operand = rh_use_register(e, rh_input_at(e, 0));
        rh_float_apply(e->m, (rh_float_function)e->node->aux, define(e, true), operand);
        return;
    }
    rh_operand left = rh_use(e, rh_input_at(e, 0));
    rh_operand right = rh_use(e, rh_input_at(e, 1));
    rh_float_compute(e->m, rh_arithmetic_of(e->node->op), define(e, true), left, right);
}

/* Leaves the int in `result`, or branches; minus zero branches too unless it may pass. */
static void convert_exactly(rh_emitter *e, rh_register result, rh_register number,
                            bool passes_minus_zero, rh_label inexact)
{
    rh_float_to_int(e->m, result, number, inexact);
    if (passes_minus_zero)
        return;
    rh_label nonzero = rh_new_near_label(e->m);
    rh_branch(e->m, RH_NOT_EQUAL, RH_32, rh_reg(result), rh_imm(0), nonzero);
    rh_move_bits(e->m, rh_reg(result), rh_reg(number));
    rh_branch(e->m, RH_NOT_EQUAL, RH_64, rh_reg(result), rh_imm(0), inexact);
    rh_bind(e->m, nonzero);
}

static void emit_prefer_int(rh_emitter *e, rh_register number)
{
    rh_register payload = define(e, false);
    rh_register tag = rh_define(e, rh_tag_half(e->ref), false);
    rh_label inexact = rh_new_near_label(e->m);
    rh_label done = rh_new_near_label(e->m);
    convert_exactly(e, payload, number, false, inexact);
    rh_move(e->m, RH_64, rh_reg(tag), rh_imm(rh_tag_of(e, RH_TYPE_INT)));
    rh_jump(e->m, done);
    rh_bind(e->m, inexact);
    rh_move_value(e->m, rh_place_in(payload, tag),
                  (rh_place){rh_reg(number), rh_imm(rh_tag_of(e, RH_TYPE_FLOAT))});
    rh_bind(e->m, done);
}

void rh_emit_conversion(rh_emitter *e)
{
    rh_op op = e->node->op;
    if (op == RH_IR_int_to_float || op == RH_IR_unsigned_to_float) {
        rh_operand operand = rh_use_value(e, rh_input_at(e, 0)).payload;
        rh_float_from_int(e->m, op == RH_IR_int_to_float ? RH_32 : RH_64, define(e, false),
                          operand);
        return;
    }
    rh_register number = rh_use_register(e, rh_input_at(e, 0));
    if (op == RH_IR_prefer_int) {
        emit_prefer_int(e, number);
        return;
    }
    rh_register result = define(e, false);
    convert_exactly(e, result, number, e->node->aux, rh_exit_label(e));
}

static void truncate_double(rh_emitter *e, rh_register result, rh_register number, rh_label done)
{
    rh_label too_hard = rh_new_label(e->m);
    rh_detour detour = rh_begin_detour(e, too_hard);
    rh_call_keeping_registers(e, RH_HELPER_TO_INT32, (rh_operand[]){rh_reg(number)}, result);
    rh_jump(e->m, done);
    rh_end_detour(e, detour);
    rh_float_truncate(e->m, result, number, too_hard);
}

void rh_emit_truncate(rh_emitter *e)
{
    const rh_node *input = rh_node_at(e->graph, rh_input_at(e, 0));
    rh_label done = rh_new_label(e->m);
    if (input->representation == RH_FLOAT) {
        rh_register number = rh_use_register(e, rh_input_at(e, 0));
        truncate_double(e, define(e, false), number, done);
        rh_bind(e->m, done);
        return;
    }
    bool may_be_float = input->types & RH_TYPE_BIT(FLOAT);
    rh_place value = rh_use_value(e, rh_input_at(e, 0));
    rh_register number = may_be_float ? rh_claim(e, RH_FLOAT_REGISTERS) : RH_NO_REGISTER;
    rh_register result = define(e, !may_be_float);
    rh_move(e->m, RH_32, rh_reg(result), value.payload);
    if (may_be_float) {
        rh_branch(e->m, RH_NOT_EQUAL, RH_32, value.tag, rh_imm(rh_tag_of(e, RH_TYPE_FLOAT)), done);
        rh_move_bits(e->m, rh_reg(number), value.payload);
        truncate_double(e, result, number, done);
    }
    rh_bind(e->m, done);
}

static void unbox_number(rh_emitter *e, rh_place value)
{
    rh_register result = define(e, false);
    rh_label exit = e->node->state ? rh_exit_label(e) : 0;
    rh_label no_double = rh_new_label(e->m);
    rh_label done = rh_new_label(e->m);
    rh_detour detour = rh_begin_detour(e, no_double);
    if (exit)
        rh_branch(e->m, RH_NOT_EQUAL, RH_32, value.tag, rh_imm(rh_tag_of(e, RH_TYPE_INT)), exit);
    rh_float_from_int(e->m, RH_32, result, value.payload);
    rh_jump(e->m, done);
    rh_end_detour(e, detour);
    rh_branch(e->m, RH_NOT_EQUAL, RH_32, value.tag, rh_imm(rh_tag_of(e, RH_TYPE_FLOAT)), no_double);
    rh_move_bits(e->m, rh_reg(result), value.payload);
    rh_bind(e->m, done);
}

void rh_emit_unbox(rh_emitter *e)
{
    const rh_node *node = e->node;
    rh_place value = rh_use_value(e, rh_input_at(e, 0));
    /* Feedback can contradict what is known. Such a check always exits. */
    if (rh_node_at(e->graph, rh_input_at(e, 0))->representation == RH_FLOAT)
        value.payload = rh_imm(0);
    if (node->representation == RH_FLOAT) {
        unbox_number(e, value);
        return;
    }
    if (node->state)
        rh_branch(e->m, RH_NOT_EQUAL, RH_32, value.tag,
                  rh_imm(rh_tag_of(e, (rh_type)__builtin_ctz(node->types))), rh_exit_label(e));
    /* With the exit behind it, the result may have the register of an input that only that needed.
     */
    rh_node without_exit = {.op = node->op, .inputs = node->inputs};
    e->node = &without_exit;
    /* One move reads a folded load's address and writes the result, so they may share one too. */
    if (e->folded)
        e->pinned = 0;
    rh_move(e->m, node->representation == RH_POINTER ? RH_64 : RH_32, rh_reg(define(e, true)),
            value.payload);
    e->node = node;
}
