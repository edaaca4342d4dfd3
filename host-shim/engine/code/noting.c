/* Notes for the statistics which functions are hot, and where code was left or refused. The notes
 * are copies, so they outlast the functions. */

enum {
    RH_NAME_SIZE = 128,
    RH_FILE_NAME_SIZE = 1024,
};

/* Leaves `name` empty if the closure has none. */
static void rh_infer_name(JSObject *closure, char name[RH_INFERRED_NAME_SIZE])
{
    JSProperty *property;
    JSShapeProperty *entry = find_own_property(&property, closure, JS_ATOM_name);
    name[0] = '\0';
    if (!entry || !rh_is_plain_data(entry) || JS_VALUE_GET_TAG(property->u.value) != JS_TAG_STRING)
        return;
    JSString *text = JS_VALUE_GET_STRING(property->u.value);
    if (text->is_wide_char)
        utf8_encode_buf16(name, RH_INFERRED_NAME_SIZE, str16(text), text->len);
    else
        utf8_encode_buf8(name, RH_INFERRED_NAME_SIZE, str8(text), text->len);
}

static const char *rh_function_name(const JSFunctionBytecode *b, char name[RH_NAME_SIZE])
{
    if (b->func_name != JS_ATOM_NULL)
        return JS_AtomGetStrRT(b->realm->rt, name, RH_NAME_SIZE, b->func_name);
    return b->jit.unit && b->jit.unit->name[0] ? b->jit.unit->name : "<anonymous>";
}

static uint64_t rh_mix(uint64_t hash, uint64_t part)
{
    hash = (hash ^ part) * 0x9e3779b97f4a7c15u;
    return hash ^ hash >> 32;
}

/* Unlike the atom's number, this is not handed on to another text. */
static uint32_t rh_hash_of_atom(const JSRuntime *rt, JSAtom atom)
{
    return __JS_AtomIsTaggedInt(atom) ? atom : rt->atom_array[atom]->hash;
}

/* Functions that were made from the same text at the same place count as one. */
static uint64_t rh_key_of_function(const JSFunctionBytecode *b)
{
    uint64_t key = rh_mix(0, rh_hash_of_atom(b->realm->rt, b->func_name));
    key = rh_mix(key, rh_hash_of_atom(b->realm->rt, b->filename));
    key = rh_mix(key, (uint32_t)b->byte_code_len);
    return rh_mix(key, (uint64_t)b->line_num << 32 | (uint32_t)b->col_num);
}

/* Without an instruction, the place is the function's start. */
static void rh_add_note(rh_findings *list, rh_finding finding, JSFunctionBytecode *b,
                        const rh_instruction *instruction)
{
    char name[RH_NAME_SIZE];
    char file[RH_FILE_NAME_SIZE];
    rh_place_in_script *place = &finding.place;
    *place = (rh_place_in_script){rh_function_name(b, name), "", b->line_num, b->col_num};
    if (b->filename != JS_ATOM_NULL)
        place->file = JS_AtomGetStrRT(b->realm->rt, file, sizeof(file), b->filename);
    if (instruction)
        place->line = find_line_num(b->realm, b, rh_pc_after(instruction) - b->byte_code_buf - 1,
                                    &place->column);
    rh_add_finding(list, &finding);
}

/* `reason` must last as long as the runtime. */
static void rh_note_event(rh_findings *list, const rh_loaded_tier *tier, const char *reason,
                          JSFunctionBytecode *b, const rh_instruction *instruction)
{
    uint64_t key = rh_mix(rh_mix(rh_key_of_function(b), (uintptr_t)tier), (uintptr_t)reason);
    if (instruction)
        key = rh_mix(key, (uint64_t)(rh_pc_after(instruction) - b->byte_code_buf));
    rh_finding *known = rh_find_finding(list, key);
    if (known) {
        known->count++;
        return;
    }
    rh_finding finding = {.key = key, .count = 1, .tier = tier->stats.name, .reason = reason};
    rh_add_note(list, finding, b, instruction);
}

static const JSStackFrame *rh_innermost_script_frame(const JSRuntime *rt)
{
    const JSStackFrame *frame = rt->current_stack_frame;
    while (frame && !rh_runs_script(frame))
        frame = frame->prev_frame;
    return frame;
}

static const char *rh_tier_name(const rh_code *code)
{
    return code ? code->tier->stats.name : "interpreter";
}

static const rh_code *rh_best_code(const rh_unit *unit)
{
    const rh_code *best = NULL;
    for (const rh_code *code = unit->codes; code; code = code->next) {
        if (code->is_valid && (!best || code->tier->role > best->tier->role))
            best = code;
    }
    return best;
}

/* Brings a function's work and tier up to date. */
static void rh_note_function(const rh_unit *unit)
{
    rh_findings *list = &unit->jit->stats.hot_functions;
    rh_finding finding = {
        .key = rh_key_of_function(unit->bytecode),
        .count = unit->work + (uint64_t)max_int(unit->granted - unit->function.budget, 0),
        .tier = rh_tier_name(rh_best_code(unit)),
    };
    if (!finding.count && !unit->codes)
        return;
    rh_finding *known = rh_find_finding(list, finding.key);
    if (!known && rh_deserves_room(list, finding.count)) {
        rh_add_note(list, finding, unit->bytecode, NULL);
    } else if (known && known->count <= finding.count) {
        known->count = finding.count;
        known->tier = finding.tier;
    }
}
