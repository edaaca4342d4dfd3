/* Arithmetic, comparisons and conversions of doubles, for every pair of operand forms. */
#include <math.h>

#include "arch/tests/trial.h"

static uint64_t bits_of(double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof(bits));
    return bits;
}

static double double_of(uint64_t bits)
{
    double number;
    memcpy(&number, &bits, sizeof(number));
    return number;
}

static double operand_value(int index)
{
    return double_of(value_of(trial.operands[index], RH_64));
}

static uint64_t random_double(void)
{
    static const double magnitudes[] = {0,          0.1,
                                        0.5,        1,
                                        2.5,        7,
                                        0x1p31 - 1, 0x1p31 - 0.5,
                                        0x1p31,     0x1p31 + 1,
                                        0x1p32 + 5, 0x1p53,
                                        0x1p63,     0x1p64 + 0x1p12,
                                        1e300,      0x1p-1074,
                                        INFINITY,   NAN};
    double magnitude = magnitudes[random_below(RH_COUNT_OF(magnitudes))];
    return bits_of(random_below(2) ? magnitude : -magnitude);
}

/* Any NaN will do for another. */
static void finish_with_result(const char *operation, unsigned variant, rh_register to,
                               double result)
{
    expect_value(rh_reg(to), RH_64, bits_of(result));
    run_trial();
    if (isnan(result) && isnan(double_of(trial.actual.registers[to])))
        accept_garbage(to);
    judge_trial(operation, variant, RH_64);
}

static void test_move_bits(unsigned variant, rh_width width)
{
    begin_trial();
    rh_move_bits(&trial.masm, trial.operands[0], trial.operands[1]);
    expect_value(trial.operands[0], width, value_of(trial.operands[1], width));
    finish_trial("bit move", variant, width);
}

static void test_compute(unsigned op, rh_width width)
{
    (void)width;
    double left = operand_value(0);
    double right = operand_value(1);
    const double results[] = {[RH_ADD] = left + right,
                              [RH_SUBTRACT] = left - right,
                              [RH_MULTIPLY] = left * right,
                              [RH_DIVIDE] = left / right};
    rh_register to = random_destination(RH_FLOAT_REGISTERS);
    begin_trial();
    rh_float_compute(&trial.masm, op, to, trial.operands[0], trial.operands[1]);
    finish_with_result("computation", op, to, results[op]);
}

static void test_apply(unsigned function, rh_width width)
{
    (void)width;
    double x = operand_value(1);
    const double results[] = {
        [RH_FLOAT_NEGATE] = -x,    [RH_FLOAT_ABS] = fabs(x),
        [RH_FLOAT_SQRT] = sqrt(x), [RH_FLOAT_FLOOR] = floor(x),
        [RH_FLOAT_CEIL] = ceil(x), [RH_FLOAT_ROUND_TO_SINGLE] = (float)x,
    };
    begin_trial();
    rh_float_apply(&trial.masm, function, trial.operands[0].reg, trial.operands[1].reg);
    finish_with_result("function", function, trial.operands[0].reg, results[function]);
}

static void test_branch(unsigned condition, rh_width width)
{
    double left = operand_value(0);
    double right = operand_value(1);
    const bool outcomes[] = {[RH_EQUAL] = left == right,
                             [RH_LESS] = (left < right),
                             [RH_GREATER_EQUAL] = left >= right,
                             [RH_GREATER] = (left > right),
                             [RH_LESS_EQUAL] = left <= right};
    bool outcome = random_below(2);
    begin_trial();
    rh_float_branch(&trial.masm, condition, outcome, trial.operands[0].reg, trial.operands[1],
                    trial.branch);
    trial.expected.has_branched = outcomes[condition] == outcome;
    finish_trial("branch", condition, width);
}

static void test_from_int(unsigned variant, rh_width width)
{
    rh_register to = trial.operands[0].reg;
    int64_t integer = sign_extended(value_of(trial.operands[1], width), width);
    begin_trial();
    rh_float_from_int(&trial.masm, width, to, trial.operands[1]);
    finish_with_result("conversion from an integer", variant, to, (double)integer);
}

static void test_truncate(unsigned variant, rh_width width)
{
    rh_operand to = trial.operands[0];
    double x = operand_value(1);
    begin_trial();
    rh_float_truncate(&trial.masm, to.reg, trial.operands[1].reg, trial.branch);
    expect_value(to, RH_32, isfinite(x) ? (uint64_t)(int64_t)fmod(x, 0x1p32) : 0);
    run_trial();
    /* What is too hard depends on the processor, but no 32-bit number is. */
    if (trial.actual.has_branched && !(fabs(x) <= 0x1p32)) {
        trial.expected.has_branched = true;
        accept_garbage(to.reg);
    }
    judge_trial("truncation", variant, width);
}

static void test_to_int(unsigned variant, rh_width width)
{
    rh_operand to = trial.operands[0];
    double x = operand_value(1);
    bool is_exact = x >= INT32_MIN && x <= INT32_MAX && x == floor(x);
    begin_trial();
    rh_float_to_int(&trial.masm, to.reg, trial.operands[1].reg, trial.branch);
    expect_value(to, RH_32, is_exact ? (uint64_t)(int64_t)x : 0);
    trial.expected.has_branched = !is_exact;
    run_trial();
    if (!is_exact)
        accept_garbage(to.reg);
    judge_trial("exact conversion", variant, width);
}

static void test_load_single(unsigned variant, rh_width width)
{
    (void)width;
    float single;
    memcpy(&single, place_of(&trial.actual, trial.operands[1]), sizeof(single));
    begin_trial();
    rh_load_single(&trial.masm, trial.operands[0].reg, trial.operands[1]);
    finish_with_result("single load", variant, trial.operands[0].reg, single);
}

static void test_store_single(unsigned variant, rh_width width)
{
    float single = (float)operand_value(1);
    uint32_t bits;
    memcpy(&bits, &single, sizeof(bits));
    begin_trial();
    rh_store_single(&trial.masm, trial.operands[0], trial.operands[1].reg);
    expect_value(trial.operands[0], RH_32, bits);
    finish_trial("single store", variant, width);
}

int main(void)
{
    const forms sources = forms_of(RH_FLOAT_REGISTERS, BASE_REGISTERS, true);
    const forms floats = forms_of(RH_FLOAT_REGISTERS, 0, false);
    const forms generals = forms_of(RH_GENERAL_REGISTERS, 0, false);
    const forms integers = forms_of(RH_GENERAL_REGISTERS, BASE_REGISTERS, true);
    const forms memory = forms_of(0, BASE_REGISTERS, false);
    const forms places = forms_of(USABLE_REGISTERS, BASE_REGISTERS, false);
    const forms anything = forms_of(USABLE_REGISTERS, BASE_REGISTERS, true);

    for_each_pair(&places, &anything, RH_64, random_integer, 0, test_move_bits);
    for (unsigned op = RH_ADD; op <= RH_DIVIDE; op++)
        for_each_pair(&sources, &sources, RH_64, random_double, op, test_compute);
    for (unsigned function = RH_FLOAT_NEGATE; function <= RH_FLOAT_ROUND_TO_SINGLE; function++) {
        if (rh_can_round_floats() || (function != RH_FLOAT_FLOOR && function != RH_FLOAT_CEIL))
            for_each_pair(&floats, &floats, RH_64, random_double, function, test_apply);
    }
    for (unsigned condition = RH_EQUAL; condition <= RH_LESS_EQUAL; condition++) {
        if (condition != RH_NOT_EQUAL)
            for_each_pair(&floats, &sources, RH_64, random_double, condition, test_branch);
    }
    for_each_pair(&floats, &integers, RH_32, random_integer, 0, test_from_int);
    for_each_pair(&floats, &integers, RH_64, random_integer, 0, test_from_int);
    for_each_pair(&generals, &floats, RH_64, random_double, 0, test_truncate);
    for_each_pair(&generals, &floats, RH_64, random_double, 0, test_to_int);
    for_each_pair(&floats, &memory, RH_64, random_integer, 0, test_load_single);
    for_each_pair(&memory, &floats, RH_64, random_double, 0, test_store_single);
    return 0;
}
