/* Blocks of memory that are freed together, to supply an arena or a tier. */
#ifndef RH_RUNTIME_SCRATCH_H
#define RH_RUNTIME_SCRATCH_H

#include <stdbool.h>
#include <stddef.h>

typedef struct rh_scratch {
    void *(*allocate)(void *opaque, size_t size);
    void (*free)(void *opaque, void *block);
    void *opaque;
    size_t limit; /* on all blocks together; zero for none */
    bool has_met_limit;
    size_t taken;
    struct rh_scratch_block *last;
} rh_scratch;

void *rh_system_allocate(void *opaque, size_t size);
void rh_system_free(void *opaque, void *block);

/* Takes an rh_scratch. The memory is aligned as malloc's is, however `allocate` aligns its own.
 * Returns NULL if there is none. */
void *rh_scratch_allocate(void *scratch, size_t size);
void rh_free_scratch(rh_scratch *scratch);

/* Gives back the pages that the process keeps for the next large job, to save it their faults. */
void rh_drop_spare_scratch(void);

#endif
