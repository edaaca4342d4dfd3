/* Blocks of memory that are freed together, to supply an arena or a tier. */
#ifndef RH_RUNTIME_SCRATCH_H
#define RH_RUNTIME_SCRATCH_H

#include <stddef.h>

typedef struct rh_scratch {
    void *(*allocate)(void *opaque, size_t size);
    void (*free)(void *opaque, void *block);
    void *opaque;
    void *last;
    size_t allocated;
    /* If given, where pages wait for the next job, which saves it their faults. */
    void **spare;
} rh_scratch;

void *rh_system_allocate(void *opaque, size_t size);
void rh_system_free(void *opaque, void *block);

/* Takes an rh_scratch. Returns NULL if there is no memory. */
void *rh_scratch_allocate(void *scratch, size_t size);
void rh_free_scratch(rh_scratch *scratch);
void rh_drop_spare_scratch(void **spare);

#endif
