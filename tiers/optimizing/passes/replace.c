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
