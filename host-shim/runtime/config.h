/* The settings behind reheat_config. */
#ifndef RH_RUNTIME_CONFIG_H
#define RH_RUNTIME_CONFIG_H

#include "reheat/reheat.h"

enum {
    RH_STRESS_EAGER = 1 << 0,
    RH_STRESS_DEOPT = 1 << 1,
    RH_STRESS_OSR = 1 << 2,
    RH_STRESS_SWAP = 1 << 3,
    RH_STRESS_COLLECT = 1 << 4,
    RH_STRESS_BACKGROUND = 1 << 5,

    RH_TRACE_TIERING = 1 << 0,
    RH_TRACE_DEOPT = 1 << 1,

    RH_DUMP_IR = 1 << 0,
    RH_DUMP_ASM = 1 << 1,
    RH_DUMP_PASSES = 1 << 2,
};

/* Which lists of modes are as the environment left them. */
typedef struct rh_inherited_modes {
    bool stress;
    bool trace;
    bool dump;
} rh_inherited_modes;

struct reheat_config {
    char *tiers; /* NULL for the default ones */
    char *filter;
    char *stats_path;
    char *profile_path;
    char *control_path;
    /* TIER.KEY=VALUE settings, each ending in a newline. Only a loaded tier can judge them. */
    char *tier_options;
    unsigned stress;
    unsigned trace;
    unsigned dump;
    rh_inherited_modes inherited;
    uint32_t seed;
    size_t code_limit;
    bool perf_map;
    bool preloads;
    bool uses_background;
    bool has_chosen_background;
    bool verifies;
    bool is_quiet; /* nobody asked for the JIT, so a tier that cannot load is not mentioned */
};

/* The options that belong to no tier. Ends with NULL. */
extern const char *const rh_general_keys[];

reheat_config *rh_copy_config(const reheat_config *config);

/* Sets the message, and returns false. */
__attribute__((format(printf, 2, 3))) bool rh_fail(reheat_error *error, const char *format, ...);

/* Whether a comma-separated list has this item. */
bool rh_list_has(const char *list, const char *item);

bool rh_parse_count(const char *key, const char *text, uint32_t *count, reheat_error *error);
bool rh_parse_switch(const char *key, const char *text, bool *is_on, reheat_error *error);

#endif
