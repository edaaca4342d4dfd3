/* Fills in and compares the results of runs. */
#include "conformance/runner/run.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void rh_fail_run(rh_run_reply *reply, const char *format, ...)
{
    if (reply->outcome != RH_RUN_PASSED)
        return;
    reply->outcome = RH_RUN_FAILED;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reply->message, sizeof reply->message, format, arguments);
    va_end(arguments);
}

static rh_tier_work *find_tier(rh_jit_work *work, const char *name)
{
    for (size_t i = 0; i < work->count; i++) {
        if (strncmp(work->tiers[i].name, name, sizeof work->tiers[i].name - 1) == 0)
            return &work->tiers[i];
    }
    if (work->count == RH_MAX_COUNTED_TIERS)
        return NULL;
    rh_tier_work *tier = &work->tiers[work->count++];
    memcpy(tier->name, name, strnlen(name, sizeof tier->name - 1));
    return tier;
}

rh_tier_work *rh_add_tier_work(rh_jit_work *work, const char *name, const reheat_tier_stats *stats)
{
    rh_tier_work *tier = find_tier(work, name);
    if (!tier)
        return NULL;
    tier->stats.compiled += stats->compiled;
    tier->stats.speculative += stats->speculative;
    tier->stats.declined += stats->declined;
    tier->stats.entered += stats->entered;
    tier->stats.speculative_entered += stats->speculative_entered;
    tier->stats.osr_entries += stats->osr_entries;
    tier->stats.code_bytes += stats->code_bytes;
    return tier;
}

void rh_note_verifier_fault(rh_jit_work *work, const char *reason)
{
    if (!work->verifier_fault[0])
        snprintf(work->verifier_fault, sizeof work->verifier_fault, "%s", reason);
}

void rh_add_jit_work(rh_jit_work *work, const rh_jit_work *more)
{
    rh_note_verifier_fault(work, more->verifier_fault);
    for (size_t i = 0; i < more->count; i++)
        rh_add_tier_work(work, more->tiers[i].name, &more->tiers[i].stats);
}

bool rh_run_finished(const rh_run_result *result)
{
    return result->reply.outcome == RH_RUN_PASSED || result->reply.outcome == RH_RUN_FAILED;
}

bool rh_blobs_equal(const rh_blob *left, const rh_blob *right)
{
    return left->length == right->length && memcmp(left->bytes, right->bytes, left->length) == 0;
}

bool rh_blob_has(const rh_blob *blob, const char *text)
{
    return memmem(blob->bytes, blob->length, text, strlen(text)) != NULL;
}

bool rh_runs_agree(const rh_run_result *left, const rh_run_result *right)
{
    return left->reply.outcome == right->reply.outcome &&
           strcmp(left->reply.message, right->reply.message) == 0 &&
           rh_blobs_equal(&left->output, &right->output);
}

void rh_free_run_result(rh_run_result *result)
{
    free(result->output.bytes);
    free(result->errors.bytes);
}
