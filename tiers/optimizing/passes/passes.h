/* The passes over a finished graph. Each file says what its pass needs and keeps. None of them asks
 * the host anything. */
#ifndef RH_OPTIMIZING_PASSES_PASSES_H
#define RH_OPTIMIZING_PASSES_PASSES_H

#include "tiers/optimizing/ir/job.h"

void rh_remove_redundant_phis(rh_job *job);
void rh_remove_dead_code(rh_job *job);
void rh_truncate_arithmetic(rh_job *job);
void rh_narrow_states(rh_job *job);
void rh_analyze_ranges(rh_job *job);
void rh_move_cold_blocks(rh_job *job);
void rh_place_refcounts(rh_job *job);

#endif
