#include "tiers/optimizing/passes/replace.h"

rh_ref rh_resolve_replacement(rh_ref *replacements, rh_ref ref)
{
    rh_ref end = ref;
    while (replacements[end])
        end = replacements[end];
    /* Shortening the chain keeps repeated lookups cheap. */
    while (ref != end) {
        rh_ref next = replacements[ref];
        replacements[ref] = end;
        ref = next;
    }
    return end;
}

static void redirect(rh_ref *replacements, rh_ref *use)
{
    *use = rh_resolve_replacement(replacements, *use);
}

void rh_apply_replacements(rh_graph *graph, rh_ref *replacements)
{
    for (uint32_t i = 0; i < graph->refs.count; i++)
        redirect(replacements, &graph->refs.items[i]);
    for (uint32_t i = 0; i < graph->entries.count; i++)
        redirect(replacements, &graph->entries.items[i].value);
    for (rh_ref ref = 1; ref < graph->nodes.count; ref++) {
        rh_node *node = rh_node_at(graph, ref);
        redirect(replacements, &node->keeper);
        if (replacements[ref] && node->block)
            rh_remove_node(graph, ref);
    }
}

static bool mentions_replaced(const rh_graph *graph, const rh_state *state,
                              const rh_ref *replacements)
{
    for (uint32_t i = 0; i < state->entry_count; i++) {
        if (replacements[graph->entries.items[state->first_entry + i].value])
            return true;
    }
    return false;
}

/* The copy has the same caller. */
static rh_state_id copy_state(rh_graph *graph, rh_state state, const rh_ref *replacements)
{
    if (mentions_replaced(graph, &state, replacements)) {
        uint32_t first = state.first_entry;
        state.first_entry = graph->entries.count;
        for (uint32_t i = 0; i < state.entry_count; i++) {
            rh_state_entry entry = graph->entries.items[first + i];
            entry.value = replacements[entry.value] ? replacements[entry.value] : entry.value;
            RH_APPEND(graph->arena, graph->entries, entry);
        }
    }
    RH_APPEND(graph->arena, graph->states, state);
    return graph->states.count - 1;
}

rh_state_id rh_rewrite_state(rh_graph *graph, rh_state_id id, const rh_ref *replacements)
{
    rh_state_id last_changed = 0;
    for (rh_state_id at = id; at; at = graph->states.items[at].caller) {
        if (mentions_replaced(graph, &graph->states.items[at], replacements))
            last_changed = at;
    }
    if (!last_changed)
        return id;
    rh_state_id first = copy_state(graph, graph->states.items[id], replacements);
    for (rh_state_id copy = first; id != last_changed;) {
        id = graph->states.items[id].caller;
        rh_state_id caller = copy_state(graph, graph->states.items[id], replacements);
        graph->states.items[copy].caller = caller;
        copy = caller;
    }
    return first;
}
