/* The format of exit records, which is part of the plugin ABI, and how a tier writes one.
 *
 * A record says how to get from the machine state at an exit to the frames that a lower tier
 * expects. It is a sequence of unsigned LEB128 numbers:
 *
 *     record   = frames virtuals values  virtual... frame... owned
 *     virtual  = kind identity descriptor count value...
 *     frame    = function instruction flags operands count (slot value)...   outermost first
 *     owned    = count value...
 *     value    = location [location]     payload, then tag unless the payload is virtual
 *     location = kind + 4 * index [bits] bits, zigzag-coded, only for a constant
 *
 * `values` is the number of slots that all frames list. Listed values are borrowed; `owned` names
 * the references that the code itself held. A slot that is not listed is dead, or else shared, in
 * which case it already lives in the frame. A slot whose value is a cell gets the cell's value, and
 * the cell is opened on it. A virtual thing has the same identity in all records of a piece of
 * code.
 */
#ifndef RH_DEOPT_RECORD_H
#define RH_DEOPT_RECORD_H

#include "reheat/tier.h"
#include "support/arena.h"

typedef enum rh_location_kind {
    RH_LOCATION_REGISTER,
    RH_LOCATION_STACK, /* in words from the stack register */
    RH_LOCATION_CONSTANT,
    RH_LOCATION_VIRTUAL,
} rh_location_kind;

typedef struct rh_location {
    rh_location_kind kind;
    int64_t index; /* or the constant */
} rh_location;

/* Slot numbers start with these, which only inlined frames list. */
enum {
    RH_RECORD_CALLEE,
    RH_RECORD_THIS,
    RH_RECORD_NEW_TARGET,
    RH_RECORD_SURPLUS, /* an argument without a slot, which must outlive the call; or, in a
                        * function that uses its arguments, each of them */
    RH_RECORD_FIRST_SLOT,
};

enum {
    RH_RECORD_CONSTRUCTS = 1 << 0,  /* the caller takes `this` unless an object is returned */
    RH_RECORD_BUILTIN = 1 << 1,     /* stands for a function that is not script */
    RH_RECORD_FORWARDS = 1 << 2,    /* a builtin that only calls; has no slots, and no function */
    RH_RECORD_LACKS_CELLS = 1 << 3, /* the code has left out RH_HELPER_OPEN_CELLS */
};

typedef struct rh_frame_header {
    uint32_t function; /* index into rh_artifact.functions */
    /* Where it goes on; or the call that it is in, if it is an outer frame or the exit a throw. */
    uint32_t instruction;
    uint32_t flags;
    uint32_t operand_count;
    uint32_t value_count;
} rh_frame_header;

typedef struct rh_virtual_header {
    rh_virtual_kind kind;
    uint32_t identity;
    const void *descriptor;
    uint32_t count;
} rh_virtual_header;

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
