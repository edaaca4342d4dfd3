/* Lists the tiers that libqjs.a and the amalgamation hold. Their builds rename each tier's
 * rh_tier_entry after its folder, and the loader then greets it as it does a module. */
#include "host-shim/runtime/loader.h"

const rh_tier *rh_baseline_tier_entry(const rh_host *host);
const rh_tier *rh_optimizing_tier_entry(const rh_host *host);
const rh_tier *rh_regexp_tier_entry(const rh_host *host);

const rh_built_in_tier rh_built_in_tiers[] = {
    {"baseline", rh_baseline_tier_entry},
    {"optimizing", rh_optimizing_tier_entry},
    {"regexp", rh_regexp_tier_entry},
    {NULL, NULL},
};
