/* Replaces many nodes with others, in one sweep over the graph. */
#ifndef RH_OPTIMIZING_REPLACE_H
#define RH_OPTIMIZING_REPLACE_H

#include "tiers/optimizing/ir/graph.h"

/* `replacements` is indexed by node, and has zero for one that stays. A replacement may itself be
 * replaced; this finds the end of the chain. */
rh_ref rh_resolve_replacement(rh_ref *replacements, rh_ref ref);

/* Redirects inputs, states and keepers, and removes the replaced nodes from their blocks. */
void rh_apply_replacements(rh_graph *graph, rh_ref *replacements);

/* A state like this one but for the replacements, which are not chained. The frames that have none
 * of the replaced values are shared with it, and if none has, it is the result itself. */
rh_state_id rh_rewrite_state(rh_graph *graph, rh_state_id id, const rh_ref *replacements);

#endif
