/* A child process that does runs one after another, as its parent sees it. It is forked when it
 * is first needed, and again after a run that ends it. */
#ifndef RH_CONFORM_WORKER_H
#define RH_CONFORM_WORKER_H

#include <poll.h>
#include <sys/types.h>

#include "conformance/runner/run.h"

typedef enum rh_worker_channel {
    RH_CHANNEL_CONTROL, /* orders one way, replies the other */
    RH_CHANNEL_OUTPUT,
    RH_CHANNEL_ERRORS,
    RH_CHANNEL_COUNT
} rh_worker_channel;

/* Starts out zeroed. */
typedef struct rh_test_worker {
    pid_t pid; /* 0 while there is no process */
    int channels[RH_CHANNEL_COUNT];

    rh_run_result *result; /* of the run under way, or NULL */
    FILE *output;          /* output and errors write into the result */
    FILE *errors;
    bool ends_by_exit;
    bool has_replied;
    double started;
    double timeout_seconds;
} rh_test_worker;

/* Starts a run, which fills in `result`. That must not move until the run is over. */
void rh_start_run(rh_test_worker *worker, const rh_conform_plan *plan, const rh_run_order *order,
                  rh_run_result *result);

/* Says what to poll for, and returns the seconds after which to look at the worker regardless. */
double rh_watch_worker(const rh_test_worker *worker, struct pollfd watches[RH_CHANNEL_COUNT]);

/* Acts on what poll found, and on the time. Returns true if that ended a run. */
bool rh_attend_worker(rh_test_worker *worker, const struct pollfd watches[RH_CHANNEL_COUNT]);

/* Lets an idle worker exit. Returns NULL, or from malloc what it said if it did not exit cleanly,
 * which is how LeakSanitizer reports. */
char *rh_dismiss_worker(rh_test_worker *worker);

#endif
