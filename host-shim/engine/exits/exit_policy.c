/* Counts an exit, learns from it, and decides how its frames go on. */
#include "deopt/deopt.h"

/* Mostly soon, so that short programs meet exits; sometimes late, so that long ones get far. */
static void rh_schedule_stress_exit(rh_jit *jit)
{
    uint32_t range = 4u << (rh_next_random(jit) % 9);
    jit->rt->jit.stress_countdown = (int32_t)(rh_next_random(jit) % range);
}

static void rh_count_exit(const rh_code *code, const rh_exit *exit, const rh_rebuilt_frame *frames,
                          uint32_t frame_count)
{
    rh_jit *jit = code->unit->jit;
    const rh_tally *reason = code->reasons[exit->reason];
    const rh_unit *origin = code->units[exit->origin_function];
    const rh_instruction *instruction = &origin->function.instructions[exit->origin_instruction];
    /* A model has no place in the script, but the call to its builtin has. */
    for (uint32_t i = frame_count; i > 0 && rh_is_model(origin); i--) {
        const rh_frame_header *header = &frames[i - 1].header;
        if (header->flags & RH_RECORD_BUILTIN)
            continue;
        origin = code->units[header->function];
        instruction = &origin->function.instructions[header->instruction];
    }
    jit->stats.exits++;
    if (reason) {
        code->reasons[exit->reason]->count++;
        rh_note_event(&jit->stats.deopts, code->tier, reason->name, origin->bytecode, instruction);
    }
    for (uint32_t i = 0; i < frame_count; i++) {
        if (frames[i].header.flags & RH_RECORD_BUILTIN)
            continue;
        rh_unit *unit = code->units[frames[i].header.function];
        if (unit->baseline ||
            (!unit->baseline_declined && rh_first_tier(&jit->tiers, RH_ROLE_BASELINE)))
            jit->stats.frames_for_baseline++;
        else
            jit->stats.frames_for_interpreter++;
    }
    if (jit->config->trace & RH_TRACE_DEOPT) {
        char place[3 * RH_NAME_SIZE];
        char name[3 * RH_NAME_SIZE];
        rh_write_line(stderr, "[reheat] exit from %s: %s in %s, instruction %u",
                      rh_describe_place(code->unit, NULL, name), reason ? reason->name : "?",
                      rh_describe_place(origin, instruction, place),
                      (unsigned)(instruction - origin->function.instructions));
    }
}

enum {
    RH_INTERRUPT_PERIOD = 10000,
};

/* A planned exit is to suspend, to poll, or to replace provisional code. */
static rh_start rh_handle_transfer(rh_code *code, uint32_t index)
{
    rh_unit *unit = code->unit;
    JSRuntime *rt = unit->jit->rt;
    if ((code->request_flags & RH_REQUEST_PROVISIONAL) && unit->function.budget < 0) {
        rh_invalidate_code(code);
        return RH_START_POLLING;
    }
    /* Code that hands back the very instruction it starts at would do so for ever. */
    if (rt->jit.interrupt_countdown >= 0)
        return index == code->requested_entry ? RH_START_STEPPING : RH_START_SEEKING;
    rt->jit.interrupt_countdown = RH_INTERRUPT_PERIOD;
    return RH_START_POLLING;
}

/* Learns from an exit, and says how its innermost frame starts. */
static rh_start rh_handle_exit(rh_code *code, const rh_exit *exit, const rh_rebuilt_frame *frames,
                               uint32_t frame_count)
{
    rh_jit *jit = code->unit->jit;
    if (exit->kind == RH_EXIT_TRANSFER) {
        jit->stats.transfers++;
        return rh_handle_transfer(code, frames[0].header.instruction);
    }
    bool throws = exit->kind == RH_EXIT_THROW || exit->kind == RH_EXIT_NO_MEMORY;
    if (throws)
        jit->stats.unwinds++;
    else
        rh_count_exit(code, exit, frames, frame_count);
    if (exit->kind == RH_EXIT_STRESS)
        rh_schedule_stress_exit(jit);
    if (exit->kind == RH_EXIT_CHECK || exit->kind == RH_EXIT_UNREACHED)
        rh_judge_exit(code, exit);
    /* If the code is still good, go back into it at the next loop header. */
    if (code->is_valid && !(code->request_flags & RH_REQUEST_PROVISIONAL))
        rh_grant(code->unit, 0);
    return throws ? RH_START_THROWING : RH_START_STEPPING;
}
