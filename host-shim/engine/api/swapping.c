/* Changes the tiers of a runtime that is running.
 *
 * Code lives in the host's memory and never calls its module, so a module is closed at once. Its
 * code is unlinked, and freed when the frames that run it have left. Feedback is the host's too. */

static void rh_visit_cold_functions(rh_jit *jit,
                                    void (*visit)(const rh_jit *jit, rh_bytecode_fields *fields))
{
    struct list_head *link;
    list_for_each (link, &jit->rt->gc_obj_list) {
        JSGCObjectHeader *header = list_entry(link, JSGCObjectHeader, link);
        JSFunctionBytecode *b = (JSFunctionBytecode *)header;
        if (JS_GC_TYPE(header) == JS_GC_OBJ_TYPE_FUNCTION_BYTECODE && !b->jit.unit)
            visit(jit, &b->jit);
    }
}

/* A function that got warm while no tier would take it is due at once. */
static void rh_shorten_countdown(const rh_jit *jit, rh_bytecode_fields *fields)
{
    bool is_warm = fields->call_cost == RH_CALL_COST_WHEN_LEFT;
    int64_t most = is_warm ? 0 : (int64_t)rh_warm_threshold(jit) * fields->call_cost;
    fields->countdown = (int32_t)min_int64(fields->countdown, most);
}

static void rh_retire_tier(rh_jit *jit, const rh_loaded_tier *tier)
{
    if (jit->config->trace & RH_TRACE_TIERING)
        rh_write_line(stderr, "[reheat] unload %s", tier->stats.name);
    rh_forget_patterns(jit, tier);
    struct list_head *link;
    list_for_each (link, &jit->units) {
        for (rh_code *code = list_entry(link, rh_unit, link)->codes; code; code = code->next) {
            if (code->tier == tier && code->is_valid)
                rh_unlink_code(code);
        }
    }
}

static void rh_welcome_tier(rh_jit *jit, const rh_loaded_tier *tier)
{
    if (jit->config->trace & RH_TRACE_TIERING)
        rh_write_line(stderr, "[reheat] load %s from %s", tier->stats.name,
                      rh_module_origin(&tier->module));
    /* It has no matchers to free, but patterns that others declined are then offered again. */
    if (tier->role == RH_ROLE_REGEXP)
        rh_forget_patterns(jit, tier);
}

/* Forgets what the old tiers declined. A function keeps the heat that it has gathered. */
static void rh_reconsider_unit(rh_unit *unit, int64_t old_hot_budget)
{
    if (rh_is_model(unit))
        return;
    rh_forget_refusals(unit);
    int64_t heat = unit->is_hot ? old_hot_budget : max_int64(old_hot_budget - unit->until_hot, 0);
    rh_start_heating(unit, max_int64(rh_hot_threshold(unit) - heat, 0));
}

static void rh_tell_frames_to_leave(rh_jit *jit)
{
    for (JSStackFrame *frame = jit->rt->current_stack_frame; frame; frame = frame->prev_frame) {
        const rh_code *code = rh_code_of(frame);
        if (!code || code->is_valid)
            continue;
        frame->must_leave = true;
        /* Code that counts the budget also comes back at its next loop header. */
        rh_grant(code->unit, 0);
    }
}

static bool rh_are_same_tiers(const rh_tier_set *tiers, const rh_tier_set *successors)
{
    bool are_same = tiers->count == successors->count;
    for (unsigned i = 0; i < tiers->count && are_same; i++)
        are_same = rh_is_same_module(&tiers->tiers[i]->module, &successors->tiers[i]->module);
    return are_same;
}

/* Cannot fail. Uses up the successors. */
static void rh_commit_swap(rh_jit *jit, rh_tier_set *successors)
{
    rh_take_background_code(jit, true);
    rh_tier_set *tiers = &jit->tiers;
    bool had_function_tier = rh_first_function_tier(tiers);
    uint32_t old_warm_threshold = rh_warm_threshold(jit);
    int64_t old_hot_budget = rh_hot_budget(jit);
    for (unsigned i = 0; i < tiers->count; i++) {
        if (!rh_stays_in_use(tiers->tiers[i], successors))
            rh_retire_tier(jit, tiers->tiers[i]);
    }
    for (unsigned i = 0; i < successors->count; i++) {
        if (!rh_stays_in_use(successors->tiers[i], tiers))
            rh_welcome_tier(jit, successors->tiers[i]);
    }
    rh_replace_tiers(tiers, successors);
    jit->stats.swaps++;

    struct list_head *link;
    list_for_each (link, &jit->units)
        rh_reconsider_unit(list_entry(link, rh_unit, link), old_hot_budget);
    /* This walks the whole heap, so only when some cold function would otherwise wait too long. */
    if (rh_first_function_tier(tiers) &&
        (!had_function_tier || rh_warm_threshold(jit) < old_warm_threshold))
        rh_visit_cold_functions(jit, rh_shorten_countdown);
    rh_tell_frames_to_leave(jit);
    rh_sweep_code(jit);
}

static bool rh_swap_tiers(rh_jit *jit, const char *const *names, size_t count, reheat_error *error)
{
    RH_KEEP_ERRNO;
    rh_tier_set successors = {0};
    if (!rh_load_successors(&successors, names, count, jit->config, &jit->host, error))
        return false;
    if (rh_are_same_tiers(&jit->tiers, &successors))
        rh_close_tiers(&successors);
    else
        rh_commit_swap(jit, &successors);
    return true;
}

/* Uses the tiers that --stress=swap remembers, as far as their bits are in `kept`. */
static void rh_use_wanted_tiers(rh_jit *jit, unsigned kept)
{
    const rh_swap_stress *stress = &jit->swap_stress;
    const char *names[RH_MAX_TIERS];
    size_t count = 0;
    for (unsigned i = 0; i < stress->wanted_count; i++) {
        if (kept >> i & 1)
            names[count++] = stress->wanted[i]->source;
    }
    reheat_error error;
    if (!rh_swap_tiers(jit, names, count, &error))
        rh_write_line(stderr, "reheat: warning: %s", error.message);
}

/* Makes the tiers in use those that the user asked for, be they not yet open or taken away. */
static void rh_settle_tiers(rh_jit *jit)
{
    rh_open_default_tiers(jit);
    if (!jit->swap_stress.wanted_count)
        return;
    rh_use_wanted_tiers(jit, UINT_MAX);
    jit->swap_stress.wanted_count = 0;
}

/* By turns takes some tiers away and brings them back. Every swap costs compilations, so the
 * pauses grow, and a long program still ends. */
static void rh_step_swap_stress(rh_jit *jit)
{
    enum {
        ROUNDS_PER_DOUBLING = 8,
        MOST_DOUBLINGS = 14,
    };
    rh_swap_stress *stress = &jit->swap_stress;
    if (stress->countdown > 0 || !jit->stubs.base || !rh_has_stack_for(jit, RH_STACK_FOR_CHORES)) {
        stress->countdown -= stress->countdown > 0;
        return;
    }
    uint32_t doublings = min_uint32(stress->rounds++ / ROUNDS_PER_DOUBLING, MOST_DOUBLINGS);
    stress->countdown = rh_next_random(jit) % (4u << doublings);
    if (stress->wanted_count) {
        rh_settle_tiers(jit);
    } else if (jit->tiers.count) {
        memcpy(stress->wanted, jit->tiers.tiers, sizeof(stress->wanted));
        stress->wanted_count = jit->tiers.count;
        stress->countdown /= 2;
        rh_use_wanted_tiers(jit, rh_next_random(jit) % ((1u << stress->wanted_count) - 1));
    }
}
