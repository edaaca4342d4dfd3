/* Huge pages for the heap of a program that has grown large. */
#ifndef RH_CLI_HUGE_PAGES_H
#define RH_CLI_HUGE_PAGES_H

#include "quickjs.h"

/* Call it before a second thread starts. It has no effect without jemalloc. */
void rh_use_huge_pages_beyond(size_t resident_bytes);

/* As JS_NewRuntime, but its allocations look from time to time whether that size is passed. */
JSRuntime *rh_new_growing_runtime(void);

#endif
