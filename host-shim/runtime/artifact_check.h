/* Finds the faults of an artifact that would crash the host before its code has run. */
#ifndef RH_RUNTIME_ARTIFACT_CHECK_H
#define RH_RUNTIME_ARTIFACT_CHECK_H

#include "reheat/tier.h"

/* Returns NULL, or what is wrong. Relocations are judged when the code is linked. */
const char *rh_check_artifact(const rh_artifact *artifact, const rh_request *request);

#endif
