#include "support/recycler.h"

#include <string.h>

enum {
    ALIGNMENT = 8,
    /* Blocks double up to this size, so that what was given out in pieces can be given out whole.
     */
    MOST_SPARE_BYTES = 1 << 20,
    SPOILED_BYTE = 0xdb,
};

static void add_block(rh_recycler *recycler, size_t size)
{
    rh_arena *outer = recycler->arena.outer;
    size_t total = 0;
    for (uint32_t i = 0; i < recycler->blocks.count && total < MOST_SPARE_BYTES; i++)
        total += recycler->blocks.items[i].size;
    if (total > MOST_SPARE_BYTES)
        total = MOST_SPARE_BYTES;
    if (size < total)
        size = total;
    char *memory = rh_arena_take(outer, size);
    RH_APPEND(outer, recycler->blocks, (rh_recycled_block){memory, size, 0});
}

static void *supply(void *context, size_t size)
{
    rh_recycler *recycler = context;
    size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    uint32_t index = 0;
    while (index < recycler->blocks.count &&
           recycler->blocks.items[index].size - recycler->blocks.items[index].used < size)
        index++;
    if (index == recycler->blocks.count)
        add_block(recycler, size);
    rh_recycled_block *block = &recycler->blocks.items[index];
    block->used += size;
    return block->memory + block->used - size;
}

void rh_recycle(rh_recycler *recycler, rh_arena *outer)
{
    recycler->arena = (rh_arena){.supply = supply, .context = recycler, .outer = outer};
    for (uint32_t i = 0; i < recycler->blocks.count; i++)
        recycler->blocks.items[i].used = 0;
}

void rh_spoil(rh_recycler *recycler)
{
    for (uint32_t i = 0; i < recycler->blocks.count; i++)
        memset(recycler->blocks.items[i].memory, SPOILED_BYTE, recycler->blocks.items[i].used);
}
