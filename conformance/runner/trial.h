/* Takes one test through all of its runs: each variant under each row of the matrix. */
#ifndef RH_CONFORM_TRIAL_H
#define RH_CONFORM_TRIAL_H

#include "conformance/runner/ledger.h"
#include "conformance/runner/metadata.h"

typedef struct rh_trial {
    rh_ledger *ledger;
    size_t test;
    bool has_variant[RH_VARIANT_COUNT];
    rh_test_metadata metadata; /* zero for a program */
    rh_blob expected_output;
    rh_test_variant variant;
    rh_run_result *results; /* of this variant: one for each row, then the second reference */
    size_t result_count;
    rh_jit_work *work; /* for each row */
} rh_trial;

void rh_begin_trial(rh_trial *trial, rh_ledger *ledger, size_t test);

/* Names the next run, and returns where its result goes before the next call. Returns NULL once
 * the verdicts are in the ledger and the trial is freed. */
rh_run_result *rh_next_trial_run(rh_trial *trial, rh_run_order *order);

#endif
