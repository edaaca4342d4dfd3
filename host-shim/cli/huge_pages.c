/* Asks the kernel for huge pages once the heap is large. A fault then brings in 2 MiB where it
 * brought 4 KiB, and the last page, which is only partly used, is a small share of the whole.
 *
 * jemalloc takes addresses from the system in ever larger pieces, through a hook. Blocks of 8 MiB
 * or more come from another arena, so a large buffer that is hardly touched stays cheap. */
#include "host-shim/cli/huge_pages.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/mman.h>

#define BYTES_IN_SMALL_PAGES ((size_t)16 << 20)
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
static atomic_size_t bytes_taken;

static void *allocate_extent(extent_hooks *hooks, void *address, size_t size, size_t alignment,
                             bool *is_zeroed, bool *is_committed, unsigned arena)
{
    (void)hooks;
    bool is_large = atomic_fetch_add(&bytes_taken, size) >= BYTES_IN_SMALL_PAGES;
    if (is_large && !address && size >= HUGE_PAGE && alignment < HUGE_PAGE)
        alignment = HUGE_PAGE;
    void *extent = default_hooks->allocate(default_hooks, address, size, alignment, is_zeroed,
                                           is_committed, arena);
    /* Advice that the kernel refuses changes nothing. */
    if (extent && is_large)
        madvise(extent, size, MADV_HUGEPAGE);
    return extent;
}

void rh_use_huge_pages_when_large(void)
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
