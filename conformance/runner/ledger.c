/* Stores verdicts and keeps their totals. */
#include "conformance/runner/ledger.h"

#include <errno.h>
#include <stdlib.h>

#include "conformance/runner/quoting.h"

size_t rh_count_ledger_entries(const rh_ledger *ledger)
{
    return ledger->plan->suite.count * RH_VARIANT_COUNT * ledger->plan->matrix.count;
}

rh_run_order rh_run_of_entry(const rh_ledger *ledger, size_t index)
{
    size_t rows = ledger->plan->matrix.count;
    return (rh_run_order){
        .test = index / rows / RH_VARIANT_COUNT,
        .variant = (rh_test_variant)(index / rows % RH_VARIANT_COUNT),
        .row = index % rows,
    };
}

void rh_open_ledger(rh_ledger *ledger, const rh_conform_plan *plan)
{
    *ledger = (rh_ledger){.plan = plan};
    ledger->entries = rh_must_allocate(rh_count_ledger_entries(ledger), sizeof *ledger->entries);
    ledger->totals = rh_must_allocate(plan->matrix.count, sizeof *ledger->totals);
}

void rh_free_ledger(rh_ledger *ledger)
{
    for (size_t i = 0; i < rh_count_ledger_entries(ledger); i++)
        free(ledger->entries[i].detail);
    free(ledger->entries);
    free(ledger->totals);
    free(ledger->worker_complaint);
}

void rh_record_verdict(rh_ledger *ledger, const rh_run_order *run, rh_ledger_entry entry)
{
    size_t rows = ledger->plan->matrix.count;
    ledger->entries[(run->test * RH_VARIANT_COUNT + run->variant) * rows + run->row] = entry;
    ledger->totals[run->row].runs[entry.verdict]++;
    ledger->totals[run->row].seconds += entry.seconds;
    ledger->problems += rh_is_problem(entry.verdict);
}

void rh_record_test_work(rh_ledger *ledger, size_t row, const rh_jit_work *work)
{
    for (size_t i = 0; i < work->count; i++) {
        const rh_tier_work *tier = &work->tiers[i];
        rh_tier_work *total = rh_add_tier_work(&ledger->totals[row].work, tier->name, &tier->stats);
        if (!total)
            continue;
        total->tests_entered += tier->stats.entered > 0;
        total->tests_speculative += tier->stats.speculative_entered > 0;
    }
}

bool rh_has_anything_passed(const rh_ledger *ledger)
{
    for (size_t row = 0; row < ledger->plan->matrix.count; row++) {
        if (ledger->totals[row].runs[RH_VERDICT_PASSED] > 0)
            return true;
    }
    return false;
}

bool rh_is_problem(rh_verdict verdict)
{
    return verdict >= RH_VERDICT_DIFFERENT;
}

const char *rh_verdict_name(rh_verdict verdict)
{
    static const char *const names[RH_VERDICT_COUNT] = {
        [RH_VERDICT_PASSED] = "passed",       [RH_VERDICT_ENGINE_FAILS] = "engine_fails",
        [RH_VERDICT_SKIPPED] = "skipped",     [RH_VERDICT_UNCHECKED] = "unchecked",
        [RH_VERDICT_DIFFERENT] = "different", [RH_VERDICT_WRONG_OUTPUT] = "wrong_output",
        [RH_VERDICT_CRASHED] = "crashed",     [RH_VERDICT_TIMED_OUT] = "timed_out",
    };
    return names[verdict];
}

static void write_flag(FILE *stream, const char *flag, const char *value)
{
    if (!value)
        return;
    fprintf(stream, " %s ", flag);
    rh_write_shell_word(stream, value);
}

char *rh_command_to_reproduce(const rh_conform_plan *plan, const rh_run_order *run)
{
    const rh_conform_settings *settings = &plan->settings;
    const rh_matrix_row *row = &plan->matrix.rows[run->row];
    const char *path = plan->suite.tests[run->test].path;
    rh_blob command;
    FILE *stream = rh_must_open_blob(&command);

    rh_write_shell_word(stream, program_invocation_name);
    fputs(" conform", stream);
    write_flag(stream, "--host", settings->host);
    write_flag(stream, "--reference", settings->reference);
    char *configuration = rh_must_format("%s=%s", row->name, row->flags);
    write_flag(stream, "--config", row->is_foreign ? "interpreter" : configuration);
    free(configuration);
    if (settings->rounds > 1)
        fprintf(stream, " --warm %u", settings->rounds);
    if (settings->through_bytecode)
        fputs(" --bytecode", stream);
    if (settings->timeout_seconds != RH_DEFAULT_TIMEOUT_SECONDS)
        fprintf(stream, " --timeout %g", settings->timeout_seconds);
    fputs(path[0] == '-' ? " -- " : " ", stream);
    rh_write_shell_word(stream, path);

    rh_must_close_blob(stream);
    return command.bytes;
}
