/* Says whether the machine stack has room for the JIT's own work.
 *
 * That work starts wherever script happens to be, and the engine's stack limit is all that is known
 * of the thread's stack. Too little room means "not now": the work is tried again later, and no
 * function or pattern is declined for it. */

/* How much stack a job may take, the C library's part included. */
enum {
    RH_STACK_FOR_STATISTICS = 16 * 1024,
    /* Opening tiers, making stubs or a unit, and any compilation that does not optimize. */
    RH_STACK_FOR_CHORES = 40 * 1024,
    RH_STACK_FOR_OPTIMIZING = 72 * 1024,
};

static const char rh_too_little_stack[] = "too little of the stack is left";

/* A stack pointer far below the limit is on another stack than the one that the engine was told of,
 * as when a thread frees a runtime that it did not run. Nothing is known of that stack. */
static bool rh_has_stack_for(const rh_jit *jit, size_t bytes)
{
    uintptr_t pointer = js_get_stack_pointer();
    uintptr_t limit = jit->rt->stack_limit;
    return pointer >= limit + bytes || pointer + RH_STACK_FOR_OPTIMIZING < limit;
}

static bool rh_has_stack_to_compile(const rh_jit *jit, uint32_t role)
{
    return rh_has_stack_for(jit, role == RH_ROLE_OPTIMIZING ? RH_STACK_FOR_OPTIMIZING
                                                            : RH_STACK_FOR_CHORES);
}
