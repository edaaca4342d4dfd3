/* Decides when a function is compiled, by which tier, and when its code is given up.
 *
 * It counts calls and back edges, never time, so that runs repeat. A cold function is interpreted
 * and has no feedback. A warm one has a unit, and runs in baseline code or, without that, in the
 * driver. A hot one gets optimized code at each gate that it comes to. */

enum {
    RH_DEFAULT_WARM_THRESHOLD = 50,
    /* The budget comes in grants of at most this, and the end of each polls for interrupts. */
    RH_LARGEST_GRANT = 4000,
    /* After that many loop iterations without a new call, a hot function is entered in its loop. */
    RH_OSR_DELAY = 500,
    RH_PROVISIONAL_GRANT = 3 * RH_CALL_COST,
    /* From this one on, a gate's code covers the paths that have never run. */
    RH_FIRST_COMPLETE_COMPILATION = 12,
    RH_MAX_GATES_WITH_CODE = 48,
    RH_CHEAP_CODE_SIZE = 4096,
    /* Of a function that is left to the interpreter; less than that of any that is counting. */
    RH_CALL_COST_WHEN_LEFT = 1,
    /* Under --stress=swap, even a short program should reach every tier, and the host should
     * have a turn this often. */
    RH_SWAP_STRESS_BUDGET = 4 * RH_CALL_COST,
};

static bool rh_open_default_tiers(rh_jit *jit)
{
    reheat_error error;
    if (!jit->tiers.is_open)
        rh_open_tiers(&jit->tiers, jit->config, &jit->host, &error);
    return jit->tiers.count > 0;
}

static bool rh_is_stressed(const rh_jit *jit, unsigned mode)
{
    return jit->config->stress & mode;
}

/* Only the tier's own threshold adapts to the program. Any other is kept as it is. */
static bool rh_has_default_threshold(const rh_jit *jit, rh_tier_role role)
{
    const rh_loaded_tier *tier = rh_first_tier(&jit->tiers, role);
    return tier && tier->threshold == tier->module.tier->threshold && !jit->config->stress;
}

static uint32_t rh_warm_threshold(const rh_jit *jit)
{
    if (rh_is_stressed(jit, RH_STRESS_EAGER | RH_STRESS_OSR | RH_STRESS_SWAP))
        return 0;
    const rh_loaded_tier *baseline = rh_first_tier(&jit->tiers, RH_ROLE_BASELINE);
    const rh_loaded_tier *optimizing = rh_first_tier(&jit->tiers, RH_ROLE_OPTIMIZING);
    if (baseline)
        return baseline->threshold;
    /* Leave the driver some calls in which to gather feedback. */
    return optimizing ? min_uint32(RH_DEFAULT_WARM_THRESHOLD, optimizing->threshold / 2)
                      : RH_DEFAULT_WARM_THRESHOLD;
}

static void rh_leave_to_interpreter(JSFunctionBytecode *b)
{
    const rh_jit *jit = b->realm->rt->jit.state;
    b->jit.countdown =
        jit && rh_is_stressed(jit, RH_STRESS_SWAP) ? RH_SWAP_STRESS_BUDGET : INT32_MAX;
    b->jit.call_cost = RH_CALL_COST_WHEN_LEFT;
    if (b->jit.entry)
        b->jit.entry = rh_enter_cold;
}

static bool rh_can_be_optimized(const rh_unit *unit)
{
    return rh_first_tier(&unit->jit->tiers, RH_ROLE_OPTIMIZING) != NULL;
}

/* It stands for a builtin, and is only ever inlined or interpreted. */
static bool rh_is_model(const rh_unit *unit)
{
    return unit && (unit->function.flags & RH_FUNCTION_MODEL);
}

/* Whether there is no point in the driver's gathering feedback for calls. */
static bool rh_is_hopeless(const rh_unit *unit)
{
    return !unit->baseline && unit->baseline_declined &&
           (!rh_can_be_optimized(unit) || unit->call_gate.is_closed);
}

static JSValue rh_enter_unit(JSObject *callee, JSValue this_value, JSObject *new_target,
                             uint32_t argc, JSValueConst *argv);

static void rh_update_entry(rh_unit *unit)
{
    rh_bytecode_fields *fields = &unit->bytecode->jit;
    rh_code *code = unit->call_gate.code;
    if (!code && !(unit->is_hot && !unit->call_gate.is_closed))
        code = unit->baseline;
    fields->countdown = 0;
    /* The first call goes through the host, which counts the code as entered. */
    if (code && code->has_run && code->call_entry != RH_NO_ENTRY)
        fields->entry = code->address + code->call_entry;
    else if (code || !rh_is_hopeless(unit))
        fields->entry = rh_enter_unit;
    else
        rh_leave_to_interpreter(unit->bytecode);
}

static void rh_set_budget(rh_unit *unit, int32_t budget)
{
    unit->work += (uint64_t)max_int(unit->granted - unit->function.budget, 0);
    unit->granted = budget;
    unit->function.budget = budget;
}

static void rh_grant(rh_unit *unit, int64_t budget)
{
    int64_t most = rh_is_stressed(unit->jit, RH_STRESS_OSR)    ? 0
                   : rh_is_stressed(unit->jit, RH_STRESS_SWAP) ? RH_SWAP_STRESS_BUDGET
                                                               : RH_LARGEST_GRANT;
    rh_set_budget(unit, (int32_t)min_int64(budget, most));
}

static int64_t rh_hot_budget(const rh_jit *jit)
{
    const rh_loaded_tier *optimizing = rh_first_tier(&jit->tiers, RH_ROLE_OPTIMIZING);
    if (!optimizing)
        return INT64_MAX;
    if (rh_is_stressed(jit, RH_STRESS_EAGER))
        return 0;
    int64_t budget = (int64_t)optimizing->threshold * RH_CALL_COST;
    return rh_is_stressed(jit, RH_STRESS_SWAP) ? min_int64(budget, RH_SWAP_STRESS_BUDGET) : budget;
}

static int64_t rh_hot_threshold(const rh_unit *unit)
{
    return rh_hot_budget(unit->jit);
}

static rh_gate *rh_find_gate(rh_unit *unit, uint32_t entry)
{
    rh_gate *gate = &unit->call_gate;
    while (gate && gate->entry != entry)
        gate = gate->next;
    return gate;
}

static void rh_start_heating(rh_unit *unit, int64_t budget)
{
    unit->until_hot = budget;
    unit->heating = budget;
    unit->patience = 1;
    unit->is_hot = budget == 0;
    rh_grant(unit, budget);
    rh_update_entry(unit);
}

/* Lets a function whose code was wrong gather more feedback before it is compiled again. The wait
 * grows with its compilations, so that one that never settles spends little of its time on them. */
static void rh_cool_down(rh_unit *unit)
{
    enum {
        FREE_COMPILATIONS = 6,
        MOST_DOUBLINGS = 7,
    };
    uint32_t most = 0;
    for (const rh_gate *gate = &unit->call_gate; gate; gate = gate->next)
        most = max_uint32(most, gate->compilations);
    int doublings = min_int(max_int((int)most - FREE_COMPILATIONS, 0) / 2, MOST_DOUBLINGS);
    int64_t budget = rh_hot_threshold(unit) / 4;
    rh_start_heating(unit, rh_can_be_optimized(unit) ? budget << doublings : budget);
}

static void rh_forget_refusals(rh_unit *unit)
{
    unit->baseline_declined = false;
    unit->has_lacked_room = false;
    for (rh_gate *gate = &unit->call_gate; gate; gate = gate->next) {
        gate->is_closed = false;
        if (!gate->code)
            gate->compilations = 0;
    }
}

static void rh_retry_if_there_is_room(rh_jit *jit)
{
    if (!jit->room_for_retry || rh_room_for_code(jit) < jit->room_for_retry)
        return;
    jit->room_for_retry = 0;
    struct list_head *link;
    list_for_each (link, &jit->units) {
        rh_unit *unit = list_entry(link, rh_unit, link);
        if (unit->has_lacked_room) {
            rh_forget_refusals(unit);
            rh_cool_down(unit);
        }
    }
}

/* For code that named what has been collected. Its guesses were right for as long as they mattered,
 * so nothing is held against the function. */
static void rh_forgive(rh_unit *unit, uint32_t entry)
{
    rh_gate *gate = rh_find_gate(unit, entry);
    if (gate)
        gate->compilations = min_uint32(gate->compilations, 1);
    for (uint32_t i = 0; i < unit->cache_count; i++)
        unit->function.instructions[unit->caches[i]].seen &=
            ~(uint32_t)(RH_SEEN_FAILED | RH_SEEN_FAILED_AGAIN);
}

/* Returns NULL, or why the function stays in the interpreter. */
static const char *rh_warm_up(rh_jit *jit, JSObject *closure)
{
    JSFunctionBytecode *b = closure->u.func.function_bytecode;
    rh_open_default_tiers(jit);
    rh_loaded_tier *tier = rh_first_function_tier(&jit->tiers);
    if (!tier)
        return "no tier in use compiles functions";
    if (!rh_prepare_to_run_code(jit))
        return "executable memory was refused";
    const char *failure = rh_make_unit(jit, b);
    if (failure) {
        rh_count_refusal(jit, tier, b, failure);
        return failure;
    }
    jit->units_made++;
    if (b->func_name == JS_ATOM_NULL)
        rh_infer_name(closure, b->jit.unit->name);
    b->jit.unit->work = (uint64_t)rh_warm_threshold(jit) * (b->jit.rounds + 1u) * RH_CALL_COST;
    rh_start_heating(b->jit.unit, rh_hot_threshold(b->jit.unit));
    return NULL;
}

static bool rh_passes_filter(const rh_jit *jit, JSObject *closure)
{
    if (!jit->config->filter)
        return true;
    const JSFunctionBytecode *b = closure->u.func.function_bytecode;
    char name[RH_NAME_SIZE] = "";
    if (b->func_name == JS_ATOM_NULL)
        rh_infer_name(closure, name);
    return rh_list_has(jit->config->filter, name[0] ? name : rh_function_name(b, name));
}

/* A coroutine is never called, but resumed, the first time at its start. */
static uint32_t rh_first_entry(const JSFunctionBytecode *b)
{
    return b->func_kind == JS_FUNC_NORMAL ? RH_NO_INSTRUCTION : 0;
}

/* Asks the baseline tiers for code, unless they have answered already. */
static void rh_ensure_baseline(rh_unit *unit)
{
    if (unit->baseline || unit->baseline_declined ||
        !rh_has_stack_to_compile(unit->jit, RH_ROLE_BASELINE))
        return;
    rh_order order = {.unit = unit, .entry = rh_first_entry(unit->bytecode)};
    unit->baseline = rh_compile_in_role(&order, RH_ROLE_BASELINE);
    unit->baseline_declined = !unit->baseline;
    rh_update_entry(unit);
}

/* The more functions a program has warmed, the more it has that run a few hundred times and never
 * again. Those would not repay their code, so in such a program each counts down several times. */
static bool rh_needs_another_round(const rh_jit *jit, JSFunctionBytecode *b)
{
    enum {
        UNITS_PER_ROUND = 4,
        MOST_ROUNDS = 11,
        TINY = 16, /* bytes of a function that costs little, and has to be warm to be inlined */
    };
    if (b->byte_code_len <= TINY ||
        b->jit.rounds >= min_uint32(jit->units_made / UNITS_PER_ROUND, MOST_ROUNDS) ||
        !rh_has_default_threshold(jit, RH_ROLE_BASELINE))
        return false;
    b->jit.rounds++;
    return true;
}

/* Called when a function's countdown has run out. Returns its unit if it is to leave the
 * interpreter; otherwise the countdown starts again. */
static rh_unit *rh_unit_to_run(JSObject *closure)
{
    JSFunctionBytecode *b = closure->u.func.function_bytecode;
    rh_jit *jit = b->realm->rt->jit.state;
    if (jit && rh_is_stressed(jit, RH_STRESS_SWAP))
        rh_step_swap_stress(jit);
    if (jit && !b->jit.call_cost) {
        /* A call costs about as much as the branches that it takes, so that a large function does
         * not look warm after fewer runs than a small one. */
        b->jit.call_cost = (uint16_t)min_int(8 + b->byte_code_len / 16, UINT16_MAX);
        int64_t countdown = ((int64_t)rh_warm_threshold(jit) - 1) * b->jit.call_cost;
        b->jit.countdown = (int32_t)(countdown < INT32_MAX ? countdown : INT32_MAX);
        if (countdown > 0 && !b->jit.unit)
            return NULL;
    }
    if (jit && !b->jit.unit &&
        (rh_needs_another_round(jit, b) || !rh_has_stack_for(jit, RH_STACK_FOR_CHORES))) {
        b->jit.countdown = RH_DEFAULT_WARM_THRESHOLD * b->jit.call_cost;
        return NULL;
    }
    if (!jit || rh_is_model(b->jit.unit) ||
        (!b->jit.unit && !(rh_passes_filter(jit, closure) && !rh_warm_up(jit, closure)))) {
        rh_leave_to_interpreter(b);
        return NULL;
    }
    rh_unit *unit = b->jit.unit;
    rh_ensure_baseline(unit);
    if (rh_is_hopeless(unit)) {
        rh_leave_to_interpreter(b);
        return NULL;
    }
    b->jit.countdown = 0;
    return unit;
}

static rh_gate *rh_get_gate(rh_unit *unit, uint32_t entry)
{
    rh_gate *gate = rh_find_gate(unit, entry);
    if (!gate && (gate = rh_allocate(unit->jit, sizeof(*gate)))) {
        *gate = (rh_gate){.next = unit->call_gate.next, .entry = entry};
        unit->call_gate.next = gate;
    }
    return gate;
}

/* A script with many loops in a row is done with the earliest ones. */
static void rh_limit_gates(rh_unit *unit)
{
    uint32_t count = 0;
    for (rh_gate *gate = unit->call_gate.next; gate; gate = gate->next) {
        if (gate->code && ++count >= RH_MAX_GATES_WITH_CODE)
            rh_invalidate_code(gate->code);
    }
}

static uint32_t rh_request_flags(const rh_unit *unit, const rh_gate *gate)
{
    if (rh_is_stressed(unit->jit, RH_STRESS_EAGER))
        return RH_REQUEST_COMPLETE | (gate->compilations ? 0 : RH_REQUEST_PROVISIONAL);
    return gate->compilations + 1 >= RH_FIRST_COMPLETE_COMPILATION ? RH_REQUEST_COMPLETE : 0;
}

/* Invalid code otherwise waits for a collection, and keeps its serial number meanwhile. */
static void rh_sweep_invalid_code(rh_unit *unit)
{
    rh_mark_running_code(unit->jit, true);
    rh_sweep_unit(unit);
    rh_mark_running_code(unit->jit, false);
}

/* Takes note of how the latest compilation, which was for this gate, has ended. */
static void rh_settle_gate(rh_unit *unit, rh_gate *gate, rh_code *code)
{
    rh_jit *jit = unit->jit;
    bool is_worth_retrying =
        !code && jit->was_last_spoiled &&
        (rh_hot_threshold(unit) > 0 || gate->compilations < RH_FIRST_COMPLETE_COMPILATION);
    jit->was_last_spoiled = false;
    gate->code = code;
    gate->is_closed = !code && !is_worth_retrying;
    if (is_worth_retrying)
        rh_cool_down(unit);
    if (code && code->size > RH_CHEAP_CODE_SIZE)
        jit->costly_code_bytes += code->size - RH_CHEAP_CODE_SIZE;
    rh_update_entry(unit);
}

/* Installs what the other thread has finished. If it `waits`, no job is left. */
static void rh_take_background_code(rh_jit *jit, bool waits)
{
    while (rh_is_background_job_ready(jit, waits)) {
        rh_order order;
        rh_code *code = rh_end_background_job(jit, &order);
        rh_settle_gate(order.unit, rh_find_gate(order.unit, order.entry), code);
        rh_release(jit->rt, JS_MKPTR(JS_TAG_FUNCTION_BYTECODE, order.unit->bytecode));
    }
}

/* Lets the function run on in the code that it has, and ask again soon. */
static void rh_bide_time(rh_unit *unit)
{
    enum {
        CALLS_BETWEEN_LOOKS = 64,
    };
    rh_start_heating(unit, (int64_t)CALLS_BETWEEN_LOOKS * RH_CALL_COST);
}

static void rh_optimize_at(rh_unit *unit, rh_gate *gate, JSObject *closure, JSValue *slots)
{
    rh_jit *jit = unit->jit;
    if (gate->code || gate->is_closed || !rh_has_stack_to_compile(jit, RH_ROLE_OPTIMIZING))
        return;
    if (unit->is_awaiting_code || rh_is_background_full(jit)) {
        rh_bide_time(unit);
        return;
    }
    rh_limit_gates(unit);
    rh_order order = {unit, gate->entry, rh_request_flags(unit, gate), closure, slots, NULL};
    if (gate->compilations >= RH_FIRST_COMPLETE_COMPILATION)
        rh_sweep_invalid_code(unit);
    gate->compilations++;
    bool is_provisional = order.flags & RH_REQUEST_PROVISIONAL;
    rh_loaded_tier *tier = is_provisional ? NULL : rh_tier_for_background(jit);
    rh_code *code = tier ? rh_compile_in_background(&order, tier)
                         : rh_compile_in_role(&order, RH_ROLE_OPTIMIZING);
    if (unit->is_awaiting_code) {
        rh_bide_time(unit);
        return;
    }
    rh_settle_gate(unit, gate, code);
    if (is_provisional)
        rh_set_budget(unit, RH_PROVISIONAL_GRANT);
}

/* A long function that is hot only for its loops would not repay code for all the rest. */
static bool rh_earn_call_entry(rh_unit *unit)
{
    enum {
        LONG_FUNCTION = 4096,
        INSTRUCTIONS_PER_CALL = 256,
    };
    uint32_t size = unit->function.instruction_count;
    if (size < LONG_FUNCTION || !rh_has_default_threshold(unit->jit, RH_ROLE_OPTIMIZING) ||
        unit->call_gate.is_closed || unit->call_gate.visits >= size / INSTRUCTIONS_PER_CALL)
        return true;
    unit->call_gate.visits++;
    rh_start_heating(unit, (int64_t)4 * RH_CALL_COST);
    return false;
}

/* The code for a new call, or NULL for the driver. */
static rh_code *rh_code_for_call(rh_unit *unit, JSObject *closure)
{
    rh_take_background_code(unit->jit, false);
    if (unit->is_hot && rh_earn_call_entry(unit))
        rh_optimize_at(unit, &unit->call_gate, closure, NULL);
    rh_code *code = unit->call_gate.code ? unit->call_gate.code : unit->baseline;
    return code && code->call_entry != RH_NO_ENTRY ? code : NULL;
}

/* Provisional code needs the driver, which counts its budget. */
static void rh_offer_to_resume(rh_code *code)
{
    const rh_unit *unit = code->unit;
    if (!unit->resume_points || code == unit->baseline || !code->is_valid ||
        (code->request_flags & RH_REQUEST_PROVISIONAL))
        return;
    rh_resume_point *point =
        rh_find_resume_point(unit, unit->function.instructions[code->requested_entry].host_data);
    if (point->pc && point->index == code->requested_entry)
        rh_resume_in(code, point);
}

static void rh_note_entered(rh_code *code)
{
    if (code->has_run)
        return;
    code->has_run = true;
    code->tier->stats.entered++;
    code->tier->stats.speculative_entered +=
        code->exit_count && !(code->request_flags & RH_REQUEST_PROVISIONAL);
    rh_update_entry(code->unit);
    rh_offer_to_resume(code);
}

/* How many times the default threshold a function must reach. A program that has cost many large
 * compilations has many more functions that are only just hot, and that would not repay theirs. */
static uint32_t rh_patience(const rh_jit *jit)
{
    enum {
        BYTES_PER_STEP = 128 * 1024,
        MOST = 6,
    };
    if (!rh_has_default_threshold(jit, RH_ROLE_OPTIMIZING))
        return 1;
    return (uint32_t)min_int64(1 + (int64_t)(jit->costly_code_bytes / BYTES_PER_STEP), MOST);
}

/* The budget has run out. Returns whether the function was hot already. */
static bool rh_renew_budget(rh_unit *unit)
{
    bool was_hot = unit->is_hot;
    /* Stress modes come here all the time, with tiny grants. */
    if (unit->granted > RH_SWAP_STRESS_BUDGET)
        rh_note_function(unit);
    unit->until_hot -= unit->granted - unit->function.budget;
    uint32_t patience = rh_patience(unit->jit);
    if (!was_hot && patience > unit->patience) {
        unit->until_hot += (patience - unit->patience) * unit->heating;
        unit->patience = patience;
    }
    if (unit->until_hot > 0) {
        rh_grant(unit, unit->until_hot);
        return false;
    }
    unit->until_hot = 0;
    unit->is_hot = true;
    /* The next call will be optimized, and if one comes soon, no loop needs an entry. */
    rh_grant(unit, min_int64(rh_hot_threshold(unit), RH_OSR_DELAY));
    rh_update_entry(unit);
    return was_hot;
}

typedef enum rh_arrival {
    RH_ARRIVAL_IN_ORDER,
    RH_ARRIVAL_OUT_OF_BUDGET, /* at a loop header, in a function that has been hot for a while */
    RH_ARRIVAL_FROM_OUTSIDE,  /* at a handler, or where a coroutine resumes */
} rh_arrival;

/* Code that starts in the middle of a function costs a pass over all of it. So each further entry
 * waits for work in proportion to the function's size, and the cost stays linear however many loops
 * and resume points it has. */
static bool rh_earn_entry(rh_unit *unit)
{
    enum {
        MOST_COUNTED = 12,
        SMALL_FUNCTION = 200, /* instructions */
    };
    uint64_t count = min_uint32(unit->entry_compilations + 1, MOST_COUNTED);
    uint32_t size = max_uint32(unit->function.instruction_count, SMALL_FUNCTION) - SMALL_FUNCTION;
    if (rh_has_default_threshold(unit->jit, RH_ROLE_OPTIMIZING) &&
        unit->work - unit->work_at_last_entry < size * count * count * 2)
        return false;
    unit->entry_compilations++;
    unit->work_at_last_entry = unit->work;
    return true;
}

/* Optimized code that goes on with a running frame from the start of a block, or NULL. */
static rh_code *rh_optimized_code_at(rh_unit *unit, JSValue *slots, uint32_t index,
                                     rh_arrival arrival)
{
    enum {
        VISITS_FOR_CODE = 3,
    };
    bool is_header = unit->function.instructions[index].flags & RH_INSTRUCTION_LOOP_HEADER;
    if (!is_header && arrival != RH_ARRIVAL_FROM_OUTSIDE)
        return NULL;
    bool is_forced =
        rh_is_stressed(unit->jit, is_header ? RH_STRESS_OSR | RH_STRESS_EAGER : RH_STRESS_EAGER);
    bool is_wanted = is_forced || (unit->is_hot && arrival != RH_ARRIVAL_IN_ORDER);
    rh_gate *gate = is_wanted && rh_can_be_optimized(unit) ? rh_get_gate(unit, index)
                                                           : rh_find_gate(unit, index);
    if (!gate)
        return NULL;
    if (is_wanted && !gate->code && !gate->is_closed && !unit->is_awaiting_code &&
        (is_forced || ((arrival == RH_ARRIVAL_OUT_OF_BUDGET || ++gate->visits >= VISITS_FOR_CODE) &&
                       rh_earn_entry(unit))))
        rh_optimize_at(unit, gate, JS_VALUE_GET_OBJ(rh_frame_of(slots)->cur_func), slots);
    return gate->code;
}

/* Changes whenever an instruction's feedback does, or nearly. */
static uint32_t rh_feedback_signature(const rh_instruction *instruction)
{
    uint32_t signature = (uint32_t)__builtin_popcount(instruction->seen & (RH_SEEN_FAILED - 1));
    if (rh_has_name_cache(instruction))
        signature += ((const rh_name_cache *)rh_instruction_data(instruction))->misses;
    if (rh_has_callee_cache(instruction))
        signature += ((const rh_call_cache *)rh_instruction_data(instruction))->state;
    return signature;
}

/* A guess that fails twice with the same feedback is one that feedback cannot correct. */
static void rh_blame(rh_instruction *instruction)
{
    enum {
        SIGNATURE_SHIFT = 29, /* the bits of `seen` that the ABI leaves to the host */
    };
    uint32_t signature = rh_feedback_signature(instruction) << SIGNATURE_SHIFT;
    uint32_t rest = instruction->seen & ((1u << SIGNATURE_SHIFT) - 1);
    if ((rest & RH_SEEN_FAILED) && instruction->seen - rest == signature)
        rest |= RH_SEEN_FAILED_AGAIN;
    instruction->seen = rest | RH_SEEN_FAILED | signature;
}

/* How often code may leave before it is given up, so that a rare path costs no compilation. That
 * grows each time that the gate is compiled again. Large code may also leave until its exits have
 * cost about what replacing it would, and the one new compilation then learns from all of them. */
static uint32_t rh_tolerated_exits(const rh_code *code, const rh_gate *gate)
{
    enum {
        STRICT_COMPILATIONS = 2,
        MOST_DOUBLINGS = 9,
        BYTES_PER_EXIT = 64,
    };
    uint32_t tolerated = gate->compilations <= STRICT_COMPILATIONS
                             ? 0
                             : 2u << min_uint32(gate->compilations, MOST_DOUBLINGS);
    if (code->size > RH_CHEAP_CODE_SIZE &&
        rh_has_default_threshold(code->unit->jit, RH_ROLE_OPTIMIZING))
        tolerated += (code->size - RH_CHEAP_CODE_SIZE) / BYTES_PER_EXIT;
    return tolerated;
}

/* Judges code that has just taken an unplanned exit. */
static void rh_judge_exit(rh_code *code, const rh_exit *exit)
{
    rh_unit *unit = code->unit;
    const rh_gate *gate = rh_find_gate(unit, code->requested_entry);
    if (!code->is_valid || !gate || code->exits_taken++ < rh_tolerated_exits(code, gate))
        return;
    rh_unit *origin = code->units[exit->origin_function];
    rh_instruction *instruction = &origin->function.instructions[exit->origin_instruction];
    /* Code that was made before the function's last wrong guess may have made that very one. */
    if (code->blames_before >= origin->last_blame || !(instruction->seen & RH_SEEN_FAILED)) {
        rh_blame(instruction);
        origin->last_blame = ++unit->jit->blame_count;
    }
    rh_invalidate_code(code);
    rh_cool_down(unit);
}
