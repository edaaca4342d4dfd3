/* Reads statistics from, and swaps tiers in, the hosts that listen in a control folder. */
#include "host-shim/cli/control.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "host-shim/program/options.h"
#include "host-shim/runtime/control_folder.h"
#include "host-shim/runtime/loader.h"
#include "host-shim/runtime/text.h"

enum {
    SECONDS_FOR_A_REPLY = 5,
    LONGEST_REPLY = 1 << 30,
    /* Each host waits a while for its runtimes, so this many are asked together. */
    HOSTS_AT_ONCE = 64,
};

static const char usage[] =
    "usage: reheat control DIR stats\n"
    "       reheat control DIR use LIST\n\n"
    "Reaches the processes that were started with the option control=DIR.\n\n"
    "  stats     prints a JSON array with the statistics of each live runtime\n"
    "  use LIST  swaps every runtime to these tiers, given as to --tiers";

typedef struct session {
    int folder;
    const char *request;
    bool wants_stats;
    unsigned reached_count;
    bool has_printed_stats;
    bool has_failed;
} session;

typedef struct host {
    pid_t process;
    int connection;
} host;

/* Zero unless the entry is named as a host's socket is. */
static pid_t process_of(const struct dirent *entry)
{
    char expected[32];
    int process = (int)strtol(entry->d_name, NULL, 10);
    snprintf(expected, sizeof(expected), RH_CONTROL_SOCKET_FORMAT, process);
    return process > 0 && !strcmp(entry->d_name, expected) ? process : 0;
}

static int is_socket_name(const struct dirent *entry)
{
    return process_of(entry) != 0;
}

static void print_lines(FILE *stream, const char *prefix, pid_t process, const char *text)
{
    while (*text) {
        size_t length = strcspn(text, "\n");
        rh_write_line(stream, "%spid %d: %.*s", prefix, (int)process, (int)length, text);
        text += length + (text[length] == '\n');
    }
}

static void report_failure(session *self, pid_t process, const char *cause)
{
    print_lines(stderr, "reheat: ", process, cause);
    self->has_failed = true;
}

/* Returns a message that starts with RH_CONTROL_OK, to be freed; or reports why there is none. */
static char *receive_consent(session *self, const host *from)
{
    char *message = rh_receive_message(from->connection, LONGEST_REPLY);
    if (message && !strncmp(message, RH_CONTROL_OK, strlen(RH_CONTROL_OK)))
        return message;
    bool has_cause = message && !strncmp(message, RH_CONTROL_ERROR, strlen(RH_CONTROL_ERROR));
    report_failure(self, from->process,
                   has_cause ? message + strlen(RH_CONTROL_ERROR) : "it does not answer");
    free(message);
    return NULL;
}

/* Passes over what a dead process has left behind, and clears it away. */
static bool connect_to(session *self, const host *to)
{
    struct sockaddr_un address = rh_control_address(self->folder, to->process);
    rh_set_patience(to->connection, SECONDS_FOR_A_REPLY);
    if (connect(to->connection, (struct sockaddr *)&address, sizeof(address)) == 0)
        return true;
    int cause = errno;
    if (cause == ECONNREFUSED && kill(to->process, 0) != 0 && errno == ESRCH)
        unlink(address.sun_path);
    if (cause != ECONNREFUSED && cause != ENOENT)
        report_failure(self, to->process, strerror(cause));
    return false;
}

/* A host that has not greeted us gets no request, so it cannot act on one after we have given up.
 */
static host ask(session *self, pid_t process)
{
    host asked = {process, socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)};
    if (asked.connection < 0)
        rh_fail_setup("cannot make a socket: %s", strerror(errno));
    char *greeting = connect_to(self, &asked) ? receive_consent(self, &asked) : NULL;
    if (greeting) {
        rh_send_message(asked.connection, self->request);
    } else {
        close(asked.connection);
        asked.connection = -1;
    }
    free(greeting);
    return asked;
}

static void hear(session *self, const host *from)
{
    if (from->connection < 0)
        return;
    char *reply = receive_consent(self, from);
    close(from->connection);
    if (!reply)
        return;
    const char *body = reply + strlen(RH_CONTROL_OK);
    self->reached_count++;
    if (!self->wants_stats) {
        print_lines(stdout, "", from->process, body);
    } else if (*body) {
        printf("%s%s", self->has_printed_stats ? ",\n" : "", body);
        self->has_printed_stats = true;
    }
    free(reply);
}

static void ask_all(session *self, const char *path)
{
    struct dirent **entries;
    int count = scandirat(self->folder, ".", &entries, is_socket_name, versionsort);
    if (count < 0)
        rh_fail_setup("cannot read the control folder '%s': %s", path, strerror(errno));
    for (int next = 0; next < count;) {
        host asked[HOSTS_AT_ONCE];
        int asked_count = 0;
        for (; next < count && asked_count < HOSTS_AT_ONCE; free(entries[next++]))
            asked[asked_count++] = ask(self, process_of(entries[next]));
        for (int i = 0; i < asked_count; i++)
            hear(self, &asked[i]);
    }
    free(entries);
}

/* The hosts have folders of their own, so a module's path is made absolute. */
static char *make_use_request(char *list)
{
    reheat_config *checked = reheat_config_new();
    reheat_error error;
    char *request;
    size_t size;
    FILE *stream = open_memstream(&request, &size);
    if (!checked || !stream)
        rh_fail_setup("out of memory");
    if (!reheat_config_set_tiers(checked, list, &error))
        rh_fail_setup("%s", error.message);
    reheat_config_free(checked);
    fputs("use ", stream);
    while (list) {
        const char *name = strsep(&list, ",");
        char *path = rh_is_module_path(name) ? realpath(name, NULL) : NULL;
        if (rh_is_module_path(name) && !path)
            rh_fail_setup("cannot load tier '%s': %s", name, strerror(errno));
        fprintf(stream, "%s%s", path ? path : name, list ? "," : "");
        free(path);
    }
    if (fclose(stream) != 0)
        rh_fail_setup("out of memory");
    return request;
}

int rh_control_main(int argc, char **argv)
{
    if (argc > 1 && (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h"))) {
        puts(usage);
        return EXIT_SUCCESS;
    }
    session self = {.request = "stats", .wants_stats = argc == 3 && !strcmp(argv[2], "stats")};
    if (!self.wants_stats && (argc != 4 || strcmp(argv[2], "use") != 0))
        rh_fail_setup("'control' takes a folder, and then 'stats' or 'use LIST'");
    char *use_request = self.wants_stats ? NULL : make_use_request(argv[3]);
    if (use_request)
        self.request = use_request;
    reheat_error error;
    uid_t owner;
    self.folder = rh_open_control_folder(argv[1], &owner, &error);
    if (self.folder < 0)
        rh_fail_setup("%s", error.message);

    fputs(self.wants_stats ? "[" : "", stdout);
    ask_all(&self, argv[1]);
    fputs(self.wants_stats ? "]\n" : "", stdout);
    if (!self.wants_stats && !self.reached_count && !self.has_failed) {
        rh_write_line(stderr, "reheat: no process is listening in '%s'", argv[1]);
        self.has_failed = true;
    }
    free(use_request);
    close(self.folder);
    return self.has_failed || fflush(stdout) != 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
