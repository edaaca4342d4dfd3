/* The functions of reheat.h through which an embedder inspects and steers compilation. */

/* NULL unless the runtime can be steered now. */
static rh_jit *rh_jit_to_control(JSRuntime *rt, reheat_error *error)
{
    rh_jit *jit = rt->jit.state;
    if (!jit) {
        rh_fail(error, "the runtime does not have the JIT");
        return NULL;
    }
    if (rt->gc_phase != JS_GC_PHASE_NONE || rt->in_free) {
        rh_fail(error, "the JIT cannot be steered from a finalizer");
        return NULL;
    }
    if (!rh_has_stack_for(jit, RH_STACK_FOR_CHORES)) {
        rh_fail(error, "%s", rh_too_little_stack);
        return NULL;
    }
    rh_settle_tiers(jit);
    return jit;
}

/* NULL unless the value is a function written in JavaScript. */
static JSObject *rh_script_function(JSValueConst value, reheat_error *error)
{
    JSObject *function = rh_object_or_null(value);
    if (function && js_class_has_bytecode(function->class_id))
        return function;
    rh_fail(error, "the argument is not a function written in JavaScript");
    return NULL;
}

bool reheat_use_tiers(JSRuntime *rt, const char *const *names, size_t count, reheat_error *error)
{
    rh_jit *jit = rh_jit_to_control(rt, error);
    return jit && rh_swap_tiers(jit, names, count, error);
}

const char *reheat_tier_in_use(JSRuntime *rt, unsigned index)
{
    reheat_error ignored;
    rh_jit_to_control(rt, &ignored);
    const rh_jit *jit = rt->jit.state;
    return jit && index < jit->tiers.count ? jit->tiers.tiers[index]->stats.name : NULL;
}

/* A generator with no parameters to compute is made without running its first suspension. */
static uint32_t rh_entry_of_next_call(const JSFunctionBytecode *b)
{
    return b->byte_code_buf[0] == OP_initial_yield ? 1 : rh_first_entry(b);
}

static void rh_put_in_use(rh_code *code, rh_gate *gate)
{
    rh_unit *unit = code->unit;
    bool is_baseline = code->tier->role == RH_ROLE_BASELINE;
    if (gate->code)
        rh_invalidate_code(gate->code);
    if (is_baseline && unit->baseline)
        rh_invalidate_code(unit->baseline);
    *(is_baseline ? &unit->baseline : &gate->code) = code;
    unit->bytecode->jit.call_cost = (uint16_t)max_int(unit->bytecode->jit.call_cost, 1);
    if (is_baseline)
        rh_start_heating(unit, rh_hot_threshold(unit));
    rh_update_entry(unit);
}

static bool rh_fail_declined(const rh_loaded_tier *tier, const char *reason, reheat_error *error)
{
    return rh_fail(error, "tier '%s' declines the function: %s", tier->stats.name, reason);
}

static bool rh_compile_on_demand(rh_jit *jit, JSObject *function, rh_loaded_tier *tier,
                                 char **listing, reheat_error *error)
{
    JSFunctionBytecode *b = function->u.func.function_bytecode;
    if (tier->role == RH_ROLE_REGEXP)
        return rh_fail_declined(tier, "it only compiles regular expressions", error);
    if (!rh_has_stack_to_compile(jit, tier->role))
        return rh_fail(error, "%s", rh_too_little_stack);
    rh_take_background_code(jit, true);
    const char *failure = b->jit.unit ? NULL : rh_warm_up(jit, function);
    if (failure)
        return rh_fail_declined(tier, failure, error);
    rh_unit *unit = b->jit.unit;
    rh_gate *gate = rh_get_gate(unit, rh_entry_of_next_call(b));
    if (!gate)
        return rh_fail_declined(tier, "out of memory", error);
    rh_order order = {.unit = unit, .entry = gate->entry, .closure = function, .listing = listing};
    /* Without feedback, the code would do nothing but leave. */
    if (!unit->function.instructions[gate->entry == RH_NO_INSTRUCTION ? 0 : gate->entry].executed)
        order.flags = RH_REQUEST_COMPLETE;
    rh_code *code = NULL;
    reheat_error why;
    if (!rh_compile(&order, tier, &code, &why))
        return rh_fail_declined(tier, why.message, error);
    if (!listing)
        rh_put_in_use(code, gate);
    return true;
}

bool reheat_compile(JSRuntime *rt, JSValueConst function, const char *tier_name,
                    reheat_error *error)
{
    rh_jit *jit = rh_jit_to_control(rt, error);
    JSObject *object = jit ? rh_script_function(function, error) : NULL;
    if (!object)
        return false;
    rh_loaded_tier *tier = rh_find_tier(&jit->tiers, tier_name);
    if (!tier)
        return rh_fail(error, "no tier called '%s' is in use", tier_name);
    return rh_compile_on_demand(jit, object, tier, NULL, error);
}

char *reheat_ir(JSRuntime *rt, JSValueConst function, reheat_error *error)
{
    rh_jit *jit = rh_jit_to_control(rt, error);
    JSObject *object = jit ? rh_script_function(function, error) : NULL;
    if (!object)
        return NULL;
    char *listing = NULL;
    rh_loaded_tier *tier = rh_first_tier(&jit->tiers, RH_ROLE_OPTIMIZING);
    if (tier)
        rh_compile_on_demand(jit, object, tier, &listing, error);
    else
        rh_fail(error, "no optimizing tier is in use");
    return listing;
}

const char *reheat_tier_of(JSRuntime *rt, JSValueConst function)
{
    reheat_error ignored;
    bool may_compile = rh_jit_to_control(rt, &ignored);
    JSObject *object = rh_script_function(function, &ignored);
    rh_unit *unit = object ? object->u.func.function_bytecode->jit.unit : NULL;
    if (!unit)
        return rh_tier_name(NULL);
    rh_gate *gate = rh_find_gate(unit, rh_entry_of_next_call(unit->bytecode));
    /* The next call would compile it first. */
    if (may_compile && gate == &unit->call_gate && unit->is_hot)
        rh_optimize_at(unit, gate, object, NULL);
    if (may_compile)
        rh_take_background_code(unit->jit, true);
    if (gate && gate->code)
        return rh_tier_name(gate->code);
    if (may_compile)
        rh_ensure_baseline(unit);
    return rh_tier_name(unit->baseline);
}

const char *reheat_current_tier(JSRuntime *rt)
{
    const JSStackFrame *frame = rh_innermost_script_frame(rt);
    if (!frame || !rt->jit.state)
        return rh_tier_name(NULL);
    if (frame != rt->jit.state->stepped_frame)
        return rh_tier_name(rh_code_of(frame));
    /* A frame on its way into baseline code is stepped as far as its next block. */
    rh_unit *unit = rh_bytecode_of(frame)->jit.unit;
    if (rt->gc_phase == JS_GC_PHASE_NONE)
        rh_ensure_baseline(unit);
    return rh_tier_name(unit->baseline && unit->baseline->gathers_feedback ? unit->baseline : NULL);
}

static bool rh_code_includes(const rh_code *code, const rh_unit *unit)
{
    for (uint32_t i = 0; i < code->unit_count; i++) {
        if (code->units[i] == unit)
            return true;
    }
    return code->unit == unit;
}

bool reheat_deoptimize(JSRuntime *rt, JSValueConst function, reheat_error *error)
{
    rh_jit *jit = rh_jit_to_control(rt, error);
    JSObject *object = jit ? rh_script_function(function, error) : NULL;
    if (!object)
        return false;
    rh_take_background_code(jit, true);
    struct list_head *link;
    list_for_each (link, &jit->units) {
        rh_unit *unit = list_entry(link, rh_unit, link);
        for (rh_gate *gate = &unit->call_gate; gate; gate = gate->next) {
            if (!gate->code ||
                !rh_code_includes(gate->code, object->u.func.function_bytecode->jit.unit))
                continue;
            /* It was not the code's fault. */
            gate->compilations -= gate->compilations > 1;
            rh_invalidate_code(gate->code);
            rh_start_heating(unit, rh_hot_threshold(unit));
        }
    }
    return true;
}
