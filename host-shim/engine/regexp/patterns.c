/* The table of patterns, which finds a program's heat and code by its content.
 *
 * A program is a string that is never an atom, so its hash_next is free to remember the pattern's
 * handle. No handle is given twice, so nothing need be told when a string or a pattern dies. The
 * table is bounded, and evicts what has not run lately. */

enum {
    RH_FEWEST_PATTERN_PLACES = 32,
    RH_MOST_PATTERNS = 2048,
    RH_MOST_PATTERN_BYTES = 8 << 20,
};

static uint32_t rh_hash_bytes(const uint8_t *bytes, size_t length)
{
    const uint64_t multiplier = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t hash = length;
    size_t i = 0;
    for (; i + sizeof(hash) <= length; i += sizeof(hash))
        hash = (hash ^ hash >> 29 ^ get_u64(bytes + i)) * multiplier;
    for (; i < length; i++)
        hash = (hash ^ bytes[i]) * multiplier;
    return (uint32_t)((hash ^ hash >> 29) * multiplier >> 32);
}

static void rh_release_matcher(rh_jit *jit, rh_matcher *matcher)
{
    if (--matcher->holders > 0)
        return;
    jit->stats.code_bytes -= matcher->size;
    jit->rt->jit.regexps.state->bytes -= matcher->size;
    rh_free_code(&jit->memory, matcher->address, matcher->size);
    rh_deallocate(jit, matcher);
}

/* Those of one tier, or with NULL of any. */
static void rh_forget_matchers(rh_jit *jit, rh_pattern *pattern, const rh_loaded_tier *tier)
{
    for (size_t width = 0; width < countof(pattern->matchers); width++) {
        rh_matcher *matcher = pattern->matchers[width];
        pattern->is_declined[width] = false;
        if (matcher && (!tier || matcher->tier == tier)) {
            pattern->matchers[width] = NULL;
            rh_release_matcher(jit, matcher);
        }
    }
}

static void rh_evict_pattern(rh_jit *jit, rh_pattern *pattern)
{
    rh_regexp_fields *fields = &jit->rt->jit.regexps;
    rh_pattern **link = &fields->state->buckets[pattern->hash & fields->pattern_mask];
    while (*link != pattern)
        link = &(*link)->next_in_bucket;
    *link = pattern->next_in_bucket;
    fields->patterns[pattern->handle & fields->pattern_mask] = NULL;
    fields->state->pattern_count--;
    fields->state->bytes -= pattern->length;
    rh_forget_matchers(jit, pattern, NULL);
    rh_deallocate(jit, pattern);
}

static void rh_make_room_for_pattern(rh_jit *jit)
{
    rh_regexp_fields *fields = &jit->rt->jit.regexps;
    rh_regexp_state *state = fields->state;
    while (state->pattern_count >= RH_MOST_PATTERNS ||
           (state->pattern_count && state->bytes > RH_MOST_PATTERN_BYTES)) {
        rh_pattern *pattern = fields->patterns[state->eviction_hand++ & fields->pattern_mask];
        if (pattern && pattern->is_used)
            pattern->is_used = false;
        else if (pattern)
            rh_evict_pattern(jit, pattern);
    }
}

/* Frees the code of the patterns that have not run since the last time. */
static void rh_forget_idle_matchers(rh_jit *jit)
{
    const rh_regexp_fields *fields = &jit->rt->jit.regexps;
    for (uint32_t i = 0; i <= fields->pattern_mask; i++) {
        rh_pattern *pattern = fields->patterns[i];
        if (!pattern || !(pattern->matchers[0] || pattern->matchers[1]))
            continue;
        if (!pattern->is_used) {
            rh_forget_matchers(jit, pattern, NULL);
            memset(pattern->heat, 0, sizeof(pattern->heat));
        }
        pattern->is_used = false;
    }
}

static void rh_link_pattern(rh_regexp_fields *fields, rh_pattern *pattern)
{
    rh_pattern **bucket = &fields->state->buckets[pattern->hash & fields->pattern_mask];
    pattern->next_in_bucket = *bucket;
    *bucket = pattern;
    fields->patterns[pattern->handle & fields->pattern_mask] = pattern;
}

static bool rh_grow_pattern_table(rh_jit *jit)
{
    rh_regexp_fields *fields = &jit->rt->jit.regexps;
    rh_pattern **old = fields->patterns;
    size_t old_capacity = old ? (size_t)fields->pattern_mask + 1 : 0;
    size_t capacity = old ? 2 * old_capacity : RH_FEWEST_PATTERN_PLACES;
    rh_pattern **places = rh_allocate(jit, 2 * capacity * sizeof(rh_pattern *));
    if (!places)
        return false;
    fields->patterns = places;
    fields->state->buckets = places + capacity;
    fields->pattern_mask = (uint32_t)capacity - 1;
    for (size_t i = 0; i < old_capacity; i++) {
        if (old[i])
            rh_link_pattern(fields, old[i]);
    }
    rh_deallocate(jit, old);
    return true;
}

static rh_pattern *rh_add_pattern(rh_jit *jit, JSString *program, uint32_t hash)
{
    rh_regexp_fields *fields = &jit->rt->jit.regexps;
    rh_regexp_state *state = fields->state;
    rh_make_room_for_pattern(jit);
    if (state->last_handle > UINT32_MAX - 2 * RH_MOST_PATTERNS ||
        (2 * state->pattern_count >= fields->pattern_mask && !rh_grow_pattern_table(jit)))
        return NULL;
    rh_pattern *pattern = rh_allocate(jit, sizeof(*pattern) + program->len);
    if (!pattern)
        return NULL;
    do
        pattern->handle = ++state->last_handle;
    while (fields->patterns[pattern->handle & fields->pattern_mask]);
    pattern->hash = hash;
    pattern->length = program->len;
    memcpy(pattern->program, str8(program), program->len);
    rh_link_pattern(fields, pattern);
    state->pattern_count++;
    state->bytes += pattern->length;
    return pattern;
}

static force_inline rh_pattern *rh_pattern_by_handle(const JSRuntime *rt, const JSString *program)
{
    const rh_regexp_fields *fields = &rt->jit.regexps;
    rh_pattern *pattern =
        fields->patterns ? fields->patterns[program->hash_next & fields->pattern_mask] : NULL;
    return pattern && pattern->handle == program->hash_next && !program->atom_type ? pattern : NULL;
}

/* Returns NULL if it cannot be kept. Any other pattern may be evicted. */
static rh_pattern *rh_get_pattern(rh_jit *jit, JSString *program)
{
    const rh_regexp_fields *fields = &jit->rt->jit.regexps;
    rh_pattern *pattern = rh_pattern_by_handle(jit->rt, program);
    if (pattern || program->atom_type || program->is_wide_char || !rh_get_regexp_state(jit->rt))
        return pattern;
    uint32_t hash = rh_hash_bytes(str8(program), program->len);
    pattern = fields->patterns ? fields->state->buckets[hash & fields->pattern_mask] : NULL;
    while (pattern && (pattern->hash != hash || pattern->length != program->len ||
                       memcmp(pattern->program, str8(program), program->len) != 0))
        pattern = pattern->next_in_bucket;
    if (!pattern)
        pattern = rh_add_pattern(jit, program, hash);
    if (pattern)
        program->hash_next = pattern->handle;
    return pattern;
}
