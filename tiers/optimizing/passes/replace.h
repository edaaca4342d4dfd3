/* Replaces many nodes with others, in one sweep over the graph. */
#ifndef RH_OPTIMIZING_REPLACE_H
#define RH_OPTIMIZING_REPLACE_H

#include "tiers/optimizing/ir/graph.h"

/* `replacements` is indexed by node, and has zero for one that stays. A replacement may itself be
 * replaced; this finds the end of the chain. */
rh_ref rh_resolve_replacement(rh_ref *replacements, rh_ref ref);

/* Redirects inputs, states and keepers, and removes the replaced nodes from their blocks. */
void rh_apply_replacements(rh_graph *graph, rh_ref *replacements);

#endif
