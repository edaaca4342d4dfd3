/* Moves, integer arithmetic and comparisons, for every pair of operand forms. */
#include "arch/tests/trial.h"

enum {
    /* Each round has other values and destinations. */
    ROUNDS = 4,
};

static const rh_width widths[] = {RH_8, RH_16, RH_32, RH_64};

static uint64_t computed(rh_arithmetic op, rh_width width, uint64_t left, uint64_t right)
{
    unsigned count = right & (8 * width - 1);
    switch (op) {
    case RH_ADD:
        return left + right;
    case RH_SUBTRACT:
        return left - right;
    case RH_MULTIPLY:
        return left * right;
    case RH_DIVIDE:
        return (uint64_t)((int32_t)left / (int32_t)right);
    case RH_REMAINDER:
        return (uint64_t)((int32_t)left % (int32_t)right);
    case RH_AND:
        return left & right;
    case RH_OR:
        return left | right;
    case RH_XOR:
        return left ^ right;
    case RH_SHIFT_LEFT:
        return left << count;
    case RH_SHIFT_RIGHT:
        return (uint64_t)(sign_extended(left, width) >> count);
    case RH_SHIFT_RIGHT_UNSIGNED:
        return left >> count;
    }
    abort();
}

static bool holds(rh_condition condition, rh_width width, rh_operand first, rh_operand second)
{
    uint64_t left = value_of(first, width);
    uint64_t right = value_of(second, width);
    int64_t signed_left = sign_extended(left, width);
    int64_t signed_right = sign_extended(right, width);
    const bool outcomes[] = {
        [RH_EQUAL] = left == right,
        [RH_NOT_EQUAL] = left != right,
        [RH_LESS] = (signed_left < signed_right),
        [RH_GREATER_EQUAL] = signed_left >= signed_right,
        [RH_GREATER] = (signed_left > signed_right),
        [RH_LESS_EQUAL] = signed_left <= signed_right,
        [RH_BELOW] = (left < right),
        [RH_ABOVE_EQUAL] = left >= right,
        [RH_ABOVE] = (left > right),
        [RH_BELOW_EQUAL] = left <= right,
        [RH_NO_BITS] = !(left & right),
        [RH_ANY_BITS] = (left & right) != 0,
    };
    assert(outcomes[rh_negated(condition)] != outcomes[condition]);
    return outcomes[condition];
}

static void test_move(unsigned variant, rh_width width)
{
    rh_operand to = trial.operands[0];
    rh_operand from = trial.operands[1];
    /* Only loads are said to be zero-extended, so a narrow immediate is given unsigned. */
    if (width < RH_32 && from.kind == RH_OPERAND_IMMEDIATE)
        from.value = (int64_t)cut((uint64_t)from.value, width);
    begin_trial();
    rh_move(&trial.masm, width, to, from);
    expect_value(to, width, value_of(from, width));
    finish_trial("move", variant, width);
}

static void test_load_signed(unsigned variant, rh_width width)
{
    rh_operand to = trial.operands[0];
    begin_trial();
    rh_load_signed(&trial.masm, width, to.reg, trial.operands[1]);
    expect_value(to, RH_32, (uint64_t)sign_extended(value_of(trial.operands[1], width), width));
    finish_trial("signed load", variant, width);
}

static void test_load_address(unsigned variant, rh_width width)
{
    begin_trial();
    rh_load_address(&trial.masm, trial.operands[0].reg, trial.operands[1]);
    expect_value(trial.operands[0], RH_64, address_of(trial.operands[1]));
    finish_trial("address", variant, width);
}

static void test_compute(unsigned op, rh_width width)
{
    uint64_t left = value_of(trial.operands[0], width);
    uint64_t right = value_of(trial.operands[1], width);
    if ((op == RH_DIVIDE || op == RH_REMAINDER) &&
        (right == 0 || ((int32_t)left == INT32_MIN && (int32_t)right == -1)))
        return;
    rh_register to = random_destination(RH_GENERAL_REGISTERS);
    begin_trial();
    rh_compute(&trial.masm, op, width, to, trial.operands[0], trial.operands[1]);
    expect_value(rh_reg(to), width, computed(op, width, left, right));
    finish_trial("computation", op, width);
}

static void test_compute_checked(unsigned op, rh_width width)
{
    uint64_t left = (uint64_t)sign_extended(value_of(trial.operands[0], width), width);
    uint64_t right = (uint64_t)sign_extended(value_of(trial.operands[1], width), width);
    int64_t exact = (int64_t)computed(op, RH_64, left, right);
    rh_register to = random_destination(RH_GENERAL_REGISTERS);
    begin_trial();
    rh_compute_checked(&trial.masm, op, to, trial.operands[0], trial.operands[1], trial.branch);
    expect_value(rh_reg(to), width, (uint64_t)exact);
    trial.expected.has_branched = exact != (int32_t)exact;
    run_trial();
    if (trial.expected.has_branched)
        accept_garbage(to);
    judge_trial("checked computation", op, width);
}

static void test_update(unsigned op, rh_width width)
{
    rh_operand memory = trial.operands[0];
    int32_t value = (int32_t)trial.operands[1].value;
    begin_trial();
    rh_update(&trial.masm, op, width, memory, value);
    expect_value(memory, width, computed(op, width, value_of(memory, width), (uint64_t)value));
    finish_trial("update", op, width);
}

static void test_count_down(unsigned condition, rh_width width)
{
    rh_operand memory = trial.operands[0];
    int32_t by = (int32_t)trial.operands[1].value;
    int64_t rest = sign_extended(value_of(memory, width), width) - by;
    if (rest != (int32_t)rest)
        return;
    begin_trial();
    rh_count_down(&trial.masm, memory, by, condition, trial.branch);
    expect_value(memory, width, (uint64_t)rest);
    trial.expected.has_branched = holds(condition, width, rh_imm(rest), rh_imm(0));
    finish_trial("countdown", condition, width);
}

static void test_branch(unsigned condition, rh_width width)
{
    begin_trial();
    rh_branch(&trial.masm, condition, width, trial.operands[0], trial.operands[1], trial.branch);
    trial.expected.has_branched = holds(condition, width, trial.operands[0], trial.operands[1]);
    finish_trial("branch", condition, width);
}

static void test_set_if(unsigned condition, rh_width width)
{
    rh_register to = random_destination(RH_GENERAL_REGISTERS);
    begin_trial();
    rh_set_if(&trial.masm, condition, width, to, trial.operands[0], trial.operands[1]);
    expect_value(rh_reg(to), RH_64, holds(condition, width, trial.operands[0], trial.operands[1]));
    finish_trial("set-if", condition, width);
}

static void test_replace_if(unsigned condition, rh_width width)
{
    rh_operand to = trial.operands[0];
    rh_operand other = trial.operands[1];
    begin_trial();
    rh_replace_if(&trial.masm, condition, to.reg, other);
    expect_value(to, width, value_of(holds(condition, width, to, other) ? other : to, width));
    finish_trial("replace-if", condition, width);
}

static void test_swap_bytes(unsigned unused, rh_width width)
{
    rh_operand to = trial.operands[0];
    rh_operand from = trial.operands[1];
    begin_trial();
    rh_swap_bytes(&trial.masm, to.reg, from);
    expect_value(to, RH_64, __builtin_bswap32((uint32_t)value_of(from, width)));
    finish_trial("swap-bytes", unused, width);
}

int main(void)
{
    const forms any = forms_of(RH_GENERAL_REGISTERS, BASE_REGISTERS, true);
    const forms places = forms_of(RH_GENERAL_REGISTERS, BASE_REGISTERS, false);
    const forms registers = forms_of(RH_GENERAL_REGISTERS, 0, false);
    const forms memory = forms_of(0, BASE_REGISTERS, false);
    const forms immediates = forms_of(0, 0, true);

    for (size_t i = 0; i < RH_COUNT_OF(widths); i++) {
        rh_width width = widths[i];
        for_each_pair(&places, &any, width, random_integer, 0, test_move);
        for_each_pair(&memory, &immediates, width, random_integer, RH_ADD, test_update);
        for_each_pair(&memory, &immediates, width, random_integer, RH_OR, test_update);
        for (unsigned condition = RH_EQUAL; condition <= RH_ANY_BITS; condition++) {
            for_each_pair(&any, &any, width, random_integer, condition, test_branch);
            for_each_pair(&any, &any, width, random_integer, condition, test_set_if);
        }
    }
    for_each_pair(&registers, &memory, RH_8, random_integer, 0, test_load_signed);
    for_each_pair(&registers, &memory, RH_16, random_integer, 0, test_load_signed);
    for_each_pair(&registers, &memory, RH_64, random_integer, 0, test_load_address);
    for_each_pair(&registers, &any, RH_32, random_integer, 0, test_swap_bytes);
    for (unsigned condition = RH_EQUAL; condition <= RH_ANY_BITS; condition++)
        for_each_pair(&registers, &any, RH_32, random_integer, condition, test_replace_if);
    for (unsigned condition = RH_EQUAL; condition <= RH_LESS_EQUAL; condition++)
        for_each_pair(&memory, &immediates, RH_32, random_integer, condition, test_count_down);

    for (int round = 0; round < ROUNDS; round++) {
        for (unsigned op = RH_ADD; op <= RH_SHIFT_RIGHT_UNSIGNED; op++) {
            for_each_pair(&any, &any, RH_32, random_integer, op, test_compute);
            if (op != RH_DIVIDE && op != RH_REMAINDER)
                for_each_pair(&any, &any, RH_64, random_integer, op, test_compute);
        }
        for (unsigned op = RH_ADD; op <= RH_MULTIPLY; op++)
            for_each_pair(&any, &any, RH_32, random_integer, op, test_compute_checked);
    }
    return 0;
}
