/* The host's side of deopt/: makes the things that code left virtual.
 *
 * Error.prepareStackTrace hands the callees of all frames to script. If it is first set while one
 * of those is virtual, that frame's things are made at once, and stashed for the exit that follows.
 */
#include "deopt/deopt.h"

typedef struct rh_stashed {
    uint32_t identity;
    JSValue value;
} rh_stashed;

typedef struct rh_stash {
    struct rh_stash *next;
    const JSValue *slots;
    bool is_complete;
    uint32_t count;
    rh_stashed things[];
} rh_stash;

typedef struct rh_materializer {
    JSRuntime *rt;
    JSValue *slots;
    rh_stash *stash;
} rh_materializer;

static rh_stash **rh_find_stash(JSRuntime *rt, const JSValue *slots)
{
    rh_stash **link = &rt->jit.stashes;
    while (*link && (*link)->slots != slots)
        link = &(*link)->next;
    return link;
}

static const rh_stashed *rh_find_stashed(const rh_stash *stash, uint32_t identity)
{
    for (uint32_t i = 0; stash && i < stash->count; i++) {
        if (stash->things[i].identity == identity)
            return &stash->things[i];
    }
    return NULL;
}

static void rh_deopt_retain(void *context, rh_value value)
{
    (void)context;
    js_dup(rh_to_engine(value));
}

static void rh_deopt_release(void *context, rh_value value)
{
    rh_release(((rh_materializer *)context)->rt, rh_to_engine(value));
}

static void rh_count_materialized(rh_stats *stats, rh_virtual_kind kind)
{
    if (kind == RH_VIRTUAL_CATCH_CONTEXT || kind == RH_VIRTUAL_REFERENCE)
        kind = RH_VIRTUAL_CONTEXT_EXTENSION;
    if (kind != RH_VIRTUAL_FRAME_CELL)
        stats->materialized[(int)kind < RH_MATERIALIZED_KIND_COUNT ? kind : RH_VIRTUAL_OBJECT]++;
}

/* The interpreter would have made these long ago, where it could have thrown, so no limit applies.
 * Nor may a collection see them half made. */
static void *rh_create_regardless(const rh_materializer *m, const rh_virtual_header *header)
{
    JSRuntime *rt = m->rt;
    size_t limit = rt->malloc_state.malloc_limit;
    size_t threshold = rt->malloc_gc_threshold;
    rt->malloc_state.malloc_limit = 0;
    rt->malloc_gc_threshold = SIZE_MAX;
    void *thing = rh_create(m->slots, header->kind, header->descriptor, header->count);
    while (!thing && rh_draw_on_exit_reserve(rt->jit.state))
        thing = rh_create(m->slots, header->kind, header->descriptor, header->count);
    rt->malloc_state.malloc_limit = limit;
    rt->malloc_gc_threshold = threshold;
    return thing;
}

static bool rh_deopt_create(void *context, const rh_virtual_header *header, rh_value *created)
{
    rh_materializer *m = context;
    const rh_stashed *stashed = rh_find_stashed(m->stash, header->identity);
    if (stashed) {
        *created = rh_from_engine(js_dup(stashed->value));
        return true;
    }
    void *thing = rh_create_regardless(m, header);
    if (!thing)
        return false;
    rh_count_materialized(&m->rt->jit.state->stats, header->kind);
    *created = (rh_value){{.pointer = thing},
                          rh_is_cell_kind(header->kind) ? (int)RH_TAG_CELL : (int)JS_TAG_OBJECT};
    if (m->stash && !m->stash->is_complete)
        m->stash->things[m->stash->count++] =
            (rh_stashed){header->identity, rh_to_engine(*created)};
    return true;
}

static void rh_deopt_initialize(void *context, rh_virtual_kind kind, rh_value created,
                                uint32_t index, rh_value part)
{
    const rh_stash *stash = ((rh_materializer *)context)->stash;
    for (uint32_t i = 0; stash && stash->is_complete && i < stash->count; i++) {
        if (JS_VALUE_GET_PTR(stash->things[i].value) == created.payload.pointer)
            return;
    }
    rh_set_part(kind, created.payload.pointer, index, rh_to_engine(part));
}

static rh_deopt_host rh_make_deopt_host(rh_materializer *m)
{
    return (rh_deopt_host){m,
                           &m->rt->jit.state->layout,
                           rh_deopt_retain,
                           rh_deopt_release,
                           rh_deopt_create,
                           rh_deopt_initialize};
}

/* NULL if there is no memory. */
static const rh_stash *rh_stash_frame(JSRuntime *rt, JSValue *slots, const uint8_t *record,
                                      const uint64_t *stack)
{
    rh_materializer m = {rt, slots, *rh_find_stash(rt, slots)};
    if (m.stash)
        return m.stash;
    uint32_t count = rh_count_record(record).virtuals;
    m.stash = rh_allocate_past_limit(rt->jit.state, sizeof(rh_stash) + count * sizeof(rh_stashed));
    rh_deopt_host host = rh_make_deopt_host(&m);
    if (!m.stash || !rh_materialize(record, &(rh_machine_state){NULL, stack}, &host,
                                    alloca(count * sizeof(rh_value)))) {
        rh_deallocate(rt->jit.state, m.stash);
        return NULL;
    }
    m.stash->next = rt->jit.stashes;
    m.stash->slots = slots;
    m.stash->is_complete = true;
    rt->jit.stashes = m.stash;
    return m.stash;
}

static void rh_discard_stash(JSRuntime *rt, const JSValue *slots)
{
    rh_stash **link = rh_find_stash(rt, slots);
    rh_stash *stash = *link;
    if (!stash)
        return;
    *link = stash->next;
    for (uint32_t i = 0; i < stash->count; i++)
        rh_release(rt, stash->things[i].value);
    rh_deallocate(rt->jit.state, stash);
}
