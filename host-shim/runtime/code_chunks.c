#include "host-shim/runtime/code_chunks.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "arch/target.h"
#include "host-shim/runtime/process_lock.h"

enum {
    MOST_SPARE_CHUNKS = 8,
};

/* Under the process lock. */
static rh_code_chunk *spare_chunks;
static unsigned spare_chunk_count;
static uintptr_t next_chunk_address;

/* Code calls helpers directly if it is near the host, so chunks go round a window just below that.
 * The address is only a hint. */
static void *choose_chunk_address(size_t size)
{
    const uintptr_t clearance = 16 << 20; /* for the rest of the host's image */
    uintptr_t host = (uintptr_t)choose_chunk_address & -(uintptr_t)RH_CHUNK_UNIT;
    uintptr_t window = rh_direct_call_reach() / 2;
    if (host < 2 * (window + clearance))
        return NULL;
    uintptr_t end = host - clearance;
    if (!next_chunk_address || next_chunk_address + size > end)
        next_chunk_address = end - window;
    next_chunk_address += size;
    return (void *)(next_chunk_address - size); /* NOLINT(performance-no-int-to-ptr) */
}

static rh_code_chunk *map_chunk(size_t size, rh_frame_kind frames)
{
    rh_code_chunk *chunk = malloc(sizeof(*chunk));
    if (!chunk)
        return NULL;
    /* Without MAP_NORESERVE, pages that were once writable would not merge with the others. */
    void *base = mmap(choose_chunk_address(size), size, PROT_READ | PROT_EXEC,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (base == MAP_FAILED) {
        free(chunk);
        return NULL;
    }
    *chunk = (rh_code_chunk){.base = base,
                             .size = size,
                             .frames = frames,
                             .unwind_table = rh_describe_frames(base, size, frames)};
    return chunk;
}

rh_code_chunk *rh_take_chunk(size_t size, rh_frame_kind frames)
{
    rh_lock_process();
    rh_code_chunk **link = &spare_chunks;
    while (*link && ((*link)->size != size || (*link)->frames != frames))
        link = &(*link)->next;
    rh_code_chunk *chunk = *link;
    if (chunk) {
        *link = chunk->next;
        spare_chunk_count--;
    } else {
        chunk = map_chunk(size, frames);
    }
    rh_unlock_process();
    return chunk;
}

void rh_give_chunk_back(rh_code_chunk *chunk, bool may_be_reused)
{
    free(chunk->gaps);
    rh_lock_process();
    if (may_be_reused && chunk->size == RH_CHUNK_UNIT && spare_chunk_count < MOST_SPARE_CHUNKS) {
        *chunk = (rh_code_chunk){.next = spare_chunks,
                                 .base = chunk->base,
                                 .size = chunk->size,
                                 .frames = chunk->frames,
                                 .unwind_table = chunk->unwind_table};
        spare_chunks = chunk;
        spare_chunk_count++;
    } else {
        if (may_be_reused && (uintptr_t)chunk->base + chunk->size == next_chunk_address)
            next_chunk_address = (uintptr_t)chunk->base;
        rh_withdraw_unwind_table(chunk->unwind_table);
        munmap(chunk->base, chunk->size);
        free(chunk);
    }
    rh_unlock_process();
}
