/* Where the tier modules that belong to this host lie, and which there are. */
#ifndef RH_RUNTIME_TIER_FOLDER_H
#define RH_RUNTIME_TIER_FOLDER_H

#include "reheat/reheat.h"
#include "reheat/tier.h"

/* tiers/ beside the program or shared library that holds the host; for PREFIX/bin/PROGRAM without
 * that, PREFIX/lib/reheat/tiers. Empty if the host cannot tell where it is. */
const char *rh_tier_folder(void);

/* As reheat_list_tiers. */
bool rh_list_tiers(const rh_host *host, reheat_tier_visitor *visit, void *opaque,
                   reheat_error *error);

#endif
