/* An arena within another, whose memory can be used over again. It fails as the outer one does. */
#ifndef RH_SUPPORT_RECYCLER_H
#define RH_SUPPORT_RECYCLER_H

#include <stdbool.h>

#include "support/arena.h"

typedef struct rh_recycled_block {
    void *memory;
    size_t size;
    bool is_used;
} rh_recycled_block;

typedef struct rh_recycler {
    rh_arena arena;
    RH_VECTOR(rh_recycled_block) blocks;
    uint32_t first_unused;
} rh_recycler;

/* Starts an all-zero recycler, or takes back all that its arena has given out. */
void rh_recycle(rh_recycler *recycler, rh_arena *outer);

#endif
