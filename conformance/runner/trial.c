/* Chooses the runs that one test needs, and has them judged. */
#include "conformance/runner/trial.h"

#include <stdlib.h>

#include "conformance/runner/host.h"
#include "conformance/runner/host_files.h"
#include "conformance/runner/judge.h"

static size_t count_rows(const rh_trial *trial)
{
    return trial->ledger->plan->matrix.count;
}

static void skip_variant(rh_trial *trial, rh_test_variant variant, const char *feature)
{
    for (size_t row = 0; row < count_rows(trial); row++) {
        rh_ledger_entry entry = {
            .verdict = RH_VERDICT_SKIPPED,
            .detail = rh_must_format("the engine lacks %s", feature),
        };
        rh_record_verdict(trial->ledger, &(rh_run_order){trial->test, row, variant}, entry);
    }
    trial->has_variant[variant] = false;
}

static void choose_test262_variants(rh_trial *trial, const char *path)
{
    rh_blob text = rh_must_read(path);
    rh_parse_test_metadata(&trial->metadata, &text);
    const rh_test_metadata *metadata = &trial->metadata;
    bool stays_as_written = metadata->no_strict || metadata->is_raw || metadata->is_module;
    trial->has_variant[RH_VARIANT_AS_WRITTEN] = stays_as_written || !metadata->only_strict;
    trial->has_variant[RH_VARIANT_STRICT] = !stays_as_written;
    const char *missing = metadata->missing_feature;
    if (!missing && rh_uses_hosts(trial->ledger->plan))
        missing = rh_find_need_beyond_hosts(&text, metadata);
    for (rh_test_variant variant = 0; variant < RH_VARIANT_COUNT; variant++) {
        if (missing && trial->has_variant[variant])
            skip_variant(trial, variant, missing);
    }
    free(text.bytes);
}

void rh_begin_trial(rh_trial *trial, rh_ledger *ledger, size_t test)
{
    *trial = (rh_trial){.ledger = ledger, .test = test};
    trial->results = rh_must_allocate(count_rows(trial) + 1, sizeof *trial->results);
    trial->work = rh_must_allocate(count_rows(trial), sizeof *trial->work);
    const rh_suite_test *description = &ledger->plan->suite.tests[test];
    if (description->checkout)
        choose_test262_variants(trial, description->path);
    else
        trial->has_variant[RH_VARIANT_AS_WRITTEN] = true;
    if (description->expected_path)
        trial->expected_output = rh_must_read(description->expected_path);
}

static bool has_disagreement(const rh_trial *trial)
{
    for (size_t row = 0; row < count_rows(trial); row++) {
        const rh_run_result *result = &trial->results[row];
        if (rh_run_finished(result) && !rh_runs_agree(result, &trial->results[RH_REFERENCE_ROW]))
            return true;
    }
    return false;
}

static bool variant_needs_a_run(const rh_trial *trial)
{
    if (trial->result_count == 0)
        return true;
    if (!rh_run_finished(&trial->results[RH_REFERENCE_ROW]))
        return false;
    if (trial->result_count == count_rows(trial))
        return has_disagreement(trial);
    return trial->result_count < count_rows(trial);
}

static const rh_run_result *find_result(const rh_trial *trial, size_t index)
{
    return index < trial->result_count ? &trial->results[index] : NULL;
}

static void judge_variant(rh_trial *trial)
{
    rh_evidence evidence = {
        .reference = &trial->results[RH_REFERENCE_ROW],
        .reference_name = trial->ledger->plan->matrix.rows[RH_REFERENCE_ROW].name,
        .second_reference = find_result(trial, count_rows(trial)),
        .expected_output = trial->expected_output.bytes ? &trial->expected_output : NULL,
    };
    for (size_t row = 0; row < count_rows(trial); row++) {
        evidence.result = find_result(trial, row);
        rh_run_order run = {trial->test, row, trial->variant};
        rh_record_verdict(trial->ledger, &run, rh_judge_run(&evidence));
        if (evidence.result)
            rh_add_jit_work(&trial->work[row], &evidence.result->reply.work);
    }
    while (trial->result_count > 0)
        rh_free_run_result(&trial->results[--trial->result_count]);
}

static void end_trial(rh_trial *trial)
{
    for (size_t row = 0; row < count_rows(trial); row++)
        rh_record_test_work(trial->ledger, row, &trial->work[row]);
    trial->ledger->tests_done++;
    if (rh_uses_hosts(trial->ledger->plan))
        rh_remove_host_files(trial->ledger->plan, trial->test);
    rh_free_test_metadata(&trial->metadata);
    free(trial->expected_output.bytes);
    free(trial->results);
    free(trial->work);
}

rh_run_result *rh_next_trial_run(rh_trial *trial, rh_run_order *order)
{
    const rh_conform_plan *plan = trial->ledger->plan;
    if (trial->result_count > 0 && rh_uses_hosts(plan) && plan->suite.tests[trial->test].checkout)
        rh_read_host_outcome(plan, &trial->metadata, &trial->results[trial->result_count - 1]);
    for (; trial->variant < RH_VARIANT_COUNT; trial->variant++) {
        if (!trial->has_variant[trial->variant])
            continue;
        if (variant_needs_a_run(trial)) {
            size_t index = trial->result_count++;
            size_t row = index < count_rows(trial) ? index : RH_REFERENCE_ROW;
            *order = (rh_run_order){trial->test, row, trial->variant};
            return &trial->results[index];
        }
        judge_variant(trial);
    }
    end_trial(trial);
    return NULL;
}
