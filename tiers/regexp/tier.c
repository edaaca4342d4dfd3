/* The regexp tier's entry point, and the order of its passes. */
#include "tiers/regexp/graph.h"

enum {
    MOST_INSTRUCTIONS = 100000,
};

static const char *compile(const rh_host *host, const rh_request *request, rh_artifact *artifact)
{
    (void)host;
    (void)request;
    (void)artifact;
    return "the regexp tier compiles regular expressions, and no functions";
}

static const char *compile_pattern(const rh_host *host, const rh_pattern_request *request,
                                   rh_artifact *artifact)
{
    if (request->size < sizeof(*request))
        return "the host's request is too old";
    if (request->instruction_count > MOST_INSTRUCTIONS)
        return "the pattern is too large";
    rh_arena arena = {.supply = (void *(*)(void *, size_t))host->allocate,
                      .context = request->compilation};
    if (setjmp(arena.on_failure))
        return arena.failure;
    rh_graph *graph = RH_NEW(&arena, rh_graph, 1);
    *graph = (rh_graph){.arena = &arena, .request = request, .subject = request->flags};
    rh_build_graph(graph);
    rh_plan_choices(graph);
    rh_plan_stack(graph);
    rh_find_landmark(graph);
    rh_emit_matcher(graph, artifact);
    artifact->counters = graph->counters;
    return NULL;
}

#define AS_PASS_NAME(id, name) name,
#define AS_COUNTER_NAME(name) #name,

const rh_tier *rh_tier_entry(const rh_host *host)
{
    static const char *const passes[] = {RH_REGEXP_PASSES(AS_PASS_NAME) NULL};
    static const char *const counters[] = {RH_REGEXP_COUNTERS(AS_COUNTER_NAME) NULL};
    static const rh_tier tier = {
        .size = sizeof(tier),
        .abi_major = RH_ABI_MAJOR,
        .name = "regexp",
        .version = "0.1.0",
        .role = RH_ROLE_REGEXP,
        .threshold = 20,
        .passes = passes,
        .counters = counters,
        .compile = compile,
        .compile_pattern = compile_pattern,
    };
    bool knows_enough = host->size >= offsetof(rh_host, allocate) + sizeof(host->allocate);
    return host->abi_major == RH_ABI_MAJOR && knows_enough ? &tier : NULL;
}
