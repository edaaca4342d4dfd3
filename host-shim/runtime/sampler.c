#include "host-shim/runtime/sampler.h"

#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "host-shim/runtime/config.h"
#include "host-shim/runtime/keep_errno.h"
#include "host-shim/runtime/process_lock.h"

/* Older versions of glibc lack the name. */
#ifndef sigev_notify_thread_id
#define sigev_notify_thread_id _sigev_un._tid
#endif

enum {
    /* The kernel rounds this up to its tick. */
    SAMPLE_INTERVAL_NS = 1000 * 1000,
};

typedef enum sampler_state {
    SAMPLER_UNUSED,
    SAMPLER_WAITING,
    SAMPLER_WALKING,
    SAMPLER_HELD, /* its profile is being read or changed */
} sampler_state;

/* None is ever freed, since a signal that names it may still be on its way. */
struct rh_sampler {
    rh_sampler *next;
    _Atomic sampler_state state;
    pid_t thread_id;
    pthread_t thread;
    timer_t timer;
    uint64_t last_microseconds;
    sigjmp_buf on_fault;
    rh_frame_walker *walk;
    void *runtime;
    char *path;      /* absolute, since the host may change its folder */
    unsigned number; /* zero for the one that writes the path itself */
    rh_profile profile;
};

static _Atomic(rh_sampler *) samplers;
static unsigned samplers_started;
static struct sigaction former_fault_actions[2];

static pid_t current_thread_id(void)
{
    return (pid_t)syscall(SYS_gettid);
}

static uint64_t thread_microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

static bool change_state(rh_sampler *sampler, sampler_state from, sampler_state to)
{
    return atomic_compare_exchange_strong(&sampler->state, &from, to);
}

static void take_sample(rh_sampler *sampler, const void *context)
{
    if (sigsetjmp(sampler->on_fault, 0)) {
        sampler->profile.depth = 0;
        return;
    }
    sampler->walk(sampler->runtime, rh_read_signal_context(context), &sampler->profile);
    uint64_t now = thread_microseconds();
    rh_end_sample(&sampler->profile, (uint32_t)(now - sampler->last_microseconds));
    sampler->last_microseconds = now;
}

static void on_tick(int signal, siginfo_t *info, void *context)
{
    (void)signal;
    RH_KEEP_ERRNO;
    for (rh_sampler *sampler = samplers; sampler; sampler = sampler->next) {
        if (info->si_code != SI_TIMER || info->si_value.sival_ptr != sampler ||
            sampler->thread_id != current_thread_id() ||
            !change_state(sampler, SAMPLER_WAITING, SAMPLER_WALKING))
            continue;
        take_sample(sampler, context);
        sampler->state = SAMPLER_WAITING;
    }
}

static void on_fault(int signal, siginfo_t *info, void *context)
{
    for (rh_sampler *sampler = samplers; sampler; sampler = sampler->next) {
        if (sampler->state == SAMPLER_WALKING && sampler->thread_id == current_thread_id())
            siglongjmp(sampler->on_fault, 1);
    }
    const struct sigaction *former = &former_fault_actions[signal == SIGBUS];
    if (former->sa_handler == SIG_DFL || former->sa_handler == SIG_IGN) {
        sigaction(signal, former, NULL);
        raise(signal);
    } else if (former->sa_flags & SA_SIGINFO) {
        former->sa_sigaction(signal, info, context);
    } else {
        former->sa_handler(signal);
    }
}

static bool start_timer(rh_sampler *sampler)
{
    sampler->thread_id = current_thread_id();
    sampler->thread = pthread_self();
    sampler->last_microseconds = thread_microseconds();
    struct sigevent event = {
        .sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGPROF, .sigev_value.sival_ptr = sampler};
    event.sigev_notify_thread_id = sampler->thread_id;
    const struct itimerspec period = {{0, SAMPLE_INTERVAL_NS}, {0, SAMPLE_INTERVAL_NS}};
    if (timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &sampler->timer) != 0) {
        sampler->thread_id = 0;
        return false;
    }
    return timer_settime(sampler->timer, 0, &period, NULL) == 0;
}

/* Needs the process lock. Returns false if the sampler is not in use. */
static bool hold(rh_sampler *sampler)
{
    if (sampler->state == SAMPLER_UNUSED || sampler->state == SAMPLER_HELD)
        return false;
    while (!change_state(sampler, SAMPLER_WAITING, SAMPLER_HELD))
        sched_yield();
    return true;
}

static bool write_profile(const rh_profile *profile, const char *path)
{
    FILE *stream = fopen(path, "we");
    if (!stream)
        return false;
    rh_write_profile_json(profile, stream);
    bool is_written = !ferror(stream);
    return fclose(stream) == 0 && is_written;
}

/* Leaves the sampler held, for good. */
static void finish(rh_sampler *sampler)
{
    if (!hold(sampler))
        return;
    if (sampler->thread_id)
        timer_delete(sampler->timer);
    char *numbered = NULL;
    if (sampler->number &&
        (!sampler->profile.samples.count ||
         asprintf(&numbered, "%s.%d.%u", sampler->path, (int)getpid(), sampler->number) < 0))
        return;
    const char *path = numbered ? numbered : sampler->path;
    if (!write_profile(&sampler->profile, path))
        fprintf(stderr, "reheat: cannot write the profile to '%s': %s\n", path, strerror(errno));
    free(numbered);
}

static void finish_all(void)
{
    rh_lock_process();
    for (rh_sampler *sampler = samplers; sampler; sampler = sampler->next)
        finish(sampler);
    rh_unlock_process();
}

/* A child inherits no timer, and only the thread that forked. */
static void restart_in_child(void)
{
    RH_KEEP_ERRNO;
    for (rh_sampler *sampler = samplers; sampler; sampler = sampler->next) {
        if (sampler->state == SAMPLER_UNUSED || sampler->state == SAMPLER_HELD)
            continue;
        sampler->number = samplers_started++;
        sampler->thread_id = 0;
        sampler->state = SAMPLER_WAITING;
        if (pthread_equal(sampler->thread, pthread_self())) {
            rh_clear_profile(&sampler->profile);
            start_timer(sampler);
        } else {
            memset(&sampler->profile, 0, sizeof(sampler->profile)); /* it may be half changed */
        }
    }
}

static bool install_handlers(reheat_error *error)
{
    static bool are_installed;
    struct sigaction former;
    if (are_installed)
        return true;
    sigaction(SIGPROF, NULL, &former);
    if (former.sa_handler != SIG_DFL && former.sa_handler != SIG_IGN)
        return rh_fail(error, "option 'cpu-prof' needs SIGPROF, which the host is using");
    const struct sigaction fault = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    const struct sigaction tick = {.sa_sigaction = on_tick, .sa_flags = SA_SIGINFO | SA_RESTART};
    sigaction(SIGSEGV, &fault, &former_fault_actions[0]);
    sigaction(SIGBUS, &fault, &former_fault_actions[1]);
    sigaction(SIGPROF, &tick, NULL);
    pthread_atfork(NULL, NULL, restart_in_child);
    atexit(finish_all);
    return are_installed = true;
}

static rh_sampler *find_unused_sampler(void)
{
    rh_sampler *sampler = samplers;
    while (sampler && sampler->state != SAMPLER_UNUSED)
        sampler = sampler->next;
    if (!sampler && (sampler = calloc(1, sizeof(*sampler)))) {
        sampler->next = samplers;
        samplers = sampler;
    }
    return sampler;
}

static char *make_absolute(const char *path)
{
    char *folder = *path == '/' ? NULL : getcwd(NULL, 0);
    char *absolute;
    if (asprintf(&absolute, "%s%s%s", folder ? folder : "", folder ? "/" : "", path) < 0)
        absolute = NULL;
    free(folder);
    return absolute;
}

static bool set_up(rh_sampler *sampler, const char *path, reheat_error *error)
{
    /* A file that cannot be written is better heard of now than after the run. */
    FILE *trial = samplers_started ? NULL : fopen(path, "ae");
    if (!trial && !samplers_started)
        return rh_fail(error, "cannot write the profile to '%s': %s", path, strerror(errno));
    if (trial)
        fclose(trial);
    free(sampler->path);
    sampler->path = make_absolute(path);
    if (!sampler->path || !start_timer(sampler))
        return rh_fail(error, "cannot start sampling: %s", strerror(errno));
    sampler->number = samplers_started++;
    return true;
}

rh_sampler *rh_start_sampler(const char *path, rh_frame_walker *walk, void *runtime,
                             reheat_error *error)
{
    rh_lock_process();
    rh_sampler *sampler = find_unused_sampler();
    if (!sampler)
        rh_fail(error, "out of memory");
    bool is_ready = sampler && install_handlers(error) && set_up(sampler, path, error);
    if (is_ready) {
        sampler->walk = walk;
        sampler->runtime = runtime;
        sampler->state = SAMPLER_WAITING;
    }
    rh_unlock_process();
    return is_ready ? sampler : NULL;
}

void rh_stop_sampler(rh_sampler *sampler)
{
    rh_lock_process();
    finish(sampler);
    rh_clear_profile(&sampler->profile);
    sampler->state = SAMPLER_UNUSED;
    rh_unlock_process();
}

void rh_write_time_table(rh_sampler *sampler, FILE *stream)
{
    rh_lock_process();
    bool was_running = hold(sampler);
    rh_write_profile_table(&sampler->profile, stream);
    if (was_running)
        sampler->state = SAMPLER_WAITING;
    rh_unlock_process();
}
