/* The optimizing tier's IR: SSA over a control-flow graph, in flat arrays.
 *
 * There is no boxing node. Where a whole JavaScript value is wanted, a node of any representation
 * but WORD will do, since its tag is then known. A block that ends in a branch or a switch has
 * successors with no other predecessor, so no edge is critical. */
#ifndef RH_OPTIMIZING_GRAPH_H
#define RH_OPTIMIZING_GRAPH_H

#include "reheat/tier.h"
#include "support/arena.h"
#include "tiers/optimizing/ir/ops.h"

/* Indices of nodes, blocks and states. Zero is none. */
typedef uint32_t rh_ref;
typedef uint32_t rh_block_id;
typedef uint32_t rh_state_id;

typedef enum rh_ownership {
    RH_UNCOUNTED,
    RH_PINNED,   /* outlives the activation */
    RH_BORROWED, /* from the node's keeper */
    RH_OWNED,
} rh_ownership;

/* Those from RH_BORROWED on have a bearing on reference counts. */
RH_ASSERT_CONSECUTIVE(RH_UNCOUNTED, RH_PINNED, RH_BORROWED, RH_OWNED);

enum {
    RH_TYPES_NUMBER = RH_TYPE_BIT(INT) | RH_TYPE_BIT(FLOAT),
    RH_TYPES_NULLISH = RH_TYPE_BIT(NULL) | RH_TYPE_BIT(UNDEFINED),
    RH_TYPES_TEXT = RH_TYPE_BIT(STRING) | RH_TYPE_BIT(ROPE),
    /* Those whose payload is both their truth and their ToInt32. */
    RH_TYPES_PLAIN = RH_TYPE_BIT(INT) | RH_TYPE_BIT(BOOL) | RH_TYPES_NULLISH,
    RH_TYPES_COUNTED =
        RH_TYPE_BIT(OBJECT) | RH_TYPES_TEXT | RH_TYPE_BIT(SYMBOL) | RH_TYPE_BIT(OTHER),
    RH_TYPES_ANY = RH_TYPES_COUNTED | RH_TYPES_PLAIN | RH_TYPE_BIT(FLOAT),
    RH_TYPES_BINDING = RH_TYPES_ANY | RH_TYPE_BIT(UNINITIALIZED),
    RH_TYPES_CELL = 1 << RH_TYPE_COUNT, /* no value, but counted as one is */
};

/* Code tells the kinds of typed array apart by ranges. */
RH_ASSERT_CONSECUTIVE(RH_ELEMENTS_ARRAY, RH_ELEMENTS_INT8, RH_ELEMENTS_UINT8,
                      RH_ELEMENTS_UINT8_CLAMPED, RH_ELEMENTS_INT16, RH_ELEMENTS_UINT16,
                      RH_ELEMENTS_INT32, RH_ELEMENTS_UINT32, RH_ELEMENTS_FLOAT32,
                      RH_ELEMENTS_FLOAT64, RH_ELEMENTS_STRING, RH_ELEMENTS_OTHER);

/* Kinds of memory. Accesses of different kinds never overlap. */
typedef enum rh_memory {
    RH_MEMORY_CONSTANT,
    RH_MEMORY_SHAPES,
    RH_MEMORY_STORAGE, /* where an object's properties are */
    RH_MEMORY_ARRAYS,  /* an array's length, count and where its elements are */
    RH_MEMORY_ELEMENTS,
    RH_MEMORY_TYPED,
    RH_MEMORY_CELLS,     /* and the shared slots that they point to */
    RH_MEMORY_LOCATIONS, /* where cells point, and which of the frame's are open */
    RH_MEMORY_ITERATORS,
    RH_MEMORY_OTHER,       /* what only the host changes */
    RH_MEMORY_FIRST_FIELD, /* properties, spread over the rest by name */
    RH_MEMORY_COUNT = 32,
} rh_memory;

_Static_assert(RH_MEMORY_FIRST_FIELD < RH_MEMORY_COUNT && RH_MEMORY_COUNT <= 32,
               "a set of kinds of memory has 32 bits");
_Static_assert(RH_TYPES_CELL <= UINT16_MAX, "a node has 16 bits for its types");

/* clang-format off */
#define RH_EXIT_REASONS(X) \
    X(none,          THROW,     "exception") \
    X(type,          CHECK,     "wrong type") \
    X(overflow,      CHECK,     "result is not an int") \
    X(shape,         CHECK,     "wrong shape") \
    X(elements,      CHECK,     "wrong kind of array") \
    X(bounds,        CHECK,     "index out of bounds") \
    X(target,        CHECK,     "wrong call target") \
    X(uninitialized, CHECK,     "binding in its dead zone") \
    X(unusual,       CHECK,     "needs the generic form") \
    X(memory,        CHECK,     "out of memory") \
    X(late_memory,   NO_MEMORY, "out of memory") \
    X(unreached,     UNREACHED, "code had never run") \
    X(invalid,       INVALID,   "code was discarded") \
    X(stress,        STRESS,    "stress") \
    X(transfer,      TRANSFER,  "transfer")

#define RH_AS_REASON(name, kind, text) RH_REASON_##name,
typedef enum rh_reason { RH_EXIT_REASONS(RH_AS_REASON) RH_REASON_COUNT } rh_reason;
/* clang-format on */

enum {
    RH_NODE_NEGATED = 1 << 0, /* a check that passes when its test fails */
    RH_NODE_QUIET = 1 << 1,   /* a generic form that runs no script */
    RH_NODE_LASTING = 1 << 2, /* a load or helper whose result outlives the activation */
    RH_NODE_MOVES = 1 << 3,   /* an unbox or expect that takes over its input's reference */
    /* Something was concluded from this int's range, so it stays, with the checks that it rests
     * on, even if nothing uses it. */
    RH_NODE_RELIED = 1 << 4,
    /* A check whose instruction has made no wrong guess yet, so a pass may make it stricter. */
    RH_NODE_TRUSTED = 1 << 5,
    RH_NODE_BYTEWISE = 1 << 6, /* a typed load or store whose index counts bytes */
    RH_NODE_JOINS = 1 << 7,    /* a generic addition that first tries to join short strings */
};

typedef struct rh_span {
    uint32_t first; /* in rh_graph.refs */
    uint32_t count;
} rh_span;

typedef struct rh_node {
    uint8_t op;
    uint8_t representation;
    uint8_t ownership;
    uint8_t flags;
    uint8_t test;  /* of a check or branch: the op whose inputs, imm and aux it has */
    uint8_t width; /* of a load or store of something other than a value */
    uint8_t reason;
    uint8_t inlined_call; /* whose work it does, as rh_code_span numbers them */
    uint16_t types;
    uint16_t origin_function;
    uint32_t origin_instruction;
    int32_t aux;
    int64_t imm;
    rh_span inputs;
    rh_span owned; /* the references that the code holds at its exit */
    rh_state_id state;
    rh_ref keeper; /* the node that must stay alive for this one to be used */
    /* An int's range. For a double that is known to be whole, `high` is how many bits it needs. */
    int32_t low;
    int32_t high;
    rh_block_id block;
    rh_ref previous;
    rh_ref next;
} rh_node;

typedef struct rh_block {
    rh_ref first;
    rh_ref last;
    RH_VECTOR(rh_block_id) predecessors; /* a loop header's first is its entry */
    RH_VECTOR(rh_block_id) successors;
    rh_block_id dominator;
    uint32_t depth;      /* in the dominator tree */
    uint32_t edge_index; /* if it ends in a jump: its place among its successor's predecessors */
    bool is_loop_header;
    bool is_aside; /* emitted apart from the rest: it is cold, or only an edge or a way out */
    bool is_cold;  /* is taken to run seldom, or to be slow anyway */
} rh_block;

typedef struct rh_state_entry {
    uint32_t slot; /* as exit records number them */
    rh_ref value;
} rh_state_entry;

/* One frame, as a lower tier would have it. Before a node's frames come the virtual things in them,
 * in the same form: with a kind for flags, and an entry for each part. */
typedef struct rh_state {
    rh_state_id caller;
    rh_ref thing;
    const void *descriptor;
    uint32_t function;
    uint32_t instruction;
    uint32_t flags;
    uint32_t operand_count;
    uint32_t first_entry;
    uint32_t entry_count;
} rh_state;

typedef struct rh_graph {
    rh_arena *arena;
    rh_arena *phase_arena; /* for all that is no part of the graph; the next phase reuses it */
    RH_VECTOR(rh_node) nodes;
    RH_VECTOR(rh_ref) refs;
    RH_VECTOR(rh_block) blocks;
    /* Each block comes after its dominator and all its predecessors but those of back edges. */
    RH_VECTOR(rh_block_id) order;
    RH_VECTOR(rh_state) states;
    RH_VECTOR(rh_state_entry) entries;
    RH_VECTOR(const rh_function *) functions;
    uint64_t work;                            /* see rh_spend */
    uint64_t work_limit;                      /* zero for none */
    RH_VECTOR(rh_inlined_call) inlined_calls; /* only under RH_REQUEST_SPANS */
} rh_graph;

/* What steps cost, in units of a few dozen machine instructions. */
enum {
    RH_COST_SLOT = 1,  /* looking at a variable, or a thing, in passing */
    RH_COST_LIVE = 8,  /* a value that is live into a block, in all the walks that will meet it */
    RH_COST_ENTRY = 8, /* a value that an exit lists */
    RH_COST_NODE = 32,
};

/* Counts work whose amount depends on more than the function's length: on how many values are live
 * at once, or how often the graph is built. The limit is proportional to that length, so time and
 * memory are too. Past it the function is declined. */
static inline void rh_spend(rh_graph *graph, uint64_t work)
{
    graph->work += work;
    if (graph->work > graph->work_limit && graph->work_limit)
        rh_arena_fail(graph->arena, "the function is too costly to optimize for its size");
}

/* Adding a node, block or state may move the others. */
static inline rh_node *rh_node_at(const rh_graph *graph, rh_ref ref)
{
    return &graph->nodes.items[ref];
}

static inline rh_block *rh_block_at(const rh_graph *graph, rh_block_id id)
{
    return &graph->blocks.items[id];
}

static inline rh_ref *rh_inputs(const rh_graph *graph, const rh_node *node)
{
    return &graph->refs.items[node->inputs.first];
}

static inline bool rh_has_trait(const rh_node *node, unsigned trait)
{
    return rh_ops[node->op].traits & trait;
}

/* Whether it needs no register, and belongs to no block. */
static inline bool rh_is_floating(const rh_node *node)
{
    return rh_has_trait(node, RH_IS_FLOATING);
}

static inline bool rh_is_test(unsigned op)
{
    return rh_ops[op].traits & RH_IS_TEST;
}

static inline bool rh_may_be_counted(const rh_node *node)
{
    return (node->representation == RH_POINTER || node->representation == RH_VALUE) &&
           (node->types & (RH_TYPES_COUNTED | RH_TYPES_CELL));
}

static inline bool rh_may_run_script(const rh_node *node)
{
    return rh_has_trait(node, RH_RUNS_SCRIPT) && !(node->flags & RH_NODE_QUIET);
}

/* Whether it may release something, or run script that does. */
static inline bool rh_may_drop_owners(const rh_node *node)
{
    return rh_has_trait(node, RH_DROPS_OWNERS) && !(node->flags & RH_NODE_QUIET);
}

static inline bool rh_is_view(const rh_node *node)
{
    return rh_ops[node->op].gives == RH_GIVES_VIEW;
}

/* Whether its result comes without a reference, so that it needs a retain to own one. */
static inline bool rh_starts_borrowed(const rh_node *node)
{
    return rh_ops[node->op].gives == RH_GIVES_LOADED ||
           (rh_is_view(node) && !(node->flags & RH_NODE_MOVES));
}

/* Whether it takes a reference to its index-th input. Phis are not asked. */
bool rh_consumes(const rh_node *node, uint32_t index);

#define RH_EACH_NODE(ref, graph, block) \
    for (rh_ref ref = rh_block_at(graph, block)->first; (ref); (ref) = rh_node_at(graph, ref)->next)

/* Empties a graph, and keeps its memory. */
void rh_reset_graph(rh_graph *graph);
rh_span rh_add_refs(rh_graph *graph, const rh_ref *refs, uint32_t count);
/* Puts it in no block yet. */
rh_ref rh_add_node(rh_graph *graph, const rh_node *node, const rh_ref *inputs, uint32_t count);
rh_block_id rh_add_block(rh_graph *graph);
void rh_add_edge(rh_graph *graph, rh_block_id from, rh_block_id to);
/* Before `next`, or with zero at the end. */
void rh_insert_node(rh_graph *graph, rh_block_id block, rh_ref next, rh_ref ref);
/* Call it for each int whose range, or whose being an int at all, is used to fold something away.
 */
void rh_rely_on(rh_graph *graph, rh_ref ref);
void rh_remove_node(rh_graph *graph, rh_ref ref);
rh_block_id rh_common_dominator(const rh_graph *graph, rh_block_id one, rh_block_id other);
uint32_t rh_predecessor_index(const rh_graph *graph, rh_block_id block, rh_block_id predecessor);

/* Calls back for each input, each value of its states and each reference that it lists as owned. */
typedef void rh_use_visitor(void *context, rh_ref *use);
void rh_visit_uses(const rh_graph *graph, const rh_node *node, rh_use_visitor *visit,
                   void *context);
void rh_visit_state(const rh_graph *graph, rh_state_id state, rh_use_visitor *visit, void *context);

/* Each returns NULL, or the first thing that is wrong. */
const char *rh_verify_graph(const rh_graph *graph);
const char *rh_verify_ownership(const rh_graph *graph);

#endif
