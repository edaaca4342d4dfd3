#include "host-shim/dropin/stats_file.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "reheat/reheat.h"

typedef struct watched_runtime {
    struct watched_runtime *next;
    JSRuntime *rt;
    pthread_t maker;
} watched_runtime;

/* The file stays open, since a server may change its folder or its user before it reports. */
static const char *file_path;
static int file = -1;
static struct stat file_identity;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static watched_runtime *watched;

static void take_lock(void)
{
    pthread_mutex_lock(&lock);
}

static void release_lock(void)
{
    pthread_mutex_unlock(&lock);
}

static void complain(const char *cause)
{
    fprintf(stderr, "reheat: cannot write statistics to '%s': %s\n", file_path, cause);
}

static bool is_the_file(int descriptor)
{
    struct stat status;
    return fstat(descriptor, &status) == 0 && status.st_dev == file_identity.st_dev &&
           status.st_ino == file_identity.st_ino;
}

/* What goes to a pipe, or among the host's own output, cannot be taken back. */
static bool can_be_rewritten(void)
{
    return S_ISREG(file_identity.st_mode) && !is_the_file(STDOUT_FILENO) &&
           !is_the_file(STDERR_FILENO);
}

static bool has_compiled(JSRuntime *rt)
{
    reheat_tier_stats tier;
    for (unsigned i = 0; reheat_get_tier_stats(rt, i, &tier); i++) {
        if (tier.compiled)
            return true;
    }
    return false;
}

static bool write_report(JSRuntime *rt)
{
    if (!can_be_rewritten())
        fflush(stdout);
    else if (lseek(file, 0, SEEK_END) > 0 && !has_compiled(rt))
        return true;
    else if (ftruncate(file, 0) != 0)
        return false;
    int copy = fcntl(file, F_DUPFD_CLOEXEC, 0);
    FILE *stream = copy < 0 ? NULL : fdopen(copy, "a");
    if (!stream) {
        if (copy >= 0)
            close(copy);
        return false;
    }
    bool is_written = reheat_write_stats(rt, REHEAT_STATS_JSON, stream);
    return fclose(stream) == 0 && is_written;
}

/* Needs the lock. */
static void report_and_forget(watched_runtime **link)
{
    watched_runtime *runtime = *link;
    *link = runtime->next;
    if (is_the_file(file)) {
        /* Forked workers often end together. Where locks do not work, they take their chance. */
        struct flock whole_file = {.l_type = F_WRLCK};
        fcntl(file, F_SETLKW, &whole_file);
        if (!write_report(runtime->rt))
            complain(strerror(errno));
        whole_file.l_type = F_UNLCK;
        fcntl(file, F_SETLK, &whole_file);
    } else {
        complain("the host has closed it");
    }
    free(runtime);
}

/* Another thread's runtime may be running, and is not safe to read. */
static void report_at_exit(void)
{
    take_lock();
    for (watched_runtime **link = &watched; *link;) {
        if (pthread_equal((*link)->maker, pthread_self()))
            report_and_forget(link);
        else
            link = &(*link)->next;
    }
    release_lock();
}

void rh_open_stats_file(const char *path)
{
    file_path = path;
    file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (file < 0 || fstat(file, &file_identity) != 0 ||
        (can_be_rewritten() && ftruncate(file, 0) != 0)) {
        complain(strerror(errno));
        if (file >= 0)
            close(file);
        file = -1;
        return;
    }
    pthread_atfork(take_lock, release_lock, release_lock);
    atexit(report_at_exit);
}

void rh_watch_for_stats(JSRuntime *rt)
{
    if (file < 0)
        return;
    watched_runtime *runtime = malloc(sizeof(*runtime));
    if (!runtime) {
        complain("out of memory");
        return;
    }
    take_lock();
    *runtime = (watched_runtime){watched, rt, pthread_self()};
    watched = runtime;
    release_lock();
}

void rh_report_final_stats(JSRuntime *rt)
{
    if (file < 0)
        return;
    take_lock();
    watched_runtime **link = &watched;
    while (*link && (*link)->rt != rt)
        link = &(*link)->next;
    if (*link)
        report_and_forget(link);
    release_lock();
}
