/* The life of a piece of code: installed, made invalid, and freed once no frame is running it. */
#include "host-shim/runtime/artifact_check.h"
#include "host-shim/runtime/linking.h"

static const rh_entry *rh_find_entry(const rh_code *code, uint32_t instruction)
{
    uint32_t low = 0;
    uint32_t high = code->entry_count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (code->entries[middle].instruction == instruction)
            return &code->entries[middle];
        if (code->entries[middle].instruction < instruction)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

/* Does nothing unless the code has an entry there. */
static void rh_resume_in(rh_code *code, rh_resume_point *point)
{
    const rh_entry *entry = rh_find_entry(code, point->index);
    if (!entry)
        return;
    point->code = code;
    const rh_function *function = &code->unit->function;
    point->target = (rh_resume_target){.address = code->address + entry->offset,
                                       .function = function,
                                       .frame_size = function->frame_bytes,
                                       .stack_size = sizeof(rh_record) + code->private_bytes,
                                       .arguments_size = function->argument_count * sizeof(JSValue),
                                       .moved_size = (function->variable_count + point->depth) *
                                                     sizeof(JSValue)};
    point->is_optimized = code != code->unit->baseline;
}

static void rh_unlink_code(rh_code *code)
{
    rh_unit *unit = code->unit;
    assert(code->is_valid && "code is unlinked once");
    code->is_valid = false;
    unit->jit->invalid_code_count++;
    rh_drop_dependencies(unit->jit, &code->dependent);
    if (unit->baseline == code)
        unit->baseline = NULL;
    for (rh_gate *gate = &unit->call_gate; gate; gate = gate->next) {
        if (gate->code == code)
            gate->code = NULL;
    }
    rh_stop_resuming_in(code);
    rh_update_entry(unit);
}

/* Frames that are running it leave when control comes back to them. */
static void rh_invalidate_code(rh_code *code)
{
    if (!code->is_valid)
        return;
    rh_unit *unit = code->unit;
    rh_unlink_code(code);
    unit->jit->stats.invalidations++;
    rh_note_function(unit);
    for (JSStackFrame *frame = unit->jit->rt->current_stack_frame; frame;
         frame = frame->prev_frame) {
        if (rh_runs_script(frame) && rh_bytecode_of(frame) == unit->bytecode &&
            rh_code_of(frame) == code)
            frame->must_leave = true;
    }
}

static void rh_destroy_code(rh_code *code)
{
    rh_jit *jit = code->unit->jit;
    if (code->is_valid)
        rh_unlink_code(code);
    rh_code **link = &code->unit->codes;
    while (*link != code)
        link = &(*link)->next;
    *link = code->next;
    assert(jit->invalid_code_count > 0 && jit->stats.code_bytes >= code->size &&
           "the totals include all code that is alive");
    jit->invalid_code_count--;
    jit->stats.code_bytes -= code->size;
    rh_free_code(&jit->memory, code->address, code->size);
    /* Last, since this may free the unit. */
    for (uint32_t i = 0; i < code->reference_count; i++)
        rh_release_reference(jit->rt, code->references[i]);
    rh_deallocate(jit, code);
}

static void rh_mark_running_code(rh_jit *jit, bool is_running)
{
    for (JSStackFrame *frame = jit->rt->current_stack_frame; frame; frame = frame->prev_frame) {
        rh_code *code = rh_code_of(frame);
        if (code)
            code->is_running = is_running;
    }
}

/* Frees the unit's invalid code. Its bytecode must be held. */
static void rh_sweep_unit(rh_unit *unit)
{
    rh_code *code = unit->codes;
    while (code) {
        rh_code *next = code->next;
        if (!code->is_valid && !code->is_running)
            rh_destroy_code(code);
        code = next;
    }
}

/* Frees all invalid code that no frame is running, which may free any unit that is not held. */
static void rh_sweep_code(rh_jit *jit)
{
    if (!jit->invalid_code_count)
        return;
    rh_mark_running_code(jit, true);
    struct list_head done;
    init_list_head(&done);
    while (!list_empty(&jit->units)) {
        rh_unit *unit = list_entry(jit->units.next, rh_unit, link);
        JSValue held = js_dup(JS_MKPTR(JS_TAG_FUNCTION_BYTECODE, unit->bytecode));
        list_del(&unit->link);
        list_add_tail(&unit->link, &done);
        rh_sweep_unit(unit);
        rh_release(jit->rt, held);
    }
    list_add(&jit->units, &done);
    list_del(&done);
    rh_mark_running_code(jit, false);
}

/* Copies an array to the end of what has been carved out so far. */
static void *rh_carve(char **next, const void *items, size_t size)
{
    void *copy = *next;
    if (size && items)
        memcpy(copy, items, size);
    *next += size;
    return copy;
}

static rh_code *rh_copy_tables(const rh_compilation *compilation, const rh_artifact *artifact)
{
    rh_jit *jit = compilation->unit->jit;
    size_t references = compilation->reference_count * sizeof(JSValue);
    size_t units = artifact->function_count * sizeof(rh_unit *);
    size_t reasons = artifact->reason_count * sizeof(rh_tally *);
    size_t entries = artifact->entry_count * sizeof(rh_entry);
    size_t exits = artifact->exit_count * sizeof(rh_exit);
    size_t spans = artifact->span_count * sizeof(rh_code_span);
    size_t calls = artifact->inlined_call_count * sizeof(rh_inlined_call);
    rh_code *code = rh_allocate(jit, sizeof(*code) + spans + calls + references + units + reasons +
                                         entries + exits + artifact->records_size);
    if (!code)
        return NULL;
    char *next = (char *)(code + 1);
    code->references = rh_carve(&next, compilation->references, references);
    code->units = rh_carve(&next, artifact->functions, units);
    code->reasons = rh_carve(&next, NULL, reasons);
    code->entries = rh_carve(&next, artifact->entries, entries);
    code->exits = rh_carve(&next, artifact->exits, exits);
    code->spans = rh_carve(&next, artifact->spans, spans);
    code->inlined_calls = rh_carve(&next, artifact->inlined_calls, calls);
    code->records = rh_carve(&next, artifact->records, artifact->records_size);
    code->reference_count = compilation->reference_count;
    code->span_count = artifact->span_count;
    code->entry_count = artifact->entry_count;
    code->exit_count = artifact->exit_count;
    code->unit_count = artifact->function_count;
    for (uint32_t i = 0; i < artifact->reason_count; i++)
        code->reasons[i] = rh_find_tally(&jit->stats.exit_reasons, artifact->reasons[i]);
    return code;
}

static bool rh_is_within_code_limit(const rh_jit *jit, size_t more)
{
    return jit->stats.code_bytes + more <= jit->config->code_limit;
}

static const char *rh_place_code(rh_compilation *compilation, const rh_artifact *artifact,
                                 rh_code *code)
{
    rh_jit *jit = compilation->unit->jit;
    if (!rh_is_within_code_limit(jit, artifact->code_size))
        return rh_code_limit_is_reached;
    rh_linked_code linked;
    const char *failure =
        rh_link_code(&jit->stubs, artifact, &compilation->scratch, &jit->memory, &linked);
    if (failure)
        return failure;
    if (!rh_is_within_code_limit(jit, linked.size)) {
        rh_free_code(&jit->memory, linked.address, linked.size);
        return rh_code_limit_is_reached;
    }
    code->address = linked.address;
    code->size = linked.size;
    return NULL;
}

static uint16_t rh_serial_of(const rh_request *request)
{
    return (uint16_t)((uint32_t)(request->first_position - INT32_MIN) >> RH_POSITION_BITS);
}

/* Takes over the compilation's references and dependencies. Returns NULL, or why it cannot. */
static const char *rh_install_code(rh_compilation *compilation, const rh_request *request,
                                   const rh_artifact *artifact, rh_code **installed)
{
    rh_unit *unit = compilation->unit;
    const char *failure = rh_check_artifact(artifact, request);
    if (failure)
        return failure;
    if (artifact->exit_count && !rh_fill_exit_reserve(unit->jit))
        return "out of memory";
    rh_code *code = rh_copy_tables(compilation, artifact);
    failure = code ? rh_place_code(compilation, artifact, code) : "out of memory";
    if (failure) {
        rh_deallocate(unit->jit, code);
        return failure;
    }
    compilation->reference_count = 0;
    rh_move_dependencies(&code->dependent, &compilation->dependent);
    code->unit = unit;
    code->private_bytes = artifact->private_bytes;
    code->call_entry = artifact->call_entry;
    code->requested_entry = request->entry;
    code->request_flags = request->flags;
    code->serial = rh_serial_of(request);
    code->gathers_feedback = artifact->flags & RH_ARTIFACT_GATHERS_FEEDBACK;
    code->is_valid = true;
    code->next = unit->codes;
    unit->codes = code;
    unit->jit->stats.code_bytes += code->size;
    *installed = code;
    return NULL;
}
