/* What the JIT has done in one runtime, and how that is written out. Lists gain and lose items only
 * under the process lock, under which another thread may write the statistics out. */
#ifndef RH_RUNTIME_STATS_H
#define RH_RUNTIME_STATS_H

#include "deopt/record.h"
#include "host-shim/runtime/findings.h"
#include "host-shim/runtime/tier_set.h"

typedef struct rh_tally {
    struct rh_tally *next;
    uint64_t count;
    char name[];
} rh_tally;

enum {
    /* The kinds of virtual thing after these are each counted as one of them. */
    RH_MATERIALIZED_KIND_COUNT = RH_VIRTUAL_CONTEXT_EXTENSION + 1,
};

typedef struct rh_stats {
    uint64_t code_bytes;
    uint64_t exits;
    uint64_t unwinds;   /* exceptions that passed through optimized frames */
    uint64_t transfers; /* planned exits, such as to poll */
    uint64_t invalidations;
    uint64_t frames_for_baseline;
    uint64_t frames_for_interpreter;
    uint64_t materialized[RH_MATERIALIZED_KIND_COUNT];
    rh_tally *exit_reasons;
    rh_tally *decline_reasons;
    rh_tally *invalidation_reasons; /* only those of watched facts */
    uint64_t swaps;
    rh_findings hot_functions;
    rh_findings deopts;
    rh_findings refusals;
} rh_stats;

/* Finds the tally with a name, or starts it at zero. A list that is full has one last tally for all
 * other names. Returns NULL if memory runs out. */
rh_tally *rh_find_tally(rh_tally **list, const char *name);
void rh_free_stats(rh_stats *stats);

void rh_write_stats_json(const rh_stats *stats, const rh_tier_set *tiers, FILE *stream);
/* The same without the braces around it. */
void rh_write_stats_members(const rh_stats *stats, const rh_tier_set *tiers, FILE *stream);
void rh_write_stats_table(const rh_stats *stats, const rh_tier_set *tiers, FILE *stream);

#endif
