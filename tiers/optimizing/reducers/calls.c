/* Finds out who is called, and calls as directly as that allows. */
#include "tiers/optimizing/reducers/reducers.h"

enum {
    MAX_TARGETS = 4,
};

rh_ref rh_emit_call(rh_builder *b, const rh_call_site *site, int32_t helper,
                    const void *cell_or_cache)
{
    enum {
        FIXED_INPUTS = 3,
    };
    rh_ref *inputs = RH_NEW(b->attempt, rh_ref, FIXED_INPUTS + site->argument_count);
    inputs[0] = rh_boxable(b, site->callee);
    inputs[1] = rh_boxable(b, site->this_value);
    inputs[2] = site->new_target ? rh_boxable(b, site->new_target) : rh_empty(b, RH_TYPE_UNDEFINED);
    for (uint32_t i = 0; i < site->argument_count; i++)
        inputs[FIXED_INPUTS + i] = rh_boxable(b, site->arguments[i]);
    rh_ref context = rh_choose_context(b, true);
    rh_node call = {.op = RH_IR_call,
                    .representation = RH_VALUE,
                    .types = RH_TYPES_ANY,
                    .imm = (intptr_t)cell_or_cache,
                    .aux = helper,
                    .state = rh_describe_things(b, rh_capture_call(b, site))};
    rh_enter_context(b, context);
    rh_ref result = rh_emit(b, call, inputs, FIXED_INPUTS + site->argument_count);
    rh_leave_context(b, context);
    rh_note_effect(b, UINT32_MAX);
    b->needs_validity_check = true;
    return result;
}

rh_ref rh_call_known(rh_builder *b, const rh_call_site *site, const rh_callee *callee)
{
    rh_ref result = rh_try_builtin(b, site, callee);
    if (result || rh_try_see_through(b, site, callee, &result))
        return result;
    if (rh_may_inline(b, site, callee))
        return rh_inline(b, site, callee);
    result = rh_emit_call(b, site, 0, callee->entry_cell);
    return site->makes_this ? rh_object_or(b, result, site->this_value) : result;
}

/* With NULL, the closures that the present instruction has seen. */
static bool describe(rh_builder *b, rh_object *target, rh_callee *callee)
{
    *callee = (rh_callee){.size = sizeof(*callee)};
    return b->host->assume_callee(b->compilation, b->scope->function,
                                  rh_instruction_data(b->scope->instruction), target, callee) &&
           callee->entry_cell;
}

/* NULL unless the graph has made the closure. */
static const rh_closure_plan *plan_of(const rh_builder *b, rh_ref function)
{
    const rh_thing *thing = rh_thing_of(b, function);
    rh_node node = rh_info(b, function);
    if (thing)
        return thing->kind == RH_VIRTUAL_CLOSURE ? thing->descriptor : NULL;
    bool is_made = node.op == RH_IR_create && node.aux == RH_VIRTUAL_CLOSURE;
    return is_made ? (const rh_closure_plan *)(intptr_t)node.imm : NULL;
}

bool rh_describe_callee(rh_builder *b, rh_ref function, rh_callee *callee)
{
    const rh_closure_plan *plan = plan_of(b, function);
    rh_value name;
    *callee = (rh_callee){.size = sizeof(*callee)};
    if (plan)
        return b->host->assume_closure(b->compilation, plan, callee, &name);
    return rh_known_object(b, function) && describe(b, rh_known_object(b, function), callee);
}

rh_ref rh_expect_cached_callee(rh_builder *b, rh_ref function, const rh_callee *callee)
{
    const rh_call_cache *cache = rh_instruction_data(b->scope->instruction);
    function = rh_expect_object(b, function);
    if (cache->target) {
        rh_check_equal(b, function, rh_object_constant(b, cache->target), RH_REASON_target);
        return rh_object_constant(b, cache->target);
    }
    rh_check_class(b, function, b->layout->function_class, RH_REASON_target);
    rh_check_equal(b, rh_load_word(b, function, b->layout->function_code, RH_MEMORY_CONSTANT),
                   rh_word(b, callee->code), RH_REASON_target);
    return function;
}

bool rh_pin_down_callee(rh_builder *b, rh_call_site *site, rh_forwarder forwarder,
                        rh_callee *callee)
{
    const rh_call_cache *cache = rh_instruction_data(b->scope->instruction);
    if (rh_known_object(b, site->callee) || plan_of(b, site->callee))
        return !rh_is_provisional(b) && rh_describe_callee(b, site->callee, callee);
    bool has_one = cache->state == RH_CALLS_ONE_OBJECT ||
                   (cache->state == RH_CALLS_ONE_FUNCTION && !site->new_target);
    if (!rh_may_guess(b) || !has_one || cache->forwarder != forwarder ||
        !describe(b, cache->target, callee))
        return false;
    site->callee = rh_expect_cached_callee(b, site->callee, callee);
    return true;
}

/* A method that was found by shape is one of a few known functions. Returns how many. */
static uint32_t list_targets(rh_builder *b, rh_ref value, rh_ref targets[MAX_TARGETS],
                             rh_callee callees[MAX_TARGETS])
{
    rh_node phi = rh_info(b, value);
    uint32_t count = 0;
    if (phi.op != RH_IR_phi || rh_block_at(b->graph, phi.block)->is_loop_header)
        return 0;
    for (uint32_t i = 0; i < phi.inputs.count; i++) {
        rh_ref input = rh_input(b, value, i);
        uint32_t index = 0;
        while (index < count && targets[index] != input)
            index++;
        if (index < count)
            continue;
        if (count == MAX_TARGETS || !rh_known_object(b, input) ||
            !describe(b, rh_known_object(b, input), &callees[count]))
            return 0;
        targets[count++] = input;
    }
    return count;
}

/* Takes the latest few only, since a method is called soon after it is loaded. */
static rh_choice choice_of(const rh_builder *b, rh_ref phi)
{
    enum {
        MOST_SEARCHED = 16,
    };
    for (uint32_t i = b->choices.count; i > 0 && b->choices.count - i < MOST_SEARCHED; i--) {
        if (b->choices.items[i - 1].phi == phi)
            return b->choices.items[i - 1];
    }
    return (rh_choice){0};
}

/* A method that only one of the shapes has tells which it was. */
static void infer_shape(rh_builder *b, const rh_choice *choice, rh_ref target)
{
    rh_ref shape = 0;
    for (uint32_t i = 0; choice->phi && i < rh_info(b, choice->phi).inputs.count; i++) {
        if (rh_input(b, choice->phi, i) != target)
            continue;
        if (shape)
            return;
        shape = choice->cases[i];
    }
    if (shape)
        rh_improve(b, choice->shape, shape);
}

static rh_ref call_one_of(rh_builder *b, rh_call_site site, const rh_ref *targets,
                          const rh_callee *callees, uint32_t count)
{
    rh_ref actual = site.callee;
    const rh_choice choice = choice_of(b, actual);
    rh_merge_point join = {0};
    for (uint32_t i = 0; i < count && b->block; i++) {
        rh_path other =
            i + 1 < count ? rh_fork(b, rh_compare(b, RH_EQUAL, actual, targets[i])) : (rh_path){0};
        site.callee = targets[i];
        if (b->block) {
            infer_shape(b, &choice, targets[i]);
            rh_ref result = rh_call_known(b, &site, &callees[i]);
            rh_yield(b, &join, result);
        }
        rh_resume(b, other);
    }
    return rh_collect(b, &join);
}

/* NULL unless the phi is all that the present block has, and only that one operand names it. */
static rh_ref *find_only_use(const rh_builder *b, const rh_call_site *site)
{
    const rh_scope *scope = b->scope;
    const rh_block *block = rh_block_at(b->graph, b->block);
    if (block->first != site->callee || block->last != site->callee)
        return NULL;
    uint32_t count = scope->function->variable_count + scope->instruction->depth;
    uint32_t operand = count - site->argument_count - 1;
    rh_spend(b->graph, RH_COST_SLOT * count);
    for (uint32_t slot = 0; slot < count; slot++) {
        if ((scope->slots[slot] == site->callee) != (slot == operand))
            return NULL;
    }
    return &scope->slots[operand];
}

bool rh_try_call_on_each_path(rh_builder *b, rh_call_site site, rh_ref *result)
{
    const rh_ref phi = site.callee;
    rh_ref targets[MAX_TARGETS];
    rh_callee callees[MAX_TARGETS];
    rh_ref *operand = rh_is_enabled(b->job, RH_PASS_THREADING) ? find_only_use(b, &site) : NULL;
    uint32_t count = operand && rh_may_undo_join(b) ? list_targets(b, phi, targets, callees) : 0;
    if (!count)
        return false;
    const rh_choice choice = choice_of(b, phi);
    rh_knowledge known = b->known;
    known.checkpoint = 0;
    rh_block_id paths[RH_MOST_UNDONE_PATHS];
    uint32_t path_count = rh_undo_join(b, paths);
    rh_merge_point returns = {0};
    b->job->counters[RH_COUNTER_branches_threaded]++;
    /* The last path is the one that has taken no branch, so its call comes next in line. */
    for (uint32_t i = count; i-- > 0;) {
        rh_merge_point alike = {0};
        site.callee = *operand = targets[i];
        for (uint32_t path = 0; path < path_count; path++) {
            if (rh_input(b, phi, path) != targets[i])
                continue;
            rh_resume(b, (rh_path){paths[path], known, NULL});
            rh_yield(b, &alike, 0);
        }
        rh_collect(b, &alike);
        infer_shape(b, &choice, targets[i]);
        rh_ref value = rh_call_known(b, &site, &callees[i]);
        rh_yield(b, &returns, value);
    }
    rh_remove_node(b->graph, phi);
    *result = rh_collect(b, &returns);
    return true;
}

static bool try_call_bound(rh_builder *b, const rh_call_site *site, rh_ref *result)
{
    const rh_call_cache *cache = rh_instruction_data(b->scope->instruction);
    rh_callee target;
    return (cache->state == RH_CALLS_BOUND_OBJECT || cache->state == RH_CALLS_BOUND_FUNCTION) &&
           describe(b, cache->target, &target) && rh_try_inline_bound(b, site, &target, result);
}

bool rh_try_call_unknown(rh_builder *b, rh_call_site site, rh_forwarder forwarder, rh_ref *result)
{
    const rh_call_cache *cache = rh_instruction_data(b->scope->instruction);
    rh_ref targets[MAX_TARGETS];
    rh_callee callees[MAX_TARGETS];
    uint32_t count = list_targets(b, site.callee, targets, callees);
    if (count)
        *result = call_one_of(b, site, targets, callees, count);
    else if (rh_pin_down_callee(b, &site, forwarder, callees))
        *result = rh_call_known(b, &site, callees);
    else if (try_call_bound(b, &site, result))
        return true;
    else if (!forwarder || cache->state == RH_CALLS_MANY)
        *result = rh_emit_call(b, &site, RH_HELPER_CALL, cache);
    else
        return false; /* the cache would take the call for a direct one */
    return true;
}

rh_ref rh_object_or(rh_builder *b, rh_ref value, rh_ref otherwise)
{
    if (rh_is_only(b, value, RH_TYPE_BIT(OBJECT)))
        return value;
    rh_merge_point join = {0};
    rh_path other = rh_fork(b, rh_has_type(b, value, RH_TYPE_BIT(OBJECT)));
    if (b->block)
        rh_yield(b, &join,
                 rh_emit(b,
                         (rh_node){.op = RH_IR_unbox,
                                   .representation = RH_POINTER,
                                   .types = RH_TYPE_BIT(OBJECT)},
                         RH_REFS(value)));
    rh_resume(b, other);
    rh_yield(b, &join, otherwise);
    return rh_collect(b, &join);
}
