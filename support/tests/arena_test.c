/* Arenas and the vectors that grow in them. */
#include <assert.h>

#include "support/tests/pool.h"

static void test_blocks_are_zeroed_aligned_and_apart(void)
{
    static const size_t sizes[] = {0, 0, 1, 7, 8, 9, 8000, 8192, 8000, 8000, 8000, 3, 100000, 5};
    char *blocks[RH_COUNT_OF(sizes)];
    rh_arena *arena = fresh_arena();
    for (size_t i = 0; i < RH_COUNT_OF(sizes); i++) {
        blocks[i] = rh_arena_allocate(arena, sizes[i]);
        assert((uintptr_t)blocks[i] % 8 == 0);
        assert(i == 0 || blocks[i] != blocks[i - 1]);
        for (size_t n = 0; n < sizes[i]; n++)
            assert(blocks[i][n] == 0);
        memset(blocks[i], (int)i + 1, sizes[i]);
    }
    for (size_t i = 0; i < RH_COUNT_OF(sizes); i++) {
        for (size_t n = 0; n < sizes[i]; n++)
            assert(blocks[i][n] == (char)(i + 1));
    }
}

static void test_vectors_keep_their_items(void)
{
    enum {
        COUNT = 20000,
    };
    rh_arena *arena = fresh_arena();
    RH_VECTOR(uint64_t) wide = {0};
    RH_VECTOR(uint8_t) narrow = {0};
    for (uint64_t i = 0; i < COUNT; i++) {
        RH_APPEND(arena, wide, i * i);
        RH_APPEND(arena, narrow, (uint8_t)i);
    }
    assert(wide.count == COUNT && narrow.count == COUNT);
    for (uint64_t i = 0; i < COUNT; i++)
        assert(wide.items[i] == i * i && narrow.items[i] == (uint8_t)i);
}

static void allocate_too_much(rh_arena *arena)
{
    rh_arena_allocate(arena, POOL_SIZE + 1);
}

static void allocate_too_often(rh_arena *arena)
{
    for (size_t i = 0; i < POOL_SIZE; i++)
        rh_arena_allocate(arena, 1);
}

static void grow_past_the_count(rh_arena *arena)
{
    uint32_t capacity = 1u << 31;
    rh_arena_grow(arena, NULL, &capacity, 1);
}

static void give_up(rh_arena *arena)
{
    rh_arena_fail(arena, "given up");
}

static void expect_failure(void (*action)(rh_arena *), const char *reason)
{
    rh_arena *volatile arena = fresh_arena();
    if (!setjmp(arena->on_failure))
        action(arena);
    assert(arena->failure && !strcmp(arena->failure, reason));
}

int main(void)
{
    test_blocks_are_zeroed_aligned_and_apart();
    test_vectors_keep_their_items();
    expect_failure(allocate_too_much, "out of memory");
    expect_failure(allocate_too_often, "out of memory");
    expect_failure(grow_past_the_count, "out of memory");
    expect_failure(give_up, "given up");
    return 0;
}
