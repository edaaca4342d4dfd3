/* Every arm64 encoding, as Capstone reads it. Nothing is run, so this works on any processor. */
#include <inttypes.h>
#include <math.h>

#include "arch/tests/listing.h"

#define X(number) rh_reg(number)
#define D(number) rh_reg(RH_FIRST_FLOAT + (number))
#define SP RH_REG_STACK

enum {
    D1 = RH_FIRST_FLOAT + 1,
    D2,
    SKIPPED = 77,
};

static void test_constants(void)
{
    EXPECT(rh_move(m, RH_64, X(1), rh_imm(0)), "movz w1, #0");
    EXPECT(rh_move(m, RH_64, X(1), rh_imm(0x12340000)), "movz w1, #0x1234, lsl #16");
    EXPECT(rh_move(m, RH_32, X(1), rh_imm(-1)), "movn w1, #0");
    EXPECT(rh_move(m, RH_64, X(1), rh_imm(-1)), "movn x1, #0");
    EXPECT(rh_move(m, RH_64, X(1), rh_imm(-0x1235)), "movn x1, #0x1234");
    EXPECT(rh_move(m, RH_64, X(1), rh_imm(0x55555555)), "orr w1, wzr, #0x55555555");
    EXPECT(rh_move(m, RH_64, X(1), rh_imm(0xffffffff0)), "orr x1, xzr, #0xffffffff0");
    EXPECT(rh_move(m, RH_64, X(1), rh_imm(-0x123400000002)),
           "movn x1, #1; movk x1, #0xedcb, lsl #32");
    EXPECT(rh_move(m, RH_64, X(1), rh_imm(0x1111222233334444)),
           "movz x1, #0x4444; movk x1, #0x3333, lsl #16; movk x1, #0x2222, lsl #32; "
           "movk x1, #0x1111, lsl #48");
    for (int value = 1; value < 4096; value++) {
        EXPECT(rh_compute(m, RH_ADD, RH_32, 1, X(2), rh_imm(value)), "add w1, w2, #%d", value);
        EXPECT(rh_compute(m, RH_ADD, RH_64, 1, X(2), rh_imm(-4096 * value)),
               "sub x1, x2, #%d, lsl #12", value);
    }
    EXPECT(rh_compute(m, RH_ADD, RH_32, 1, X(2), rh_imm(4097)), "movz w17, #4097; add w1, w2, w17");
}

/* A logical immediate is a run of ones, rotated within a period and repeated. */
static void test_bit_patterns(unsigned period)
{
    for (unsigned length = 1; length < period; length++) {
        for (unsigned first = 0; first < period; first++) {
            uint64_t bits = 0;
            for (unsigned bit = 0; bit < 64; bit++)
                bits |= (uint64_t)((bit + period - first) % period < length) << bit;
            EXPECT(rh_compute(m, RH_XOR, RH_64, 1, X(2), rh_imm((int64_t)bits)),
                   "eor x1, x2, #%" PRIu64, bits);
            if (period <= 32)
                EXPECT(rh_compute(m, RH_AND, RH_32, 1, X(2), rh_imm((int32_t)bits)),
                       "and w1, w2, #%u", (uint32_t)bits);
        }
    }
}

static void test_registers(unsigned a, unsigned b)
{
    unsigned c = (a + b + 1) % 29;
    EXPECT(rh_compute(m, RH_SUBTRACT, RH_64, a, X(b), X(c)), "sub x%u, x%u, x%u", a, b, c);
    EXPECT(rh_move(m, RH_32, X(a), X(b)), "mov w%u, w%u", a, b);
    EXPECT(rh_move(m, RH_64, X(a), rh_indexed(b, c, 3, 0)), "ldr x%u, [x%u, x%u, lsl #3]", a, b, c);
    EXPECT(rh_move_value(m, rh_place_at(rh_mem(c, 16)), rh_place_in(a, b)),
           "stp x%u, x%u, [x%u, #16]", a, b, c);
    EXPECT(rh_float_compute(m, RH_ADD, D(a).reg, D(b), D(c)), "fadd d%u, d%u, d%u", a, b, c);
    EXPECT(rh_move_bits(m, D(a), X(b)), "fmov d%u, x%u", a, b);
    EXPECT(rh_move_bits(m, X(a), D(b)), "fmov x%u, d%u", a, b);
}

static void test_offsets(rh_width width, const char *suffix, char size)
{
    for (int offset = -256; offset < 4096 * (int)width; offset += offset < 256 ? 1 : (int)width) {
        const char *unscaled = offset < 0 || offset % width ? "ur" : "r";
        if (offset == 0)
            continue;
        EXPECT(rh_move(m, width, X(1), rh_mem(2, offset)), "ld%s%s %c1, [x2, #%d]", unscaled,
               suffix, size, offset);
        EXPECT(rh_move(m, width, rh_mem(SP, offset), X(1)), "st%s%s %c1, [sp, #%d]", unscaled,
               suffix, size, offset);
    }
    EXPECT(rh_move(m, width, X(1), rh_mem(2, 4096 * width)), "movz w15, #%d; ldr%s %c1, [x2, x15]",
           4096 * width, suffix, size);
    EXPECT(rh_move(m, width, rh_mem(2, -257), rh_imm(0)), "movn x15, #256; str%s %czr, [x2, x15]",
           suffix, size);
}

static void test_moves(void)
{
    EXPECT(rh_move(m, RH_64, X(1), X(1)), "%s", "");
    EXPECT(rh_move(m, RH_64, X(1), X(2)), "mov x1, x2");
    EXPECT(rh_move(m, RH_16, X(1), X(2)), "uxth w1, w2");
    EXPECT(rh_move(m, RH_8, X(1), X(2)), "uxtb w1, w2");
    EXPECT(rh_move(m, RH_64, X(1), X(SP)), "mov x1, sp");
    EXPECT(rh_move(m, RH_64, X(SP), rh_mem(1, 0)), "ldr x16, [x1]; mov sp, x16");
    EXPECT(rh_move(m, RH_64, rh_mem(1, 0), X(SP)), "mov x16, sp; str x16, [x1]");
    EXPECT(rh_move(m, RH_32, rh_mem(1, 0), rh_mem(2, 0)), "ldr w16, [x2]; str w16, [x1]");
    EXPECT(rh_move(m, RH_32, X(1), rh_indexed(2, 3, 3, 4)),
           "add x15, x2, x3, lsl #3; ldr w1, [x15, #4]");
    EXPECT(rh_move(m, RH_8, X(1), rh_indexed(2, 3, 0, -300)),
           "sub x15, x2, #300; add x15, x15, x3; ldrb w1, [x15]");
    EXPECT(rh_load_signed(m, RH_8, 1, rh_mem(2, -1)), "ldursb w1, [x2, #-1]");
    EXPECT(rh_load_signed(m, RH_8, 1, rh_mem(2, 1)), "ldrsb w1, [x2, #1]");
    EXPECT(rh_load_signed(m, RH_16, 1, rh_indexed(2, 3, 1, 0)), "ldrsh w1, [x2, x3, lsl #1]");
    EXPECT(rh_load_address(m, 1, rh_mem(2, 0)), "mov x1, x2");
    EXPECT(rh_load_address(m, 1, rh_indexed(SP, 3, 2, 0)), "add x1, sp, x3, lsl #2");
    EXPECT(rh_load_address(m, SP, rh_mem(29, 0x1010)), "movz w15, #0x1010; add sp, x29, x15");
    EXPECT(rh_prefetch(m, rh_mem(2, 56)), "prfm pldl1keep, [x2, #0x38]");
    EXPECT(rh_prefetch(m, rh_mem(2, -8)), "prfum pldl1keep, [x2, #-8]");
    EXPECT(rh_swap_bytes(m, 1, X(2)), "rev w1, w2");
}

static void test_values(void)
{
    const rh_place slot = rh_slot_place(1);
    for (int offset = -512; offset < 512; offset += 8) {
        if (offset != 0)
            EXPECT(rh_move_value(m, rh_place_in(1, 2), rh_place_at(rh_mem(1, offset))),
                   "ldp x1, x2, [x1, #%d]", offset);
    }
    EXPECT(rh_move_value(m, rh_place_in(1, 2), rh_slot_place(32)),
           "add x15, x29, #512; ldp x1, x2, [x15]");
    EXPECT(rh_move_value(m, slot, rh_place_at(rh_indexed(1, 2, 3, 8))),
           "add x15, x1, x2, lsl #3; ldp x16, x17, [x15, #8]; stp x16, x17, [x29, #16]");
    EXPECT(rh_move_value(m, slot, (rh_place){rh_imm(0), rh_imm(3)}),
           "movz w17, #3; stp xzr, x17, [x29, #16]");
    EXPECT(rh_move_value(m, slot, (rh_place){D(1), X(2)}),
           "str d1, [x29, #16]; str x2, [x29, #24]");
}

static void test_arithmetic(rh_width width, char r)
{
    static const char *const names[] = {
        [RH_ADD] = "add",        [RH_SUBTRACT] = "sub",    [RH_MULTIPLY] = "mul",
        [RH_AND] = "and",        [RH_OR] = "orr",          [RH_XOR] = "eor",
        [RH_SHIFT_LEFT] = "lsl", [RH_SHIFT_RIGHT] = "asr", [RH_SHIFT_RIGHT_UNSIGNED] = "lsr"};
    for (unsigned op = 0; op < RH_COUNT_OF(names); op++) {
        if (names[op])
            EXPECT(rh_compute(m, op, width, 1, X(2), X(3)), "%s %c1, %c2, %c3", names[op], r, r, r);
        for (unsigned count = 1; op >= RH_SHIFT_LEFT && count < 8 * width; count++)
            EXPECT(rh_compute(m, op, width, 1, X(2), rh_imm(count + 64)), "%s %c1, %c2, #%u",
                   names[op], r, r, count);
    }
    EXPECT(rh_compute(m, RH_OR, width, 1, rh_imm(6), X(2)), "orr %c1, %c2, #6", r, r);
    EXPECT(rh_compute(m, RH_SUBTRACT, width, 1, rh_imm(0), X(2)), "neg %c1, %c2", r, r);
}

static void test_other_arithmetic(void)
{
    const rh_operand count = rh_mem(2, -4);
    EXPECT(rh_compute(m, RH_AND, RH_32, 1, X(2), rh_imm(5)), "movz w17, #5; and w1, w2, w17");
    EXPECT(rh_compute(m, RH_AND, RH_32, 1, X(2), rh_imm(0)), "and w1, w2, wzr");
    EXPECT(rh_compute(m, RH_ADD, RH_64, SP, X(SP), rh_imm(16)), "add x16, sp, #16; mov sp, x16");
    EXPECT(rh_compute(m, RH_DIVIDE, RH_32, 1, X(2), X(3)), "sdiv w1, w2, w3");
    EXPECT(rh_compute(m, RH_REMAINDER, RH_32, 1, X(2), X(3)),
           "sdiv w15, w2, w3; msub w1, w15, w3, w2");
    EXPECT(rh_compute_checked(m, RH_ADD, 1, X(2), X(3), far), "adds w1, w2, w3; b.vs #8");
    EXPECT(rh_compute_checked(m, RH_ADD, 1, X(2), rh_imm(-1), far), "subs w1, w2, #1; b.vs #8");
    EXPECT(rh_compute_checked(m, RH_SUBTRACT, 1, X(2), X(3), far), "subs w1, w2, w3; b.vs #8");
    EXPECT(rh_compute_checked(m, RH_MULTIPLY, 1, X(2), X(3), far),
           "smull x16, w2, w3; mov w1, w16; cmp x16, w16, sxtw; b.ne #16");
    EXPECT(rh_update(m, RH_ADD, RH_32, count, 1),
           "ldur w16, [x2, #-4]; add w16, w16, #1; stur w16, [x2, #-4]");
    EXPECT(rh_count_down(m, count, 1, RH_GREATER, near),
           "ldur w16, [x2, #-4]; subs w16, w16, #1; stur w16, [x2, #-4]; b.gt #16");
}

static void test_comparisons(void)
{
    static const char *const codes[] = {"eq", "ne", "lt", "ge", "gt", "le",
                                        "lo", "hs", "hi", "ls", "eq", "ne"};
    for (unsigned c = RH_EQUAL; c <= RH_ANY_BITS; c++) {
        const char *name = c >= RH_NO_BITS ? "tst" : "cmp";
        EXPECT(rh_branch(m, c, RH_64, X(1), X(2), start), "%s x1, x2; b.%s #0", name, codes[c]);
        EXPECT(rh_set_if(m, c, RH_32, 3, X(1), rh_imm(6)), "%s w1, #6; cset w3, %s", name,
               codes[c]);
        EXPECT(rh_replace_if(m, c, 1, X(2)), "%s w1, w2; csel w1, w2, w1, %s", name, codes[c]);
    }
    EXPECT(rh_branch(m, RH_LESS, RH_32, rh_imm(-2), X(1), far), "cmn w1, #2; b.gt #8");
    EXPECT(rh_branch(m, RH_BELOW, RH_64, X(SP), X(1), far), "cmp sp, x1; b.lo #8");
    EXPECT(rh_branch(m, RH_LESS, RH_8, X(1), rh_imm(255), far),
           "sxtb w16, w1; cmn w16, #1; b.lt #12");
    EXPECT(rh_branch(m, RH_LESS, RH_16, rh_mem(1, 0), X(2), far),
           "ldrsh w16, [x1]; sxth w17, w2; cmp w16, w17; b.lt #16");
    EXPECT(rh_branch(m, RH_EQUAL, RH_64, X(1), rh_imm(0), far), "cbz x1, #4");
    EXPECT(rh_branch(m, RH_NOT_EQUAL, RH_32, X(1), rh_imm(0), start), "cbnz w1, #0");
    EXPECT(rh_branch(m, RH_GREATER_EQUAL, RH_32, X(1), rh_imm(0), near), "tbz w1, #31, #4");
    EXPECT(rh_branch(m, RH_LESS, RH_64, X(1), rh_imm(0), near), "tbnz x1, #63, #4");
    EXPECT(rh_branch(m, RH_LESS, RH_64, X(1), rh_imm(0), far), "cmp x1, #0; b.lt #8");
    for (unsigned bit = 0; bit < 64; bit++)
        EXPECT(rh_branch(m, RH_ANY_BITS, RH_64, X(1), rh_imm((int64_t)(1ull << bit)), near),
               "tbnz %c1, #%u, #4", bit < 32 ? 'w' : 'x', bit);
}

static void test_floats(void)
{
    static const char *const operations[] = {"fadd", "fsub", "fmul", "fdiv"};
    static const char *const functions[] = {"fneg", "fabs", "fsqrt", "frintm", "frintp"};
    static const char *const codes[][2] = {[RH_EQUAL] = {"ne", "eq"},
                                           [RH_LESS] = {"pl", "mi"},
                                           [RH_GREATER_EQUAL] = {"lt", "ge"},
                                           [RH_GREATER] = {"le", "gt"},
                                           [RH_LESS_EQUAL] = {"hi", "ls"}};
    for (unsigned op = RH_ADD; op <= RH_DIVIDE; op++)
        EXPECT(rh_float_compute(m, op, D1, D(2), rh_mem(3, 8)), "ldr d31, [x3, #8]; %s d1, d2, d31",
               operations[op]);
    for (unsigned f = RH_FLOAT_NEGATE; f <= RH_FLOAT_CEIL; f++)
        EXPECT(rh_float_apply(m, f, D1, D2), "%s d1, d2", functions[f]);
    for (unsigned c = RH_EQUAL; c <= RH_LESS_EQUAL; c++) {
        for (int outcome = 0; codes[c][0] && outcome < 2; outcome++)
            EXPECT(rh_float_branch(m, c, outcome, D1, D(2), far), "fcmp d1, d2; b.%s #8",
                   codes[c][outcome]);
    }
    EXPECT(rh_float_branch(m, RH_EQUAL, true, D1, rh_imm(0), far), "fcmp d1, #0.0; b.eq #8");
    EXPECT(rh_float_apply(m, RH_FLOAT_ROUND_TO_SINGLE, D1, D2), "fcvt s1, d2; fcvt d1, s1");
    EXPECT(rh_float_from_int(m, RH_64, D1, X(2)), "scvtf d1, x2");
    EXPECT(rh_float_truncate(m, 3, D1, far),
           "fcvtzs x3, d1; cmp x3, #1; ccmn x3, #1, #1, vc; b.vs #20; mov w3, w3");
    EXPECT(rh_float_to_int(m, 3, D1, far), "fcvtzs w3, d1; scvtf d30, w3; fcmp d1, d30; b.ne #16");
    EXPECT(rh_load_single(m, D1, rh_indexed(2, 3, 2, 0)), "ldr s1, [x2, x3, lsl #2]; fcvt d1, s1");
    EXPECT(rh_store_single(m, rh_mem(2, -4), D1), "fcvt s30, d1; stur s30, [x2, #-4]");
    EXPECT(rh_move_bits(m, D(1), D(2)), "fmov d1, d2");
    EXPECT(rh_move_bits(m, D(1), rh_imm(0)), "movi d1, #0");
    EXPECT(rh_move_bits(m, D(1), double_constant(32)), "movz x16, #0x4040, lsl #48; fmov d1, x16");
    for (int i = 0; i < 256; i++) {
        double number = ldexp(i & 128 ? -16 - i % 16 : 16 + i % 16, i / 16 % 8 - 7);
        EXPECT(rh_move_bits(m, D(1), double_constant(number)), "fmov d1, #%.8f", number);
    }
}

static void test_control(void)
{
    const rh_register_set kept = 1u << 3 | 1u << 4 | 1u << 19 | UINT64_C(3) << D1;
    EXPECT(rh_jump(m, far), "b #4");
    EXPECT((rh_trap(m), rh_align_loop(m), rh_call_label(m, start)), "brk #0; nop; nop; nop; bl #0");
    EXPECT(rh_jump_to(m, X(20)), "mov x16, x20; br x16");
    EXPECT(rh_call(m, X(20)), "blr x20");
    EXPECT(rh_call(m, rh_mem(9, 0)), "ldr x16, [x9]; blr x16");
    EXPECT((rh_return(m), rh_jump_to_helper(m, 1)), "ret; b #0");
    EXPECT(rh_call_helper_with_pair(m, 1, X(1), rh_imm(-1)),
           "movn x17, #0; stp x1, x17, [sp, #-16]!; bl #0");
    EXPECT(rh_jump_table(m, 1, (rh_label[]){start, far}, 2),
           "adr x16, #12; add x16, x16, x1, lsl #2; br x16; b #0; b #20");
    EXPECT(rh_enter_frame(m, 32), "stp x29, x30, [sp, #-16]!; sub x29, sp, #32");
    EXPECT(rh_leave_frame(m, 32), "add sp, x29, #32; ldp x29, x30, [sp], #16");
    EXPECT(rh_patch_stack(m, rh_set_stack(m), 48), "nop; sub sp, x29, #48");
    EXPECT(rh_patch_stack(m, rh_set_stack(m), 0xabcde0),
           "sub x16, x29, #0xabc, lsl #12; sub sp, x16, #0xde0");
    EXPECT(rh_pair_helper(m, (void *)64, kept),
           "stp x29, x30, [sp, #-16]!; mov x29, sp; sub sp, sp, #32; stp x3, x4, [sp]; "
           "stp d1, d2, [sp, #16]; mov x0, x28; ldp x1, x2, [x29, #16]; movz w16, #64; blr x16; "
           "ldp x3, x4, [sp]; ldp d1, d2, [sp, #16]; mov sp, x29; ldp x29, x30, [sp], #16; "
           "add sp, sp, #16; ret");
    EXPECT((m->frame_shift = 32, rh_enter_frame(m, 32), rh_patch_stack(m, rh_set_stack(m), 16),
            rh_move(m, RH_64, rh_reg(0), rh_mem(RH_REG_FRAME, 8)),
            rh_move(m, RH_64, rh_reg(0), rh_reg(RH_REG_FRAME)), rh_leave_frame(m, 32)),
           "stp x29, x30, [sp, #-16]!; mov x29, sp; nop; sub sp, x29, #48; ldur x0, [x29, #-24]; "
           "sub x0, x29, #32; mov sp, x29; ldp x29, x30, [sp], #16");
}

static void expect_instruction(uint32_t offset, const char *format, uint32_t target)
{
    char actual[LISTING_SIZE];
    char expected[LISTING_SIZE];
    disassemble(m->code.items + offset, 4, actual);
    snprintf(expected, sizeof(expected), format, target - offset);
    assert(says_the_same(actual, expected));
}

/* The label is 2 MiB away, so the branch goes by way of the first island. */
static void test_veneer(void)
{
    const uint32_t island = (1 << 19) - 64;
    rh_artifact artifact;
    begin_listing();
    rh_branch(m, RH_EQUAL, RH_64, X(1), rh_imm(0), far);
    while (m->code.count < 2 << 20)
        rh_trap(m);
    rh_bind(m, far);
    rh_masm_finish(m, &artifact);
    expect_instruction(0, "cbz x1, #%u", island + 4);
    expect_instruction(island, "b #%u", island + 8);
    expect_instruction(island + 4, "b #%u", artifact.code_size);
}

static void expect_refused_frame(int32_t bytes, const char *reason)
{
    begin_listing();
    if (!setjmp(m->arena->on_failure))
        rh_patch_stack(m, rh_set_stack(m), bytes);
    assert(m->arena->failure && !strcmp(m->arena->failure, reason));
}

int main(void)
{
    if (CS_API_MAJOR != 4) {
        puts("The listings have Capstone 4's names for aliases, and this is another version.");
        return SKIPPED;
    }
    /* Later versions call it CS_ARCH_AARCH64. */
    open_disassembler(CS_ARCH_ARM + 1, CS_MODE_LITTLE_ENDIAN);
    test_constants();
    for (unsigned period = 2; period <= 64; period *= 2)
        test_bit_patterns(period);
    for (unsigned pair = 0; pair < 31 * 31; pair++)
        test_registers(pair / 31, pair % 31);
    test_offsets(RH_8, "b", 'w');
    test_offsets(RH_16, "h", 'w');
    test_offsets(RH_32, "", 'w');
    test_offsets(RH_64, "", 'x');
    test_moves();
    test_values();
    test_arithmetic(RH_32, 'w');
    test_arithmetic(RH_64, 'x');
    test_other_arithmetic();
    test_comparisons();
    test_floats();
    test_control();
    test_veneer();
    expect_refused_frame(8, "a frame would misalign the stack");
    expect_refused_frame(1 << 24, "a frame is larger than 16 MiB");
    return close_disassembler();
}
