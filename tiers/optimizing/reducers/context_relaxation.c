/* Context relaxation. A call or a generic form runs in a context, from which the host takes the
 * realm for new objects and errors. In this engine that context is a closure: blocks, `catch` and
 * `with` add nothing to it.
 *
 * In an inlined function it would be that function's closure, which would then have to be real, and
 * be stored in the frame around each such node. But any closure of the same realm will do. So the
 * node gets the outermost one: out through inlined frames, as far as a call that changed realm. The
 * compiled function's own closure is in its frame already, and need not be named at all. */
#include "tiers/optimizing/reducers/reducers.h"

static const rh_scope *outermost_of_realm(const rh_scope *scope)
{
    while (scope->caller && scope->caller->function->realm == scope->function->realm)
        scope = scope->caller;
    return scope;
}

/* A stack trace can do with a virtual closure, unless script asks for it. */
static void reveal_callees(rh_builder *b)
{
    for (const rh_scope *scope = b->scope; scope->caller; scope = scope->caller) {
        if (rh_thing_of(b, scope->callee) && !b->host->assume_hidden_callees(b->compilation))
            rh_make_real(b, scope->callee);
    }
}

rh_ref rh_choose_context(rh_builder *b, bool runs_script)
{
    bool relaxes = !runs_script || rh_is_enabled(b->job, RH_PASS_CONTEXT_RELAXATION);
    const rh_scope *chosen = relaxes ? outermost_of_realm(b->scope) : b->scope;
    if (runs_script) {
        reveal_callees(b);
        b->job->counters[RH_COUNTER_contexts_relaxed] += chosen != b->scope;
    }
    return chosen->caller ? rh_make_real(b, chosen->callee) : 0;
}

static void set_has_context(rh_builder *b, bool has_context)
{
    rh_store_int(b, RH_8, rh_frame(b), b->layout->frame_has_context, RH_MEMORY_CONSTANT,
                 rh_int(b, has_context));
}

void rh_enter_context(rh_builder *b, rh_ref context)
{
    if (!context)
        return;
    rh_store_int(b, RH_64, rh_frame(b), b->layout->frame_context, RH_MEMORY_CONSTANT, context);
    set_has_context(b, true);
}

void rh_leave_context(rh_builder *b, rh_ref context)
{
    if (context)
        set_has_context(b, false);
}
