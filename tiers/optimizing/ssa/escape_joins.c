/* Escape analysis where paths meet. A thing stays virtual if it is alike on all of them, with phis
 * for the parts that differ. So do different things that are alike and meet in one value. */
#include <string.h>

#include "tiers/optimizing/ssa/ssa.h"

typedef struct meeting {
    rh_builder *b;
    rh_path *paths;
    uint32_t path_count;
    uint32_t count;
    int32_t operand_count;
} meeting;

static bool brings_slots(const meeting *m)
{
    return m->operand_count < 0;
}

static void enter(const meeting *m, uint32_t path)
{
    rh_resume(m->b, m->paths[path]);
    if (brings_slots(m))
        m->b->scope->slots = m->paths[path].values;
}

static void leave(const meeting *m, uint32_t path)
{
    rh_ref *values = m->paths[path].values;
    rh_spend(m->b->graph, RH_COST_SLOT * m->count);
    for (uint32_t i = 0; i < m->count; i++) {
        if (values[i])
            values[i] = rh_best(m->b, values[i]);
    }
    m->paths[path].known = m->b->known;
}

static void take_census(const meeting *m, uint32_t path)
{
    enter(m, path);
    if (brings_slots(m))
        rh_take_census(m->b, m->count, 0);
    else
        rh_take_census(m->b, m->b->scope->function->variable_count + (uint32_t)m->operand_count,
                       m->paths[path].values[0]);
}

/* Returns whether it was virtual. */
static bool make_real_on(const meeting *m, uint32_t path, rh_ref value)
{
    rh_builder *b = m->b;
    enter(m, path);
    const rh_thing *thing = rh_thing_of(b, value);
    if (!thing)
        return false;
    /* A backtrace may have had to make it already, during a call that has not been checked for. */
    if (b->needs_validity_check && rh_thing_of(b, b->scope->callee))
        rh_regret_inlining(b, b->scope);
    rh_make_real(b, value);
    leave(m, path);
    return true;
}

static bool differs_virtually(const meeting *m, uint32_t index)
{
    bool differs = false;
    bool has_virtual = false;
    for (uint32_t path = 0; path < m->path_count; path++) {
        differs = differs || m->paths[path].values[index] != m->paths[0].values[index];
        has_virtual = has_virtual || rh_is_virtual(m->b, m->paths[path].values[index]);
    }
    return differs && has_virtual;
}

static const rh_thing *thing_on(const meeting *m, uint32_t path, rh_ref identity)
{
    return rh_find_thing(&m->paths[path].known, identity);
}

static const rh_thing *value_on(const meeting *m, uint32_t path, uint32_t index)
{
    return thing_on(m, path, m->paths[path].values[index]);
}

static bool has_cell(const meeting *m, uint32_t index)
{
    for (uint32_t path = 0; path < m->path_count; path++) {
        if (rh_is_cell(m->b, m->paths[path].values[index]))
            return true;
    }
    return false;
}

static void bundle_if_any_is(const meeting *m, uint32_t index)
{
    bool has_bundle = false;
    for (uint32_t path = 0; path < m->path_count; path++)
        has_bundle =
            has_bundle || (value_on(m, path, index) && value_on(m, path, index)->is_bundle);
    for (uint32_t path = 0; has_bundle && path < m->path_count; path++) {
        enter(m, path);
        rh_bundle_slot(m->b, index);
        leave(m, path);
    }
}

static bool try_unite(const meeting *m, uint32_t index)
{
    const rh_thing *first = value_on(m, 0, index);
    if (!first || !(rh_has_properties(first) || first->kind == RH_VIRTUAL_ARRAY))
        return false;
    for (uint32_t path = 0; path < m->path_count; path++) {
        const rh_thing *thing = value_on(m, path, index);
        if (!thing || !rh_are_alike(first, thing))
            return false;
        take_census(m, path);
        if (rh_uses_of(m->b, thing->identity) != 1)
            return false;
    }
    rh_ref identity = rh_new_identity(m->b, first->kind);
    for (uint32_t path = 0; path < m->path_count; path++) {
        rh_thing thing = *value_on(m, path, index);
        thing.identity = identity;
        enter(m, path);
        rh_put_thing(m->b, &thing);
        m->paths[path].values[index] = identity;
        leave(m, path);
    }
    return true;
}

static bool reconcile_values(const meeting *m)
{
    bool has_changed = false;
    for (uint32_t index = 0; index < m->count; index++) {
        if (!differs_virtually(m, index) || has_cell(m, index))
            continue;
        bundle_if_any_is(m, index);
        if (try_unite(m, index)) {
            has_changed = true;
            continue;
        }
        for (uint32_t path = 0; path < m->path_count; path++)
            has_changed |= make_real_on(m, path, m->paths[path].values[index]);
    }
    return has_changed;
}

/* A variable that is captured on some paths only goes into the frame on all. */
static bool reconcile_cells(const meeting *m)
{
    bool has_changed = false;
    for (uint32_t index = 0; brings_slots(m) && index < m->count; index++) {
        if (!differs_virtually(m, index) || !has_cell(m, index))
            continue;
        for (uint32_t path = 0; path < m->path_count; path++) {
            enter(m, path);
            rh_move_to_frame(m->b, index);
            leave(m, path);
        }
        has_changed = true;
    }
    return has_changed;
}

static bool is_on_all_paths(const meeting *m, rh_ref identity)
{
    for (uint32_t path = 1; path < m->path_count; path++) {
        if (!thing_on(m, path, identity))
            return false;
    }
    return true;
}

static bool part_differs(const meeting *m, rh_ref identity, uint32_t part)
{
    for (uint32_t path = 1; path < m->path_count; path++) {
        if (thing_on(m, path, identity)->parts[part] != thing_on(m, 0, identity)->parts[part])
            return true;
    }
    return false;
}

/* No phi can join a cell in the frame with a closed one, but one can join their holders. */
static bool reconcile_closing(const meeting *m, rh_ref cell)
{
    bool has_changed = false;
    for (uint32_t path = 0; path < m->path_count; path++) {
        enter(m, path);
        rh_make_holders_real(m->b, cell);
        has_changed = has_changed || m->b->known.things != m->paths[path].known.things;
        leave(m, path);
    }
    return has_changed;
}

static bool reconcile_thing(const meeting *m, rh_ref identity)
{
    const rh_thing *first = thing_on(m, 0, identity);
    bool are_alike = true;
    bool has_changed = false;
    for (uint32_t path = 1; path < m->path_count; path++) {
        if (thing_on(m, path, identity)->scope != first->scope)
            return reconcile_closing(m, identity);
        are_alike = are_alike && rh_are_alike(first, thing_on(m, path, identity));
    }
    for (uint32_t path = 0; !are_alike && path < m->path_count; path++)
        has_changed |= make_real_on(m, path, identity);
    for (uint32_t part = 0; are_alike && !has_changed && part < first->count; part++) {
        bool differs = part_differs(m, identity, part);
        for (uint32_t path = 0; differs && path < m->path_count; path++)
            has_changed |= make_real_on(m, path, thing_on(m, path, identity)->parts[part]);
    }
    return has_changed;
}

/* Leaves the first path with only the things that matter. */
static bool reconcile_things(const meeting *m)
{
    take_census(m, 0);
    rh_prune_things(m->b);
    leave(m, 0);
    rh_knowledge known = m->paths[0].known;
    bool has_changed = false;
    for (uint32_t i = 0; i < known.thing_count; i++) {
        if (is_on_all_paths(m, known.things[i]->identity))
            has_changed |= reconcile_thing(m, known.things[i]->identity);
    }
    return has_changed;
}

static void plan_things(const meeting *m, rh_thing_merger *merger)
{
    rh_builder *b = m->b;
    const rh_knowledge *known = &m->paths[0].known;
    for (uint32_t i = 0; i < known->thing_count; i++) {
        rh_ref identity = known->things[i]->identity;
        bool is_common = is_on_all_paths(m, identity);
        for (uint32_t path = 1; is_common && path < m->path_count; path++)
            is_common = thing_on(m, path, identity)->scope == known->things[i]->scope;
        if (!is_common)
            continue;
        rh_thing *merged =
            memcpy(RH_NEW(b->attempt, rh_thing, 1), known->things[i], sizeof(*merged));
        RH_APPEND(b->attempt, merger->things, merged);
        if (merged->real)
            RH_APPEND(b->attempt, merger->targets, &merged->real);
        for (uint32_t part = 0; !merged->real && part < merged->count; part++) {
            if (part_differs(m, identity, part))
                RH_APPEND(b->attempt, merger->targets, &merged->parts[part]);
        }
    }
}

/* The targets lie in the merged things, in their order. */
static void add_values(const meeting *m, const rh_thing_merger *merger, uint32_t path)
{
    rh_ref *values = RH_NEW(m->b->attempt, rh_ref, m->count + merger->targets.count);
    memcpy(values, m->paths[path].values, m->count * sizeof(*values));
    enter(m, path);
    uint32_t next = 0;
    for (uint32_t i = 0; i < merger->things.count; i++) {
        const rh_thing *merged = merger->things.items[i];
        const rh_thing *own = thing_on(m, path, merged->identity);
        if (merged->real)
            values[m->count + next++] = own->real;
        for (uint32_t part = 0; part < merged->count && next < merger->targets.count; part++) {
            if (merger->targets.items[next] == &merged->parts[part])
                values[m->count + next++] = rh_best(m->b, own->parts[part]);
        }
    }
    m->paths[path].values = values;
}

rh_thing_merger rh_merge_things(rh_builder *b, rh_merge_point *join, uint32_t count,
                                int32_t operand_count)
{
    const meeting m = {b, join->items, join->count, count, operand_count};
    const rh_knowledge *first = &join->items[0].known;
    bool agree = true;
    for (uint32_t path = 1; b->virtual_count && path < join->count; path++)
        agree = agree && join->items[path].known.things == first->things;
    for (uint32_t index = 0; b->virtual_count && agree && index < count; index++)
        agree = !differs_virtually(&m, index);
    rh_thing_merger merger = {0};
    if (agree) {
        merger.things.items = (const rh_thing **)first->things;
        merger.things.count = first->thing_count;
        return merger;
    }
    rh_ref *slots = b->scope->slots;
    b->is_mid_instruction = !brings_slots(&m);
    for (bool has_changed = true; has_changed;)
        has_changed = reconcile_values(&m) || reconcile_things(&m) || reconcile_cells(&m);
    b->is_mid_instruction = false;
    plan_things(&m, &merger);
    for (uint32_t path = 0; merger.targets.count && path < join->count; path++)
        add_values(&m, &merger, path);
    b->scope->slots = slots;
    return merger;
}
