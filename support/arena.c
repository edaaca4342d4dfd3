#include "support/arena.h"

#include <string.h>

enum {
    CHUNK_SIZE = 32 * 1024,
    ALIGNMENT = 8,
    SMALL_ITEM_SIZE = 16,
};

void rh_arena_fail(rh_arena *arena, const char *reason)
{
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

static void *take(rh_arena *arena, size_t size)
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
    return memset(take(arena, size), 0, size);
}

void *rh_arena_grow(rh_arena *arena, void *items, uint32_t *capacity, size_t item_size)
{
    if (*capacity > UINT32_MAX / 4)
        rh_arena_fail(arena, "out of memory");
    /* Most vectors of large items never get a second one. */
    uint32_t first = item_size > SMALL_ITEM_SIZE ? 1 : 8;
    uint32_t larger = *capacity ? *capacity * 2 : first;
    void *moved = take(arena, larger * item_size);
    if (*capacity)
        memcpy(moved, items, *capacity * item_size);
    *capacity = larger;
    return moved;
}
