/* Turns a finished graph into machine code and exit records. */
#ifndef RH_OPTIMIZING_EMIT_EMIT_H
#define RH_OPTIMIZING_EMIT_EMIT_H

#include "tiers/optimizing/ir/job.h"

/* Fills in the job's artifact. Needs reference counts to have been placed. */
void rh_emit_code(rh_job *job);

#endif
