/* What the common part of the macro-assembler asks of a back end, beyond arch/masm.h. */
#ifndef RH_ARCH_BACK_END_H
#define RH_ARCH_BACK_END_H

#include "arch/masm.h"

/* Returns false if the target is out of reach. */
bool rh_resolve_label_use(rh_masm *m, const rh_label_use *use, uint32_t target);

#endif
