/* Makes and frees the JIT's view of a function: its instructions and their caches. */

enum {
    /* Keeps positions within their bits, and a function's code within a few megabytes. */
    RH_MAX_BYTECODE_SIZE = 1 << 20,
};

static const char rh_inconsistent[] = "the bytecode is inconsistent";

/* The instruction that a byte offset starts, or RH_NO_INSTRUCTION. */
static uint32_t rh_instruction_at(const rh_instruction *instructions, uint32_t count,
                                  const uint8_t *pc)
{
    uint32_t low = 0;
    uint32_t high = count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if ((const uint8_t *)instructions[middle].host_data < pc)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && instructions[low].host_data == pc ? low : RH_NO_INSTRUCTION;
}

static uint32_t rh_index_of_pc(const rh_unit *unit, const uint8_t *pc)
{
    return rh_instruction_at(unit->function.instructions, unit->function.instruction_count, pc);
}

/* Folds `typeof x == "name"` into one instruction, and leaves the other two with nothing to do. */
static void rh_fuse_typeof(rh_instruction *three)
{
    if (three[0].opcode != RH_OP_TYPEOF || three[1].opcode != RH_OP_PUSH_CONSTANT ||
        rh_engine_opcode(&three[1]) != OP_push_atom_value ||
        (three[2].opcode != RH_OP_EQUAL && three[2].opcode != RH_OP_STRICT_EQUAL) ||
        ((three[1].flags | three[2].flags) & RH_INSTRUCTION_STARTS_BLOCK))
        return;
    three[0].opcode = RH_OP_TYPEOF_IS;
    three[0].flags |= RH_INSTRUCTION_PUSHES_BOOL;
    three[0].a = three[1].a;
    three[0].b = three[2].b;
    for (int i = 1; i < 3; i++)
        three[i] = (rh_instruction){.opcode = RH_OP_NOP,
                                    .flags = three[0].flags & RH_INSTRUCTION_REACHABLE,
                                    .depth = three[0].depth,
                                    .host_data = three[i].host_data};
}

/* Lets a closure be made with the name that the next opcode would give it, which goes to its `b`.
 * That leaves nothing to do for a `set_name`, and a plain definition for a literal's method. */
static void rh_fuse_naming(const JSFunctionBytecode *b, rh_instruction *two)
{
    uint8_t opcode = rh_engine_opcode(&two[1]);
    if (two[0].opcode != RH_OP_NEW_CLOSURE || (two[1].flags & RH_INSTRUCTION_STARTS_BLOCK) ||
        (opcode != OP_set_name && opcode != OP_define_method))
        return;
    const JSFunctionBytecode *made = rh_nested_function(b, two[0].a);
    const uint8_t *operands = (const uint8_t *)two[1].host_data + 1;
    JSAtom name = get_u32(operands);
    if (!rh_is_plain_name(b->realm->rt, name) ||
        (made->func_name != JS_ATOM_NULL && made->func_name != JS_ATOM_empty_string))
        return;
    if (opcode == OP_set_name) {
        two[1].opcode = RH_OP_NOP;
        two[1].pops = two[1].pushes = 0;
    } else if (operands[sizeof(name)] == (OP_DEFINE_METHOD_METHOD | OP_DEFINE_METHOD_ENUMERABLE) &&
               !made->need_home_object) {
        two[1].opcode = RH_OP_DEFINE_FIELD;
        two[1].a = (int32_t)name;
    } else {
        return;
    }
    two[0].b = (int32_t)name;
}

static bool rh_operand_is_in_range(const JSFunctionBytecode *b, const rh_instruction *instruction)
{
    uint32_t operand = (uint32_t)instruction->a;
    uint32_t variable_count = (uint32_t)b->arg_count + b->var_count;
    switch (short_opcode_info(rh_engine_opcode(instruction)).fmt) {
    case OP_FMT_const:
    case OP_FMT_const8:
        return operand < (uint32_t)b->cpool_count;
    case OP_FMT_var_ref:
    case OP_FMT_none_var_ref:
        return operand < b->closure_var_count;
    case OP_FMT_arg:
    case OP_FMT_none_arg:
        return operand < b->arg_count;
    case OP_FMT_loc:
    case OP_FMT_loc8:
    case OP_FMT_none_loc:
        return operand + (instruction->opcode == RH_OP_GENERIC) < variable_count && b->vardefs;
    default:
        return true;
    }
}

static const char *rh_decode(rh_control_flow *flow, const JSFunctionBytecode *b)
{
    const uint8_t *end = b->byte_code_buf + b->byte_code_len;
    for (const uint8_t *pc = b->byte_code_buf; pc < end; pc += short_opcode_info(*pc).size) {
        if (*pc == OP_invalid || *pc >= OP_COUNT || pc + short_opcode_info(*pc).size > end)
            return rh_inconsistent;
        rh_instruction *first = &flow->instructions[flow->count++];
        *first = rh_translate(b, pc);
        flow->count += rh_translate_second_half(first, first + 1);
    }
    for (uint32_t i = 0; i < flow->count; i++) {
        rh_instruction *instruction = &flow->instructions[i];
        if (!rh_operand_is_in_range(b, instruction))
            return rh_inconsistent;
        if (!rh_is_jump(instruction))
            continue;
        if (instruction->a < 0 || instruction->a >= b->byte_code_len)
            return rh_inconsistent;
        instruction->a = (int32_t)rh_instruction_at(flow->instructions, flow->count,
                                                    b->byte_code_buf + instruction->a);
        if (instruction->a < 0)
            return rh_inconsistent;
    }
    if (!flow->count || !rh_trace_flow(flow))
        return rh_inconsistent;
    for (uint32_t i = 0; i + 2 < flow->count; i++)
        rh_fuse_typeof(&flow->instructions[i]);
    for (uint32_t i = 0; i + 1 < flow->count; i++)
        rh_fuse_naming(b, &flow->instructions[i]);
    rh_mark_fixed_keys(flow->instructions, flow->count);
    return NULL;
}

static bool rh_has_cache(const rh_instruction *instruction)
{
    return rh_has_name_cache(instruction) || rh_has_callee_cache(instruction) ||
           rh_has_shape_cache(instruction);
}

static size_t rh_data_size(const JSFunctionBytecode *b, const rh_instruction *instruction)
{
    if (instruction->opcode == RH_OP_NEW_CLOSURE)
        return sizeof(rh_closure_plan) +
               (rh_nested_function(b, instruction->a)->closure_var_count + 2u) / 2 * sizeof(void *);
    if (instruction->opcode == RH_OP_GENERIC_BRANCH)
        return sizeof(rh_with_cache);
    if (instruction->opcode == RH_OP_SUSPEND)
        return sizeof(rh_suspension);
    if (rh_has_name_cache(instruction))
        return sizeof(rh_name_cache);
    if (rh_has_callee_cache(instruction))
        return sizeof(rh_callee_cache);
    if (rh_has_shape_cache(instruction))
        return sizeof(rh_shape_cache);
    return rh_has_constant(instruction) ? sizeof(JSValue) : 0;
}

/* The types for which typeof gives a name, or zero if the tag does not settle that. */
static uint32_t rh_types_named(JSAtom name)
{
    switch (name) {
    case JS_ATOM_number:
        return RH_TYPE_BIT(INT) | RH_TYPE_BIT(FLOAT);
    case JS_ATOM_string:
        return RH_TYPE_BIT(STRING) | RH_TYPE_BIT(ROPE);
    case JS_ATOM_boolean:
        return RH_TYPE_BIT(BOOL);
    case JS_ATOM_symbol:
        return RH_TYPE_BIT(SYMBOL);
    default:
        return 0;
    }
}

static void rh_list_captures(const JSFunctionBytecode *b, const JSFunctionBytecode *made,
                             JSAtom given_name, rh_closure_plan *plan)
{
    JSAtom name = given_name != JS_ATOM_NULL ? given_name : made->func_name;
    plan->captures[made->closure_var_count] =
        (int32_t)(name != JS_ATOM_NULL ? name : JS_ATOM_empty_string);
    plan->code = made;
    plan->capture_count = made->closure_var_count;
    for (uint32_t i = 0; i < plan->capture_count; i++) {
        int slot = rh_captured_slot(b, &made->closure_var[i]);
        plan->captures[i] = slot < 0 ? ~(int32_t)made->closure_var[i].var_idx : slot;
    }
}

static void rh_initialize_data(const JSFunctionBytecode *b, rh_instruction *instruction)
{
    if (instruction->opcode == RH_OP_NEW_CLOSURE)
        rh_list_captures(b, rh_nested_function(b, instruction->a), (JSAtom)instruction->b,
                         rh_instruction_data(instruction));
    if (instruction->opcode == RH_OP_GENERIC_BRANCH && instruction->b != RH_WITH_OTHER)
        ((rh_with_cache *)rh_instruction_data(instruction))->name =
            rh_from_engine(rh_constant_of(b, instruction));
    if (instruction->opcode == RH_OP_SUSPEND)
        *(rh_suspension *)rh_instruction_data(instruction) = (rh_suspension){
            rh_pc_after(instruction), rh_from_engine(rh_suspension_kind(instruction))};
    if (rh_has_constant(instruction))
        *(JSValue *)rh_instruction_data(instruction) = rh_constant_of(b, instruction);
    if (instruction->opcode == RH_OP_TYPEOF_IS)
        instruction->a = (int32_t)rh_types_named((JSAtom)instruction->a);
    if (!rh_has_name_cache(instruction))
        return;
    rh_name_cache *cache = rh_instruction_data(instruction);
    cache->name = (JSAtom)instruction->a;
    cache->opcode =
        rh_is_private_access(instruction) ? rh_public_opcode(instruction) : instruction->opcode;
    if (rh_is_element_access(instruction))
        cache->opcode = instruction->pushes ? RH_OP_GET_FIELD : RH_OP_PUT_FIELD;
    cache->wants_address = instruction->opcode <= RH_OP_PUT_GLOBAL || instruction->pushes == 2;
}

/* Notes what an instruction needs of the frame. */
static void rh_note_needs(rh_unit *unit, uint8_t *slot_flags, rh_instruction *instruction)
{
    rh_function *function = &unit->function;
    if (instruction->opcode == RH_OP_PUT_SLOT)
        slot_flags[instruction->a] |= RH_SLOT_OWNED;
    if (instruction->opcode == RH_OP_PUSH_NEW_TARGET)
        function->flags |= RH_FUNCTION_USES_NEW_TARGET;
    switch (rh_engine_opcode(instruction)) {
    case OP_push_this:
        function->flags |= RH_FUNCTION_USES_THIS;
        break;
    case OP_check_ctor:
        function->flags |= RH_FUNCTION_USES_NEW_TARGET;
        break;
    case OP_init_ctor:
        function->flags |= RH_FUNCTION_USES_NEW_TARGET | RH_FUNCTION_USES_ARGUMENTS;
        break;
    case OP_special_object:
        if (instruction->a <= OP_SPECIAL_OBJECT_MAPPED_ARGUMENTS)
            function->flags |= RH_FUNCTION_USES_ARGUMENTS;
        break;
    case OP_rest:
        function->flags |= RH_FUNCTION_USES_ARGUMENTS;
        break;
    case OP_using_dispose:
    case OP_using_dispose_async:
        slot_flags[instruction->a] |= RH_SLOT_SHARED;
        slot_flags[instruction->a + 1] |= RH_SLOT_SHARED;
        break;
    case OP_close_loc:
        slot_flags[instruction->a] |= RH_SLOT_CLOSED;
        instruction->b = unit->bytecode->vardefs[instruction->a].var_ref_idx;
        break;
    default:
        break;
    }
}

/* Counts the properties that each object literal is given, and tells a spread how far back its
 * literal is. */
static void rh_size_literals(rh_function *function, uint32_t *literal_at_depth)
{
    for (uint32_t i = 0; i < function->instruction_count; i++) {
        const rh_instruction *instruction = &function->instructions[i];
        uint8_t opcode = rh_engine_opcode(instruction);
        if (!(instruction->flags & RH_INSTRUCTION_REACHABLE))
            continue;
        if (opcode == OP_object)
            literal_at_depth[instruction->depth] = i;
        if (opcode == OP_copy_data_properties) {
            uint32_t start =
                literal_at_depth[instruction->depth - rh_depth_of_spread_target(instruction)];
            if (function->instructions[start].opcode == RH_OP_NEW_OBJECT)
                function->instructions[i].b = (int32_t)(i - start);
        }
        if (opcode != OP_define_field && opcode != OP_define_method)
            continue;
        rh_instruction *literal = &function->instructions[literal_at_depth[instruction->depth - 2]];
        if (literal->opcode == RH_OP_NEW_OBJECT)
            rh_make_room_in_literal(literal, ++literal->b);
    }
}

static void rh_describe_slots(const JSFunctionBytecode *b, uint8_t *slot_flags,
                              uint16_t *cell_of_slot)
{
    for (int slot = 0; slot < b->arg_count + b->var_count; slot++) {
        const JSVarDef *variable = b->vardefs ? &b->vardefs[slot] : &(JSVarDef){0};
        cell_of_slot[slot] = variable->is_captured ? variable->var_ref_idx : RH_NO_CELL;
        if (variable->is_captured)
            slot_flags[slot] |= RH_SLOT_SHARED | RH_SLOT_OWNED;
        if (slot >= b->arg_count || b->func_kind != JS_FUNC_NORMAL)
            slot_flags[slot] |= RH_SLOT_OWNED;
        if (variable->is_const)
            slot_flags[slot] |= RH_SLOT_CONSTANT;
        if (variable->var_name == JS_ATOM__with_ || variable->var_kind == JS_VAR_CATCH)
            slot_flags[slot] |= RH_SLOT_EXTENSION;
    }
}

static void rh_share_slot(const JSFunctionBytecode *b, rh_unit *unit, uint8_t *slot_flags, int slot)
{
    if (slot < b->arg_count + b->var_count && !(slot_flags[slot] & RH_SLOT_SHARED)) {
        slot_flags[slot] |= RH_SLOT_SHARED | RH_SLOT_OWNED;
        unit->function.flags |= RH_FUNCTION_USES_CELLS;
    }
}

/* The engine copies a variable that is not marked as captured when something asks for its cell, so
 * such a variable must be in the frame too. */
static void rh_share_copied_slots(rh_unit *unit, uint8_t *slot_flags,
                                  const rh_instruction *instruction)
{
    const JSFunctionBytecode *b = unit->bytecode;
    uint8_t opcode = rh_engine_opcode(instruction);
    if (opcode == OP_eval || opcode == OP_apply_eval) {
        for (int slot = 0; slot < b->arg_count + b->var_count; slot++)
            rh_share_slot(b, unit, slot_flags, slot);
    } else if (opcode == OP_make_loc_ref || opcode == OP_make_arg_ref) {
        rh_share_slot(b, unit, slot_flags, instruction->a);
    } else if (opcode == OP_special_object &&
               instruction->a == OP_SPECIAL_OBJECT_MAPPED_ARGUMENTS) {
        for (int slot = 0; slot < b->arg_count; slot++)
            rh_share_slot(b, unit, slot_flags, slot);
    }
}

static rh_function rh_describe_function(const JSFunctionBytecode *b)
{
    uint32_t variable_count = (uint32_t)b->arg_count + b->var_count;
    uint32_t slot_count = variable_count + b->stack_size;
    return (rh_function){
        .size = sizeof(rh_function),
        .flags = (b->is_strict_mode ? RH_FUNCTION_STRICT : 0) |
                 (b->func_kind != JS_FUNC_NORMAL ? RH_FUNCTION_COROUTINE : 0) |
                 (b->is_derived_class_constructor ? RH_FUNCTION_DERIVED_CONSTRUCTOR : 0) |
                 (b->var_ref_count ? RH_FUNCTION_USES_CELLS : 0),
        .argument_count = b->arg_count,
        .variable_count = variable_count,
        .slot_count = slot_count,
        .cell_count = b->var_ref_count,
        .frame_bytes = (slot_count + (b->var_ref_count + 1u) / 2) * RH_VALUE_SIZE,
        .realm = b->realm,
        .array_shape = (rh_shape *)b->realm->array_shape,
    };
}

static rh_unit *rh_lay_out_unit(rh_jit *jit, JSFunctionBytecode *b, const rh_control_flow *flow)
{
    size_t data_size = 0;
    size_t handler_count = 0;
    size_t cache_count = 0;
    for (uint32_t i = 0; i < flow->count; i++) {
        data_size += rh_data_size(b, &flow->instructions[i]);
        cache_count += rh_has_cache(&flow->instructions[i]);
        if (flow->instructions[i].opcode == RH_OP_TRY)
            handler_count = flow->count;
    }
    rh_function function = rh_describe_function(b);
    rh_unit *unit =
        rh_allocate(jit, sizeof(*unit) + flow->count * sizeof(rh_instruction) + data_size +
                             (handler_count + cache_count) * sizeof(uint32_t) +
                             function.variable_count * (sizeof(uint16_t) + 1));
    if (!unit)
        return NULL;
    rh_instruction *instructions = (rh_instruction *)(unit + 1);
    char *data = (char *)(instructions + flow->count);
    uint32_t *handlers = (uint32_t *)(data + data_size);
    uint32_t *caches = handlers + handler_count;
    uint16_t *cell_of_slot = (uint16_t *)(caches + cache_count);
    uint8_t *slot_flags = (uint8_t *)(cell_of_slot + function.variable_count);
    function.cell_of_slot = cell_of_slot;
    function.instructions = instructions;
    function.instruction_count = flow->count;
    function.handlers = handler_count ? handlers : NULL;
    function.slot_flags = slot_flags;
    *unit = (rh_unit){.function = function,
                      .jit = jit,
                      .bytecode = b,
                      .caches = caches,
                      .call_gate.entry = RH_NO_INSTRUCTION};

    rh_describe_slots(b, slot_flags, cell_of_slot);
    for (uint32_t i = 0; i < flow->count; i++) {
        instructions[i] = flow->instructions[i];
        instructions[i].data = (uint32_t)(data - (char *)&instructions[i]);
        data += rh_data_size(b, &instructions[i]);
        rh_initialize_data(b, &instructions[i]);
        rh_note_needs(unit, slot_flags, &instructions[i]);
        rh_share_copied_slots(unit, slot_flags, &instructions[i]);
        if (rh_has_cache(&instructions[i]))
            caches[unit->cache_count++] = i;
        if (handler_count)
            handlers[i] = rh_handler_of(flow, i);
    }
    return unit;
}

/* Returns NULL once the bytecode has its unit, or else why it cannot. */
static const char *rh_make_unit(rh_jit *jit, JSFunctionBytecode *b)
{
    if (b->byte_code_len > RH_MAX_BYTECODE_SIZE)
        return "the function is too large";
    /* No opcode is more than two instructions. */
    size_t most = 2 * (size_t)b->byte_code_len + 1;
    size_t literals_size = (b->stack_size + 1u) * sizeof(uint32_t);
    rh_scratch scratch = rh_new_scratch(jit);
    rh_control_flow flow = {
        .instructions = rh_scratch_allocate(&scratch, most * sizeof(rh_instruction)),
        .stack_size = b->stack_size,
        .scopes = rh_scratch_allocate(&scratch, most * sizeof(rh_flow_scope)),
        .path = rh_scratch_allocate(&scratch, most * sizeof(rh_flow_visit)),
        .is_on_path = rh_scratch_allocate(&scratch, most),
    };
    uint32_t *literals = rh_scratch_allocate(&scratch, literals_size);
    const char *failure = scratch.has_met_limit ? rh_memory_limit_is_reached : "out of memory";
    if (flow.instructions && flow.scopes && flow.path && flow.is_on_path && literals) {
        const char *fault = rh_decode(&flow, b);
        b->jit.unit = fault ? NULL : rh_lay_out_unit(jit, b, &flow);
        failure = fault ? fault : failure;
    }
    if (b->jit.unit) {
        rh_size_literals(&b->jit.unit->function, memset(literals, 0, literals_size));
        list_add(&b->jit.unit->link, &jit->units);
        if (b->func_kind != JS_FUNC_NORMAL)
            rh_list_resume_points(b->jit.unit);
        failure = NULL;
    }
    rh_free_scratch(&scratch);
    return failure;
}

static void rh_clear_feedback(rh_unit *unit, rh_instruction *instruction)
{
    void *data = rh_instruction_data(instruction);
    if (rh_has_name_cache(instruction)) {
        rh_clear_cache(unit->jit, data);
    } else if (rh_has_callee_cache(instruction)) {
        rh_forget_callee(unit->jit->rt, data, RH_CALLS_NOTHING);
    } else if (rh_has_shape_cache(instruction)) {
        JSShape *shape = ((rh_shape_cache *)data)->shape;
        ((rh_shape_cache *)data)->shape = NULL;
        instruction->seen &= ~(uint32_t)RH_SEEN_PLANNED;
        js_free_shape_null(unit->jit->rt, shape);
    }
}

static void rh_bytecode_will_die(JSFunctionBytecode *b)
{
    rh_unit *unit = b->jit.unit;
    if (!unit)
        return;
    while (unit->codes)
        rh_destroy_code(unit->codes);
    for (uint32_t i = 0; i < unit->cache_count; i++) {
        rh_instruction *instruction = &unit->function.instructions[unit->caches[i]];
        rh_clear_feedback(unit, instruction);
        if (rh_has_name_cache(instruction))
            rh_deallocate(unit->jit,
                          ((rh_property_cache *)rh_instruction_data(instruction))->accesses);
    }
    while (unit->call_gate.next) {
        rh_gate *gate = unit->call_gate.next;
        unit->call_gate.next = gate->next;
        rh_deallocate(unit->jit, gate);
    }
    list_del(&unit->link);
    unit->jit->rt->jit.last_resumed = NULL;
    rh_deallocate(unit->jit, unit->resume_points);
    rh_deallocate(unit->jit, unit);
    b->jit.unit = NULL;
}
