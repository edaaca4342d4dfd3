/* The statistics that --stats and --stats-json ask for. They are written once per process. */
#ifndef REHEAT_CLI_STATS_REPORT_H
#define REHEAT_CLI_STATS_REPORT_H

#include "host-shim/program/options.h"

/* Opens the JSON file now, so that a bad path is an error before any script runs. */
void rh_prepare_stats_report(const rh_options *options);

/* Names the calling thread's runtime, which is reported if this thread ends the process. */
void rh_report_stats_of(JSRuntime *rt);

/* Call it before the runtime is freed. Returns false, with a message, if writing fails. */
bool rh_write_stats_report(void);

#endif
