/* Tells a profiler which inlined call each stretch of code belongs to. Code that is set aside, at
 * the end, counts as the compiled function's own. */
#include "tiers/optimizing/emit/emitter.h"

static void start_span(rh_emitter *e, uint32_t inlined_call)
{
    uint32_t present = e->spans.count ? e->spans.items[e->spans.count - 1].inlined_call : 0;
    if (inlined_call != present)
        RH_APPEND(e->arena, e->spans, (rh_code_span){rh_code_offset(e->m), inlined_call});
}

void rh_note_span(rh_emitter *e)
{
    /* A pass adds these, so they belong with what comes before them. */
    bool counts = e->node->op == RH_IR_retain || e->node->op == RH_IR_release;
    if ((e->job->request->flags & RH_REQUEST_SPANS) && !counts &&
        !(rh_code_offset(e->m) & RH_COLD_SECTION))
        start_span(e, e->node->inlined_call);
}

void rh_describe_spans(rh_emitter *e, rh_artifact *artifact)
{
    if (!e->spans.count)
        return;
    start_span(e, 0);
    artifact->spans = e->spans.items;
    artifact->span_count = e->spans.count;
    artifact->inlined_calls = e->graph->inlined_calls.items;
    artifact->inlined_call_count = e->graph->inlined_calls.count;
}
