/* What the common part of the macro-assembler asks of a back end, beyond arch/masm.h. */
#ifndef RH_ARCH_BACK_END_H
#define RH_ARCH_BACK_END_H

#include "arch/masm.h"

/* Does two 64-bit moves at once, if the processor gains by that. Otherwise emits nothing. */
bool rh_try_move_pair(rh_masm *m, rh_transfer first, rh_transfer second);

/* The last chance to add code, before the sections are joined. */
void rh_end_sections(rh_masm *m);

/* Returns false if the target is out of reach. */
bool rh_resolve_label_use(rh_masm *m, const rh_label_use *use, uint32_t target);

#endif
