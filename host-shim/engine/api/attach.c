/* Gives a runtime its JIT, and takes it away again. */
#include "host-shim/runtime/tier_folder.h"

_Static_assert(offsetof(rh_unit, function) == 0,
               "stubs and unwinders take a unit for its function");

/* Does what an idle runtime should not pay for. */
static bool rh_prepare_to_run_code(rh_jit *jit)
{
    if (jit->stubs.base || jit->cannot_run_code)
        return !jit->cannot_run_code;
    RH_KEEP_ERRNO;
    if (!rh_open_default_tiers(jit))
        return false;
    jit->cannot_run_code = true;
    const rh_stub_targets targets = {
        .layout = &jit->layout,
        .entry_in_code = offsetof(JSFunctionBytecode, jit.entry),
        .function_in_code = offsetof(JSFunctionBytecode, jit.unit),
        .shared_code_in_cache = offsetof(rh_callee_cache, code),
        .native_class = JS_CLASS_C_FUNCTION,
        .copied_words = {RH_IN_RECORD(state.this_val.u), RH_IN_RECORD(state.this_val.tag),
                         RH_IN_RECORD(state.argc), RH_IN_RECORD(state.frame.cur_func.u),
                         RH_IN_RECORD(state.frame.cur_func.tag),
                         RH_IN_RECORD(state.frame.var_ref_count),
                         RH_IN_RECORD(state.frame.cur_gc_obj)},
        .call_native = rh_call_native,
        .call = rh_call_through_cache,
        .construct = rh_construct_through_cache,
        .leave = rh_leave,
        .free_value = rh_helper_free,
        .run_generic = rh_run_generic_at,
        .load_field = rh_load_field_at,
        .step_past_call = rh_step_past_call,
        .c_helper = rh_c_helper,
        .helper_count = RH_HELPER_ID_COUNT,
    };
    if (!rh_get_stubs(&jit->stubs, &targets)) {
        rh_count_decline(jit, jit->tiers.tiers[0], "executable memory was refused");
        return false;
    }
    jit->memory.wants_fresh_addresses = jit->config->perf_map;
    if (jit->config->perf_map)
        rh_add_to_perf_map(jit->stubs.base, jit->stubs.size, "reheat", "stubs");
    rh_start_remembering_transitions(jit);
    jit->cannot_run_code = false;
    return true;
}

static void rh_free_jit(JSRuntime *rt, void *argument)
{
    rh_jit *jit = argument;
    if (jit->sampler)
        rh_stop_sampler(jit->sampler);
    assert(!jit->background_jobs && "the last collection has ended them");
    rh_stop_worker(&jit->worker);
    rh_release_from_control(&jit->controlled);
    rh_forget_patterns(jit, NULL);
    rt->jit.state = NULL;
    rh_close_code_memory(&jit->memory);
    rh_close_tiers(&jit->tiers);
    rh_free_stats(&jit->stats);
    reheat_config_free(jit->config);
    rh_drop_spare_scratch();
    while (rh_draw_on_exit_reserve(jit))
        continue;
    rh_deallocate(jit, jit->transitions);
    rh_deallocate(jit, jit->key_lists);
    rh_deallocate(jit, jit->facts);
    rh_deallocate(jit, jit->visible_frames);
    rt->mf.js_free(rt->malloc_state.opaque, jit);
}

/* Functions that ran before there was a JIT were told not to ask again. */
static void rh_restart_countdown(const rh_jit *jit, rh_bytecode_fields *fields)
{
    (void)jit;
    fields->countdown = 0;
    fields->call_cost = 0;
}

bool reheat_attach(JSRuntime *rt, const reheat_config *config, reheat_error *error)
{
    if (rt->jit.state)
        return rh_fail(error, "the runtime has the JIT already");
    rh_jit *jit = rt->mf.js_calloc(rt->malloc_state.opaque, 1, sizeof(*jit));
    if (!jit)
        return rh_fail(error, "out of memory");
    jit->rt = rt;
    jit->config = rh_copy_config(config);
    jit->random = config->seed;
    init_list_head(&jit->units);
    rh_describe_layout(&jit->layout);
    /* An order may come at any time, so loops test a pointer that is never null, and always poll.
     */
    if (config->control_path)
        jit->layout.runtime_interrupt_handler = offsetof(JSRuntime, jit.state);
    jit->host = rh_make_host_table(&jit->layout);

    /* Only the default tiers with their default options can wait until a function is warm. */
    bool is_ready = jit->config || rh_fail(error, "out of memory");
    if (is_ready &&
        (config->tiers || config->tier_options || config->preloads || config->control_path))
        is_ready = rh_open_tiers(&jit->tiers, jit->config, &jit->host, error);
    if (is_ready && config->preloads)
        rh_load_unwinder();
    is_ready = is_ready && rh_start_control(config, error);
    if (is_ready && config->profile_path) {
        jit->sampler = rh_start_sampler(config->profile_path, rh_sample_runtime, rt, error);
        is_ready = jit->sampler != NULL;
    }
    if (is_ready && JS_AddRuntimeFinalizer(rt, rh_free_jit, jit) != 0)
        is_ready = rh_fail(error, "out of memory");
    if (!is_ready) {
        rh_free_jit(rt, jit);
        return false;
    }
    rt->jit.state = jit;
    if (config->control_path)
        rh_submit_to_control(jit);
    rh_schedule_stress_exit(jit);
    if (rh_is_stressed(jit, RH_STRESS_COLLECT))
        jit->rt->malloc_gc_threshold = 0;
    rh_visit_cold_functions(jit, rh_restart_countdown);
    return true;
}

static void rh_update_stats(rh_jit *jit)
{
    RH_KEEP_ERRNO;
    if (rh_has_stack_for(jit, RH_STACK_FOR_CHORES))
        rh_open_default_tiers(jit);
    if (jit->rt->gc_phase != JS_GC_PHASE_NONE)
        return;
    rh_take_background_code(jit, true);
    rh_sweep_code(jit);
    struct list_head *link;
    list_for_each (link, &jit->units)
        rh_note_function(list_entry(link, rh_unit, link));
}

bool reheat_write_stats(JSRuntime *rt, reheat_stats_format format, FILE *stream)
{
    static const rh_jit unattached;
    if (rt->jit.state && !rh_has_stack_for(rt->jit.state, RH_STACK_FOR_STATISTICS)) {
        errno = ENOMEM;
        return false;
    }
    if (rt->jit.state)
        rh_update_stats(rt->jit.state);
    const rh_jit *jit = rt->jit.state ? rt->jit.state : &unattached;
    if (format == REHEAT_STATS_JSON)
        rh_write_stats_json(&jit->stats, &jit->tiers, stream);
    else
        rh_write_stats_table(&jit->stats, &jit->tiers, stream);
    if (format != REHEAT_STATS_JSON && jit->sampler)
        rh_write_time_table(jit->sampler, stream);
    return fflush(stream) == 0 && !ferror(stream);
}

bool reheat_get_tier_stats(JSRuntime *rt, unsigned index, reheat_tier_stats *stats)
{
    const rh_loaded_tier *tier = rt->jit.state ? rt->jit.state->tiers.known : NULL;
    for (; tier && index > 0; index--)
        tier = tier->next;
    if (tier)
        *stats = tier->stats;
    return tier != NULL;
}

bool reheat_list_tiers(reheat_tier_visitor *visit, void *opaque, reheat_error *error)
{
    rh_layout layout;
    rh_describe_layout(&layout);
    rh_host host = rh_make_host_table(&layout);
    return rh_list_tiers(&host, visit, opaque, error);
}
