/* Code and frames that are larger than a short branch or a small offset can span. */
#include "arch/frame.h"
#include "arch/tests/executable.h"
#include "arch/tests/start.h"

enum {
    MEBIBYTE = 1 << 20,
};

typedef uint64_t unary_function(uint64_t);

static const rh_operand argument = {RH_OPERAND_REGISTER, RH_REG_ARGUMENT_0, RH_NO_REGISTER, 0, 0};
static const rh_operand total = {RH_OPERAND_REGISTER, RH_REG_SITE, RH_NO_REGISTER, 0, 0};

static void add_to_total(rh_masm *m, int64_t amount)
{
    rh_compute(m, RH_ADD, RH_64, total.reg, total, rh_imm(amount));
}

static void return_total(rh_masm *m)
{
    rh_move(m, RH_64, rh_reg(RH_REG_RESULT_0), total);
    rh_return(m);
}

static void skip_to_offset(rh_masm *m, uint32_t offset)
{
    rh_label over = rh_new_label(m);
    rh_jump(m, over);
    while (m->code.count < offset)
        rh_trap(m);
    rh_bind(m, over);
}

/* Conditional branches go forwards, backwards, into the cold section and out of it. */
static void test_loop(uint32_t hot_size, uint32_t cold_size)
{
    rh_masm m;
    start_large_code(&m);
    rh_label header = rh_new_label(&m);
    rh_label is_odd = rh_new_label(&m);
    rh_label latch = rh_new_label(&m);
    rh_label replaced = rh_new_label(&m);
    rh_label done = rh_new_label(&m);
    rh_move(&m, RH_64, total, rh_imm(0));
    rh_bind(&m, header);
    rh_branch(&m, RH_EQUAL, RH_64, argument, rh_imm(0), replaced);
    rh_bind(&m, replaced);
    rh_branch(&m, RH_ANY_BITS, RH_64, argument, rh_imm(1), is_odd);
    add_to_total(&m, 1);
    skip_to_offset(&m, hot_size);
    rh_bind(&m, latch);
    rh_compute(&m, RH_SUBTRACT, RH_64, argument.reg, argument, rh_imm(1));
    rh_branch(&m, RH_GREATER_EQUAL, RH_64, argument, rh_imm(0), header);
    rh_trap(&m);

    rh_set_cold(&m, true);
    skip_to_offset(&m, cold_size);
    rh_bind(&m, is_odd);
    add_to_total(&m, 100);
    rh_branch(&m, RH_NOT_EQUAL, RH_64, total, rh_imm(0), latch);
    rh_trap(&m);
    rh_bind(&m, done);
    return_total(&m);
    rh_redirect(&m, replaced, done);
    assert(((unary_function *)make_executable(&m, 0))(5) == 302);
}

/* Half of the code is branches, near and far, so wherever an island falls it parts some from their
 * labels. Each step adds one, until the step whose number is the argument. */
static void test_dense_branches(uint32_t padding)
{
    rh_masm m;
    start_large_code(&m);
    rh_label done = rh_new_label(&m);
    uint64_t steps = 0;
    rh_move(&m, RH_64, total, rh_imm(0));
    skip_to_offset(&m, 16 + padding);
    for (; m.code.count < 3 * MEBIBYTE / 2; steps++) {
        rh_label is_positive = rh_new_near_label(&m);
        rh_branch(&m, RH_EQUAL, RH_64, total, argument, done);
        rh_branch(&m, RH_GREATER_EQUAL, RH_64, total, rh_imm(0), is_positive);
        rh_trap(&m);
        rh_bind(&m, is_positive);
        add_to_total(&m, 1);
    }
    rh_bind(&m, done);
    return_total(&m);
    unary_function *count_to = (unary_function *)make_executable(&m, 0);
    for (uint64_t stop = 0; stop < steps; stop = 2 * stop + 1)
        assert(count_to(stop) == stop);
}

static void test_jump_table(uint32_t offset, uint32_t count)
{
    rh_masm m;
    start_large_code(&m);
    rh_label *labels = RH_NEW(m.arena, rh_label, count);
    rh_label ends[] = {rh_new_label(&m), rh_new_label(&m), rh_new_label(&m)};
    for (uint32_t i = 0; i < count; i++)
        labels[i] = ends[i % 2];
    rh_branch(&m, RH_ABOVE_EQUAL, RH_64, argument, rh_imm(count), ends[2]);
    skip_to_offset(&m, offset);
    rh_jump_table(&m, argument.reg, labels, count);
    for (int i = 0; i < 3; i++) {
        rh_bind(&m, ends[i]);
        rh_move(&m, RH_64, total, rh_imm(i));
        return_total(&m);
    }
    unary_function *choose = (unary_function *)make_executable(&m, 0);
    assert(choose(0) == 0 && choose(count - 1) == (count - 1) % 2 && choose(count) == 2);
}

static uint64_t twice(uint64_t value)
{
    assert((uintptr_t)__builtin_frame_address(0) % 16 == 0);
    return 2 * value;
}

/* A value passes through both ends of the slots and the bottom of the private space. */
static void test_frame(int32_t bytes)
{
    rh_masm m;
    start_large_code(&m);
    rh_place last_slot = rh_slot_place((uint32_t)bytes / RH_VALUE_SIZE - 1);
    rh_enter_frame(&m, bytes);
    rh_patch_stack(&m, rh_set_stack(&m), bytes);
    rh_move_value(&m, last_slot, (rh_place){argument, rh_imm(7)});
    rh_move_value(&m, rh_place_at(rh_frame_field(-bytes)), last_slot);
    rh_move(&m, RH_64, argument, rh_mem(RH_REG_STACK, 0));
    rh_call(&m, rh_pointer(twice));
    rh_compute(&m, RH_ADD, RH_64, total.reg, rh_reg(RH_REG_RESULT_0), last_slot.tag);
    rh_leave_frame(&m, bytes);
    return_total(&m);
    assert(((unary_function *)make_executable(&m, 0))(10) == 27);
}

int main(void)
{
    static const uint32_t sizes[] = {64, MEBIBYTE / 2 - 64, MEBIBYTE - 32, 3 * MEBIBYTE};
    for (size_t i = 0; i < RH_COUNT_OF(sizes); i++) {
        for (size_t n = 0; n < RH_COUNT_OF(sizes); n++)
            test_loop(sizes[i], sizes[n]);
    }
    for (uint32_t padding = 0; padding < 20; padding += 4)
        test_dense_branches(padding);
    test_jump_table(MEBIBYTE / 2 - 200, 100);
    test_jump_table(64, MEBIBYTE / 3);
    for (int32_t bytes = 16; bytes <= MEBIBYTE; bytes *= 2) {
        test_frame(bytes);
        test_frame(bytes + 16);
    }
    return 0;
}
