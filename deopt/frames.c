/* Puts an exit's values into frames, and describes frames that only an exit record knows of. */
#include "deopt/reader.h"

static bool is_owned(const rh_function *function, uint32_t listed_slot)
{
    if (listed_slot < RH_RECORD_FIRST_SLOT)
        return false;
    uint32_t slot = listed_slot - RH_RECORD_FIRST_SLOT;
    return slot >= function->variable_count || (function->slot_flags[slot] & RH_SLOT_OWNED);
}

void rh_fill_frame(const rh_rebuilt_frame *frame, const rh_function *function,
                   const rh_layout *layout, rh_value *slots)
{
    const rh_value undefined = {{0}, layout->tags[RH_TYPE_UNDEFINED]};
    for (uint32_t slot = 0; slot < function->variable_count + frame->header.operand_count; slot++) {
        if (slot >= function->variable_count || !(function->slot_flags[slot] & RH_SLOT_SHARED))
            slots[slot] = undefined;
    }
    for (uint32_t i = 0; i < frame->header.value_count; i++) {
        if (frame->values[i].slot >= RH_RECORD_FIRST_SLOT)
            slots[frame->values[i].slot - RH_RECORD_FIRST_SLOT] = frame->values[i].value;
    }
}

void rh_release_borrowed(const rh_rebuilt_frame *frame, const rh_function *function,
                         const rh_deopt_host *host)
{
    for (uint32_t i = 0; i < frame->header.value_count; i++) {
        if (!is_owned(function, frame->values[i].slot))
            host->release(host->context, frame->values[i].value);
    }
}

rh_value rh_listed_value(const rh_rebuilt_frame *frame, uint32_t slot, const rh_layout *layout)
{
    for (uint32_t i = 0; i < frame->header.value_count; i++) {
        if (frame->values[i].slot == slot)
            return frame->values[i].value;
    }
    return (rh_value){{0}, layout->tags[RH_TYPE_UNDEFINED]};
}

/* The reader is at the first virtual thing. A closure's name is a constant. */
static void summarize_closure(rh_record_reader reader, int64_t index, rh_frame_summary *frame)
{
    for (; index > 0; index--)
        rh_skip_values(&reader, rh_read_virtual(&reader).count);
    frame->virtual_callee = rh_read_virtual(&reader);
    rh_value_location name = rh_read_value(&reader);
    frame->virtual_name = (rh_value){{.bits = (uint64_t)name.payload.index}, name.tag.index};
}

void rh_summarize_frames(const uint8_t *record, const uint64_t *stack, const rh_layout *layout,
                         rh_frame_summary *frames)
{
    const rh_machine_state machine = {NULL, stack};
    rh_record_reader reader = {record};
    rh_record_counts counts = rh_read_counts(&reader);
    const rh_record_reader virtuals = reader;
    for (uint32_t i = 0; i < counts.virtuals; i++)
        rh_skip_values(&reader, rh_read_virtual(&reader).count);
    for (uint32_t i = 0; i < counts.frames; i++) {
        rh_frame_summary *frame = &frames[i];
        *frame = (rh_frame_summary){.header = rh_read_frame(&reader)};
        for (uint32_t n = 0; n < frame->header.value_count; n++) {
            uint64_t slot = rh_read_number(&reader);
            rh_value_location value = rh_read_value(&reader);
            if (slot == RH_RECORD_NEW_TARGET)
                frame->has_new_target = value.payload.kind == RH_LOCATION_VIRTUAL ||
                                        value.tag.index != layout->tags[RH_TYPE_UNDEFINED];
            if (slot == RH_RECORD_CALLEE && value.payload.kind == RH_LOCATION_VIRTUAL)
                summarize_closure(virtuals, value.payload.index, frame);
            if (slot == RH_RECORD_CALLEE && (value.payload.kind == RH_LOCATION_STACK ||
                                             value.payload.kind == RH_LOCATION_CONSTANT))
                frame->callee = (rh_object *)(uintptr_t)rh_fetch(value.payload, &machine);
        }
    }
}
