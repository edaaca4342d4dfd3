#include "conformance/limits/support/heap.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>

static size_t usable_size(const void *block)
{
    return malloc_usable_size((void *)block);
}

static void *reallocate(void *opaque, void *block, size_t size)
{
    test_heap *heap = opaque;
    heap->requests++;
    if (heap->requests >= heap->first_failure && heap->requests <= heap->last_failure)
        return NULL;
    size_t old_size = usable_size(block);
    if (heap->capacity && heap->live_bytes - old_size + size > heap->capacity)
        return NULL;
    void *moved = realloc(block, size ? size : 1);
    if (!moved)
        return NULL;
    heap->live_bytes += usable_size(moved) - old_size;
    heap->total_bytes += size;
    if (heap->live_bytes > heap->peak_bytes)
        heap->peak_bytes = heap->live_bytes;
    return moved;
}

static void *allocate(void *opaque, size_t size)
{
    return reallocate(opaque, NULL, size);
}

static void *allocate_zeroed(void *opaque, size_t count, size_t size)
{
    void *block = allocate(opaque, count * size);
    return block ? memset(block, 0, count * size) : NULL;
}

static void release(void *opaque, void *block)
{
    test_heap *heap = opaque;
    heap->live_bytes -= usable_size(block);
    free(block);
}

const JSMallocFunctions test_heap_functions = {
    .js_calloc = allocate_zeroed,
    .js_malloc = allocate,
    .js_free = release,
    .js_realloc = reallocate,
    .js_malloc_usable_size = usable_size,
};
