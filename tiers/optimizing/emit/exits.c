/* Exit records, and the out-of-line code that takes an exit. */
#include "tiers/optimizing/emit/emitter.h"

#define AS_TEXT(name, kind, text) text,
#define AS_KIND(name, kind, text) RH_EXIT_##kind,
static const char *const reason_texts[] = {RH_EXIT_REASONS(AS_TEXT)};
static const uint8_t reason_kinds[] = {RH_EXIT_REASONS(AS_KIND)};

rh_detour rh_begin_detour(rh_emitter *e, rh_label label)
{
    rh_detour detour = {rh_set_cold(e->m, true), 0};
    if (detour.was_cold) {
        detour.after = rh_new_label(e->m);
        rh_jump(e->m, detour.after);
    }
    rh_bind(e->m, label);
    return detour;
}

void rh_end_detour(rh_emitter *e, rh_detour detour)
{
    if (detour.after)
        rh_bind(e->m, detour.after);
    rh_set_cold(e->m, detour.was_cold);
}

/* A slot is preferred to a register, since a backtrace can only read the stack. */
static void write_half(rh_emitter *e, rh_half half)
{
    rh_operand place = rh_locate(e, half);
    if (place.kind == RH_OPERAND_REGISTER && !(e->now.unsaved >> place.reg & 1))
        place = rh_spill_slot(e, half);
    if (e->checker && place.kind == RH_OPERAND_MEMORY)
        rh_checker_read(e->checker, place, half);
    rh_location location = {RH_LOCATION_CONSTANT, place.value};
    if (place.kind == RH_OPERAND_REGISTER)
        location = (rh_location){RH_LOCATION_REGISTER, place.reg};
    if (place.kind == RH_OPERAND_MEMORY)
        location = (rh_location){RH_LOCATION_STACK, place.value / 8};
    rh_write_location(&e->records, location);
}

static const rh_state *state_at(const rh_emitter *e, rh_state_id id)
{
    return &e->graph->states.items[id];
}

static void write_value(rh_emitter *e, rh_ref ref)
{
    if (rh_node_at(e->graph, ref)->op != RH_IR_virtual) {
        write_half(e, rh_payload_half(ref));
        write_half(e, rh_tag_half(ref));
        return;
    }
    rh_location location = {RH_LOCATION_VIRTUAL, 0};
    for (const rh_state *state = state_at(e, e->node->state); state->thing != ref;
         state = state_at(e, state->caller)) {
        if (!state->thing)
            rh_arena_fail(e->arena, RH_FAULT "a virtual thing is not described");
        location.index++;
    }
    rh_write_location(&e->records, location);
}

static void write_entries(rh_emitter *e, const rh_state *state)
{
    for (uint32_t i = 0; i < state->entry_count; i++) {
        const rh_state_entry *entry = &e->graph->entries.items[state->first_entry + i];
        if (!state->thing)
            rh_write_number(&e->records, entry->slot);
        write_value(e, entry->value);
    }
}

static void write_frames(rh_emitter *e, const rh_state *state)
{
    uint32_t flags = state->flags;
    if (state->caller)
        write_frames(e, state_at(e, state->caller));
    else if (e->job->lacks_cells)
        flags |= RH_RECORD_LACKS_CELLS;
    rh_write_frame(&e->records, &(rh_frame_header){state->function, state->instruction, flags,
                                                   state->operand_count, state->entry_count});
    write_entries(e, state);
}

static uint32_t write_record(rh_emitter *e)
{
    const rh_node *node = e->node;
    uint32_t frames = 0;
    uint32_t things = 0;
    uint32_t values = 0;
    for (rh_state_id id = node->state; id; id = state_at(e, id)->caller) {
        bool is_thing = state_at(e, id)->thing;
        things += is_thing;
        frames += !is_thing;
        values += is_thing ? 0 : state_at(e, id)->entry_count;
    }
    rh_begin_record(&e->records, frames, things, values);
    const rh_state *state = state_at(e, node->state);
    for (; state->thing; state = state_at(e, state->caller)) {
        rh_write_virtual(&e->records,
                         &(rh_virtual_header){(rh_virtual_kind)state->flags, state->thing,
                                              state->descriptor, state->entry_count});
        write_entries(e, state);
    }
    write_frames(e, state);
    rh_write_number(&e->records, node->owned.count);
    for (uint32_t i = 0; i < node->owned.count; i++)
        write_value(e, e->graph->refs.items[node->owned.first + i]);
    return rh_end_record(&e->records);
}

void rh_store_exit_position(rh_emitter *e)
{
    const rh_node *node = e->node;
    rh_exit exit = {reason_kinds[node->reason], node->reason, node->origin_function,
                    node->origin_instruction, write_record(e)};
    rh_move(e->m, RH_64, rh_frame_field(e->layout->frame_position),
            rh_imm((int64_t)e->job->request->first_position + e->exits.count));
    RH_APPEND(e->arena, e->exits, exit);
}

rh_label rh_exit_label(rh_emitter *e)
{
    rh_label label = rh_new_label(e->m);
    rh_detour detour = rh_begin_detour(e, label);
    rh_store_exit_position(e);
    rh_jump_to_helper(e->m, RH_HELPER_LEAVE);
    rh_end_detour(e, detour);
    return label;
}

void rh_describe_exits(rh_emitter *e, rh_artifact *artifact)
{
    artifact->exits = e->exits.items;
    artifact->exit_count = e->exits.count;
    artifact->records = e->records.bytes.items;
    artifact->records_size = e->records.bytes.count;
    artifact->functions = e->graph->functions.items;
    artifact->function_count = e->graph->functions.count;
    artifact->reasons = reason_texts;
    artifact->reason_count = RH_REASON_COUNT;
}
