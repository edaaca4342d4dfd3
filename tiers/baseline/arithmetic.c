/* Arithmetic: ints in line, doubles out of line, and the rest generic. */
#include "tiers/baseline/baseline.h"

static rh_arithmetic operation_of(rh_opcode opcode)
{
    static const uint8_t operations[] = {
        [RH_OP_ADD] = RH_ADD,
        [RH_OP_ADD_TO_SLOT] = RH_ADD,
        [RH_OP_SUBTRACT] = RH_SUBTRACT,
        [RH_OP_MULTIPLY] = RH_MULTIPLY,
        [RH_OP_DIVIDE] = RH_DIVIDE,
        [RH_OP_MODULO] = RH_REMAINDER,
        [RH_OP_AND] = RH_AND,
        [RH_OP_OR] = RH_OR,
        [RH_OP_XOR] = RH_XOR,
        [RH_OP_SHIFT_LEFT] = RH_SHIFT_LEFT,
        [RH_OP_SHIFT_RIGHT] = RH_SHIFT_RIGHT,
        [RH_OP_SHIFT_RIGHT_UNSIGNED] = RH_SHIFT_RIGHT_UNSIGNED,
    };
    return (rh_arithmetic)operations[opcode];
}

void rh_load_number(rh_baseline *c, rh_register to, rh_place number, rh_label otherwise)
{
    rh_operand float_tag = rh_imm(rh_tag(c, RH_TYPE_FLOAT));
    rh_operand int_tag = rh_imm(rh_tag(c, RH_TYPE_INT));
    if (number.tag.kind == RH_OPERAND_IMMEDIATE) {
        if (number.tag.value == float_tag.value)
            rh_move_bits(c->m, rh_reg(to), number.payload);
        else if (number.tag.value == int_tag.value)
            rh_float_from_int(c->m, RH_32, to, number.payload);
        else
            rh_jump(c->m, otherwise);
        return;
    }
    rh_label done = rh_new_near_label(c->m);
    rh_move_bits(c->m, rh_reg(to), number.payload);
    rh_branch(c->m, RH_EQUAL, RH_32, number.tag, float_tag, done);
    rh_branch(c->m, RH_NOT_EQUAL, RH_32, number.tag, int_tag, otherwise);
    rh_float_from_int(c->m, RH_32, to, number.payload);
    rh_bind(c->m, done);
}

static void compute_doubles(rh_baseline *c, const rh_slow_path *slow, rh_place left, rh_place right,
                            rh_place result)
{
    rh_load_number(c, RH_FLOAT_ARGUMENT_0, left, slow->generic);
    rh_load_number(c, RH_FLOAT_ARGUMENT_1, right, slow->generic);
    rh_float_compute(c->m, operation_of(slow->instruction->opcode), RH_FLOAT_ARGUMENT_0,
                     rh_reg(RH_FLOAT_ARGUMENT_0), rh_reg(RH_FLOAT_ARGUMENT_1));
    rh_move_value(c->m, result,
                  (rh_place){rh_reg(RH_FLOAT_ARGUMENT_0), rh_imm(rh_tag(c, RH_TYPE_FLOAT))});
    rh_record(c, slow->instruction, RH_TYPE_BIT(FLOAT) | RH_SEEN_NOT_INT);
    rh_jump(c->m, slow->done);
}

static void try_doubles(rh_baseline *c, const rh_slow_path *slow)
{
    compute_doubles(c, slow, rh_place_of_stacked(&slow->operands[0]),
                    rh_place_of_stacked(&slow->operands[1]), rh_accumulator());
}

static void try_doubles_in_slot(rh_baseline *c, const rh_slow_path *slow)
{
    rh_place slot = rh_slot_place((uint32_t)slow->instruction->a);
    compute_doubles(c, slow, slot, rh_place_of_stacked(&slow->operands[0]), slot);
}

static bool is_int(const rh_baseline *c, const rh_stacked *operand)
{
    return operand->tag == rh_tag(c, RH_TYPE_INT);
}

/* Bitwise operators take doubles too, which `| 0` after an overflow makes common. */
static void try_truncating(rh_baseline *c, const rh_slow_path *slow)
{
    const rh_register ints[] = {TEMP_0, TEMP_1};
    for (int i = 0; i < 2; i++) {
        if (is_int(c, &slow->operands[i])) {
            rh_payload_in(c, &slow->operands[i], RH_32, ints[i]);
            continue;
        }
        rh_load_number(c, RH_FLOAT_ARGUMENT_0, rh_place_of_stacked(&slow->operands[i]),
                       slow->generic);
        rh_float_truncate(c->m, ints[i], RH_FLOAT_ARGUMENT_0, slow->generic);
    }
    rh_record(c, slow->instruction, RH_TYPE_BIT(FLOAT));
    rh_compute(c->m, operation_of(slow->instruction->opcode), RH_32, TEMP_0, rh_reg(TEMP_0),
               rh_reg(TEMP_1));
    rh_jump(c->m, slow->resume);
}

static bool may_be_number(const rh_baseline *c, const rh_stacked *operand)
{
    return operand->tag == ANY_TAG || is_int(c, operand) ||
           operand->tag == rh_tag(c, RH_TYPE_FLOAT);
}

/* Takes the int in TEMP_0 as the result, and meets the slow path. */
static void push_result(rh_baseline *c, const rh_slow_path *slow, int32_t tag)
{
    rh_move_value(c->m, rh_accumulator(),
                  (rh_place){rh_reg(TEMP_0), rh_imm(rh_tag(c, RH_TYPE_INT))});
    rh_bind(c->m, slow->done);
    rh_push(c, IN_ACCUMULATOR, tag);
}

static void multiply_ints(rh_baseline *c, const rh_slow_path *slow, rh_operand left,
                          rh_operand right)
{
    rh_label nonzero = rh_new_near_label(c->m);
    rh_compute_checked(c->m, RH_MULTIPLY, TEMP_0, left, right, slow->start);
    /* Zero times a negative number is minus zero. */
    rh_branch(c->m, RH_NOT_EQUAL, RH_32, rh_reg(TEMP_0), rh_imm(0), nonzero);
    rh_compute(c->m, RH_OR, RH_32, TEMP_1, left, right);
    rh_branch(c->m, RH_LESS, RH_32, rh_reg(TEMP_1), rh_imm(0), slow->start);
    rh_bind(c->m, nonzero);
}

static void divide_ints(rh_baseline *c, const rh_slow_path *slow, rh_operand left, rh_operand right)
{
    bool wants_quotient = c->instruction->opcode == RH_OP_DIVIDE;
    rh_branch(c->m, RH_LESS, RH_32, left, rh_imm(0), slow->generic);
    rh_branch(c->m, RH_LESS_EQUAL, RH_32, right, rh_imm(0), slow->generic);
    rh_compute(c->m, operation_of(c->instruction->opcode), RH_32, TEMP_0, left, right);
    if (wants_quotient) {
        rh_compute(c->m, RH_MULTIPLY, RH_32, TEMP_1, rh_reg(TEMP_0), right);
        rh_branch(c->m, RH_NOT_EQUAL, RH_32, rh_reg(TEMP_1), left, slow->start);
    }
}

void rh_emit_binary(rh_baseline *c)
{
    rh_opcode opcode = c->instruction->opcode;
    if (!may_be_number(c, rh_peek(c, 0)) || !may_be_number(c, rh_peek(c, 1))) {
        (opcode == RH_OP_ADD ? rh_emit_other_addition : rh_emit_generic)(c);
        return;
    }
    bool is_bitwise = opcode >= RH_OP_AND;
    rh_free_accumulator(c, 2);
    rh_slow_path *slow = rh_new_slow_path(c, is_bitwise               ? try_truncating
                                             : opcode == RH_OP_MODULO ? NULL
                                                                      : try_doubles);
    rh_operand left = rh_place_of_stacked(&slow->operands[0]).payload;
    rh_operand right = rh_place_of_stacked(&slow->operands[1]).payload;
    rh_require_tag(c, &slow->operands[0], RH_TYPE_INT, slow->start);
    rh_require_tag(c, &slow->operands[1], RH_TYPE_INT, slow->start);
    if (is_bitwise)
        rh_compute(c->m, operation_of(opcode), RH_32, TEMP_0, left, right);
    else if (opcode == RH_OP_MULTIPLY)
        multiply_ints(c, slow, left, right);
    else if (opcode == RH_OP_DIVIDE || opcode == RH_OP_MODULO)
        divide_ints(c, slow, left, right);
    else
        rh_compute_checked(c->m, operation_of(opcode), TEMP_0, left, right, slow->start);
    rh_bind(c->m, slow->resume);
    if (opcode == RH_OP_SHIFT_RIGHT_UNSIGNED)
        rh_branch(c->m, RH_LESS, RH_32, rh_reg(TEMP_0), rh_imm(0), slow->generic);
    /* Only two BigInts give anything but an int. */
    bool gives_int = is_bitwise && opcode != RH_OP_SHIFT_RIGHT_UNSIGNED &&
                     (is_int(c, &slow->operands[0]) || is_int(c, &slow->operands[1]));
    rh_forget(c, 2);
    push_result(c, slow, gives_int ? rh_tag(c, RH_TYPE_INT) : ANY_TAG);
}

void rh_emit_unary(rh_baseline *c)
{
    const rh_instruction *instruction = c->instruction;
    rh_free_accumulator(c, 1);
    rh_slow_path *slow = rh_new_slow_path(c, NULL);
    rh_stacked operand = slow->operands[0];
    rh_operand value = rh_place_of_stacked(&operand).payload;
    rh_require_tag(c, &operand, RH_TYPE_INT, slow->start);
    switch (instruction->opcode) {
    case RH_OP_NEGATE:
        /* Neither zero nor the least int has an int for its negation. */
        rh_branch(c->m, RH_NO_BITS, RH_32, value, rh_imm(INT32_MAX), slow->start);
        rh_compute(c->m, RH_SUBTRACT, RH_32, TEMP_0, rh_imm(0), value);
        break;
    case RH_OP_BIT_NOT:
        rh_compute(c->m, RH_XOR, RH_32, TEMP_0, value, rh_imm(-1));
        break;
    case RH_OP_INCREMENT:
        rh_compute_checked(c->m, RH_ADD, TEMP_0, value, rh_imm(instruction->b), slow->start);
        break;
    default:
        rh_move(c->m, RH_32, rh_reg(TEMP_0), value);
    }
    rh_forget(c, 1);
    if (instruction->pushes == 2) {
        rh_push(c, IN_FRAME, ANY_TAG);
        if (operand.where != IN_FRAME)
            rh_move_value(c->m, rh_place_of_stacked(rh_peek(c, 0)),
                          (rh_place){value, rh_imm(rh_tag(c, RH_TYPE_INT))});
    }
    push_result(c, slow, ANY_TAG);
}

void rh_emit_update_slot(rh_baseline *c)
{
    const rh_instruction *instruction = c->instruction;
    rh_place slot = rh_slot_place((uint32_t)instruction->a);
    rh_detach_from_variable(c, (uint32_t)instruction->a, instruction->pops);
    rh_slow_path *slow = rh_new_slow_path(c, instruction->pops ? try_doubles_in_slot : NULL);
    rh_operand amount = rh_imm(instruction->b);
    if (instruction->pops) {
        rh_require_tag(c, &slow->operands[0], RH_TYPE_INT, slow->start);
        amount = rh_place_of_stacked(&slow->operands[0]).payload;
    }
    rh_branch(c->m, RH_NOT_EQUAL, RH_32, slot.tag, rh_imm(rh_tag(c, RH_TYPE_INT)), slow->start);
    rh_compute_checked(c->m, RH_ADD, TEMP_0, slot.payload, amount, slow->start);
    rh_move(c->m, RH_64, slot.payload, rh_reg(TEMP_0));
    rh_bind(c->m, slow->done);
    rh_forget(c, instruction->pops);
}
