/* Asks a tier for code, and accounts for the outcome. */
#include "host-shim/runtime/disassembly.h"

typedef struct rh_order {
    rh_unit *unit;
    uint32_t entry;
    uint32_t flags;
    JSObject *closure; /* that is being called or is running */
    JSValue *slots;
    char **listing; /* if given, gets the tier's listing, to be freed, and no code is installed */
} rh_order;

/* As "name file:line", on one line whatever the script has called them. */
static const char *rh_describe_place(const rh_unit *unit, const rh_instruction *instruction,
                                     char text[3 * RH_NAME_SIZE])
{
    JSFunctionBytecode *b = unit->bytecode;
    char name[RH_NAME_SIZE];
    char file[RH_NAME_SIZE];
    int column;
    int line = instruction ? find_line_num(b->realm, b,
                                           rh_pc_after(instruction) - b->byte_code_buf - 1, &column)
                           : b->line_num;
    snprintf(text, 3 * RH_NAME_SIZE, "%s %s:%d", rh_function_name(b, name),
             JS_AtomGetStrRT(unit->jit->rt, file, sizeof(file), b->filename), line);
    for (char *c = text; *c; c++) {
        if ((uint8_t)*c < ' ' || *c == 0x7f)
            *c = '?';
    }
    return text;
}

static void rh_on_assumption_broken(rh_jit *jit, rh_dependent *dependent)
{
    rh_code *code = container_of(dependent, rh_code, dependent);
    char place[3 * RH_NAME_SIZE];
    char change[RH_NAME_SIZE];
    char reason[2 * RH_NAME_SIZE];
    assert(code->is_valid && "invalid code depends on nothing");
    snprintf(reason, sizeof(reason), "a watched fact changed: %s",
             rh_describe_change(jit->rt, change, sizeof(change)));
    if (jit->config->trace & RH_TRACE_DEOPT)
        rh_write_line(stderr, "[reheat] discard %s: %s", rh_describe_place(code->unit, NULL, place),
                      reason);
    rh_tally *tally = rh_find_tally(&jit->stats.invalidation_reasons, reason);
    if (tally) {
        tally->count++;
        rh_note_event(&jit->stats.deopts, code->tier, tally->name, code->unit->bytecode, NULL);
    }
    rh_invalidate_code(code);
    rh_cool_down(code->unit);
}

static void rh_on_compilation_spoiled(rh_jit *jit, rh_dependent *dependent)
{
    container_of(dependent, rh_compilation, dependent)->is_spoiled = true;
    rh_drop_dependencies(jit, dependent);
}

static int rh_free_serial(const rh_unit *unit)
{
    uint8_t is_taken[RH_SERIAL_COUNT] = {0};
    for (const rh_code *code = unit->codes; code; code = code->next)
        is_taken[code->serial] = true;
    if (unit->is_awaiting_code)
        is_taken[unit->awaited_serial] = true;
    const uint8_t *free_serial = memchr(is_taken, false, sizeof(is_taken));
    return free_serial ? (int)(free_serial - is_taken) : -1;
}

static void rh_count_refusal(rh_jit *jit, rh_loaded_tier *tier, JSFunctionBytecode *b,
                             const char *reason)
{
    rh_tally *tally = rh_find_tally(&jit->stats.decline_reasons, reason);
    tier->stats.declined++;
    if (tally)
        tally->count++;
    if (tally && b)
        rh_note_event(&jit->stats.refusals, tier, tally->name, b, NULL);
}

/* For what is no function, such as a pattern. Its place is the function that is running. */
static void rh_count_decline(rh_jit *jit, rh_loaded_tier *tier, const char *reason)
{
    const JSStackFrame *frame = rh_innermost_script_frame(jit->rt);
    rh_count_refusal(jit, tier, frame ? rh_bytecode_of(frame) : NULL, reason);
}

static void rh_account_for_code(rh_loaded_tier *tier, rh_code *code, const rh_artifact *artifact)
{
    const reheat_config *config = code->unit->jit->config;
    char place[3 * RH_NAME_SIZE];
    code->tier = tier;
    code->dependent.on_change = rh_on_assumption_broken;
    tier->stats.compiled++;
    tier->stats.speculative += code->exit_count && !(code->request_flags & RH_REQUEST_PROVISIONAL);
    tier->stats.code_bytes += code->size;
    for (unsigned i = 0; artifact->counters && i < rh_count_names(tier->module.tier->counters); i++)
        tier->counters[i] += artifact->counters[i];
    if (config->perf_map)
        rh_add_to_perf_map(code->address, code->size, tier->stats.name,
                           rh_describe_place(code->unit, NULL, place));
}

static void rh_trace_compilation(const rh_order *order, const rh_loaded_tier *tier,
                                 const rh_artifact *artifact, const rh_code *code,
                                 const char *failure)
{
    const reheat_config *config = order->unit->jit->config;
    bool dumps_ir = (config->dump & (RH_DUMP_IR | RH_DUMP_PASSES)) && artifact->listing;
    bool dumps_asm = (config->dump & RH_DUMP_ASM) && code;
    if (!(config->trace & RH_TRACE_TIERING) && !dumps_ir && !dumps_asm)
        return;
    char place[3 * RH_NAME_SIZE];
    rh_describe_place(order->unit, NULL, place);
    flockfile(stderr); /* keeps the dumps of workers apart */
    if (failure)
        rh_write_line(stderr, "[reheat] decline %s %s: %s", tier->stats.name, place, failure);
    else if (order->entry == RH_NO_INSTRUCTION)
        rh_write_line(stderr, "[reheat] compile %s #%" PRIu64 " %s (%u bytes)", tier->stats.name,
                      tier->stats.compiled, place, artifact->code_size);
    else
        rh_write_line(stderr, "[reheat] compile %s #%" PRIu64 " %s from instruction %u (%u bytes)",
                      tier->stats.name, tier->stats.compiled, place, order->entry,
                      artifact->code_size);
    if (dumps_ir)
        fputs(artifact->listing, stderr);
    if (dumps_asm)
        rh_disassemble(artifact, code->address, stderr);
    funlockfile(stderr);
}

static uint32_t rh_flags_from_settings(const reheat_config *config, bool is_for_listing)
{
    uint32_t flags = 0;
    if (config->stress & RH_STRESS_DEOPT)
        flags |= RH_REQUEST_STRESS_EXITS;
    if (config->verifies || config->stress)
        flags |= RH_REQUEST_VERIFY;
    if (config->profile_path)
        flags |= RH_REQUEST_SPANS;
    if (config->perf_map)
        flags |= RH_REQUEST_FRAME_POINTER;
    if (is_for_listing || (config->dump & RH_DUMP_IR))
        flags |= RH_REQUEST_LISTING;
    if (!is_for_listing && (config->dump & RH_DUMP_PASSES))
        flags |= RH_REQUEST_LISTING | RH_REQUEST_LIST_PASSES;
    return flags;
}

static rh_request rh_make_request(const rh_order *order, const rh_loaded_tier *tier, int serial)
{
    const reheat_config *config = order->unit->jit->config;
    bool is_only_closure = order->unit->bytecode->jit.closure_count == 1;
    return (rh_request){
        .size = sizeof(rh_request),
        .flags = order->flags | rh_flags_from_settings(config, order->listing != NULL),
        .function = &order->unit->function,
        .entry = order->entry,
        .slots = (rh_value *)order->slots,
        .closure = is_only_closure ? (rh_object *)order->closure : NULL,
        .first_position = rh_first_position((uint32_t)serial),
        .disabled_passes = tier->disabled_passes,
        .seed = config->seed,
    };
}

static size_t rh_room_for_code(const rh_jit *jit)
{
    size_t limit = jit->config->code_limit;
    size_t left = limit > jit->stats.code_bytes ? limit - jit->stats.code_bytes : 0;
    return left < rh_memory_left(jit) ? left : rh_memory_left(jit);
}

/* Asking again only pays once a good part of the code has gone. */
static void rh_note_lack_of_room(rh_unit *unit)
{
    rh_jit *jit = unit->jit;
    unit->has_lacked_room = true;
    jit->room_for_retry = rh_room_for_code(jit) + jit->stats.code_bytes / 4 + 1;
}

/* A compilation from its order to its outcome. It must not move meanwhile. */
typedef struct rh_attempt {
    rh_order order;
    rh_loaded_tier *tier;
    rh_compilation compilation;
    rh_request request;
    rh_artifact artifact;
    const char *failure;
    uint32_t blames_before;
} rh_attempt;

/* Has the tier do all of its work, or with `rest` as much as must be done on this thread. */
static void rh_start_attempt(rh_attempt *attempt, const rh_order *order, rh_loaded_tier *tier,
                             void **rest)
{
    enum {
        SWEEP_AFTER = 64,
    };
    rh_jit *jit = order->unit->jit;
    if (jit->invalid_code_count >= SWEEP_AFTER ||
        jit->stats.code_bytes > jit->config->code_limit / 2 ||
        jit->stats.code_bytes > rh_memory_left(jit))
        rh_sweep_code(jit);
    uint64_t start = js__hrtime_ns();
    int serial = rh_free_serial(order->unit);
    /* The embedder's allocator need not be safe on another thread. */
    rh_scratch shared = {.allocate = rh_system_allocate, .free = rh_system_free};
    *attempt = (rh_attempt){.order = *order,
                            .tier = tier,
                            .compilation = {.unit = order->unit,
                                            .scratch = rest ? shared : rh_new_scratch(jit),
                                            .dependent.on_change = rh_on_compilation_spoiled},
                            .request = rh_make_request(order, tier, max_int(serial, 0)),
                            .artifact = {.size = sizeof(rh_artifact), .call_entry = RH_NO_ENTRY},
                            .blames_before = jit->blame_count};
    attempt->request.compilation = &attempt->compilation;
    const rh_tier *table = tier->module.tier;
    jit->is_compiling = true;
    attempt->failure = serial < 0 ? "the function has too much code"
                       : rest
                           ? table->begin(&jit->host, &attempt->request, &attempt->artifact, rest)
                           : table->compile(&jit->host, &attempt->request, &attempt->artifact);
    jit->is_compiling = false;
    tier->compile_ms += (double)(js__hrtime_ns() - start) / 1e6;
}

static const char *rh_take_artifact(rh_attempt *attempt, rh_code **code)
{
    const rh_artifact *artifact = &attempt->artifact;
    char **listing = attempt->order.listing;
    if (listing) {
        *listing = artifact->listing ? strdup(artifact->listing) : NULL;
        return *listing ? NULL : "the tier gives no listing";
    }
    if (attempt->compilation.is_spoiled)
        return "an assumption changed while it was made";
    return rh_install_code(&attempt->compilation, &attempt->request, artifact, code);
}

/* Installs the code, and lets go of all else. Returns whether there is code, or else says why not.
 */
static bool rh_end_attempt(rh_attempt *attempt, rh_code **code, reheat_error *why)
{
    const rh_order *order = &attempt->order;
    rh_compilation *compilation = &attempt->compilation;
    rh_loaded_tier *tier = attempt->tier;
    rh_jit *jit = order->unit->jit;
    uint64_t start = js__hrtime_ns();
    jit->is_compiling = true;
    const char *failure = attempt->failure ? attempt->failure : rh_take_artifact(attempt, code);
    jit->is_compiling = false;
    if (failure && compilation->scratch.has_met_limit)
        failure = rh_memory_limit_is_reached;
    if (failure)
        rh_fail(why, "%s", failure);
    if (failure == rh_memory_limit_is_reached || failure == rh_code_limit_is_reached)
        rh_note_lack_of_room(order->unit);
    jit->was_last_spoiled = compilation->is_spoiled;
    if (!order->listing) {
        if (failure && compilation->is_spoiled) {
            rh_tally *tally = rh_find_tally(&jit->stats.invalidation_reasons, failure);
            if (tally)
                tally->count++;
        } else if (failure) {
            rh_count_refusal(jit, tier, order->unit->bytecode, failure);
        } else {
            rh_account_for_code(tier, *code, &attempt->artifact);
            (*code)->blames_before = attempt->blames_before;
        }
        rh_note_function(order->unit);
        rh_trace_compilation(order, tier, &attempt->artifact, failure ? NULL : *code, failure);
    }
    rh_drop_dependencies(jit, &compilation->dependent);
    for (uint32_t i = 0; i < compilation->reference_count; i++)
        rh_release_reference(jit->rt, compilation->references[i]);
    rh_free_scratch(&compilation->scratch);
    tier->compile_ms += (double)(js__hrtime_ns() - start) / 1e6;
    return !failure;
}

/* The order's function must be held. Returns whether there is code, or else says why not. */
static bool rh_compile(const rh_order *order, rh_loaded_tier *tier, rh_code **code,
                       reheat_error *why)
{
    RH_KEEP_ERRNO;
    rh_attempt attempt;
    rh_start_attempt(&attempt, order, tier, NULL);
    return rh_end_attempt(&attempt, code, why);
}

/* Offers the order to each tier of a role, and returns the first code, or NULL. */
static rh_code *rh_compile_in_role(const rh_order *order, rh_tier_role role)
{
    const rh_tier_set *tiers = &order->unit->jit->tiers;
    for (unsigned i = 0; i < tiers->count; i++) {
        rh_loaded_tier *tier = tiers->tiers[i];
        rh_code *code;
        reheat_error why;
        if (tier->module.tier->role == role && tier->stats.compiled < tier->compile_limit &&
            rh_compile(order, tier, &code, &why))
            return code;
    }
    return NULL;
}
