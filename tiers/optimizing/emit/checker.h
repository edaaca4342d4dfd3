/* Checks register allocation, by following what each register and stack word really holds.
 *
 * A block starts from what its plan promises: certain halves in registers, and all other live ones
 * in their slots. Each read must then find the half that the allocator thinks is there, and each
 * edge must leave what its target was promised. By induction, no path reads a wrong value. The idea
 * is that of regalloc2's checker. */
#ifndef RH_OPTIMIZING_CHECKER_H
#define RH_OPTIMIZING_CHECKER_H

#include "tiers/optimizing/ir/job.h"

/* Twice a node's index, plus one for its tag. Zero is none. */
typedef uint32_t rh_half;

typedef struct rh_checker {
    rh_arena *arena;
    rh_block_id block; /* for messages */
    rh_half registers[RH_REGISTER_COUNT];
    RH_VECTOR(rh_half) words; /* from the stack register up */
} rh_checker;

/* Forgets what every place holds. */
void rh_checker_start_block(rh_checker *checker, rh_block_id block);
/* A place is a register or a word of the stack. With zero, it now holds nothing of use. */
void rh_checker_write(rh_checker *checker, rh_operand place, rh_half half);
/* Fails through the arena unless the place holds the half. */
void rh_checker_read(rh_checker *checker, rh_operand place, rh_half half);
/* Does the moves all at once. */
void rh_checker_move(rh_checker *checker, const rh_transfer *moves, uint32_t count);

#endif
