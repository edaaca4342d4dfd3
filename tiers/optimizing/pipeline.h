/* The steps from a request to an artifact, and the one runner that they all go through. */
#ifndef RH_OPTIMIZING_PIPELINE_H
#define RH_OPTIMIZING_PIPELINE_H

#include "tiers/optimizing/ir/job.h"

typedef struct rh_phase {
    const char *name;
    void (*run)(rh_job *job);
    rh_pass needs;      /* that users can turn it off by, or RH_ALWAYS */
    bool has_refcounts; /* the graph does, afterwards */
} rh_phase;

#define RH_ALWAYS RH_PASS_COUNT

/* NULL if there is none of that name. */
const rh_phase *rh_find_phase(const char *name);

/* Each fails through the job's arena. The first runs the phases that ask the host about the heap.
 * The second runs the rest, on any thread, and fills in the artifact. */
void rh_begin_pipeline(rh_job *job);
void rh_finish_pipeline(rh_job *job);

#endif
