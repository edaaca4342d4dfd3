/* Runs one test262 test in this process. */
#ifndef RH_CONFORM_TEST262_H
#define RH_CONFORM_TEST262_H

#include "conformance/runner/harness.h"
#include "conformance/runner/metadata.h"
#include "conformance/runner/run.h"

/* Whether the warm mode may call the test several times. */
bool rh_can_repeat_test(const rh_blob *text, const rh_test_metadata *metadata);

/* What the test prints and throws goes to standard output. The reply starts out zeroed. */
void rh_run_test262_test(const rh_conform_plan *plan, const rh_run_order *order,
                         rh_harness_cache *harness, rh_run_reply *reply);

#endif
