/* Writes the report for people: what went wrong and how to see it again, then the totals. */
#include "conformance/runner/report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "conformance/runner/quoting.h"

enum {
    MAX_LISTED_FINDINGS = 30,
};

static void write_name(FILE *stream, const char *name, int width)
{
    int length = (int)strlen(name);
    rh_write_visible(stream, name, (size_t)length);
    fprintf(stream, "%*s", width > length ? width - length : 0, "");
}

static void write_indented(FILE *stream, const char *lines)
{
    while (*lines) {
        size_t length = strcspn(lines, "\n");
        fputs("    ", stream);
        rh_write_visible(stream, lines, length);
        fputc('\n', stream);
        lines += length + (lines[length] == '\n');
    }
}

static void write_finding(FILE *stream, const rh_ledger *ledger, size_t index)
{
    const rh_conform_plan *plan = ledger->plan;
    const rh_ledger_entry *entry = &ledger->entries[index];
    rh_run_order run = rh_run_of_entry(ledger, index);
    fprintf(stream, "%s: ", rh_verdict_name(entry->verdict));
    write_name(stream, plan->suite.tests[run.test].name, 0);
    fputs(run.variant == RH_VARIANT_STRICT ? " (strict) under " : " under ", stream);
    write_name(stream, plan->matrix.rows[run.row].name, 0);
    fputc('\n', stream);
    write_indented(stream, entry->detail);
    char *command = rh_command_to_reproduce(plan, &run);
    fprintf(stream, "    reproduce    %s\n\n", command);
    free(command);
}

/* What a configuration merely shares with the interpreter is listed once, for the interpreter. */
static bool is_worth_listing(const rh_ledger *ledger, size_t index)
{
    rh_verdict verdict = ledger->entries[index].verdict;
    size_t row = rh_run_of_entry(ledger, index).row;
    rh_verdict reference_verdict = ledger->entries[index - row + RH_REFERENCE_ROW].verdict;
    if (row != RH_REFERENCE_ROW && verdict == reference_verdict)
        return false;
    if (verdict == RH_VERDICT_ENGINE_FAILS || verdict == RH_VERDICT_UNCHECKED)
        return ledger->plan->settings.verbose || !rh_has_anything_passed(ledger);
    return rh_is_problem(verdict);
}

static void write_findings(FILE *stream, const rh_ledger *ledger)
{
    size_t listed = 0;
    size_t left_out = 0;
    for (size_t i = 0; i < rh_count_ledger_entries(ledger); i++) {
        if (!is_worth_listing(ledger, i))
            continue;
        if (listed == MAX_LISTED_FINDINGS && !ledger->plan->settings.verbose) {
            left_out++;
            continue;
        }
        write_finding(stream, ledger, i);
        listed++;
    }
    if (left_out > 0)
        fprintf(stream, "... and %zu more, which --verbose and --json list.\n\n", left_out);
    if (ledger->worker_complaint) {
        fputs("crashed: a worker, after its last test\n", stream);
        write_indented(stream, ledger->worker_complaint);
        fputc('\n', stream);
    }
}

static int widen(int width, const char *name)
{
    int length = (int)strlen(name);
    return length > width ? length : width;
}

static void write_verdict_table(FILE *stream, const rh_ledger *ledger, int name_width)
{
    const rh_matrix *matrix = &ledger->plan->matrix;
    write_name(stream, "configuration", name_width);
    for (rh_verdict verdict = RH_VERDICT_PASSED; verdict < RH_VERDICT_COUNT; verdict++)
        fprintf(stream, " %s", rh_verdict_name(verdict));
    fputs(" seconds\n", stream);
    for (size_t row = 0; row < matrix->count; row++) {
        const rh_row_totals *totals = &ledger->totals[row];
        write_name(stream, matrix->rows[row].name, name_width);
        for (rh_verdict verdict = RH_VERDICT_PASSED; verdict < RH_VERDICT_COUNT; verdict++)
            fprintf(stream, " %*zu", widen(0, rh_verdict_name(verdict)), totals->runs[verdict]);
        fprintf(stream, " %7.1f\n", totals->seconds);
    }
}

static void write_tier_table(FILE *stream, const rh_ledger *ledger, int name_width)
{
    const rh_matrix *matrix = &ledger->plan->matrix;
    fputc('\n', stream);
    write_name(stream, "configuration", name_width);
    fputs(" tier        compiled declined  entered code_KiB tests_entered tests_speculative\n",
          stream);
    for (size_t row = RH_REFERENCE_ROW + 1; row < matrix->count; row++) {
        const rh_jit_work *work = &ledger->totals[row].work;
        if (work->count == 0) {
            write_name(stream, matrix->rows[row].name, name_width);
            fputs(" (no tier was loaded)\n", stream);
        }
        for (size_t i = 0; i < work->count; i++) {
            const rh_tier_work *tier = &work->tiers[i];
            write_name(stream, matrix->rows[row].name, name_width);
            fputc(' ', stream);
            write_name(stream, tier->name, widen(0, "optimizing"));
            fprintf(stream, " %9" PRIu64 " %8" PRIu64 " %8" PRIu64 " %8" PRIu64,
                    tier->stats.compiled, tier->stats.declined, tier->stats.entered,
                    (tier->stats.code_bytes + 1023) / 1024);
            fprintf(stream, " %13" PRIu64 " %17" PRIu64 "\n", tier->tests_entered,
                    tier->tests_speculative);
        }
    }
}

static void write_conclusion(FILE *stream, const rh_ledger *ledger)
{
    size_t tests = ledger->plan->suite.count;
    fprintf(stream, "\n%zu test%s in %.1f s: ", tests, tests == 1 ? "" : "s", ledger->seconds);
    if (ledger->problems > 0)
        fprintf(stream, "%zu problem%s", ledger->problems, ledger->problems == 1 ? "" : "s");
    else if (!rh_has_anything_passed(ledger))
        fputs("nothing passed", stream);
    else
        fputs("no differences", stream);
    size_t unchecked = 0;
    for (size_t row = 0; row < ledger->plan->matrix.count; row++)
        unchecked += ledger->totals[row].runs[RH_VERDICT_UNCHECKED];
    if (unchecked > 0)
        fprintf(stream, ", %zu unchecked (--verbose says why)", unchecked);
    fputs(".\n", stream);
}

void rh_write_text_report(FILE *stream, const rh_ledger *ledger)
{
    const rh_matrix *matrix = &ledger->plan->matrix;
    int name_width = widen(0, "configuration");
    for (size_t row = 0; row < matrix->count; row++)
        name_width = widen(name_width, matrix->rows[row].name);
    write_findings(stream, ledger);
    write_verdict_table(stream, ledger, name_width);
    if (matrix->count > 1)
        write_tier_table(stream, ledger, name_width);
    write_conclusion(stream, ledger);
}
