/* What the common part of the macro-assembler asks of a back end, beyond arch/masm.h. */
#ifndef RH_ARCH_BACK_END_H
#define RH_ARCH_BACK_END_H

#include "arch/masm.h"

/* Does two 64-bit moves at once, if the processor gains by that. Otherwise emits nothing. */
bool rh_try_move_pair(rh_masm *m, rh_transfer first, rh_transfer second);

static inline bool rh_is_shifted(const rh_masm *m, rh_register reg)
{
    return reg == RH_REG_FRAME && m->frame_shift;
}

/* The memory operand as the processor must be given it. */
static inline rh_operand rh_allow_for_shift(const rh_masm *m, rh_operand memory)
{
    return memory.reg == RH_REG_FRAME ? rh_displaced(memory, -m->frame_shift) : memory;
}

/* For a jump to a helper that takes the frame over. */
void rh_unshift_for_helper(rh_masm *m, uint32_t helper);

/* Reverses the condition of a branch that ends the code so far and could reach any label. Returns
 * false if the use is no such branch. */
bool rh_try_negate_branch(rh_masm *m, const rh_label_use *use);

/* The last chance to add code, before the sections are joined. */
void rh_end_sections(rh_masm *m);

/* Returns false if the target is out of reach. */
bool rh_resolve_label_use(rh_masm *m, const rh_label_use *use, uint32_t target);

#endif
