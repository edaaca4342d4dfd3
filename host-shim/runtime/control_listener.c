#include "host-shim/runtime/control_listener.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host-shim/runtime/control_folder.h"
#include "host-shim/runtime/control_requests.h"
#include "host-shim/runtime/keep_errno.h"
#include "host-shim/runtime/process_lock.h"

enum {
    LONGEST_REQUEST = 64 * 1024,
    SECONDS_FOR_A_REQUEST = 2,
    LISTENER_STACK_SIZE = 256 * 1024,
};

/* Changes under the process lock. */
static struct {
    char *given_path;
    char *path; /* absolute, since the host may change its folder */
    int socket;
    ino_t socket_inode;
    rh_layout layout;
    rh_host host;
} listener = {.socket = -1};

/* A host may close descriptors that it does not know, and use their numbers again. */
static bool has_own_socket(void)
{
    struct stat status;
    return fstat(listener.socket, &status) == 0 && S_ISSOCK(status.st_mode) &&
           status.st_ino == listener.socket_inode;
}

static bool bind_in(int folder, reheat_error *error)
{
    struct sockaddr_un address = rh_control_address(folder, getpid());
    struct stat status;
    unlink(address.sun_path); /* a dead process may have had the same number */
    int own = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (own < 0 || fchmod(own, S_IRUSR | S_IWUSR) != 0 ||
        bind(own, (struct sockaddr *)&address, sizeof(address)) != 0 ||
        listen(own, SOMAXCONN) != 0 || fstat(own, &status) != 0) {
        rh_fail(error, "cannot listen in the control folder '%s': %s", listener.path,
                strerror(errno));
        if (own >= 0)
            close(own);
        return false;
    }
    listener.socket = own;
    listener.socket_inode = status.st_ino;
    return true;
}

static bool open_socket(reheat_error *error)
{
    uid_t owner;
    listener.socket = -1;
    int folder = rh_open_control_folder(listener.path, &owner, error);
    if (folder < 0)
        return false;
    bool is_open = owner == geteuid() || owner == 0
                       ? bind_in(folder, error)
                       : rh_fail(error,
                                 "the control folder '%s' is refused: another user (%u) owns it, "
                                 "and can write to it",
                                 listener.path, (unsigned)owner);
    close(folder);
    return is_open;
}

/* Naming a tier is running code. */
static bool is_trusted(int connection)
{
    struct ucred peer;
    socklen_t size = sizeof(peer);
    return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
           (peer.uid == 0 || peer.uid == geteuid());
}

static void serve(int connection)
{
    rh_set_patience(connection, SECONDS_FOR_A_REQUEST);
    if (!is_trusted(connection)) {
        rh_send_message(connection, RH_CONTROL_ERROR "only its own user or root may control it");
        return;
    }
    char *request = rh_send_message(connection, RH_CONTROL_OK)
                        ? rh_receive_message(connection, LONGEST_REQUEST)
                        : NULL;
    char *reply = request ? rh_answer_request(request, &listener.host) : NULL;
    if (reply)
        rh_send_message(connection, reply);
    free(request);
    free(reply);
}

static void *accept_clients(void *unused)
{
    for (;;) {
        reheat_error ignored;
        rh_lock_process();
        bool is_open = has_own_socket() || open_socket(&ignored);
        rh_unlock_process();
        if (!is_open)
            return unused;
        int connection = accept4(listener.socket, NULL, NULL, SOCK_CLOEXEC);
        if (connection < 0) {
            usleep(100 * 1000); /* the host may be out of descriptors for a while */
            continue;
        }
        serve(connection);
        close(connection);
    }
}

/* The thread takes none of the host's signals. */
static bool start_thread(reheat_error *error)
{
    sigset_t all;
    sigset_t former;
    pthread_attr_t attributes;
    pthread_t thread;
    sigfillset(&all);
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, LISTENER_STACK_SIZE);
    pthread_sigmask(SIG_SETMASK, &all, &former);
    int failure = pthread_create(&thread, &attributes, accept_clients, NULL);
    pthread_sigmask(SIG_SETMASK, &former, NULL);
    pthread_attr_destroy(&attributes);
    if (failure)
        close(listener.socket);
    return !failure || rh_fail(error, "cannot start the control thread: %s", strerror(failure));
}

/* This cannot wait for the child to run script, since an idle worker must be reached too. */
static void listen_in_child(void)
{
    RH_KEEP_ERRNO;
    reheat_error error;
    if (has_own_socket())
        close(listener.socket);
    if (!open_socket(&error) || !start_thread(&error))
        fprintf(stderr, "reheat: warning: %s\n", error.message);
}

static void remove_socket(void)
{
    char *path;
    if (asprintf(&path, "%s/" RH_CONTROL_SOCKET_FORMAT, listener.path, (int)getpid()) < 0)
        return;
    unlink(path);
    free(path);
}

static bool start_listening(const char *path, const rh_host *host, reheat_error *error)
{
    if (mkdir(path, S_IRWXU) != 0 && errno != EEXIST)
        return rh_fail(error, "cannot make the control folder '%s': %s", path, strerror(errno));
    listener.layout = *host->layout;
    listener.host = *host;
    listener.host.layout = &listener.layout;
    listener.given_path = strdup(path);
    listener.path = listener.given_path ? realpath(path, NULL) : NULL;
    if (!listener.path) {
        rh_fail(error, "cannot open the control folder '%s': %s", path, strerror(errno));
    } else if (open_socket(error) && start_thread(error)) {
        pthread_atfork(NULL, NULL, listen_in_child);
        atexit(remove_socket);
        return true;
    }
    free(listener.given_path);
    free(listener.path);
    listener.given_path = listener.path = NULL;
    return false;
}

bool rh_listen_for_control(const char *path, const rh_host *host, reheat_error *error)
{
    if (getauxval(AT_SECURE))
        return true;
    rh_lock_process();
    bool is_listening = true;
    if (!listener.path)
        is_listening = start_listening(path, host, error);
    else if (strcmp(listener.given_path, path) != 0)
        is_listening =
            rh_fail(error, "the process has the control folder '%s' already", listener.given_path);
    rh_unlock_process();
    return is_listening;
}
