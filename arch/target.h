/* What the host must know of the processor to link code, and to describe it to unwinders. */
#ifndef RH_ARCH_TARGET_H
#define RH_ARCH_TARGET_H

#include <stddef.h>

#include "arch/registers.h"

enum {
    RH_VENEER_SIZE = 16,
};

/* How far a relocation reaches, either way. */
size_t rh_direct_call_reach(void);
/* Writes a jump to any address. It clobbers at most one of the assembler's scratch registers. */
void rh_write_veneer(uint8_t code[RH_VENEER_SIZE], uintptr_t target);

/* The numbers that DWARF has for a general register and for the return address, and that ELF has
 * for the processor. */
unsigned rh_dwarf_register(rh_register reg);
unsigned rh_dwarf_return_address(void);
unsigned rh_elf_machine(void);

#endif
