/* The allocators of the reheat program. */
#ifndef REHEAT_CLI_ALLOCATOR_H
#define REHEAT_CLI_ALLOCATOR_H

#include "quickjs.h"

/* Returns a runtime that prints each of its allocations to standard output, or NULL. */
JSRuntime *rh_new_traced_runtime(void);

#endif
