#include "host-shim/runtime/code_memory.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "host-shim/runtime/keep_errno.h"

enum {
    GRANULE = 32,
    FIRST_GAP_CAPACITY = 16,
};

static size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) & ~(unit - 1);
}

bool rh_open_code_memory(rh_code_memory *memory, size_t size)
{
    memory->page_size = (size_t)sysconf(_SC_PAGESIZE);
    memory->size = round_up(size, memory->page_size);
    /* Near the host, code reaches helpers with direct calls. It is only a hint. */
    uintptr_t host = (uintptr_t)rh_open_code_memory & ~(memory->page_size - 1);
    uintptr_t distance = memory->size + ((size_t)4 << 20);
    void *hint = host > 2 * distance ? (void *)(host - distance) : NULL;
    void *base =
        mmap(hint, memory->size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (base == MAP_FAILED)
        return false;
    memory->base = base;
    memory->gaps = malloc(FIRST_GAP_CAPACITY * sizeof(*memory->gaps));
    if (!memory->gaps) {
        rh_close_code_memory(memory);
        return false;
    }
    memory->gaps[0] = (rh_code_range){0, memory->size};
    memory->gap_count = 1;
    memory->gap_capacity = FIRST_GAP_CAPACITY;
    return true;
}

void rh_close_code_memory(rh_code_memory *memory)
{
    if (memory->base)
        munmap(memory->base, memory->size);
    free(memory->gaps);
    *memory = (rh_code_memory){0};
}

static void remove_gap(rh_code_memory *memory, size_t index)
{
    memory->gap_count--;
    memmove(&memory->gaps[index], &memory->gaps[index + 1],
            (memory->gap_count - index) * sizeof(*memory->gaps));
}

uint8_t *rh_reserve_code(rh_code_memory *memory, size_t size)
{
    size = round_up(size, GRANULE);
    for (size_t tried = 0; tried < memory->gap_count; tried++) {
        size_t i = memory->prefers_fresh_addresses ? memory->gap_count - 1 - tried : tried;
        rh_code_range *gap = &memory->gaps[i];
        if (gap->end - gap->start < size)
            continue;
        uint8_t *address = memory->base + gap->start;
        gap->start += size;
        if (gap->start == gap->end)
            remove_gap(memory, i);
        return address;
    }
    return NULL;
}

/* The pages are prepared elsewhere and moved into place. Making them writable where they are
 * would strand the code that shares them, should they then be refused execution. */
bool rh_write_code(rh_code_memory *memory, uint8_t *address, const uint8_t *code, size_t size)
{
    size_t start = (size_t)(address - memory->base);
    size_t end = start + size;
    size_t first = start & ~(memory->page_size - 1);
    size_t last = round_up(end, memory->page_size);
    size_t length = last - first;
    uint8_t *pages = mmap(NULL, length, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (pages == MAP_FAILED)
        return false;
    if (first < memory->mapped)
        memcpy(pages, memory->base + first, start - first);
    memcpy(pages + (start - first), code, size);
    if (last <= memory->mapped)
        memcpy(pages + (end - first), memory->base + end, last - end);
    if (mprotect(pages, length, PROT_READ | PROT_EXEC) != 0 ||
        mremap(pages, length, length, MREMAP_MAYMOVE | MREMAP_FIXED, memory->base + first) ==
            MAP_FAILED) {
        munmap(pages, length);
        return false;
    }
    if (last > memory->mapped)
        memory->mapped = last;
    /* At the address where it will run, and all of it, since the neighbours have new pages too. */
    __builtin___clear_cache((char *)memory->base + first, (char *)memory->base + last);
    return true;
}

static bool insert_gap(rh_code_memory *memory, size_t index, rh_code_range gap)
{
    if (memory->gap_count == memory->gap_capacity) {
        size_t capacity = 2 * memory->gap_capacity + 1;
        rh_code_range *gaps = realloc(memory->gaps, capacity * sizeof(*gaps));
        if (!gaps)
            return false;
        memory->gaps = gaps;
        memory->gap_capacity = capacity;
    }
    memmove(&memory->gaps[index + 1], &memory->gaps[index],
            (memory->gap_count - index) * sizeof(gap));
    memory->gaps[index] = gap;
    memory->gap_count++;
    return true;
}

void rh_free_code(rh_code_memory *memory, uint8_t *address, size_t size)
{
    RH_KEEP_ERRNO;
    size_t start = (size_t)(address - memory->base);
    rh_code_range gap = {start, start + round_up(size, GRANULE)};
    size_t first = round_up(gap.start, memory->page_size);
    size_t last = gap.end & ~(memory->page_size - 1);
    if (first < last)
        madvise(memory->base + first, last - first, MADV_DONTNEED);

    size_t index = 0;
    while (index < memory->gap_count && memory->gaps[index].start < gap.start)
        index++;
    if (index < memory->gap_count && memory->gaps[index].start == gap.end &&
        !(memory->prefers_fresh_addresses && memory->gaps[index].end == memory->size)) {
        gap.end = memory->gaps[index].end;
        remove_gap(memory, index);
    }
    if (index > 0 && memory->gaps[index - 1].end == gap.start)
        memory->gaps[index - 1].end = gap.end;
    else
        insert_gap(memory, index, gap); /* failing that, the range just stays unused */
}

void rh_announce_code_memory(const rh_code_memory *memory)
{
    mprotect(memory->base, memory->size, PROT_READ | PROT_EXEC);
}

void rh_add_to_perf_map(const void *address, size_t size, const char *tier, const char *name)
{
    char path[64];
    snprintf(path, sizeof(path), "/tmp/perf-%d.map", (int)getpid());
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (file < 0)
        return;
    dprintf(file, "%lx %zx %s:%s\n", (unsigned long)address, size, tier, name);
    close(file);
}
