/* Hands tests to workers as they become free, and waits for them all in one thread. */
#include "conformance/runner/schedule.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "conformance/runner/clock.h"
#include "conformance/runner/trial.h"
#include "conformance/runner/worker.h"

#define PROGRESS_INTERVAL_SECONDS 0.25
#define CLEAR_LINE "\r\033[K"

typedef struct lane {
    rh_test_worker worker;
    rh_trial trial;
} lane;

typedef struct scheduler {
    rh_ledger *ledger;
    lane *lanes;
    size_t lane_count;
    struct pollfd *watches; /* RH_CHANNEL_COUNT for each lane */
    size_t next_test;
    bool shows_progress;
    double started;
    double progress_shown;
} scheduler;

static bool try_continue_trial(scheduler *s, lane *l)
{
    rh_run_order order;
    rh_run_result *result = rh_next_trial_run(&l->trial, &order);
    if (result)
        rh_start_run(&l->worker, s->ledger->plan, &order, result);
    return result != NULL;
}

/* Leaves the lane idle if no test that needs a run is left. */
static void start_next_test(scheduler *s, lane *l)
{
    while (s->next_test < s->ledger->plan->suite.count) {
        rh_begin_trial(&l->trial, s->ledger, s->next_test++);
        if (try_continue_trial(s, l))
            return;
    }
}

static void wait_for_workers(scheduler *s)
{
    double seconds = PROGRESS_INTERVAL_SECONDS;
    for (size_t i = 0; i < s->lane_count; i++) {
        struct pollfd *watches = &s->watches[i * RH_CHANNEL_COUNT];
        seconds = fmin(seconds, rh_watch_worker(&s->lanes[i].worker, watches));
    }
    if (poll(s->watches, s->lane_count * RH_CHANNEL_COUNT, (int)ceil(seconds * 1e3)) < 0 &&
        errno != EINTR)
        rh_give_up("cannot wait for the workers: %s", strerror(errno));
}

static void attend_workers(scheduler *s)
{
    for (size_t i = 0; i < s->lane_count; i++) {
        lane *l = &s->lanes[i];
        if (rh_attend_worker(&l->worker, &s->watches[i * RH_CHANNEL_COUNT]) &&
            !try_continue_trial(s, l))
            start_next_test(s, l);
    }
}

static void show_progress(scheduler *s)
{
    double now = rh_monotonic_seconds();
    if (now - s->progress_shown < PROGRESS_INTERVAL_SECONDS)
        return;
    s->progress_shown = now;
    const rh_ledger *ledger = s->ledger;
    fprintf(stderr, CLEAR_LINE "%zu/%zu tests, problems: %zu, %.0f s", ledger->tests_done,
            ledger->plan->suite.count, ledger->problems, now - s->started);
}

static void dismiss_workers(scheduler *s)
{
    for (size_t i = 0; i < s->lane_count; i++) {
        char *complaint = rh_dismiss_worker(&s->lanes[i].worker);
        s->ledger->problems += complaint != NULL;
        if (s->ledger->worker_complaint)
            free(complaint);
        else
            s->ledger->worker_complaint = complaint;
    }
}

void rh_run_suite(rh_ledger *ledger)
{
    size_t jobs = ledger->plan->settings.jobs;
    scheduler s = {
        .ledger = ledger,
        .lanes = rh_must_allocate(jobs, sizeof(lane)),
        .lane_count = jobs,
        .watches = rh_must_allocate(jobs * RH_CHANNEL_COUNT, sizeof(struct pollfd)),
        .shows_progress = isatty(STDERR_FILENO),
        .started = rh_monotonic_seconds(),
    };
    /* If whoever started us ignores this signal, exit statuses would be thrown away. */
    signal(SIGCHLD, SIG_DFL);
    /* Workers would inherit what is buffered, and write it again. */
    fflush(NULL);

    for (size_t i = 0; i < s.lane_count; i++)
        start_next_test(&s, &s.lanes[i]);
    while (ledger->tests_done < ledger->plan->suite.count) {
        if (s.shows_progress)
            show_progress(&s);
        wait_for_workers(&s);
        attend_workers(&s);
    }
    dismiss_workers(&s);
    if (s.shows_progress)
        fputs(CLEAR_LINE, stderr);

    ledger->seconds = rh_monotonic_seconds() - s.started;
    free(s.lanes);
    free(s.watches);
}
