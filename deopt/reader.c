#include "deopt/reader.h"

uint64_t rh_read_number(rh_record_reader *reader)
{
    uint64_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = *reader->next++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
}

rh_record_counts rh_read_counts(rh_record_reader *reader)
{
    rh_record_counts counts;
    counts.frames = (uint32_t)rh_read_number(reader);
    counts.virtuals = (uint32_t)rh_read_number(reader);
    counts.values = (uint32_t)rh_read_number(reader);
    return counts;
}

rh_record_counts rh_count_record(const uint8_t *record)
{
    rh_record_reader reader = {record};
    return rh_read_counts(&reader);
}

rh_virtual_header rh_read_virtual(rh_record_reader *reader)
{
    rh_virtual_header header;
    header.kind = (rh_virtual_kind)rh_read_number(reader);
    header.identity = (uint32_t)rh_read_number(reader);
    header.descriptor = (const void *)(uintptr_t)rh_read_number(reader);
    header.count = (uint32_t)rh_read_number(reader);
    return header;
}

rh_frame_header rh_read_frame(rh_record_reader *reader)
{
    rh_frame_header header;
    header.function = (uint32_t)rh_read_number(reader);
    header.instruction = (uint32_t)rh_read_number(reader);
    header.flags = (uint32_t)rh_read_number(reader);
    header.operand_count = (uint32_t)rh_read_number(reader);
    header.value_count = (uint32_t)rh_read_number(reader);
    return header;
}

static rh_location read_location(rh_record_reader *reader)
{
    uint64_t number = rh_read_number(reader);
    rh_location location = {(rh_location_kind)(number & 3), (int64_t)(number >> 2)};
    if (location.kind == RH_LOCATION_CONSTANT) {
        uint64_t zigzag = rh_read_number(reader);
        location.index = (int64_t)(zigzag >> 1 ^ -(zigzag & 1));
    }
    return location;
}

rh_value_location rh_read_value(rh_record_reader *reader)
{
    rh_value_location value = {.payload = read_location(reader)};
    if (value.payload.kind != RH_LOCATION_VIRTUAL)
        value.tag = read_location(reader);
    return value;
}

void rh_skip_values(rh_record_reader *reader, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        rh_read_value(reader);
}

uint64_t rh_fetch(rh_location location, const rh_machine_state *machine)
{
    if (location.kind == RH_LOCATION_REGISTER)
        return machine->registers[location.index];
    if (location.kind == RH_LOCATION_STACK)
        return machine->stack[location.index];
    return (uint64_t)location.index;
}
