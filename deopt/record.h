/* Writes exit records, in the format that reheat/record.h defines. */
#ifndef RH_DEOPT_RECORD_H
#define RH_DEOPT_RECORD_H

#include "reheat/record.h"
#include "reheat/tier.h"
#include "support/arena.h"

typedef struct rh_record_writer {
    rh_arena *arena;
    RH_VECTOR(uint8_t) bytes;
    uint32_t start;
    uint32_t previous_start;
} rh_record_writer;

static inline void rh_write_number(rh_record_writer *writer, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        RH_APPEND(writer->arena, writer->bytes, (uint8_t)(number | 0x80));
    RH_APPEND(writer->arena, writer->bytes, (uint8_t)number);
}

static inline void rh_begin_record(rh_record_writer *writer, uint32_t frames, uint32_t virtuals,
                                   uint32_t values)
{
    writer->start = writer->bytes.count;
    rh_write_number(writer, frames);
    rh_write_number(writer, virtuals);
    rh_write_number(writer, values);
}

static inline void rh_write_virtual(rh_record_writer *writer, const rh_virtual_header *header)
{
    rh_write_number(writer, header->kind);
    rh_write_number(writer, header->identity);
    rh_write_number(writer, (uintptr_t)header->descriptor);
    rh_write_number(writer, header->count);
}

static inline void rh_write_frame(rh_record_writer *writer, const rh_frame_header *frame)
{
    rh_write_number(writer, frame->function);
    rh_write_number(writer, frame->instruction);
    rh_write_number(writer, frame->flags);
    rh_write_number(writer, frame->operand_count);
    rh_write_number(writer, frame->value_count);
}

static inline void rh_write_location(rh_record_writer *writer, rh_location location)
{
    if (location.kind != RH_LOCATION_CONSTANT) {
        rh_write_number(writer, location.kind | (uint64_t)location.index << 2);
        return;
    }
    rh_write_number(writer, location.kind);
    rh_write_number(writer, (uint64_t)location.index << 1 ^ (uint64_t)(location.index >> 63));
}

/* Returns the record's offset. Neighbouring exits often agree, and then share one record. */
static inline uint32_t rh_end_record(rh_record_writer *writer)
{
    const uint8_t *bytes = writer->bytes.items;
    uint32_t size = writer->bytes.count - writer->start;
    if (size == writer->start - writer->previous_start &&
        !__builtin_memcmp(bytes + writer->previous_start, bytes + writer->start, size))
        writer->bytes.count = writer->start;
    else
        writer->previous_start = writer->start;
    return writer->previous_start;
}

#endif
