/* Adds nodes, unless an equal one dominates. This one table removes repeated arithmetic, checks
 * and loads, and forwards stores; with a peeled first iteration it also hoists out of loops. */
#include <string.h>

#include "tiers/optimizing/ir/helpers.h"
#include "tiers/optimizing/ssa/ssa.h"

enum {
    MAX_NODES = 200000,
    FIRST_BUCKET_COUNT = 256,
};

static bool dominates_here(const rh_builder *b, rh_block_id block)
{
    uint32_t depth = rh_block_at(b->graph, block)->depth;
    return !block || (depth < b->dominators.count && b->dominators.items[depth] == block);
}

void rh_enter_block(rh_builder *b, rh_block_id block)
{
    b->block = block;
    if (!block)
        return;
    uint32_t depth = rh_block_at(b->graph, block)->depth;
    while (b->dominators.count <= depth)
        RH_APPEND(b->arena, b->dominators, 0);
    b->dominators.count = depth + 1;
    for (; block && !dominates_here(b, block); block = rh_block_at(b->graph, block)->dominator)
        b->dominators.items[rh_block_at(b->graph, block)->depth] = block;
}

rh_ref rh_best(const rh_builder *b, rh_ref ref)
{
    const rh_thing *thing = rh_is_virtual(b, ref) ? rh_find_thing(&b->known, ref) : NULL;
    if (thing && thing->real)
        ref = thing->real;
    while (b->notes.items[ref].better && dominates_here(b, b->notes.items[ref].block))
        ref = b->notes.items[ref].better;
    return ref;
}

void rh_improve(rh_builder *b, rh_ref ref, rh_ref better)
{
    if (ref != better && !rh_is_floating(rh_node_at(b->graph, ref))) {
        b->notes.items[ref].better = better;
        b->notes.items[ref].block = b->block;
    }
}

void rh_reset_nodes(rh_builder *b)
{
    b->notes.count = 0;
    b->numbered.count = 0;
    b->listed_keys.count = 0;
    b->shape_sets.count = 0;
    b->dominators.count = 0;
    RH_APPEND(b->arena, b->notes, (rh_node_notes){0});
    RH_APPEND(b->arena, b->numbered, (rh_numbered){0});
    if (!b->buckets) {
        b->bucket_count = FIRST_BUCKET_COUNT;
        b->buckets = RH_NEW(b->arena, uint32_t, b->bucket_count);
    }
    memset(b->buckets, 0, b->bucket_count * sizeof(*b->buckets));
}

static bool is_load(const rh_node *node)
{
    return node->op == RH_IR_load || node->op == RH_IR_load_typed;
}

static rh_numbered key_of(const rh_builder *b, const rh_node *node, const rh_ref *inputs,
                          uint32_t count)
{
    rh_numbered key = {
        .head = node->op | (uint64_t)node->representation << 8 | (uint64_t)node->test << 12 |
                (uint64_t)node->width << 20 | (uint64_t)node->flags << 24 |
                (uint64_t)(uint32_t)node->aux << 32,
        .imm = node->imm,
        .version = is_load(node) ? b->known.versions[node->aux] : node->types,
    };
    for (uint32_t i = 0; i < count; i++)
        key.inputs[i] = inputs[i];
    return key;
}

static uint32_t *bucket_of(const rh_builder *b, const rh_numbered *key)
{
    const uint64_t mixer = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t hash = (key->head + ((uint64_t)key->version << 12)) * mixer + (uint64_t)key->imm;
    hash = (hash ^ hash >> 32) * mixer +
           (key->inputs[0] | (uint64_t)key->inputs[1] << 20 | (uint64_t)key->inputs[2] << 40);
    return &b->buckets[((hash ^ hash >> 32) * mixer >> 40) & (b->bucket_count - 1)];
}

static rh_ref look_up(const rh_builder *b, const rh_numbered *key)
{
    enum {
        MAX_PROBES = 32, /* many branches that repeat one check must not take quadratic time */
    };
    uint32_t index = *bucket_of(b, key);
    for (int probes = 0; index && probes < MAX_PROBES; probes++) {
        const rh_numbered *entry = &b->numbered.items[index];
        if (!memcmp(entry, key, offsetof(rh_numbered, value)) && dominates_here(b, entry->block))
            return entry->value;
        index = entry->next;
    }
    return 0;
}

static void link_entry(rh_builder *b, uint32_t index)
{
    uint32_t *bucket = bucket_of(b, &b->numbered.items[index]);
    b->numbered.items[index].next = *bucket;
    *bucket = index;
}

/* It hides any earlier entry with the same key. */
static void enter(rh_builder *b, rh_numbered key, rh_ref value, rh_block_id block)
{
    if (b->numbered.count >= b->bucket_count) {
        b->bucket_count *= 4;
        b->buckets = RH_NEW(b->arena, uint32_t, b->bucket_count);
        for (uint32_t i = 1; i < b->numbered.count; i++)
            link_entry(b, i);
    }
    key.value = value;
    key.block = block;
    RH_APPEND(b->arena, b->numbered, key);
    link_entry(b, b->numbered.count - 1);
}

void rh_remember_load(rh_builder *b, rh_node load, const rh_ref *inputs, uint32_t count,
                      rh_ref value)
{
    enter(b, key_of(b, &load, inputs, count), value, b->block);
}

rh_ref rh_recall_load(rh_builder *b, rh_node load, const rh_ref *inputs, uint32_t count)
{
    rh_numbered key = key_of(b, &load, inputs, count);
    return rh_best(b, look_up(b, &key));
}

/* Gives the key for what a bool was found to be, and whether that is its opposite. */
static rh_numbered key_of_outcome(const rh_builder *b, rh_ref condition, bool *is_negated)
{
    *is_negated = rh_info(b, condition).op == RH_IR_not;
    condition = *is_negated ? rh_input(b, condition, 0) : condition;
    return key_of(b, &(rh_node){.op = RH_IR_branch}, &condition, 1);
}

void rh_remember_outcome(rh_builder *b, rh_ref condition, bool outcome)
{
    bool is_negated;
    rh_numbered key = key_of_outcome(b, condition, &is_negated);
    if (!rh_is_constant(b, condition) && rh_is_enabled(b->job, RH_PASS_THREADING))
        enter(b, key, rh_bool(b, outcome != is_negated), b->block);
}

rh_ref rh_recall_outcome(rh_builder *b, rh_ref condition)
{
    bool is_negated;
    rh_numbered key = key_of_outcome(b, condition, &is_negated);
    rh_ref outcome = look_up(b, &key);
    return !outcome ? condition : rh_bool(b, rh_info(b, outcome).imm != is_negated);
}

/* Its entry's value is one more than the index of the set. */
static rh_numbered key_of_shapes(const rh_builder *b, rh_ref shape)
{
    return key_of(b, &(rh_node){.op = RH_IR_switch}, &shape, 1);
}

void rh_remember_shapes(rh_builder *b, rh_ref shape, rh_shape_set set)
{
    if (!b->block || !rh_is_enabled(b->job, RH_PASS_VALUE_NUMBERING))
        return;
    RH_APPEND(b->arena, b->shape_sets, set);
    enter(b, key_of_shapes(b, shape), b->shape_sets.count, b->block);
}

rh_shape_set rh_recall_shapes(const rh_builder *b, rh_ref shape)
{
    rh_numbered key = key_of_shapes(b, shape);
    uint32_t number = look_up(b, &key);
    return number ? b->shape_sets.items[number - 1] : (rh_shape_set){0};
}

/* Calls with the same chain of functions share a number. When those run out, a call counts as its
 * caller. */
static uint8_t number_inlined_call(rh_graph *graph, const rh_scope *scope)
{
    if (!scope->caller)
        return 0;
    rh_inlined_call call = {(uint16_t)scope->function_index,
                            number_inlined_call(graph, scope->caller)};
    for (uint32_t i = 0; i < graph->inlined_calls.count; i++) {
        const rh_inlined_call *known = &graph->inlined_calls.items[i];
        if (known->function == call.function && known->caller == call.caller)
            return (uint8_t)(i + 1);
    }
    if (graph->inlined_calls.count == UINT8_MAX)
        return (uint8_t)call.caller;
    RH_APPEND(graph->arena, graph->inlined_calls, call);
    return (uint8_t)graph->inlined_calls.count;
}

/* A model's feedback is fixed, so its guesses are those of the call that it stands for. */
static void note_origin(const rh_builder *b, rh_node *node)
{
    const rh_scope *scope = b->scope;
    if (b->job->request->flags & RH_REQUEST_SPANS)
        node->inlined_call = number_inlined_call(b->graph, scope);
    while (scope->function->flags & RH_FUNCTION_MODEL)
        scope = scope->caller;
    node->origin_function = (uint16_t)scope->function_index;
    node->origin_instruction = (uint32_t)(scope->instruction - scope->function->instructions);
    if (node->reason == RH_REASON_bounds && !(scope->instruction->seen & RH_SEEN_FAILED))
        node->flags |= RH_NODE_TRUSTED;
}

static uint32_t count_entries(const rh_graph *graph, rh_state_id id)
{
    uint32_t count = 0;
    for (; id; id = graph->states.items[id].caller)
        count += graph->states.items[id].entry_count;
    return count;
}

static rh_ref add(rh_builder *b, rh_node node, const rh_ref *inputs, uint32_t count)
{
    assert((b->block || rh_is_floating(&node)) && "nothing is built where control cannot be");
    if (b->graph->nodes.count > MAX_NODES)
        rh_arena_fail(b->arena, "the function is too large to optimize");
    if (rh_has_trait(&node, RH_HAS_STATE)) {
        if (!node.state)
            node.state = rh_checkpoint(b);
        note_origin(b, &node);
        rh_spend(b->graph, RH_COST_ENTRY * count_entries(b->graph, node.state));
    } else {
        node.reason = RH_REASON_none;
    }
    if (node.representation == RH_INT && node.low == node.high && node.op != RH_IR_constant) {
        node.low = INT32_MIN;
        node.high = INT32_MAX;
    }
    rh_spend(b->graph, RH_COST_NODE + RH_COST_LIVE * count);
    rh_ref ref = rh_add_node(b->graph, &node, inputs, count);
    RH_APPEND(b->arena, b->notes, (rh_node_notes){.is_virtual = node.op == RH_IR_virtual});
    if (!rh_is_floating(&node))
        rh_insert_node(b->graph, b->block, 0, ref);
    return ref;
}

/* Under stress, some checks get a neighbour that exits from time to time. */
static void maybe_add_stress(rh_builder *b, const rh_node *node)
{
    if (!(b->request->flags & RH_REQUEST_STRESS_EXITS) || !rh_has_trait(node, RH_HAS_STATE) ||
        node->op == RH_IR_count_down || node->op == RH_IR_exit || node->reason == RH_REASON_none ||
        node->reason == RH_REASON_late_memory)
        return;
    b->random = b->random * 1664525u + 1013904223u;
    if (node->op == RH_IR_poll || b->random >> 31)
        add(b,
            (rh_node){.op = RH_IR_count_down,
                      .reason = RH_REASON_stress,
                      .state = node->state,
                      .imm = b->layout->runtime_stress_countdown,
                      .aux = 1},
            RH_REFS(rh_runtime(b)));
}

/* Whatever is the input of a node has escaped. */
static const rh_ref *real_inputs(rh_builder *b, const rh_ref *inputs, uint32_t count)
{
    rh_ref *real = NULL;
    for (uint32_t i = 0; i < count; i++) {
        if (!rh_is_virtual(b, inputs[i]))
            continue;
        if (!real)
            real = memcpy(RH_NEW(b->attempt, rh_ref, count), inputs, count * sizeof(*inputs));
        real[i] = rh_make_real(b, inputs[i]);
    }
    return real ? real : inputs;
}

rh_ref rh_emit(rh_builder *b, rh_node node, const rh_ref *inputs, uint32_t count)
{
    inputs = real_inputs(b, inputs, count);
    if (node.representation == RH_INT)
        node.types = RH_TYPE_BIT(INT);
    if (node.representation == RH_BOOL)
        node.types = RH_TYPE_BIT(BOOL);
    bool is_numbered = rh_has_trait(&node, RH_IS_NUMBERED) && count <= 3 &&
                       (rh_is_floating(&node) || rh_is_enabled(b->job, RH_PASS_VALUE_NUMBERING));
    rh_numbered key = {0};
    if (is_numbered) {
        key = key_of(b, &node, inputs, count);
        rh_ref known = look_up(b, &key);
        if (known) {
            b->job->counters[RH_COUNTER_checks_removed] += rh_has_trait(&node, RH_HAS_STATE);
            b->job->counters[RH_COUNTER_loads_removed] += is_load(&node);
            return rh_best(b, known);
        }
    }
    maybe_add_stress(b, &node);
    rh_ref ref = add(b, node, inputs, count);
    if (is_numbered)
        enter(b, key, ref, rh_is_floating(&node) ? 0 : b->block);
    return ref;
}

rh_ref rh_call_host(rh_builder *b, rh_helper helper, const rh_ref *arguments, uint32_t count)
{
    enum {
        MOST_ARGUMENTS = 6,
    };
    const rh_helper_info *info = rh_describe_helper(helper);
    assert(info && rh_calls_helper(info->op) && "the helper has a signature");
    assert(count == strlen(info->parameters) && count <= MOST_ARGUMENTS && "the call fits it");
    rh_ref inputs[MOST_ARGUMENTS];
    for (uint32_t i = 0; i < count; i++)
        inputs[i] =
            info->parameters[i] == RH_PARAMETER_VALUE ? rh_boxable(b, arguments[i]) : arguments[i];
    rh_node call = {.op = info->op,
                    .representation = info->representation,
                    .flags = info->flags,
                    .reason = RH_REASON_memory,
                    .types = info->types,
                    .aux = helper,
                    .high = info->high};
    return rh_emit(b, call, inputs, count);
}

/* How many bits a whole double needs, or zero if it is not whole or too large to be exact. */
static int32_t whole_bits(double value)
{
    if (!(value > -0x1p52 && value < 0x1p52) || value != (double)(int64_t)value)
        return 0;
    return 64 - __builtin_clzll((uint64_t)(int64_t)(value < 0 ? -value : value) | 1);
}

/* The types before RH_TYPE_OTHER are those that have a tag of their own. */
RH_ASSERT_CONSECUTIVE(RH_TYPE_INT, RH_TYPE_BOOL, RH_TYPE_NULL, RH_TYPE_UNDEFINED, RH_TYPE_FLOAT,
                      RH_TYPE_UNINITIALIZED, RH_TYPE_OBJECT, RH_TYPE_STRING, RH_TYPE_ROPE,
                      RH_TYPE_SYMBOL, RH_TYPE_OTHER);

rh_ref rh_constant(rh_builder *b, rh_value value)
{
    rh_type type = RH_TYPE_INT;
    while (type < RH_TYPE_OTHER && b->layout->tags[type] != (int32_t)value.tag)
        type++;
    bool is_small = (int32_t)value.tag >= 0 && type != RH_TYPE_FLOAT;
    rh_node node = {.op = RH_IR_constant,
                    .representation = rh_representation_for(1u << type),
                    .types = (uint16_t)(1u << type),
                    .aux = (int32_t)value.tag,
                    .imm = is_small ? value.payload.int32 : (int64_t)value.payload.bits};
    if (is_small)
        node.low = node.high = value.payload.int32;
    if (type == RH_TYPE_FLOAT)
        node.high = whole_bits(value.payload.float64);
    return rh_emit(b, node, NULL, 0);
}

rh_ref rh_int(rh_builder *b, int32_t value)
{
    return rh_constant(b, (rh_value){{.int32 = value}, b->layout->tags[RH_TYPE_INT]});
}

rh_ref rh_bool(rh_builder *b, bool value)
{
    return rh_constant(b, (rh_value){{.int32 = value}, b->layout->tags[RH_TYPE_BOOL]});
}

rh_ref rh_float(rh_builder *b, double value)
{
    return rh_constant(b, (rh_value){{.float64 = value}, b->layout->tags[RH_TYPE_FLOAT]});
}

rh_ref rh_object_constant(rh_builder *b, const void *object)
{
    return rh_constant(b, (rh_value){{.bits = (uintptr_t)object}, b->layout->tags[RH_TYPE_OBJECT]});
}

rh_ref rh_empty(rh_builder *b, rh_type type)
{
    return rh_constant(b, (rh_value){{0}, b->layout->tags[type]});
}

rh_ref rh_word(rh_builder *b, const void *address)
{
    return rh_emit(
        b, (rh_node){.op = RH_IR_constant, .representation = RH_WORD, .imm = (intptr_t)address},
        NULL, 0);
}

rh_ref rh_frame(rh_builder *b)
{
    return rh_emit(b, (rh_node){.op = RH_IR_frame, .representation = RH_WORD}, NULL, 0);
}

rh_ref rh_runtime(rh_builder *b)
{
    return rh_emit(b, (rh_node){.op = RH_IR_runtime, .representation = RH_WORD}, NULL, 0);
}

rh_object *rh_known_object(const rh_builder *b, rh_ref ref)
{
    const rh_node *node = rh_node_at(b->graph, ref);
    bool is_known = node->op == RH_IR_constant && node->types == RH_TYPE_BIT(OBJECT);
    return is_known ? (rh_object *)(intptr_t)node->imm : NULL;
}
