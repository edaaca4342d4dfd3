/* The host's side of regular expressions: its patterns, matchers and tables. */
#include "reheat/regexp.h"
#include "support/arena.h"

/* Native code for one pattern and one width of subject. */
typedef struct rh_matcher {
    rh_matcher_function *run;
    const uint8_t *tables;
    uint32_t headroom;
    /* Its pattern, and each search that has called the interrupt handler from it. */
    uint32_t holders;
    uint8_t *address;
    uint32_t size;
    const rh_loaded_tier *tier;
} rh_matcher;

/* All that is known of one program, whichever strings hold it. The arrays go by width. */
typedef struct rh_pattern {
    uint32_t handle;
    bool is_used; /* since eviction last came by */
    bool is_declined[2];
    rh_matcher *matchers[2];
    uint32_t heat[2];
    struct rh_pattern *next_in_bucket;
    uint32_t hash;
    uint32_t length;
    uint8_t program[];
} rh_pattern;

typedef struct rh_case_pair {
    uint32_t character;
    uint32_t canonical;
} rh_case_pair;

/* The characters that ignoring case changes, in order, below some limit. */
typedef struct rh_case_table {
    rh_case_pair *pairs;
    uint32_t count;
    uint32_t limit;
} rh_case_table;

typedef struct rh_regexp_state {
    rh_pattern **buckets; /* by content; as many as there are places by handle */
    uint32_t pattern_count;
    uint32_t last_handle;
    uint32_t eviction_hand;
    size_t bytes;                 /* of programs and their code */
    rh_case_table case_tables[2]; /* without and with the `u` or `v` flag */
    struct rh_source_cell *sources;
    rh_dependent trust;
    uint8_t *spare_stack; /* of RH_SPARE_STACK_SIZE bytes, or NULL while a search has it */
} rh_regexp_state;

/* Returns NULL if there is no JIT, or no memory. */
static rh_regexp_state *rh_get_regexp_state(JSRuntime *rt)
{
    rh_regexp_fields *fields = &rt->jit.regexps;
    if (!fields->state && rt->jit.state)
        fields->state = rh_allocate(rt->jit.state, sizeof(*fields->state));
    return fields->state;
}

static inline bool rh_reads_code_points(int flags)
{
    return flags & (LRE_FLAG_UNICODE | LRE_FLAG_UNICODE_SETS);
}
