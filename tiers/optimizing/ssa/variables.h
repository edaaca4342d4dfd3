/* Variables, wherever they live. */
#ifndef RH_OPTIMIZING_SSA_VARIABLES_H
#define RH_OPTIMIZING_SSA_VARIABLES_H

#include "tiers/optimizing/ssa/state.h"

/* A variable: in SSA form, in a virtual cell, in memory, or a constant. */
typedef struct rh_variable {
    rh_ref *slot;
    rh_ref cell;
    rh_ref base;
    int32_t offset;
    rh_ref constant;
} rh_variable;

/* For a cell that this graph has made, or one that is open on its frame. */
rh_variable rh_variable_of_cell(rh_builder *b, rh_ref cell);
rh_ref rh_has_open_cell(rh_builder *b, uint32_t index);
/* For a variable in the frame that has no cell. */
void rh_take_from_frame(rh_builder *b, uint32_t slot);
rh_ref rh_read_variable(rh_builder *b, const rh_variable *variable);
void rh_write_variable(rh_builder *b, const rh_variable *variable, rh_ref value);

#endif
