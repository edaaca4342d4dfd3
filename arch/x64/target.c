/* Linking and describing code on x86-64. */
#include "arch/target.h"

#include <elf.h>
#include <string.h>

size_t rh_direct_call_reach(void)
{
    return (size_t)1 << 31;
}

void rh_write_veneer(uint8_t code[RH_VENEER_SIZE], uintptr_t target)
{
    static const uint8_t jump[] = {0xff, 0x25, 2, 0, 0, 0, 0xcc, 0xcc}; /* jmp [rip + 2] */
    memcpy(code, jump, sizeof(jump));
    memcpy(code + sizeof(jump), &target, sizeof(target));
}

unsigned rh_dwarf_register(rh_register reg)
{
    static const uint8_t numbers[] = {
        [RH_X64_RAX] = 0, [RH_X64_RDX] = 1, [RH_X64_RCX] = 2, [RH_X64_RBX] = 3,
        [RH_X64_RSI] = 4, [RH_X64_RDI] = 5, [RH_X64_RBP] = 6, [RH_X64_RSP] = 7,
    };
    return reg < RH_X64_R8 ? numbers[reg] : reg;
}

unsigned rh_dwarf_return_address(void)
{
    return 16;
}

unsigned rh_elf_machine(void)
{
    return EM_X86_64;
}
