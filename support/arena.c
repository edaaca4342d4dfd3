#include "support/arena.h"

#include <string.h>

enum {
    CHUNK_SIZE = 32 * 1024,
    ALIGNMENT = 8,
    SMALL_ITEM_SIZE = 16,
    MEDIUM_SIZE = 4096,
    LARGE_SIZE = 256 * 1024,
};

void rh_arena_fail(rh_arena *arena, const char *reason)
{
    while (arena->outer)
        arena = arena->outer;
    arena->failure = reason;
    longjmp(arena->on_failure, 1);
}

static void *supply(rh_arena *arena, size_t size)
{
    void *memory = arena->supply(arena->context, size);
    if (!memory)
        rh_arena_fail(arena, "out of memory");
    return memory;
}

void *rh_arena_take(rh_arena *arena, size_t size)
{
    size = (size + ALIGNMENT) & ~(size_t)(ALIGNMENT - 1);
    if (size > arena->remaining) {
        if (size > CHUNK_SIZE / 4)
            return supply(arena, size);
        arena->next = supply(arena, CHUNK_SIZE);
        arena->remaining = CHUNK_SIZE;
    }
    void *memory = arena->next;
    arena->next += size;
    arena->remaining -= size;
    return memory;
}

void *rh_arena_allocate(rh_arena *arena, size_t size)
{
    return memset(rh_arena_take(arena, size), 0, size);
}

void *rh_arena_grow(rh_arena *arena, void *items, uint32_t *capacity, size_t item_size)
{
    if (*capacity > UINT32_MAX / 4)
        rh_arena_fail(arena, "out of memory");
    /* Most vectors of large items never get a second one. */
    uint32_t first = item_size > SMALL_ITEM_SIZE ? 1 : 8;
    /* What is outgrown stays in memory, while pages that are not used yet cost nothing. */
    size_t size = *capacity * item_size;
    uint32_t factor = size < MEDIUM_SIZE ? 2 : size < LARGE_SIZE ? 8 : 4;
    uint32_t larger = *capacity ? *capacity * factor : first;
    void *moved = rh_arena_take(arena, larger * item_size);
    if (*capacity)
        memcpy(moved, items, size);
    *capacity = larger;
    return moved;
}
