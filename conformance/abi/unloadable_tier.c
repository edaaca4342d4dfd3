/* A tier whose greeting has the fault that the environment variable TIER_FAULT names. */
#include <stdlib.h>
#include <string.h>

#include "reheat/tier.h"

static const char *decline(const rh_host *host, const rh_request *request, rh_artifact *artifact)
{
    (void)host;
    (void)request;
    (void)artifact;
    return "it compiles nothing";
}

#define TIER(size_, abi_major_, name_, role_, compile_)                                           \
    {                                                                                             \
        .size = size_, .abi_major = abi_major_, .name = name_, .role = role_, .compile = compile_ \
    }

static const struct {
    const char *fault;
    rh_tier tier;
} variants[] = {
    {"none", TIER(sizeof(rh_tier), RH_ABI_MAJOR, "idle", RH_ROLE_BASELINE, decline)},
    {"longer table", TIER(sizeof(rh_tier) + 8, RH_ABI_MAJOR, "idle", RH_ROLE_BASELINE, decline)},
    {"newer ABI", TIER(sizeof(rh_tier), RH_ABI_MAJOR + 98, "idle", RH_ROLE_BASELINE, decline)},
    {"older ABI", TIER(sizeof(rh_tier), 0, "idle", RH_ROLE_BASELINE, decline)},
    {"short table", TIER(offsetof(rh_tier, compile), RH_ABI_MAJOR, "idle", 0, decline)},
    {"no name", TIER(sizeof(rh_tier), RH_ABI_MAJOR, NULL, RH_ROLE_BASELINE, decline)},
    {"no compiler", TIER(sizeof(rh_tier), RH_ABI_MAJOR, "idle", RH_ROLE_BASELINE, NULL)},
    {"unknown role", TIER(sizeof(rh_tier), RH_ABI_MAJOR, "idle", 77, decline)},
    {"no pattern compiler", TIER(sizeof(rh_tier), RH_ABI_MAJOR, "idle", RH_ROLE_REGEXP, decline)},
    {"reserved name", TIER(sizeof(rh_tier), RH_ABI_MAJOR, "interpreter", 0, decline)},
    {"taken name", TIER(sizeof(rh_tier), RH_ABI_MAJOR, "baseline", RH_ROLE_BASELINE, decline)},
};

/* Any other fault makes it refuse the host. */
const rh_tier *rh_tier_entry(const rh_host *host)
{
    (void)host;
    const char *fault = getenv("TIER_FAULT");
    for (size_t i = 0; fault && i < sizeof(variants) / sizeof(variants[0]); i++) {
        if (!strcmp(variants[i].fault, fault))
            return &variants[i].tier;
    }
    return NULL;
}
