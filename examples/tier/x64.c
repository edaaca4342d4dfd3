/* Encodings for x86-64. */
#include "assembler.h"

#ifdef __x86_64__

enum {
    RCX = 1,
    REX = 0x40,
    REX_WIDE = 0x48,
};

/* rdi, rsi, rdx, rcx, r8, r9; rax, rdx; rsp, rbp, r15; r10, r11 */
static const uint8_t numbers[] = {7, 6, 2, 1, 8, 9, 0, 2, 4, 5, 15, 10, 11};

static void emit_opcode(assembler *a, unsigned rex, unsigned opcode, unsigned field, unsigned rm)
{
    emit_bytes(a, rex | (field >> 3) << 2 | rm >> 3, 1);
    if (opcode > 0xff)
        emit_bytes(a, opcode >> 8, 1);
    emit_bytes(a, opcode, 1);
}

static void on_registers(assembler *a, unsigned opcode, unsigned field, unsigned rm)
{
    emit_opcode(a, REX_WIDE, opcode, field, rm);
    emit_bytes(a, 0xc0 | (field & 7) << 3 | (rm & 7), 1);
}

static void on_memory(assembler *a, unsigned rex, unsigned opcode, reg value, reg base,
                      int32_t offset)
{
    emit_opcode(a, rex, opcode, numbers[value], numbers[base]);
    emit_bytes(a, 0x80 | (numbers[value] & 7) << 3 | (numbers[base] & 7), 1);
    if (base == STACK)
        emit_bytes(a, 0x24, 1);
    emit_bytes(a, (uint32_t)offset, 4);
}

void emit_load(assembler *a, unsigned width, reg to, reg base, int32_t offset)
{
    on_memory(a, REX_WIDE, width == 4 ? 0x63 : 0x8b, to, base, offset);
}

void emit_store(assembler *a, unsigned width, reg from, reg base, int32_t offset)
{
    on_memory(a, width == 8 ? REX_WIDE : REX, width == 1 ? 0x88 : 0x89, from, base, offset);
}

void emit_address(assembler *a, reg to, reg base, int32_t offset)
{
    on_memory(a, REX_WIDE, 0x8d, to, base, offset);
}

void emit_constant(assembler *a, reg to, int64_t value)
{
    if (value == (int32_t)value) {
        on_registers(a, 0xc7, 0, numbers[to]);
        emit_bytes(a, (uint64_t)value, 4);
    } else {
        emit_opcode(a, REX_WIDE, 0xb8 | (numbers[to] & 7), 0, numbers[to]);
        emit_bytes(a, (uint64_t)value, 8);
    }
}

void emit_sign_extend(assembler *a, reg to, reg from)
{
    on_registers(a, 0x63, numbers[to], numbers[from]);
}

void emit_compute(assembler *a, operation op)
{
    static const unsigned opcodes[] = {[ADD] = 0x03, [SUBTRACT] = 0x2b, [MULTIPLY] = 0x0faf,
                                       [AND] = 0x23, [OR] = 0x0b,       [XOR] = 0x33};
    if (op == SHIFT_LEFT || op == SHIFT_RIGHT) {
        on_registers(a, 0x8b, RCX, numbers[RIGHT]);
        on_registers(a, 0xd3, op == SHIFT_LEFT ? 4 : 7, numbers[LEFT]);
    } else {
        on_registers(a, opcodes[op], numbers[LEFT], numbers[RIGHT]);
    }
}

static uint32_t emit_displacement(assembler *a)
{
    emit_bytes(a, 0, 4);
    return a->size - 4;
}

uint32_t emit_jump(assembler *a, condition when)
{
    static const uint8_t opcodes[] = {0x84, 0x85, 0x8c, 0x8d, 0x8e, 0x8f, 0x82};
    if (when == ALWAYS) {
        emit_bytes(a, 0xe9, 1);
    } else {
        on_registers(a, 0x3b, numbers[LEFT], numbers[RIGHT]);
        emit_bytes(a, 0x0f, 1);
        emit_bytes(a, opcodes[when], 1);
    }
    return emit_displacement(a);
}

void aim_jump(assembler *a, uint32_t jump, uint32_t target)
{
    write_bytes(a, jump, target - (jump + 4), 4);
}

uint32_t emit_helper_transfer(assembler *a, bool returns)
{
    emit_bytes(a, returns ? 0xe8 : 0xe9, 1);
    return emit_displacement(a);
}

void emit_prologue(assembler *a)
{
    emit_bytes(a, 0x55, 1); /* push rbp */
}

void emit_epilogue(assembler *a)
{
    emit_bytes(a, 0x5d, 1); /* pop rbp */
}

void emit_return(assembler *a)
{
    emit_bytes(a, 0xc3, 1);
}

#endif
