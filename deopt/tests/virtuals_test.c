/* What escape analysis removed is made again, with its identity, or not at all. */
#include "deopt/tests/mock_host.h"

enum {
    SLOT = RH_RECORD_FIRST_SLOT,
};

static const char descriptors[RH_VIRTUAL_KIND_COUNT];

/* One of every kind, each holding the next and a real thing that the code owned. The outer frame
 * lists the first; the inner lists the last, and a value that is not virtual. */
static thing *write_nest(void)
{
    begin_record(2, RH_VIRTUAL_KIND_COUNT, 3);
    thing *real = new_thing();
    for (int kind = 0; kind < RH_VIRTUAL_KIND_COUNT; kind++) {
        bool has_next = kind + 1 < RH_VIRTUAL_KIND_COUNT;
        bool is_cell = kind == RH_VIRTUAL_CONTEXT;
        write_virtual(kind, &descriptors[kind], is_cell ? 1 : 2);
        if (has_next)
            write_reference_to_virtual(kind + 1);
        else
            write_value(in_register(5, 77), constant(TAG_INT));
        if (!is_cell)
            write_value(on_stack(3, (uintptr_t)real), constant(TAG_OBJECT));
    }
    write_frame(1);
    write_slot(SLOT);
    write_reference_to_virtual(0);
    write_frame(2);
    write_slot(RH_RECORD_THIS);
    write_reference_to_virtual(RH_VIRTUAL_KIND_COUNT - 1);
    write_slot(SLOT);
    write_value(constant(8), constant(TAG_INT));
    write_owned_count(1);
    write_thing(real);
    return real;
}

static void test_every_kind_nested_and_shared(void)
{
    thing *real = write_nest();
    assert(unpack());
    assert(mock.thing_count == 1 + RH_VIRTUAL_KIND_COUNT);
    const thing *shared = thing_in(listed(1, RH_RECORD_THIS));
    rh_value next = listed(0, SLOT);
    for (unsigned kind = 0; kind < RH_VIRTUAL_KIND_COUNT; kind++) {
        const thing *made = thing_in(next);
        assert(made->kind == kind && made->descriptor == &descriptors[kind]);
        assert(made->initialized == (1u << made->part_count) - 1);
        assert(made->references == (made == shared ? 2 : 1));
        assert(kind == RH_VIRTUAL_CONTEXT || thing_in(made->parts[1]) == real);
        next = made->parts[0];
    }
    assert(is_int(next, 77) && is_int(shared->parts[0], 77));
    release_frames(2);
    assert(living_things() == 0);
}

static void test_failure_at_each_creation(void)
{
    for (unsigned made = 0; made < RH_VIRTUAL_KIND_COUNT; made++) {
        write_nest();
        mock.room = mock.thing_count + made;
        assert(!unpack());
        assert(is_undefined(listed(0, SLOT)) && is_undefined(listed(1, RH_RECORD_THIS)));
        assert(is_int(listed(1, SLOT), 8));
        assert(living_things() == 0);
    }
}

/* A closure in the cell that it captures, and an object that holds both itself and the closure. */
static void test_cycles(void)
{
    begin_record(1, 3, 1);
    write_virtual(RH_VIRTUAL_CLOSURE, NULL, 1);
    write_reference_to_virtual(1);
    write_virtual(RH_VIRTUAL_CONTEXT, NULL, 1);
    write_reference_to_virtual(0);
    write_virtual(RH_VIRTUAL_OBJECT, NULL, 2);
    write_reference_to_virtual(2);
    write_reference_to_virtual(0);
    write_frame(1);
    write_slot(SLOT);
    write_reference_to_virtual(2);
    write_owned_count(0);
    assert(unpack());

    const thing *object = thing_in(listed(0, SLOT));
    const thing *closure = thing_in(object->parts[1]);
    const thing *cell = thing_in(closure->parts[0]);
    assert(thing_in(object->parts[0]) == object && thing_in(cell->parts[0]) == closure);
    assert(object->references == 2 && closure->references == 2 && cell->references == 1);
}

static void test_look_alikes_stay_apart(void)
{
    enum {
        COUNT = 3,
    };
    begin_record(1, COUNT, 2);
    for (int i = 0; i < COUNT; i++)
        write_virtual(RH_VIRTUAL_ARRAY, NULL, 0);
    write_frame(2);
    for (int i = 0; i < 2; i++) {
        write_slot(SLOT + i);
        write_reference_to_virtual(i);
    }
    write_owned_count(0);
    assert(unpack());
    assert(thing_in(listed(0, SLOT)) != thing_in(listed(0, SLOT + 1)));
    /* Nothing lists the third. */
    assert(living_things() == 2);
}

int main(void)
{
    test_every_kind_nested_and_shared();
    test_failure_at_each_creation();
    test_cycles();
    test_look_alikes_stay_apart();
    return 0;
}
