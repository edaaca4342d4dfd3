/* An allocator for runtimes that counts what they take, and fails on request. */
#ifndef RH_LIMITS_HEAP_H
#define RH_LIMITS_HEAP_H

#include <stdint.h>

#include "quickjs.h"

typedef struct test_heap {
    uint64_t live_bytes;
    uint64_t peak_bytes;
    uint64_t total_bytes; /* ever handed out */
    uint64_t requests;
    /* The requests with these numbers, counted from 1, fail. */
    uint64_t first_failure;
    uint64_t last_failure;
    size_t capacity; /* a request fails if live_bytes would pass it; zero for no bound */
} test_heap;

/* Their opaque pointer is a test_heap. */
extern const JSMallocFunctions test_heap_functions;

#endif
