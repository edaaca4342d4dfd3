/* Context relaxation. A call or a generic form runs in a context: the innermost scope's cells and
 * `with` objects, and beyond those its function's closure. Naming that context makes all of it
 * real.
 *
 * But the node wants only the realm. So it gets the outermost context that has the same one: out
 * through inlined frames, as far as a call that changed realm, and past every block, catch and
 * with. The compiled function's own context is in its frame, and need not be named at all. */
#include "tiers/optimizing/reducers/reducers.h"

static const rh_scope *outermost_of_realm(const rh_scope *scope)
{
    while (scope->caller && scope->caller->function->realm == scope->function->realm)
        scope = scope->caller;
    return scope;
}

/* Returns whether the present function has any. */
static bool visit_inner_contexts(rh_builder *b, bool makes_real)
{
    bool has_any = false;
    for (uint32_t slot = 0; slot < b->scope->function->variable_count; slot++) {
        const rh_thing *thing = rh_thing_of(b, b->scope->slots[slot]);
        if (!thing || !(thing->scope || thing->kind == RH_VIRTUAL_CONTEXT_EXTENSION))
            continue;
        has_any = true;
        if (makes_real)
            rh_make_real(b, thing->identity);
    }
    return has_any;
}

/* A stack trace can do with a virtual closure, unless script asks for it. */
static void reveal_callees(rh_builder *b, bool may_hide)
{
    for (const rh_scope *scope = b->scope; scope->caller; scope = scope->caller) {
        if (rh_thing_of(b, scope->callee) &&
            !(may_hide && b->host->assume_hidden_callees(b->compilation)))
            rh_make_real(b, scope->callee);
    }
}

rh_ref rh_choose_context(rh_builder *b, bool runs_script)
{
    bool relaxes = !runs_script || rh_is_enabled(b->job, RH_PASS_CONTEXT_RELAXATION);
    const rh_scope *chosen = relaxes ? outermost_of_realm(b->scope) : b->scope;
    if (runs_script) {
        bool has_inner = b->known.thing_count && visit_inner_contexts(b, !relaxes);
        reveal_callees(b, relaxes);
        b->job->counters[RH_COUNTER_contexts_relaxed] +=
            relaxes && (has_inner || chosen != b->scope);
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
