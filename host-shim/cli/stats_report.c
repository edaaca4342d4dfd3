/* Writes the statistics however the program ends.
 *
 * std.exit() and unhandled rejections call exit() from inside the engine, so an exit handler
 * covers those. It may run on a worker's thread, where the main runtime is not safe to read. */
#include "host-shim/cli/stats_report.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static bool wants_table;
static const char *json_path;
static FILE *json_file;
static atomic_bool written;
static _Thread_local JSRuntime *thread_runtime;

static void write_at_exit(void)
{
    rh_write_stats_report();
}

/* Appending lets /dev/stdout name a file that the script's output also goes to. */
static FILE *open_json_file(const char *path)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);
    return descriptor < 0 ? NULL : fdopen(descriptor, "a");
}

void rh_prepare_stats_report(const rh_options *options)
{
    wants_table = options->stats_table;
    json_path = reheat_config_stats_path(options->jit_config);
    if (json_path) {
        json_file = open_json_file(json_path);
        if (!json_file)
            rh_fail_setup("cannot write statistics to '%s': %s", json_path, strerror(errno));
    }
    atexit(write_at_exit);
}

void rh_report_stats_of(JSRuntime *rt)
{
    thread_runtime = rt;
}

bool rh_write_stats_report(void)
{
    if (!thread_runtime || atomic_exchange(&written, true))
        return true;
    fflush(stdout);
    /* The script may have called exit() at the engine's limit, which is far from the thread's. */
    JS_SetMaxStackSize(thread_runtime, 0);
    if (wants_table)
        reheat_write_stats(thread_runtime, REHEAT_STATS_TABLE, stderr);
    if (!json_file)
        return true;
    bool complete = reheat_write_stats(thread_runtime, REHEAT_STATS_JSON, json_file);
    if (fclose(json_file) == 0 && complete)
        return true;
    fprintf(stderr, "reheat: cannot write statistics to '%s': %s\n", json_path, strerror(errno));
    return false;
}
