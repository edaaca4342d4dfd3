/* Asks the kernel for huge pages once the heap is large. A fault then brings in 2 MiB where it
 * brought 4 KiB, and the last page, which is only partly used, is a small share of the whole.
 *
 * jemalloc takes addresses from the system in ever larger pieces, through a hook. Blocks of 8 MiB
 * or more come from another arena, so a large buffer that is hardly touched stays cheap. */
#include "host-shim/cli/huge_pages.h"

#include <malloc.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>

#define BYTES_BETWEEN_LOOKS ((size_t)1 << 20)
#define HUGE_PAGE ((size_t)2 << 20)

/* jemalloc's extent_hooks_t. A build with sanitizers has neither its header nor its functions. */
typedef struct extent_hooks extent_hooks;
struct extent_hooks {
    void *(*allocate)(extent_hooks *hooks, void *address, size_t size, size_t alignment,
                      bool *is_zeroed, bool *is_committed, unsigned arena);
    void (*others[8])(void);
};

__attribute__((weak)) int mallctl(const char *name, void *old_value, size_t *old_size,
                                  void *new_value, size_t new_size);

static extent_hooks *default_hooks;
static size_t large_size = SIZE_MAX;
static atomic_bool is_large;
static _Thread_local size_t bytes_since_look;

static void *allocate_extent(extent_hooks *hooks, void *address, size_t size, size_t alignment,
                             bool *is_zeroed, bool *is_committed, unsigned arena)
{
    (void)hooks;
    if (!address && size >= HUGE_PAGE && alignment < HUGE_PAGE)
        alignment = HUGE_PAGE;
    void *extent = default_hooks->allocate(default_hooks, address, size, alignment, is_zeroed,
                                           is_committed, arena);
    /* Advice that the kernel refuses changes nothing. */
    if (extent)
        madvise(extent, size, MADV_HUGEPAGE);
    return extent;
}

static void install_hook(void)
{
    static const char name[] = "arena.0.extent_hooks";
    static extent_hooks hooks;
    bool retains = false;
    size_t flag_size = sizeof retains;
    size_t size = sizeof(extent_hooks *);
    /* If jemalloc retains no addresses, each piece is one slab, and too small for a huge page. */
    if (!mallctl || mallctl("opt.retain", &retains, &flag_size, NULL, 0) != 0 || !retains ||
        mallctl(name, (void *)&default_hooks, &size, NULL, 0) != 0)
        return;
    hooks = *default_hooks;
    hooks.allocate = allocate_extent;
    extent_hooks *replacement = &hooks;
    mallctl(name, NULL, NULL, (void *)&replacement, size);
}

/* A process inherits its peak from the one that started it, but not its count of faults. */
static bool has_grown_large(void)
{
    enum {
        MOST_BYTES_PER_FAULT = 16 << 10,
    };
    struct rusage usage;
    return getrusage(RUSAGE_SELF, &usage) == 0 && (size_t)usage.ru_maxrss >= large_size / 1024 &&
           (size_t)usage.ru_minflt >= large_size / MOST_BYTES_PER_FAULT;
}

static __attribute__((noinline)) void look_at_peak(void)
{
    bytes_since_look = 0;
    if (!atomic_load(&is_large) && has_grown_large() && !atomic_exchange(&is_large, true))
        install_hook();
}

static void note_allocation(size_t size)
{
    bytes_since_look += size;
    if (bytes_since_look >= BYTES_BETWEEN_LOOKS)
        look_at_peak();
}

static void *noted_calloc(void *opaque, size_t count, size_t size)
{
    (void)opaque;
    note_allocation(count * size);
    return calloc(count, size);
}

static void *noted_malloc(void *opaque, size_t size)
{
    (void)opaque;
    note_allocation(size);
    return malloc(size);
}

static void *noted_realloc(void *opaque, void *block, size_t size)
{
    (void)opaque;
    note_allocation(size);
    return realloc(block, size);
}

static void plain_free(void *opaque, void *block)
{
    (void)opaque;
    free(block);
}

static size_t usable_size(const void *block)
{
    return malloc_usable_size((void *)block);
}

JSRuntime *rh_new_growing_runtime(void)
{
    static const JSMallocFunctions functions = {
        .js_calloc = noted_calloc,
        .js_malloc = noted_malloc,
        .js_free = plain_free,
        .js_realloc = noted_realloc,
        .js_malloc_usable_size = usable_size,
    };
    return JS_NewRuntime2(&functions, NULL);
}

void rh_use_huge_pages_beyond(size_t resident_bytes)
{
    large_size = resident_bytes;
}
