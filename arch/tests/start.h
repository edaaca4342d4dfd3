/* Starts a macro-assembler for a test, with more memory than the tests' usual pool has. */
#ifndef RH_ARCH_TESTS_START_H
#define RH_ARCH_TESTS_START_H

#include "arch/masm.h"
#include "support/tests/pool.h"

static inline void *supply_from_large_pool(void *context, size_t size)
{
    static _Alignas(16) char bytes[64 << 20];
    (void)context;
    if (size > sizeof(bytes) - pool.used)
        return NULL;
    char *memory = bytes + pool.used;
    pool.used += (size + 15) & ~(size_t)15;
    return memory;
}

static inline void start_large_code(rh_masm *m)
{
    rh_arena *arena = fresh_arena();
    arena->supply = supply_from_large_pool;
    rh_masm_start(m, arena);
}

#endif
