/* Turns a throw into a jump, when its handler is in the graph: in the same function, or in one that
 * it is inlined into. Other exceptions leave through exits. */
#include <string.h>

#include "tiers/optimizing/builder/builder.h"

static uint32_t handler_in(const rh_scope *scope)
{
    const rh_function *function = scope->function;
    return function->handlers ? function->handlers[scope->instruction - function->instructions]
                              : RH_NO_INSTRUCTION;
}

/* NULL unless nothing but frames lies between here and a handler. */
static rh_scope *find_catcher(const rh_builder *b)
{
    for (rh_scope *scope = b->scope; scope; scope = scope->caller) {
        if ((scope->instruction->flags & RH_INSTRUCTION_IN_ITERATION) ||
            scope->function->realm != b->scope->function->realm)
            return NULL;
        if (handler_in(scope) != RH_NO_INSTRUCTION)
            return scope;
    }
    return NULL;
}

static void check_catchable(rh_builder *b, rh_ref thrown)
{
    /* No virtual thing is an error. */
    rh_ref shown = rh_is_virtual(b, thrown) ? rh_empty(b, RH_TYPE_UNDEFINED) : thrown;
    rh_ref answer =
        rh_call_host(b, RH_HELPER_CATCH, RH_REFS(rh_word(b, b->scope->function->realm), shown));
    rh_check(b, rh_truth(b, answer), RH_REASON_unusual);
}

bool rh_try_catch(rh_builder *b)
{
    rh_scope *thrower = b->scope;
    rh_scope *catcher = find_catcher(b);
    if (!catcher || thrower->instruction->pops != 1 || !rh_may_guess(b) ||
        rh_has_seen(b, RH_SEEN_FAILED))
        return false;
    const rh_function *function = catcher->function;
    const rh_instruction *handler = &function->instructions[handler_in(catcher)];
    if (!handler->executed)
        return false;
    rh_ref thrown = rh_operand_at(b, 0);
    check_catchable(b, thrown);
    for (const rh_scope *scope = thrower; scope != catcher; scope = scope->caller)
        rh_close_cells_of(b, scope);
    b->known.checkpoint = 0;
    b->job->counters[RH_COUNTER_throws_caught]++;

    rh_ref *slots = catcher->slots;
    uint32_t count = function->variable_count + handler->depth;
    catcher->slots = memcpy(RH_NEW(b->attempt, rh_ref, count), slots, count * sizeof(*slots));
    catcher->slots[count - 1] = thrown;
    b->scope = catcher;
    rh_go_to(b, handler_in(catcher));
    b->scope = thrower;
    catcher->slots = slots;
    return true;
}
