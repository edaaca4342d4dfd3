/* The globals that test262 asks of its host: `print` and `$262`. */
#ifndef RH_CONFORM_REALM_H
#define RH_CONFORM_REALM_H

#include "conformance/runner/agents.h"

/* What the realms of one runtime share. */
typedef struct rh_test262_host {
    rh_agent_group *agents;
    rh_agent *agent;     /* the one that this runtime is, or NULL for the test itself */
    bool async_complete; /* the outcome is read from what `print` is given */
    char *async_failure; /* from malloc, or NULL */
} rh_test262_host;

/* Defines the globals, and makes `host` the context's opaque pointer. */
void rh_furnish_test262_realm(JSContext *ctx, rh_test262_host *host);

#endif
