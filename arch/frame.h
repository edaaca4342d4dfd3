/* Sequences that every tier needs, for the ABI's frames and values. Written once here, over the
 * macro-assembler and for no particular processor. */
#ifndef RH_ARCH_FRAME_H
#define RH_ARCH_FRAME_H

#include "arch/masm.h"
#include "reheat/tier.h"

/* Where the two halves of a value are. */
typedef struct rh_place {
    rh_operand payload;
    rh_operand tag;
} rh_place;

static inline rh_place rh_place_at(rh_operand memory)
{
    return (rh_place){memory, rh_displaced(memory, RH_TAG_OFFSET)};
}

static inline rh_place rh_place_in(rh_register payload, rh_register tag)
{
    return (rh_place){rh_reg(payload), rh_reg(tag)};
}

static inline rh_place rh_place_of(rh_value constant)
{
    return (rh_place){rh_imm((int64_t)constant.payload.bits), rh_imm(constant.tag)};
}

static inline rh_operand rh_frame_field(int32_t offset)
{
    return rh_mem(RH_REG_FRAME, offset);
}

static inline rh_place rh_slot_place(uint32_t slot)
{
    return rh_place_at(rh_frame_field((int32_t)slot * RH_VALUE_SIZE));
}

/* Copies without counting. A register that the source is based on may be a destination. */
void rh_move_value(rh_masm *m, rh_place to, rh_place from);

/* Retaining and releasing clobber `temporary` unless the payload is in a register. */
void rh_emit_retain(rh_masm *m, const rh_layout *layout, rh_place value, rh_register temporary);
void rh_emit_release(rh_masm *m, const rh_layout *layout, rh_place value, rh_register temporary,
                     bool keep_floats);

/* For a function's code, in place of rh_masm_start and rh_masm_finish. They keep a frame pointer if
 * the request asks for one. The artifact must have its entries and flags by then. */
void rh_start_function(rh_masm *m, rh_arena *arena, const rh_request *request);
void rh_finish_function(rh_masm *m, const rh_request *request, rh_artifact *artifact);

/* Starts a call entry: makes the frame, or jumps to `no_stack` with the arguments intact; then
 * fills the record and links it. Clobbers the site register. Returns the handle for
 * rh_patch_stack. */
uint32_t rh_start_frame(rh_masm *m, const rh_layout *layout, const rh_function *function,
                        rh_label no_stack);
/* The code for that label. */
void rh_abandon_frame(rh_masm *m, const rh_function *function);
/* Unlinks the frame and returns. Clobbers the site register. */
void rh_finish_frame(rh_masm *m, const rh_layout *layout, const rh_function *function);

#endif
