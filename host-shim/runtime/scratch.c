#include "host-shim/runtime/scratch.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

/* An allocator would keep the pages of a large job long after it, so they are mapped instead. */
enum {
    ALLOCATED_AT_MOST = 128 * 1024,
    REGION_SIZE = 2 << 20,
};

typedef struct block {
    struct block *previous;
    size_t mapped_size; /* zero if it is the allocator's */
    size_t used;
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

static void *allocate_block(rh_scratch *owner, size_t size)
{
    block *added = owner->allocate(owner->opaque, sizeof(block) + size);
    if (!added)
        return NULL;
    *added = (block){.previous = owner->last};
    owner->last = added;
    owner->allocated += size;
    return added->contents;
}

static block *new_region(rh_scratch *owner, size_t mapped_size)
{
    block *spare = owner->spare ? *owner->spare : NULL;
    if (!spare || spare->mapped_size != mapped_size)
        return mmap(NULL, mapped_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    *owner->spare = NULL;
    return spare;
}

static void *take_from_region(rh_scratch *owner, size_t size)
{
    block *region = owner->last;
    if (!region || region->used + size > region->mapped_size) {
        size_t mapped_size = sizeof(block) + (size > REGION_SIZE ? size : REGION_SIZE);
        region = new_region(owner, mapped_size);
        if (region == MAP_FAILED)
            return NULL;
        *region = (block){owner->last, mapped_size, sizeof(block)};
        owner->last = region;
        owner->allocated = ALLOCATED_AT_MOST;
    }
    void *memory = (char *)region + region->used;
    region->used += size;
    return memory;
}

void *rh_scratch_allocate(void *scratch, size_t size)
{
    rh_scratch *owner = scratch;
    if (size >= SIZE_MAX / 2)
        return NULL;
    size = (size + sizeof(max_align_t)) & ~(sizeof(max_align_t) - 1);
    return owner->allocated + size <= ALLOCATED_AT_MOST ? allocate_block(owner, size)
                                                        : take_from_region(owner, size);
}

void rh_free_scratch(rh_scratch *scratch)
{
    while (scratch->last) {
        block *last = scratch->last;
        scratch->last = last->previous;
        if (last->mapped_size == sizeof(block) + REGION_SIZE && scratch->spare && !*scratch->spare)
            *scratch->spare = last;
        else if (last->mapped_size)
            munmap(last, last->mapped_size);
        else
            scratch->free(scratch->opaque, last);
    }
    scratch->allocated = 0;
}

void rh_drop_spare_scratch(void **spare)
{
    block *region = *spare;
    if (region)
        munmap(region, region->mapped_size);
    *spare = NULL;
}
