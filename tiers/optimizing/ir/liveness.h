/* Which values are live where. A use of a node is also a use of its keeper, and a phi's input is
 * used at the end of its predecessor. */
#ifndef RH_OPTIMIZING_LIVENESS_H
#define RH_OPTIMIZING_LIVENESS_H

#include "tiers/optimizing/ir/graph.h"

typedef RH_VECTOR(rh_ref) rh_ref_list;

/* A set that is as quick to clear and to list as it is small. */
typedef struct rh_live_set {
    const rh_graph *graph;
    rh_ref *members;
    uint32_t *places;
    uint32_t count;
    uint32_t *state_walks; /* by state: the last walk that added its values */
    uint32_t walk;
    /* By node. What a use of it adds first, which is itself if it belongs in the set; and then, for
     * a member, its nearest keeper that does. */
    rh_ref *first_added;
    rh_ref *next_added;
} rh_live_set;

typedef struct rh_liveness {
    rh_ref_list *live_in; /* by block; without its phis */
    rh_live_set set;
} rh_liveness;

static inline bool rh_is_live(const rh_live_set *set, rh_ref ref)
{
    return set->places[ref] < set->count && set->members[set->places[ref]] == ref;
}

void rh_remove_live(rh_live_set *set, rh_ref ref);

/* New members go to the end of the list. A member's keepers are always members too. */
static inline void rh_add_use(rh_live_set *set, rh_ref used)
{
    for (rh_ref ref = set->first_added[used]; ref && !rh_is_live(set, ref);
         ref = set->next_added[ref]) {
        set->places[ref] = set->count;
        set->members[set->count++] = ref;
    }
}

/* For a walk that goes backwards, or removes nothing. It adds each state's values only once. */
void rh_add_state(rh_live_set *set, rh_state_id state);
/* Adds a node's inputs, its state, and what it lists as owned. */
void rh_add_uses(rh_live_set *set, const rh_node *node);

/* Nodes that are added later must not be put in the set. `only_counted` leaves out what has no
 * bearing on reference counts. */
rh_liveness rh_compute_liveness(rh_graph *graph, bool only_counted);

/* Each fills liveness->set with what is live at one end of the block. */
void rh_start_at_top(rh_liveness *liveness, rh_block_id block);
void rh_start_at_bottom(rh_liveness *liveness, rh_block_id block);

#endif
