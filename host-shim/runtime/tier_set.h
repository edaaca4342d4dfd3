/* The tiers of one runtime, with their options and statistics. The list changes only under the
 * process lock, under which another thread may read it. */
#ifndef RH_RUNTIME_TIER_SET_H
#define RH_RUNTIME_TIER_SET_H

#include "host-shim/runtime/config.h"
#include "host-shim/runtime/loader.h"

enum {
    RH_MAX_TIERS = 8,
    RH_MAX_TIER_NAMES = 32, /* of passes, and of counters */
};

/* Outlives its module, for the sake of the statistics and of code that is still running. A later
 * module with the same name takes it over. */
typedef struct rh_loaded_tier {
    struct rh_loaded_tier *next; /* in the order in which they were first loaded */
    rh_module module;            /* zero unless it is in use */
    char *source;                /* the name or absolute path that loads it again */
    const char **pass_names;
    const char **counter_names;
    uint32_t role;
    uint32_t threshold;
    uint32_t compile_limit;
    uint32_t disabled_passes;
    reheat_tier_stats stats;
    double compile_ms;
    uint64_t counters[RH_MAX_TIER_NAMES];
} rh_loaded_tier;

typedef struct rh_tier_set {
    rh_loaded_tier *tiers[RH_MAX_TIERS]; /* in use */
    unsigned count;
    rh_loaded_tier *known; /* all that were ever loaded */
    bool is_open;
} rh_tier_set;

/* Loads what the settings name. A default tier that cannot load is only warned about. */
bool rh_open_tiers(rh_tier_set *set, const reheat_config *config, const rh_host *host,
                   reheat_error *error);
/* Modules that were asked for by name stay open for the next runtime. */
void rh_close_tiers(rh_tier_set *set);

/* The part of a swap that can fail: loads tiers into an empty set, with the options that concern
 * them. On failure the set is empty again. */
bool rh_load_successors(rh_tier_set *successors, const char *const *names, size_t count,
                        const reheat_config *config, const rh_host *host, reheat_error *error);
/* Whether the very module of a tier in use is among its successors. */
bool rh_stays_in_use(const rh_loaded_tier *tier, const rh_tier_set *successors);
/* Puts the successors in use, which uses them up, and closes all other modules. */
void rh_replace_tiers(rh_tier_set *set, rh_tier_set *successors);

/* These three look among the tiers in use. */
rh_loaded_tier *rh_first_function_tier(const rh_tier_set *set);
rh_loaded_tier *rh_find_tier(const rh_tier_set *set, const char *name);
rh_loaded_tier *rh_first_tier(const rh_tier_set *set, rh_tier_role role);

/* The length of a tier's list of passes or counters. */
unsigned rh_count_names(const char *const *names);

#endif
