/* One runtime's executable memory. It is private, and never writable while it is executable.
 *
 * It comes in chunks, which grow with the code and are given back when they are empty. No two
 * runtimes share a page, so writing code never disturbs another thread. */
#ifndef RH_RUNTIME_CODE_MEMORY_H
#define RH_RUNTIME_CODE_MEMORY_H

#include "host-shim/runtime/code_chunks.h"

/* All zero to start with. */
typedef struct rh_code_memory {
    rh_code_chunk *chunks; /* the newest first */
    size_t mapped_bytes;
    bool is_refused;            /* the system has refused to make a page executable */
    bool wants_fresh_addresses; /* since a perf map cannot say when an address changed hands */
} rh_code_memory;

void rh_close_code_memory(rh_code_memory *memory);

/* Returns NULL if the system gives no more addresses. */
uint8_t *rh_reserve_code(rh_code_memory *memory, size_t size, rh_frame_kind frames);
/* Returns false if the system refuses; the code that is already there stays as it was. */
bool rh_write_code(rh_code_memory *memory, uint8_t *address, const uint8_t *code, size_t size);
void rh_free_code(rh_code_memory *memory, uint8_t *address, size_t size);

/* Tells perf what lies at an address. */
void rh_add_to_perf_map(const void *address, size_t size, const char *tier, const char *name);

#endif
