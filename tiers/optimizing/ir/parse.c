/* Reads the text that print.c writes. A `#` starts a comment. Whether the graph makes sense is
 * left to the verifiers, so that their tests can be written as text too. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "support/text.h"
#include "tiers/optimizing/ir/spelling.h"
#include "tiers/optimizing/ir/text.h"

enum {
    /* Gaps are filled, so a mistyped number must not take all memory. */
    MAX_ID = 1 << 22,
};

typedef struct parser {
    rh_graph *graph;
    const char *at;
    const char *fault;
    rh_block_id block;
    RH_VECTOR(bool) is_defined; /* by node */
} parser;

static void fail(parser *p, const char *fault)
{
    if (!p->fault)
        p->fault = fault;
}

static bool is_word_character(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

static void skip_blanks(parser *p)
{
    p->at += strspn(p->at, " \t\r");
    if (*p->at == '#')
        p->at += strcspn(p->at, "\n");
}

static bool has_more(parser *p)
{
    skip_blanks(p);
    return !p->fault && *p->at && *p->at != '\n';
}

static bool accept(parser *p, const char *token)
{
    size_t length = strlen(token);
    skip_blanks(p);
    if (strncmp(p->at, token, length) != 0)
        return false;
    if (is_word_character(token[length - 1]) && is_word_character(p->at[length]))
        return false;
    p->at += length;
    return true;
}

static void require(parser *p, const char *token)
{
    if (!accept(p, token))
        fail(p, "punctuation is missing");
}

static bool accept_name(parser *p, const char *const *names, uint8_t *index)
{
    for (uint8_t i = 0; names[i]; i++) {
        if (accept(p, names[i])) {
            *index = i;
            return true;
        }
    }
    return false;
}

static int64_t read_number(parser *p)
{
    char *end;
    if (!isdigit((unsigned char)p->at[*p->at == '-'])) {
        fail(p, "expected a number");
        return 0;
    }
    int64_t number = (int64_t)strtoull(p->at, &end, 0);
    p->at = end;
    return number;
}

static bool is_at_id(parser *p, char prefix)
{
    return has_more(p) && p->at[0] == prefix && isdigit((unsigned char)p->at[1]);
}

/* Makes room for what it names, which may move the others of its kind. */
static uint32_t read_id(parser *p, char prefix)
{
    rh_graph *graph = p->graph;
    if (!is_at_id(p, prefix)) {
        fail(p, "expected the name of a node, block or state");
        return 0;
    }
    p->at++;
    int64_t id = read_number(p);
    if (id < 1 || id > MAX_ID) {
        fail(p, "the number in a name is out of range");
        return 0;
    }
    while (prefix == 'v' && graph->nodes.count <= id) {
        /* A gap must not pass for a constant, which needs no block. */
        RH_APPEND(graph->arena, graph->nodes, (rh_node){.op = RH_IR_phi});
        RH_APPEND(graph->arena, p->is_defined, false);
    }
    while (prefix == 'b' && graph->blocks.count <= id)
        rh_add_block(graph);
    while (prefix == 's' && graph->states.count <= id)
        RH_APPEND(graph->arena, graph->states, (rh_state){0});
    return (uint32_t)id;
}

static uint8_t read_op(parser *p)
{
    for (int op = 0; op < RH_IR_COUNT; op++) {
        if (accept(p, rh_ops[op].name))
            return (uint8_t)op;
    }
    fail(p, "unknown operation");
    return 0;
}

static uint16_t read_types(parser *p)
{
    uint16_t types = 0;
    do {
        uint8_t type;
        if (accept(p, "any"))
            types |= RH_TYPES_ANY;
        else if (accept_name(p, rh_type_names, &type))
            types |= 1u << type;
        else if (!accept(p, "none"))
            fail(p, "unknown type");
    } while (accept(p, "|"));
    return types;
}

static rh_span read_refs(parser *p)
{
    rh_span span = {p->graph->refs.count, 0};
    while (is_at_id(p, 'v')) {
        rh_ref ref = read_id(p, 'v');
        span.count += rh_add_refs(p->graph, &ref, 1).count;
        accept(p, ",");
    }
    return span;
}

static void read_attribute(parser *p, rh_node *node)
{
    uint8_t bit;
    if (accept_name(p, rh_flag_names, &bit)) {
        node->flags |= 1u << bit;
    } else if (accept(p, "test=")) {
        node->test = read_op(p);
    } else if (accept(p, "imm=")) {
        node->imm = read_number(p);
    } else if (accept(p, "aux=")) {
        node->aux = (int32_t)read_number(p);
    } else if (accept(p, "width=")) {
        node->width = (uint8_t)read_number(p);
    } else if (accept(p, "types=")) {
        node->types = read_types(p);
    } else if (accept(p, "keeper=")) {
        node->keeper = read_id(p, 'v');
    } else if (accept(p, "reason=")) {
        if (!accept_name(p, rh_reason_names, &node->reason))
            fail(p, "unknown reason");
    } else if (accept(p, "state=")) {
        node->state = read_id(p, 's');
    } else if (accept(p, "holds=")) {
        node->owned = read_refs(p);
    } else if (accept(p, "at=")) {
        node->origin_function = (uint16_t)read_number(p);
        require(p, ":");
        node->origin_instruction = (uint32_t)read_number(p);
    } else if (!accept_name(p, rh_ownership_names, &node->ownership)) {
        fail(p, "unknown attribute");
    }
}

static void read_successors(parser *p)
{
    if (!p->block)
        fail(p, "successors outside a block");
    while (has_more(p)) {
        rh_block_id successor = read_id(p, 'b');
        RH_APPEND(p->graph->arena, rh_block_at(p->graph, p->block)->successors, successor);
    }
}

static void read_node(parser *p)
{
    rh_ref ref = read_id(p, 'v');
    require(p, "=");
    rh_node node = {.op = read_op(p)};
    accept_name(p, rh_representation_names, &node.representation);
    node.types = rh_default_types(&node);
    node.inputs = read_refs(p);
    bool has_range = false;
    while (has_more(p)) {
        if (accept(p, "->")) {
            read_successors(p);
        } else if (accept(p, "range=")) {
            has_range = true;
            node.low = (int32_t)read_number(p);
            require(p, "..");
            node.high = (int32_t)read_number(p);
        } else {
            read_attribute(p, &node);
        }
    }
    if (!has_range)
        rh_set_default_range(&node);
    if (p->is_defined.items[ref])
        fail(p, "the node is defined twice");
    if (!p->block && !rh_is_floating(&node))
        fail(p, "the node needs a block");
    if (p->fault)
        return;
    p->is_defined.items[ref] = true;
    *rh_node_at(p->graph, ref) = node;
    if (!rh_is_floating(&node))
        rh_insert_node(p->graph, p->block, 0, ref);
}

static void read_state(parser *p)
{
    rh_graph *graph = p->graph;
    rh_state_id id = read_id(p, 's');
    rh_state state = {.first_entry = graph->entries.count};
    require(p, ":");
    while (has_more(p)) {
        if (accept(p, "caller=")) {
            state.caller = read_id(p, 's');
        } else if (accept(p, "thing=")) {
            state.thing = read_id(p, 'v');
        } else if (accept(p, "descriptor=")) {
            state.descriptor = (const void *)(intptr_t)read_number(p);
        } else if (accept(p, "function=")) {
            state.function = (uint32_t)read_number(p);
        } else if (accept(p, "instruction=")) {
            state.instruction = (uint32_t)read_number(p);
        } else if (accept(p, "flags=")) {
            state.flags = (uint32_t)read_number(p);
        } else if (accept(p, "operands=")) {
            state.operand_count = (uint32_t)read_number(p);
        } else {
            rh_state_entry entry = {.slot = (uint32_t)read_number(p)};
            require(p, "=");
            entry.value = read_id(p, 'v');
            RH_APPEND(graph->arena, graph->entries, entry);
            state.entry_count++;
        }
    }
    for (rh_state_id caller = state.caller; caller; caller = graph->states.items[caller].caller) {
        if (caller == id)
            fail(p, "the state is its own caller");
    }
    if (!p->fault)
        graph->states.items[id] = state;
}

static void read_block(parser *p)
{
    rh_graph *graph = p->graph;
    p->block = read_id(p, 'b');
    require(p, ":");
    if (rh_block_at(graph, p->block)->first)
        fail(p, "the block is defined twice");
    RH_APPEND(graph->arena, graph->order, p->block);
    rh_block_at(graph, p->block)->is_loop_header = accept(p, "loop");
    rh_block_at(graph, p->block)->is_aside = accept(p, "aside");
    rh_block_at(graph, p->block)->is_cold = accept(p, "cold");
    if (accept(p, "<-")) {
        while (is_at_id(p, 'b')) {
            rh_block_id predecessor = read_id(p, 'b');
            rh_block_at(graph, predecessor)->edge_index =
                rh_block_at(graph, p->block)->predecessors.count;
            RH_APPEND(graph->arena, rh_block_at(graph, p->block)->predecessors, predecessor);
        }
    }
    if (accept(p, "->"))
        read_successors(p);
}

static rh_block_id common_dominator(const rh_graph *graph, rh_block_id left, rh_block_id right)
{
    while (left != right && left && right) {
        if (rh_block_at(graph, left)->depth > rh_block_at(graph, right)->depth)
            left = rh_block_at(graph, left)->dominator;
        else
            right = rh_block_at(graph, right)->dominator;
    }
    return left == right ? left : 0;
}

/* One sweep is enough, since a back edge comes from a block that its header dominates. */
static void compute_dominators(rh_graph *graph)
{
    bool *is_done = RH_NEW(graph->arena, bool, graph->blocks.count);
    for (uint32_t i = 0; i < graph->order.count; i++) {
        rh_block_id id = graph->order.items[i];
        rh_block *block = rh_block_at(graph, id);
        if (is_done[id])
            continue;
        for (uint32_t j = 0; j < block->predecessors.count; j++) {
            rh_block_id from = block->predecessors.items[j];
            if (is_done[from])
                block->dominator =
                    block->dominator ? common_dominator(graph, block->dominator, from) : from;
        }
        block->depth = block->dominator ? rh_block_at(graph, block->dominator)->depth + 1 : 0;
        is_done[id] = true;
    }
}

const char *rh_parse_graph(rh_graph *graph, const char *text)
{
    parser p = {.graph = graph, .at = text};
    rh_reset_graph(graph);
    RH_APPEND(graph->arena, p.is_defined, false);
    for (unsigned line = 1; *p.at; line++) {
        if (is_at_id(&p, 'v'))
            read_node(&p);
        else if (is_at_id(&p, 's'))
            read_state(&p);
        else if (is_at_id(&p, 'b'))
            read_block(&p);
        if (has_more(&p))
            fail(&p, "unexpected text");
        if (p.fault) {
            rh_text message = {.arena = graph->arena};
            rh_text_append(&message, "line %u: %s", line, p.fault);
            return message.characters;
        }
        if (*p.at)
            p.at++;
    }
    compute_dominators(graph);
    return NULL;
}
