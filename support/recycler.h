/* An arena within another, whose memory can be used over again. It fails as the outer one does. */
#ifndef RH_SUPPORT_RECYCLER_H
#define RH_SUPPORT_RECYCLER_H

#include "support/arena.h"

typedef struct rh_recycled_block {
    char *memory;
    size_t size;
    size_t used;
} rh_recycled_block;

typedef struct rh_recycler {
    rh_arena arena;
    RH_VECTOR(rh_recycled_block) blocks;
} rh_recycler;

/* Starts an all-zero recycler, or takes back all that its arena has given out. */
void rh_recycle(rh_recycler *recycler, rh_arena *outer);

/* Overwrites all that it has given out, so that a use after recycling shows. */
void rh_spoil(rh_recycler *recycler);

#endif
