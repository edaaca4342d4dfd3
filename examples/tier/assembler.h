/* The few machine instructions that this tier needs. x64.c and arm64.c each provide them. */
#ifndef NUMERIC_ASSEMBLER_H
#define NUMERIC_ASSEMBLER_H

#include <stdbool.h>
#include <stdint.h>

/* Registers by their role in Reheat's calling convention. */
typedef enum reg {
    ARGUMENT_0,
    ARGUMENT_1,
    ARGUMENT_2,
    ARGUMENT_3,
    ARGUMENT_4,
    ARGUMENT_5,
    RESULT_0,
    RESULT_1,
    STACK,
    FRAME,
    RUNTIME,
    LEFT, /* LEFT and RIGHT are for our own use, and are none of the above */
    RIGHT,
} reg;

typedef enum operation {
    ADD,
    SUBTRACT,
    MULTIPLY,
    AND,
    OR,
    XOR,
    SHIFT_LEFT,
    SHIFT_RIGHT,
} operation;

typedef enum condition {
    EQUAL,
    NOT_EQUAL,
    LESS,
    GREATER_EQUAL,
    LESS_EQUAL,
    GREATER,
    BELOW, /* unsigned */
    ALWAYS,
} condition;

typedef struct assembler {
    uint8_t *bytes;
    uint32_t size; /* goes on counting beyond the capacity */
    uint32_t capacity;
} assembler;

static inline void write_bytes(assembler *a, uint32_t offset, uint64_t bytes, unsigned count)
{
    for (unsigned i = 0; i < count && offset + i < a->capacity; i++)
        a->bytes[offset + i] = (uint8_t)(bytes >> 8 * i);
}

static inline void emit_bytes(assembler *a, uint64_t bytes, unsigned count)
{
    write_bytes(a, a->size, bytes, count);
    a->size += count;
}

/* All work on 64 bits, unless they take a width in bytes. Four bytes load with their sign. */
void emit_load(assembler *a, unsigned width, reg to, reg base, int32_t offset);
void emit_store(assembler *a, unsigned width, reg from, reg base, int32_t offset);
void emit_address(assembler *a, reg to, reg base, int32_t offset);
void emit_constant(assembler *a, reg to, int64_t value);
void emit_sign_extend(assembler *a, reg to, reg from); /* its low 32 bits */
/* LEFT = LEFT op RIGHT. A shift may change ARGUMENT_3. */
void emit_compute(assembler *a, operation op);

/* Compares LEFT with RIGHT. Returns a handle with which to aim the jump. */
uint32_t emit_jump(assembler *a, condition when);
void aim_jump(assembler *a, uint32_t jump, uint32_t target);
/* A call or jump for the host to aim. Returns the offset for its relocation. */
uint32_t emit_helper_transfer(assembler *a, bool returns);

/* Save and restore the return address and the caller's frame register. */
void emit_prologue(assembler *a);
void emit_epilogue(assembler *a);
void emit_return(assembler *a);

#endif
