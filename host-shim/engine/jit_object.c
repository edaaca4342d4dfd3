/* The `jit` object, through which a script inspects and steers its own compilation. */

static JSValue rh_tier_name(JSContext *ctx, const rh_code *code)
{
    return JS_NewString(ctx, code ? code->tier->stats.name : "interpreter");
}

/* Throws if the value is not a function written in JavaScript. */
static JSObject *rh_script_function(JSContext *ctx, JSValueConst value, const char *method)
{
    JSObject *function = rh_object_or_null(value);
    if (function && js_class_has_bytecode(function->class_id))
        return function;
    JS_ThrowTypeError(ctx, "jit.%s: the argument is not a function written in JavaScript", method);
    return NULL;
}

/* A coroutine is never called, but resumed, the first time at its start. */
static uint32_t rh_first_entry(const JSFunctionBytecode *b)
{
    return b->func_kind == JS_FUNC_NORMAL ? RH_NO_INSTRUCTION : 0;
}

static JSValue rh_jit_tiers(JSContext *ctx, JSValueConst this_value, int argc, JSValueConst *argv)
{
    (void)this_value, (void)argc, (void)argv;
    rh_jit *jit = ctx->rt->jit.state;
    rh_open_default_tiers(jit);
    JSValue names = JS_NewArray(ctx);
    for (unsigned i = 0; i < jit->tiers.count && !JS_IsException(names); i++) {
        JSValue name = JS_NewString(ctx, jit->tiers.tiers[i]->stats.name);
        if (JS_IsException(name) ||
            JS_DefinePropertyValueUint32(ctx, names, i, name, JS_PROP_C_W_E) < 0)
            set_value(ctx, &names, JS_EXCEPTION);
    }
    return names;
}

/* Returns false with an exception pending. */
static bool rh_compile_on_demand(JSContext *ctx, JSObject *function, rh_loaded_tier *tier,
                                 char **listing)
{
    rh_jit *jit = ctx->rt->jit.state;
    JSFunctionBytecode *b = function->u.func.function_bytecode;
    reheat_error why;
    rh_code *code = NULL;
    const char *failure = b->jit.unit ? NULL : rh_warm_up(jit, b);
    rh_gate *gate = failure ? NULL : rh_get_gate(b->jit.unit, rh_first_entry(b));
    rh_fail(&why, "%s", failure ? failure : "out of memory");
    rh_unit *unit = b->jit.unit;
    rh_order order = {
        .unit = unit, .entry = rh_first_entry(b), .closure = function, .listing = listing};
    /* Without feedback, the code would do nothing but leave. */
    if (gate && !unit->function.instructions[0].executed)
        order.flags = RH_REQUEST_COMPLETE;
    if (!gate || !rh_compile(&order, tier, &code, &why)) {
        JS_ThrowPlainError(ctx, "tier '%s' declines the function: %s", tier->stats.name,
                           why.message);
        return false;
    }
    if (listing)
        return true;
    bool is_baseline = tier->module.tier->role == RH_ROLE_BASELINE;
    if (gate->code)
        rh_invalidate_code(gate->code);
    if (is_baseline && unit->baseline)
        rh_invalidate_code(unit->baseline);
    *(is_baseline ? &unit->baseline : &gate->code) = code;
    b->jit.call_cost = (uint16_t)max_int(b->jit.call_cost, 1);
    if (is_baseline)
        rh_start_heating(unit, rh_hot_threshold(unit));
    rh_update_entry(unit);
    return true;
}

static JSValue rh_jit_compile(JSContext *ctx, JSValueConst this_value, int argc, JSValueConst *argv)
{
    (void)this_value, (void)argc;
    rh_jit *jit = ctx->rt->jit.state;
    JSObject *function = rh_script_function(ctx, argv[0], "compile");
    const char *name = function ? JS_ToCString(ctx, argv[1]) : NULL;
    if (!name)
        return JS_EXCEPTION;
    rh_open_default_tiers(jit);
    rh_loaded_tier *tier = rh_find_tier(&jit->tiers, name);
    if (!tier)
        JS_ThrowRangeError(ctx, "jit.compile: no tier called '%s' is in use", name);
    JS_FreeCString(ctx, name);
    return tier && rh_compile_on_demand(ctx, function, tier, NULL) ? JS_UNDEFINED : JS_EXCEPTION;
}

static JSValue rh_jit_ir(JSContext *ctx, JSValueConst this_value, int argc, JSValueConst *argv)
{
    (void)this_value, (void)argc;
    rh_jit *jit = ctx->rt->jit.state;
    JSObject *function = rh_script_function(ctx, argv[0], "ir");
    if (!function)
        return JS_EXCEPTION;
    rh_open_default_tiers(jit);
    rh_loaded_tier *tier = rh_first_tier(&jit->tiers, RH_ROLE_OPTIMIZING);
    if (!tier)
        return JS_ThrowPlainError(ctx, "jit.ir: no optimizing tier is in use");
    char *listing = NULL;
    if (!rh_compile_on_demand(ctx, function, tier, &listing))
        return JS_EXCEPTION;
    JSValue text = JS_NewString(ctx, listing);
    free(listing);
    return text;
}

static JSValue rh_jit_tier_of(JSContext *ctx, JSValueConst this_value, int argc, JSValueConst *argv)
{
    (void)this_value, (void)argc;
    if (!JS_IsFunction(ctx, argv[0]))
        return JS_ThrowTypeError(ctx, "jit.tierOf: the argument is not a function");
    JSObject *function = JS_VALUE_GET_OBJ(argv[0]);
    rh_unit *unit = js_class_has_bytecode(function->class_id)
                        ? function->u.func.function_bytecode->jit.unit
                        : NULL;
    if (!unit)
        return rh_tier_name(ctx, NULL);
    rh_gate *gate = rh_find_gate(unit, rh_first_entry(unit->bytecode));
    /* The next call of a hot function would compile it first. */
    if (gate == &unit->call_gate && unit->is_hot)
        rh_optimize_at(unit, gate, function, NULL);
    return rh_tier_name(ctx, gate && gate->code ? gate->code : unit->baseline);
}

static JSValue rh_jit_current_tier(JSContext *ctx, JSValueConst this_value, int argc,
                                   JSValueConst *argv)
{
    (void)this_value, (void)argc, (void)argv;
    const JSStackFrame *frame = ctx->rt->current_stack_frame;
    while (frame && !rh_runs_script(frame))
        frame = frame->prev_frame;
    /* A baseline frame that an exit rebuilt is stepped as far as its next block. */
    if (frame && frame == ctx->rt->jit.state->stepped_frame)
        return rh_tier_name(ctx, rh_bytecode_of(frame)->jit.unit->baseline);
    return rh_tier_name(ctx, frame ? rh_code_of(frame) : NULL);
}

static bool rh_code_includes(const rh_code *code, const rh_unit *unit)
{
    for (uint32_t i = 0; i < code->unit_count; i++) {
        if (code->units[i] == unit)
            return true;
    }
    return code->unit == unit;
}

static JSValue rh_jit_deoptimize(JSContext *ctx, JSValueConst this_value, int argc,
                                 JSValueConst *argv)
{
    (void)this_value, (void)argc;
    JSObject *function = rh_script_function(ctx, argv[0], "deoptimize");
    if (!function)
        return JS_EXCEPTION;
    struct list_head *link;
    list_for_each (link, &ctx->rt->jit.state->units) {
        rh_unit *unit = list_entry(link, rh_unit, link);
        for (rh_gate *gate = &unit->call_gate; gate; gate = gate->next) {
            if (!gate->code ||
                !rh_code_includes(gate->code, function->u.func.function_bytecode->jit.unit))
                continue;
            /* It was not the code's fault. */
            gate->compilations -= gate->compilations > 1;
            rh_invalidate_code(gate->code);
            rh_start_heating(unit, rh_hot_threshold(unit));
        }
    }
    return JS_UNDEFINED;
}

static JSValue rh_jit_stats(JSContext *ctx, JSValueConst this_value, int argc, JSValueConst *argv)
{
    (void)this_value, (void)argc, (void)argv;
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
