/* The verdict on every run of a suite, from which the reports are written. */
#ifndef RH_CONFORM_LEDGER_H
#define RH_CONFORM_LEDGER_H

#include "conformance/runner/run.h"

typedef enum rh_verdict {
    RH_VERDICT_NONE, /* the test has no such variant */
    RH_VERDICT_PASSED,
    RH_VERDICT_ENGINE_FAILS, /* the interpreter fails in the same way */
    RH_VERDICT_SKIPPED,      /* needs a feature that the engine lacks */
    RH_VERDICT_UNCHECKED,    /* the interpreter gave nothing to compare with */
    /* Those from here on are problems, and make the exit status 1. */
    RH_VERDICT_DIFFERENT,    /* from the interpreter */
    RH_VERDICT_WRONG_OUTPUT, /* as the interpreter, but not as x.out */
    RH_VERDICT_CRASHED,
    RH_VERDICT_TIMED_OUT,
    RH_VERDICT_COUNT
} rh_verdict;

typedef struct rh_ledger_entry {
    rh_verdict verdict;
    float seconds;
    char *detail; /* lines of printable text, the first a summary; NULL for a pass */
} rh_ledger_entry;

typedef struct rh_row_totals {
    size_t runs[RH_VERDICT_COUNT];
    double seconds;
    rh_jit_work work;
} rh_row_totals;

typedef struct rh_ledger {
    const rh_conform_plan *plan;
    rh_ledger_entry *entries;
    rh_row_totals *totals; /* for each row of the matrix */
    size_t tests_done;
    size_t problems;
    char *worker_complaint; /* from the first worker that did not exit cleanly, or NULL */
    double seconds;
} rh_ledger;

void rh_open_ledger(rh_ledger *ledger, const rh_conform_plan *plan);
void rh_free_ledger(rh_ledger *ledger);

/* Takes over the entry's detail. */
void rh_record_verdict(rh_ledger *ledger, const rh_run_order *run, rh_ledger_entry entry);

/* Adds what the tiers of one row did in all the variants of one test. */
void rh_record_test_work(rh_ledger *ledger, size_t row, const rh_jit_work *work);

/* Entries are numbered by test, then variant, then row. */
size_t rh_count_ledger_entries(const rh_ledger *ledger);
rh_run_order rh_run_of_entry(const rh_ledger *ledger, size_t index);

/* Runs that all fail alike agree, but show nothing: the engine or the harness is probably broken.
 */
bool rh_has_anything_passed(const rh_ledger *ledger);

bool rh_is_problem(rh_verdict verdict);

/* As the reports spell it. */
const char *rh_verdict_name(rh_verdict verdict);

/* Returns, from malloc, a shell command that does this run and the interpreter's again. */
char *rh_command_to_reproduce(const rh_conform_plan *plan, const rh_run_order *run);

#endif
