/* Runs tests in another program, as --host and --reference ask. */
#ifndef RH_CONFORM_HOST_H
#define RH_CONFORM_HOST_H

#include "conformance/runner/run.h"

/* If the settings name a command, checks it and makes the scratch folder. */
void rh_prepare_hosts(rh_conform_plan *plan);
void rh_release_hosts(rh_conform_plan *plan);

static inline bool rh_uses_hosts(const rh_conform_plan *plan)
{
    return plan->host_command != NULL;
}

/* For a worker: runs the command to its end, with the worker's own standard output and error. The
 * reply says only how the process ended. */
void rh_run_in_host(const rh_conform_plan *plan, const rh_run_order *order, rh_run_reply *reply);

#endif
