/* Writes the totals, and every run that neither passed nor was skipped, as JSON. */
#include "conformance/runner/report.h"

#include <inttypes.h>
#include <stdlib.h>

#include "host-shim/runtime/text.h"

static const char *boolean(bool value)
{
    return value ? "true" : "false";
}

/* For any member but the first of its object. */
static void write_text_member(FILE *stream, const char *key, const char *text)
{
    fprintf(stream, ", \"%s\": ", key);
    rh_write_json_string(text, stream);
}

static void write_count_member(FILE *stream, const char *key, uint64_t count)
{
    fprintf(stream, ", \"%s\": %" PRIu64, key, count);
}

static void write_tier(FILE *stream, const rh_tier_work *tier)
{
    rh_write_json_string(tier->name, stream);
    fprintf(stream, ": {\"compiled\": %" PRIu64, tier->stats.compiled);
    write_count_member(stream, "speculative", tier->stats.speculative);
    write_count_member(stream, "declined", tier->stats.declined);
    write_count_member(stream, "entered", tier->stats.entered);
    write_count_member(stream, "speculative_entered", tier->stats.speculative_entered);
    write_count_member(stream, "osr_entries", tier->stats.osr_entries);
    write_count_member(stream, "code_bytes", tier->stats.code_bytes);
    write_count_member(stream, "tests_entered", tier->tests_entered);
    write_count_member(stream, "tests_speculative", tier->tests_speculative);
    fputc('}', stream);
}

static void write_configuration(FILE *stream, const rh_matrix_row *row, const rh_row_totals *totals)
{
    fputs("{\"name\": ", stream);
    rh_write_json_string(row->name, stream);
    write_text_member(stream, "flags", row->flags);
    for (rh_verdict verdict = RH_VERDICT_PASSED; verdict < RH_VERDICT_COUNT; verdict++)
        write_count_member(stream, rh_verdict_name(verdict), totals->runs[verdict]);
    fprintf(stream, ", \"seconds\": %.3f, \"tiers\": {", totals->seconds);
    for (size_t i = 0; i < totals->work.count; i++) {
        fputs(i > 0 ? ",\n      " : "\n      ", stream);
        write_tier(stream, &totals->work.tiers[i]);
    }
    fputs("}}", stream);
}

static void write_finding(FILE *stream, const rh_ledger *ledger, size_t index)
{
    const rh_conform_plan *plan = ledger->plan;
    const rh_ledger_entry *entry = &ledger->entries[index];
    rh_run_order run = rh_run_of_entry(ledger, index);
    fputs("{\"test\": ", stream);
    rh_write_json_string(plan->suite.tests[run.test].name, stream);
    fprintf(stream, ", \"strict\": %s", boolean(run.variant == RH_VARIANT_STRICT));
    write_text_member(stream, "configuration", plan->matrix.rows[run.row].name);
    write_text_member(stream, "verdict", rh_verdict_name(entry->verdict));
    write_text_member(stream, "detail", entry->detail);
    char *command = rh_command_to_reproduce(plan, &run);
    write_text_member(stream, "reproduce", command);
    free(command);
    fputc('}', stream);
}

static bool is_finding(const rh_ledger *ledger, size_t index)
{
    rh_verdict verdict = ledger->entries[index].verdict;
    if (verdict == RH_VERDICT_ENGINE_FAILS)
        return rh_run_of_entry(ledger, index).row == RH_REFERENCE_ROW;
    return verdict == RH_VERDICT_UNCHECKED || rh_is_problem(verdict);
}

void rh_write_json_report(FILE *stream, const rh_ledger *ledger)
{
    const rh_conform_plan *plan = ledger->plan;
    fputs("{\n  \"format\": 1", stream);
    write_count_member(stream, "tests", plan->suite.count);
    write_count_member(stream, "problems", ledger->problems);
    write_count_member(stream, "warm", plan->settings.rounds);
    fprintf(stream, ", \"bytecode\": %s", boolean(plan->settings.through_bytecode));
    fprintf(stream, ", \"seconds\": %.3f", ledger->seconds);
    if (plan->settings.host)
        write_text_member(stream, "host", plan->settings.host);
    if (plan->settings.reference)
        write_text_member(stream, "reference", plan->settings.reference);
    if (ledger->worker_complaint)
        write_text_member(stream, "worker_error", ledger->worker_complaint);

    fputs(",\n  \"configurations\": [", stream);
    for (size_t row = 0; row < plan->matrix.count; row++) {
        fputs(row > 0 ? ",\n    " : "\n    ", stream);
        write_configuration(stream, &plan->matrix.rows[row], &ledger->totals[row]);
    }

    fputs("\n  ],\n  \"findings\": [", stream);
    const char *separator = "\n    ";
    for (size_t i = 0; i < rh_count_ledger_entries(ledger); i++) {
        if (!is_finding(ledger, i))
            continue;
        fputs(separator, stream);
        separator = ",\n    ";
        write_finding(stream, ledger, i);
    }
    fputs("\n  ]\n}\n", stream);
}
