/* Memory for one compilation: allocated piecemeal and freed at once by whoever supplies it.
 *
 * Allocation does not return on failure. It jumps to `on_failure`, which the owner sets with
 * setjmp before the first allocation, so that the code in between needs no error paths. */
#ifndef RH_SUPPORT_ARENA_H
#define RH_SUPPORT_ARENA_H

#include <setjmp.h>
#include <stddef.h>
#include <stdint.h>

typedef struct rh_arena {
    void *(*supply)(void *context, size_t size);
    void *context;
    char *next;
    size_t remaining;
    struct rh_arena *outer; /* if given, it is the one that jumps */
    const char *failure;    /* why it jumped */
    jmp_buf on_failure;
} rh_arena;

/* Returns zeroed memory. */
void *rh_arena_allocate(rh_arena *arena, size_t size);

/* Leaves the memory untouched, so that pages which go unused cost nothing. */
void *rh_arena_take(rh_arena *arena, size_t size);

/* Gives up on the whole job. */
_Noreturn void rh_arena_fail(rh_arena *arena, const char *reason);

#define RH_NEW(arena, type, count) \
    ((type *)rh_arena_allocate(arena, sizeof(type) * (size_t)(count)))
#define RH_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* A growing array. Growth moves the items, so keep indices and not pointers. */
#define RH_VECTOR(type)    \
    struct {               \
        type *items;       \
        uint32_t count;    \
        uint32_t capacity; \
    }

void *rh_arena_grow(rh_arena *arena, void *items, uint32_t *capacity, size_t item_size);

/* The item is evaluated last, and must not itself append to the vector. */
#define RH_APPEND(arena, vector, ...)                                                 \
    do {                                                                              \
        if ((vector).count == (vector).capacity)                                      \
            (vector).items = rh_arena_grow(arena, (vector).items, &(vector).capacity, \
                                           sizeof(__typeof__(*(vector).items)));      \
        (vector).items[(vector).count] = __VA_ARGS__;                                 \
        (vector).count++;                                                             \
    } while (0)

#endif
