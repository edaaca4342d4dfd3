/* The roles of the target's registers. Tiers name registers only by these roles.
 *
 * Each target defines:
 *   RH_REG_STACK, RH_REG_FRAME, RH_REG_RUNTIME   never allocated
 *   RH_REG_ARGUMENT_0 to _5                      as in C
 *   RH_REG_RESULT_0 and _1                       as in C; they may be argument registers
 *   RH_REG_SITE                                  none of the above, and clobbered by C
 *   RH_REG_DATA, RH_REG_SAVED_0 to _2            kept by C
 *   RH_FLOAT_ARGUMENT_0 and _1                   as in C; the first is also the result
 *   RH_GENERAL_REGISTERS, RH_FLOAT_REGISTERS     masks of those that code may use freely
 *   RH_C_SAVED_REGISTERS                         mask of those that C keeps
 *
 * Floating-point registers are numbered from RH_FIRST_FLOAT. The assembler has scratch registers
 * of each kind, which are in no mask. */
#ifndef RH_ARCH_REGISTERS_H
#define RH_ARCH_REGISTERS_H

#include <stdbool.h>
#include <stdint.h>

typedef uint8_t rh_register;
typedef uint64_t rh_register_set;

enum {
    RH_FIRST_FLOAT = 32,
    RH_REGISTER_COUNT = 64,
    RH_NO_REGISTER = 255,
};

#define RH_REGISTER_BIT(reg) ((rh_register_set)1 << (reg))
#define RH_REGISTER_RANGE(first, last) (2 * RH_REGISTER_BIT(last) - RH_REGISTER_BIT(first))
#define RH_RESERVED_REGISTERS                                        \
    (RH_REGISTER_BIT(RH_REG_STACK) | RH_REGISTER_BIT(RH_REG_FRAME) | \
     RH_REGISTER_BIT(RH_REG_RUNTIME))

/* The target is this processor, except where a test reads another's code without running it. */
#if defined(RH_TARGET_ARM64) || (defined(__aarch64__) && defined(__AARCH64EL__))
#include "arch/arm64/registers.h"
#elif defined(__x86_64__)
#include "arch/x64/registers.h"
#else
#error "Reheat has no back end for this processor"
#endif

_Static_assert(!(RH_GENERAL_REGISTERS & RH_RESERVED_REGISTERS),
               "reserved registers are not allocated");
_Static_assert(!(RH_C_SAVED_REGISTERS & ~RH_GENERAL_REGISTERS),
               "C keeps only general registers for us");
_Static_assert(RH_C_SAVED_REGISTERS >> RH_REG_DATA & RH_C_SAVED_REGISTERS >> RH_REG_SAVED_0 &
                   RH_C_SAVED_REGISTERS >> RH_REG_SAVED_1 & RH_C_SAVED_REGISTERS >> RH_REG_SAVED_2 &
                   1,
               "C keeps the registers that are named as saved");

static inline bool rh_is_float_register(rh_register reg)
{
    return reg >= RH_FIRST_FLOAT;
}

static inline rh_register rh_first_register(rh_register_set set)
{
    return (rh_register)__builtin_ctzll(set);
}

static inline rh_register rh_argument_register(unsigned index)
{
    static const rh_register registers[] = {RH_REG_ARGUMENT_0, RH_REG_ARGUMENT_1,
                                            RH_REG_ARGUMENT_2, RH_REG_ARGUMENT_3,
                                            RH_REG_ARGUMENT_4, RH_REG_ARGUMENT_5};
    return registers[index];
}

/* How compiled functions are entered. */
enum {
    RH_REG_CALLEE = RH_REG_ARGUMENT_0,
    RH_REG_THIS_PAYLOAD = RH_REG_ARGUMENT_1,
    RH_REG_THIS_TAG = RH_REG_ARGUMENT_2,
    RH_REG_NEW_TARGET = RH_REG_ARGUMENT_3,
    RH_REG_ARGC = RH_REG_ARGUMENT_4,
    RH_REG_ARGV = RH_REG_ARGUMENT_5,
};

/* For the helpers that do whole steps. */
enum {
    RH_REG_VALUE_PAYLOAD = RH_REG_SAVED_0,
    RH_REG_VALUE_TAG = RH_REG_SAVED_1,
    RH_REG_CURSOR = RH_REG_SAVED_2,
};

#endif
