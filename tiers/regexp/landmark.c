/* Finds a landmark: one or two characters that every match holds. The search can look for those
 * with vector instructions, give up if they are absent, and skip to where they could be reached. */
#include <string.h>

#include "tiers/regexp/graph.h"

enum {
    LONGEST_REACH = 1 << 16,
};

/* The lengths, in units, of the ways from the entry to a node. */
typedef struct reach {
    bool is_known;
    uint32_t least;
    uint32_t most;
} reach;

typedef struct candidate {
    uint16_t units[2];
    unsigned frequency; /* zero if there is no candidate */
    reach reach;
} candidate;

/* A rough rank for text and code. */
static unsigned frequency_of(uint16_t unit)
{
    if (unit == 0 || unit > '~')
        return 1;
    if (strchr(" etaoinsr", unit))
        return 4;
    if (unit >= 'a' && unit <= 'z')
        return 3;
    return strchr("0123456789.,/\"=-\n", unit) ? 2 : 1;
}

static uint32_t lengthen(uint32_t length, uint32_t by)
{
    return length > LONGEST_REACH || by > LONGEST_REACH ? RH_UNBOUNDED : length + by;
}

static reach reach_past(const rh_node *node, reach before)
{
    bool is_run = node->kind == RH_NODE_RUN || node->kind == RH_NODE_LAZY_RUN;
    uint32_t least = node->kind == RH_NODE_REPEAT ? node->count : node->kind == RH_NODE_CHARACTER;
    uint32_t most = is_run ? node->count : least;
    /* Going back over what may be pairs could end inside one. */
    if (node->kind == RH_NODE_BACK_REFERENCE || (most && node->pairs != RH_NO_PAIRS))
        most = RH_UNBOUNDED;
    return (reach){true, before.least > LONGEST_REACH ? before.least : before.least + least,
                   lengthen(before.most, most)};
}

static void merge(reach *into, reach way)
{
    if (!into->is_known || way.least < into->least)
        into->least = way.least;
    if (way.most > into->most)
        into->most = way.most;
    into->is_known = true;
}

static candidate consider(const rh_node *node, reach where)
{
    uint16_t units[RH_MOST_SOUGHT_UNITS];
    bool is_plain = node->kind == RH_NODE_CHARACTER && node->pairs == RH_NO_PAIRS;
    unsigned count =
        is_plain && where.least <= LONGEST_REACH ? rh_list_units(&node->set, units) : 0;
    if (count < 1 || count > 2)
        return (candidate){0};
    unsigned frequency = frequency_of(units[0]) + (count == 2 ? frequency_of(units[1]) : 0);
    return (candidate){{units[0], units[count - 1]}, frequency, where};
}

static void keep_if_rare(candidate rarest[2], candidate found)
{
    if (!found.frequency || (rarest[1].frequency && rarest[1].frequency <= found.frequency))
        return;
    bool is_rarest = !rarest[0].frequency || found.frequency < rarest[0].frequency;
    rarest[1] = is_rarest ? rarest[0] : found;
    rarest[0] = is_rarest ? found : rarest[0];
}

static bool keeps_distance(const rh_node *node)
{
    return node->kind == RH_NODE_SAVE ||
           (node->kind == RH_NODE_CHARACTER && node->pairs == RH_NO_PAIRS);
}

static void adopt(rh_graph *graph, const candidate rarest[2])
{
    const candidate *other = &rarest[rarest[1].frequency != 0];
    const candidate *first = other->reach.least < rarest->reach.least ? other : rarest;
    const candidate *second = first == other ? rarest : other;
    graph->landmark = (rh_landmark){
        .exists = true,
        .units = first->units[0] | (uint64_t)first->units[1] << 16 |
                 (uint64_t)second->units[0] << 32 | (uint64_t)second->units[1] << 48,
        .gap = second->reach.least - first->reach.least,
        .least = first->reach.least,
        .most = first->reach.most,
    };
}

/* Takes the rarest characters of a stretch without branches, if they say more than is known. The
 * first pair is kept, since it is the most likely to be at a bounded distance. */
static void end_stretch(rh_graph *graph, candidate rarest[2])
{
    uint16_t units[RH_MOST_SOUGHT_UNITS];
    bool has_few_firsts = rh_list_units(&graph->later_first, units) <= RH_MOST_SOUGHT_UNITS;
    bool is_pair = rarest[1].frequency;
    bool is_useful = rarest[0].frequency && rarest[0].frequency <= 2 && !has_few_firsts;
    if (is_pair ? !graph->landmark.gap : is_useful && !graph->landmark.exists)
        adopt(graph, rarest);
    rarest[0] = rarest[1] = (candidate){0};
}

/* Loops are entered by their heads, so a node is on every way if no forward edge passes over it. */
void rh_find_landmark(rh_graph *graph)
{
    if (graph->tries_once || !rh_is_enabled(graph, RH_PASS_SCANNING))
        return;
    reach *reaches = RH_NEW(graph->arena, reach, graph->nodes.count);
    candidate rarest[2] = {0};
    uint32_t farthest = graph->entry;
    reaches[graph->entry].is_known = true;
    for (uint32_t i = graph->entry; i < graph->nodes.count; i++) {
        const rh_node *node = rh_node_at(graph, i);
        if (!reaches[i].is_known)
            continue;
        if (node->is_loop_head)
            reaches[i].most = RH_UNBOUNDED;
        if (node->is_loop_head || !keeps_distance(node))
            end_stretch(graph, rarest);
        if (farthest == i)
            keep_if_rare(rarest, consider(node, reaches[i]));
        uint32_t edges[] = {node->next, node->other};
        if (node->kind == RH_NODE_LOOK || node->kind == RH_NODE_NEGATIVE_LOOK) {
            const rh_node *end = rh_node_at(graph, node->partner);
            edges[0] = end->predecessors ? end->next : RH_NO_NODE;
        }
        for (size_t j = 0; j < RH_COUNT_OF(edges); j++) {
            if (edges[j] == RH_NO_NODE || edges[j] <= i)
                continue;
            merge(&reaches[edges[j]], reach_past(node, reaches[i]));
            farthest = edges[j] > farthest ? edges[j] : farthest;
        }
    }
}
