/* Finds which known option is most like an unknown one. */
#ifndef RH_RUNTIME_SUGGESTION_H
#define RH_RUNTIME_SUGGESTION_H

#include "host-shim/runtime/config.h"

typedef struct rh_suggestion {
    const char *unknown;
    char nearest[128];
    unsigned distance;
} rh_suggestion;

/* Starts with the keys that belong to no tier. */
rh_suggestion rh_start_suggestion(const char *unknown);
void rh_consider(rh_suggestion *suggestion, const char *tier, const char *key);
/* Names the nearest option, if it is near enough to have been meant. */
bool rh_fail_unknown_option(const rh_suggestion *suggestion, reheat_error *error);

#endif
