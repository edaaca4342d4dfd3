/* A tier that is wrong on purpose, to show that the runner notices. A function's number of
 * parameters chooses the fault, and every other function is declined. */
#include "arch/frame.h"

enum {
    PARAMETERS_TO_ANSWER_WRONGLY = 7,
    PARAMETERS_TO_CRASH = 8,
    PARAMETERS_TO_HANG = 9,
    PARAMETERS_TO_FAIL_VERIFIER = 10,
    WRONG_ANSWER = 42,
};

typedef struct memory_source {
    const rh_host *host;
    rh_compilation *compilation;
} memory_source;

static void *supply(void *context, size_t size)
{
    memory_source *source = context;
    return source->host->allocate(source->compilation, size);
}

static void emit_fault(rh_masm *m, const rh_layout *layout, uint32_t parameters)
{
    if (parameters == PARAMETERS_TO_ANSWER_WRONGLY) {
        rh_value answer = {{.bits = WRONG_ANSWER}, layout->tags[RH_TYPE_INT]};
        rh_move_value(m, rh_place_in(RH_REG_RESULT_0, RH_REG_RESULT_1), rh_place_of(answer));
        rh_return(m);
    } else if (parameters == PARAMETERS_TO_CRASH) {
        rh_trap(m);
    } else {
        rh_label forever = rh_new_label(m);
        rh_bind(m, forever);
        rh_jump(m, forever);
    }
}

static const char *compile(const rh_host *host, const rh_request *request, rh_artifact *artifact)
{
    uint32_t parameters = request->function->argument_count;
    if (parameters == PARAMETERS_TO_FAIL_VERIFIER)
        return "verifier: a made-up fault";
    if (request->entry != RH_NO_INSTRUCTION || parameters < PARAMETERS_TO_ANSWER_WRONGLY ||
        parameters > PARAMETERS_TO_HANG)
        return "it has no fault for this function";

    memory_source source = {host, request->compilation};
    rh_arena arena = {.supply = supply, .context = &source};
    if (setjmp(arena.on_failure))
        return "out of memory";
    rh_masm m;
    rh_masm_start(&m, &arena);
    artifact->call_entry = rh_code_offset(&m);
    emit_fault(&m, host->layout, parameters);
    rh_masm_finish(&m, artifact);
    return NULL;
}

const rh_tier *rh_tier_entry(const rh_host *host)
{
    static const rh_tier tier = {
        .size = sizeof tier,
        .abi_major = RH_ABI_MAJOR,
        .name = "wrong",
        .version = "1",
        .role = RH_ROLE_BASELINE,
        .threshold = 1,
        .compile = compile,
    };
    return host->abi_major == RH_ABI_MAJOR ? &tier : NULL;
}
