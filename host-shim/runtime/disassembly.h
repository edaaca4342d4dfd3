/* Prints machine code through Capstone, which is loaded at the first use. */
#ifndef RH_RUNTIME_DISASSEMBLY_H
#define RH_RUNTIME_DISASSEMBLY_H

#include <stdio.h>

#include "reheat/artifact.h"

/* Prints an artifact's code as it is installed at `address`, with its entries and helpers marked.
 * Without Capstone it warns once, and prints the bytes. */
void rh_disassemble(const rh_artifact *artifact, const uint8_t *address, FILE *stream);

#endif
