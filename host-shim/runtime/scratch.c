#include "host-shim/runtime/scratch.h"

#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "host-shim/runtime/keep_errno.h"

enum {
    /* An allocator would keep the pages of a large job long after it, so they are mapped instead.
     */
    ALLOCATED_AT_MOST = 128 * 1024,
    SCRATCH_REGION_SIZE = 2 << 20,
    SCRATCH_ALIGNMENT = _Alignof(max_align_t),
};

typedef struct rh_scratch_block {
    struct rh_scratch_block *previous;
    size_t mapped_size; /* zero if it is the allocator's */
    size_t used;
} rh_scratch_block;

enum {
    BLOCK_OVERHEAD = sizeof(rh_scratch_block) + SCRATCH_ALIGNMENT,
};

static _Atomic(rh_scratch_block *) spare_region;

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

static void unmap_region(rh_scratch_block *region)
{
    if (region)
        munmap(region, region->mapped_size);
}

static rh_scratch_block *map_region(size_t size)
{
    void *region = size == SCRATCH_REGION_SIZE ? atomic_exchange(&spare_region, NULL) : NULL;
    if (!region)
        region = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return region == MAP_FAILED ? NULL : region;
}

static bool add_block(rh_scratch *owner, size_t contents_size)
{
    RH_KEEP_ERRNO;
    size_t size = BLOCK_OVERHEAD + contents_size;
    size_t mapped_size = 0;
    if (owner->taken + contents_size > ALLOCATED_AT_MOST)
        mapped_size = size > SCRATCH_REGION_SIZE ? size : SCRATCH_REGION_SIZE;
    rh_scratch_block *block =
        mapped_size ? map_region(mapped_size) : owner->allocate(owner->opaque, size);
    if (!block)
        return false;
    size_t padding = -(uintptr_t)(block + 1) % SCRATCH_ALIGNMENT;
    *block = (rh_scratch_block){owner->last, mapped_size, sizeof(*block) + padding};
    owner->last = block;
    return true;
}

void *rh_scratch_allocate(void *scratch, size_t size)
{
    rh_scratch *owner = scratch;
    if (size >= SIZE_MAX / 2)
        return NULL;
    size = (size + SCRATCH_ALIGNMENT) & ~(size_t)(SCRATCH_ALIGNMENT - 1);
    if (owner->limit && size > owner->limit - owner->taken) {
        owner->has_met_limit = true;
        return NULL;
    }
    bool has_room = owner->last && owner->last->used + size <= owner->last->mapped_size;
    if (!has_room && !add_block(owner, size))
        return NULL;
    void *memory = (char *)owner->last + owner->last->used;
    owner->last->used += size;
    owner->taken += size;
    return memory;
}

void rh_free_scratch(rh_scratch *scratch)
{
    RH_KEEP_ERRNO;
    while (scratch->last) {
        rh_scratch_block *last = scratch->last;
        scratch->last = last->previous;
        /* Pages that waited for the next job would be outside a limit. */
        if (last->mapped_size == SCRATCH_REGION_SIZE && !scratch->limit)
            unmap_region(atomic_exchange(&spare_region, last));
        else if (last->mapped_size)
            unmap_region(last);
        else
            scratch->free(scratch->opaque, last);
    }
    scratch->taken = 0;
}

void rh_drop_spare_scratch(void)
{
    unmap_region(atomic_exchange(&spare_region, NULL));
}
