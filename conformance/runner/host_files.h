/* The files that stand for tests when another program runs them, and what its output then means. */
#ifndef RH_CONFORM_HOST_FILES_H
#define RH_CONFORM_HOST_FILES_H

#include "conformance/runner/metadata.h"
#include "conformance/runner/run.h"

/* Returns, from malloc, the file to give to the command. It is the same for every row. */
char *rh_write_host_file(const rh_conform_plan *plan, const rh_run_order *order);
void rh_remove_host_files(const rh_conform_plan *plan, size_t test);

/* Returns what a test262 test needs that only the runner's own realm has, or NULL. */
const char *rh_find_need_beyond_hosts(const rh_blob *text, const rh_test_metadata *metadata);

/* Replaces the outcome of the process with that of the test262 test. */
void rh_read_host_outcome(const rh_conform_plan *plan, const rh_test_metadata *metadata,
                          rh_run_result *result);

#endif
