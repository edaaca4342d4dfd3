/* Tunes jemalloc, and provides the allocator behind --trace, which prints in qjs's format. */
#include "host-shim/cli/allocator.h"

#include <inttypes.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

/* jemalloc reads this at start-up; MALLOC_CONF overrides it. A runtime has one thread, so more
 * arenas would only cost memory. So would long caches, or any for large blocks, since the heap has
 * lists of its own. The heap's pages would otherwise each be a slab. Memory that stays free for a
 * tenth of a second is seldom wanted in the same size again, so it is given back. */
#define JEMALLOC_SETTINGS                                   \
    "narenas:1,tcache_max:1024,tcache_nslots_small_max:20," \
    "slab_sizes:4096-4096:16|8192-8192:16,dirty_decay_ms:100"
const char *malloc_conf = JEMALLOC_SETTINGS ",retain:false";

/* Addresses that jemalloc retains for later count against `ulimit -v`, but without them each slab
 * costs a system call. The priority puts this before jemalloc's own constructor. */
__attribute__((constructor(101))) static void retain_addresses_if_unlimited(void)
{
    struct rlimit addresses;
    if (getrlimit(RLIMIT_AS, &addresses) == 0 && addresses.rlim_cur == RLIM_INFINITY)
        malloc_conf = JEMALLOC_SETTINGS;
}

/* Addresses are printed as offsets from here, so that two runs can be compared. */
static uintptr_t trace_origin;

static void print_block(void *block)
{
    if (block)
        printf("H%+06" PRIdPTR ".%zu", (intptr_t)((uintptr_t)block - trace_origin),
               malloc_usable_size(block));
    else
        fputs("NULL", stdout);
}

static void *print_result(void *block)
{
    fputs(" -> ", stdout);
    print_block(block);
    putchar('\n');
    return block;
}

static void *traced_calloc(void *opaque, size_t count, size_t size)
{
    (void)opaque;
    printf("C %zu %zu", count, size);
    return print_result(calloc(count, size));
}

static void *traced_malloc(void *opaque, size_t size)
{
    (void)opaque;
    printf("A %zu", size);
    return print_result(malloc(size));
}

static void traced_free(void *opaque, void *block)
{
    (void)opaque;
    if (!block)
        return;
    fputs("F ", stdout);
    print_block(block);
    putchar('\n');
    free(block);
}

static void *traced_realloc(void *opaque, void *block, size_t size)
{
    (void)opaque;
    printf("R %zu ", size);
    print_block(block);
    return print_result(realloc(block, size));
}

static size_t usable_size(const void *block)
{
    return malloc_usable_size((void *)block);
}

JSRuntime *rh_new_traced_runtime(void)
{
    static const JSMallocFunctions traced = {
        .js_calloc = traced_calloc,
        .js_malloc = traced_malloc,
        .js_free = traced_free,
        .js_realloc = traced_realloc,
        .js_malloc_usable_size = usable_size,
    };
    void *probe = malloc(1);
    trace_origin = (uintptr_t)probe;
    free(probe);
    return JS_NewRuntime2(&traced, NULL);
}
