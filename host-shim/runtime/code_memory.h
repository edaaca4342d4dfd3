/* One runtime's executable memory. It is private, and never writable while it is executable. */
#ifndef RH_RUNTIME_CODE_MEMORY_H
#define RH_RUNTIME_CODE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct rh_code_range {
    size_t start;
    size_t end;
} rh_code_range;

typedef struct rh_code_memory {
    uint8_t *base;
    size_t size;
    size_t page_size;
    size_t mapped;       /* pages below this are readable */
    rh_code_range *gaps; /* in order; the last runs to the end */
    size_t gap_count;
    size_t gap_capacity;
    bool prefers_fresh_addresses; /* since a perf map cannot say when an address changed hands */
} rh_code_memory;

/* Reserves addresses only. */
bool rh_open_code_memory(rh_code_memory *memory, size_t size);
void rh_close_code_memory(rh_code_memory *memory);

/* Returns NULL if there is no room. */
uint8_t *rh_reserve_code(rh_code_memory *memory, size_t size);
/* Returns false if the system refuses; the code that is already there stays as it was. */
bool rh_write_code(rh_code_memory *memory, uint8_t *address, const uint8_t *code, size_t size);
void rh_free_code(rh_code_memory *memory, uint8_t *address, size_t size);

/* Tells perf what lies at an address. */
void rh_add_to_perf_map(const void *address, size_t size, const char *tier, const char *name);

/* Makes perf look the whole range up in the map. It does not notice pages that are moved in. */
void rh_announce_code_memory(const rh_code_memory *memory);

#endif
