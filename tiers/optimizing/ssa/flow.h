/* A function's blocks, loops and live variables, as the graph builder needs them. */
#ifndef RH_OPTIMIZING_FLOW_H
#define RH_OPTIMIZING_FLOW_H

#include "reheat/instructions.h"
#include "support/arena.h"
#include "support/assertions.h"
#include "support/bitset.h"

#define RH_NO_REGION UINT32_MAX

/* A basic block of instructions. Regions are numbered so that each comes after those that lead to
 * it, back edges aside, and those of a loop are consecutive from its header. */
typedef struct rh_region {
    uint32_t first;
    uint32_t end;
    uint32_t loop;      /* header of the innermost loop around it; for a header, around its loop */
    uint32_t loop_end;  /* for a header, the last region of its loop; otherwise RH_NO_REGION */
    rh_bits *live_in;   /* variables */
    rh_bits *assigned;  /* for a header: the variables that its loop stores to or captures */
    uint32_t loop_size; /* in instructions */
    bool has_inner_loop;
} rh_region;

typedef struct rh_region_map {
    const rh_function *function;
    rh_region *regions;
    uint32_t region_count;
    uint32_t *region_of;   /* for each instruction that starts one */
    rh_bits *live_after;   /* by instruction: whether the variable that it names is live after it */
    uint32_t words;        /* of a set of variables */
    uint32_t *first_gosub; /* by the instruction that they jump to; NULL if there are none */
    uint32_t *next_gosub;
    struct rh_loop_guess **guesses; /* by header: a list, which the builder keeps */
} rh_region_map;

/* The walks over instructions test for ranges of these. */
RH_ASSERT_CONSECUTIVE(RH_OP_JUMP, RH_OP_BRANCH, RH_OP_GENERIC_BRANCH, RH_OP_TRY, RH_OP_GOSUB,
                      RH_OP_RETSUB, RH_OP_RETURN, RH_OP_THROW);
RH_ASSERT_CONSECUTIVE(RH_OP_GET_SLOT, RH_OP_PUT_SLOT, RH_OP_CLEAR_SLOT, RH_OP_ADD_TO_SLOT,
                      RH_OP_INCREMENT_SLOT, RH_OP_CLOSE_SLOT, RH_OP_GET_CELL, RH_OP_PUT_CELL);
RH_ASSERT_CONSECUTIVE(RH_OP_CALL, RH_OP_CALL_METHOD, RH_OP_CONSTRUCT, RH_OP_NEW_OBJECT,
                      RH_OP_NEW_ARRAY, RH_OP_NEW_CLOSURE);

static inline bool rh_names_variable(const rh_instruction *instruction)
{
    return instruction->opcode >= RH_OP_GET_SLOT && instruction->opcode <= RH_OP_INCREMENT_SLOT;
}

/* The GOSUBs that a RETSUB may return to, in order. Each gives RH_NO_INSTRUCTION at the end. */
static inline uint32_t rh_first_gosub(const rh_region_map *flow, const rh_instruction *retsub)
{
    bool has_any = flow->first_gosub && (uint32_t)retsub->a < flow->function->instruction_count;
    return has_any ? flow->first_gosub[retsub->a] : RH_NO_INSTRUCTION;
}

static inline uint32_t rh_next_gosub(const rh_region_map *flow, uint32_t gosub)
{
    return flow->next_gosub[gosub];
}

rh_region_map *rh_map_regions(rh_arena *arena, const rh_function *function);

#endif
