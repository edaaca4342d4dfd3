/* What is known of ints at one point of a walk down the dominator tree: a range for each, and which
 * are less than which, as in "ABCD: Eliminating Array Bounds Checks on Demand" (Bodik, Gupta and
 * Sarkar). */
#ifndef RH_OPTIMIZING_FACTS_H
#define RH_OPTIMIZING_FACTS_H

#include "tiers/optimizing/ir/ranges.h"

/* Says of some int that it is at most `limit` plus `offset`. */
typedef struct rh_bound {
    rh_ref limit;
    int64_t offset;
} rh_bound;

typedef struct rh_int_facts {
    int32_t low;
    int32_t high;
    uint32_t latest_relation;
    bool is_exact; /* its arithmetic cannot have wrapped */
} rh_int_facts;

/* One thing that a test has shown, with what it has replaced. */
typedef struct rh_lesson {
    rh_ref subject;
    rh_int_facts before;
    rh_bound bound; /* has no limit if only the range has changed */
    bool is_from_branch;
} rh_lesson;

typedef struct rh_facts {
    rh_graph *graph;
    rh_int_facts *ints; /* by node */
    RH_VECTOR(rh_lesson) lessons;
} rh_facts;

rh_facts rh_start_facts(rh_graph *graph);
rh_range rh_range_here(const rh_facts *facts, rh_ref ref);
/* Where the walk meets an int's definition. The node's own range still applies. */
void rh_define_range(rh_facts *facts, rh_ref ref, rh_range range, bool is_exact);

/* Takes a comparison of two ints to hold from here on. */
void rh_learn(rh_facts *facts, rh_condition condition, rh_ref left, rh_ref right,
              bool is_from_branch);
/* Goes back to when there were this many lessons. */
void rh_unlearn(rh_facts *facts, uint32_t count);

bool rh_must_hold(const rh_facts *facts, rh_condition condition, rh_ref left, rh_ref right);

/* Whether a node that dominates a place in the loop is defined before the loop. */
bool rh_is_invariant(const rh_graph *graph, rh_ref ref, rh_block_id header);
/* A bound that the program's own tests put on an int, and that is fixed before the loop starts. It
 * has no limit if there is none. */
rh_bound rh_find_invariant_bound(const rh_facts *facts, rh_ref ref, rh_block_id header);

#endif
