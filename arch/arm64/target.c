/* Linking and describing code on arm64. */
#include "arch/target.h"

#include <elf.h>
#include <string.h>

size_t rh_direct_call_reach(void)
{
    return (size_t)1 << 27;
}

void rh_write_veneer(uint8_t code[RH_VENEER_SIZE], uintptr_t target)
{
    static const uint32_t jump[] = {0x58000050, 0xd61f0200}; /* ldr x16, . + 8; br x16 */
    memcpy(code, jump, sizeof(jump));
    memcpy(code + sizeof(jump), &target, sizeof(target));
}

unsigned rh_dwarf_register(rh_register reg)
{
    return reg;
}

unsigned rh_dwarf_return_address(void)
{
    return RH_ARM64_LINK;
}

unsigned rh_elf_machine(void)
{
    return EM_AARCH64;
}
