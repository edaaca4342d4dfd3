/* A host for deopt/ whose objects only count references, and short ways to write records. */
#ifndef RH_DEOPT_TESTS_MOCK_HOST_H
#define RH_DEOPT_TESTS_MOCK_HOST_H

#include <assert.h>

#include "deopt/deopt.h"
#include "support/tests/pool.h"

/* Not the engine's numbers, which deopt/ must not know. */
enum {
    TAG_OBJECT = -3,
    TAG_CELL = -4,
    TAG_EXCEPTION = 9,
    TAG_UNDEFINED = 1,
    TAG_INT = 2,
    TAG_FLOAT = 40,
};

enum {
    MOST_THINGS = 16,
    MOST_PARTS = 4,
    MOST_VALUES = 32,
};

typedef struct thing {
    int references;
    rh_virtual_kind kind;
    const void *descriptor;
    uint32_t part_count;
    uint32_t initialized; /* a bit for each part */
    rh_value parts[MOST_PARTS];
} thing;

static struct {
    thing things[MOST_THINGS];
    unsigned thing_count;
    unsigned room; /* creation fails once there are this many */
    rh_record_writer writer;
    uint64_t registers[64];
    uint64_t stack[512];
    rh_rebuilt_frame frames[4];
    rh_value virtuals[MOST_THINGS];
    rh_slot_value values[MOST_VALUES];
} mock;

static const rh_layout mock_layout = {
    .size = sizeof(rh_layout),
    .tags = {[RH_TYPE_OBJECT] = TAG_OBJECT,
             [RH_TYPE_UNDEFINED] = TAG_UNDEFINED,
             [RH_TYPE_INT] = TAG_INT,
             [RH_TYPE_FLOAT] = TAG_FLOAT,
             [RH_TYPE_EXCEPTION] = TAG_EXCEPTION},
    .cell_tag = TAG_CELL,
};

static inline thing *thing_in(rh_value value)
{
    assert(value.tag == TAG_OBJECT || value.tag == TAG_CELL);
    thing *object = value.payload.pointer;
    assert(object->references > 0);
    return object;
}

/* Its one reference is the caller's. */
static inline thing *new_thing(void)
{
    assert(mock.thing_count < MOST_THINGS);
    thing *object = &mock.things[mock.thing_count++];
    object->references = 1;
    return object;
}

static inline unsigned living_things(void)
{
    unsigned count = 0;
    for (unsigned i = 0; i < mock.thing_count; i++)
        count += mock.things[i].references > 0;
    return count;
}

static inline void mock_retain(void *context, rh_value value)
{
    assert(context == &mock);
    if (value.tag < 0)
        thing_in(value)->references++;
}

static inline void mock_release(void *context, rh_value value)
{
    assert(context == &mock);
    if (value.tag >= 0)
        return;
    thing *object = thing_in(value);
    object->references--;
    for (uint32_t i = 0; object->references == 0 && i < object->part_count; i++) {
        if (object->initialized & 1u << i)
            mock_release(context, object->parts[i]);
    }
}

static inline bool mock_create(void *context, const rh_virtual_header *header, rh_value *created)
{
    assert(context == &mock && header->count <= MOST_PARTS);
    if (mock.thing_count >= mock.room)
        return false;
    thing *object = new_thing();
    object->kind = header->kind;
    object->descriptor = header->descriptor;
    object->part_count = header->count;
    *created = (rh_value){{.pointer = object}, TAG_OBJECT};
    return true;
}

static inline void mock_initialize(void *context, rh_virtual_kind kind, rh_value created,
                                   uint32_t index, rh_value part)
{
    thing *object = thing_in(created);
    assert(kind == object->kind && index < object->part_count);
    assert(!(object->initialized & 1u << index));
    mock_retain(context, part);
    object->parts[index] = part;
    object->initialized |= 1u << index;
}

static const rh_deopt_host mock_host = {&mock,        &mock_layout, mock_retain,
                                        mock_release, mock_create,  mock_initialize};

/* Also forgets all that the last test left. */
static inline void begin_record(uint32_t frames, uint32_t virtuals, uint32_t values)
{
    memset(&mock, 0, sizeof(mock));
    mock.room = MOST_THINGS;
    mock.writer.arena = fresh_arena();
    rh_begin_record(&mock.writer, frames, virtuals, values);
}

static inline const uint8_t *end_record(void)
{
    uint32_t offset = rh_end_record(&mock.writer);
    return mock.writer.bytes.items + offset;
}

static inline bool unpack(void)
{
    const rh_machine_state machine = {mock.registers, mock.stack};
    const rh_exit_state state = {mock.frames, mock.virtuals, mock.values};
    return rh_unpack_exit(end_record(), &machine, &mock_host, &state);
}

/* in_register and on_stack also put the bits in the place that they name. */
static inline rh_location in_register(int64_t index, uint64_t bits)
{
    mock.registers[index] = bits;
    return (rh_location){RH_LOCATION_REGISTER, index};
}

static inline rh_location on_stack(int64_t index, uint64_t bits)
{
    mock.stack[index] = bits;
    return (rh_location){RH_LOCATION_STACK, index};
}

static inline rh_location constant(int64_t bits)
{
    return (rh_location){RH_LOCATION_CONSTANT, bits};
}

static inline void write_value(rh_location payload, rh_location tag)
{
    rh_write_location(&mock.writer, payload);
    rh_write_location(&mock.writer, tag);
}

static inline void write_thing(const thing *object)
{
    write_value(constant((intptr_t)object), constant(TAG_OBJECT));
}

/* Its parts come next. */
static inline void write_virtual(rh_virtual_kind kind, const void *descriptor, uint32_t count)
{
    rh_write_virtual(&mock.writer, &(rh_virtual_header){kind, 0, descriptor, count});
}

static inline void write_reference_to_virtual(int64_t index)
{
    rh_write_location(&mock.writer, (rh_location){RH_LOCATION_VIRTUAL, index});
}

static inline void write_frame(uint32_t value_count)
{
    rh_write_frame(&mock.writer, &(rh_frame_header){.value_count = value_count});
}

/* Its value comes next. */
static inline void write_slot(uint32_t slot)
{
    rh_write_number(&mock.writer, slot);
}

/* Their values come next. */
static inline void write_owned_count(uint32_t count)
{
    rh_write_number(&mock.writer, count);
}

static inline rh_value listed(uint32_t frame, uint32_t slot)
{
    return rh_listed_value(&mock.frames[frame], slot, &mock_layout);
}

static inline bool is_int(rh_value value, int32_t number)
{
    return value.tag == TAG_INT && value.payload.int32 == number;
}

static inline bool is_undefined(rh_value value)
{
    return value.tag == TAG_UNDEFINED && value.payload.bits == 0;
}

/* As the frames would, when they end. */
static inline void release_frames(uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t n = 0; n < mock.frames[i].header.value_count; n++)
            mock_release(&mock, mock.frames[i].values[n].value);
    }
}

#endif
