/* Sets memory aside for exits.
 *
 * An exit makes the objects that optimized code left out. The interpreter would have made them
 * earlier, where script could catch the failure, but an exit that fails can only end the script. So
 * code with exits is only installed while there is a reserve, which an exit gives back to the
 * allocator when that has run dry. The reserve is never written to, so it takes only addresses. */

/* Returns whether the reserve is whole. */
static bool rh_fill_exit_reserve(rh_jit *jit)
{
    JSRuntime *rt = jit->rt;
    for (size_t i = 0; i < countof(jit->exit_reserve); i++) {
        if (jit->exit_reserve[i])
            continue;
        if (rh_memory_left(jit) < RH_EXIT_RESERVE_BLOCK_SIZE)
            return false;
        RH_KEEP_ERRNO;
        jit->exit_reserve[i] =
            rt->mf.js_malloc(rt->malloc_state.opaque, RH_EXIT_RESERVE_BLOCK_SIZE);
        if (!jit->exit_reserve[i])
            return false;
        jit->allocated_bytes += RH_EXIT_RESERVE_BLOCK_SIZE;
    }
    return true;
}

/* Frees one block. Returns false if none was left. */
static bool rh_draw_on_exit_reserve(rh_jit *jit)
{
    for (size_t i = countof(jit->exit_reserve); i-- > 0;) {
        if (!jit->exit_reserve[i])
            continue;
        jit->rt->mf.js_free(jit->rt->malloc_state.opaque, jit->exit_reserve[i]);
        jit->exit_reserve[i] = NULL;
        jit->allocated_bytes -= RH_EXIT_RESERVE_BLOCK_SIZE;
        return true;
    }
    return false;
}
