/* Register roles under the procedure call standard for 64-bit Arm (AAPCS64).
 *
 * x18 belongs to the platform and is never touched. Nor are d8 to d15, which spares saving them
 * whenever C enters compiled code. */
#ifndef RH_ARCH_ARM64_REGISTERS_H
#define RH_ARCH_ARM64_REGISTERS_H

enum {
    RH_ARM64_ADDRESS_SCRATCH = 15,
    RH_ARM64_LEFT_SCRATCH = 16,
    RH_ARM64_RIGHT_SCRATCH = 17,
    RH_ARM64_FIRST_SAVED = 19,
    RH_ARM64_LAST_SAVED = 28,
    RH_ARM64_LINK = 30,
    /* Each field of an instruction takes this number either for zero or for the stack register. */
    RH_ARM64_ZERO = 31,
    RH_ARM64_FIRST_SAVED_FLOAT = RH_FIRST_FLOAT + 8,
    RH_ARM64_LAST_SAVED_FLOAT = RH_FIRST_FLOAT + 15,
    RH_ARM64_LEFT_FLOAT_SCRATCH = RH_FIRST_FLOAT + 30,
    RH_ARM64_RIGHT_FLOAT_SCRATCH = RH_FIRST_FLOAT + 31,

    RH_REG_STACK = 31,
    RH_REG_FRAME = 29,
    RH_REG_RUNTIME = 28,
    RH_REG_ARGUMENT_0 = 0,
    RH_REG_ARGUMENT_1 = 1,
    RH_REG_ARGUMENT_2 = 2,
    RH_REG_ARGUMENT_3 = 3,
    RH_REG_ARGUMENT_4 = 4,
    RH_REG_ARGUMENT_5 = 5,
    RH_REG_RESULT_0 = 0,
    RH_REG_RESULT_1 = 1,
    RH_REG_SITE = 9,
    RH_REG_DATA = 19,
    RH_REG_SAVED_0 = 20,
    RH_REG_SAVED_1 = 21,
    RH_REG_SAVED_2 = 22,
    RH_FLOAT_ARGUMENT_0 = RH_FIRST_FLOAT,
    RH_FLOAT_ARGUMENT_1 = RH_FIRST_FLOAT + 1,
};

#define RH_C_SAVED_REGISTERS \
    (RH_REGISTER_RANGE(RH_ARM64_FIRST_SAVED, RH_ARM64_LAST_SAVED) & ~RH_RESERVED_REGISTERS)
#define RH_GENERAL_REGISTERS \
    (RH_REGISTER_RANGE(RH_REG_ARGUMENT_0, RH_ARM64_ADDRESS_SCRATCH - 1) | RH_C_SAVED_REGISTERS)
#define RH_FLOAT_REGISTERS                                                \
    (RH_REGISTER_RANGE(RH_FIRST_FLOAT, RH_ARM64_LEFT_FLOAT_SCRATCH - 1) & \
     ~RH_REGISTER_RANGE(RH_ARM64_FIRST_SAVED_FLOAT, RH_ARM64_LAST_SAVED_FLOAT))

#endif
