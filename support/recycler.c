#include "support/recycler.h"

static void *supply(void *context, size_t size)
{
    rh_recycler *recycler = context;
    rh_arena *outer = recycler->arena.outer;
    uint32_t index = recycler->first_unused;
    while (index < recycler->blocks.count &&
           (recycler->blocks.items[index].is_used || recycler->blocks.items[index].size < size))
        index++;
    if (index == recycler->blocks.count) {
        void *memory = rh_arena_take(outer, size);
        RH_APPEND(outer, recycler->blocks, (rh_recycled_block){memory, size, false});
    }
    recycler->blocks.items[index].is_used = true;
    while (recycler->first_unused < recycler->blocks.count &&
           recycler->blocks.items[recycler->first_unused].is_used)
        recycler->first_unused++;
    return recycler->blocks.items[index].memory;
}

void rh_recycle(rh_recycler *recycler, rh_arena *outer)
{
    recycler->arena = (rh_arena){.supply = supply, .context = recycler, .outer = outer};
    recycler->first_unused = 0;
    for (uint32_t i = 0; i < recycler->blocks.count; i++)
        recycler->blocks.items[i].is_used = false;
}
