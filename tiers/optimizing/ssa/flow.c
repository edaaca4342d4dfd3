#include "tiers/optimizing/ssa/flow.h"

#include <string.h>

#include "reheat/feedback.h"

typedef RH_VECTOR(uint32_t) index_list;

/* A region before it has its final number. */
typedef struct draft {
    uint32_t first;
    uint32_t end;
    index_list successors;
    index_list predecessors;
    uint32_t successors_visited;
    uint32_t rank; /* in reverse postorder, from one; zero while it is not reached */
    uint32_t loop;
    bool is_header;
    index_list members; /* of its loop, but not of loops inside that */
    uint32_t number;
} draft;

typedef struct analysis {
    rh_arena *arena;
    rh_region_map *flow;
    RH_VECTOR(draft) drafts;
    index_list gosubs;
    index_list ranked;
    index_list outermost;
} analysis;

static void find_regions(analysis *a)
{
    const rh_function *function = a->flow->function;
    for (uint32_t i = 0; i < function->instruction_count; i++) {
        const rh_instruction *instruction = &function->instructions[i];
        if (!(instruction->flags & RH_INSTRUCTION_REACHABLE))
            continue;
        if (!a->drafts.count || (instruction->flags & RH_INSTRUCTION_STARTS_BLOCK)) {
            a->flow->region_of[i] = a->drafts.count;
            RH_APPEND(a->arena, a->drafts, (draft){.first = i, .loop = RH_NO_REGION});
        }
        a->drafts.items[a->drafts.count - 1].end = i + 1;
        if (instruction->opcode == RH_OP_GOSUB)
            RH_APPEND(a->arena, a->gosubs, i);
    }
}

static void link_gosubs(analysis *a)
{
    rh_region_map *flow = a->flow;
    uint32_t count = flow->function->instruction_count;
    flow->first_gosub = memset(RH_NEW(a->arena, uint32_t, count), 0xff, count * sizeof(uint32_t));
    flow->next_gosub = RH_NEW(a->arena, uint32_t, count);
    for (uint32_t i = a->gosubs.count; i-- > 0;) {
        uint32_t gosub = a->gosubs.items[i];
        uint32_t *first = &flow->first_gosub[flow->function->instructions[gosub].a];
        flow->next_gosub[gosub] = *first;
        *first = gosub;
    }
}

static void connect(analysis *a, uint32_t from, uint32_t instruction)
{
    uint32_t to = a->flow->region_of[instruction];
    RH_APPEND(a->arena, a->drafts.items[from].successors, to);
    RH_APPEND(a->arena, a->drafts.items[to].predecessors, from);
}

/* The later successor comes first, which keeps the regions in the order of the source. */
static void connect_successors(analysis *a, uint32_t id)
{
    const rh_instruction *instructions = a->flow->function->instructions;
    uint32_t end = a->drafts.items[id].end;
    const rh_instruction *last = &instructions[end - 1];
    if (last->opcode >= RH_OP_JUMP && last->opcode <= RH_OP_GOSUB)
        connect(a, id, (uint32_t)last->a);
    if (last->opcode == RH_OP_RETSUB) {
        for (uint32_t i = rh_first_gosub(a->flow, last); i != RH_NO_INSTRUCTION;
             i = rh_next_gosub(a->flow, i))
            connect(a, id, i + 1);
    }
    const uint32_t *handlers = a->flow->function->handlers;
    if (last->opcode == RH_OP_THROW && handlers && handlers[end - 1] != RH_NO_INSTRUCTION)
        connect(a, id, handlers[end - 1]);
    bool stops = last->opcode == RH_OP_JUMP ||
                 (last->opcode >= RH_OP_GOSUB && last->opcode <= RH_OP_THROW) ||
                 (last->opcode == RH_OP_SUSPEND && !last->b);
    if (!stops)
        connect(a, id, end);
}

static void rank_regions(analysis *a)
{
    index_list path = {0};
    index_list postorder = {0};
    RH_APPEND(a->arena, path, 0);
    a->drafts.items[0].rank = 1;
    while (path.count) {
        draft *top = &a->drafts.items[path.items[path.count - 1]];
        if (top->successors_visited == top->successors.count) {
            RH_APPEND(a->arena, postorder, path.items[--path.count]);
            continue;
        }
        uint32_t next = top->successors.items[top->successors_visited++];
        if (!a->drafts.items[next].rank) {
            a->drafts.items[next].rank = 1;
            RH_APPEND(a->arena, path, next);
        }
    }
    while (postorder.count) {
        RH_APPEND(a->arena, a->ranked, postorder.items[--postorder.count]);
        a->drafts.items[a->ranked.items[a->ranked.count - 1]].rank = a->ranked.count;
    }
}

static void push_later_predecessors(analysis *a, uint32_t id, uint32_t rank, index_list *pending)
{
    const index_list *predecessors = &a->drafts.items[id].predecessors;
    for (uint32_t i = 0; i < predecessors->count; i++) {
        if (a->drafts.items[predecessors->items[i]].rank >= rank)
            RH_APPEND(a->arena, *pending, predecessors->items[i]);
    }
}

/* Inner loops first: each then stands for all that is in it. */
static void find_loops(analysis *a)
{
    draft *drafts = a->drafts.items;
    index_list pending = {0};
    for (uint32_t rank = a->ranked.count; rank > 0; rank--) {
        uint32_t header = a->ranked.items[rank - 1];
        push_later_predecessors(a, header, rank, &pending);
        drafts[header].is_header = pending.count > 0;
        while (pending.count) {
            uint32_t id = pending.items[--pending.count];
            while (drafts[id].loop != RH_NO_REGION)
                id = drafts[id].loop;
            if (id == header)
                continue;
            drafts[id].loop = header;
            push_later_predecessors(a, id, rank, &pending);
        }
    }
    for (uint32_t i = 0; i < a->ranked.count; i++) {
        uint32_t loop = drafts[a->ranked.items[i]].loop;
        index_list *members = loop == RH_NO_REGION ? &a->outermost : &drafts[loop].members;
        RH_APPEND(a->arena, *members, a->ranked.items[i]);
    }
}

/* Adds the variables that an instruction may read or change through a cell. */
static void add_captured(const rh_function *function, const rh_instruction *instruction,
                         rh_bits *set)
{
    if (instruction->opcode == RH_OP_SLOT_REFERENCE)
        rh_bits_add(set, (uint32_t)instruction->a);
    if (instruction->opcode == RH_OP_NEW_CLOSURE) {
        const rh_closure_plan *plan = rh_instruction_data(instruction);
        for (uint32_t i = 0; i < plan->capture_count; i++) {
            if (plan->captures[i] >= 0)
                rh_bits_add(set, (uint32_t)plan->captures[i]);
        }
    }
    if (!(instruction->flags & RH_INSTRUCTION_USES_SLOTS))
        return;
    for (uint32_t slot = 0; slot < function->variable_count; slot++) {
        if (function->slot_flags[slot] & RH_SLOT_SHARED)
            rh_bits_add(set, slot);
    }
}

static void summarize_loop(analysis *a, rh_region *header, uint32_t number)
{
    rh_region_map *flow = a->flow;
    header->loop_end = flow->region_count - 1;
    header->assigned = RH_NEW(a->arena, rh_bits, flow->words);
    for (uint32_t member = number; member <= header->loop_end; member++) {
        const rh_region *region = &flow->regions[member];
        if (member != number && region->assigned) {
            header->has_inner_loop = true;
            header->loop_size += region->loop_size;
            rh_bits_unite(header->assigned, region->assigned, flow->words);
            member = region->loop_end;
            continue;
        }
        header->loop_size += region->end - region->first;
        for (uint32_t i = region->first; i < region->end; i++) {
            const rh_instruction *instruction = &flow->function->instructions[i];
            add_captured(flow->function, instruction, header->assigned);
            if ((rh_names_variable(instruction) && instruction->opcode != RH_OP_GET_SLOT) ||
                instruction->opcode == RH_OP_CLOSE_SLOT)
                rh_bits_add(header->assigned, (uint32_t)instruction->a);
        }
    }
}

static void number_regions(analysis *a, const index_list *members, uint32_t loop, unsigned nesting)
{
    enum {
        MAX_NESTING = 64,
    };
    rh_region_map *flow = a->flow;
    if (nesting > MAX_NESTING)
        rh_arena_fail(a->arena, "loops are nested too deeply");
    for (uint32_t i = 0; i < members->count; i++) {
        draft *member = &a->drafts.items[members->items[i]];
        member->number = flow->region_count++;
        flow->regions[member->number] =
            (rh_region){.first = member->first,
                        .end = member->end,
                        .loop = loop,
                        .loop_end = RH_NO_REGION,
                        .live_in = RH_NEW(a->arena, rh_bits, flow->words)};
        if (member->is_header) {
            number_regions(a, &member->members, member->number, nesting + 1);
            summarize_loop(a, &flow->regions[member->number], member->number);
        }
    }
}

/* Returns whether more is live at its start than was known. */
static bool trace_variables(analysis *a, const draft *region, rh_bits *live)
{
    rh_region_map *flow = a->flow;
    const uint32_t *handlers = flow->function->handlers;
    memset(live, 0, flow->words * sizeof(*live));
    for (uint32_t i = 0; i < region->successors.count; i++)
        rh_bits_unite(live,
                      flow->regions[a->drafts.items[region->successors.items[i]].number].live_in,
                      flow->words);
    for (uint32_t i = region->end; i-- > region->first;) {
        const rh_instruction *instruction = &flow->function->instructions[i];
        if (rh_names_variable(instruction)) {
            if (rh_bits_has(live, (uint32_t)instruction->a))
                rh_bits_add(flow->live_after, i);
            bool only_writes =
                instruction->opcode == RH_OP_CLEAR_SLOT ||
                (instruction->opcode == RH_OP_PUT_SLOT && instruction->b == RH_CHECK_NOTHING);
            (only_writes ? rh_bits_remove : rh_bits_add)(live, (uint32_t)instruction->a);
        }
        add_captured(flow->function, instruction, live);
        if (handlers && handlers[i] != RH_NO_INSTRUCTION &&
            flow->region_of[handlers[i]] != RH_NO_REGION)
            rh_bits_unite(live, flow->regions[flow->region_of[handlers[i]]].live_in, flow->words);
    }
    return rh_bits_unite(flow->regions[region->number].live_in, live, flow->words);
}

rh_region_map *rh_map_regions(rh_arena *arena, const rh_function *function)
{
    enum {
        MAX_SET_WORDS = 1 << 20,
    };
    rh_region_map *flow = RH_NEW(arena, rh_region_map, 1);
    analysis a = {.arena = arena, .flow = flow};
    flow->function = function;
    flow->words = rh_bits_words(function->variable_count);
    flow->region_of = RH_NEW(arena, uint32_t, function->instruction_count);
    flow->live_after = RH_NEW(arena, rh_bits, rh_bits_words(function->instruction_count));
    find_regions(&a);
    if (!a.drafts.count || (uint64_t)a.drafts.count * flow->words > MAX_SET_WORDS)
        rh_arena_fail(arena, "the function is too large to optimize");
    if (a.gosubs.count)
        link_gosubs(&a);
    for (uint32_t i = 0; i < a.drafts.count; i++)
        connect_successors(&a, i);
    rank_regions(&a);
    find_loops(&a);
    flow->regions = RH_NEW(arena, rh_region, a.ranked.count);
    flow->guesses = RH_NEW(arena, struct rh_loop_guess *, a.ranked.count);
    number_regions(&a, &a.outermost, RH_NO_REGION, 0);
    for (uint32_t i = 0; i < a.drafts.count; i++)
        flow->region_of[a.drafts.items[i].first] =
            a.drafts.items[i].rank ? a.drafts.items[i].number : RH_NO_REGION;

    rh_bits *live = RH_NEW(arena, rh_bits, flow->words);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (uint32_t i = a.ranked.count; i-- > 0;)
            has_grown |= trace_variables(&a, &a.drafts.items[a.ranked.items[i]], live);
    }
    return flow;
}
