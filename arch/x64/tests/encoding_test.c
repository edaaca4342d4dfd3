/* Every x86-64 encoding, as Capstone reads it. */
#include "arch/tests/listing.h"
#include "arch/x64/encode.h"

#define R(name) rh_reg(RH_X64_##name)
#define XMM(number) rh_reg(RH_FIRST_FLOAT + (number))

enum {
    RAX = RH_X64_RAX,
    RCX = RH_X64_RCX,
    RBX = RH_X64_RBX,
    RSI = RH_X64_RSI,
    XMM1 = RH_FIRST_FLOAT + 1,
    XMM2,
};

static const rh_operand at_rbx = {RH_OPERAND_MEMORY, RBX, RH_NO_REGISTER, 0, 0};

static const char *name_of(unsigned reg, rh_width width)
{
    static const char *const names[][16] = {
        {"al", "cl", "dl", "bl", "spl", "bpl", "sil", "dil", "r8b", "r9b", "r10b", "r11b", "r12b",
         "r13b", "r14b", "r15b"},
        {"ax", "cx", "dx", "bx", "sp", "bp", "si", "di", "r8w", "r9w", "r10w", "r11w", "r12w",
         "r13w", "r14w", "r15w"},
        {"eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi", "r8d", "r9d", "r10d", "r11d",
         "r12d", "r13d", "r14d", "r15d"},
        {"rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12",
         "r13", "r14", "r15"}};
    return names[__builtin_ctz(width)][reg];
}

static const char *size_of(rh_width width)
{
    static const char *const names[] = {"byte ptr", "word ptr", "dword ptr", "qword ptr"};
    return names[__builtin_ctz(width)];
}

static void test_address(rh_width width, rh_operand memory)
{
    static const char *const scales[] = {"", "*2", "*4", "*8"};
    char address[64];
    char *end = address + sprintf(address, "%s", name_of(memory.reg, RH_64));
    if (memory.index != RH_NO_REGISTER)
        end += sprintf(end, " + %s%s", name_of(memory.index, RH_64), scales[memory.shift]);
    if (memory.value)
        sprintf(end, " %c %lld", memory.value < 0 ? '-' : '+', llabs(memory.value));
    unsigned reg = listings_checked % 16;
    EXPECT(rh_move(m, width, memory, rh_reg(reg)), "mov %s [%s], %s", size_of(width), address,
           name_of(reg, width));
}

static void test_registers(rh_width width, unsigned a, unsigned b)
{
    static const int32_t offsets[] = {0, 1, 127, 128, -128, -129, INT32_MAX, -INT32_MAX};
    for (size_t i = 0; i < RH_COUNT_OF(offsets); i++) {
        test_address(width, rh_mem(a, offsets[i]));
        for (unsigned shift = 0; b != RH_X64_RSP && shift < 4; shift++)
            test_address(width, rh_indexed(a, b, shift, offsets[i]));
    }
    EXPECT(rh_branch(m, RH_EQUAL, width, rh_reg(a), rh_reg(b), start), "cmp %s, %s; je 0",
           name_of(a, width), name_of(b, width));
    if (width < RH_32)
        EXPECT(rh_move(m, width, rh_reg(a), rh_reg(b)), "movzx %s, %s", name_of(a, RH_32),
               name_of(b, width));
    else if (a != b)
        EXPECT(rh_move(m, width, rh_reg(a), rh_reg(b)), "mov %s, %s", name_of(a, width),
               name_of(b, width));
    EXPECT(rh_move(m, RH_64, rh_reg(a), rh_imm(INT64_MAX)), "movabs %s, 0x7fffffffffffffff",
           name_of(a, RH_64));
    EXPECT(rh_float_compute(m, RH_DIVIDE, XMM(a).reg, XMM(a), XMM(b)), "divsd xmm%u, xmm%u", a, b);
    EXPECT(rh_move_bits(m, XMM(a), rh_reg(b)), "movq xmm%u, %s", a, name_of(b, RH_64));
    EXPECT(rh_move_bits(m, rh_reg(a), XMM(b)), "movq %s, xmm%u", name_of(a, RH_64), b);
}

static void test_width(rh_width width)
{
    const char *size = size_of(width);
    const char *rsi = name_of(RSI, width);
    const int large = width == RH_8 ? 100 : 1000;
    for (unsigned pair = 0; pair < 16 * 16; pair++)
        test_registers(width, pair / 16, pair % 16);
    EXPECT(rh_move(m, width, R(RSI), at_rbx), "%s %s, %s [rbx]", width < RH_32 ? "movzx" : "mov",
           width < RH_32 ? "esi" : rsi, size);
    EXPECT(rh_move(m, width, at_rbx, rh_imm(large)), "mov %s [rbx], %d", size, large);
    EXPECT(rh_update(m, RH_ADD, width, at_rbx, 1), "add %s [rbx], 1", size);
    EXPECT(rh_update(m, RH_OR, width, at_rbx, large), "or %s [rbx], %d", size, large);
    EXPECT(rh_branch(m, RH_LESS, width, R(RSI), at_rbx, start), "cmp %s, %s [rbx]; jl 0", rsi,
           size);
    EXPECT(rh_branch(m, RH_LESS, width, rh_imm(large), R(RSI), start), "cmp %s, %d; jg 0", rsi,
           large);
    EXPECT(rh_branch(m, RH_LESS, width, R(RSI), rh_imm(0), start), "test %s, %s; jl 0", rsi, rsi);
    EXPECT(rh_branch(m, RH_NO_BITS, width, at_rbx, rh_imm(large), start), "test %s [rbx], %d; je 0",
           size, large);
    EXPECT(rh_branch(m, RH_ANY_BITS, width, R(RSI), at_rbx, start), "test %s [rbx], %s; jne 0",
           size, rsi);
}

static void test_moves(void)
{
    EXPECT(rh_move(m, RH_64, R(R9), rh_imm(0)), "xor r9d, r9d");
    EXPECT(rh_move(m, RH_64, R(R9), rh_imm(UINT32_MAX)), "mov r9d, 0xffffffff");
    EXPECT(rh_move(m, RH_64, R(R9), rh_imm(-2)), "mov r9, -2");
    EXPECT(rh_move(m, RH_64, at_rbx, rh_imm(1ll << 32)),
           "movabs r11, 0x100000000; mov qword ptr [rbx], r11");
    EXPECT(rh_move_value(m, rh_place_in(RBX, RAX), rh_place_at(at_rbx)),
           "mov rax, qword ptr [rbx + 8]; mov rbx, qword ptr [rbx]");
    EXPECT(rh_load_signed(m, RH_8, RSI, at_rbx), "movsx esi, byte ptr [rbx]");
    EXPECT(rh_load_signed(m, RH_16, RSI, at_rbx), "movsx esi, word ptr [rbx]");
    EXPECT(rh_load_address(m, RSI, at_rbx), "mov rsi, rbx");
    EXPECT(rh_load_address(m, RSI, rh_indexed(RBX, RAX, 2, 8)), "lea rsi, [rbx + rax*4 + 8]");
    EXPECT(rh_prefetch(m, at_rbx), "prefetcht0 byte ptr [rbx]");
    EXPECT(rh_swap_bytes(m, RSI, R(RSI)), "bswap esi");
    EXPECT(rh_swap_bytes(m, RH_X64_R9, at_rbx), "mov r9d, dword ptr [rbx]; bswap r9d");
}

static void test_arithmetic(rh_width width)
{
    static const char *const names[] = {
        [RH_ADD] = "add",         [RH_SUBTRACT] = "sub",
        [RH_AND] = "and",         [RH_OR] = "or",
        [RH_XOR] = "xor",         [RH_SHIFT_LEFT] = "shl",
        [RH_SHIFT_RIGHT] = "sar", [RH_SHIFT_RIGHT_UNSIGNED] = "shr"};
    const char *rsi = name_of(RSI, width);
    const char *rax = name_of(RAX, width);
    const char *r11 = name_of(RH_X64_R11, width);
    for (unsigned op = 0; op < RH_COUNT_OF(names); op++) {
        if (!names[op])
            continue;
        EXPECT(rh_compute(m, op, width, RSI, R(RSI), rh_imm(5)), "%s %s, 5", names[op], rsi);
        if (op >= RH_SHIFT_LEFT) {
            if (rh_x64_shifts_by_any_register())
                EXPECT(rh_compute(m, op, width, RSI, R(RAX), R(RCX)), "%sx %s, %s, %s", names[op],
                       rsi, rax, name_of(RCX, width));
            else
                EXPECT(rh_compute(m, op, width, RSI, R(RAX), R(RCX)),
                       "mov %s, %s; %s %s, cl; mov %s, %s", r11, rax, names[op], r11, rsi, r11);
            continue;
        }
        EXPECT(rh_compute(m, op, width, RSI, R(RSI), R(RAX)), "%s %s, %s", names[op], rsi, rax);
        EXPECT(rh_compute(m, op, width, RSI, R(RSI), rh_imm(500)), "%s %s, 500", names[op], rsi);
        EXPECT(rh_compute(m, op, width, RSI, R(RAX), at_rbx), "mov %s, %s; %s %s, %s [rbx]", rsi,
               rax, names[op], rsi, size_of(width));
    }
    EXPECT(rh_compute(m, RH_ADD, width, RSI, R(RAX), R(RBX)), "lea %s, [rax + rbx]", rsi);
    EXPECT(rh_compute(m, RH_ADD, width, RSI, R(RAX), rh_imm(-5)), "lea %s, [rax - 5]", rsi);
    EXPECT(rh_compute(m, RH_MULTIPLY, width, RSI, R(RAX), R(RSI)), "imul %s, %s", rsi, rax);
    EXPECT(rh_compute(m, RH_MULTIPLY, width, RSI, rh_imm(3), rh_imm(5)),
           "mov r11d, 5; imul %s, %s, 3", rsi, r11);
}

static void test_other_arithmetic(void)
{
    EXPECT(rh_compute(m, RH_SUBTRACT, RH_32, RSI, R(RAX), R(RSI)),
           "mov r11d, esi; mov esi, eax; sub esi, r11d");
    EXPECT(rh_compute(m, RH_SHIFT_LEFT, RH_32, RSI, R(RAX), at_rbx),
           "mov r11d, eax; mov qword ptr [rsp - 8], rcx; mov ecx, dword ptr [rbx]; shl r11d, cl; "
           "mov rcx, qword ptr [rsp - 8]; mov esi, r11d");
    EXPECT(rh_x64_shift_by_register(m, RH_SHIFT_LEFT, RH_32, RSI, RAX, RBX), "shlx esi, eax, ebx");
    EXPECT(rh_x64_shift_by_register(m, RH_SHIFT_RIGHT, RH_64, RH_X64_R9, RAX, RH_X64_R12),
           "sarx r9, rax, r12");
    EXPECT(rh_x64_shift_by_register(m, RH_SHIFT_RIGHT_UNSIGNED, RH_32, RAX, RH_X64_R13, RSI),
           "shrx eax, r13d, esi");
    EXPECT(rh_compute(m, RH_REMAINDER, RH_32, RAX, R(RSI), R(RBX)),
           "mov r11d, ebx; mov qword ptr [rsp - 16], rdx; mov eax, esi; cdq; idiv r11d; "
           "mov eax, edx; mov rdx, qword ptr [rsp - 16]");
    EXPECT(rh_compute_checked(m, RH_ADD, RSI, R(RSI), R(RAX), far), "add esi, eax; jo 8");
    EXPECT(rh_count_down(m, at_rbx, 1, RH_GREATER, near), "sub dword ptr [rbx], 1; jg 5");
}

static void test_comparisons(void)
{
    static const char *const codes[] = {"e", "ne", "l", "ge", "g", "le",
                                        "b", "ae", "a", "be", "e", "ne"};
    for (unsigned c = RH_EQUAL; c <= RH_ANY_BITS; c++) {
        const char *name = c >= RH_NO_BITS ? "test" : "cmp";
        EXPECT(rh_branch(m, c, RH_32, R(RAX), R(RBX), near), "%s eax, ebx; j%s 4", name, codes[c]);
        EXPECT(rh_branch(m, c, RH_32, R(RAX), R(RBX), far), "%s eax, ebx; j%s 8", name, codes[c]);
        EXPECT(rh_set_if(m, c, RH_32, RSI, R(RAX), R(RBX)),
               "%s eax, ebx; set%s sil; movzx esi, sil", name, codes[c]);
        EXPECT(rh_replace_if(m, c, RSI, rh_imm(5)), "mov r11d, 5; %s esi, r11d; cmov%s esi, r11d",
               name, codes[c]);
    }
    EXPECT(rh_branch(m, RH_EQUAL, RH_32, at_rbx, at_rbx, start),
           "mov r11d, dword ptr [rbx]; cmp r11d, dword ptr [rbx]; je 0");
    EXPECT(rh_branch(m, RH_EQUAL, RH_64, rh_imm(1), rh_imm(1ll << 32), start),
           "mov qword ptr [rsp - 8], 1; movabs r11, 0x100000000; cmp qword ptr [rsp - 8], r11; "
           "je 0");
}

static void test_float_arithmetic(void)
{
    static const char *const names[] = {"addsd", "subsd", "mulsd", "divsd"};
    for (unsigned op = RH_ADD; op <= RH_DIVIDE; op++)
        EXPECT(rh_float_compute(m, op, XMM1, XMM(2), at_rbx),
               "movaps xmm1, xmm2; %s xmm1, qword ptr [rbx]", names[op]);
    EXPECT(rh_float_compute(m, RH_ADD, XMM1, rh_imm(0), XMM(1)),
           "xorps xmm15, xmm15; addsd xmm1, xmm15");
    EXPECT(rh_float_apply(m, RH_FLOAT_NEGATE, XMM1, XMM1),
           "movabs r11, 0x8000000000000000; movq xmm15, r11; xorps xmm1, xmm15");
    EXPECT(rh_float_apply(m, RH_FLOAT_ABS, XMM1, XMM1),
           "movabs r11, 0x7fffffffffffffff; movq xmm15, r11; andps xmm1, xmm15");
    EXPECT(rh_float_apply(m, RH_FLOAT_SQRT, XMM1, XMM1), "sqrtsd xmm1, xmm1");
    EXPECT(rh_float_apply(m, RH_FLOAT_FLOOR, XMM1, XMM1), "roundsd xmm1, xmm1, 9");
    EXPECT(rh_float_apply(m, RH_FLOAT_CEIL, XMM1, XMM1), "roundsd xmm1, xmm1, 10");
    EXPECT(rh_float_apply(m, RH_FLOAT_ROUND_TO_SINGLE, XMM1, XMM1),
           "cvtsd2ss xmm1, xmm1; cvtss2sd xmm1, xmm1");
    EXPECT(rh_float_branch(m, RH_EQUAL, true, XMM1, XMM(2), start),
           "ucomisd xmm1, xmm2; jp 8; je 0");
    EXPECT(rh_float_branch(m, RH_GREATER, true, XMM1, at_rbx, start),
           "ucomisd xmm1, qword ptr [rbx]; ja 0");
    EXPECT(rh_float_branch(m, RH_LESS, false, XMM1, XMM(2), start), "ucomisd xmm2, xmm1; jbe 0");
    EXPECT(rh_float_branch(m, RH_GREATER_EQUAL, true, XMM1, XMM(2), start),
           "ucomisd xmm1, xmm2; jae 0");
    EXPECT(rh_float_branch(m, RH_LESS_EQUAL, false, XMM1, at_rbx, start),
           "movsd xmm15, qword ptr [rbx]; ucomisd xmm15, xmm1; jb 0");
}

static void test_float_conversions(void)
{
    EXPECT(rh_move_bits(m, at_rbx, XMM(9)), "movsd qword ptr [rbx], xmm9");
    EXPECT(rh_float_from_int(m, RH_64, XMM1, rh_imm(5)),
           "mov r11d, 5; xorps xmm1, xmm1; cvtsi2sd xmm1, r11");
    EXPECT(rh_float_truncate(m, RSI, XMM1, start),
           "cvttsd2si rsi, xmm1; cmp rsi, 1; jo 0; mov esi, esi");
    EXPECT(rh_float_to_int(m, RSI, XMM1, start),
           "cvttsd2si esi, xmm1; xorps xmm15, xmm15; cvtsi2sd xmm15, esi; ucomisd xmm1, xmm15; "
           "jp 0; jne 0");
    EXPECT(rh_load_single(m, XMM1, at_rbx), "xorps xmm1, xmm1; cvtss2sd xmm1, dword ptr [rbx]");
    EXPECT(rh_store_single(m, at_rbx, XMM1),
           "xorps xmm15, xmm15; cvtsd2ss xmm15, xmm1; movss dword ptr [rbx], xmm15");
}

static void test_padding(unsigned length)
{
    char text[LISTING_SIZE];
    begin_listing();
    while (m->code.count < 16 - length)
        rh_trap(m);
    rh_align_loop(m);
    assert(m->code.count == 16);
    disassemble(m->code.items + 16 - length, length, text);
    const char *second = strchr(text, ';');
    assert(!strncmp(text, "nop", 3) && !strchr(text, '?'));
    assert(length > 8 ? second && !strncmp(second, "; nop", 5) : !second);
}

static void test_jump_table(void)
{
    enum {
        TABLE = 20,
    };
    char text[LISTING_SIZE];
    int32_t entries[2];
    begin_listing();
    rh_jump_table(m, RSI, (rh_label[]){start, far}, 2);
    finish_listing(text);
    disassemble(m->code.items, TABLE, text);
    assert(says_the_same(text, "lea r11, [rip + 13]; lea r11, [r11 + rsi*4]; "
                               "movsxd rsi, dword ptr [r11]; add rsi, r11; jmp rsi; int3"));
    memcpy(entries, m->code.items + TABLE, sizeof(entries));
    assert(entries[0] == -TABLE && entries[1] == 4);
}

static void test_control(void)
{
    const rh_register_set kept = 1u << RAX | 1u << RBX | UINT64_C(1) << XMM1;
    EXPECT(rh_jump(m, near), "jmp 2");
    EXPECT(rh_jump(m, far), "jmp 5");
    EXPECT((rh_trap(m), rh_call_label(m, start)), "int3; call 0");
    EXPECT(rh_jump_to(m, at_rbx), "jmp qword ptr [rbx]");
    EXPECT(rh_call(m, at_rbx), "call qword ptr [rbx]");
    EXPECT((rh_return(m), rh_jump_to_helper(m, 1)), "ret; jmp 0");
    EXPECT(rh_call_helper_with_pair(m, 1, R(R9), rh_imm(-1)), "push -1; push r9; call 0");
    EXPECT(rh_call_helper_with_pair(m, 1, rh_mem(RH_REG_STACK, 0), rh_imm(500)),
           "mov r11d, 500; push r11; push qword ptr [rsp + 8]; call 0");
    EXPECT(rh_enter_frame(m, 32), "push rbp; lea rbp, [rsp - 32]");
    EXPECT(rh_leave_frame(m, 32), "lea rsp, [rbp + 32]; pop rbp");
    EXPECT(rh_patch_stack(m, rh_set_stack(m), 48), "lea rsp, [rbp - 48]");
    EXPECT(rh_pair_helper(m, (void *)64, kept),
           "push rbp; mov rbp, rsp; lea rsp, [rsp - 16]; mov qword ptr [rsp], rax; "
           "movsd qword ptr [rsp + 8], xmm1; mov rdi, r15; mov rsi, qword ptr [rbp + 16]; "
           "mov rdx, qword ptr [rbp + 24]; mov r11d, 64; call r11; mov rax, qword ptr [rsp]; "
           "movsd xmm1, qword ptr [rsp + 8]; mov rsp, rbp; pop rbp; ret 16");
    EXPECT((m->frame_shift = 32, rh_enter_frame(m, 32), rh_patch_stack(m, rh_set_stack(m), 16),
            rh_move(m, RH_64, R(RAX), rh_mem(RH_REG_FRAME, 8)),
            rh_move(m, RH_64, R(RAX), rh_reg(RH_REG_FRAME)), rh_leave_frame(m, 32)),
           "push rbp; mov rbp, rsp; lea rsp, [rbp - 48]; mov rax, qword ptr [rbp - 24]; "
           "lea rax, [rbp - 32]; lea rsp, [rbp]; pop rbp");
    for (unsigned length = 1; length < 16; length++)
        test_padding(length);
    test_jump_table();
}

int main(void)
{
    open_disassembler(CS_ARCH_X86, CS_MODE_64);
    for (rh_width width = RH_8; width <= RH_64; width *= 2)
        test_width(width);
    test_moves();
    test_arithmetic(RH_32);
    test_arithmetic(RH_64);
    test_other_arithmetic();
    test_comparisons();
    test_float_arithmetic();
    test_float_conversions();
    test_control();
    return close_disassembler();
}
