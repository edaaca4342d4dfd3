#include "host-shim/runtime/scratch.h"

#include <stdint.h>
#include <stdlib.h>

typedef struct block {
    struct block *previous;
    max_align_t contents[];
} block;

void *rh_system_allocate(void *opaque, size_t size)
{
    (void)opaque;
    return malloc(size);
}

void rh_system_free(void *opaque, void *block)
{
    (void)opaque;
    free(block);
}

void *rh_scratch_allocate(void *scratch, size_t size)
{
    rh_scratch *owner = scratch;
    block *added =
        size < SIZE_MAX / 2 ? owner->allocate(owner->opaque, sizeof(block) + size) : NULL;
    if (!added)
        return NULL;
    added->previous = owner->last;
    owner->last = added;
    return added->contents;
}

void rh_free_scratch(rh_scratch *scratch)
{
    while (scratch->last) {
        block *last = scratch->last;
        scratch->last = last->previous;
        scratch->free(scratch->opaque, last);
    }
}
