/* One run of one test under one configuration: what is asked, and what comes of it. */
#ifndef RH_CONFORM_RUN_H
#define RH_CONFORM_RUN_H

#include "conformance/runner/matrix.h"
#include "conformance/runner/must.h"
#include "conformance/runner/suite.h"

/* Fixed before the first worker is forked, so workers and their parent share indices into it. */
typedef struct rh_conform_plan {
    rh_conform_settings settings;
    rh_matrix matrix;
    rh_suite suite;
    /* These are NULL when the runner's own engine runs the tests. A command ends in NULL. */
    char **host_command;
    char **reference_command;
    char *scratch_folder;
} rh_conform_plan;

typedef enum rh_test_variant {
    RH_VARIANT_AS_WRITTEN,
    RH_VARIANT_STRICT, /* with "use strict" put in front */
    RH_VARIANT_COUNT
} rh_test_variant;

typedef struct rh_run_order {
    size_t test;
    size_t row;
    rh_test_variant variant;
} rh_run_order;

typedef enum rh_run_outcome {
    RH_RUN_PASSED,
    RH_RUN_FAILED,
    RH_RUN_CRASHED,
    RH_RUN_TIMED_OUT,
} rh_run_outcome;

enum {
    RH_MAX_COUNTED_TIERS = 8,
};

typedef struct rh_tier_work {
    char name[64];
    reheat_tier_stats stats; /* its own `name` is not used */
    uint64_t tests_entered;  /* tests are only counted for a whole suite */
    uint64_t tests_speculative;
} rh_tier_work;

typedef struct rh_jit_work {
    rh_tier_work tiers[RH_MAX_COUNTED_TIERS];
    size_t count;
    char verifier_fault[256]; /* the first that a tier found in its own work, or empty */
} rh_jit_work;

/* What a worker says about a run. It holds no pointer, since it is sent to another process. */
typedef struct rh_run_reply {
    rh_run_outcome outcome;
    char message[512]; /* why it did not pass */
    bool left_threads; /* so its process cannot be used again */
    bool called_exit;  /* so the exit status is the program's own choice */
    rh_jit_work work;
} rh_run_reply;

typedef struct rh_run_result {
    rh_run_reply reply;
    rh_blob output;
    rh_blob errors;
    double seconds;
} rh_run_result;

/* Keeps the first failure of a run. */
__attribute__((format(printf, 2, 3))) void rh_fail_run(rh_run_reply *reply, const char *format,
                                                       ...);

/* Returns the entry of the tier that took the figures, or NULL if there is no room for it. */
rh_tier_work *rh_add_tier_work(rh_jit_work *work, const char *name, const reheat_tier_stats *stats);

/* Keeps the first fault. */
void rh_note_verifier_fault(rh_jit_work *work, const char *reason);

/* Adds the figures of every tier. */
void rh_add_jit_work(rh_jit_work *work, const rh_jit_work *more);

bool rh_run_finished(const rh_run_result *result);
bool rh_blobs_equal(const rh_blob *left, const rh_blob *right);
bool rh_blob_has(const rh_blob *blob, const char *text);

/* Standard error is left out, since the JIT's traces go there. */
bool rh_runs_agree(const rh_run_result *left, const rh_run_result *right);

void rh_free_run_result(rh_run_result *result);

#endif
