/* Decides what the result of a run means, and says why. */
#ifndef RH_CONFORM_JUDGE_H
#define RH_CONFORM_JUDGE_H

#include "conformance/runner/ledger.h"

typedef struct rh_evidence {
    const rh_run_result *result;    /* NULL if the reference did not finish, so it was not run */
    const rh_run_result *reference; /* the same as `result` when the interpreter is judged */
    const char *reference_name;
    const rh_run_result *second_reference; /* made after a disagreement; otherwise NULL */
    const rh_blob *expected_output;        /* NULL if the test has no x.out */
} rh_evidence;

rh_ledger_entry rh_judge_run(const rh_evidence *evidence);

#endif
