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
    LARGEST_USUAL_CHUNK = 1 << 20,
    /* Free pages are given back in batches, to spare most pieces of code a system call. */
    FREED_BYTES_PER_BATCH = RH_CHUNK_UNIT,
};

static size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) & ~(unit - 1);
}

static size_t page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

static void remove_chunk(rh_code_memory *memory, rh_code_chunk **link)
{
    rh_code_chunk *chunk = *link;
    *link = chunk->next;
    memory->mapped_bytes -= chunk->size;
    rh_give_chunk_back(chunk, !memory->is_refused && !memory->wants_fresh_addresses);
}

void rh_close_code_memory(rh_code_memory *memory)
{
    while (memory->chunks)
        remove_chunk(memory, &memory->chunks);
}

static rh_code_chunk **find_chunk(rh_code_memory *memory, const uint8_t *address)
{
    rh_code_chunk **link = &memory->chunks;
    while ((uintptr_t)address - (uintptr_t)(*link)->base >= (*link)->size)
        link = &(*link)->next;
    return link;
}

static void remove_gap(rh_code_chunk *chunk, size_t index)
{
    chunk->gap_count--;
    memmove(&chunk->gaps[index], &chunk->gaps[index + 1],
            (chunk->gap_count - index) * sizeof(*chunk->gaps));
}

static uint8_t *take_from_gap(rh_code_chunk *chunk, size_t size)
{
    for (size_t i = 0; i < chunk->gap_count; i++) {
        rh_code_gap *gap = &chunk->gaps[i];
        if (gap->end - gap->start < size)
            continue;
        uint8_t *address = chunk->base + gap->start;
        gap->start += size;
        if (gap->start == gap->end)
            remove_gap(chunk, i);
        return address;
    }
    return NULL;
}

static uint8_t *take_from_chunk(const rh_code_memory *memory, rh_code_chunk *chunk, size_t size)
{
    uint8_t *address = memory->wants_fresh_addresses ? NULL : take_from_gap(chunk, size);
    if (!address && chunk->size - chunk->top >= size) {
        address = chunk->base + chunk->top;
        chunk->top += size;
    }
    if (address)
        chunk->live_bytes += size;
    return address;
}

uint8_t *rh_reserve_code(rh_code_memory *memory, size_t size, rh_frame_kind frames)
{
    RH_KEEP_ERRNO;
    size = round_up(size, GRANULE);
    size_t similar_bytes = 0;
    for (rh_code_chunk *chunk = memory->chunks; chunk; chunk = chunk->next) {
        if (chunk->frames != frames)
            continue;
        uint8_t *address = take_from_chunk(memory, chunk, size);
        if (address)
            return address;
        similar_bytes += chunk->size;
    }
    size_t usual =
        similar_bytes / 2 < LARGEST_USUAL_CHUNK ? similar_bytes / 2 : LARGEST_USUAL_CHUNK;
    rh_code_chunk *chunk =
        rh_take_chunk(round_up(size > usual ? size : usual, RH_CHUNK_UNIT), frames);
    if (!chunk)
        return NULL;
    chunk->next = memory->chunks;
    memory->chunks = chunk;
    memory->mapped_bytes += chunk->size;
    return take_from_chunk(memory, chunk, size);
}

/* The system may let a page become writable and then refuse to make it executable again, as it does
 * once a process has set PR_SET_MDWE. Frames may be running the older code on that page, so a
 * private mapping of a copy takes its place. No more code is written after that. */
static void rescue_pages(uint8_t *pages, size_t length)
{
    int copy = memfd_create("reheat-code", MFD_CLOEXEC);
    if (copy < 0 || write(copy, pages, length) != (ssize_t)length ||
        mmap(pages, length, PROT_READ | PROT_EXEC, MAP_PRIVATE | MAP_FIXED, copy, 0) ==
            MAP_FAILED) {
        perror("reheat: compiled code cannot be made executable again");
        abort();
    }
    close(copy);
}

bool rh_write_code(rh_code_memory *memory, uint8_t *address, const uint8_t *code, size_t size)
{
    RH_KEEP_ERRNO;
    const rh_code_chunk *chunk = *find_chunk(memory, address);
    size_t start = (size_t)(address - chunk->base);
    size_t end = round_up(start + size, GRANULE);
    size_t first = start & ~(page_size() - 1);
    size_t last = round_up(end, page_size());
    uint8_t *pages = chunk->base + first;
    size_t length = last - first;
    bool has_neighbours = first < start || (end < last && end < chunk->top);
    /* A seccomp filter against PROT_EXEC would refuse the rescue too. This finds one in time, with
     * a call that changes nothing. */
    if (memory->is_refused ||
        (has_neighbours && mprotect(pages, length, PROT_READ | PROT_EXEC) != 0) ||
        mprotect(pages, length, PROT_READ | PROT_WRITE) != 0)
        return false;
    memcpy(address, code, size);
    if (mprotect(pages, length, PROT_READ | PROT_EXEC) != 0) {
        memory->is_refused = true;
        memset(address, 0, size);
        if (has_neighbours)
            rescue_pages(pages, length);
        return false;
    }
    __builtin___clear_cache((char *)address, (char *)address + size);
    return true;
}

/* Without memory for the list, the range just stays unused. */
static void insert_gap(rh_code_chunk *chunk, size_t index, rh_code_gap gap)
{
    if (chunk->gap_count == chunk->gap_capacity) {
        size_t capacity = 2 * chunk->gap_capacity + 8;
        rh_code_gap *gaps = realloc(chunk->gaps, capacity * sizeof(*gaps));
        if (!gaps)
            return;
        chunk->gaps = gaps;
        chunk->gap_capacity = capacity;
    }
    memmove(&chunk->gaps[index + 1], &chunk->gaps[index], (chunk->gap_count - index) * sizeof(gap));
    chunk->gaps[index] = gap;
    chunk->gap_count++;
}

static void add_gap(const rh_code_memory *memory, rh_code_chunk *chunk, rh_code_gap gap)
{
    size_t index = 0;
    while (index < chunk->gap_count && chunk->gaps[index].start < gap.start)
        index++;
    if (index < chunk->gap_count && chunk->gaps[index].start == gap.end) {
        gap.end = chunk->gaps[index].end;
        remove_gap(chunk, index);
    }
    if (index > 0 && chunk->gaps[index - 1].end == gap.start) {
        gap.start = chunk->gaps[--index].start;
        remove_gap(chunk, index);
    }
    if (gap.end == chunk->top && !memory->wants_fresh_addresses)
        chunk->top = gap.start;
    else
        insert_gap(chunk, index, gap);
}

static void give_pages_back(const rh_code_chunk *chunk, rh_code_gap gap)
{
    size_t first = round_up(gap.start, page_size());
    size_t last = gap.end & ~(page_size() - 1);
    if (first < last)
        madvise(chunk->base + first, last - first, MADV_DONTNEED);
}

void rh_free_code(rh_code_memory *memory, uint8_t *address, size_t size)
{
    RH_KEEP_ERRNO;
    rh_code_chunk **link = find_chunk(memory, address);
    rh_code_chunk *chunk = *link;
    size = round_up(size, GRANULE);
    chunk->live_bytes -= size;
    if (!chunk->live_bytes) {
        remove_chunk(memory, link);
        return;
    }
    size_t start = (size_t)(address - chunk->base);
    add_gap(memory, chunk, (rh_code_gap){start, start + size});
    chunk->freed_bytes += size;
    if (chunk->freed_bytes < FREED_BYTES_PER_BATCH)
        return;
    chunk->freed_bytes = 0;
    for (size_t i = 0; i < chunk->gap_count; i++)
        give_pages_back(chunk, chunk->gaps[i]);
    give_pages_back(chunk, (rh_code_gap){chunk->top, chunk->size});
}

void rh_add_to_perf_map(const void *address, size_t size, const char *tier, const char *name)
{
    RH_KEEP_ERRNO;
    char path[64];
    snprintf(path, sizeof(path), "/tmp/perf-%d.map", (int)getpid());
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (file < 0)
        return;
    dprintf(file, "%lx %zx %s:%s\n", (unsigned long)address, size, tier, name);
    close(file);
}
