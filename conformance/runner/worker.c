/* Keeps tests in child processes, so that a crash or a hang costs one run. */
#include "conformance/runner/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "conformance/runner/clock.h"
#include "conformance/runner/host.h"
#include "conformance/runner/program.h"
#include "conformance/runner/test262.h"

enum {
    MAX_OUTPUT_MIB = 64,
    MAX_ERROR_BYTES = 1 << 20,
    /* As much as a pipe holds, so one read takes all that a finished run left in it. */
    PIPE_BYTES = 1 << 16,
};

/* In a worker, its end of the control channel. */
static int parent_channel = -1;

static void send_reply(const rh_run_reply *reply)
{
    fflush(stdout);
    if (send(parent_channel, reply, sizeof *reply, MSG_NOSIGNAL) < 0)
        _exit(RH_CONFORM_EXIT_CANNOT_RUN);
}

static bool ends_its_worker(const rh_conform_plan *plan, const rh_run_order *order)
{
    return !rh_uses_hosts(plan) && !plan->suite.tests[order->test].checkout;
}

static _Noreturn void serve_orders(const rh_conform_plan *plan)
{
    rh_harness_cache harness = {0};
    rh_run_order order;
    while (recv(parent_channel, &order, sizeof order, 0) == sizeof order) {
        if (ends_its_worker(plan, &order)) {
            rh_free_harness_cache(&harness);
            rh_run_test_program(plan, &order, send_reply);
        }
        rh_run_reply reply = {0};
        if (rh_uses_hosts(plan))
            rh_run_in_host(plan, &order, &reply);
        else
            rh_run_test262_test(plan, &order, &harness, &reply);
        send_reply(&reply);
    }
    rh_free_harness_cache(&harness);
    exit(EXIT_SUCCESS);
}

static _Noreturn void become_worker(const rh_conform_plan *plan, pid_t parent,
                                    int ends[RH_CHANNEL_COUNT][2])
{
    /* A test that never ends must not outlive the runner. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* A host may be a script with children of its own, which a time-out must end too. */
    if (rh_uses_hosts(plan))
        setpgid(0, 0);
    int no_input = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (getppid() != parent || no_input < 0 || dup2(no_input, STDIN_FILENO) < 0 ||
        dup2(ends[RH_CHANNEL_OUTPUT][1], STDOUT_FILENO) < 0 ||
        dup2(ends[RH_CHANNEL_ERRORS][1], STDERR_FILENO) < 0)
        _exit(RH_CONFORM_EXIT_CANNOT_RUN);
    /* What a test printed before it crashed is worth having. */
    setvbuf(stdout, NULL, _IOLBF, 0);
    parent_channel = ends[RH_CHANNEL_CONTROL][1];
    serve_orders(plan);
}

static void spawn(rh_test_worker *worker, const rh_conform_plan *plan)
{
    int ends[RH_CHANNEL_COUNT][2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends[RH_CHANNEL_CONTROL]) != 0 ||
        pipe2(ends[RH_CHANNEL_OUTPUT], O_CLOEXEC) != 0 ||
        pipe2(ends[RH_CHANNEL_ERRORS], O_CLOEXEC) != 0)
        rh_give_up("cannot connect to a worker: %s", strerror(errno));
    pid_t parent = getpid();
    worker->pid = fork();
    if (worker->pid < 0)
        rh_give_up("cannot start a worker: %s", strerror(errno));
    if (worker->pid == 0)
        become_worker(plan, parent, ends);
    for (int i = 0; i < RH_CHANNEL_COUNT; i++) {
        close(ends[i][1]);
        worker->channels[i] = ends[i][0];
        fcntl(ends[i][0], F_SETFL, O_NONBLOCK);
    }
}

/* Returns whether there may be more. Past the limit, bytes are read and dropped. */
static bool copy_from_pipe(int *descriptor, FILE *to, long limit)
{
    char chunk[PIPE_BYTES];
    ssize_t length = *descriptor < 0 ? -1 : read(*descriptor, chunk, sizeof chunk);
    if (length == 0) {
        close(*descriptor);
        *descriptor = -1;
    }
    if (length <= 0 || ftell(to) > limit)
        return false;
    fwrite(chunk, 1, (size_t)length, to);
    return true;
}

static bool copy_output(rh_test_worker *worker)
{
    return copy_from_pipe(&worker->channels[RH_CHANNEL_OUTPUT], worker->output,
                          (long)MAX_OUTPUT_MIB << 20);
}

static bool copy_errors(rh_test_worker *worker)
{
    return copy_from_pipe(&worker->channels[RH_CHANNEL_ERRORS], worker->errors, MAX_ERROR_BYTES);
}

static void drain_pipes(rh_test_worker *worker)
{
    while (copy_output(worker))
        continue;
    while (copy_errors(worker))
        continue;
}

/* Returns the wait status. A process that was already exiting keeps its own. */
static int end_process(rh_test_worker *worker)
{
    kill(worker->pid, SIGKILL);
    kill(-worker->pid, SIGKILL); /* its group, if it leads one */
    int status = 0;
    while (waitpid(worker->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    drain_pipes(worker);
    for (int i = 0; i < RH_CHANNEL_COUNT; i++) {
        if (worker->channels[i] >= 0)
            close(worker->channels[i]);
    }
    worker->pid = 0;
    return status;
}

static void expect_result(rh_test_worker *worker, rh_run_result *result, bool ends_by_exit)
{
    *result = (rh_run_result){0};
    worker->result = result;
    worker->output = rh_must_open_blob(&result->output);
    worker->errors = rh_must_open_blob(&result->errors);
    worker->ends_by_exit = ends_by_exit;
    worker->has_replied = false;
    worker->started = rh_monotonic_seconds();
}

void rh_start_run(rh_test_worker *worker, const rh_conform_plan *plan, const rh_run_order *order,
                  rh_run_result *result)
{
    if (worker->pid == 0)
        spawn(worker, plan);
    expect_result(worker, result, ends_its_worker(plan, order));
    worker->timeout_seconds = plan->settings.timeout_seconds;
    /* If the worker has died, its closed channel says so next. */
    send(worker->channels[RH_CHANNEL_CONTROL], order, sizeof *order, MSG_NOSIGNAL);
}

static double seconds_left(const rh_test_worker *worker)
{
    return worker->started + worker->timeout_seconds - rh_monotonic_seconds();
}

double rh_watch_worker(const rh_test_worker *worker, struct pollfd watches[RH_CHANNEL_COUNT])
{
    for (int i = 0; i < RH_CHANNEL_COUNT; i++)
        watches[i] = (struct pollfd){worker->result ? worker->channels[i] : -1, POLLIN, 0};
    return worker->result ? fmax(seconds_left(worker), 0) : INFINITY;
}

/* Overrules whatever the worker has said about the run. */
static void set_outcome(rh_test_worker *worker, rh_run_outcome outcome, char *message)
{
    rh_run_reply *reply = &worker->result->reply;
    reply->outcome = outcome;
    snprintf(reply->message, sizeof reply->message, "%s", message);
    free(message);
}

static void judge_exit(rh_test_worker *worker, int status)
{
    rh_run_reply *reply = &worker->result->reply;
    int code = WEXITSTATUS(status);
    /* The sanitizers end a process with a status, not with a signal. */
    if (WIFSIGNALED(status))
        set_outcome(worker, RH_RUN_CRASHED,
                    rh_must_format("crashed: %s", strsignal(WTERMSIG(status))));
    else if (!worker->has_replied || (code != 0 && !reply->called_exit))
        set_outcome(worker, RH_RUN_CRASHED, rh_must_format("crashed: exit status %d", code));
    else if (code != 0)
        rh_fail_run(reply, "exit status %d", code);
}

/* Returns whether the run is over. */
static bool read_control_channel(rh_test_worker *worker)
{
    rh_run_reply reply;
    ssize_t length = recv(worker->channels[RH_CHANNEL_CONTROL], &reply, sizeof reply, 0);
    if (length < 0 && (errno == EAGAIN || errno == EINTR))
        return false;
    if (length != sizeof reply) {
        judge_exit(worker, end_process(worker));
        return true;
    }
    worker->result->reply = reply;
    worker->has_replied = true;
    if (worker->ends_by_exit)
        return false;
    if (reply.left_threads)
        end_process(worker);
    else
        drain_pipes(worker);
    return true;
}

/* Returns whether the run is over. */
static bool enforce_limits(rh_test_worker *worker)
{
    if (ftell(worker->output) > (long)MAX_OUTPUT_MIB << 20)
        set_outcome(worker, RH_RUN_TIMED_OUT,
                    rh_must_format("stopped after printing %d MiB", MAX_OUTPUT_MIB));
    else if (seconds_left(worker) <= 0)
        set_outcome(worker, RH_RUN_TIMED_OUT,
                    rh_must_format("timed out after %g s", worker->timeout_seconds));
    else
        return false;
    end_process(worker);
    return true;
}

bool rh_attend_worker(rh_test_worker *worker, const struct pollfd watches[RH_CHANNEL_COUNT])
{
    if (!worker->result)
        return false;
    if (watches[RH_CHANNEL_OUTPUT].revents)
        copy_output(worker);
    if (watches[RH_CHANNEL_ERRORS].revents)
        copy_errors(worker);
    bool is_over = watches[RH_CHANNEL_CONTROL].revents && read_control_channel(worker);
    if (!is_over && !enforce_limits(worker))
        return false;
    rh_must_close_blob(worker->output);
    rh_must_close_blob(worker->errors);
    worker->result->seconds = rh_monotonic_seconds() - worker->started;
    worker->result = NULL;
    return true;
}

char *rh_dismiss_worker(rh_test_worker *worker)
{
    if (worker->pid == 0)
        return NULL;
    rh_run_result result;
    expect_result(worker, &result, true);
    worker->has_replied = true;
    worker->timeout_seconds = RH_DEFAULT_TIMEOUT_SECONDS;
    /* Closing would not do: later workers have inherited this descriptor. */
    shutdown(worker->channels[RH_CHANNEL_CONTROL], SHUT_WR);
    struct pollfd watches[RH_CHANNEL_COUNT];
    do {
        double seconds = rh_watch_worker(worker, watches);
        poll(watches, RH_CHANNEL_COUNT, (int)ceil(seconds * 1e3));
    } while (!rh_attend_worker(worker, watches));

    char *complaint = NULL;
    if (result.reply.outcome != RH_RUN_PASSED)
        complaint = rh_must_format("%s\n%s", result.reply.message, result.errors.bytes);
    rh_free_run_result(&result);
    return complaint;
}
