/* A small tier for functions that only compute with numbers.
 *
 * Its code runs only while no slot of the frame holds a reference, so it counts none. Every value
 * stays in its slot. Ints are handled inline, and other numbers by the host's generic forms. */
#ifndef NUMERIC_COMPILER_H
#define NUMERIC_COMPILER_H

#include <reheat/tier.h>

#include "assembler.h"

enum {
    MAX_INSTRUCTIONS = 500,
    MAX_SLOTS = 64,
    MAX_CODE_SIZE = 128 * 1024,
    MAX_SHUFFLED = 3,
};

/* Jumps that will all be aimed at one place. */
typedef struct jumps {
    uint32_t handles[MAX_SLOTS + 3];
    unsigned count;
} jumps;

typedef struct compiler {
    assembler a;
    const rh_host *host;
    const rh_layout *layout;
    const rh_request *request;
    const rh_function *function;
    uint32_t starts[MAX_INSTRUCTIONS];   /* where each instruction's code is */
    uint32_t bodies[MAX_INSTRUCTIONS];   /* the same, but past the budget of a loop header */
    uint32_t branches[MAX_INSTRUCTIONS]; /* the jump of each that has a target */
    rh_entry entries[MAX_INSTRUCTIONS];
    uint32_t entry_count;
    /* At most two for an instruction, and two more for a loop header or the call entry. */
    rh_relocation relocations[4 * MAX_INSTRUCTIONS + 2];
    uint32_t relocation_count;
} compiler;

static inline int32_t payload_of(uint32_t slot)
{
    return (int32_t)slot * RH_VALUE_SIZE + RH_PAYLOAD_OFFSET;
}

static inline int32_t tag_of(uint32_t slot)
{
    return (int32_t)slot * RH_VALUE_SIZE + RH_TAG_OFFSET;
}

/* frames.c */
void add_jump(compiler *c, jumps *list, condition when);
void land_here(compiler *c, const jumps *list);
/* Compares a slot's tag with that of a type. */
void compare_tag(compiler *c, uint32_t slot, rh_type type);
/* With the payload in LEFT. */
void store_value(compiler *c, uint32_t slot, int64_t tag);
void call_helper(compiler *c, uint32_t helper);
void store_position(compiler *c, const rh_instruction *instruction);
/* Hands the frame to the host, which goes on before the instruction. */
void leave_unless(compiler *c, condition stays, const rh_instruction *instruction);
void spend_budget(compiler *c, int32_t cost, const rh_instruction *instruction);
void compile_call_entry(compiler *c);
void compile_loop_entry(compiler *c, uint32_t index);
void compile_return(compiler *c, const rh_instruction *instruction, uint32_t top);

/* instructions.c */
/* Returns NULL, or why this tier cannot compile it. */
const char *check_instruction(const rh_layout *layout, const rh_instruction *instruction);
void compile_instruction(compiler *c, uint32_t index);

#endif
