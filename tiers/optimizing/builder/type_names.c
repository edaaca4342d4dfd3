/* `typeof`, and tests of what it gives, most of which need only the operand's tag. */
#include "tiers/optimizing/builder/builder.h"

static rh_ref name_constant(rh_builder *b, rh_type_name name)
{
    return rh_constant(b, b->host->type_name(b->compilation, name));
}

rh_ref rh_type_name_of(rh_builder *b, rh_ref value)
{
    const rh_thing *thing = rh_thing_of(b, value);
    if (thing)
        return name_constant(b, thing->kind == RH_VIRTUAL_CLOSURE ? RH_TYPE_NAME_FUNCTION
                                                                  : RH_TYPE_NAME_OBJECT);
    return rh_call_host(b, RH_HELPER_TYPEOF, RH_REFS(value, rh_runtime(b)));
}

/* `name` is the very string that `typeof` would give. */
static rh_ref has_type_name(rh_builder *b, rh_ref value, rh_ref name)
{
    return rh_compare(b, RH_EQUAL, rh_type_name_of(b, value), name);
}

/* Goes on where the condition fails. */
static void answer_if(rh_builder *b, rh_merge_point *join, rh_ref condition, bool answer)
{
    rh_path otherwise = rh_fork(b, condition);
    rh_yield(b, join, rh_bool(b, answer));
    rh_resume(b, otherwise);
}

/* For "object" and "function". Only the rarer classes need the host. */
static rh_ref test_object_name(rh_builder *b, rh_ref value, rh_ref name)
{
    bool wants_function = name == name_constant(b, RH_TYPE_NAME_FUNCTION);
    const rh_layout *layout = b->layout;
    const int32_t classes[] = {layout->function_class, layout->plain_class,
                               layout->element_classes[RH_ELEMENTS_ARRAY]};
    rh_merge_point join = {0};
    if (!wants_function)
        answer_if(b, &join, rh_has_type(b, value, RH_TYPE_BIT(NULL)), true);
    if (b->block)
        answer_if(b, &join, rh_not(b, rh_has_type(b, value, RH_TYPE_BIT(OBJECT))), false);
    if (!b->block)
        return rh_collect(b, &join);
    rh_node unbox = {.op = RH_IR_unbox, .representation = RH_POINTER, .types = RH_TYPE_BIT(OBJECT)};
    rh_ref object =
        rh_info(b, value).representation == RH_POINTER ? value : rh_emit(b, unbox, RH_REFS(value));
    if (rh_may_objects_be_falsy(b)) {
        rh_ref flags = rh_load_int(b, RH_8, object, layout->object_falsy, RH_MEMORY_OTHER);
        answer_if(b, &join, rh_compare(b, RH_ANY_BITS, flags, rh_int(b, layout->object_falsy_mask)),
                  false);
    }
    rh_ref class = rh_class_of(b, object);
    for (uint32_t i = 0; i < RH_COUNT_OF(classes) && b->block; i++)
        answer_if(b, &join, rh_compare(b, RH_EQUAL, class, rh_int(b, classes[i])),
                  (i == 0) == wants_function);
    if (b->block)
        rh_yield(b, &join, has_type_name(b, object, name));
    return rh_collect(b, &join);
}

static bool is_name_of_objects(rh_builder *b, rh_ref name)
{
    return name == name_constant(b, RH_TYPE_NAME_FUNCTION) ||
           name == name_constant(b, RH_TYPE_NAME_OBJECT);
}

/* `types` are those that have the name, or zero if the tag does not settle that. */
static rh_ref test_for_name(rh_builder *b, rh_ref value, rh_ref name, uint32_t types)
{
    if (types)
        return rh_has_type(b, value, types);
    if (name == name_constant(b, RH_TYPE_NAME_UNDEFINED))
        return rh_test_type(b, value, RH_TYPE_BIT(UNDEFINED), true);
    return is_name_of_objects(b, name) && !rh_is_virtual(b, value)
               ? test_object_name(b, value, name)
               : has_type_name(b, value, name);
}

rh_ref rh_test_type_name(rh_builder *b, rh_ref value)
{
    const rh_instruction *instruction = b->scope->instruction;
    rh_ref is_so = test_for_name(b, value, rh_data_constant(b), (uint32_t)instruction->a);
    return instruction->b ? rh_not(b, is_so) : is_so;
}

static uint32_t types_named(const rh_builder *b, rh_ref name)
{
    static const struct {
        const char *name;
        uint32_t types;
    } primitives[] = {{"string", RH_TYPES_TEXT},
                      {"number", RH_TYPES_NUMBER},
                      {"boolean", RH_TYPE_BIT(BOOL)},
                      {"symbol", RH_TYPE_BIT(SYMBOL)}};
    for (size_t i = 0; i < RH_COUNT_OF(primitives); i++) {
        if (rh_is_constant_text(b, name, primitives[i].name))
            return primitives[i].types;
    }
    return 0;
}

static bool is_type_name(const rh_builder *b, rh_ref ref)
{
    return rh_info(b, ref).op == RH_IR_compute && rh_info(b, ref).aux == RH_HELPER_TYPEOF;
}

static bool is_in_a_slot(const rh_builder *b, rh_ref value)
{
    const rh_scope *scope = b->scope;
    rh_spend(b->graph, RH_COST_SLOT * scope->function->variable_count);
    for (uint32_t slot = 0; slot < scope->function->variable_count; slot++) {
        if (scope->slots[slot] && rh_best(b, scope->slots[slot]) == value)
            return true;
    }
    return false;
}

/* Minifiers write `"object" == typeof x`, and people keep the name in a variable. Looking at the
 * operand again must not make it live longer than script could notice. */
rh_ref rh_try_compare_type_name(rh_builder *b, rh_ref left, rh_ref right)
{
    const rh_instruction *instruction = b->scope->instruction;
    rh_ref given = is_type_name(b, right) ? right : left;
    rh_ref name = given == right ? left : right;
    if (!is_type_name(b, given) || !rh_is_constant(b, name))
        return 0;
    rh_ref value = rh_best(b, rh_input(b, given, 0));
    bool is_fresh = given == right && !(instruction->flags & RH_INSTRUCTION_STARTS_BLOCK) &&
                    instruction[-1].opcode == RH_OP_TYPEOF;
    uint32_t types = types_named(b, name);
    bool is_hosts = is_name_of_objects(b, name) || name == name_constant(b, RH_TYPE_NAME_UNDEFINED);
    if (is_fresh && (types || is_hosts))
        return test_for_name(b, value, name, types);
    if (is_hosts)
        return rh_compare(b, RH_EQUAL, given, name);
    return types && is_in_a_slot(b, value) ? rh_has_type(b, value, types) : 0;
}
