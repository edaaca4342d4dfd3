/* Labels, jump tables, calls and relocations. */
#include "arch/tests/executable.h"

typedef uint64_t unary_function(uint64_t);

static const rh_operand argument = {RH_OPERAND_REGISTER, RH_REG_ARGUMENT_0, RH_NO_REGISTER, 0, 0};
static const rh_operand site = {RH_OPERAND_REGISTER, RH_REG_SITE, RH_NO_REGISTER, 0, 0};

static uint64_t run(rh_masm *m, uint32_t helper, uint64_t value)
{
    return ((unary_function *)make_executable(m, helper))(value);
}

static void emit_return(rh_masm *m, rh_operand result)
{
    rh_move(m, RH_64, rh_reg(RH_REG_RESULT_0), result);
    rh_return(m);
}

static void emit_traps(rh_masm *m, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        rh_trap(m);
}

/* The distances pass the limit of short branches, and the loop starts at every alignment. */
static void test_loop_over_a_gap(unsigned gap)
{
    rh_masm m;
    rh_masm_start(&m, fresh_arena());
    rh_label start = rh_new_label(&m);
    rh_label header = rh_new_label(&m);
    rh_label latch = rh_new_label(&m);
    rh_jump(&m, start);
    emit_traps(&m, gap % 16);
    rh_bind(&m, start);
    rh_move(&m, RH_64, site, rh_imm(0));
    rh_align_loop(&m);
    rh_bind(&m, header);
    rh_compute(&m, RH_ADD, RH_64, site.reg, site, argument);
    rh_jump(&m, latch);
    emit_traps(&m, gap);
    rh_bind(&m, latch);
    rh_compute(&m, RH_SUBTRACT, RH_64, argument.reg, argument, rh_imm(1));
    rh_branch(&m, RH_GREATER, RH_64, argument, rh_imm(0), header);
    emit_return(&m, site);
    assert(run(&m, 0, 10) == 55);
}

/* Gives 1 by way of `next`, or 2 by way of `to`. An argument below `count` goes to one of that many
 * labels between the branch and the jump. Returns how many bytes the jump took. */
static uint32_t test_jump_before(unsigned count, rh_label (*new_label)(rh_masm *), bool is_adjacent)
{
    enum {
        LIMIT = 20,
    };
    rh_masm m;
    rh_label between[RH_MOST_LABELS_AT_END + 1];
    rh_masm_start(&m, fresh_arena());
    rh_label next = rh_new_label(&m);
    rh_label to = rh_new_label(&m);
    for (unsigned i = 0; i < count; i++) {
        between[i] = new_label(&m);
        rh_branch(&m, RH_EQUAL, RH_32, argument, rh_imm(i), between[i]);
    }
    rh_branch(&m, RH_LESS, RH_32, argument, rh_imm(LIMIT), next);
    if (!is_adjacent)
        rh_move(&m, RH_64, site, rh_imm(1));

    /* What the other section got meanwhile does not come between them. */
    rh_set_cold(&m, true);
    rh_bind(&m, to);
    rh_branch(&m, RH_EQUAL, RH_32, argument, rh_imm(LIMIT + 1), next);
    emit_return(&m, rh_imm(2));
    rh_set_cold(&m, false);

    for (unsigned i = 0; i < count; i++)
        rh_bind(&m, between[i]);
    uint32_t start = rh_code_offset(&m);
    rh_jump_before(&m, to, next);
    uint32_t size = rh_code_offset(&m) - start;
    rh_bind(&m, next);
    emit_return(&m, rh_imm(1));
    emit_traps(&m, 300);

    unary_function *choose = (unary_function *)make_executable(&m, 0);
    for (uint64_t i = 0; i <= LIMIT + 2; i++)
        assert(choose(i) == ((i >= count && i < LIMIT) || i == LIMIT + 1 ? 1 : 2));
    return size;
}

static void test_which_jumps_merge(void)
{
#ifdef __x86_64__
    const bool can_merge = true;
#else
    const bool can_merge = false;
#endif
    for (unsigned count = 0; count <= RH_MOST_LABELS_AT_END + 1; count++) {
        bool has_merged = !test_jump_before(count, rh_new_label, true);
        assert(has_merged == (can_merge && count <= RH_MOST_LABELS_AT_END));
        assert(test_jump_before(count, rh_new_label, false));
    }
    assert(test_jump_before(1, rh_new_near_label, true));
}

/* A comparison of floats may be two branches, of which only the last can be reversed. */
static void test_float_branch_before_jump(rh_condition condition, bool outcome, bool if_equal)
{
    rh_masm m;
    rh_masm_start(&m, fresh_arena());
    rh_label next = rh_new_label(&m);
    rh_label to = rh_new_label(&m);
    rh_move_bits(&m, rh_reg(RH_FLOAT_ARGUMENT_0), argument);
    rh_float_branch(&m, condition, outcome, RH_FLOAT_ARGUMENT_0, rh_reg(RH_FLOAT_ARGUMENT_0), next);
    rh_jump_before(&m, to, next);
    rh_bind(&m, next);
    emit_return(&m, rh_imm(outcome));
    rh_bind(&m, to);
    emit_return(&m, rh_imm(!outcome));
    const uint64_t not_a_number = UINT64_C(0x7ff8) << 48;
    unary_function *holds = (unary_function *)make_executable(&m, 0);
    assert(holds(0) == if_equal && !holds(not_a_number));
}

/* Neither a jump nor a branch to elsewhere can do the work. */
static void test_jump_before_after_others(bool is_jump)
{
    rh_masm m;
    rh_masm_start(&m, fresh_arena());
    rh_label next = rh_new_label(&m);
    rh_label to = rh_new_label(&m);
    rh_label elsewhere = rh_new_label(&m);
    if (is_jump)
        rh_jump(&m, next);
    else
        rh_branch(&m, RH_EQUAL, RH_32, argument, rh_imm(0), elsewhere);
    rh_jump_before(&m, to, next);
    rh_bind(&m, next);
    emit_return(&m, rh_imm(1));
    rh_bind(&m, to);
    emit_return(&m, rh_imm(2));
    rh_bind(&m, elsewhere);
    emit_return(&m, rh_imm(3));
    unary_function *choose = (unary_function *)make_executable(&m, 0);
    assert(choose(0) == (is_jump ? 1 : 3) && choose(1) == (is_jump ? 1 : 2));
}

static void test_jump_table(rh_register index)
{
    enum {
        CASES = 9,
    };
    rh_masm m;
    rh_label cases[CASES];
    rh_masm_start(&m, fresh_arena());
    rh_label dispatch = rh_new_label(&m);
    rh_move(&m, RH_32, rh_reg(index), argument);
    rh_jump(&m, dispatch);
    for (int i = 0; i < CASES; i++)
        cases[i] = rh_new_label(&m);
    for (int i = 0; i < CASES; i++) {
        /* Some cases come before the table, and some after. */
        if (i == CASES / 2) {
            rh_bind(&m, dispatch);
            rh_jump_table(&m, index, cases, CASES);
        }
        rh_bind(&m, cases[i]);
        emit_return(&m, rh_imm(100 + i));
    }
    unary_function *choose = (unary_function *)make_executable(&m, 0);
    for (uint64_t i = 0; i < CASES; i++)
        assert(choose(i) == 100 + i);
}

static void assert_stack_is_aligned(const void *frame)
{
    assert((uintptr_t)frame % 16 == 0);
}

static uint64_t triple(uint64_t value)
{
    assert_stack_is_aligned(__builtin_frame_address(0));
    return 3 * value;
}

static void enter_frame(rh_masm *m, int32_t bytes)
{
    rh_masm_start(m, fresh_arena());
    rh_enter_frame(m, bytes);
    rh_patch_stack(m, rh_set_stack(m), 32);
}

static void pass_result_on(rh_masm *m)
{
    rh_move(m, RH_64, argument, rh_reg(RH_REG_RESULT_0));
}

static void test_every_kind_of_call(void)
{
    rh_masm m;
    enter_frame(&m, 16);
    rh_label local = rh_new_label(&m);
    rh_operand saved = rh_mem(RH_REG_FRAME, 8);
    rh_move(&m, RH_64, saved, rh_pointer(triple));
    rh_call(&m, rh_pointer(triple));
    pass_result_on(&m);
    rh_call(&m, saved);
    pass_result_on(&m);
    rh_move(&m, RH_64, site, saved);
    rh_call(&m, site);
    pass_result_on(&m);
    rh_call_label(&m, local);
    pass_result_on(&m);
    rh_call_helper(&m, 7);
    pass_result_on(&m);
    rh_leave_frame(&m, 16);
    rh_jump_to_helper(&m, 9);

    uint32_t helper = rh_code_offset(&m);
    rh_bind(&m, local);
    rh_jump_to(&m, rh_pointer(triple));
    assert(m.relocations.count == 2);
    assert(m.relocations.items[0].helper == 7 && m.relocations.items[1].helper == 9);
    assert(run(&m, helper, 1) == 729);
}

static uint64_t received[2];

static void receive_pair(void *runtime, uint64_t first, uint64_t second)
{
    (void)runtime;
    assert_stack_is_aligned(__builtin_frame_address(0));
    received[0] = first;
    received[1] = second;
}

/* The two words are given as stack slots, whose addresses change as words are pushed. */
static void test_pair_helper(rh_register_set also_kept)
{
    rh_masm m;
    enter_frame(&m, 0);
    rh_move(&m, RH_64, rh_mem(RH_REG_STACK, 0), rh_imm(INT64_MIN + 1));
    rh_move(&m, RH_64, rh_mem(RH_REG_STACK, 8), rh_imm(-2));
    rh_call_helper_with_pair(&m, 0, rh_mem(RH_REG_STACK, 0), rh_mem(RH_REG_STACK, 8));
    rh_move(&m, RH_64, site, rh_mem(RH_REG_STACK, 8));
    rh_compute(&m, RH_ADD, RH_64, site.reg, site, argument);
    rh_leave_frame(&m, 0);
    emit_return(&m, site);
    uint32_t helper = rh_code_offset(&m);
    rh_pair_helper(&m, receive_pair, RH_REGISTER_BIT(argument.reg) | also_kept);

    received[0] = 0;
    assert(run(&m, helper, 44) == 42);
    assert(received[0] == (uint64_t)INT64_MIN + 1 && received[1] == (uint64_t)-2);
}

static void test_unreachable_relocation(void)
{
    uint8_t code[RH_RELOCATION_SIZE] = {0};
    assert(!rh_relocate(code, 0, 0x1000, (uintptr_t)1 << 40));
    assert(!rh_relocate(code, 0, (uintptr_t)1 << 40, 0x1000));
}

static void expect_failure_to_finish(rh_masm *m, const char *reason)
{
    static rh_artifact artifact;
    if (!setjmp(m->arena->on_failure))
        rh_masm_finish(m, &artifact);
    assert(m->arena->failure && !strcmp(m->arena->failure, reason));
}

static void test_misused_labels(void)
{
    rh_masm m;
    rh_masm_start(&m, fresh_arena());
    rh_jump(&m, rh_new_label(&m));
    expect_failure_to_finish(&m, "a label was never bound");

    rh_masm_start(&m, fresh_arena());
    rh_label near = rh_new_near_label(&m);
    rh_branch(&m, RH_LESS, RH_32, argument, rh_imm(0), near);
    emit_traps(&m, 10000);
    rh_bind(&m, near);
    expect_failure_to_finish(&m, "a branch is out of range");
}

int main(void)
{
    for (unsigned gap = 0; gap < 300; gap++)
        test_loop_over_a_gap(gap);
    for (rh_register_set rest = RH_GENERAL_REGISTERS & ~RH_C_SAVED_REGISTERS; rest;
         rest &= rest - 1)
        test_jump_table(rh_first_register(rest));
    test_which_jumps_merge();
    for (int flag = 0; flag < 2; flag++) {
        test_float_branch_before_jump(RH_EQUAL, flag, true);
        test_float_branch_before_jump(RH_LESS, flag, false);
        test_float_branch_before_jump(RH_GREATER_EQUAL, flag, true);
        test_jump_before_after_others(flag);
    }
    test_every_kind_of_call();
    test_pair_helper(0);
    test_pair_helper(RH_REGISTER_BIT(RH_REG_SITE));
    test_pair_helper(RH_GENERAL_REGISTERS | RH_FLOAT_REGISTERS);
    test_unreachable_relocation();
    test_misused_labels();
    return 0;
}
