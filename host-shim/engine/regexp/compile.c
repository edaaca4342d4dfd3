/* Asks a tier for a matcher, installs it, and accounts for the outcome. */

enum {
    RH_TABLE_ALIGNMENT = 16,
    RH_PATTERN_NAME_SIZE = 96,
};

typedef struct rh_pattern_order {
    rh_pattern *pattern;
    JSString *source;
    bool is_wide;
} rh_pattern_order;

/* As "/source/ 8-bit", shortened, in printable ASCII. */
static const char *rh_describe_pattern(const rh_pattern_order *order,
                                       char name[RH_PATTERN_NAME_SIZE])
{
    char text[RH_PATTERN_NAME_SIZE - sizeof("/.../ 16-bit")];
    uint32_t length = min_uint32(order->source->len, sizeof(text) - 1);
    for (uint32_t i = 0; i < length; i++) {
        int character = string_get(order->source, (int)i);
        text[i] = (char)(character >= ' ' && character <= '~' ? character : '?');
    }
    text[length] = '\0';
    snprintf(name, RH_PATTERN_NAME_SIZE, "/%s%s/ %s-bit", text,
             length < order->source->len ? "..." : "", order->is_wide ? "16" : "8");
    return name;
}

static const char *rh_ask_for_matcher(rh_jit *jit, rh_compilation *compilation,
                                      const rh_pattern_order *order, const rh_loaded_tier *tier,
                                      rh_artifact *artifact)
{
    const rh_tier *table = tier->module.tier;
    if (table->size < offsetof(rh_tier, compile_pattern) + sizeof(table->compile_pattern) ||
        !table->compile_pattern)
        return "the tier has no compile_pattern";
    rh_pattern_request request = {
        .size = sizeof(request),
        .compilation = compilation,
        .disabled_passes = tier->disabled_passes,
        .attend = rh_attend_search,
        .find = order->is_wide ? rh_find_wide_units : rh_find_narrow_units,
        .find_pair = order->is_wide ? rh_find_wide_pair : rh_find_narrow_pair,
        .match_text = rh_match_text,
    };
    rh_arena arena = {.supply = rh_scratch_allocate, .context = &compilation->scratch};
    if (setjmp(arena.on_failure))
        return arena.failure;
    rh_translate_pattern(jit, &arena, order->pattern->program, order->is_wide, &request);
    return table->compile_pattern(&jit->host, &request, artifact);
}

/* Puts the code and then its tables in code memory. Returns NULL, or why it cannot. */
static const char *rh_place_matcher(rh_jit *jit, rh_scratch *scratch, const rh_artifact *artifact,
                                    rh_matcher *matcher)
{
    if (!artifact->code || artifact->call_entry >= artifact->code_size)
        return "malformed artifact: the call entry is out of range";
    if (artifact->relocation_count || (artifact->records_size && !artifact->records))
        return "malformed artifact: a matcher has relocations, or its tables are missing";
    size_t tables = ((size_t)artifact->code_size + RH_TABLE_ALIGNMENT - 1) & -RH_TABLE_ALIGNMENT;
    size_t size = tables + artifact->records_size;
    uint8_t *image = size <= UINT32_MAX ? rh_scratch_allocate(scratch, size) : NULL;
    if (!image)
        return "out of memory";
    memcpy(image, artifact->code, artifact->code_size);
    memset(image + artifact->code_size, 0, tables - artifact->code_size);
    if (artifact->records_size)
        memcpy(image + tables, artifact->records, artifact->records_size);
    if (!rh_is_within_code_limit(jit, size))
        rh_forget_idle_matchers(jit);
    if (!rh_is_within_code_limit(jit, size))
        return rh_code_limit_is_reached;
    bool has_pointer = artifact->flags & RH_ARTIFACT_KEEPS_FRAME_POINTER;
    uint8_t *address = rh_reserve_code(&jit->memory, size,
                                       has_pointer ? RH_FRAMES_WITH_POINTER : RH_FRAMES_UNKNOWN);
    if (!address)
        return "executable memory was refused";
    if (!rh_write_code(&jit->memory, address, image, size)) {
        rh_free_code(&jit->memory, address, size);
        return "executable memory was refused";
    }
    *matcher = (rh_matcher){.run = (rh_matcher_function *)(address + artifact->call_entry),
                            .tables = address + tables,
                            .headroom = artifact->private_bytes,
                            .holders = 1,
                            .address = address,
                            .size = (uint32_t)size};
    return NULL;
}

static void rh_account_for_matcher(rh_jit *jit, rh_loaded_tier *tier, rh_matcher *matcher,
                                   const rh_artifact *artifact)
{
    matcher->tier = tier;
    jit->stats.code_bytes += matcher->size;
    jit->rt->jit.regexps.state->bytes += matcher->size;
    tier->stats.compiled++;
    tier->stats.entered++; /* by the search that asked for it */
    tier->stats.code_bytes += matcher->size;
    for (unsigned i = 0; artifact->counters && i < rh_count_names(tier->module.tier->counters); i++)
        tier->counters[i] += artifact->counters[i];
}

static void rh_report_matcher(const rh_jit *jit, const rh_pattern_order *order,
                              const rh_loaded_tier *tier, const rh_artifact *artifact,
                              const char *failure)
{
    const reheat_config *config = jit->config;
    const rh_matcher *matcher = order->pattern->matchers[order->is_wide];
    char name[RH_PATTERN_NAME_SIZE];
    if (config->perf_map && !failure)
        rh_add_to_perf_map(matcher->address, matcher->size, tier->stats.name,
                           rh_describe_pattern(order, name));
    bool dumps_asm = (config->dump & RH_DUMP_ASM) && !failure;
    if (!(config->trace & RH_TRACE_TIERING) && !dumps_asm)
        return;
    rh_describe_pattern(order, name);
    flockfile(stderr); /* keeps the dumps of workers apart */
    if (failure)
        rh_write_line(stderr, "[reheat] decline %s %s: %s", tier->stats.name, name, failure);
    else
        rh_write_line(stderr, "[reheat] compile %s #%" PRIu64 " %s (%u bytes)", tier->stats.name,
                      tier->stats.compiled, name, matcher->size);
    if (dumps_asm)
        rh_disassemble(artifact, matcher->address, stderr);
    funlockfile(stderr);
}

static bool rh_compile_pattern(rh_jit *jit, const rh_pattern_order *order, rh_loaded_tier *tier)
{
    RH_KEEP_ERRNO;
    uint64_t start = js__hrtime_ns();
    rh_compilation compilation = {.scratch = rh_new_scratch(jit)};
    rh_artifact artifact = {.size = sizeof(artifact), .call_entry = RH_NO_ENTRY};
    rh_matcher *matcher = rh_allocate(jit, sizeof(*matcher));
    const char *failure =
        matcher ? rh_ask_for_matcher(jit, &compilation, order, tier, &artifact) : "out of memory";
    if (!failure)
        failure = rh_place_matcher(jit, &compilation.scratch, &artifact, matcher);
    if (failure) {
        rh_count_decline(jit, tier, failure);
        rh_deallocate(jit, matcher);
    } else {
        rh_account_for_matcher(jit, tier, matcher, &artifact);
        order->pattern->matchers[order->is_wide] = matcher;
    }
    rh_report_matcher(jit, order, tier, &artifact, failure);
    rh_free_scratch(&compilation.scratch);
    tier->compile_ms += (double)(js__hrtime_ns() - start) / 1e6;
    return !failure;
}

/* Offers the pattern to each tier of the role. */
static void rh_offer_pattern(rh_jit *jit, const rh_pattern_order *order)
{
    for (unsigned i = 0; i < jit->tiers.count; i++) {
        rh_loaded_tier *tier = jit->tiers.tiers[i];
        if (tier->module.tier->role == RH_ROLE_REGEXP &&
            tier->stats.compiled < tier->compile_limit && rh_compile_pattern(jit, order, tier))
            return;
    }
    order->pattern->is_declined[order->is_wide] = true;
}
