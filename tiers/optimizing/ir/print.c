/* Writes a graph as text: the floating nodes and states that are used, then the blocks in order.
 *
 *     v1 = constant int imm=1
 *     s1: instruction=4 0=v3
 *     b2: loop <- b1 b2
 *         v3 = phi int v1 v4
 *         v4 = add_checked int v3 v1 reason=overflow state=s1
 *         v5 = jump -> b2 */
#include <inttypes.h>

#include "support/text.h"
#include "tiers/optimizing/ir/spelling.h"
#include "tiers/optimizing/ir/text.h"

static void print_number(rh_text *text, const char *name, int64_t number)
{
    if (number > UINT32_MAX)
        rh_text_append(text, " %s=0x%" PRIx64, name, (uint64_t)number);
    else if (number)
        rh_text_append(text, " %s=%" PRId64, name, number);
}

static void print_types(rh_text *text, unsigned types)
{
    const char *separator = "";
    rh_text_append(text, " types=%s", types ? "" : "none");
    if ((types & RH_TYPES_ANY) == RH_TYPES_ANY) {
        rh_text_append(text, "any");
        types &= ~RH_TYPES_ANY;
        separator = "|";
    }
    for (unsigned type = 0; rh_type_names[type]; type++) {
        if (types >> type & 1) {
            rh_text_append(text, "%s%s", separator, rh_type_names[type]);
            separator = "|";
        }
    }
}

static void print_attributes(rh_text *text, const rh_node *node)
{
    for (unsigned bit = 0; rh_flag_names[bit]; bit++) {
        if (node->flags >> bit & 1)
            rh_text_append(text, " %s", rh_flag_names[bit]);
    }
    if (node->test)
        rh_text_append(text, " test=%s", rh_ops[node->test].name);
    print_number(text, "imm", node->imm);
    print_number(text, "aux", node->aux);
    print_number(text, "width", node->width);
    if (node->types != rh_default_types(node))
        print_types(text, node->types);
    rh_node plain = *node;
    rh_set_default_range(&plain);
    if (node->low != plain.low || node->high != plain.high)
        rh_text_append(text, " range=%d..%d", node->low, node->high);
    if (node->ownership)
        rh_text_append(text, " %s", rh_ownership_names[node->ownership]);
    if (node->keeper)
        rh_text_append(text, " keeper=v%u", node->keeper);
}

static void print_node(rh_text *text, const rh_graph *graph, rh_ref ref)
{
    const rh_node *node = rh_node_at(graph, ref);
    rh_text_append(text, "v%u = %s", ref, rh_ops[node->op].name);
    if (node->representation)
        rh_text_append(text, " %s", rh_representation_names[node->representation]);
    for (uint32_t i = 0; i < node->inputs.count; i++)
        rh_text_append(text, " v%u", rh_inputs(graph, node)[i]);
    print_attributes(text, node);
    if (node->reason)
        rh_text_append(text, " reason=%s", rh_reason_names[node->reason]);
    if (node->state)
        rh_text_append(text, " state=s%u", node->state);
    for (uint32_t i = 0; i < node->owned.count; i++)
        rh_text_append(text, "%sv%u",
                       i ? "," : " holds=", graph->refs.items[node->owned.first + i]);
    if (node->origin_function || node->origin_instruction)
        rh_text_append(text, " at=%u:%u", node->origin_function, node->origin_instruction);
}

static void print_state(rh_text *text, const rh_graph *graph, rh_state_id id)
{
    const rh_state *state = &graph->states.items[id];
    rh_text_append(text, "s%u:", id);
    if (state->caller)
        rh_text_append(text, " caller=s%u", state->caller);
    if (state->thing)
        rh_text_append(text, " thing=v%u", state->thing);
    print_number(text, "descriptor", (intptr_t)state->descriptor);
    print_number(text, "function", state->function);
    print_number(text, "instruction", state->instruction);
    print_number(text, "flags", state->flags);
    print_number(text, "operands", state->operand_count);
    for (uint32_t i = 0; i < state->entry_count; i++) {
        const rh_state_entry *entry = &graph->entries.items[state->first_entry + i];
        rh_text_append(text, " %u=v%u", entry->slot, entry->value);
    }
    rh_text_append(text, "\n");
}

static void print_block(rh_text *text, const rh_graph *graph, rh_block_id id)
{
    const rh_block *block = rh_block_at(graph, id);
    rh_text_append(text, "b%u:%s%s%s", id, block->is_loop_header ? " loop" : "",
                   block->is_aside ? " aside" : "", block->is_cold ? " cold" : "");
    for (uint32_t i = 0; i < block->predecessors.count; i++)
        rh_text_append(text, "%s b%u", i ? "" : " <-", block->predecessors.items[i]);
    RH_EACH_NODE (ref, graph, id) {
        rh_text_append(text, "\n    ");
        print_node(text, graph, ref);
    }
    for (uint32_t i = 0; i < block->successors.count; i++)
        rh_text_append(text, "%s b%u", i ? "" : " ->", block->successors.items[i]);
    rh_text_append(text, "\n");
}

static void mark_used(void *is_used, rh_ref *use)
{
    ((bool *)is_used)[*use] = true;
}

const char *rh_print_graph(const rh_graph *graph)
{
    bool *is_node_used = RH_NEW(graph->arena, bool, graph->nodes.count);
    bool *is_state_used = RH_NEW(graph->arena, bool, graph->states.count);
    for (uint32_t i = 0; i < graph->order.count; i++) {
        RH_EACH_NODE (ref, graph, graph->order.items[i]) {
            const rh_node *node = rh_node_at(graph, ref);
            rh_visit_uses(graph, node, mark_used, is_node_used);
            is_node_used[node->keeper] = true;
            for (rh_state_id id = node->state; id; id = graph->states.items[id].caller)
                is_state_used[id] = true;
        }
    }
    rh_text text = {.arena = graph->arena};
    for (rh_ref ref = 1; ref < graph->nodes.count; ref++) {
        if (is_node_used[ref] && rh_is_floating(rh_node_at(graph, ref))) {
            print_node(&text, graph, ref);
            rh_text_append(&text, "\n");
        }
    }
    for (rh_state_id id = 1; id < graph->states.count; id++) {
        if (is_state_used[id])
            print_state(&text, graph, id);
    }
    for (uint32_t i = 0; i < graph->order.count; i++)
        print_block(&text, graph, graph->order.items[i]);
    return text.length ? text.characters : "";
}
