/* A tier whose artifacts have the fault that the environment variable TIER_FAULT names. Their code
 * is all zeros, so a host that accepts one crashes. */
#include <stdlib.h>
#include <string.h>

#include "reheat/tier.h"

enum {
    CODE_SIZE = 64,
};

/* An artifact's tables, which are sound until they are spoiled. */
typedef struct tables {
    uint8_t code[CODE_SIZE];
    uint8_t records[4];
    rh_relocation relocation;
    rh_entry entries[2];
    rh_exit exit;
    const rh_function *function;
    const char *reason;
} tables;

/* The first instruction after the start that starts a block, or that does not. */
static uint32_t find_instruction(const rh_function *function, bool starts_block)
{
    uint32_t index = 1;
    while (index < function->instruction_count &&
           !(function->instructions[index].flags & RH_INSTRUCTION_STARTS_BLOCK) == starts_block)
        index++;
    return index;
}

static void fill(rh_artifact *artifact, tables *t, const rh_request *request)
{
    *t = (tables){
        .relocation = {0, RH_HELPER_LEAVE},
        .entries = {{0, 0}, {find_instruction(request->function, true), 0}},
        .function = request->function,
        .reason = "none",
    };
    artifact->code = t->code;
    artifact->code_size = CODE_SIZE;
    artifact->call_entry = 0;
    artifact->relocations = &t->relocation;
    artifact->relocation_count = 1;
    artifact->entries = t->entries;
    artifact->entry_count = 2;
    artifact->exits = &t->exit;
    artifact->exit_count = 1;
    artifact->records = t->records;
    artifact->records_size = sizeof(t->records);
    artifact->functions = &t->function;
    artifact->function_count = 1;
    artifact->reasons = &t->reason;
    artifact->reason_count = 1;
}

static bool spoil_pointer(rh_artifact *artifact, tables *t, const char *fault)
{
    static const rh_function stranger;
    const struct {
        const char *fault;
        void *field;
        const void *value;
    } faults[] = {
        {"null relocations", &artifact->relocations, NULL},
        {"null entries", &artifact->entries, NULL},
        {"null exits", &artifact->exits, NULL},
        {"null records", &artifact->records, NULL},
        {"null functions", &artifact->functions, NULL},
        {"null reasons", &artifact->reasons, NULL},
        {"a null function", &t->function, NULL},
        {"a null reason", &t->reason, NULL},
        {"another function", &t->function, &stranger},
    };
    for (size_t i = 0; i < sizeof(faults) / sizeof(faults[0]); i++) {
        if (!strcmp(faults[i].fault, fault)) {
            memcpy(faults[i].field, &faults[i].value, sizeof(faults[i].value));
            return true;
        }
    }
    return false;
}

static const char *spoil(rh_artifact *artifact, tables *t, const char *fault)
{
    const uint32_t past_instructions = t->function->instruction_count;
    const struct {
        const char *fault;
        uint32_t *field;
        uint32_t value;
    } faults[] = {
        {"no code", &artifact->code_size, 0},
        {"call entry past the code", &artifact->call_entry, CODE_SIZE},
        {"unaligned private space", &artifact->private_bytes, 8},
        {"entry past the code", &t->entries[1].offset, CODE_SIZE},
        {"entry past the instructions", &t->entries[1].instruction, past_instructions},
        {"entries out of order", &t->entries[1].instruction, 0},
        {"entry inside a block", &t->entries[1].instruction, find_instruction(t->function, false)},
        {"endless code", &artifact->code_size, UINT32_MAX},
        {"relocation across the end", &t->relocation.offset, CODE_SIZE - 1},
        {"relocation that wraps around", &t->relocation.offset, UINT32_MAX - 1},
        {"helper past the table", &t->relocation.helper, UINT32_MAX},
        {"helper in a gap of the table", &t->relocation.helper, RH_HELPER_FIRST_GENERIC - 1},
        {"exit past the records", &t->exit.record, sizeof(t->records)},
        {"exit past the instructions", &t->exit.origin_instruction, past_instructions},
        {"exit without a function", &artifact->function_count, 0},
        {"exit without a reason", &artifact->reason_count, 0},
    };
    for (size_t i = 0; i < sizeof(faults) / sizeof(faults[0]); i++) {
        if (!strcmp(faults[i].fault, fault)) {
            *faults[i].field = faults[i].value;
            return NULL;
        }
    }
    return spoil_pointer(artifact, t, fault) ? NULL : fault;
}

/* Declines with the text of any fault that it does not know. */
static const char *compile(const rh_host *host, const rh_request *request, rh_artifact *artifact)
{
    const char *fault = getenv("TIER_FAULT");
    tables *t = host->allocate(request->compilation, sizeof(*t));
    if (!fault || !t)
        return "it has no fault, or no memory";
    fill(artifact, t, request);
    return spoil(artifact, t, fault);
}

const rh_tier *rh_tier_entry(const rh_host *host)
{
    static const rh_tier tier = {
        .size = sizeof(tier),
        .abi_major = RH_ABI_MAJOR,
        .name = "malformed",
        .version = "1",
        .role = ROLE,
        .threshold = 100,
        .compile = compile,
    };
    return host->abi_major == RH_ABI_MAJOR ? &tier : NULL;
}
