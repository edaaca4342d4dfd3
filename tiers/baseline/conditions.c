/* Comparisons and branches. Every test is compiled as a branch: to the target of the branch that
 * follows it, or else to code that makes a bool. */
#include "tiers/baseline/baseline.h"

/* Where a test goes when its outcome is `when`; otherwise it falls through. */
typedef struct destination {
    rh_label label;
    bool when;
} destination;

static void branch_on(rh_baseline *c, rh_condition truth, rh_operand left, rh_operand right,
                      destination to)
{
    rh_branch(c->m, to.when ? truth : rh_negated(truth), RH_32, left, right, to.label);
}

static rh_slow_path *new_test_path(rh_baseline *c, rh_second_try *second_try, destination to)
{
    rh_slow_path *slow = rh_new_slow_path(c, second_try);
    slow->target = to.label;
    slow->jumps_if = to.when;
    return slow;
}

static rh_condition ordering_of(const rh_instruction *instruction)
{
    static const uint8_t conditions[] = {RH_LESS, RH_LESS_EQUAL, RH_GREATER, RH_GREATER_EQUAL};
    return (rh_condition)conditions[instruction->opcode - RH_OP_LESS];
}

static void compare_doubles(rh_baseline *c, const rh_slow_path *slow)
{
    rh_load_number(c, RH_FLOAT_ARGUMENT_0, rh_place_of_stacked(&slow->operands[0]), slow->generic);
    rh_load_number(c, RH_FLOAT_ARGUMENT_1, rh_place_of_stacked(&slow->operands[1]), slow->generic);
    rh_record(c, slow->instruction, RH_TYPE_BIT(FLOAT));
    rh_float_branch(c->m, ordering_of(slow->instruction), slow->jumps_if, RH_FLOAT_ARGUMENT_0,
                    rh_reg(RH_FLOAT_ARGUMENT_1), slow->target);
    rh_jump(c->m, slow->done);
}

static void try_equality(rh_baseline *c, const rh_slow_path *slow)
{
    rh_place left = rh_place_of_stacked(&slow->operands[0]);
    rh_place right = rh_place_of_stacked(&slow->operands[1]);
    rh_load_address(c->m, RH_REG_ARGUMENT_4, rh_data(c, slow->instruction));
    rh_call_with(c, RH_HELPER_TRY_EQUAL,
                 (rh_operand[]){left.payload, left.tag, right.payload, right.tag}, 4);
    rh_move(c->m, RH_32, rh_reg(KEPT), rh_reg(RH_REG_RESULT_0));
    if (!slow->never_generic)
        rh_branch(c->m, RH_LESS, RH_32, rh_reg(KEPT), rh_imm(0), slow->generic);
    for (uint32_t i = 0; i < slow->instruction->pops; i++)
        rh_release_stacked(c, &slow->operands[i]);
    branch_on(c, slow->instruction->b ? RH_EQUAL : RH_NOT_EQUAL, rh_reg(KEPT), rh_imm(0),
              (destination){slow->target, slow->jumps_if});
    rh_jump(c->m, slow->done);
}

static void test_comparison(rh_baseline *c, destination to)
{
    const rh_instruction *instruction = c->instruction;
    bool is_equality = instruction->opcode >= RH_OP_EQUAL;
    rh_slow_path *slow = new_test_path(c, is_equality ? try_equality : compare_doubles, to);
    slow->never_generic = instruction->opcode == RH_OP_STRICT_EQUAL;
    rh_require_tag(c, &slow->operands[1], RH_TYPE_INT, slow->start);
    rh_require_tag(c, &slow->operands[0], RH_TYPE_INT, slow->start);
    rh_condition condition = !is_equality     ? ordering_of(instruction)
                             : instruction->b ? RH_NOT_EQUAL
                                              : RH_EQUAL;
    branch_on(c, condition, rh_place_of_stacked(&slow->operands[0]).payload,
              rh_place_of_stacked(&slow->operands[1]).payload, to);
    rh_bind(c->m, slow->done);
}

static void try_truth(rh_baseline *c, const rh_slow_path *slow)
{
    rh_place value = rh_place_of_stacked(&slow->operands[0]);
    const rh_operand arguments[] = {value.payload, value.tag, rh_reg(RH_REG_RUNTIME)};
    if (rh_is_owned(&slow->operands[0]))
        rh_call_with(c, RH_HELPER_TAKE_TRUTH, arguments, 3);
    else
        rh_call_with(c, RH_HELPER_TRUTH, arguments, 2);
    branch_on(c, RH_NOT_EQUAL, rh_reg(RH_REG_RESULT_0), rh_imm(0),
              (destination){slow->target, slow->jumps_if});
    rh_jump(c->m, slow->done);
}

static void test_truth(rh_baseline *c, destination to)
{
    enum {
        LAST_PLAIN_TAG = 3,
    };
    const rh_stacked *operand = rh_peek(c, 0);
    rh_place value = rh_place_of_stacked(operand);
    if (operand->tag >= 0 && operand->tag <= LAST_PLAIN_TAG) {
        branch_on(c, RH_NOT_EQUAL, value.payload, rh_imm(0), to);
        return;
    }
    rh_slow_path *slow = new_test_path(c, try_truth, to);
    slow->never_generic = true;
    rh_branch(c->m, RH_ABOVE, RH_32, value.tag, rh_imm(LAST_PLAIN_TAG), slow->start);
    branch_on(c, RH_NOT_EQUAL, value.payload, rh_imm(0), to);
    rh_bind(c->m, slow->done);
}

/* With `loosely`, an object that pretends to be undefined counts too. */
static void test_types(rh_baseline *c, const rh_stacked *operand, uint32_t types, bool loosely,
                       destination to)
{
    rh_place value = rh_place_of_stacked(operand);
    rh_label done = rh_new_label(c->m);
    for (uint32_t rest = types; rest; rest &= rest - 1)
        rh_branch(c->m, RH_EQUAL, RH_32, value.tag, rh_imm(rh_tag(c, (rh_type)__builtin_ctz(rest))),
                  to.when ? to.label : done);
    if (loosely) {
        rh_label known = rh_new_near_label(c->m);
        rh_move(c->m, RH_32, rh_reg(KEPT), rh_imm(0));
        rh_require_tag(c, operand, RH_TYPE_OBJECT, known);
        rh_move(c->m, RH_64, rh_reg(TEMP_0), value.payload);
        rh_set_if(c->m, RH_ANY_BITS, RH_8, KEPT, rh_mem(TEMP_0, c->layout->object_falsy),
                  rh_imm(c->layout->object_falsy_mask));
        rh_bind(c->m, known);
    }
    rh_release_stacked(c, operand);
    if (loosely)
        branch_on(c, RH_NOT_EQUAL, rh_reg(KEPT), rh_imm(0), to);
    else if (!to.when)
        rh_jump(c->m, to.label);
    rh_bind(c->m, done);
}

static void test_typeof(rh_baseline *c, destination to)
{
    const rh_value *name = rh_instruction_data(c->instruction);
    rh_place value = rh_place_of_stacked(rh_peek(c, 0));
    rh_call_with(c, RH_HELPER_TYPEOF,
                 (rh_operand[]){value.payload, value.tag, rh_reg(RH_REG_RUNTIME)}, 3);
    rh_release_stacked(c, rh_peek(c, 0));
    rh_branch(c->m, to.when != c->instruction->b ? RH_EQUAL : RH_NOT_EQUAL, RH_64,
              rh_reg(RH_REG_RESULT_0), rh_data(c, &name->payload), to.label);
}

/* Zero unless the operand is known to be null or undefined. */
static uint32_t nullish_type(const rh_baseline *c, const rh_stacked *operand)
{
    return operand->tag == rh_tag(c, RH_TYPE_NULL)        ? RH_TYPE_BIT(NULL)
           : operand->tag == rh_tag(c, RH_TYPE_UNDEFINED) ? RH_TYPE_BIT(UNDEFINED)
                                                          : 0;
}

static void test_equality(rh_baseline *c, destination to)
{
    bool is_right_nullish = nullish_type(c, rh_peek(c, 0));
    uint32_t type = nullish_type(c, rh_peek(c, !is_right_nullish));
    if (!type) {
        test_comparison(c, to);
        return;
    }
    bool loosely = c->instruction->opcode == RH_OP_EQUAL;
    to.when ^= c->instruction->b;
    test_types(c, rh_peek(c, is_right_nullish),
               loosely ? RH_TYPE_BIT(NULL) | RH_TYPE_BIT(UNDEFINED) : type, loosely, to);
}

static void test(rh_baseline *c, destination to)
{
    switch (c->instruction->opcode) {
    case RH_OP_NOT:
        test_truth(c, (destination){to.label, !to.when});
        break;
    case RH_OP_HAS_TYPE:
        test_types(c, rh_peek(c, 0), (uint32_t)c->instruction->a, false, to);
        break;
    case RH_OP_TYPEOF_IS:
        test_typeof(c, to);
        break;
    case RH_OP_EQUAL:
    case RH_OP_STRICT_EQUAL:
        test_equality(c, to);
        break;
    default:
        test_comparison(c, to);
    }
    rh_forget(c, c->instruction->pops);
}

uint32_t rh_emit_test(rh_baseline *c)
{
    const rh_instruction *next = c->instruction + 1;
    while (next->opcode == RH_OP_NOP && !(next->flags & RH_INSTRUCTION_STARTS_BLOCK))
        next++;
    if (next->opcode == RH_OP_BRANCH && !(next->flags & RH_INSTRUCTION_STARTS_BLOCK)) {
        rh_store_operands(c, c->instruction->pops);
        test(c, (destination){c->labels[next->a], next->b});
        return (uint32_t)(next - c->instruction) + 1;
    }
    rh_label is_false = rh_new_label(c->m);
    rh_label done = rh_new_near_label(c->m);
    rh_free_accumulator(c, c->instruction->pops);
    test(c, (destination){is_false, false});
    rh_move(c->m, RH_32, rh_reg(ACCUMULATOR_PAYLOAD), rh_imm(1));
    rh_jump(c->m, done);
    rh_bind(c->m, is_false);
    rh_move(c->m, RH_32, rh_reg(ACCUMULATOR_PAYLOAD), rh_imm(0));
    rh_bind(c->m, done);
    rh_move(c->m, RH_64, rh_reg(ACCUMULATOR_TAG), rh_imm(rh_tag(c, RH_TYPE_BOOL)));
    rh_push(c, IN_ACCUMULATOR, rh_tag(c, RH_TYPE_BOOL));
    return 1;
}

void rh_emit_branch(rh_baseline *c)
{
    rh_store_operands(c, 1);
    test_truth(c, (destination){c->labels[c->instruction->a], c->instruction->b});
    rh_forget(c, 1);
}
