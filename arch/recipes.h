/* Sequences that allocate in line, by the host's recipes. Each that takes a label goes there, with
 * nothing changed, if the host has to do the work. */
#ifndef RH_ARCH_RECIPES_H
#define RH_ARCH_RECIPES_H

#include "arch/frame.h"

/* Makes a collectable thing, which is left in blocks[0]. */
void rh_follow_recipe(rh_masm *m, const rh_layout *layout, const rh_recipe *recipe,
                      const rh_register *blocks, rh_register spare, rh_label slow);

/* Where the frame points to the cell of a slot, while that is open. */
rh_operand rh_place_of_cell(const rh_function *function, uint32_t slot);
/* Branches unless the recipe's list has this many blocks. */
void rh_require_blocks(rh_masm *m, const rh_recipe *recipe, uint32_t count, rh_label slow);
/* For a slot whose cell is not open, and an RH_BLANK_OPEN_CELL whose list is not empty. */
void rh_emit_open_cell(rh_masm *m, const rh_layout *layout, const rh_recipe *recipe,
                       const rh_function *function, uint32_t slot, rh_register cell,
                       rh_register spare);

/* Whether rh_join_short_texts could take this string. */
bool rh_is_short_text(const rh_layout *layout, const void *string);
/* Does what the generic form of an addition would, with the two owned values at `operands`, if they
 * are short strings of narrow characters. Clobbers the argument registers and the site register. */
void rh_join_short_texts(rh_masm *m, const rh_layout *layout, const rh_recipe *recipe,
                         rh_operand operands, rh_label slow);

#endif
