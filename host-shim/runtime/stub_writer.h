/* What the files that write the stubs share. */
#ifndef RH_RUNTIME_STUB_WRITER_H
#define RH_RUNTIME_STUB_WRITER_H

#include "arch/frame.h"
#include "host-shim/runtime/call_frame_info.h"
#include "host-shim/runtime/stubs.h"

#define FIELD(reg, type, member) rh_mem(reg, offsetof(type, member))

/* Whenever a stub calls, its frame register points at a link, as a C function's does. */
typedef struct stub_writer {
    rh_masm masm;
    const rh_stub_targets *targets;
    rh_label *helpers; /* by id: where each one's stub starts, if it has one */
    RH_VECTOR(rh_stub_call) calls;
} stub_writer;

static inline void note_call(stub_writer *writer, uint32_t return_offset, rh_register_set saved)
{
    if (writer->calls.count == RH_MOST_STUB_CALLS)
        rh_arena_fail(writer->masm.arena, "the stubs make too many calls");
    RH_APPEND(writer->masm.arena, writer->calls, (rh_stub_call){return_offset, saved});
}

static inline void call_from_stub(stub_writer *writer, rh_operand address, rh_register_set saved)
{
    rh_call(&writer->masm, address);
    note_call(writer, rh_code_offset(&writer->masm), saved);
}

static inline void move(rh_masm *m, rh_register to, rh_operand from)
{
    rh_move(m, RH_64, rh_reg(to), from);
}

static inline void leave_and_return(rh_masm *m)
{
    rh_leave_frame(m, 0);
    rh_return(m);
}

/* Returns false unless the helper is one of the whole steps. */
bool rh_emit_whole_step(stub_writer *writer, uint32_t helper);

#endif
