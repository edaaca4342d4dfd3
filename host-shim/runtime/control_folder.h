/* The folder through which `reheat control` reaches hosts, and what is said there.
 *
 * Each process listens on a Unix socket called PID.sock. Every message is text that ends in a zero
 * byte, so one that is cut short is known to be. The host speaks first, and each of its messages
 * starts with "ok\n" or "error\n". The client then asks for "stats", or for "use LIST". */
#ifndef RH_RUNTIME_CONTROL_FOLDER_H
#define RH_RUNTIME_CONTROL_FOLDER_H

#include <sys/types.h>
#include <sys/un.h>

#include "reheat/reheat.h"

#define RH_CONTROL_OK "ok\n"
#define RH_CONTROL_ERROR "error\n"
#define RH_CONTROL_SOCKET_FORMAT "%d.sock"

/* Returns a descriptor, or -1 with the cause. A folder that more than its owner can write to is
 * refused. */
int rh_open_control_folder(const char *path, uid_t *owner, reheat_error *error);
/* It goes through the descriptor, so the folder's own path may have any length. */
struct sockaddr_un rh_control_address(int folder, pid_t process);

/* Bounds the wait for each read and write. */
void rh_set_patience(int connection, int seconds);
bool rh_send_message(int connection, const char *text);
/* Returns the text, to be freed. Returns NULL if it is late, cut short or longer than `most`. */
char *rh_receive_message(int connection, size_t most);

#endif
