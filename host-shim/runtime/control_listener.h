/* Follows "control=DIR": a thread of each process waits for `reheat control` on a socket there. */
#ifndef RH_RUNTIME_CONTROL_LISTENER_H
#define RH_RUNTIME_CONTROL_LISTENER_H

#include "reheat/reheat.h"
#include "reheat/tier.h"

/* Makes the folder if there is none, and listens from now on, also in forked processes. Does
 * nothing if the process listens there already, or has gained privileges by being started. */
bool rh_listen_for_control(const char *path, const rh_host *host, reheat_error *error);

/* The same with the engine's table, for a caller that has no runtime yet. The binding defines it.
 */
bool rh_start_control(const reheat_config *config, reheat_error *error);

#endif
