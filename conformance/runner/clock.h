/* The clock for time-outs and durations. */
#ifndef RH_CONFORM_CLOCK_H
#define RH_CONFORM_CLOCK_H

#include <time.h>

static inline double rh_monotonic_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

#endif
