/* Answers `reheat control` for the runtimes of a process.
 *
 * Requests come on a thread of their own. It reads a runtime's statistics under the process lock,
 * so a runtime that is idle has them too. It never changes a runtime: it leaves an order, which the
 * runtime's own thread follows before it runs more script. An order also holds for later runtimes.
 */
#ifndef RH_RUNTIME_CONTROL_REQUESTS_H
#define RH_RUNTIME_CONTROL_REQUESTS_H

#include <stdatomic.h>

#include "host-shim/runtime/stats.h"

typedef struct rh_controlled {
    const rh_stats *stats;
    const rh_tier_set *tiers;
    atomic_bool *has_order; /* where the engine looks */

    struct rh_controlled *next;
    unsigned number;       /* from 1; zero unless it is under control */
    unsigned orders_heard; /* how many there had been when it last followed one */
    char *failure;         /* of that order, or NULL */
} rh_controlled;

/* The runtime has filled in the first three members. */
void rh_put_under_control(rh_controlled *runtime);
void rh_release_from_control(rh_controlled *runtime);

typedef bool rh_tier_swapper(void *context, const char *const *names, size_t count,
                             reheat_error *error);
/* On the runtime's thread, once `has_order` is set. */
void rh_follow_order(rh_controlled *runtime, rh_tier_swapper *swap, void *context);

/* Returns the reply, to be freed, or NULL if there is no memory. */
char *rh_answer_request(const char *request, const rh_host *host);

#endif
