/* Starts COMMAND FILE with a configuration in its environment. */
#include "conformance/runner/host.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "conformance/runner/host_files.h"
#include "conformance/runner/statistics.h"
#include "conformance/runner/words.h"

/* As in a shell. */
#define EXIT_CANNOT_START 127

static bool is_executable(const char *program)
{
    if (strchr(program, '/'))
        return access(program, X_OK) == 0;
    char *folders = rh_must_format("%s", getenv("PATH") ? getenv("PATH") : "/bin:/usr/bin");
    bool is_found = false;
    for (char *rest = folders; rest && !is_found;) {
        const char *folder = strsep(&rest, ":");
        char *path = rh_must_format("%s/%s", *folder ? folder : ".", program);
        is_found = access(path, X_OK) == 0;
        free(path);
    }
    free(folders);
    return is_found;
}

static char **parse_command(const char *flag, const char *text)
{
    char **words = rh_split_words(text);
    if (!words)
        rh_give_up("%s: a quote is not closed", flag);
    if (!words[0])
        rh_give_up("%s needs a command", flag);
    if (!is_executable(words[0]))
        rh_give_up("%s: cannot start '%s': there is no such program", flag, words[0]);
    return words;
}

void rh_prepare_hosts(rh_conform_plan *plan)
{
    const rh_conform_settings *settings = &plan->settings;
    if (!settings->host && !settings->reference)
        return;
    /* Beside a reference this program is a host too, so that both are given the same file. */
    plan->host_command =
        parse_command("--host", settings->host ? settings->host : "/proc/self/exe");
    if (settings->reference)
        plan->reference_command = parse_command("--reference", settings->reference);

    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent)
        parent = "/tmp";
    char *folder = rh_must_format("%s/reheat-conform-XXXXXX", parent);
    plan->scratch_folder = mkdtemp(folder) ? realpath(folder, NULL) : NULL;
    if (!plan->scratch_folder)
        rh_give_up("cannot make a folder in '%s': %s", parent, strerror(errno));
    free(folder);
}

void rh_release_hosts(rh_conform_plan *plan)
{
    if (plan->scratch_folder)
        rmdir(plan->scratch_folder);
    free(plan->scratch_folder);
    free((void *)plan->host_command);
    free((void *)plan->reference_command);
}

static void set_environment(const rh_matrix_row *row, int statistics)
{
    unsetenv("REHEAT_TIERS");
    unsetenv("REHEAT_OPTIONS");
    if (row->is_foreign)
        return;
    if (row->tiers)
        setenv("REHEAT_TIERS", row->tiers, true);
    char *options = rh_must_format("%sstats-json=/dev/fd/%d", row->options, statistics);
    setenv("REHEAT_OPTIONS", options, true);
    free(options);
}

static _Noreturn void become_host(char *const *command, char *file)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    size_t count = 1;
    while (command[count])
        count++;
    char **words = rh_must_allocate(count + 2, sizeof *words);
    memcpy((void *)words, (const void *)command, count * sizeof *words);
    words[count] = file;
    execvp(command[0], words);
    fprintf(stderr, "cannot start '%s': %s\n", command[0], strerror(errno));
    _exit(EXIT_CANNOT_START);
}

static void collect_statistics(int descriptor, rh_jit_work *work)
{
    char *path = rh_must_format("/dev/fd/%d", descriptor);
    rh_blob json = rh_must_read(path);
    if (json.length > 0)
        rh_read_statistics(&json, work);
    free(json.bytes);
    free(path);
}

void rh_run_in_host(const rh_conform_plan *plan, const rh_run_order *order, rh_run_reply *reply)
{
    const rh_matrix_row *row = &plan->matrix.rows[order->row];
    char *file = rh_write_host_file(plan, order);
    int statistics = memfd_create("statistics", 0);
    pid_t child = statistics < 0 ? -1 : fork();
    if (child < 0)
        rh_give_up("cannot start the host: %s", strerror(errno));
    if (child == 0) {
        set_environment(row, statistics);
        become_host(row->is_foreign ? plan->reference_command : plan->host_command, file);
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (WIFSIGNALED(status)) {
        rh_fail_run(reply, "crashed: %s", strsignal(WTERMSIG(status)));
        reply->outcome = RH_RUN_CRASHED;
    } else if (WEXITSTATUS(status) != 0) {
        rh_fail_run(reply, "exit status %d", WEXITSTATUS(status));
    }
    collect_statistics(statistics, &reply->work);
    close(statistics);
    free(file);
}
