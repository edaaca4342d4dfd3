/* Chains of inlined frames are rebuilt, filled and summarized for backtraces. */
#include "deopt/tests/mock_host.h"

enum {
    SLOT = RH_RECORD_FIRST_SLOT,
    CHAIN_LENGTH = 4,
};

static const rh_frame_header chain[CHAIN_LENGTH] = {
    {.function = 0, .instruction = 70000, .operand_count = 2, .value_count = 1},
    {.function = 2, .instruction = 5, .flags = RH_RECORD_CONSTRUCTS, .value_count = 3},
    {.function = 1, .instruction = 0, .value_count = 2},
    {.function = 1, .instruction = 9, .operand_count = 1, .value_count = 1},
};

/* The callees are the first two things, and a virtual closure. */
static void write_chain(void)
{
    begin_record(CHAIN_LENGTH, 1, 7);
    thing *constructor = new_thing();
    thing *function = new_thing();
    write_virtual(RH_VIRTUAL_CLOSURE, NULL, 1);
    write_thing(function);

    rh_write_frame(&mock.writer, &chain[0]);
    write_slot(SLOT + 200);
    write_value(in_register(3, 11), constant(TAG_INT));

    rh_write_frame(&mock.writer, &chain[1]);
    write_slot(RH_RECORD_CALLEE);
    write_value(on_stack(1, (uintptr_t)constructor), constant(TAG_OBJECT));
    write_slot(RH_RECORD_NEW_TARGET);
    write_thing(constructor);
    write_slot(SLOT);
    write_value(on_stack(2, 22), constant(TAG_INT));

    rh_write_frame(&mock.writer, &chain[2]);
    write_slot(RH_RECORD_CALLEE);
    write_thing(function);
    write_slot(RH_RECORD_NEW_TARGET);
    write_value(constant(0), constant(TAG_UNDEFINED));

    rh_write_frame(&mock.writer, &chain[3]);
    write_slot(RH_RECORD_CALLEE);
    write_reference_to_virtual(0);
    write_owned_count(0);
}

static void test_chain_is_rebuilt(void)
{
    write_chain();
    rh_record_counts counts = rh_count_record(mock.writer.bytes.items);
    assert(counts.frames == CHAIN_LENGTH && counts.virtuals == 1 && counts.values == 7);
    assert(unpack());
    for (int i = 0; i < CHAIN_LENGTH; i++)
        assert(!memcmp(&mock.frames[i].header, &chain[i], sizeof(chain[i])));
    assert(is_int(listed(0, SLOT + 200), 11));
    assert(is_undefined(listed(0, SLOT)));
    assert(is_int(listed(1, SLOT), 22));
    assert(thing_in(listed(1, RH_RECORD_NEW_TARGET)) == &mock.things[0]);
    assert(thing_in(listed(2, RH_RECORD_CALLEE)) == &mock.things[1]);
    assert(thing_in(listed(3, RH_RECORD_CALLEE))->kind == RH_VIRTUAL_CLOSURE);
    release_frames(CHAIN_LENGTH);
    assert(mock.things[0].references == 1 && mock.things[1].references == 1);
    assert(living_things() == 2);
}

static void test_chain_is_summarized(void)
{
    rh_frame_summary summaries[CHAIN_LENGTH];
    write_chain();
    rh_summarize_frames(end_record(), mock.stack, &mock_layout, summaries);
    const void *callees[CHAIN_LENGTH] = {NULL, &mock.things[0], &mock.things[1], NULL};
    for (int i = 0; i < CHAIN_LENGTH; i++) {
        assert(!memcmp(&summaries[i].header, &chain[i], sizeof(chain[i])));
        assert(summaries[i].callee == callees[i]);
        assert(summaries[i].has_new_target == (i == 1));
    }
    assert(mock.thing_count == 2);
}

static void test_frame_is_filled(void)
{
    enum {
        BORROWED,
        OWNED,
        DEAD,
        SHARED,
        OPERAND,
        DEAD_OPERAND,
        PAST_OPERANDS,
        SLOT_COUNT,
        UNTOUCHED = 99,
    };
    static const uint8_t flags[] = {[BORROWED] = 0,
                                    [OWNED] = RH_SLOT_OWNED,
                                    [DEAD] = RH_SLOT_OWNED,
                                    [SHARED] = RH_SLOT_OWNED | RH_SLOT_SHARED};
    static const rh_function function = {.slot_flags = flags, .variable_count = OPERAND};
    static const uint32_t listed_slots[] = {SLOT + OWNED,   SLOT + OPERAND,    SLOT + BORROWED,
                                            RH_RECORD_THIS, RH_RECORD_SURPLUS, RH_RECORD_SURPLUS};
    const uint32_t count = RH_COUNT_OF(listed_slots);
    begin_record(1, 0, count);
    rh_write_frame(&mock.writer, &(rh_frame_header){.operand_count = 2, .value_count = count});
    for (uint32_t i = 0; i < count; i++) {
        write_slot(listed_slots[i]);
        write_thing(new_thing());
    }
    write_owned_count(count);
    for (uint32_t i = 0; i < count; i++)
        write_thing(&mock.things[i]);
    assert(unpack());

    rh_value slots[SLOT_COUNT];
    for (int i = 0; i < SLOT_COUNT; i++)
        slots[i] = (rh_value){{.bits = UNTOUCHED}, TAG_INT};
    rh_fill_frame(&mock.frames[0], &function, &mock_layout, slots);
    assert(thing_in(slots[BORROWED]) == &mock.things[2]);
    assert(is_undefined(slots[DEAD]) && is_undefined(slots[DEAD_OPERAND]));
    assert(is_int(slots[SHARED], UNTOUCHED) && is_int(slots[PAST_OPERANDS], UNTOUCHED));
    assert(living_things() == count);

    rh_release_borrowed(&mock.frames[0], &function, &mock_host);
    assert(living_things() == 2);
    assert(thing_in(slots[OWNED]) == &mock.things[0] && mock.things[0].references == 1);
    assert(thing_in(slots[OPERAND]) == &mock.things[1] && mock.things[1].references == 1);
}

int main(void)
{
    test_chain_is_rebuilt();
    test_chain_is_summarized();
    test_frame_is_filled();
    return 0;
}
