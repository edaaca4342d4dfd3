/* Reads the JSON statistics of a runtime. */
#ifndef RH_CONFORM_STATISTICS_H
#define RH_CONFORM_STATISTICS_H

#include "conformance/runner/run.h"

/* Adds what each tier did, and any fault that a verifier found. Ignores a text that is not JSON,
 * such as the empty one that a host without the JIT leaves. */
void rh_read_statistics(const rh_blob *json, rh_jit_work *work);

#endif
