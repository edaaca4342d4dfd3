/* Puts a runtime at the disposal of `reheat control`. */
#include "host-shim/runtime/control_listener.h"

bool rh_start_control(const reheat_config *config, reheat_error *error)
{
    rh_layout layout;
    rh_describe_layout(&layout);
    rh_host host = rh_make_host_table(&layout);
    return !config->control_path || rh_listen_for_control(config->control_path, &host, error);
}

static void rh_submit_to_control(rh_jit *jit)
{
    jit->controlled = (rh_controlled){
        .stats = &jit->stats, .tiers = &jit->tiers, .has_order = &jit->rt->jit.has_order};
    rh_put_under_control(&jit->controlled);
}

static bool rh_swap_on_order(void *jit, const char *const *names, size_t count, reheat_error *error)
{
    rh_settle_tiers(jit);
    return rh_swap_tiers(jit, names, count, error);
}

static no_inline void rh_attend_to_order(JSRuntime *rt)
{
    rh_jit *jit = rt->jit.state;
    if (jit && rt->gc_phase == JS_GC_PHASE_NONE && !rt->in_free &&
        rh_has_stack_for(jit, RH_STACK_FOR_CHORES))
        rh_follow_order(&jit->controlled, rh_swap_on_order, jit);
}

static inline void rh_look_for_order(JSRuntime *rt)
{
    if (unlikely(atomic_load_explicit(&rt->jit.has_order, memory_order_relaxed)))
        rh_attend_to_order(rt);
}
