#include "host-shim/runtime/artifact_check.h"

static bool has_its_tables(const rh_artifact *artifact)
{
    if ((artifact->entry_count && !artifact->entries) ||
        (artifact->exit_count && !artifact->exits) ||
        (artifact->records_size && !artifact->records) ||
        (artifact->function_count && !artifact->functions) ||
        (artifact->span_count && !artifact->spans) ||
        (artifact->inlined_call_count && !artifact->inlined_calls) ||
        (artifact->reason_count && !artifact->reasons))
        return false;
    for (uint32_t i = 0; i < artifact->function_count; i++) {
        if (!artifact->functions[i])
            return false;
    }
    for (uint32_t i = 0; i < artifact->reason_count; i++) {
        if (!artifact->reasons[i])
            return false;
    }
    return true;
}

static const char *check_exits(const rh_artifact *artifact, const rh_request *request)
{
    if (artifact->function_count && artifact->functions[0] != request->function)
        return "malformed artifact: its first function is not the requested one";
    for (uint32_t i = 0; i < artifact->exit_count; i++) {
        const rh_exit *exit = &artifact->exits[i];
        if (i >= RH_MOST_POSITIONS || exit->kind > RH_EXIT_NO_MEMORY ||
            exit->record >= artifact->records_size || exit->reason >= artifact->reason_count ||
            exit->origin_function >= artifact->function_count ||
            exit->origin_instruction >=
                artifact->functions[exit->origin_function]->instruction_count)
            return "malformed artifact: an exit is out of range";
    }
    return NULL;
}

static const char *check_entries(const rh_artifact *artifact, const rh_request *request)
{
    const rh_function *function = request->function;
    if (artifact->call_entry == RH_NO_ENTRY ? request->entry == RH_NO_INSTRUCTION
                                            : artifact->call_entry >= artifact->code_size)
        return "malformed artifact: the call entry is out of range";
    for (uint32_t i = 0; i < artifact->entry_count; i++) {
        const rh_entry *entry = &artifact->entries[i];
        if (entry->offset >= artifact->code_size ||
            entry->instruction >= function->instruction_count ||
            (i > 0 && entry->instruction <= entry[-1].instruction))
            return "malformed artifact: an entry is out of range or out of order";
        if (!(function->instructions[entry->instruction].flags & RH_INSTRUCTION_STARTS_BLOCK))
            return "malformed artifact: an entry is not at the start of a block";
    }
    return NULL;
}

static const char *check_spans(const rh_artifact *artifact)
{
    static const char fault[] = "malformed artifact: a span or an inlined call is out of range";
    for (uint32_t i = 0; i < artifact->span_count; i++) {
        if (artifact->spans[i].inlined_call > artifact->inlined_call_count)
            return fault;
    }
    for (uint32_t i = 0; i < artifact->inlined_call_count; i++) {
        const rh_inlined_call *call = &artifact->inlined_calls[i];
        if (call->caller > i || call->function >= artifact->function_count)
            return fault;
    }
    return NULL;
}

const char *rh_check_artifact(const rh_artifact *artifact, const rh_request *request)
{
    if (!artifact->code || !artifact->code_size)
        return "malformed artifact: no code";
    if (artifact->private_bytes % 16)
        return "malformed artifact: the private space is not aligned";
    if (!has_its_tables(artifact))
        return "malformed artifact: a table or one of its items is null";
    const char *fault = check_exits(artifact, request);
    if (!fault)
        fault = check_spans(artifact);
    return fault ? fault : check_entries(artifact, request);
}
