/* Starts and ends the compiled function's own frame, and builds the graph until its loops agree
 * with what was guessed of them. */
#include <string.h>

#include "support/recycler.h"
#include "tiers/optimizing/builder/builder.h"

static int32_t offset_of(uint32_t slot)
{
    return (int32_t)slot * RH_VALUE_SIZE;
}

static bool is_shared(const rh_function *function, uint32_t slot)
{
    return slot < function->variable_count && (function->slot_flags[slot] & RH_SLOT_SHARED);
}

static rh_ref tell_about_frame(rh_builder *b, rh_helper helper)
{
    return rh_call_host(b, helper, RH_REFS(rh_frame(b)));
}

/* Returns the node that opens the frame's cells, if it has any. */
static rh_ref start_call(rh_builder *b)
{
    const rh_function *function = b->scope->function;
    rh_ref arguments =
        rh_emit(b, (rh_node){.op = RH_IR_arguments, .representation = RH_WORD}, NULL, 0);
    for (uint32_t slot = 0; slot < function->variable_count; slot++) {
        if (slot < function->argument_count)
            b->scope->slots[slot] =
                rh_load_lasting(b, arguments, offset_of(slot), RH_VALUE, RH_TYPES_ANY);
        else if (rh_bits_has(b->scope->live, slot) || is_shared(function, slot))
            b->scope->slots[slot] = rh_empty(b, RH_TYPE_UNDEFINED);
    }
    return function->flags & RH_FUNCTION_USES_CELLS ? tell_about_frame(b, RH_HELPER_OPEN_CELLS) : 0;
}

/* Guesses that a variable which has no cell now will never be entered with one. */
static void take_uncaptured(rh_builder *b)
{
    const rh_function *function = b->scope->function;
    const void *const *cells = (const void *const *)(b->request->slots + function->slot_count);
    for (int takes = 0; takes < 2; takes++) {
        for (uint32_t slot = 0; slot < function->variable_count; slot++) {
            uint32_t cell = function->cell_of_slot[slot];
            if (cell == RH_NO_CELL || cells[cell])
                continue;
            if (takes)
                rh_take_from_frame(b, slot);
            else
                rh_check(b, rh_not(b, rh_has_open_cell(b, cell)), RH_REASON_unusual);
        }
    }
}

/* Guesses that a variable will always be entered with the kind of value that it has now. */
static void specialize_slot(rh_builder *b, uint32_t slot)
{
    int32_t tag = (int32_t)b->request->slots[slot].tag;
    rh_ref *value = &b->scope->slots[slot];
    if (tag == b->layout->tags[RH_TYPE_INT])
        *value = rh_expect_int(b, *value);
    else if (tag == b->layout->tags[RH_TYPE_FLOAT])
        *value = rh_expect_float(b, *value);
    else if (tag == b->layout->tags[RH_TYPE_OBJECT])
        *value = rh_expect_object(b, *value);
}

static void start_in_frame(rh_builder *b, const rh_instruction *entry)
{
    rh_scope *scope = b->scope;
    const rh_function *function = scope->function;
    for (uint32_t slot = 0; slot < function->variable_count + entry->depth; slot++) {
        rh_node take = {.op = RH_IR_take,
                        .representation = RH_VALUE,
                        .types = RH_TYPES_BINDING,
                        .imm = offset_of(slot)};
        if (is_shared(function, slot))
            scope->slots[slot] = rh_frame_cell(b, slot);
        else if (slot >= function->variable_count || (function->slot_flags[slot] & RH_SLOT_OWNED))
            scope->slots[slot] = rh_emit(b, take, RH_REFS(rh_frame(b)));
        else
            scope->slots[slot] =
                rh_load_lasting(b, rh_frame(b), offset_of(slot), RH_VALUE, RH_TYPES_ANY);
    }
    if (!b->request->slots || (entry->seen & RH_SEEN_FAILED) || rh_is_provisional(b))
        return;
    if (rh_is_enabled(b->job, RH_PASS_ESCAPE_ANALYSIS))
        take_uncaptured(b);
    if (!(entry->flags & RH_INSTRUCTION_LOOP_HEADER))
        return;
    RH_EACH_BIT (slot, scope->live, scope->flow->words) {
        if (!rh_is_cell(b, scope->slots[slot]))
            specialize_slot(b, slot);
    }
}

static bool has_opcode(const rh_function *function, rh_opcode first, rh_opcode last)
{
    for (uint32_t i = 0; i < function->instruction_count; i++) {
        if (function->instructions[i].opcode >= first && function->instructions[i].opcode <= last)
            return true;
    }
    return false;
}

static bool uses_its_closure(const rh_function *function)
{
    return has_opcode(function, RH_OP_GET_CELL, RH_OP_PUT_CELL) ||
           has_opcode(function, RH_OP_PUSH_HOME_OBJECT, RH_OP_PUSH_HOME_OBJECT) ||
           has_opcode(function, RH_OP_NEW_CLOSURE, RH_OP_NEW_CLOSURE) ||
           has_opcode(function, RH_OP_CELL_REFERENCE, RH_OP_CELL_REFERENCE);
}

static void find_callee(rh_builder *b)
{
    rh_scope *scope = b->scope;
    rh_object *closure = b->request->closure;
    scope->callee =
        rh_load_lasting(b, rh_frame(b), b->layout->frame_callee, RH_POINTER, RH_TYPE_BIT(OBJECT));
    if (closure && rh_is_enabled(b->job, RH_PASS_CONTEXT_SPECIALIZATION) && !rh_is_provisional(b) &&
        uses_its_closure(scope->function) &&
        b->host->assume_alive(b->compilation,
                              (rh_value){{.pointer = closure}, b->layout->tags[RH_TYPE_OBJECT]}))
        rh_check_equal(b, scope->callee, rh_object_constant(b, closure), RH_REASON_target);
}

/* Without a loop, only other script can keep a function running for long. */
static bool may_run_script(const rh_graph *graph)
{
    for (rh_ref ref = 1; ref < graph->nodes.count; ref++) {
        if (rh_may_run_script(rh_node_at(graph, ref)))
            return true;
    }
    return false;
}

static void build_once(rh_builder *b, rh_scope *scope)
{
    const rh_request *request = b->request;
    bool is_call = request->entry == RH_NO_INSTRUCTION;
    uint32_t entry = is_call ? 0 : request->entry;
    rh_reset_graph(b->graph);
    rh_reset_nodes(b);
    memset(b->job->counters, 0, sizeof(b->job->counters));
    b->known = (rh_knowledge){0};
    b->scope = NULL;
    b->inlined_size = 0;
    b->random = request->seed + request->function->instruction_count;
    b->guessed_wrong = false;
    b->choices.count = 0;
    b->virtual_count = 0;
    b->uses_frame_cells = false;
    rh_open_scope(b, scope, request->function);
    if (scope->flow->region_of[entry] == RH_NO_REGION)
        rh_arena_fail(b->arena, "the entry cannot be reached");
    scope->instruction += entry;
    memcpy(scope->live, scope->flow->regions[scope->flow->region_of[entry]].live_in,
           scope->flow->words * sizeof(rh_bits));
    rh_enter_block(b, rh_new_successor(b, 0));
    rh_place_block(b, b->block);

    rh_ref opens_cells = is_call ? start_call(b) : 0;
    if (!is_call)
        start_in_frame(b, scope->instruction);
    find_callee(b);
    rh_ref poll = is_call ? rh_poll_at(b, scope->instruction, RH_CALL_COST) : 0;
    rh_build_scope(b, entry);
    if (poll && !(request->flags & (RH_REQUEST_PROVISIONAL | RH_REQUEST_STRESS_EXITS)) &&
        !may_run_script(b->graph))
        rh_remove_node(b->graph, poll);
    b->job->lacks_cells = opens_cells && !b->uses_frame_cells;
    if (b->job->lacks_cells)
        rh_remove_node(b->graph, opens_cells);
}

void rh_build_graph(rh_job *job)
{
    enum {
        NARROW_ATTEMPTS = 8,
        FREE_ATTEMPTS = 3, /* that are thrown away and do not count against the budget of work */
    };
    rh_recycler *recycler = RH_NEW(job->graph.phase_arena, rh_recycler, 1);
    rh_builder b = {.job = job,
                    .graph = &job->graph,
                    .arena = job->graph.phase_arena,
                    .attempt = &recycler->arena,
                    .host = job->host,
                    .layout = job->host->layout,
                    .request = job->request,
                    .compilation = job->request->compilation};
    for (unsigned attempt = 0; attempt == 0 || b.guessed_wrong; attempt++) {
        b.guesses_widely = attempt >= NARROW_ATTEMPTS || rh_is_provisional(&b);
        if (attempt <= FREE_ATTEMPTS)
            job->graph.work = 0;
        rh_recycle(recycler, b.arena);
        build_once(&b, RH_NEW(b.attempt, rh_scope, 1));
    }
    rh_finish_order(&b);
}

static void empty_frame(rh_builder *b)
{
    bool has_closed = false;
    for (uint32_t slot = 0; slot < b->scope->function->variable_count; slot++) {
        if (!rh_is_frame_cell(b, rh_best(b, b->scope->slots[slot])))
            continue;
        if (!has_closed && (b->scope->function->flags & RH_FUNCTION_USES_CELLS))
            tell_about_frame(b, RH_HELPER_CLOSE_CELLS);
        has_closed = true;
        rh_store_value(b, RH_IR_replace, rh_frame(b), 0, offset_of(slot), RH_MEMORY_CONSTANT,
                       rh_empty(b, RH_TYPE_UNDEFINED));
    }
}

static void emit_return(rh_builder *b, rh_ref result)
{
    rh_emit(b, (rh_node){.op = RH_IR_return}, RH_REFS(result));
    rh_place_block(b, b->block);
    b->block = 0;
}

void rh_build_return(rh_builder *b)
{
    rh_scope *scope = b->scope;
    rh_ref result = scope->instruction->pops ? rh_operand_at(b, 0) : rh_empty(b, RH_TYPE_UNDEFINED);
    if (scope->constructs)
        result = rh_object_or(b, result, scope->this_value);
    /* If there is no memory for the result, the exit must find the cells still open. */
    if (!scope->caller && rh_is_virtual(b, result))
        rh_checkpoint(b);
    rh_close_cells_of(b, scope);
    if (scope->caller) {
        rh_yield(b, &scope->returns, result);
        return;
    }
    result = rh_boxable(b, result);
    empty_frame(b);
    emit_return(b, result);
}

static void store_word(rh_builder *b, rh_ref base, int32_t offset, rh_ref word)
{
    rh_emit(b, (rh_node){.op = RH_IR_store, .width = RH_64, .imm = offset}, RH_REFS(base, word));
}

/* Stores the slots from `first` to `end` one after another. A dead variable gets undefined. */
static void store_slots(rh_builder *b, rh_ref base, uint32_t first, uint32_t end)
{
    const rh_scope *scope = b->scope;
    for (uint32_t slot = first; slot < end; slot++) {
        rh_ref value = rh_best(b, scope->slots[slot]);
        if (value && rh_is_frame_cell(b, value))
            continue;
        if (!value || (slot < scope->function->variable_count && !rh_bits_has(scope->live, slot) &&
                       !rh_must_be_kept(b, value)))
            value = rh_empty(b, RH_TYPE_UNDEFINED);
        rh_store_value(b, RH_IR_store, base, 0, offset_of(slot - first), RH_MEMORY_CELLS, value);
    }
}

static rh_ref store_at_home(rh_builder *b, uint32_t count)
{
    const rh_layout *layout = b->layout;
    const rh_suspension *suspension = rh_instruction_data(b->scope->instruction);
    uint32_t argument_count = b->scope->function->argument_count;
    rh_ref home = rh_load_word(b, rh_frame(b), layout->frame_home, RH_MEMORY_CELLS);
    rh_ref locals = rh_load_word(b, home, layout->home_locals, RH_MEMORY_CONSTANT);
    store_slots(b, rh_load_word(b, home, layout->home_arguments, RH_MEMORY_CONSTANT), 0,
                argument_count);
    store_slots(b, locals, argument_count, count);
    rh_node top = {
        .op = RH_IR_address, .representation = RH_WORD, .imm = offset_of(count - argument_count)};
    store_word(b, home, layout->home_top, rh_emit(b, top, RH_REFS(locals)));
    store_word(b, home, layout->home_position, rh_word(b, suspension->position));
    return rh_constant(b, suspension->result);
}

static bool has_shared_slots(const rh_function *function)
{
    for (uint32_t slot = 0; slot < function->variable_count; slot++) {
        if (is_shared(function, slot))
            return true;
    }
    return function->cell_count;
}

/* If the frame may have cells, it is completed and the host moves it. All that may exit comes
 * before the first store. */
void rh_build_suspend(rh_builder *b)
{
    rh_scope *scope = b->scope;
    uint32_t count = scope->function->variable_count + scope->instruction->depth;
    /* The host looks at the budget of provisional code whenever that leaves. */
    if (rh_is_provisional(b)) {
        rh_exit_at(b, scope->instruction, RH_REASON_transfer);
        return;
    }
    rh_spend(b->graph, RH_COST_SLOT * count);
    rh_settle_slots(b, count, scope->live);
    for (uint32_t slot = 0; slot < count; slot++) {
        if (scope->slots[slot])
            rh_make_real(b, scope->slots[slot]);
    }
    if (!has_shared_slots(scope->function)) {
        emit_return(b, store_at_home(b, count));
        return;
    }
    store_slots(b, rh_frame(b), 0, count);
    emit_return(b, rh_call_host(b, RH_HELPER_SUSPEND,
                                RH_REFS(rh_frame(b), rh_word(b, scope->instruction))));
}
