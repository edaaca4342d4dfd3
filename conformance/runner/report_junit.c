/* Writes JUnit XML: a suite for each configuration, and a case for each run. Only problems are
 * failures, so a CI service agrees with the exit status. */
#include "conformance/runner/report.h"

#include <stdlib.h>
#include <string.h>

#include "conformance/runner/quoting.h"

static void write_summary_attribute(FILE *stream, const rh_ledger_entry *entry)
{
    char *summary = rh_must_format("%s: %.*s", rh_verdict_name(entry->verdict),
                                   (int)strcspn(entry->detail, "\n"), entry->detail);
    fputs(" message=\"", stream);
    rh_write_xml_text(stream, summary);
    fputc('"', stream);
    free(summary);
}

static void write_failure(FILE *stream, const rh_ledger_entry *entry, const char *command)
{
    fprintf(stream, "<failure type=\"%s\"", rh_verdict_name(entry->verdict));
    write_summary_attribute(stream, entry);
    fputc('>', stream);
    rh_write_xml_text(stream, entry->detail);
    fputs("\nreproduce    ", stream);
    rh_write_xml_text(stream, command);
    fputs("</failure>", stream);
}

static void write_case(FILE *stream, const rh_ledger *ledger, size_t index)
{
    const rh_conform_plan *plan = ledger->plan;
    const rh_ledger_entry *entry = &ledger->entries[index];
    rh_run_order run = rh_run_of_entry(ledger, index);
    fputs("    <testcase classname=\"", stream);
    rh_write_xml_text(stream, plan->matrix.rows[run.row].name);
    fputs("\" name=\"", stream);
    rh_write_xml_text(stream, plan->suite.tests[run.test].name);
    fprintf(stream, "%s\" time=\"%.3f\">", run.variant == RH_VARIANT_STRICT ? " (strict)" : "",
            entry->seconds);
    if (rh_is_problem(entry->verdict)) {
        char *command = rh_command_to_reproduce(plan, &run);
        write_failure(stream, entry, command);
        free(command);
    } else if (entry->verdict != RH_VERDICT_PASSED) {
        fputs("<skipped", stream);
        write_summary_attribute(stream, entry);
        fputs("/>", stream);
    }
    fputs("</testcase>\n", stream);
}

static void write_suite(FILE *stream, const rh_ledger *ledger, size_t row)
{
    const rh_row_totals *totals = &ledger->totals[row];
    size_t runs = 0;
    size_t failures = 0;
    for (rh_verdict verdict = RH_VERDICT_PASSED; verdict < RH_VERDICT_COUNT; verdict++) {
        runs += totals->runs[verdict];
        failures += rh_is_problem(verdict) ? totals->runs[verdict] : 0;
    }
    fputs("  <testsuite name=\"", stream);
    rh_write_xml_text(stream, ledger->plan->matrix.rows[row].name);
    fprintf(stream, "\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\"", runs,
            failures, runs - failures - totals->runs[RH_VERDICT_PASSED]);
    fprintf(stream, " time=\"%.3f\">\n", totals->seconds);
    for (size_t i = row; i < rh_count_ledger_entries(ledger); i += ledger->plan->matrix.count) {
        if (ledger->entries[i].verdict != RH_VERDICT_NONE)
            write_case(stream, ledger, i);
    }
    fputs("  </testsuite>\n", stream);
}

static void write_worker_complaint(FILE *stream, const char *complaint)
{
    fputs("  <testsuite name=\"workers\" tests=\"1\" failures=\"1\" errors=\"0\" skipped=\"0\">\n"
          "    <testcase classname=\"workers\" name=\"exit\"><failure type=\"crashed\">",
          stream);
    rh_write_xml_text(stream, complaint);
    fputs("</failure></testcase>\n  </testsuite>\n", stream);
}

void rh_write_junit_report(FILE *stream, const rh_ledger *ledger)
{
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", stream);
    fprintf(stream, "<testsuites name=\"reheat conform\" time=\"%.3f\">\n", ledger->seconds);
    for (size_t row = 0; row < ledger->plan->matrix.count; row++)
        write_suite(stream, ledger, row);
    if (ledger->worker_complaint)
        write_worker_complaint(stream, ledger->worker_complaint);
    fputs("</testsuites>\n", stream);
}
