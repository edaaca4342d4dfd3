/* Makes the references of caches and code weak for the cycle collector.
 *
 * They are counted, so nothing dies under them. Before a full collection their counts are taken
 * away, so that what only they hold is found to be garbage; then the counts are put back, and the
 * caches and code that name garbage let go. Code that is running keeps what it holds. */

static bool rh_is_collectable(JSValue reference)
{
    int tag = JS_VALUE_GET_TAG(reference);
    return tag == JS_TAG_OBJECT || tag == JS_TAG_FUNCTION_BYTECODE || tag == RH_TAG_SHAPE;
}

typedef enum rh_weak_action {
    RH_WEAKEN,
    RH_RESTORE,
    RH_FIND_GARBAGE,
} rh_weak_action;

/* The collector cannot tell whether only caches and code hold a symbol. So they let go of any whose
 * death script could see. */
static bool rh_is_weakly_held_symbol(JSValue value)
{
    return JS_IsSymbol(value) && JS_VALUE_GET_STRING(value)->first_weak_ref;
}

static bool rh_has_weakly_held_key(JSRuntime *rt, const rh_instruction *instruction)
{
    JSAtom name = (JSAtom)instruction->a;
    return rh_has_key_cache(instruction) && name != JS_ATOM_NULL &&
           !atom_is_free(rt->atom_array[name]) && rh_is_weakly_held_symbol(rh_atom_value(rt, name));
}

/* Returns whether it has found garbage. */
static inline bool rh_visit_weak(JSRuntime *rt, JSValue reference, rh_weak_action action)
{
    if (!rh_is_collectable(reference))
        return action == RH_FIND_GARBAGE && rh_is_weakly_held_symbol(reference);
    JSGCObjectHeader *header = JS_VALUE_GET_PTR(reference);
    if (action == RH_FIND_GARBAGE)
        return JS_GC_MARK(header);
    JS_REF_COUNT(header) += action == RH_WEAKEN ? -1 : 1;
    /* A shape that no object has at the moment keeps only its prototype alive, and will be needed
     * again as long as that lives. */
    if (action == RH_RESTORE && JS_VALUE_GET_TAG(reference) == RH_TAG_SHAPE && JS_GC_MARK(header)) {
        const JSObject *prototype = ((JSShape *)header)->proto;
        if (!prototype || !JS_GC_MARK(prototype))
            rh_spare_shape(rt, (JSShape *)header);
    }
    return false;
}

static force_inline bool rh_visit_feedback(JSRuntime *rt, const rh_instruction *instruction,
                                           rh_weak_action action)
{
    const void *data = rh_instruction_data(instruction);
    if (rh_has_callee_cache(instruction))
        return rh_visit_weak(rt, rh_cached_callee(data), action);
    if (rh_has_shape_cache(instruction)) {
        JSShape *shape = ((const rh_shape_cache *)data)->shape;
        return shape && rh_visit_weak(rt, JS_MKPTR(RH_TAG_SHAPE, shape), action);
    }
    const rh_name_cache *cache = data;
    bool has_garbage = false;
    for (unsigned i = 0; i < cache->held_count; i++) {
        JSShape *shapes[2];
        for (unsigned n = rh_held_shapes(&cache->shared.accesses[i], shapes); n > 0; n--)
            has_garbage |= rh_visit_weak(rt, JS_MKPTR(RH_TAG_SHAPE, shapes[n - 1]), action);
    }
    return has_garbage;
}

/* What has died no longer makes a site polymorphic. */
static void rh_start_feedback_afresh(rh_unit *unit, rh_instruction *instruction)
{
    rh_clear_feedback(unit, instruction);
    if (!rh_has_name_cache(instruction))
        return;
    rh_name_cache *cache = rh_instruction_data(instruction);
    cache->misses = 0;
    cache->shared.megamorphic = false;
}

static force_inline void rh_visit_unit(rh_unit *unit, rh_weak_action action)
{
    JSRuntime *rt = unit->jit->rt;
    for (uint32_t i = 0; i < unit->cache_count; i++) {
        rh_instruction *instruction = &unit->function.instructions[unit->caches[i]];
        if (action == RH_FIND_GARBAGE && rh_has_weakly_held_key(rt, instruction))
            rh_stop_caching_key(rt, instruction);
        else if (rh_visit_feedback(rt, instruction, action))
            rh_start_feedback_afresh(unit, instruction);
    }
    rh_code *code = unit->codes;
    while (code) {
        rh_code *next = code->next;
        bool has_garbage = false;
        for (uint32_t i = 0; !code->is_running && i < code->reference_count; i++)
            has_garbage |= rh_visit_weak(rt, code->references[i], action);
        if (has_garbage) {
            rh_forgive(unit, code->requested_entry);
            rh_destroy_code(code);
            rh_cool_down(unit);
        }
        code = next;
    }
}

static force_inline void rh_visit_units(rh_jit *jit, rh_weak_action action)
{
    struct list_head *link;
    list_for_each (link, &jit->units)
        rh_visit_unit(list_entry(link, rh_unit, link), action);
}

static void rh_weaken_references(JSRuntime *rt)
{
    rh_jit *jit = rt->jit.state;
    rh_forget_generator_templates(rt);
    if (!jit)
        return;
    if (!rh_is_in_compiled_code(rt))
        RH_RUN_POSTPONED_FINALIZERS(rt);
    /* What a job holds would look alive, and none may outlast the runtime. */
    rh_take_background_code(jit, true);
    rh_forget_transitions(jit);
    rh_forget_key_lists(jit);
    rh_drop_spare_scratch();
    rh_sweep_code(jit);
    rh_retry_if_there_is_room(jit);
    rh_mark_running_code(jit, true);
    rh_visit_units(jit, RH_WEAKEN);
    jit->are_references_weak = true;
}

/* In this phase the engine frees no object or bytecode when its count reaches zero, so no unit
 * goes away during the walk. */
static void rh_drop_dead_references(JSRuntime *rt)
{
    rh_jit *jit = rt->jit.state;
    if (!jit || !jit->are_references_weak)
        return;
    jit->are_references_weak = false;
    rh_visit_units(jit, RH_RESTORE);
    rh_visit_units(jit, RH_FIND_GARBAGE);
    rh_mark_running_code(jit, false);
}
