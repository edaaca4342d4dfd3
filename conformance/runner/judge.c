/* Tells what a tier changed from what the engine gets wrong anyway. */
#include "conformance/runner/judge.h"

#include <string.h>

#include "conformance/runner/quoting.h"

enum {
    SHOWN_LINE_BYTES = 200,
    SHOWN_BYTES_BEFORE_DIFFERENCE = 80,
    SHOWN_ERROR_LINES = 40,
};

static bool has_wrong_output(const rh_evidence *evidence, const rh_run_result *result)
{
    return evidence->expected_output && !rh_blobs_equal(&result->output, evidence->expected_output);
}

/* Tests that print the time or race threads need not give the same result twice. For those, only
 * passing or failing counts, and only if the interpreter is steady in that. */
static bool disagreement_may_be_chance(const rh_evidence *evidence)
{
    const rh_run_result *first = evidence->reference;
    const rh_run_result *second = evidence->second_reference;
    if (!second || !rh_run_finished(second) || rh_runs_agree(first, second))
        return false;
    return evidence->result->reply.outcome == first->reply.outcome ||
           evidence->result->reply.outcome == second->reply.outcome;
}

static rh_verdict find_verdict(const rh_evidence *evidence)
{
    const rh_run_result *result = evidence->result;
    if (!result)
        return RH_VERDICT_UNCHECKED;
    if (result->reply.outcome == RH_RUN_CRASHED || result->reply.work.verifier_fault[0])
        return RH_VERDICT_CRASHED;
    if (result->reply.outcome == RH_RUN_TIMED_OUT) {
        bool is_own_failure = result == evidence->reference && !evidence->expected_output;
        return is_own_failure ? RH_VERDICT_ENGINE_FAILS : RH_VERDICT_TIMED_OUT;
    }
    if (!rh_runs_agree(result, evidence->reference)) {
        if (!disagreement_may_be_chance(evidence))
            return RH_VERDICT_DIFFERENT;
        return has_wrong_output(evidence, result) ? RH_VERDICT_WRONG_OUTPUT : RH_VERDICT_UNCHECKED;
    }
    if (has_wrong_output(evidence, result))
        return RH_VERDICT_WRONG_OUTPUT;
    return result->reply.outcome == RH_RUN_PASSED ? RH_VERDICT_PASSED : RH_VERDICT_ENGINE_FAILS;
}

/* Shows the start of a line, and returns the length of all of it. */
static size_t show_line(FILE *detail, const rh_blob *text, size_t start)
{
    const char *line = text->bytes + start;
    const char *newline = memchr(line, '\n', text->length - start);
    size_t length = newline ? (size_t)(newline - line) : text->length - start;
    rh_write_visible(detail, line, length < SHOWN_LINE_BYTES ? length : SHOWN_LINE_BYTES);
    if (length > SHOWN_LINE_BYTES)
        fputs("...", detail);
    else if (!newline)
        fputs(length ? " (ends here)" : "(ends here)", detail);
    return length;
}

static void show_first_difference(FILE *detail, const rh_blob *output, const char *source,
                                  const rh_blob *expected)
{
    size_t line = 1;
    size_t start = 0;
    size_t at = 0;
    for (; at < output->length && at < expected->length; at++) {
        if (output->bytes[at] != expected->bytes[at])
            break;
        if (output->bytes[at] == '\n') {
            line++;
            start = at + 1;
        }
    }
    bool is_cut = at - start > SHOWN_BYTES_BEFORE_DIFFERENCE;
    if (is_cut)
        start = at - SHOWN_BYTES_BEFORE_DIFFERENCE;
    fprintf(detail, "line %zu of the output differs\n%-11s  %s", line, source, is_cut ? "..." : "");
    show_line(detail, expected, start);
    fprintf(detail, "\n%-11s  %s", "this run", is_cut ? "..." : "");
    show_line(detail, output, start);
}

static void show_outcome(FILE *detail, const rh_run_result *result)
{
    const char *text = result->reply.outcome == RH_RUN_PASSED ? "passed" : result->reply.message;
    rh_write_visible(detail, text, strlen(text));
}

static void show_disagreement(FILE *detail, const rh_evidence *evidence)
{
    const rh_run_result *result = evidence->result;
    const rh_run_result *reference = evidence->reference;
    if (result->reply.outcome == reference->reply.outcome &&
        !rh_blobs_equal(&result->output, &reference->output)) {
        show_first_difference(detail, &result->output, evidence->reference_name,
                              &reference->output);
        return;
    }
    fprintf(detail, "the outcome differs\n%-11s  ", evidence->reference_name);
    show_outcome(detail, reference);
    fputs("\nthis run     ", detail);
    show_outcome(detail, result);
}

static void show_errors(FILE *detail, const rh_blob *errors)
{
    size_t start = 0;
    for (int line = 0; line < SHOWN_ERROR_LINES && start < errors->length; line++) {
        fputs("\nstderr       ", detail);
        start += show_line(detail, errors, start) + 1;
    }
}

static char *explain(rh_verdict verdict, const rh_evidence *evidence)
{
    const rh_run_result *result = evidence->result;
    rh_blob text;
    FILE *detail = rh_must_open_blob(&text);
    if (!result) {
        fprintf(detail, "not run, since the %s ", evidence->reference_name);
        show_outcome(detail, evidence->reference);
    } else if (verdict == RH_VERDICT_UNCHECKED) {
        fprintf(detail, "the %s's own result varies from run to run", evidence->reference_name);
    } else if (result->reply.work.verifier_fault[0]) {
        const char *fault = result->reply.work.verifier_fault;
        rh_write_visible(detail, fault, strlen(fault));
    } else if (verdict == RH_VERDICT_DIFFERENT) {
        show_disagreement(detail, evidence);
    } else if (verdict == RH_VERDICT_WRONG_OUTPUT) {
        show_first_difference(detail, &result->output, ".out file", evidence->expected_output);
    } else {
        show_outcome(detail, result);
    }
    if (result && rh_is_problem(verdict))
        show_errors(detail, &result->errors);
    rh_must_close_blob(detail);
    return text.bytes;
}

rh_ledger_entry rh_judge_run(const rh_evidence *evidence)
{
    rh_verdict verdict = find_verdict(evidence);
    return (rh_ledger_entry){
        .verdict = verdict,
        .seconds = evidence->result ? (float)evidence->result->seconds : 0,
        .detail = verdict == RH_VERDICT_PASSED ? NULL : explain(verdict, evidence),
    };
}
