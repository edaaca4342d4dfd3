/* Immediates and addresses on arm64. Constants are built from instructions, so there is no pool of
 * literals that could go out of reach. */
#include "arch/arm64/encode.h"

#include "arch/back_end.h"

static uint64_t rotated_right(uint64_t bits, unsigned count)
{
    return bits >> count | bits << (-count & 63);
}

bool rh_arm64_try_bit_pattern(rh_width width, int64_t value, uint32_t *fields)
{
    uint64_t bits = width == RH_64 ? (uint64_t)value : (uint32_t)value * UINT64_C(0x100000001);
    if (bits == 0 || bits == UINT64_MAX)
        return false;
    unsigned period = 64;
    while (rotated_right(bits, period / 2) == bits)
        period /= 2;
    unsigned run_start = (unsigned)__builtin_ctzll(bits & ~rotated_right(bits, 63));
    uint64_t run = rotated_right(bits, run_start) & (UINT64_MAX >> (64 - period));
    if (run & (run + 1))
        return false;
    unsigned rotation = -run_start & (period - 1);
    unsigned size_and_length = (-2 * period & 63) | ((unsigned)__builtin_popcountll(run) - 1);
    *fields = (uint32_t)(period == 64) << 22 | rotation << 16 | size_and_length << 10;
    return true;
}

static unsigned count_halfwords_unlike(uint64_t bits, rh_width width, uint16_t background)
{
    unsigned count = 0;
    for (unsigned shift = 0; shift < 8 * width; shift += 16)
        count += (uint16_t)(bits >> shift) != background;
    return count;
}

static void load_halfwords(rh_masm *m, rh_width width, rh_register to, uint64_t bits,
                           uint16_t background)
{
    enum {
        MOVN = 0x12800000,
        MOVZ = 0x52800000,
        MOVK = 0x72800000,
    };
    uint32_t opcode = background ? MOVN : MOVZ;
    bool is_all_background = count_halfwords_unlike(bits, width, background) == 0;
    for (unsigned shift = 0; shift < 8 * width; shift += 16) {
        uint16_t halfword = (uint16_t)(bits >> shift);
        if (halfword == background && !(is_all_background && shift == 0))
            continue;
        if (opcode == MOVN)
            halfword = (uint16_t)~halfword;
        rh_arm64_emit(m, opcode | rh_arm64_size_bit(width) | shift / 16 << 21 |
                             (uint32_t)halfword << 5 | to);
        opcode = MOVK;
    }
}

void rh_arm64_load_immediate(rh_masm *m, rh_width width, rh_register to, int64_t value)
{
    enum {
        ORR_IMMEDIATE = 0x32000000,
    };
    if (width != RH_64 || value == (uint32_t)value)
        width = RH_32;
    unsigned on_zeros = count_halfwords_unlike((uint64_t)value, width, 0);
    unsigned on_ones = count_halfwords_unlike((uint64_t)value, width, UINT16_MAX);
    uint32_t pattern;
    if (on_zeros > 1 && on_ones > 1 && rh_arm64_try_bit_pattern(width, value, &pattern))
        rh_arm64_emit(m, ORR_IMMEDIATE | rh_arm64_size_bit(width) | pattern |
                             rh_arm64_fields(to, RH_ARM64_ZERO, 0));
    else
        load_halfwords(m, width, to, (uint64_t)value, on_ones < on_zeros ? UINT16_MAX : 0);
}

bool rh_arm64_try_add_immediate(rh_masm *m, uint32_t variant, rh_width width, rh_register to,
                                rh_register left, int64_t value)
{
    enum {
        ADD_IMMEDIATE = 0x11000000,
        TIMES_4096 = 1 << 22,
    };
    if (width != RH_64)
        value = (int32_t)value;
    uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
    /* For every value that fits, the opposite operation sets the same flags. */
    if (value < 0)
        variant ^= RH_ARM64_SUBTRACTS;
    if (magnitude >= 4096 && magnitude % 4096 == 0) {
        magnitude /= 4096;
        variant |= TIMES_4096;
    }
    if (magnitude >= 4096)
        return false;
    rh_arm64_emit(m, ADD_IMMEDIATE | variant | rh_arm64_size_bit(width) |
                         (uint32_t)magnitude << 10 | rh_arm64_fields(to, left, 0));
    return true;
}

void rh_arm64_add_register(rh_masm *m, uint32_t variant, rh_width width, rh_register to,
                           rh_register left, rh_register right, unsigned shift)
{
    enum {
        ADD_SHIFTED = 0x0b000000,
        ADD_EXTENDED = 0x0b206000, /* the only form that can name the stack register */
    };
    bool names_stack =
        left == RH_REG_STACK || (to == RH_REG_STACK && !(variant & RH_ARM64_SETS_FLAGS));
    rh_arm64_emit(m, (names_stack ? ADD_EXTENDED : ADD_SHIFTED) | variant |
                         rh_arm64_size_bit(width) | shift << 10 | rh_arm64_fields(to, left, right));
}

/* Writes `to` once: a signal must never find the stack register on its way. */
static void add_offset(rh_masm *m, rh_register to, rh_register base, int64_t offset)
{
    if (offset == 0 && !rh_is_shifted(m, base)) {
        rh_move(m, RH_64, rh_reg(to), rh_reg(base));
    } else if (!rh_arm64_try_add_immediate(m, 0, RH_64, to, base, offset)) {
        rh_arm64_load_immediate(m, RH_64, RH_ARM64_ADDRESS_SCRATCH, offset);
        rh_arm64_add_register(m, 0, RH_64, to, base, RH_ARM64_ADDRESS_SCRATCH, 0);
    }
}

/* From here on, the operands of static functions allow for the frame's shift already. */
static void compute_address(rh_masm *m, rh_register to, rh_operand memory)
{
    if (memory.index == RH_NO_REGISTER) {
        add_offset(m, to, memory.reg, memory.value);
        return;
    }
    if (memory.value != 0) {
        add_offset(m, RH_ARM64_ADDRESS_SCRATCH, memory.reg, memory.value);
        memory.reg = RH_ARM64_ADDRESS_SCRATCH;
    }
    rh_arm64_add_register(m, 0, RH_64, to, memory.reg, memory.index, memory.shift);
}

void rh_load_address(rh_masm *m, rh_register to, rh_operand memory)
{
    compute_address(m, to, rh_allow_for_shift(m, memory));
}

static bool fits_scaled(rh_width width, int64_t offset)
{
    return offset >= 0 && offset < 4096 * (int64_t)width && (offset & (width - 1)) == 0;
}

static bool fits_access(rh_width width, int64_t offset)
{
    return fits_scaled(width, offset) || (offset >= -256 && offset < 256);
}

/* Leaves the address, or all of it but an offset that fits, in the address scratch register. */
static rh_operand through_scratch(rh_masm *m, rh_operand memory, bool offset_fits)
{
    int64_t kept = offset_fits ? memory.value : 0;
    compute_address(m, RH_ARM64_ADDRESS_SCRATCH, rh_displaced(memory, -kept));
    return rh_mem(RH_ARM64_ADDRESS_SCRATCH, kept);
}

static rh_operand reach(rh_masm *m, rh_width width, rh_operand memory)
{
    bool offset_fits = fits_access(width, memory.value);
    if (memory.index != RH_NO_REGISTER) {
        bool scale_fits = memory.shift == 0 || 1u << memory.shift == width;
        return memory.value == 0 && scale_fits ? memory : through_scratch(m, memory, offset_fits);
    }
    if (offset_fits)
        return memory;
    rh_arm64_load_immediate(m, RH_64, RH_ARM64_ADDRESS_SCRATCH, memory.value);
    return rh_indexed(memory.reg, RH_ARM64_ADDRESS_SCRATCH, 0, 0);
}

rh_operand rh_arm64_reach_memory(rh_masm *m, rh_width width, rh_operand memory)
{
    /* The caller passes the result to other operations, which would allow for the shift again. */
    if (rh_is_shifted(m, memory.reg))
        return through_scratch(m, rh_allow_for_shift(m, memory), false);
    return reach(m, width, memory);
}

void rh_arm64_access(rh_masm *m, rh_arm64_access_kind kind, rh_width width, rh_register reg,
                     rh_operand memory)
{
    enum {
        UNSCALED = 0x38000000,
        SCALED = 0x39000000,
        INDEXED = 0x38206800,
    };
    memory = reach(m, width, rh_allow_for_shift(m, memory));
    uint32_t size = (uint32_t)__builtin_ctz(width);
    uint32_t instruction = size << 30 | (uint32_t)rh_is_float_register(reg) << 26 | kind << 22 |
                           rh_arm64_fields(reg, memory.reg, 0);
    if (memory.index != RH_NO_REGISTER)
        instruction |= INDEXED | (uint32_t)memory.index << 16 | (uint32_t)(memory.shift != 0) << 12;
    else if (fits_scaled(width, memory.value))
        instruction |= SCALED | (uint32_t)memory.value >> size << 10;
    else
        instruction |= UNSCALED | ((uint32_t)memory.value & 511) << 12;
    rh_arm64_emit(m, instruction);
}

void rh_arm64_access_pair(rh_masm *m, rh_arm64_access_kind kind, rh_register first,
                          rh_register second, rh_operand memory)
{
    uint32_t opcode = rh_is_float_register(first) ? 0x6d000000 : 0xa9000000;
    memory = rh_allow_for_shift(m, memory);
    bool offset_fits = memory.value >= -512 && memory.value < 512 && memory.value % 8 == 0;
    if (!offset_fits || memory.index != RH_NO_REGISTER)
        memory = through_scratch(m, memory, offset_fits);
    rh_arm64_emit(m, opcode | kind << 22 | ((uint32_t)(memory.value / 8) & 127) << 15 |
                         (second & 31u) << 10 | rh_arm64_fields(first, memory.reg, 0));
}
