/* `$262.agent`: scripts on other threads, each in a runtime with the test's JIT settings. */
#ifndef RH_CONFORM_AGENTS_H
#define RH_CONFORM_AGENTS_H

#include "conformance/runner/run.h"

typedef struct rh_agent rh_agent;
typedef struct rh_agent_group rh_agent_group;

rh_agent_group *rh_new_agent_group(const reheat_config *config);

/* Waits for the agents, adds their work and their first uncaught error to the reply, and frees
 * the group. An agent that is blocked cannot be stopped, and sets `left_threads`. */
void rh_finish_agent_group(rh_agent_group *group, rh_run_reply *reply);

/* For a context whose opaque pointer is an rh_test262_host. */
JSValue rh_new_agent_api(JSContext *ctx);

#endif
