#include "host-shim/runtime/control_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

#include "host-shim/runtime/config.h"

int rh_open_control_folder(const char *path, uid_t *owner, reheat_error *error)
{
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    struct stat status;
    if (folder < 0 || fstat(folder, &status) != 0) {
        rh_fail(error, "cannot open the control folder '%s': %s", path, strerror(errno));
    } else if (status.st_mode & (S_IWGRP | S_IWOTH)) {
        rh_fail(error, "the control folder '%s' is refused: others can write to it (mode %o)", path,
                (unsigned)status.st_mode & 07777);
    } else {
        *owner = status.st_uid;
        return folder;
    }
    if (folder >= 0)
        close(folder);
    return -1;
}

struct sockaddr_un rh_control_address(int folder, pid_t process)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof(address.sun_path),
             "/proc/self/fd/%d/" RH_CONTROL_SOCKET_FORMAT, folder, (int)process);
    return address;
}

void rh_set_patience(int connection, int seconds)
{
    const struct timeval patience = {.tv_sec = seconds};
    setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
    setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof(patience));
}

bool rh_send_message(int connection, const char *text)
{
    for (size_t left = strlen(text) + 1; left > 0;) {
        ssize_t sent = send(connection, text, left, MSG_NOSIGNAL);
        if (sent < 0 && errno == EINTR)
            continue;
        if (sent < 0)
            return false;
        text += sent;
        left -= (size_t)sent;
    }
    return true;
}

char *rh_receive_message(int connection, size_t most)
{
    enum {
        PIECE_SIZE = 16 * 1024,
    };
    char *text = NULL;
    for (size_t size = 0; size <= most;) {
        char *longer = realloc(text, size + PIECE_SIZE);
        if (!longer)
            break;
        text = longer;
        ssize_t got = recv(connection, text + size, PIECE_SIZE, 0);
        if (got < 0 && errno == EINTR)
            continue;
        if (got <= 0)
            break;
        if (memchr(text + size, '\0', (size_t)got))
            return text;
        size += (size_t)got;
    }
    free(text);
    return NULL;
}
