/* Follows "stats-json=FILE" in a host that may have many runtimes, threads and processes.
 *
 * Each runtime reports when it is freed, or else when the thread that made it calls exit(). Its
 * report replaces the one before, unless it has compiled nothing. */
#ifndef RH_DROPIN_STATS_FILE_H
#define RH_DROPIN_STATS_FILE_H

#include "quickjs.h"

/* Call it before there is any runtime, with a path that stays valid. Until then, and if it fails,
 * which it says on standard error, the other two do nothing. */
void rh_open_stats_file(const char *path);
void rh_watch_for_stats(JSRuntime *rt);
void rh_report_final_stats(JSRuntime *rt);

#endif
