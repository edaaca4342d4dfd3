/* The `jit` object, through which a script inspects and steers its own compilation. */

/* Throws if the value is not a function written in JavaScript. */
static bool rh_require_script_function(JSContext *ctx, JSValueConst value, const char *method)
{
    reheat_error error;
    if (rh_script_function(value, &error))
        return true;
    JS_ThrowTypeError(ctx, "jit.%s: %s", method, error.message);
    return false;
}

/* The engine's own ways to throw would cut the message short, and with it the cause. */
static JSValue rh_throw_failure(JSContext *ctx, const char *method, const reheat_error *error)
{
    char text[sizeof(error->message) + 32];
    if (method)
        snprintf(text, sizeof(text), "jit.%s: %s", method, error->message);
    JSValue message = JS_NewString(ctx, method ? text : error->message);
    JSValue thrown = JS_IsException(message) ? JS_EXCEPTION : JS_NewError(ctx);
    if (JS_IsException(thrown)) {
        JS_FreeValue(ctx, message);
        return JS_EXCEPTION;
    }
    JS_DefinePropertyValue(ctx, thrown, JS_ATOM_message, message,
                           JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE);
    return JS_Throw(ctx, thrown);
}

static JSValue rh_jit_tiers(JSContext *ctx, JSValueConst this_value, int argc, JSValueConst *argv)
{
    (void)this_value, (void)argc, (void)argv;
    JSValue names = JS_NewArray(ctx);
    for (unsigned i = 0; reheat_tier_in_use(ctx->rt, i) && !JS_IsException(names); i++) {
        JSValue name = JS_NewString(ctx, reheat_tier_in_use(ctx->rt, i));
        if (JS_IsException(name) ||
            JS_DefinePropertyValueUint32(ctx, names, i, name, JS_PROP_C_W_E) < 0)
            set_value(ctx, &names, JS_EXCEPTION);
    }
    return names;
}

/* Returns NULL with an exception pending. */
static const char *rh_read_tier_name(JSContext *ctx, JSValueConst list, uint32_t index)
{
    JSValue item = JS_GetPropertyUint32(ctx, list, index);
    if (JS_IsException(item))
        return NULL;
    size_t length = 0;
    const char *name = NULL;
    if (JS_IsString(item))
        name = JS_ToCStringLen(ctx, &length, item);
    else
        JS_ThrowTypeError(ctx, "jit.use: item %u is not a string", index);
    JS_FreeValue(ctx, item);
    if (!name || strlen(name) == length)
        return name;
    JS_FreeCString(ctx, name);
    JS_ThrowTypeError(ctx, "jit.use: item %u has a null character in it", index);
    return NULL;
}

static JSValue rh_jit_use(JSContext *ctx, JSValueConst this_value, int argc, JSValueConst *argv)
{
    (void)this_value, (void)argc;
    int64_t length;
    int is_array = js_is_array(ctx, argv[0]);
    if (!is_array)
        return JS_ThrowTypeError(ctx, "jit.use: the argument is not an array of names or paths");
    if (is_array < 0 || JS_GetLength(ctx, argv[0], &length) < 0)
        return JS_EXCEPTION;
    if (length > RH_MAX_TIERS)
        return JS_ThrowRangeError(ctx, "jit.use: at most %d tiers may be in use", RH_MAX_TIERS);
    const char *names[RH_MAX_TIERS];
    uint32_t count = 0;
    while (count < length && (names[count] = rh_read_tier_name(ctx, argv[0], count)))
        count++;
    reheat_error error;
    JSValue result = count < length ? JS_EXCEPTION : JS_UNDEFINED;
    if (count == length && !reheat_use_tiers(ctx->rt, names, count, &error))
        result = rh_throw_failure(ctx, "use", &error);
    while (count > 0)
        JS_FreeCString(ctx, names[--count]);
    return result;
}

static JSValue rh_jit_compile(JSContext *ctx, JSValueConst this_value, int argc, JSValueConst *argv)
{
    (void)this_value, (void)argc;
    if (!rh_require_script_function(ctx, argv[0], "compile"))
        return JS_EXCEPTION;
    const char *name = JS_ToCString(ctx, argv[1]);
    if (!name)
        return JS_EXCEPTION;
    reheat_error error;
    JSValue result = JS_UNDEFINED;
    if (!reheat_compile(ctx->rt, argv[0], name, &error))
        result = rh_find_tier(&ctx->rt->jit.state->tiers, name)
                     ? rh_throw_failure(ctx, NULL, &error)
                     : JS_ThrowRangeError(ctx, "jit.compile: %s", error.message);
    JS_FreeCString(ctx, name);
    return result;
}

static JSValue rh_jit_ir(JSContext *ctx, JSValueConst this_value, int argc, JSValueConst *argv)
{
    (void)this_value, (void)argc;
    if (!rh_require_script_function(ctx, argv[0], "ir"))
        return JS_EXCEPTION;
    reheat_error error;
    char *listing = reheat_ir(ctx->rt, argv[0], &error);
    if (!listing)
        return rh_throw_failure(ctx, "ir", &error);
    JSValue text = JS_NewString(ctx, listing);
    free(listing);
    return text;
}

static JSValue rh_jit_tier_of(JSContext *ctx, JSValueConst this_value, int argc, JSValueConst *argv)
{
    (void)this_value, (void)argc;
    if (!JS_IsFunction(ctx, argv[0]))
        return JS_ThrowTypeError(ctx, "jit.tierOf: the argument is not a function");
    return JS_NewString(ctx, reheat_tier_of(ctx->rt, argv[0]));
}

static JSValue rh_jit_current_tier(JSContext *ctx, JSValueConst this_value, int argc,
                                   JSValueConst *argv)
{
    (void)this_value, (void)argc, (void)argv;
    return JS_NewString(ctx, reheat_current_tier(ctx->rt));
}

static JSValue rh_jit_deoptimize(JSContext *ctx, JSValueConst this_value, int argc,
                                 JSValueConst *argv)
{
    (void)this_value, (void)argc;
    reheat_error error;
    if (!rh_require_script_function(ctx, argv[0], "deoptimize"))
        return JS_EXCEPTION;
    if (!reheat_deoptimize(ctx->rt, argv[0], &error))
        return rh_throw_failure(ctx, "deoptimize", &error);
    return JS_UNDEFINED;
}

static JSValue rh_jit_stats(JSContext *ctx, JSValueConst this_value, int argc, JSValueConst *argv)
{
    (void)this_value, (void)argc, (void)argv;
    if (!rh_has_stack_for(ctx->rt->jit.state, RH_STACK_FOR_CHORES))
        return JS_ThrowStackOverflow(ctx);
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    bool is_written = stream && reheat_write_stats(ctx->rt, REHEAT_STATS_JSON, stream);
    if (stream && fclose(stream) != 0)
        is_written = false;
    JSValue stats =
        is_written ? JS_ParseJSON(ctx, text, size, "<statistics>") : JS_ThrowOutOfMemory(ctx);
    free(text);
    return stats;
}

bool reheat_expose(JSContext *ctx)
{
    static const JSCFunctionListEntry methods[] = {
        JS_CFUNC_DEF("tiers", 0, rh_jit_tiers),
        JS_CFUNC_DEF("use", 1, rh_jit_use),
        JS_CFUNC_DEF("compile", 2, rh_jit_compile),
        JS_CFUNC_DEF("tierOf", 1, rh_jit_tier_of),
        JS_CFUNC_DEF("currentTier", 0, rh_jit_current_tier),
        JS_CFUNC_DEF("deoptimize", 1, rh_jit_deoptimize),
        JS_CFUNC_DEF("ir", 1, rh_jit_ir),
        JS_CFUNC_DEF("stats", 0, rh_jit_stats),
    };
    static const JSCFunctionListEntry globals[] = {
        JS_OBJECT_DEF("jit", methods, countof(methods), JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE),
    };
    if (!ctx->rt->jit.state) {
        JS_ThrowPlainError(ctx, "the runtime does not have the JIT");
        return false;
    }
    return JS_SetPropertyFunctionList(ctx, ctx->global_obj, globals, countof(globals)) == 0;
}
