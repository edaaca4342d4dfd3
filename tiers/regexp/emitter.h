/* What the files that emit a matcher share. */
#ifndef RH_REGEXP_EMITTER_H
#define RH_REGEXP_EMITTER_H

#include "arch/masm.h"
#include "tiers/regexp/graph.h"

#define RH_NAMED_REGISTERS                                                     \
    (RH_REGISTER_BIT(RH_REG_ARGUMENT_0) | RH_REGISTER_BIT(RH_REG_ARGUMENT_1) | \
     RH_REGISTER_BIT(RH_REG_ARGUMENT_2) | RH_REGISTER_BIT(RH_REG_ARGUMENT_3) | \
     RH_REGISTER_BIT(RH_REG_ARGUMENT_4) | RH_REGISTER_BIT(RH_REG_ARGUMENT_5) | \
     RH_REGISTER_BIT(RH_REG_SITE))

/* The first five arrive as the matcher's arguments. */
enum {
    SEARCH = RH_REG_ARGUMENT_0,
    POSITION = RH_REG_ARGUMENT_1,
    END = RH_REG_ARGUMENT_2,
    SLOTS = RH_REG_ARGUMENT_3,
    TABLES = RH_REG_ARGUMENT_4,
    TOP = RH_REG_ARGUMENT_5, /* just past the choice stack's top entry */
    UNIT = RH_REG_SITE,      /* what is being tested */
    TEMPORARY = __builtin_ctzll(RH_GENERAL_REGISTERS & ~RH_C_SAVED_REGISTERS & ~RH_NAMED_REGISTERS),
    BUDGET = RH_REG_DATA,     /* steps until the next poll */
    SCRATCH = RH_REG_SAVED_0, /* any test of a set may clobber it */
};

/* The words of the matcher's frame. Each depth of lookaround has two more. */
enum {
    RH_WORD = 8,
    RH_FRAME_SAVED_BUDGET = 0,
    RH_FRAME_SAVED_SCRATCH = RH_WORD,
    RH_FRAME_ATTEMPT = 2 * RH_WORD,  /* no match starts here or earlier, should this attempt fail */
    RH_FRAME_LANDMARK = 3 * RH_WORD, /* where it was last found, or zero */
    RH_FRAME_LOOKS = 4 * RH_WORD,
};

typedef enum rh_service {
    RH_SERVICE_ATTEND,     /* moves TOP, and renews BUDGET */
    RH_SERVICE_FIND,       /* moves POSITION to one of the units in TEMPORARY */
    RH_SERVICE_FIND_PAIR,  /* moves POSITION to two units, with their gap in UNIT */
    RH_SERVICE_MATCH_TEXT, /* takes slots in TEMPORARY and flags in UNIT; POSITION may become 0 */
    RH_SERVICE_COUNT,
} rh_service;

/* Rare paths, which are emitted after all else. */
typedef struct rh_wide_test {
    rh_label start;
    rh_label member;
    rh_label stranger;
    rh_set set;
    bool decodes; /* a pair at POSITION, whose first unit is skipped if it is a member */
} rh_wide_test;

typedef struct rh_pause {
    rh_label start;
    rh_label back;
} rh_pause;

typedef struct rh_node_labels {
    rh_label start;
    rh_label loaded;  /* of a guard, for those who have the next unit in UNIT */
    rh_label handler; /* resumes its entry */
    bool is_tested;   /* a guard has found its character there */
    bool is_emitted;
} rh_node_labels;

typedef struct rh_emitter {
    rh_masm *m;
    rh_graph *graph;
    int64_t unit_size;
    rh_node_labels *labels;
    uint32_t current; /* the node that is being emitted */
    uint32_t leading_run;
    uint32_t headroom; /* the most that is pushed between two checks of the limit */
    rh_label attempt_failed;
    rh_label dispatch;
    rh_label matched;
    rh_label abandoned;
    rh_label services[RH_SERVICE_COUNT];
    RH_VECTOR(rh_label) handlers; /* by number */
    RH_VECTOR(rh_set) tabled_sets;
    RH_VECTOR(rh_wide_test) wide_tests;
    RH_VECTOR(rh_pause) pauses;
} rh_emitter;

static inline int32_t rh_matcher_frame_size(const rh_emitter *e)
{
    return (int32_t)(RH_FRAME_LOOKS + e->graph->look_depth * 2 * RH_WORD);
}

/* The frame register points above the frame's words, where unwinders expect it. */
static inline rh_operand rh_frame_word(const rh_emitter *e, int64_t offset)
{
    return rh_mem(RH_REG_FRAME, offset - rh_matcher_frame_size(e));
}

static inline rh_operand rh_slot(uint32_t slot)
{
    return rh_mem(SLOTS, (int64_t)slot * RH_WORD);
}

static inline rh_operand rh_subject_start(void)
{
    return rh_mem(SEARCH, offsetof(rh_pattern_search, subject));
}

static inline void rh_copy(rh_emitter *e, rh_operand to, rh_operand from)
{
    rh_move(e->m, RH_64, to, from);
}

static inline void rh_add(rh_emitter *e, rh_register reg, int64_t amount)
{
    rh_compute(e->m, RH_ADD, RH_64, reg, rh_reg(reg), rh_imm(amount));
}

static inline void rh_branch_on_position(rh_emitter *e, rh_condition condition, rh_operand other,
                                         rh_label to)
{
    rh_branch(e->m, condition, RH_64, rh_reg(POSITION), other, to);
}

/* Loads UNIT from this many units past POSITION. */
static inline void rh_load_unit(rh_emitter *e, int64_t distance)
{
    rh_move(e->m, (rh_width)e->unit_size, rh_reg(UNIT), rh_mem(POSITION, distance * e->unit_size));
}

/* membership.c */
/* Branches if whether UNIT is in the set is as given. Keeps UNIT and TEMPORARY. */
void rh_branch_on_unit(rh_emitter *e, const rh_set *set, bool is_member, rh_label to);
/* The same for the character at POSITION, which is not the end, and only for a stranger. A member
 * is moved past. */
void rh_take_character(rh_emitter *e, const rh_set *set, rh_label stranger);
void rh_emit_wide_tests(rh_emitter *e);
void rh_make_tables(rh_emitter *e, rh_artifact *artifact);

/* movement.c */
/* Moves past members, as far as `limit`. A character's first unit must decide. */
void rh_skip_members_until(rh_emitter *e, const rh_set *set, rh_register limit);
void rh_skip_members(rh_emitter *e, const rh_set *set);
void rh_step_forward(rh_emitter *e);
void rh_step_back(rh_emitter *e);
void rh_emit_characters(rh_emitter *e, const rh_node *node);
void rh_emit_back_reference(rh_emitter *e, const rh_node *node);

/* runs.c */
void rh_emit_repeat(rh_emitter *e, const rh_node *node);
void rh_emit_run(rh_emitter *e, const rh_node *node);
void rh_emit_lazy_run(rh_emitter *e, const rh_node *node);

/* nodes.c */
/* Where to go to fail before the node has pushed anything. */
rh_label rh_failure(rh_emitter *e, const rh_node *node);
/* Ends the current node's entry, whose words are stored from TOP upwards. Returns its size. */
int64_t rh_push_entry(rh_emitter *e, uint32_t words);
/* Goes on to a node, from the end of the current one. */
void rh_go_to(rh_emitter *e, uint32_t index);
void rh_emit_nodes(rh_emitter *e);

/* services.c */
void rh_call_service(rh_emitter *e, rh_service service);
/* Counts a step, and polls if that is due. Keeps all but TEMPORARY. */
void rh_count_step(rh_emitter *e, bool checks_stack);
void rh_emit_services(rh_emitter *e);

#endif
