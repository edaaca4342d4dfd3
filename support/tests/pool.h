/* An arena for tests, supplied from a fixed pool that is full of garbage. */
#ifndef RH_SUPPORT_TESTS_POOL_H
#define RH_SUPPORT_TESTS_POOL_H

#include <string.h>

#include "support/arena.h"

enum {
    POOL_SIZE = 4 << 20,
};

static struct {
    _Alignas(16) char bytes[POOL_SIZE];
    size_t used;
    size_t dirtied;
} pool;

static inline void *supply_from_pool(void *context, size_t size)
{
    (void)context;
    if (size > POOL_SIZE - pool.used)
        return NULL;
    char *memory = pool.bytes + pool.used;
    pool.used += (size + 15) & ~(size_t)15;
    if (pool.used > pool.dirtied) {
        memset(pool.bytes + pool.dirtied, 0xa5, pool.used - pool.dirtied);
        pool.dirtied = pool.used;
    }
    return memory;
}

/* Takes back all that the last one gave out. A test that expects a failure calls setjmp. */
static inline rh_arena *fresh_arena(void)
{
    static rh_arena arena;
    pool.used = 0;
    arena = (rh_arena){.supply = supply_from_pool};
    return &arena;
}

#endif
