/* The tier's table, and the walk over a function. */
#include <string.h>

#include "compiler.h"

static bool is_reachable(const rh_instruction *instruction)
{
    return instruction->flags & RH_INSTRUCTION_REACHABLE;
}

static const char *check_function(const rh_layout *layout, const rh_function *function)
{
    if (function->instruction_count > MAX_INSTRUCTIONS || function->slot_count > MAX_SLOTS)
        return "it is too large";
    if (function->flags & ~(uint32_t)RH_FUNCTION_STRICT)
        return "it suspends, makes closures, or uses this, new.target or arguments";
    for (uint32_t i = 0; i < function->instruction_count; i++) {
        const rh_instruction *instruction = &function->instructions[i];
        const char *reason = check_instruction(layout, instruction);
        if (reason && is_reachable(instruction))
            return reason;
    }
    return NULL;
}

/* The optimizing tier only compiles blocks that it knows to have run. */
static void mark_executed(compiler *c, const rh_instruction *instruction)
{
    emit_constant(&c->a, RIGHT, (intptr_t)&instruction->executed);
    emit_constant(&c->a, LEFT, 1);
    emit_store(&c->a, 1, LEFT, RIGHT, 0);
}

static void compile_body(compiler *c)
{
    for (uint32_t i = 0; i < c->function->instruction_count; i++) {
        const rh_instruction *instruction = &c->function->instructions[i];
        if (!is_reachable(instruction))
            continue;
        c->starts[i] = c->a.size;
        if (instruction->flags & RH_INSTRUCTION_LOOP_HEADER)
            spend_budget(c, RH_LOOP_COST, instruction);
        c->bodies[i] = c->a.size;
        if ((instruction->flags & RH_INSTRUCTION_STARTS_BLOCK) && !instruction->executed)
            mark_executed(c, instruction);
        compile_instruction(c, i);
    }
}

static void connect_blocks(compiler *c)
{
    for (uint32_t i = 0; i < c->function->instruction_count; i++) {
        const rh_instruction *instruction = &c->function->instructions[i];
        if (!is_reachable(instruction))
            continue;
        if (instruction->opcode == RH_OP_JUMP || instruction->opcode == RH_OP_BRANCH)
            aim_jump(&c->a, c->branches[i], c->starts[instruction->a]);
        if (instruction->flags & RH_INSTRUCTION_LOOP_HEADER)
            compile_loop_entry(c, i);
    }
}

static const char *compile(const rh_host *host, const rh_request *request, rh_artifact *artifact)
{
    const char *reason = check_function(host->layout, request->function);
    if (reason)
        return reason;
    /* The host frees these once it has copied the artifact. */
    compiler *c = host->allocate(request->compilation, sizeof(*c));
    uint8_t *code = host->allocate(request->compilation, MAX_CODE_SIZE);
    if (!c || !code)
        return "out of memory";
    memset(c, 0, sizeof(*c));
    c->a = (assembler){.bytes = code, .capacity = MAX_CODE_SIZE};
    c->host = host;
    c->layout = host->layout;
    c->request = request;
    c->function = request->function;

    compile_call_entry(c);
    compile_body(c);
    connect_blocks(c);
    if (c->a.size > c->a.capacity)
        return "it is too large";

    artifact->code = code;
    artifact->code_size = c->a.size;
    artifact->call_entry = 0;
    artifact->entries = c->entries;
    artifact->entry_count = c->entry_count;
    artifact->relocations = c->relocations;
    artifact->relocation_count = c->relocation_count;
    return NULL;
}

const rh_tier *rh_tier_entry(const rh_host *host)
{
    static const rh_tier tier = {
        .size = sizeof(tier),
        .abi_major = RH_ABI_MAJOR,
        .name = "numeric",
        .version = "1.0.0",
        .role = RH_ROLE_BASELINE,
        .threshold = 20,
        .compile = compile,
    };
    /* It uses nothing that was added after 1.0, so any host of this major version will do. */
    return host->abi_major == RH_ABI_MAJOR ? &tier : NULL;
}
