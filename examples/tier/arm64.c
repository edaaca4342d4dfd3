/* Encodings for 64-bit Arm. */
#include "assembler.h"

#ifdef __aarch64__

#include <string.h>

enum {
    SCRATCH = 16,
    ZERO = 31,
};

static const uint8_t numbers[] = {0, 1, 2, 3, 4, 5, 0, 1, 31, 29, 28, 9, 10};

static void emit(assembler *a, uint32_t opcode, uint32_t to, uint32_t first, uint32_t second)
{
    emit_bytes(a, opcode | second << 16 | first << 5 | to, 4);
}

static void load_number(assembler *a, uint32_t to, int64_t value)
{
    const uint32_t movn = 0x92800000;
    const uint32_t movz = 0xd2800000;
    const uint32_t movk = 0xf2800000;
    uint32_t filling = value < 0 ? 0xffff : 0;
    emit(a, value < 0 ? movn : movz, to, ((uint32_t)value & 0xffff) ^ filling, 0);
    for (uint32_t i = 1; i < 4; i++) {
        uint32_t part = (uint32_t)((uint64_t)value >> 16 * i) & 0xffff;
        if (part != filling)
            emit(a, movk | i << 21, to, part, 0);
    }
}

/* The forms that add a register to the base, since they take any offset. */
static void with_offset(assembler *a, uint32_t opcode, reg value, reg base, int32_t offset)
{
    load_number(a, SCRATCH, offset);
    emit(a, opcode, numbers[value], numbers[base], SCRATCH);
}

void emit_load(assembler *a, unsigned width, reg to, reg base, int32_t offset)
{
    with_offset(a, width == 4 ? 0xb8a06800 : 0xf8606800, to, base, offset);
}

void emit_store(assembler *a, unsigned width, reg from, reg base, int32_t offset)
{
    with_offset(a, 0x38206800 | (uint32_t)__builtin_ctz(width) << 30, from, base, offset);
}

void emit_address(assembler *a, reg to, reg base, int32_t offset)
{
    with_offset(a, 0x8b206000, to, base, offset);
}

void emit_constant(assembler *a, reg to, int64_t value)
{
    load_number(a, numbers[to], value);
}

void emit_sign_extend(assembler *a, reg to, reg from)
{
    emit(a, 0x93407c00, numbers[to], numbers[from], 0);
}

void emit_compute(assembler *a, operation op)
{
    static const uint32_t opcodes[] = {
        [ADD] = 0x8b000000,        [SUBTRACT] = 0xcb000000,    [MULTIPLY] = 0x9b007c00,
        [AND] = 0x8a000000,        [OR] = 0xaa000000,          [XOR] = 0xca000000,
        [SHIFT_LEFT] = 0x9ac02000, [SHIFT_RIGHT] = 0x9ac02800,
    };
    emit(a, opcodes[op], numbers[LEFT], numbers[LEFT], numbers[RIGHT]);
}

uint32_t emit_jump(assembler *a, condition when)
{
    static const uint8_t codes[] = {0x0, 0x1, 0xb, 0xa, 0xd, 0xc, 0x3, 0xe};
    if (when != ALWAYS)
        emit(a, 0xeb000000, ZERO, numbers[LEFT], numbers[RIGHT]);
    emit(a, 0x54000000, codes[when], 0, 0);
    return a->size - 4;
}

void aim_jump(assembler *a, uint32_t jump, uint32_t target)
{
    uint32_t instruction = 0;
    if (jump + 4 <= a->capacity)
        memcpy(&instruction, a->bytes + jump, 4);
    write_bytes(a, jump, instruction | ((target - jump) / 4 & 0x7ffff) << 5, 4);
}

uint32_t emit_helper_transfer(assembler *a, bool returns)
{
    emit_bytes(a, returns ? 0x94000000 : 0x14000000, 4);
    return a->size - 4;
}

void emit_prologue(assembler *a)
{
    emit_bytes(a, 0xa9bf7bfd, 4); /* stp x29, x30, [sp, #-16]! */
}

void emit_epilogue(assembler *a)
{
    emit_bytes(a, 0xa8c17bfd, 4); /* ldp x29, x30, [sp], #16 */
}

void emit_return(assembler *a)
{
    emit_bytes(a, 0xd65f03c0, 4);
}

#endif
