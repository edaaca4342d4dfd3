/* Turns a program into a graph. A loop over one character becomes a run, a lookaround of one
 * character becomes a test, and counted loops are taken apart into simpler nodes.
 *
 * A rewrite only changes where one instruction leads, and leaves those that it skips in place, so
 * it is right whatever else jumps to them. */
#include "tiers/regexp/graph.h"

enum {
    MOST_UNROLLED = 8,
    MOST_COUNTED = 1 << 28, /* so that the length in bytes is a displacement */
    DEEPEST_LOOK = 256,
};

/* Until all nodes exist, an edge with this bit names an instruction. */
#define TO_INSTRUCTION (1u << 30)

/* What is known of an instruction that just moves past one character, perhaps by several ways. */
typedef struct single {
    const rh_set *set; /* NULL for any other instruction */
    uint32_t next;
} single;

typedef struct builder {
    rh_graph *graph;
    const rh_pattern_instruction *program;
    rh_set *sets;
    single *singles;
    uint32_t *starts; /* each instruction's first node */
    RH_VECTOR(uint32_t) open_looks;
} builder;

static uint32_t past_jumps(const builder *b, uint32_t index)
{
    while (b->program[index].opcode == RH_PATTERN_JUMP && b->program[index].target > index)
        index = b->program[index].target;
    return index;
}

/* Trying a second alternative that takes the same character would only fail in the same way. */
static void find_singles(builder *b)
{
    for (uint32_t i = b->graph->request->instruction_count; i-- > 0;) {
        const rh_pattern_instruction *instruction = &b->program[i];
        if (instruction->opcode == RH_PATTERN_CHARACTER)
            b->singles[i] = (single){&b->sets[instruction->set], past_jumps(b, i + 1)};
        if (instruction->opcode != RH_PATTERN_SPLIT || instruction->target <= i)
            continue;
        single left = b->singles[i + 1];
        single right = b->singles[instruction->target];
        if (left.set && right.set && left.next == right.next) {
            rh_set *both = RH_NEW(b->graph->arena, rh_set, 1);
            *both = rh_union(b->graph->arena, left.set, right.set);
            b->singles[i] = (single){both, left.next};
        }
    }
}

/* The new node leads to the one that is added after it. */
static rh_node *add(builder *b, rh_node_kind kind, const rh_set *set)
{
    rh_graph *graph = b->graph;
    uint32_t index = graph->nodes.count;
    RH_APPEND(graph->arena, graph->nodes,
              (rh_node){.kind = kind, .next = index + 1, .other = RH_NO_NODE, .top = RH_NO_NODE});
    rh_node *node = rh_node_at(graph, index);
    if (set) {
        node->set = *set;
        node->pairs = rh_pairs_of(set, graph->subject);
    }
    return node;
}

static rh_node *add_with_slot(builder *b, rh_node_kind kind, uint32_t slot, uint32_t count)
{
    rh_node *node = add(b, kind, NULL);
    node->slot = slot;
    node->count = count;
    return node;
}

static void go_on_at(builder *b, uint32_t instruction)
{
    add(b, RH_NODE_JUMP, NULL)->next = TO_INSTRUCTION | instruction;
}

static bool try_run(builder *b, const rh_set *set, uint32_t least, uint32_t most, bool is_greedy)
{
    bool is_unrolled = least <= MOST_UNROLLED;
    bool has_bound = most != RH_UNBOUNDED && most != least;
    bool can_count = rh_pairs_of(set, b->graph->subject) == RH_NO_PAIRS;
    if (!rh_is_enabled(b->graph, RH_PASS_RUNS) || least > MOST_COUNTED ||
        (has_bound && (most > MOST_COUNTED || !is_greedy)) ||
        (!can_count && (has_bound || !is_unrolled)))
        return false;
    for (uint32_t i = 0; is_unrolled && i < least; i++)
        add(b, RH_NODE_CHARACTER, set);
    if (!is_unrolled)
        add(b, RH_NODE_REPEAT, set)->count = least;
    if (most != least)
        add(b, is_greedy ? RH_NODE_RUN : RH_NODE_LAZY_RUN, set)->count =
            has_bound ? most - least : RH_UNBOUNDED;
    return true;
}

/* For `x{n,m}`. If `skip` is given, it is the split before `x{0,m}`. */
static bool try_counted_run(builder *b, uint32_t index, const rh_pattern_instruction *skip)
{
    const rh_pattern_instruction *start = &b->program[index];
    if (start->opcode != RH_PATTERN_SET_COUNTER || !b->singles[index + 1].set)
        return false;
    single body = b->singles[index + 1];
    const rh_pattern_instruction *loop = &b->program[body.next];
    if (loop->opcode != RH_PATTERN_LOOP || loop->target != index + 1 || loop->slot != start->slot ||
        (loop->flags & RH_PATTERN_MUST_ADVANCE))
        return false;
    bool is_greedy = loop->flags & RH_PATTERN_PREFERS_TARGET;
    uint32_t least = start->count > loop->count ? start->count - loop->count : 1;
    if (skip && (least != 1 || skip->target != body.next + 1 ||
                 is_greedy != !(skip->flags & RH_PATTERN_PREFERS_TARGET)))
        return false;
    uint32_t most = start->count == INT32_MAX ? RH_UNBOUNDED : start->count;
    if (!try_run(b, body.set, skip ? 0 : least, most, is_greedy))
        return false;
    go_on_at(b, body.next + 1);
    return true;
}

/* For a split one of whose ways takes a character and comes back, as in `x*` and `x+`. */
static bool try_open_run(builder *b, uint32_t index, uint32_t body, uint32_t exit, bool is_greedy)
{
    /* A loop whose body has alternatives may also check that each round advances, as this does. */
    bool is_checked = b->program[body].opcode == RH_PATTERN_SAVE &&
                      b->program[body].slot >= 2 * b->graph->request->group_count;
    single step = b->singles[body + is_checked];
    if (!step.set)
        return false;
    const rh_pattern_instruction *last = &b->program[step.next];
    if (is_checked &&
        (last->opcode != RH_PATTERN_CHECK_ADVANCE || last->slot != b->program[body].slot))
        return false;
    last += is_checked;
    bool comes_back =
        last == &b->program[index] || (last->opcode == RH_PATTERN_JUMP && last->target == index);
    if (!comes_back || !try_run(b, step.set, 0, RH_UNBOUNDED, is_greedy))
        return false;
    go_on_at(b, exit);
    return true;
}

static void add_split(builder *b, uint32_t index)
{
    const rh_pattern_instruction *instruction = &b->program[index];
    bool prefers_target = instruction->flags & RH_PATTERN_PREFERS_TARGET;
    rh_node *node = add(b, RH_NODE_SPLIT, NULL);
    node->next = TO_INSTRUCTION | (prefers_target ? instruction->target : index + 1);
    node->other = TO_INSTRUCTION | (prefers_target ? index + 1 : instruction->target);
}

static void add_split_or_run(builder *b, uint32_t index)
{
    const rh_pattern_instruction *split = &b->program[index];
    bool prefers_target = split->flags & RH_PATTERN_PREFERS_TARGET;
    if (!try_open_run(b, index, index + 1, split->target, !prefers_target) &&
        !try_open_run(b, index, split->target, index + 1, prefers_target) &&
        !try_counted_run(b, index + 1, split))
        add_split(b, index);
}

static void add_loop(builder *b, uint32_t index)
{
    const rh_pattern_instruction *loop = &b->program[index];
    add_with_slot(b, RH_NODE_DECREMENT, loop->slot, 0);
    add_with_slot(b, RH_NODE_IF_ABOVE, loop->slot, loop->count)->other =
        TO_INSTRUCTION | loop->target;
    if (loop->count == 0)
        return;
    if (loop->flags & RH_PATTERN_MUST_ADVANCE) {
        rh_node *at_least = add_with_slot(b, RH_NODE_IF_ABOVE, loop->slot, loop->count - 1);
        at_least->other = at_least->next + 1;
        add_with_slot(b, RH_NODE_CHECK_ADVANCE, loop->slot + 1, 0);
    }
    rh_node *has_more = add_with_slot(b, RH_NODE_IF_ABOVE, loop->slot, 0);
    has_more->other = has_more->next;
    has_more->next = TO_INSTRUCTION | (index + 1);
    add_split(b, index);
}

/* For `(?!x)` and `(?<!x)`. The body of the second steps back, takes the character, and steps back.
 */
static bool try_single_look(builder *b, uint32_t index)
{
    uint32_t target = b->program[index].target;
    bool is_behind = b->program[index + 1].opcode == RH_PATTERN_STEP_BACK;
    single body = b->singles[index + 1 + is_behind];
    if (!body.set || body.next + is_behind + 1 != target ||
        (is_behind && b->program[body.next].opcode != RH_PATTERN_STEP_BACK) ||
        rh_pairs_of(body.set, b->graph->subject) == RH_SOME_PAIRS)
        return false;
    add(b, is_behind ? RH_NODE_NOT_AFTER : RH_NODE_NOT_BEFORE, body.set)->next =
        TO_INSTRUCTION | target;
    return true;
}

static void open_look(builder *b, uint32_t index)
{
    rh_graph *graph = b->graph;
    uint32_t depth = b->open_looks.count;
    if (depth == DEEPEST_LOOK)
        rh_arena_fail(graph->arena, "lookarounds are nested too deeply");
    RH_APPEND(graph->arena, b->open_looks, graph->nodes.count);
    if (b->program[index].opcode == RH_PATTERN_LOOK)
        add_with_slot(b, RH_NODE_LOOK, depth, 0);
    else if (!try_single_look(b, index))
        add_with_slot(b, RH_NODE_NEGATIVE_LOOK, depth, 0)->other =
            TO_INSTRUCTION | b->program[index].target;
    if (depth >= graph->look_depth)
        graph->look_depth = depth + 1;
}

static void close_look(builder *b)
{
    if (!b->open_looks.count)
        rh_arena_fail(b->graph->arena, "a lookaround ends that never began");
    uint32_t opener = b->open_looks.items[--b->open_looks.count];
    rh_node *end = add_with_slot(b, RH_NODE_LOOK_END, b->open_looks.count, 0);
    rh_node *start = rh_node_at(b->graph, opener);
    end->partner = opener;
    start->partner = b->graph->nodes.count - 1;
    if (start->kind != RH_NODE_LOOK)
        end->next = RH_NO_NODE;
}

static void add_instruction(builder *b, uint32_t index)
{
    static const rh_node_kind kinds[] = {
        [RH_PATTERN_NOT_BEFORE] = RH_NODE_NOT_BEFORE,
        [RH_PATTERN_NOT_AFTER] = RH_NODE_NOT_AFTER,
        [RH_PATTERN_BOUNDARY] = RH_NODE_BOUNDARY,
        [RH_PATTERN_NO_BOUNDARY] = RH_NODE_NO_BOUNDARY,
        [RH_PATTERN_STEP_BACK] = RH_NODE_STEP_BACK,
        [RH_PATTERN_SAVE] = RH_NODE_SAVE,
        [RH_PATTERN_CLEAR] = RH_NODE_CLEAR,
        [RH_PATTERN_CHECK_ADVANCE] = RH_NODE_CHECK_ADVANCE,
    };
    const rh_pattern_instruction *instruction = &b->program[index];
    if (b->singles[index].set) {
        add(b, RH_NODE_CHARACTER, b->singles[index].set)->next =
            TO_INSTRUCTION | b->singles[index].next;
        return;
    }
    switch (instruction->opcode) {
    case RH_PATTERN_MATCH:
        add(b, RH_NODE_MATCH, NULL)->next = RH_NO_NODE;
        break;
    case RH_PATTERN_NOT_BEFORE:
    case RH_PATTERN_NOT_AFTER:
    case RH_PATTERN_BOUNDARY:
    case RH_PATTERN_NO_BOUNDARY:
        add(b, kinds[instruction->opcode], &b->sets[instruction->set]);
        break;
    case RH_PATTERN_STEP_BACK:
    case RH_PATTERN_SAVE:
    case RH_PATTERN_CLEAR:
    case RH_PATTERN_CHECK_ADVANCE:
        add_with_slot(b, kinds[instruction->opcode], instruction->slot, instruction->count);
        break;
    case RH_PATTERN_JUMP:
        go_on_at(b, instruction->target);
        break;
    case RH_PATTERN_SPLIT:
        add_split_or_run(b, index);
        break;
    case RH_PATTERN_SET_COUNTER:
        if (!try_counted_run(b, index, NULL))
            add_with_slot(b, RH_NODE_SET_COUNTER, instruction->slot, instruction->count);
        break;
    case RH_PATTERN_LOOP:
        add_loop(b, index);
        break;
    case RH_PATTERN_LOOK:
    case RH_PATTERN_NEGATIVE_LOOK:
        open_look(b, index);
        break;
    case RH_PATTERN_LOOK_END:
        close_look(b);
        break;
    case RH_PATTERN_BACK_REFERENCE: {
        rh_node *node = add_with_slot(b, RH_NODE_BACK_REFERENCE, instruction->slot, 0);
        node->flags = instruction->flags;
        node->other = TO_INSTRUCTION | instruction->target;
        break;
    }
    default:
        rh_arena_fail(b->graph->arena, "the pattern has an unknown instruction");
    }
}

static uint32_t resolve(const builder *b, uint32_t edge)
{
    for (uint32_t jumps = 0; edge != RH_NO_NODE; jumps++) {
        if (jumps > b->graph->nodes.count)
            rh_arena_fail(b->graph->arena, "the pattern is an endless loop");
        if (edge & TO_INSTRUCTION)
            edge = b->starts[edge ^ TO_INSTRUCTION];
        if (rh_node_at(b->graph, edge)->kind != RH_NODE_JUMP)
            break;
        edge = rh_node_at(b->graph, edge)->next;
    }
    return edge;
}

static void link_reachable_nodes(builder *b)
{
    rh_graph *graph = b->graph;
    uint32_t *pending = RH_NEW(graph->arena, uint32_t, graph->nodes.count);
    uint32_t count = 0;
    graph->entry = resolve(b, 0);
    rh_node_at(graph, graph->entry)->predecessors = 1;
    pending[count++] = graph->entry;
    while (count) {
        uint32_t index = pending[--count];
        rh_node *node = rh_node_at(graph, index);
        uint32_t *edges[] = {&node->next, &node->other};
        for (size_t i = 0; i < RH_COUNT_OF(edges); i++) {
            uint32_t to = *edges[i] = resolve(b, *edges[i]);
            if (to == RH_NO_NODE)
                continue;
            rh_node_at(graph, to)->is_loop_head |= to <= index;
            if (rh_node_at(graph, to)->predecessors++ == 0)
                pending[count++] = to;
        }
    }
}

static bool is_inner_split(const rh_graph *graph, uint32_t outer)
{
    uint32_t index = rh_node_at(graph, outer)->next;
    const rh_node *node = rh_node_at(graph, index);
    return index > outer && node->kind == RH_NODE_SPLIT && node->predecessors == 1;
}

/* The program has `a|b|c` as `(a|b)|c`, which makes all its choices before it tries `a`. As
 * `a|(b|c)`, each is made when it is due, and most are decided by the next character. */
static void nest_alternatives_to_the_right(rh_graph *graph, uint32_t first)
{
    RH_VECTOR(uint32_t) splits = {0};
    RH_VECTOR(uint32_t) ways = {0}; /* from the last to the first */
    for (uint32_t index = first;; index = rh_node_at(graph, index)->next) {
        RH_APPEND(graph->arena, splits, index);
        RH_APPEND(graph->arena, ways, rh_node_at(graph, index)->other);
        if (!is_inner_split(graph, index))
            break;
    }
    uint32_t last = splits.items[splits.count - 1];
    RH_APPEND(graph->arena, ways, rh_node_at(graph, last)->next);
    for (uint32_t i = 0; i < ways.count; i++) {
        if (ways.items[i] > first && ways.items[i] <= last)
            return;
    }
    for (uint32_t i = 0; i < splits.count; i++) {
        rh_node *split = rh_node_at(graph, splits.items[i]);
        split->next = ways.items[splits.count - i];
        split->other = i + 1 < splits.count ? splits.items[i + 1] : ways.items[0];
    }
}

void rh_build_graph(rh_graph *graph)
{
    const rh_pattern_request *request = graph->request;
    builder b = {.graph = graph,
                 .program = request->instructions,
                 .sets = RH_NEW(graph->arena, rh_set, request->set_count),
                 .singles = RH_NEW(graph->arena, single, request->instruction_count),
                 .starts = RH_NEW(graph->arena, uint32_t, request->instruction_count)};
    /* Nodes are large, and what a vector outgrows stays in the arena. */
    graph->nodes.capacity = request->instruction_count + request->instruction_count / 2;
    graph->nodes.items = RH_NEW(graph->arena, rh_node, graph->nodes.capacity);
    for (uint32_t i = 0; i < request->set_count; i++)
        b.sets[i] = rh_import_set(graph->arena, &request->sets[i]);
    find_singles(&b);
    for (uint32_t i = 0; i < request->instruction_count; i++) {
        b.starts[i] = graph->nodes.count;
        add_instruction(&b, i);
    }
    link_reachable_nodes(&b);
    for (uint32_t i = 0; i < graph->nodes.count; i++) {
        const rh_node *node = rh_node_at(graph, i);
        if (node->predecessors && node->kind == RH_NODE_SPLIT && is_inner_split(graph, i))
            nest_alternatives_to_the_right(graph, i);
    }
}
