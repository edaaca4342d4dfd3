/* Translates the engine's opcodes, one at a time, into the ABI's instructions. */

enum {
    RH_RULE_FRAME = RH_INSTRUCTION_USES_FRAME,
    RH_RULE_QUIET = RH_INSTRUCTION_RUNS_NO_SCRIPT,
    RH_RULE_BOOL = RH_INSTRUCTION_PUSHES_BOOL,
    RH_RULE_SLOTS = RH_INSTRUCTION_USES_FRAME | RH_INSTRUCTION_USES_SLOTS,
};

typedef struct rh_rule {
    uint8_t opcode;
    uint8_t flags;
    int8_t b;
    int32_t a; /* for the short forms, the operand that the opcode implies */
} rh_rule;

/* The rows name each of the engine's opcodes. One that is missing is an undeclared name here. */
enum {
#define RH_RULE(name, ...) RH_HAS_RULE_##name,
#include "host-shim/engine/units/rules.def"
#undef RH_RULE
};

#define FMT(format)
#define def(name, size, pops, pushes, format)
#define DEF(name, size, pops, pushes, format) _Static_assert(RH_HAS_RULE_##name >= 0, #name);
#include "quickjs-opcode.h"

static const rh_rule rh_rules[OP_COUNT] = {
#define RH_RULE(name, ...) [OP_##name] = {.opcode = __VA_ARGS__},
#include "host-shim/engine/units/rules.def"
#undef RH_RULE
};

_Static_assert(RH_OP_GOSUB - RH_OP_JUMP == 4 && RH_OP_DEFINE_FIELD - RH_OP_GET_GLOBAL == 5 &&
                   RH_OP_PUT_GLOBAL - RH_OP_GET_GLOBAL == 1 && RH_OP_CONSTRUCT - RH_OP_CALL == 2,
               "jumps, named accesses and calls are each a range");
_Static_assert(
    OP_make_var_ref_ref - OP_make_loc_ref == 2 && OP_push_7 - OP_push_minus1 == 8 &&
        OP_push_0 - OP_push_minus1 == 1 && OP_SPECIAL_OBJECT_MAPPED_ARGUMENTS == 1,
    "the engine's references, small constants and kinds of `arguments` are each a range");

static bool rh_is_jump(const rh_instruction *instruction)
{
    return instruction->opcode >= RH_OP_JUMP && instruction->opcode <= RH_OP_GOSUB;
}

static bool rh_has_name_cache(const rh_instruction *instruction)
{
    return (instruction->opcode >= RH_OP_GET_GLOBAL && instruction->opcode <= RH_OP_DEFINE_FIELD) ||
           rh_is_private_access(instruction) || rh_has_key_cache(instruction);
}

static bool rh_has_callee_cache(const rh_instruction *instruction)
{
    return (instruction->opcode >= RH_OP_CALL && instruction->opcode <= RH_OP_CONSTRUCT) ||
           instruction->opcode == RH_OP_INSTANCEOF || instruction->opcode == RH_OP_ITERATE_NEXT ||
           instruction->opcode == RH_OP_CONSTRUCT_SUPER;
}

/* Their data start alike. */
static bool rh_has_shape_cache(const rh_instruction *instruction)
{
    return instruction->opcode == RH_OP_NEW_OBJECT || instruction->opcode == RH_OP_NEW_CLOSURE ||
           instruction->opcode == RH_OP_GENERIC_BRANCH;
}

static bool rh_has_constant(const rh_instruction *instruction)
{
    return instruction->opcode == RH_OP_PUSH_CONSTANT || instruction->opcode == RH_OP_TRY ||
           instruction->opcode == RH_OP_TYPEOF_IS || instruction->opcode == RH_OP_SET_NAME ||
           instruction->opcode == RH_OP_ITERATE_START ||
           instruction->opcode == RH_OP_SLOT_REFERENCE ||
           instruction->opcode == RH_OP_CELL_REFERENCE;
}

/* The variable, constant, count, atom or byte offset that an opcode names. */
static int32_t rh_read_operand(const JSFunctionBytecode *b, const uint8_t *pc)
{
    int32_t operand_offset = (int32_t)(pc + 1 - b->byte_code_buf);
    switch (short_opcode_info(*pc).fmt) {
    case OP_FMT_none_int:
        return *pc - OP_push_0;
    case OP_FMT_u8:
    case OP_FMT_loc8:
    case OP_FMT_const8:
        return pc[1];
    case OP_FMT_i8:
        return (int8_t)pc[1];
    case OP_FMT_i16:
        return get_i16(pc + 1);
    case OP_FMT_u16:
    case OP_FMT_npop:
    case OP_FMT_npop_u16:
    case OP_FMT_loc:
    case OP_FMT_arg:
    case OP_FMT_var_ref:
        return (int32_t)get_u16(pc + 1);
    case OP_FMT_i32:
    case OP_FMT_const:
    case OP_FMT_atom:
        return get_i32(pc + 1);
    case OP_FMT_atom_u16:
        return (int32_t)get_u16(pc + 5);
    case OP_FMT_label8:
        return operand_offset + (int8_t)pc[1];
    case OP_FMT_label16:
        return operand_offset + get_i16(pc + 1);
    case OP_FMT_label:
        return (int32_t)((uint32_t)operand_offset + get_u32(pc + 1));
    case OP_FMT_atom_label_u8:
        return (int32_t)((uint32_t)operand_offset + 4 + get_u32(pc + 5));
    default:
        return rh_rules[*pc].a;
    }
}

static void rh_translate_special_object(rh_instruction *instruction)
{
    if (instruction->a == OP_SPECIAL_OBJECT_THIS_FUNC)
        instruction->opcode = RH_OP_PUSH_CALLEE;
    else if (instruction->a == OP_SPECIAL_OBJECT_NEW_TARGET)
        instruction->opcode = RH_OP_PUSH_NEW_TARGET;
    else if (instruction->a == OP_SPECIAL_OBJECT_HOME_OBJECT)
        instruction->opcode = RH_OP_PUSH_HOME_OBJECT;
    if (instruction->a > OP_SPECIAL_OBJECT_MAPPED_ARGUMENTS)
        return;
    instruction->opcode = RH_OP_NEW_ARGUMENTS;
    instruction->b = instruction->a == OP_SPECIAL_OBJECT_MAPPED_ARGUMENTS;
    instruction->flags |= RH_RULE_QUIET | (instruction->b ? RH_RULE_SLOTS : 0);
}

/* Asked for the cell of any other, the engine makes a copy. */
static bool rh_is_captured(const JSFunctionBytecode *b, int slot)
{
    return slot < b->arg_count + b->var_count && b->vardefs && b->vardefs[slot].is_captured;
}

/* The slot of the parent that a closure variable captures, or -1 if it is one of the parent's own
 * closure variables. */
static int rh_captured_slot(const JSFunctionBytecode *parent, const JSClosureVar *variable)
{
    if (variable->closure_type == JS_CLOSURE_ARG)
        return variable->var_idx;
    return variable->closure_type == JS_CLOSURE_LOCAL ? parent->arg_count + variable->var_idx : -1;
}

static JSFunctionBytecode *rh_nested_function(const JSFunctionBytecode *b, int index)
{
    JSValue constant = b->cpool[index];
    return JS_VALUE_GET_TAG(constant) == JS_TAG_FUNCTION_BYTECODE ? JS_VALUE_GET_PTR(constant)
                                                                  : NULL;
}

static bool rh_captures_plainly(const JSFunctionBytecode *b, int32_t index)
{
    const JSFunctionBytecode *made =
        index >= 0 && index < b->cpool_count ? rh_nested_function(b, index) : NULL;
    for (int i = 0; made && i < made->closure_var_count; i++) {
        int slot = rh_captured_slot(b, &made->closure_var[i]);
        if (slot < 0 ? made->closure_var[i].var_idx >= b->closure_var_count
                     : !rh_is_captured(b, slot))
            return false;
    }
    return made;
}

static bool rh_is_plain_name(JSRuntime *rt, JSAtom name)
{
    return name != JS_ATOM_NULL && !rh_may_be_number(rt, name) &&
           rt->atom_array[name]->atom_type == JS_ATOM_TYPE_STRING;
}

/* Whether a load of the name is like any other. Strings have a `length` that is in no shape, and
 * arrays one that changes with no store to it, so only RH_OP_GET_LENGTH may load that. */
static bool rh_is_field_name(JSRuntime *rt, JSAtom name)
{
    return name != JS_ATOM_length && !rh_may_be_number(rt, name);
}

/* Leaves to the generic form the cases that the ABI's instruction does not describe. */
static void rh_rule_out_oddities(const JSFunctionBytecode *b, rh_instruction *instruction)
{
    JSRuntime *rt = b->realm->rt;
    const uint8_t *operands = (const uint8_t *)instruction->host_data + 1;
    bool is_plain = true;
    switch (instruction->opcode) {
    case RH_OP_GET_FIELD:
        is_plain = rh_is_field_name(rt, (JSAtom)instruction->a);
        break;
    case RH_OP_PUT_FIELD:
    case RH_OP_DEFINE_FIELD:
        is_plain = !rh_may_be_number(rt, (JSAtom)instruction->a);
        break;
    case RH_OP_GENERIC_BRANCH:
        if (!rh_is_plain_name(rt, get_u32(operands)) || !rh_is_field_name(rt, get_u32(operands)))
            instruction->b = RH_WITH_OTHER;
        break;
    case RH_OP_SET_NAME:
        is_plain = rh_is_plain_name(rt, get_u32(operands));
        break;
    case RH_OP_NEW_CLOSURE:
        is_plain = rh_captures_plainly(b, instruction->a);
        break;
    case RH_OP_SLOT_REFERENCE:
        is_plain = rh_is_plain_name(rt, get_u32(operands)) && rh_is_captured(b, instruction->a);
        break;
    case RH_OP_CELL_REFERENCE:
        is_plain = rh_is_plain_name(rt, get_u32(operands)) && instruction->a < b->closure_var_count;
        break;
    default:
        break;
    }
    if (is_plain)
        return;
    instruction->opcode = RH_OP_GENERIC;
    if (instruction->flags & RH_RULE_FRAME)
        instruction->flags |= RH_RULE_SLOTS;
}

/* A jump is left with the byte offset of its target. */
static rh_instruction rh_translate(const JSFunctionBytecode *b, const uint8_t *pc)
{
    const JSOpCode *info = &short_opcode_info(*pc);
    const rh_rule *rule = &rh_rules[*pc];
    rh_instruction instruction = {.opcode = rule->opcode,
                                  .flags = rule->flags,
                                  .pushes = info->n_push,
                                  .pops = info->n_pop,
                                  .a = rh_read_operand(b, pc),
                                  .b = rule->b,
                                  .host_data = pc};
    if (info->fmt == OP_FMT_npop || info->fmt == OP_FMT_npop_u16 || info->fmt == OP_FMT_npopx)
        instruction.pops += instruction.a;
    if (info->fmt == OP_FMT_loc || info->fmt == OP_FMT_loc8 || info->fmt == OP_FMT_none_loc ||
        *pc == OP_make_loc_ref)
        instruction.a += b->arg_count;

    /* Some opcodes reach further down than their table entries say. */
    int reach = 0;
    switch (*pc) {
    case OP_for_of_next:
        reach = instruction.a;
        break;
    case OP_iterator_get_value_done:
        reach = 3;
        break;
    case OP_copy_data_properties:
        reach = max_int(
            0, max_int(max_int(instruction.a & 3, instruction.a >> 2 & 7), instruction.a >> 5) - 2);
        break;
    case OP_tail_call:
    case OP_tail_call_method:
    case OP_get_loc0_loc1:
        instruction.pushes = 1;
        break;
    case OP_gosub:
        instruction.pushes = 1;
        instruction.b = (int32_t)(pc + info->size - b->byte_code_buf);
        break;
    case OP_get_length:
        instruction.a = JS_ATOM_length;
        break;
    case OP_special_object:
        rh_translate_special_object(&instruction);
        break;
    case OP_push_atom_value:
        if (__JS_AtomIsTaggedInt((JSAtom)instruction.a))
            instruction.opcode = RH_OP_GENERIC; /* makes a new string each time */
        break;
    default:
        break;
    }
    instruction.pops += reach;
    instruction.pushes += reach;
    rh_rule_out_oddities(b, &instruction);
    return instruction;
}

/* Two opcodes do the work of two instructions. Returns whether there is a second. */
static bool rh_translate_second_half(const rh_instruction *first, rh_instruction *second)
{
    uint8_t opcode = rh_engine_opcode(first);
    if (opcode == OP_tail_call || opcode == OP_tail_call_method) {
        *second =
            (rh_instruction){.opcode = RH_OP_RETURN, .pops = 1, .host_data = first->host_data};
        return true;
    }
    if (opcode != OP_get_loc0_loc1)
        return false;
    *second = *first;
    second->a++;
    return true;
}

static JSValue rh_atom_value(JSRuntime *rt, JSAtom atom)
{
    JSAtomStruct *text = rt->atom_array[atom];
    return JS_MKPTR(text->atom_type == JS_ATOM_TYPE_STRING ? JS_TAG_STRING : JS_TAG_SYMBOL, text);
}

/* Borrowed from the bytecode. */
static JSValue rh_constant_of(const JSFunctionBytecode *b, const rh_instruction *instruction)
{
    JSRuntime *rt = b->realm->rt;
    switch (rh_engine_opcode(instruction)) {
    case OP_push_const:
    case OP_push_const8:
        return b->cpool[instruction->a];
    case OP_push_atom_value:
    case OP_typeof:
        return rh_atom_value(rt, (JSAtom)instruction->a);
    case OP_set_name:
    case OP_make_loc_ref ... OP_make_var_ref_ref:
    case OP_with_get_var ... OP_with_get_ref_undef:
        return rh_atom_value(rt, get_u32((const uint8_t *)instruction->host_data + 1));
    case OP_for_of_start:
        return JS_NewCatchOffset(b->realm, 0);
    case OP_push_empty_string:
        return rh_atom_value(rt, JS_ATOM_empty_string);
    case OP_typeof_is_undefined:
        return rh_atom_value(rt, JS_ATOM_undefined);
    case OP_typeof_is_function:
        return rh_atom_value(rt, JS_ATOM_function);
    case OP_push_bigint_i32:
        return __JS_NewShortBigInt(b->realm, instruction->a);
    case OP_undefined:
        return JS_UNDEFINED;
    case OP_null:
        return JS_NULL;
    case OP_push_false:
        return JS_FALSE;
    case OP_push_true:
        return JS_TRUE;
    case OP_catch:
        return JS_NewCatchOffset(b->realm, rh_read_operand(b, instruction->host_data));
    default:
        return js_int32(instruction->a);
    }
}
