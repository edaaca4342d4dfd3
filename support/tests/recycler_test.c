/* A recycler gives out the same memory again, zeroed, and fails through its outer arena. */
#include <assert.h>

#include "support/recycler.h"
#include "support/tests/pool.h"

static void test_memory_is_used_again(void)
{
    static const size_t sizes[] = {8, 8000, 20000, 8000, 8000, 8000, 8000, 100000};
    rh_arena *outer = fresh_arena();
    rh_recycler recycler = {0};
    /* Without reuse, these rounds would exhaust the pool. */
    for (size_t round = 0; round < POOL_SIZE / 10000; round++) {
        char *blocks[RH_COUNT_OF(sizes)];
        rh_recycle(&recycler, outer);
        for (size_t i = 0; i < RH_COUNT_OF(sizes); i++) {
            blocks[i] = rh_arena_allocate(&recycler.arena, sizes[i]);
            assert(blocks[i][0] == 0 && blocks[i][sizes[i] - 1] == 0);
            memset(blocks[i], (int)i + 1, sizes[i]);
        }
        for (size_t i = 0; i < RH_COUNT_OF(sizes); i++)
            assert(blocks[i][0] == (char)(i + 1) && blocks[i][sizes[i] - 1] == (char)(i + 1));
    }
}

static void test_failure_reaches_the_outer_arena(void)
{
    static rh_recycler recycler;
    rh_arena *outer = fresh_arena();
    rh_recycle(&recycler, outer);
    if (!setjmp(outer->on_failure))
        rh_arena_fail(&recycler.arena, "a reason");
    assert(strcmp(recycler.arena.outer->failure, "a reason") == 0);
}

int main(void)
{
    test_memory_is_used_again();
    test_failure_reaches_the_outer_arena();
    return 0;
}
