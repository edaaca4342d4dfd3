#include "arch/x64/encode.h"

#include <string.h>

#include "arch/back_end.h"

enum {
    LONGEST_INSTRUCTION = 16,
    REX = 0x40,
};

static uint8_t *reserve(rh_masm *m)
{
    while (m->code.capacity - m->code.count < LONGEST_INSTRUCTION)
        m->code.items = rh_arena_grow(m->arena, m->code.items, &m->code.capacity, 1);
    return m->code.items + m->code.count;
}

void rh_x64_bytes(rh_masm *m, uint64_t value, unsigned count)
{
    memcpy(reserve(m), &value, sizeof(value));
    m->code.count += count;
}

static uint8_t *write_address(uint8_t *out, unsigned reg, rh_operand memory)
{
    unsigned base = memory.reg & 7;
    int32_t offset = (int32_t)memory.value;
    /* Without a displacement, the encoding of rbp and r13 would mean no base at all. */
    unsigned mode = offset == 0 && base != RH_X64_RBP ? 0 : rh_x64_fits_8(offset) ? 1 : 2;
    if (memory.index != RH_NO_REGISTER) {
        *out++ = (uint8_t)(mode << 6 | reg << 3 | 4);
        *out++ = (uint8_t)(memory.shift << 6 | (memory.index & 7) << 3 | base);
    } else {
        *out++ = (uint8_t)(mode << 6 | reg << 3 | base);
        if (base == RH_X64_RSP)
            *out++ = 0x24;
    }
    memcpy(out, &offset, sizeof(offset));
    return out + (mode == 2 ? 4 : mode);
}

void rh_x64_instruction(rh_masm *m, rh_width width, uint32_t opcode, unsigned reg, rh_operand rm)
{
    uint8_t *out = reserve(m);
    bool is_memory = rm.kind == RH_OPERAND_MEMORY;
    if (is_memory)
        rm = rh_allow_for_shift(m, rm);
    else if (rh_is_shifted(m, rm.reg))
        rh_arena_fail(m->arena, "the frame register is an operand while it is shifted");
    if (width == RH_16)
        *out++ = 0x66;
    if (opcode >> 16)
        *out++ = (uint8_t)(opcode >> 16);
    unsigned rex = (width == RH_64 ? 8 : 0) | (reg & 8) >> 1 | (rm.reg & 8) >> 3;
    if (is_memory && rm.index != RH_NO_REGISTER)
        rex |= (rm.index & 8) >> 2;
    /* Without a prefix, byte registers 4 to 7 are ah to bh. */
    if (rex || (width == RH_8 && (reg >= 4 || (!is_memory && rm.reg >= 4))))
        *out++ = (uint8_t)(REX | rex);
    unsigned escape = opcode >> 8 & 0xff;
    if (escape)
        *out++ = 0x0f;
    if (escape > 0x0f)
        *out++ = (uint8_t)escape;
    *out++ = (uint8_t)opcode;
    if (is_memory)
        out = write_address(out, reg & 7, rm);
    else
        *out++ = (uint8_t)(0xc0 | (reg & 7) << 3 | (rm.reg & 7));
    m->code.count = (uint32_t)(out - m->code.items);
}

void rh_x64_short_form(rh_masm *m, rh_width width, unsigned opcode, rh_register reg)
{
    unsigned rex = (width == RH_64 ? 8 : 0) | reg >> 3;
    if (rex)
        rh_x64_bytes(m, REX | rex, 1);
    rh_x64_bytes(m, opcode | (reg & 7), 1);
}

bool rh_x64_shifts_by_any_register(void)
{
    return __builtin_cpu_supports("bmi2");
}

/* A VEX prefix has the complements of the registers' bits. */
void rh_x64_shift_by_register(rh_masm *m, rh_arithmetic op, rh_width width, rh_register to,
                              rh_register value, rh_register count)
{
    enum {
        VEX = 0xc4,
        MAP_0F38 = 0x02,
        SHIFT = 0xf7,
    };
    unsigned kind = op == RH_SHIFT_LEFT ? 1 : op == RH_SHIFT_RIGHT ? 2 : 3;
    rh_x64_bytes(m, VEX, 1);
    rh_x64_bytes(m, (0xe0u ^ (to & 8u) << 4 ^ (value & 8u) << 2) | MAP_0F38, 1);
    rh_x64_bytes(m, (width == RH_64 ? 0x80u : 0) | (count ^ 15u) << 3 | kind, 1);
    rh_x64_bytes(m, SHIFT, 1);
    rh_x64_bytes(m, 0xc0u | (to & 7u) << 3 | (value & 7u), 1);
}

void rh_x64_use_label(rh_masm *m, rh_label label, unsigned kind)
{
    RH_APPEND(m->arena, m->uses, (rh_label_use){rh_code_offset(m), label, kind});
    rh_x64_bytes(m, 0, kind == RH_X64_USE_8 ? 1 : 4);
}

void rh_x64_jump_if(rh_masm *m, unsigned code, rh_label to)
{
    rh_label_state label = m->labels.items[to];
    bool is_bound = label.offset != UINT32_MAX;
    if (is_bound ? rh_x64_fits_8((int64_t)label.offset - rh_code_offset(m) - 2) : label.is_near) {
        rh_x64_bytes(m, code == RH_X64_ALWAYS ? 0xeb : 0x70 | code, 1);
        rh_x64_use_label(m, to, RH_X64_USE_8);
        return;
    }
    if (code == RH_X64_ALWAYS)
        rh_x64_bytes(m, 0xe9, 1);
    else
        rh_x64_bytes(m, 0x800f | code << 8, 2);
    rh_x64_use_label(m, to, RH_X64_USE_32);
}

bool rh_try_negate_branch(rh_masm *m, const rh_label_use *use)
{
    if (use->kind != RH_X64_USE_32 || use->offset + sizeof(int32_t) != rh_code_offset(m))
        return false;
    /* No other instruction has such a byte before its label. */
    uint8_t *opcode = &m->code.items[m->code.count - sizeof(int32_t) - 1];
    if ((*opcode & 0xf0) != 0x80)
        return false;
    *opcode ^= 1;
    return true;
}

/* Every branch but a near one reaches all of the code, so nothing needs adding. */
void rh_end_sections(rh_masm *m)
{
    (void)m;
}

bool rh_resolve_label_use(rh_masm *m, const rh_label_use *use, uint32_t target)
{
    int32_t distance = (int32_t)(target - use->offset);
    if (use->kind == RH_X64_USE_8) {
        m->code.items[use->offset] = (uint8_t)(distance - 1);
        return rh_x64_fits_8(distance - 1);
    }
    if (use->kind == RH_X64_USE_32)
        distance -= 4;
    memcpy(m->code.items + use->offset, &distance, sizeof(distance));
    return true;
}

bool rh_relocate(uint8_t *code, uint32_t offset, uintptr_t address, uintptr_t target)
{
    int64_t distance = (int64_t)(target - (address + offset + RH_RELOCATION_SIZE));
    if (!rh_x64_fits_32(distance))
        return false;
    memcpy(code + offset, &distance, RH_RELOCATION_SIZE);
    return true;
}
