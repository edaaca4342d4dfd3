/* x86-64 instruction formats. */
#ifndef RH_ARCH_X64_ENCODE_H
#define RH_ARCH_X64_ENCODE_H

#include "arch/masm.h"

/* An opcode is its last byte, plus 0x0f00 or 0x3a00 for the escapes 0F and 0F 3A, plus a
 * mandatory prefix shifted left by 16. */
enum {
    RH_X64_PREFIX_66 = 0x660000,
    RH_X64_PREFIX_F2 = 0xf20000,
    RH_X64_PREFIX_F3 = 0xf30000,
};

/* Condition codes that rh_condition has no name for. */
enum {
    RH_X64_OVERFLOW = 0x0,
    RH_X64_BELOW = 0x2,
    RH_X64_ABOVE_EQUAL = 0x3,
    RH_X64_ZERO = 0x4,
    RH_X64_NOT_ZERO = 0x5,
    RH_X64_BELOW_EQUAL = 0x6,
    RH_X64_ABOVE = 0x7,
    RH_X64_PARITY = 0xa,
    RH_X64_ALWAYS = 0x10,
};

/* Kinds of rh_label_use. Each counts from its own end, but a table entry from its start. */
enum {
    RH_X64_USE_8,
    RH_X64_USE_32,
    RH_X64_USE_TABLE_ENTRY,
};

static inline bool rh_x64_fits_8(int64_t value)
{
    return value == (int8_t)value;
}

static inline bool rh_x64_fits_32(int64_t value)
{
    return value == (int32_t)value;
}

/* Little-endian. */
void rh_x64_bytes(rh_masm *m, uint64_t value, unsigned count);

/* An instruction with a ModRM byte. `reg` is a register or an opcode extension. */
void rh_x64_instruction(rh_masm *m, rh_width width, uint32_t opcode, unsigned reg, rh_operand rm);

/* An instruction with the register in its opcode. */
void rh_x64_short_form(rh_masm *m, rh_width width, unsigned opcode, rh_register reg);

/* SHLX, SARX or SHRX, for a processor that has them. */
bool rh_x64_shifts_by_any_register(void);
void rh_x64_shift_by_register(rh_masm *m, rh_arithmetic op, rh_width width, rh_register to,
                              rh_register value, rh_register count);

void rh_x64_use_label(rh_masm *m, rh_label label, unsigned kind);
void rh_x64_jump_if(rh_masm *m, unsigned code, rh_label to);

/* Sets the flags, and returns the condition code that then tests the condition. */
unsigned rh_x64_compare(rh_masm *m, rh_condition condition, rh_width width, rh_operand left,
                        rh_operand right);

#endif
