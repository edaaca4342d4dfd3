/* A pattern as a graph of small steps, and what the passes find out about them.
 *
 * Nodes keep the program's order, so an edge to the same or an earlier node closes a loop. At run
 * time a node may push one entry on the choice stack. A failure resumes the top entry, by going to
 * the handler of the node that pushed it. */
#ifndef RH_REGEXP_GRAPH_H
#define RH_REGEXP_GRAPH_H

#include "tiers/regexp/sets.h"

#define RH_REGEXP_PASSES(X) \
    X(RUNS, "runs")         \
    X(GUARDS, "guards")     \
    X(SCANNING, "scanning")

#define RH_REGEXP_COUNTERS(X) \
    X(anchored)               \
    X(scans)                  \
    X(landmarks)              \
    X(runs)                   \
    X(choices_removed)

#define RH_AS_PASS(id, name) RH_PASS_##id,
#define RH_AS_COUNTER(name) RH_COUNT_##name,

typedef enum rh_pass {
    RH_REGEXP_PASSES(RH_AS_PASS)
} rh_pass;
enum {
    RH_REGEXP_COUNTERS(RH_AS_COUNTER) RH_COUNTER_COUNT
};

#define RH_NO_NODE UINT32_MAX
#define RH_UNBOUNDED UINT32_MAX

/* What may be on top of the choice stack, besides the entry of a node. */
#define RH_TOP_IS_BOTTOM (UINT32_MAX - 1)
#define RH_TOP_VARIES (UINT32_MAX - 2)

/* Where a kind has the name of an instruction, it does the same. */
typedef enum rh_node_kind {
    RH_NODE_MATCH,
    RH_NODE_CHARACTER,
    RH_NODE_REPEAT,   /* exactly `count` characters of the set, each of one unit */
    RH_NODE_RUN,      /* as many as there are, up to `count`, and then fewer */
    RH_NODE_LAZY_RUN, /* none, and then more */
    RH_NODE_STEP_BACK,
    RH_NODE_NOT_BEFORE,
    RH_NODE_NOT_AFTER,
    RH_NODE_BOUNDARY,
    RH_NODE_NO_BOUNDARY,
    RH_NODE_JUMP,  /* no edge leads to one in the finished graph */
    RH_NODE_SPLIT, /* prefers `next` to `other` */
    RH_NODE_SAVE,
    RH_NODE_CLEAR,
    RH_NODE_CHECK_ADVANCE,
    RH_NODE_SET_COUNTER,
    RH_NODE_DECREMENT,
    RH_NODE_IF_ABOVE, /* goes to `other` if the counter is above `count` */
    RH_NODE_LOOK,
    RH_NODE_NEGATIVE_LOOK,  /* `next` is the body and `other` what follows */
    RH_NODE_LOOK_END,       /* that of a negative one has no `next` */
    RH_NODE_BACK_REFERENCE, /* goes to `other` past the text, or to `next` if there is none */
} rh_node_kind;

/* Slots with higher numbers than this has bits are taken to be in every such set. */
typedef uint64_t rh_slot_set;

typedef struct rh_node {
    rh_node_kind kind;
    uint32_t next;
    uint32_t other;
    uint32_t partner; /* the other end of a lookaround */
    uint32_t slot;    /* for both ends of a lookaround: how many others it lies in */
    uint32_t count;
    uint32_t flags;
    rh_set set;
    rh_pairs pairs; /* of the set */

    uint32_t predecessors; /* zero if it is never reached */
    bool is_loop_head;

    /* Unless one of these comes next, no match goes through here. Its first unit decides. */
    rh_set first;
    bool is_certain; /* a match, or the end of the lookaround, is reached whatever comes next */
    bool is_guarded; /* `next` is only taken if what comes next is among its `first` */
    bool has_choice;

    rh_slot_set live;
    rh_slot_set awaited;      /* live at some choice that may be on the stack */
    RH_VECTOR(uint16_t) kept; /* slots whose old values its entry holds */
    uint32_t top;             /* of the stack, on arrival */
} rh_node;

/* Two places that every match has, each with one of two units. They may be the same place. */
typedef struct rh_landmark {
    bool exists;
    uint64_t units; /* as rh_pattern_request.find_pair takes them */
    uint32_t gap;   /* from the first place to the second, in units, as are the next two */
    uint32_t least; /* from the match's start to the first place */
    uint32_t most;
} rh_landmark;

typedef struct rh_graph {
    rh_arena *arena;
    const rh_pattern_request *request;
    uint32_t subject; /* the request's flags */
    RH_VECTOR(rh_node) nodes;
    uint32_t entry;
    uint32_t look_depth;
    rh_set later_first; /* the entry's `first`, anywhere but at the subject's start */
    bool tries_once;
    rh_landmark landmark;
    bool top_varies; /* somewhere, so that entries must name their nodes */
    uint32_t counters[RH_COUNTER_COUNT];
} rh_graph;

/* The passes, in order. Each needs all those before it. */
void rh_build_graph(rh_graph *graph);
void rh_plan_choices(rh_graph *graph);
void rh_plan_stack(rh_graph *graph);
void rh_find_landmark(rh_graph *graph);
void rh_emit_matcher(rh_graph *graph, rh_artifact *artifact);

static inline rh_node *rh_node_at(const rh_graph *graph, uint32_t index)
{
    return &graph->nodes.items[index];
}

static inline bool rh_is_enabled(const rh_graph *graph, rh_pass pass)
{
    return !(graph->request->disabled_passes >> pass & 1);
}

static inline bool rh_has_slot(rh_slot_set set, uint32_t slot)
{
    return slot >= 64 || (set >> slot & 1);
}

/* Whether the node is the `^` of a pattern that is not multiline. */
static inline bool rh_is_start_anchor(const rh_graph *graph, const rh_node *node)
{
    rh_set any = rh_any_character(graph->subject);
    return node->kind == RH_NODE_NOT_AFTER && rh_same_set(&node->set, &any);
}

static inline bool rh_pushes(const rh_node *node)
{
    return node->has_choice || node->kept.count;
}

#endif
