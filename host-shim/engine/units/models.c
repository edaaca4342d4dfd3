/* Models: the loops of the array methods that take a callback, as bytecode. A tier inlines one as
 * it would any function, and after an exit the interpreter finishes it. So it has to do all that
 * the builtin would, whatever the callback does to the array. */

enum {
    RH_MODEL_VALUE = RH_MODEL_ARGUMENT_COUNT, /* one more argument, for a variable */
    RH_MODEL_STACK_SIZE = 7,
    RH_MODEL_LONGEST = 128,
};

typedef enum rh_model {
    RH_NO_MODEL,
    RH_MODEL_OF_FOR_EACH,
    RH_MODEL_OF_MAP,
    RH_MODEL_OF_FILTER,
    RH_MODEL_OF_EVERY,
    RH_MODEL_OF_SOME,
    RH_MODEL_OF_REDUCE,
    RH_MODEL_OF_FIND,
    RH_MODEL_OF_FIND_INDEX,
    RH_END_OF_MODELS
} rh_model;

_Static_assert(RH_END_OF_MODELS - 1 == RH_MODEL_COUNT, "a realm has a place for each");

#define RH_GET(argument) OP_get_arg, RH_MODEL_##argument, 0
#define RH_PUT(argument) OP_put_arg, RH_MODEL_##argument, 0
#define RH_ELEMENT RH_GET(VALUE), RH_GET(INDEX), RH_GET(ARRAY)
#define RH_CALL_BACK RH_GET(CARRIED), RH_GET(CALLBACK), RH_ELEMENT, OP_call_method, 3, 0
#define RH_CODE(...) {__VA_ARGS__}, sizeof((uint8_t[]){__VA_ARGS__})
/* Skips the code if the operand has this truth. */
#define RH_UNLESS(truth, ...) OP_if_##truth##8, 1 + sizeof((uint8_t[]){__VA_ARGS__}), __VA_ARGS__

typedef struct rh_code_piece {
    uint8_t bytes[48];
    uint8_t size;
} rh_code_piece;

static const struct {
    rh_code_piece step; /* for an element that is there */
    rh_code_piece result;
    bool visits_holes;
} rh_model_pieces[RH_END_OF_MODELS] = {
    [RH_MODEL_OF_FOR_EACH] = {.step = {RH_CODE(RH_CALL_BACK, OP_drop)},
                              .result = {RH_CODE(OP_undefined)}},
    [RH_MODEL_OF_MAP] = {.step = {RH_CODE(RH_GET(RESULT), RH_GET(INDEX), RH_CALL_BACK,
                                          OP_define_array_el, OP_drop, OP_drop)},
                         .result = {RH_CODE(RH_GET(RESULT))}},
    [RH_MODEL_OF_FILTER] = {.step = {RH_CODE(RH_CALL_BACK,
                                             RH_UNLESS(false, RH_GET(RESULT), RH_GET(RESULT_COUNT),
                                                       RH_GET(VALUE), OP_define_array_el, OP_inc,
                                                       RH_PUT(RESULT_COUNT), OP_drop))},
                            .result = {RH_CODE(RH_GET(RESULT))}},
    [RH_MODEL_OF_EVERY] = {.step = {RH_CODE(RH_CALL_BACK,
                                            RH_UNLESS(true, OP_push_false, OP_return))},
                           .result = {RH_CODE(OP_push_true)}},
    [RH_MODEL_OF_SOME] = {.step = {RH_CODE(RH_CALL_BACK,
                                           RH_UNLESS(false, OP_push_true, OP_return))},
                          .result = {RH_CODE(OP_push_false)}},
    [RH_MODEL_OF_REDUCE] = {.step = {RH_CODE(RH_GET(CALLBACK), RH_GET(CARRIED), RH_ELEMENT, OP_call,
                                             4, 0, RH_PUT(CARRIED))},
                            .result = {RH_CODE(RH_GET(CARRIED))}},
    [RH_MODEL_OF_FIND] = {.step = {RH_CODE(RH_CALL_BACK,
                                           RH_UNLESS(false, RH_GET(VALUE), OP_return))},
                          .result = {RH_CODE(OP_undefined)},
                          .visits_holes = true},
    [RH_MODEL_OF_FIND_INDEX] = {.step = {RH_CODE(RH_CALL_BACK,
                                                 RH_UNLESS(false, RH_GET(INDEX), OP_return))},
                                .result = {RH_CODE(OP_push_minus1)},
                                .visits_holes = true},
};

static void rh_append_piece(JSFunctionBytecode *b, rh_code_piece piece)
{
    memcpy(b->byte_code_buf + b->byte_code_len, piece.bytes, piece.size);
    b->byte_code_len += piece.size;
}

/* Points the short jump that ends at `end` to the end of the code. */
static void rh_land_jump(JSFunctionBytecode *b, int end)
{
    b->byte_code_buf[end - 1] = (uint8_t)(b->byte_code_len - end + 1);
}

static void rh_assemble_model(JSFunctionBytecode *b, unsigned index)
{
    rh_append_piece(
        b, (rh_code_piece){RH_CODE(RH_GET(INDEX), RH_GET(LENGTH), OP_lt, OP_if_false8, 0)});
    int when_done = b->byte_code_len;
    if (!rh_model_pieces[index].visits_holes)
        rh_append_piece(
            b, (rh_code_piece){RH_CODE(RH_GET(INDEX), RH_GET(ARRAY), OP_in, OP_if_false8, 0)});
    int when_absent = b->byte_code_len;
    rh_append_piece(
        b, (rh_code_piece){RH_CODE(RH_GET(ARRAY), RH_GET(INDEX), OP_get_array_el, RH_PUT(VALUE))});
    rh_append_piece(b, rh_model_pieces[index].step);
    if (!rh_model_pieces[index].visits_holes)
        rh_land_jump(b, when_absent);
    rh_append_piece(b, (rh_code_piece){RH_CODE(RH_GET(INDEX), OP_inc, RH_PUT(INDEX), OP_goto8, 0)});
    b->byte_code_buf[b->byte_code_len - 1] = (uint8_t)(1 - b->byte_code_len);
    rh_land_jump(b, when_done);
    rh_append_piece(b, rh_model_pieces[index].result);
    rh_append_piece(b, (rh_code_piece){RH_CODE(OP_return)});
}

/* A model is shared by all callers, so its feedback is fixed: flat arrays, and any callback. */
static void rh_give_model_feedback(rh_function *function)
{
    function->flags |= RH_FUNCTION_MODEL;
    for (uint32_t i = 0; i < function->instruction_count; i++) {
        rh_instruction *instruction = &function->instructions[i];
        instruction->executed = true;
        if (instruction->opcode == RH_OP_HAS_ELEMENT || instruction->opcode == RH_OP_DEFINE_ELEMENT)
            instruction->seen = 1u << (RH_SEEN_ELEMENTS_SHIFT + RH_ELEMENTS_ARRAY);
        if (rh_has_callee_cache(instruction))
            ((rh_call_cache *)rh_instruction_data(instruction))->state = RH_CALLS_MANY;
    }
}

/* Its home object is the builtin. */
static JSValue rh_make_model(JSContext *ctx, JSObject *builtin, unsigned index)
{
    JSValue model = JS_NewObjectProtoClass(ctx, JS_NULL, JS_CLASS_BYTECODE_FUNCTION);
    JSObject *closure = rh_object_or_null(model);
    if (!closure)
        return JS_UNDEFINED;
    JSFunctionBytecode *b = js_mallocz_rt(ctx->rt, sizeof(*b) + RH_MODEL_LONGEST);
    closure->u.func.function_bytecode = b;
    closure->u.func.var_refs = NULL;
    closure->u.func.home_object = JS_VALUE_GET_OBJ(js_dup(rh_object_value(builtin)));
    if (b) {
        *b =
            (JSFunctionBytecode){.is_strict_mode = true,
                                 .byte_code_buf = (uint8_t *)(b + 1),
                                 .arg_count = RH_MODEL_VALUE + 1,
                                 .stack_size = RH_MODEL_STACK_SIZE,
                                 .realm = JS_DupContext(ctx),
                                 .jit = {.countdown = INT32_MAX, .call_cost = 1, .is_model = true}};
        JS_REF_COUNT(b) = 1;
        add_gc_object(ctx->rt, &b->header, JS_GC_OBJ_TYPE_FUNCTION_BYTECODE);
        rh_assemble_model(b, index);
    }
    if (!b || rh_make_unit(ctx->rt->jit.state, b)) {
        rh_release(ctx->rt, model);
        return JS_UNDEFINED;
    }
    rh_give_model_feedback(&b->jit.unit->function);
    return model;
}

/* A tier is at work, so no collection may clear its caches. */
static JSObject *rh_model_of(JSContext *ctx, JSObject *function, unsigned index)
{
    JSRuntime *rt = ctx->rt;
    JSValue *model = &ctx->jit.models[index - 1];
    if (!JS_IsObject(*model)) {
        size_t threshold = rt->malloc_gc_threshold;
        rt->malloc_gc_threshold = SIZE_MAX;
        *model = RH_QUIETLY(rt, rh_make_model(ctx, function, index));
        rt->malloc_gc_threshold = threshold;
    }
    JSObject *closure = rh_object_or_null(*model);
    return closure && closure->u.func.home_object == function ? closure : NULL;
}

/* The builtin, if the function is its model. */
static JSObject *rh_modelled_builtin(JSValueConst function)
{
    JSObject *closure = rh_object_or_null(function);
    const JSFunctionBytecode *b = closure ? rh_code_of_closure(closure) : NULL;
    return b && b->jit.is_model ? closure->u.func.home_object : NULL;
}
