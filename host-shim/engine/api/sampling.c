/* Reads the chain of frames for the profiler, with the calls that optimized code has inlined.
 *
 * All of this runs in a signal handler, on the terms of rh_frame_walker. */
#include "host-shim/runtime/sampler.h"

static void rh_sample_script_frame(rh_profile *profile, const JSFunctionBytecode *b,
                                   JSObject *closure)
{
    uint64_t key = rh_key_of_function(b);
    if (rh_sample_known_frame(profile, key))
        return;
    char name[RH_NAME_SIZE] = "";
    char file[RH_FILE_NAME_SIZE];
    rh_place_in_script place = {name, "", b->line_num, b->col_num};
    if (b->func_name != JS_ATOM_NULL || (b->jit.unit && b->jit.unit->name[0]))
        place.function = rh_function_name(b, name);
    else if (closure)
        rh_infer_name(closure, name);
    if (b->filename != JS_ATOM_NULL)
        place.file = JS_AtomGetStrRT(b->realm->rt, file, sizeof(file), b->filename);
    rh_sample_new_frame(profile, key, &place);
}

static void rh_sample_builtin_frame(rh_profile *profile, JSObject *builtin)
{
    char name[RH_INFERRED_NAME_SIZE];
    rh_infer_name(builtin, name);
    rh_sample_named_frame(profile, name[0] ? name : "(native)");
}

static void rh_sample_inlined_frame(rh_profile *profile, const JSFunctionBytecode *b)
{
    if (!b->jit.is_model) {
        rh_sample_script_frame(profile, b, NULL);
        return;
    }
    for (int i = 0; i < RH_MODEL_COUNT; i++) {
        JSValueConst model = b->realm->jit.models[i];
        if (JS_IsObject(model) && rh_code_of_closure(JS_VALUE_GET_OBJ(model)) == b)
            rh_sample_builtin_frame(profile, rh_modelled_builtin(model));
    }
}

static bool rh_code_contains(const rh_code *code, uintptr_t address)
{
    return address - (uintptr_t)code->address < code->size;
}

/* Where code that runs a frame has got to, or zero. If it is in a call, the return address is the
 * first of its addresses below its part of the stack. */
__attribute__((no_sanitize_address)) static uintptr_t
rh_find_progress(const rh_code *code, JSStackFrame *frame, rh_interrupted where)
{
    enum {
        MOST_WORDS_SEARCHED = 256,
    };
    uintptr_t stack = (uintptr_t)rh_record_of(rh_slots_of(frame)) - code->private_bytes;
    if (stack < where.stack)
        return 0;
    if (stack - where.stack < sizeof(rh_record) && rh_code_contains(code, where.pc))
        return where.pc;
    const uintptr_t *word = (const uintptr_t *)stack; /* NOLINT(performance-no-int-to-ptr) */
    for (int i = 0; i < MOST_WORDS_SEARCHED && (uintptr_t)--word >= where.stack; i++) {
        if (rh_code_contains(code, *word))
            return *word - 1;
    }
    return rh_code_contains(code, where.link) ? where.link - 1 : 0;
}

static void rh_sample_inlined_calls(rh_profile *profile, const rh_code *code, uint32_t offset)
{
    uint32_t call = 0;
    for (uint32_t i = 0; i < code->span_count && code->spans[i].offset <= offset; i++)
        call = code->spans[i].inlined_call;
    for (; call; call = code->inlined_calls[call - 1].caller)
        rh_sample_inlined_frame(profile,
                                code->units[code->inlined_calls[call - 1].function]->bytecode);
}

static void rh_sample_frame(JSRuntime *rt, JSStackFrame *frame, rh_interrupted where,
                            rh_profile *profile)
{
    JSObject *function = rh_object_or_null(frame->cur_func);
    if (!function || JS_REF_COUNT(function) <= 0 || function->class_id >= rt->class_count)
        return;
    JSObject *modelled = rh_modelled_builtin(frame->cur_func);
    if (modelled || !js_class_has_bytecode(function->class_id)) {
        rh_sample_builtin_frame(profile, modelled ? modelled : function);
        return;
    }
    const JSFunctionBytecode *b = function->u.func.function_bytecode;
    if (b->realm->rt != rt)
        return;
    /* The interpreter's frames have a pc, and compiled ones a position, which may still be zero. */
    const rh_code *code = b->jit.unit && (intptr_t)frame->cur_pc <= 0 ? b->jit.unit->codes : NULL;
    for (int i = 0; code && i < RH_SERIAL_COUNT; code = code->next, i++) {
        uintptr_t progress = code->span_count ? rh_find_progress(code, frame, where) : 0;
        if (progress) {
            rh_sample_inlined_calls(profile, code, (uint32_t)(progress - (uintptr_t)code->address));
            break;
        }
    }
    rh_sample_script_frame(profile, b, function);
}

static void rh_sample_runtime(void *runtime, rh_interrupted where, rh_profile *profile)
{
    JSRuntime *rt = runtime;
    const rh_jit *jit = rt->jit.state;
    if (jit && jit->is_compiling)
        rh_sample_named_frame(profile, "(compiler)");
    else if (rt->gc_phase == JS_GC_PHASE_REMOVE_CYCLES || (jit && jit->are_references_weak))
        rh_sample_named_frame(profile, "(garbage collector)");
    JSStackFrame *frame = rt->current_stack_frame;
    for (int i = 0; frame && i < RH_MOST_SAMPLED_FRAMES; frame = frame->prev_frame, i++)
        rh_sample_frame(rt, frame, where, profile);
}
