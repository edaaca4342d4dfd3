/* Puts a function's code into code memory, with its calls to helpers filled in. */
#ifndef RH_RUNTIME_LINKING_H
#define RH_RUNTIME_LINKING_H

#include "host-shim/runtime/scratch.h"
#include "host-shim/runtime/stubs.h"

typedef struct rh_linked_code {
    uint8_t *address;
    uint32_t size; /* the artifact's, and that of any veneers after it */
} rh_linked_code;

/* Returns NULL, or why it cannot. */
const char *rh_link_code(const rh_stubs *stubs, const rh_artifact *artifact, rh_scratch *scratch,
                         rh_code_memory *memory, rh_linked_code *linked);

#endif
