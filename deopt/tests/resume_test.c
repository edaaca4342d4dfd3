/* Inlined frames are made in order, run from the innermost outwards, and hand on what they give. */
#include "deopt/resume.h"
#include "deopt/tests/mock_host.h"

enum {
    SLOT = RH_RECORD_FIRST_SLOT,
    CALL_SITE = 1,
    SLOT_COUNT = 4,
};

/* Each frame has one variable, which it owns, and is in a call that gives a result. */
static rh_instruction instructions[3] = {[CALL_SITE] = {.pushes = 1}};
static const uint8_t slot_flags[] = {RH_SLOT_OWNED};
static const rh_function function = {
    .instructions = instructions, .slot_flags = slot_flags, .variable_count = 1};
static const rh_function *const functions[] = {&function, &function, &function, &function};

static char events[64];

static void note(char event)
{
    events[strlen(events)] = event;
}

/* A frame returns one more than its callee gave it, or if it has none, its variable. */
static rh_value run(rh_resumption *resumption)
{
    rh_value slots[SLOT_COUNT];
    rh_continuation next = rh_resume_frame(resumption, slots);
    note("xrt"[next.kind]);
    assert(next.instruction == CALL_SITE + (next.kind == RH_CONTINUE_AFTER_CALL));
    rh_value result = next.operands_end[-1];
    if (next.kind == RH_CONTINUE_THROWING)
        result = (rh_value){{0}, TAG_EXCEPTION};
    else if (next.kind == RH_CONTINUE_AFTER_CALL && result.tag == TAG_INT)
        result.payload.int32++;
    mock_retain(&mock, result);
    while (next.operands_end > slots)
        mock_release(&mock, *--next.operands_end);
    return result;
}

static rh_value run_frame(rh_resumption *resumption, const rh_rebuilt_call *call)
{
    note(call->new_target ? 'N' : (char)('0' + call->argument_count));
    return run(resumption);
}

static rh_value run_forwarder(rh_resumption *resumption, const rh_rebuilt_call *call)
{
    (void)call;
    note('F');
    return rh_finish_callee(resumption);
}

static void prepare_frame(rh_value *slots, const rh_frame_header *header)
{
    (void)slots;
    assert(header->instruction == CALL_SITE);
}

static void reopen_cell(rh_value *slots, uint32_t slot)
{
    assert(slots[slot].tag == TAG_CELL);
    note('c');
}

static rh_value resume(uint32_t frame_count, bool throws, const rh_value *remains)
{
    static const rh_frame_host host = {run_frame, run_forwarder, prepare_frame, reopen_cell};
    memset(events, 0, sizeof(events));
    write_owned_count(0);
    assert(unpack());
    return run(&(rh_resumption){&host, &mock_host, functions, mock.frames, frame_count, 0, throws,
                                remains, remains != NULL});
}

static void write_header(uint32_t flags, uint32_t value_count)
{
    rh_write_frame(&mock.writer, &(rh_frame_header){0, CALL_SITE, flags, 0, value_count});
}

static void write_variable(int32_t number)
{
    write_slot(SLOT);
    write_value(constant(number), constant(TAG_INT));
}

/* An outer frame with a cell, a forwarder, and a frame with a surplus argument. */
static void write_chain(void)
{
    begin_record(3, 0, 3);
    write_header(0, 1);
    write_slot(SLOT);
    write_value(constant((intptr_t)new_thing()), constant(TAG_CELL));
    write_header(RH_RECORD_FORWARDS, 0);
    write_header(0, 2);
    write_slot(RH_RECORD_SURPLUS);
    write_thing(new_thing());
    write_variable(40);
}

static void assert_things_are_as_made(void)
{
    for (unsigned i = 0; i < mock.thing_count; i++)
        assert(mock.things[i].references == 1);
}

static void test_results_pass_outwards(void)
{
    write_chain();
    assert(is_int(resume(3, false, NULL), 41));
    assert(strcmp(events, "cF1xr") == 0);
    assert_things_are_as_made();
}

static void test_a_throw_passes_outwards_and_drops_the_remains(void)
{
    write_chain();
    thing *operand = new_thing();
    operand->references++;
    assert(resume(3, true, &(rh_value){{.pointer = operand}, TAG_OBJECT}).tag == TAG_EXCEPTION);
    assert(strcmp(events, "cF1tt") == 0);
    assert_things_are_as_made();
}

static void test_a_throw_may_start_in_a_forwarder(void)
{
    begin_record(2, 0, 1);
    write_header(0, 1);
    write_variable(1);
    write_header(RH_RECORD_FORWARDS, 0);
    assert(resume(2, true, NULL).tag == TAG_EXCEPTION);
    assert(strcmp(events, "Ft") == 0);
}

static void test_a_constructor_gives_its_instance(void)
{
    begin_record(2, 0, 4);
    thing *instance = new_thing();
    write_header(0, 1);
    write_variable(1);
    write_header(RH_RECORD_CONSTRUCTS, 3);
    write_slot(RH_RECORD_THIS);
    write_thing(instance);
    write_slot(RH_RECORD_NEW_TARGET);
    write_thing(new_thing());
    write_variable(7);
    rh_value result = resume(2, false, NULL);
    assert(thing_in(result) == instance && strcmp(events, "Nxr") == 0);
    mock_release(&mock, result);
    assert_things_are_as_made();
}

int main(void)
{
    test_results_pass_outwards();
    test_a_throw_passes_outwards_and_drops_the_remains();
    test_a_throw_may_start_in_a_forwarder();
    test_a_constructor_gives_its_instance();
    return 0;
}
