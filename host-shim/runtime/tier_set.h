/* The tiers of one runtime, with their options and statistics. */
#ifndef RH_RUNTIME_TIER_SET_H
#define RH_RUNTIME_TIER_SET_H

#include "host-shim/runtime/config.h"
#include "host-shim/runtime/loader.h"

enum {
    RH_MAX_TIERS = 8,
    RH_MAX_TIER_NAMES = 32, /* of passes, and of counters */
};

typedef struct rh_loaded_tier {
    rh_module module;
    uint32_t threshold;
    uint32_t compile_limit;
    uint32_t disabled_passes;
    reheat_tier_stats stats;
    double compile_ms;
    uint64_t counters[RH_MAX_TIER_NAMES];
} rh_loaded_tier;

typedef struct rh_tier_set {
    rh_loaded_tier *tiers[RH_MAX_TIERS];
    unsigned count;
    bool is_open;
} rh_tier_set;

/* Loads what the settings name. A default tier that cannot load is only warned about. */
bool rh_open_tiers(rh_tier_set *set, const reheat_config *config, const rh_host *host,
                   reheat_error *error);
void rh_close_tiers(rh_tier_set *set);

rh_loaded_tier *rh_find_tier(const rh_tier_set *set, const char *name);
rh_loaded_tier *rh_first_tier(const rh_tier_set *set, rh_tier_role role);

/* The length of a tier's list of passes or counters. */
unsigned rh_count_names(const char *const *names);

#endif
