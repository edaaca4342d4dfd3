/* Remembers the programs of sources that are compiled again and again, as by `new RegExp` in a
 * loop. A cell first notes only a hash, so that a source that comes once is not copied. */

enum {
    RH_SOURCE_CELL_COUNT = 256,
    RH_LARGEST_REMEMBERED_SIZE = 16 << 10,
};

typedef struct rh_source {
    int flags;
    bool is_wide;
    uint32_t size;
    uint32_t program_size;
    uint8_t bytes[]; /* the source, then the program */
} rh_source;

typedef struct rh_source_cell {
    uint32_t hash;
    rh_source *source; /* may have another hash */
} rh_source_cell;

static uint32_t rh_size_in_bytes(const JSString *string)
{
    return (uint32_t)string->len << string->is_wide_char;
}

static uint32_t rh_hash_source(JSString *text, int flags)
{
    return rh_hash_bytes(str8(text), rh_size_in_bytes(text)) + (uint32_t)flags * 31;
}

static bool rh_recall_program(JSValue *result, JSContext *ctx, JSValueConst source, int flags)
{
    const rh_regexp_state *state = ctx->rt->jit.regexps.state;
    if (!state || !state->sources || JS_VALUE_GET_TAG(source) != JS_TAG_STRING)
        return false;
    JSString *text = JS_VALUE_GET_STRING(source);
    const rh_source *known =
        state->sources[rh_hash_source(text, flags) % RH_SOURCE_CELL_COUNT].source;
    if (!known || known->flags != flags || known->is_wide != text->is_wide_char ||
        known->size != rh_size_in_bytes(text) || memcmp(known->bytes, str8(text), known->size) != 0)
        return false;
    *result =
        js_new_string8_len(ctx, (const char *)known->bytes + known->size, (int)known->program_size);
    return true;
}

static void rh_remember_program(JSContext *ctx, JSValueConst source, int flags, JSString *program)
{
    rh_jit *jit = ctx->rt->jit.state;
    rh_regexp_state *state = rh_get_regexp_state(ctx->rt);
    if (!state || JS_VALUE_GET_TAG(source) != JS_TAG_STRING)
        return;
    if (!state->sources)
        state->sources = rh_allocate(jit, RH_SOURCE_CELL_COUNT * sizeof(rh_source_cell));
    JSString *text = JS_VALUE_GET_STRING(source);
    size_t size = rh_size_in_bytes(text);
    if (!state->sources || size + program->len > RH_LARGEST_REMEMBERED_SIZE)
        return;
    uint32_t hash = rh_hash_source(text, flags);
    rh_source_cell *cell = &state->sources[hash % RH_SOURCE_CELL_COUNT];
    rh_source *known =
        cell->hash == hash ? rh_allocate(jit, sizeof(*known) + size + program->len) : NULL;
    cell->hash = hash;
    if (!known)
        return;
    *known = (rh_source){flags, text->is_wide_char, (uint32_t)size, program->len};
    memcpy(known->bytes, str8(text), size);
    memcpy(known->bytes + size, str8(program), program->len);
    rh_deallocate(jit, cell->source);
    cell->source = known;
}

static void rh_forget_sources(rh_jit *jit, rh_regexp_state *state)
{
    for (size_t i = 0; state->sources && i < RH_SOURCE_CELL_COUNT; i++)
        rh_deallocate(jit, state->sources[i].source);
    rh_deallocate(jit, state->sources);
}
