#include "host-shim/runtime/stats.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "host-shim/runtime/keep_errno.h"
#include "host-shim/runtime/process_lock.h"
#include "host-shim/runtime/text.h"

enum {
    MAX_TALLIES = 256,
};

static const char *const virtual_names[RH_MATERIALIZED_KIND_COUNT] = {
    "object", "array", "closure", "context", "context_extension"};

rh_tally *rh_find_tally(rh_tally **list, const char *name)
{
    unsigned count = 0;
    for (; *list; list = &(*list)->next) {
        if (++count > MAX_TALLIES || !strcmp((*list)->name, name))
            return *list;
    }
    if (count == MAX_TALLIES)
        name = "other reasons";
    size_t size = strlen(name) + 1;
    RH_KEEP_ERRNO;
    rh_lock_process();
    *list = calloc(1, sizeof(rh_tally) + size);
    if (*list)
        memcpy((*list)->name, name, size);
    rh_unlock_process();
    return *list;
}

static void free_tallies(rh_tally *tally)
{
    while (tally) {
        rh_tally *next = tally->next;
        free(tally);
        tally = next;
    }
}

void rh_free_stats(rh_stats *stats)
{
    free_tallies(stats->exit_reasons);
    free_tallies(stats->decline_reasons);
    free_tallies(stats->invalidation_reasons);
    rh_free_findings(&stats->hot_functions);
    rh_free_findings(&stats->deopts);
    rh_free_findings(&stats->refusals);
}

/* Names come from tiers, which anyone may write. */
static void write_key(const char *name, bool is_first, FILE *stream)
{
    fputs(is_first ? "" : ", ", stream);
    rh_write_json_string(name, stream);
    fputs(": ", stream);
}

static void write_counts(const char *const *names, const uint64_t *counts, unsigned count,
                         FILE *stream)
{
    fputc('{', stream);
    for (unsigned i = 0; i < count; i++) {
        write_key(names[i], i == 0, stream);
        fprintf(stream, "%" PRIu64, counts[i]);
    }
    fputc('}', stream);
}

static void write_tallies(const rh_tally *tally, FILE *stream)
{
    fputc('{', stream);
    for (bool is_first = true; tally; tally = tally->next) {
        if (!tally->count)
            continue;
        write_key(tally->name, is_first, stream);
        fprintf(stream, "%" PRIu64, tally->count);
        is_first = false;
    }
    fputc('}', stream);
}

static void write_tier(const rh_loaded_tier *loaded, FILE *stream)
{
    const reheat_tier_stats *stats = &loaded->stats;
    /* Printed as integers, since the locale may have a decimal comma. */
    uint64_t microseconds = (uint64_t)(loaded->compile_ms * 1000);
    write_key(stats->name, true, stream);
    fprintf(stream,
            "{\"compiled\": %" PRIu64 ", \"declined\": %" PRIu64 ", \"entered\": %" PRIu64
            ", \"compile_ms\": %" PRIu64 ".%03" PRIu64 ", \"osr_entries\": %" PRIu64
            ",\n      \"counters\": ",
            stats->compiled, stats->declined, stats->entered, microseconds / 1000,
            microseconds % 1000, stats->osr_entries);
    write_counts(loaded->counter_names, loaded->counters, rh_count_names(loaded->counter_names),
                 stream);
    fputs(",\n      \"passes\": {", stream);
    for (unsigned i = 0; i < rh_count_names(loaded->pass_names); i++) {
        write_key(loaded->pass_names[i], i == 0, stream);
        fputs(loaded->disabled_passes >> i & 1 ? "false" : "true", stream);
    }
    fputs("}}", stream);
}

void rh_write_stats_members(const rh_stats *stats, const rh_tier_set *tiers, FILE *stream)
{
    fprintf(stream, "  \"format\": 1,\n  \"code_bytes\": %" PRIu64 ",\n  \"tiers\": {",
            stats->code_bytes);
    for (const rh_loaded_tier *tier = tiers->known; tier; tier = tier->next) {
        fputs(tier == tiers->known ? "\n    " : ",\n    ", stream);
        write_tier(tier, stream);
    }
    fprintf(stream, "\n  },\n  \"swaps\": %" PRIu64 ",\n  \"hot_functions\": ", stats->swaps);
    rh_write_findings_json(&stats->hot_functions, stream);
    fputs(",\n  \"refusals\": ", stream);
    rh_write_findings_json(&stats->refusals, stream);
    fprintf(stream, ",\n  \"refusals_unlisted\": %" PRIu64 ",\n  \"decline_reasons\": ",
            stats->refusals.dropped);
    write_tallies(stats->decline_reasons, stream);
    fprintf(stream,
            ",\n  \"deopt\": {\n    \"exits\": %" PRIu64 ",\n    \"unwinds\": %" PRIu64
            ",\n    \"transfers\": %" PRIu64 ",\n    \"invalidations\": %" PRIu64
            ",\n    \"frames_rebuilt\": {\"baseline\": %" PRIu64 ", \"interpreter\": %" PRIu64
            "},\n    \"materialized\": ",
            stats->exits, stats->unwinds, stats->transfers, stats->invalidations,
            stats->frames_for_baseline, stats->frames_for_interpreter);
    write_counts(virtual_names, stats->materialized, RH_MATERIALIZED_KIND_COUNT, stream);
    fputs(",\n    \"reasons\": ", stream);
    write_tallies(stats->exit_reasons, stream);
    fputs(",\n    \"invalidation_reasons\": ", stream);
    write_tallies(stats->invalidation_reasons, stream);
    fputs(",\n    \"sites\": ", stream);
    rh_write_findings_json(&stats->deopts, stream);
    fprintf(stream, ",\n    \"unlisted\": %" PRIu64 "\n  }\n", stats->deopts.dropped);
}

void rh_write_stats_json(const rh_stats *stats, const rh_tier_set *tiers, FILE *stream)
{
    fputs("{\n", stream);
    rh_write_stats_members(stats, tiers, stream);
    fputs("}\n", stream);
}

static void write_row(const char *prefix, const char *name, uint64_t count, FILE *stream)
{
    if (count)
        rh_write_line(stream, "  %10" PRIu64 "  %s%s", count, prefix, name);
}

void rh_write_stats_table(const rh_stats *stats, const rh_tier_set *tiers, FILE *stream)
{
    fprintf(stream, "%-14s %9s %9s %11s %12s\n", "tier", "compiled", "declined", "compile ms",
            "OSR entries");
    for (const rh_loaded_tier *loaded = tiers->known; loaded; loaded = loaded->next) {
        const char *const *counters = loaded->counter_names;
        rh_write_line(stream, "%-14s %9" PRIu64 " %9" PRIu64 " %11.1f %12" PRIu64,
                      loaded->stats.name, loaded->stats.compiled, loaded->stats.declined,
                      loaded->compile_ms, loaded->stats.osr_entries);
        for (unsigned n = 0; n < rh_count_names(counters); n++)
            write_row("", counters[n], loaded->counters[n], stream);
    }
    for (const rh_tally *tally = stats->decline_reasons; tally; tally = tally->next)
        write_row("declined: ", tally->name, tally->count, stream);
    fprintf(stream, "code alive: %" PRIu64 " bytes; discarded: %" PRIu64 " times\n",
            stats->code_bytes, stats->invalidations);
    for (const rh_tally *tally = stats->invalidation_reasons; tally; tally = tally->next)
        write_row("", tally->name, tally->count, stream);
    fprintf(stream,
            "deopt: %" PRIu64 " exits; frames rebuilt: %" PRIu64 " baseline, %" PRIu64
            " interpreter\n",
            stats->exits, stats->frames_for_baseline, stats->frames_for_interpreter);
    for (const rh_tally *tally = stats->exit_reasons; tally; tally = tally->next)
        write_row("", tally->name, tally->count, stream);
    write_row("also left: ", "by an exception", stats->unwinds, stream);
    write_row("also left: ", "to poll, or to go on in other code", stats->transfers, stream);
    for (unsigned i = 0; i < RH_MATERIALIZED_KIND_COUNT; i++)
        write_row("materialized: ", virtual_names[i], stats->materialized[i], stream);
    if (stats->swaps)
        fprintf(stream, "swaps: %" PRIu64 "\n", stats->swaps);
    rh_write_findings_table(&stats->hot_functions,
                            "hot functions, by work done outside optimized code:", stream);
    rh_write_findings_table(&stats->deopts, "deopts:", stream);
    rh_write_findings_table(&stats->refusals, "refusals:", stream);
}
