/* The first half of placing reference counts. */
#ifndef RH_OPTIMIZING_OWNERSHIP_H
#define RH_OPTIMIZING_OWNERSHIP_H

#include "tiers/optimizing/ir/job.h"

/* Sets each node's ownership and keeper, and RH_NODE_MOVES. It adds no node. */
void rh_decide_ownership(rh_job *job);

#endif
