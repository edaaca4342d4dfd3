/* Values come back from registers, the stack and constants, boxed and owned. */
#include <math.h>

#include "deopt/tests/mock_host.h"

enum {
    SLOT = RH_RECORD_FIRST_SLOT,
};

static rh_location place(rh_location_kind kind, int64_t index, int64_t bits)
{
    if (kind == RH_LOCATION_CONSTANT)
        return constant(bits);
    /* The stack index is large enough to take several bytes. */
    return kind == RH_LOCATION_REGISTER ? in_register(index, (uint64_t)bits)
                                        : on_stack(index + 400, (uint64_t)bits);
}

static rh_value round_trip(rh_location_kind payload_kind, int64_t payload,
                           rh_location_kind tag_kind, int64_t tag)
{
    begin_record(1, 0, 1);
    write_frame(1);
    write_slot(SLOT);
    write_value(place(payload_kind, 62, payload), place(tag_kind, 63, tag));
    write_owned_count(0);
    assert(unpack());
    return listed(0, SLOT);
}

static void test_every_pair_of_places(void)
{
    enum {
        TAG_OPAQUE = 9,
    };
    static const int64_t payloads[] = {0, 1, -1, 63, 64, -64, -65, INT64_MAX, INT64_MIN};
    for (int payload = RH_LOCATION_REGISTER; payload <= RH_LOCATION_CONSTANT; payload++) {
        for (int tag = RH_LOCATION_REGISTER; tag <= RH_LOCATION_CONSTANT; tag++) {
            for (size_t i = 0; i < RH_COUNT_OF(payloads); i++) {
                rh_value value = round_trip(payload, payloads[i], tag, TAG_OPAQUE);
                assert(value.payload.bits == (uint64_t)payloads[i] && value.tag == TAG_OPAQUE);
            }
        }
    }
}

static void test_tags_are_32_bits(void)
{
    begin_record(1, 0, 1);
    thing *object = new_thing();
    write_frame(1);
    write_slot(SLOT);
    write_value(in_register(0, (uintptr_t)object), in_register(1, (uint32_t)TAG_OBJECT));
    write_owned_count(0);
    assert(unpack());
    assert(thing_in(listed(0, SLOT)) == object);
}

static rh_value boxed(double number)
{
    rh_value value = {.payload.float64 = number};
    return round_trip(RH_LOCATION_REGISTER, (int64_t)value.payload.bits, RH_LOCATION_CONSTANT,
                      TAG_FLOAT);
}

static void test_whole_doubles_become_ints(void)
{
    static const int32_t whole[] = {0, 1, -1, INT32_MAX, INT32_MIN};
    static const double others[] = {-0.0, 0.5, 0x1p31, -0x1p31 - 1, 1e300, INFINITY, NAN};
    for (size_t i = 0; i < RH_COUNT_OF(whole); i++)
        assert(is_int(boxed(whole[i]), whole[i]));
    for (size_t i = 0; i < RH_COUNT_OF(others); i++) {
        rh_value expected = {.payload.float64 = others[i]};
        rh_value value = boxed(others[i]);
        assert(value.tag == TAG_FLOAT && value.payload.bits == expected.payload.bits);
    }
}

static void test_ownership_passes_to_the_frame(void)
{
    begin_record(1, 0, 3);
    thing *borrowed = new_thing();
    thing *in_two_slots = new_thing();
    thing *dead = new_thing();
    write_frame(3);
    write_slot(SLOT);
    write_thing(borrowed);
    write_slot(SLOT + 1);
    write_thing(in_two_slots);
    write_slot(SLOT + 2);
    write_thing(in_two_slots);
    write_owned_count(3);
    write_thing(in_two_slots);
    write_thing(dead);
    write_value(constant(5), constant(TAG_INT));
    assert(unpack());
    assert(borrowed->references == 2 && in_two_slots->references == 2 && dead->references == 0);
    release_frames(1);
    assert(borrowed->references == 1 && living_things() == 1);
}

/* The code's reference to the owner is all that keeps the listed value alive. */
static void test_a_borrow_outlives_its_owner(void)
{
    begin_record(1, 0, 1);
    thing *owner = new_thing();
    thing *part = new_thing();
    owner->part_count = 1;
    owner->initialized = 1;
    owner->parts[0] = (rh_value){{.pointer = part}, TAG_OBJECT};
    write_frame(1);
    write_slot(SLOT);
    write_thing(part);
    write_owned_count(1);
    write_thing(owner);
    assert(unpack());
    assert(owner->references == 0 && part->references == 1);
}

static uint32_t write_empty_record(uint32_t instruction)
{
    rh_begin_record(&mock.writer, 1, 0, 0);
    rh_write_frame(&mock.writer, &(rh_frame_header){.instruction = instruction});
    write_owned_count(0);
    return rh_end_record(&mock.writer);
}

static void test_equal_neighbours_share_a_record(void)
{
    mock.writer = (rh_record_writer){.arena = fresh_arena()};
    uint32_t first = write_empty_record(1);
    uint32_t size = mock.writer.bytes.count;
    assert(write_empty_record(1) == first && write_empty_record(1) == first);
    assert(write_empty_record(2) == size && write_empty_record(2) == size);
    assert(mock.writer.bytes.count == 2 * size);
}

int main(void)
{
    test_every_pair_of_places();
    test_tags_are_32_bits();
    test_whole_doubles_become_ints();
    test_ownership_passes_to_the_frame();
    test_a_borrow_outlives_its_owner();
    test_equal_neighbours_share_a_record();
    return 0;
}
