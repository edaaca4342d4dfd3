/* Keeps the source text of functions, for `toString`.
 *
 * The engine copies each function's text, and so each byte once for every function around it. Here
 * the parser only points into its input, and the text is copied when the bytecode is made. A
 * function may then share its copy with all the functions inside it. The block's header counts its
 * users, and a function's part of it has no terminator. */

typedef struct rh_shared_text {
    char *block;
    const char *original; /* in the parser's input */
    int length;
} rh_shared_text;

/* What is known of a function while its bytecode is being made. */
typedef struct rh_creation {
    rh_shared_text text; /* for the functions inside it, or all zero */
    bool spares_cells;
} rh_creation;

static int64_t rh_length_of_inner_text(const JSFunctionDef *function, int64_t enough)
{
    int64_t length = 0;
    struct list_head *link;
    list_for_each (link, &function->child_list) {
        const JSFunctionDef *inner = list_entry(link, JSFunctionDef, link);
        length += inner->source_len;
        if (length < enough)
            length += rh_length_of_inner_text(inner, enough - length);
        if (length >= enough)
            break;
    }
    return length;
}

/* An inner function keeps the whole block alive, and often outlives the outer one. So a function
 * that is mostly data or comments does not share. The engine's dumps need terminators. */
static bool rh_should_share_text(const JSRuntime *rt, const JSFunctionDef *function)
{
    int64_t enough = function->source_len - function->source_len / 4;
    return !rt->malloc_state.malloc_limit && !JS_GetDumpFlags((JSRuntime *)rt) &&
           rh_length_of_inner_text(function, enough) >= enough;
}

/* Points the function at text that will last, and returns the block that it now has a use of, or
 * NULL after throwing. */
static no_inline char *rh_keep_text(JSContext *ctx, JSFunctionDef *function, rh_shared_text *shared)
{
    uintptr_t offset = (uintptr_t)function->source - (uintptr_t)shared->original;
    if (shared->block && offset <= (uintptr_t)shared->length &&
        offset + (uintptr_t)function->source_len <= (uintptr_t)shared->length) {
        function->source = shared->block + offset;
        JS_REF_COUNT(shared->block)++;
        return shared->block;
    }
    char *block = js_strndup(ctx, function->source, (size_t)function->source_len);
    if (!block)
        return NULL;
    JS_REF_COUNT(block) = 1;
    if (rh_should_share_text(ctx->rt, function))
        *shared = (rh_shared_text){block, function->source, function->source_len};
    function->source = block;
    return block;
}

static void rh_release_source(JSRuntime *rt, char *block)
{
    if (block && --JS_REF_COUNT(block) == 0)
        js_free_rt(rt, block);
}

/* Its share of the memory that text takes, or less. */
static int64_t rh_size_of_source(const JSFunctionBytecode *b)
{
    return (b->source_len + 1) /
           (b->jit.counts_text ? JS_REF_COUNT(b->source - b->jit.text_offset) : 1);
}

/* The engine's own calls this for each inner function. */
static JSValue js_create_function(JSContext *ctx, JSFunctionDef *function)
{
    rh_creation creation = {0};
    if (function->parent)
        creation.text = function->parent->creation->text;
    char *block = function->source ? rh_keep_text(ctx, function, &creation.text) : NULL;
    if (function->source && !block) {
        js_free_function_def(ctx, function);
        return JS_EXCEPTION;
    }
    function->creation = &creation;
    JSValue created = stock_js_create_function(ctx, function);
    if (JS_IsException(created)) {
        rh_release_source(ctx->rt, block);
        return created;
    }
    JSFunctionBytecode *b = JS_VALUE_GET_PTR(created);
    b->jit.counts_text = block != NULL;
    b->jit.text_offset = block ? (uint32_t)(b->source - block) : 0;
    b->jit.spares_cells = creation.spares_cells;
    return created;
}

static void free_function_bytecode(JSRuntime *rt, JSFunctionBytecode *b)
{
    if (b->jit.counts_text) {
        rh_release_source(rt, b->source - b->jit.text_offset);
        b->source = NULL;
    }
    stock_free_function_bytecode(rt, b);
}
