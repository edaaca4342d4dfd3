/* Calls a bound C function directly, when all that it takes and gives fits in registers. */
#include "tiers/optimizing/reducers/reducers.h"

enum {
    MOST_INTS = 6,
    MOST_FLOATS = 8,
};

RH_ASSERT_CONSECUTIVE(RH_FOREIGN_VOID, RH_FOREIGN_BOOL, RH_FOREIGN_I8, RH_FOREIGN_U8,
                      RH_FOREIGN_I16, RH_FOREIGN_U16, RH_FOREIGN_I32, RH_FOREIGN_U32);
RH_ASSERT_CONSECUTIVE(RH_FOREIGN_U32, RH_FOREIGN_I64, RH_FOREIGN_U64, RH_FOREIGN_F32,
                      RH_FOREIGN_F64, RH_FOREIGN_POINTER, RH_FOREIGN_OTHER);

static bool is_float(uint32_t type)
{
    return type == RH_FOREIGN_F32 || type == RH_FOREIGN_F64;
}

static bool fits_registers(const rh_foreign *foreign)
{
    uint32_t floats = 0;
    for (uint32_t i = 0; i < foreign->argument_count; i++) {
        if (foreign->arguments[i] >= RH_FOREIGN_OTHER)
            return false;
        floats += is_float(foreign->arguments[i]);
    }
    return foreign->result < RH_FOREIGN_OTHER && floats <= MOST_FLOATS &&
           foreign->argument_count - floats <= MOST_INTS;
}

/* Cuts an int to a type of at most 32 bits, and extends it again. */
static rh_ref narrow(rh_builder *b, rh_ref value, uint32_t type)
{
    if (type >= RH_FOREIGN_I32)
        return value;
    int32_t spare = type >= RH_FOREIGN_I16 ? 16 : 24;
    if (type != RH_FOREIGN_I8 && type != RH_FOREIGN_I16)
        return rh_int_op(b, RH_IR_and, value, rh_int(b, (int32_t)(UINT32_MAX >> spare)));
    value = rh_int_op(b, RH_IR_shift_left, value, rh_int(b, spare));
    return rh_int_op(b, RH_IR_shift_right, value, rh_int(b, spare));
}

static rh_ref convert_argument(rh_builder *b, rh_ref value, uint32_t type)
{
    uint32_t accepted = RH_TYPES_NUMBER | (type == RH_FOREIGN_BOOL ? RH_TYPE_BIT(BOOL) : 0);
    if (is_float(type))
        return rh_expect_float(b, value);
    if (type > RH_FOREIGN_U32)
        return rh_call_host(b, RH_HELPER_TO_INT64, RH_REFS(rh_expect_float(b, value)));
    rh_check(b, rh_has_type(b, value, accepted), RH_REASON_type);
    if (type == RH_FOREIGN_BOOL)
        return rh_truth(b, value);
    return narrow(b, rh_to_int32(b, value, RH_TYPES_NUMBER), type);
}

static rh_ref pointer_result(rh_builder *b, rh_ref word)
{
    rh_node number = {
        .op = RH_IR_word_to_float, .representation = RH_FLOAT, .types = RH_TYPES_NUMBER};
    rh_merge_point join = {0};
    rh_path is_null = rh_fork(b, rh_compare(b, RH_NOT_EQUAL, word, rh_word(b, NULL)));
    rh_yield(b, &join, rh_emit(b, number, RH_REFS(word)));
    rh_resume(b, is_null);
    rh_yield(b, &join, rh_empty(b, RH_TYPE_NULL));
    return rh_collect(b, &join);
}

static rh_ref big_int_result(rh_builder *b, rh_ref word, bool is_unsigned)
{
    rh_ref result =
        rh_call_host(b, RH_HELPER_NEW_BIG_INT, RH_REFS(rh_frame(b), word, rh_int(b, is_unsigned)));
    rh_node check = {.op = RH_IR_check,
                     .test = RH_IR_has_type,
                     .flags = RH_NODE_NEGATED,
                     .imm = RH_TYPE_BIT(EXCEPTION),
                     .reason = RH_REASON_late_memory,
                     .state = rh_capture(b, b->scope->instruction, rh_operands_during_call(b))};
    rh_emit(b, check, RH_REFS(result));
    return result;
}

static rh_ref convert_result(rh_builder *b, rh_ref raw, uint32_t type)
{
    switch (type) {
    case RH_FOREIGN_VOID:
        return rh_empty(b, RH_TYPE_UNDEFINED);
    case RH_FOREIGN_BOOL:
        return rh_truth(b, narrow(b, raw, RH_FOREIGN_U8));
    case RH_FOREIGN_U32:
        return rh_as_unsigned(b, raw, true);
    case RH_FOREIGN_I64:
    case RH_FOREIGN_U64:
        return big_int_result(b, raw, type == RH_FOREIGN_U64);
    case RH_FOREIGN_POINTER:
        return pointer_result(b, raw);
    default:
        return narrow(b, raw, type);
    }
}

rh_ref rh_try_foreign(rh_builder *b, const rh_call_site *site, const rh_foreign *foreign)
{
    uint32_t count = foreign->argument_count;
    if (site->argument_count != count || !fits_registers(foreign) || *foreign->open_callbacks ||
        rh_has_seen(b, RH_SEEN_FAILED))
        return 0;
    rh_ref callbacks =
        rh_load_int(b, RH_32, rh_word(b, foreign->open_callbacks), 0, RH_MEMORY_OTHER);
    rh_check_equal(b, callbacks, rh_int(b, 0), RH_REASON_unusual);
    rh_node call = {.op = RH_IR_foreign,
                    .representation = is_float(foreign->result)           ? RH_FLOAT
                                      : foreign->result <= RH_FOREIGN_U32 ? RH_INT
                                                                          : RH_WORD,
                    .types = is_float(foreign->result) ? RH_TYPES_NUMBER : 0,
                    .imm = (intptr_t)foreign->address,
                    .aux = (foreign->result == RH_FOREIGN_F32) << count};
    rh_ref inputs[MOST_INTS + MOST_FLOATS];
    for (uint32_t i = 0; i < count; i++) {
        inputs[i] = convert_argument(b, rh_best(b, site->arguments[i]), foreign->arguments[i]);
        call.aux |= (foreign->arguments[i] == RH_FOREIGN_F32) << i;
    }
    rh_ref raw = rh_emit(b, call, inputs, count);
    rh_note_effect(b, 1u << RH_MEMORY_TYPED);
    return convert_result(b, raw, foreign->result);
}
