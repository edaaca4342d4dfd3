/* The functions of quickjs.h that change what compiled code takes for granted, and that no script
 * can reach. Hosts call them while they set up, so it is enough to start afresh after each. */

static void rh_forget_all_assumptions(JSRuntime *rt, const char *cause)
{
    rh_jit *jit = rt->jit.state;
    if (!jit || list_empty(&jit->units))
        return;
    rt->jit.change = (rh_change){cause, JS_ATOM_NULL};
    for (rh_background_job *job = jit->background_jobs; job; job = job->next)
        rh_on_compilation_spoiled(jit, &job->attempt.compilation.dependent);
    struct list_head *link;
    list_for_each (link, &jit->units) {
        rh_unit *unit = list_entry(link, rh_unit, link);
        for (rh_code *code = unit->codes; code; code = code->next) {
            if (code->is_valid && code != unit->baseline)
                code->dependent.on_change(jit, &code->dependent);
        }
        for (uint32_t i = 0; i < unit->cache_count; i++) {
            rh_instruction *instruction = &unit->function.instructions[unit->caches[i]];
            if (rh_has_name_cache(instruction))
                rh_make_cache_stale(
                    jit, &((rh_name_cache *)rh_instruction_data(instruction))->dependent);
            else if (rh_has_shape_cache(instruction))
                instruction->seen &= ~(uint32_t)RH_SEEN_PLANNED;
        }
    }
}

/* Code holds a function whose bit it relies on. It only relies on a clear one when it binds a
 * script's function. */
bool JS_SetConstructorBit(JSContext *ctx, JSValueConst function, bool is_constructor)
{
    const JSObject *object = rh_object_or_null(function);
    if (object && object->is_constructor && !is_constructor && JS_REF_COUNT(object) > 1)
        rh_forget_all_assumptions(ctx->rt, "the host cleared a constructor bit");
    else if (object && !object->is_constructor && is_constructor && JS_REF_COUNT(object) > 1 &&
             js_class_has_bytecode(object->class_id))
        rh_forget_all_assumptions(ctx->rt, "the host set a constructor bit");
    return stock_JS_SetConstructorBit(ctx, function, is_constructor);
}

void JS_SetIsHTMLDDA(JSContext *ctx, JSValueConst object)
{
    static const char cause[] = "the host made an object falsy";
    if (JS_IsObject(object) && JS_REF_COUNT(JS_VALUE_GET_OBJ(object)) > 1)
        rh_forget_all_assumptions(ctx->rt, cause);
    if (JS_IsObject(object))
        rh_break_runtime_fact(ctx->rt, &ctx->rt->jit.true_objects, cause);
    stock_JS_SetIsHTMLDDA(ctx, object);
}

void JS_SetClassProto(JSContext *ctx, JSClassID class_id, JSValue prototype)
{
    if (class_id < JS_CLASS_INIT_COUNT)
        rh_forget_all_assumptions(ctx->rt, "the host replaced a built-in prototype");
    if (class_id == JS_CLASS_REGEXP)
        ctx->rt->jit.regexps.trusted_realm = NULL;
    stock_JS_SetClassProto(ctx, class_id, prototype);
}

/* The exports of a module that is written in C are never taken for constants. */
int JS_SetModuleExport(JSContext *ctx, JSModuleDef *module, const char *name, JSValue value)
{
    if (!module->init_func)
        rh_forget_all_assumptions(ctx->rt, "the host assigned to a module's export");
    return stock_JS_SetModuleExport(ctx, module, name, value);
}
