/* Named properties and globals, from what their caches have seen. The host describes no access to
 * an array's length, so a property here changes only by a store to its name. */
#include "tiers/optimizing/builder/builder.h"

enum {
    MAX_CASES = 8,
};

/* An access that the host has vouched for. */
typedef struct access_case {
    rh_access access;
    rh_value constant;
} access_case;

/* The present instruction's opcode, or that of the public access which its cache is like. */
static rh_opcode access_opcode(const rh_builder *b)
{
    switch (b->scope->instruction->opcode) {
    case RH_OP_GET_ELEMENT:
    case RH_OP_GET_PRIVATE:
    case RH_OP_CHECK_BRAND:
        return RH_OP_GET_FIELD;
    case RH_OP_PUT_ELEMENT:
    case RH_OP_PUT_PRIVATE:
        return RH_OP_PUT_FIELD;
    case RH_OP_DEFINE_PRIVATE:
    case RH_OP_ADD_BRAND:
        return RH_OP_DEFINE_FIELD;
    default:
        return (rh_opcode)b->scope->instruction->opcode;
    }
}

static bool is_store(const rh_builder *b)
{
    rh_opcode opcode = access_opcode(b);
    return opcode == RH_OP_PUT_FIELD || opcode == RH_OP_DEFINE_FIELD || opcode == RH_OP_PUT_GLOBAL;
}

static rh_ref stored_value(rh_builder *b)
{
    uint8_t opcode = b->scope->instruction->opcode;
    return opcode == RH_OP_ADD_BRAND ? rh_empty(b, RH_TYPE_UNDEFINED)
                                     : rh_operand_at(b, opcode == RH_OP_PUT_PRIVATE);
}

static rh_ref access_at(rh_builder *b, rh_ref base, rh_ref index, int32_t offset)
{
    rh_memory memory = rh_field_memory((uint32_t)b->scope->instruction->a);
    if (!is_store(b))
        return rh_load_value(b, base, index, offset, memory, RH_TYPES_ANY);
    rh_store_value(b, RH_IR_replace, base, index, offset, memory, stored_value(b));
    return 0;
}

static rh_ref generic_access(rh_builder *b)
{
    rh_ref result = rh_call_generic(b, RH_TYPES_ANY, false);
    return is_store(b) ? 0 : result;
}

static rh_ref call_accessor(rh_builder *b, rh_ref receiver, const rh_access *access)
{
    rh_ref value = rh_operand_at(b, 0);
    rh_call_site site = {.callee = rh_object_constant(b, access->target),
                         .this_value = receiver,
                         .arguments = &value,
                         .argument_count = is_store(b)};
    rh_callee callee;
    if (!rh_describe_callee(b, site.callee, &callee))
        return generic_access(b);
    rh_ref result = rh_call_known(b, &site, &callee);
    return is_store(b) ? 0 : result;
}

/* Loads, or with `value` stores. Returns false unless the receiver is virtual. */
static bool try_part(rh_builder *b, rh_ref receiver, const rh_access *access, rh_ref value,
                     rh_ref *loaded)
{
    const rh_thing *thing = rh_thing_of(b, receiver);
    uint32_t index = access->offset / RH_VALUE_SIZE;
    if (!rh_has_properties(thing))
        return false;
    if (value)
        rh_set_part(b, receiver, index, value);
    *loaded = value ? 0 : rh_best(b, thing->parts[index]);
    return true;
}

static rh_ref access_own(rh_builder *b, rh_ref receiver, const rh_access *access)
{
    rh_ref loaded;
    if (try_part(b, receiver, access, is_store(b) ? stored_value(b) : 0, &loaded))
        return loaded;
    return access_at(b, rh_properties_of(b, receiver), 0, (int32_t)access->offset);
}

/* Gives what a load loads. */
static rh_ref perform(rh_builder *b, rh_ref receiver, const access_case *found)
{
    const rh_access *access = &found->access;
    if (found->constant.tag != b->layout->tags[RH_TYPE_EXCEPTION])
        return rh_constant(b, found->constant);
    switch (access->kind) {
    case RH_ACCESS_OWN:
        return access_own(b, receiver, access);
    case RH_ACCESS_ADDRESS:
    case RH_ACCESS_BINDING:
        return access_at(b, rh_word(b, access->target), 0, 0);
    case RH_ACCESS_ADD:
        rh_add_property(b, receiver, access, rh_field_memory((uint32_t)b->scope->instruction->a),
                        stored_value(b));
        return 0;
    default:
        return call_accessor(b, receiver, access);
    }
}

static bool look_up(rh_builder *b, rh_lookup_key key, access_case *found)
{
    return !rh_is_provisional(b) && b->host->assume_lookup(b->compilation, b->scope->function, &key,
                                                           &found->access, &found->constant);
}

RH_ASSERT_CONSECUTIVE(RH_ACCESS_OWN, RH_ACCESS_ADDRESS, RH_ACCESS_ADD, RH_ACCESS_GETTER,
                      RH_ACCESS_SETTER);

static bool vouches_for(rh_builder *b, access_case *found)
{
    return found->access.kind <= RH_ACCESS_SETTER &&
           b->host->assume_access(b->compilation, b->scope->function, b->scope->instruction,
                                  &found->access, &found->constant);
}

/* Finds an access that needs no check, since the receiver or its shape is known. */
static bool look_up_known(rh_builder *b, rh_ref receiver, rh_opcode opcode, uint32_t name,
                          access_case *found)
{
    rh_object *known = rh_known_object(b, receiver);
    if (known && look_up(b, (rh_lookup_key){opcode, name, known, NULL}, found))
        return true;
    const rh_shape *shape = rh_known_shape(b, receiver);
    if (!shape || rh_is_provisional(b))
        return false;
    /* Equal shapes need not be the same, and other sites know the one that the cache leads to. */
    if (access_opcode(b) == opcode && (uint32_t)b->scope->instruction->a == name) {
        const rh_property_cache *cache = rh_instruction_data(b->scope->instruction);
        for (uint32_t i = 0; i < cache->access_count; i++) {
            found->access = cache->accesses[i];
            if (found->access.shape == shape)
                return vouches_for(b, found);
        }
    }
    return look_up(b, (rh_lookup_key){opcode, name, NULL, shape}, found);
}

void rh_build_global(rh_builder *b)
{
    const rh_instruction *instruction = b->scope->instruction;
    access_case found;
    if (!look_up(b, (rh_lookup_key){instruction->opcode, (uint32_t)instruction->a, NULL, NULL},
                 &found)) {
        rh_build_generic(b);
        return;
    }
    if (found.access.kind == RH_ACCESS_BINDING && !rh_folds_binding(b, found.constant))
        found.constant.tag = b->layout->tags[RH_TYPE_EXCEPTION];
    rh_finish(b, perform(b, 0, &found));
}

uint32_t rh_constant_key_name(rh_builder *b, rh_ref key)
{
    rh_node node = rh_info(b, key);
    if (node.op != RH_IR_constant || node.types != RH_TYPE_BIT(STRING))
        return 0;
    return b->host->name_of(b->compilation, (rh_value){{.bits = (uint64_t)node.imm}, node.aux});
}

bool rh_try_data_access(rh_builder *b, rh_ref receiver, uint32_t name, rh_ref value, rh_ref *loaded)
{
    access_case found;
    if (!look_up_known(b, receiver, value ? RH_OP_PUT_FIELD : RH_OP_GET_FIELD, name, &found))
        return false;
    if (found.constant.tag != b->layout->tags[RH_TYPE_EXCEPTION]) {
        *loaded = rh_constant(b, found.constant);
        return true;
    }
    if (found.access.kind != RH_ACCESS_OWN)
        return false;
    if (try_part(b, receiver, &found.access, value, loaded))
        return true;
    rh_memory memory = rh_field_memory(name);
    rh_ref properties = rh_properties_of(b, receiver);
    int32_t offset = (int32_t)found.access.offset;
    if (value)
        rh_store_value(b, RH_IR_replace, properties, 0, offset, memory, value);
    else
        *loaded = rh_load_value(b, properties, 0, offset, memory, RH_TYPES_ANY);
    return true;
}

/* `string` gets the case for a string receiver, if there is one. */
static uint32_t gather_cases(rh_builder *b, access_case cases[MAX_CASES], access_case *string,
                             bool *is_complete)
{
    const rh_instruction *instruction = b->scope->instruction;
    const rh_property_cache *cache = rh_instruction_data(instruction);
    uint32_t count = 0;
    for (uint32_t i = 0; i < cache->access_count && count < MAX_CASES; i++) {
        access_case found = {cache->accesses[i], {{0}, 0}};
        if (!vouches_for(b, &found))
            *is_complete = false;
        else if (found.access.shape)
            cases[count++] = found;
        else
            *string = found;
    }
    return count;
}

static bool are_all_own(const rh_builder *b, const access_case *cases, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (cases[i].access.kind != RH_ACCESS_OWN ||
            cases[i].constant.tag != b->layout->tags[RH_TYPE_EXCEPTION])
            return false;
    }
    return true;
}

/* Whether one of them would do for all. */
static bool are_all_alike(const rh_builder *b, const access_case *cases, uint32_t count)
{
    const access_case *first = &cases[0];
    bool is_constant = first->constant.tag != b->layout->tags[RH_TYPE_EXCEPTION];
    for (uint32_t i = 1; i < count; i++) {
        bool is_alike = is_constant ? cases[i].constant.payload.bits == first->constant.payload.bits
                                    : first->access.kind == RH_ACCESS_OWN &&
                                          cases[i].access.kind == RH_ACCESS_OWN &&
                                          cases[i].access.offset == first->access.offset;
        if (!is_alike || cases[i].constant.tag != first->constant.tag)
            return false;
    }
    return true;
}

/* What becomes of a shape that is none of the cases. */
typedef enum other_shapes {
    OTHERS_EXIT,
    OTHERS_FALL_BACK,
    OTHERS_CANNOT_COME,
} other_shapes;

static rh_ref branch_on_shape(rh_builder *b, rh_ref object, const access_case *cases,
                              uint32_t count, other_shapes others)
{
    bool has_fallback = others == OTHERS_FALL_BACK;
    /* Choosing an index, and not a value, leaves one load, which can borrow. */
    bool chooses_index = count > 1 && !has_fallback && are_all_own(b, cases, count);
    rh_ref shape = rh_shape_of(b, object);
    rh_ref *shapes = RH_NEW(b->attempt, rh_ref, count);
    uint32_t arrived = 0;
    rh_merge_point join = {0};
    bool are_constants = !has_fallback && !is_store(b);
    if (chooses_index)
        rh_checkpoint(b);
    for (uint32_t i = 0; i < count && b->block; i++) {
        rh_ref expected = rh_word(b, cases[i].access.shape);
        rh_path other = {0};
        if (i + 1 < count || has_fallback)
            other = rh_fork(b, rh_compare(b, RH_EQUAL, shape, expected));
        else if (others == OTHERS_EXIT)
            rh_check_equal(b, shape, expected, RH_REASON_shape);
        else
            rh_improve(b, shape, expected);
        if (b->block) {
            shapes[join.count] = expected;
            are_constants &= cases[i].constant.tag == b->layout->tags[RH_TYPE_OBJECT];
            rh_ref value = chooses_index
                               ? rh_int(b, (int32_t)cases[i].access.offset / RH_VALUE_SIZE)
                               : perform(b, object, &cases[i]);
            rh_yield(b, &join, value);
            arrived = join.count;
        }
        rh_resume(b, other);
    }
    if (b->block)
        rh_yield(b, &join, generic_access(b));
    rh_ref chosen = rh_collect(b, &join);
    if (!has_fallback && arrived > 1)
        rh_remember_shapes(b, shape, (rh_shape_set){shapes, arrived});
    if (are_constants && rh_info(b, chosen).op == RH_IR_phi)
        RH_APPEND(b->arena, b->choices, (rh_choice){chosen, shape, shapes});
    return chooses_index ? access_at(b, rh_properties_of(b, object), chosen, 0) : chosen;
}

/* An earlier access has often narrowed the shape down, and then only those cases remain. */
static rh_ref dispatch_on_shape(rh_builder *b, rh_ref object, const access_case *cases,
                                uint32_t count, bool has_fallback)
{
    rh_shape_set known = rh_recall_shapes(b, rh_shape_of(b, object));
    other_shapes others = has_fallback ? OTHERS_FALL_BACK : OTHERS_EXIT;
    access_case possible[MAX_CASES];
    uint32_t found = 0;
    for (uint32_t n = 0; n < known.count; n++) {
        uint32_t i = 0;
        while (i < count && rh_word(b, cases[i].access.shape) != known.shapes[n])
            i++;
        if (i < count)
            possible[found++] = cases[i];
    }
    if (!found)
        return branch_on_shape(b, object, cases, count, others);
    if (found < known.count)
        return branch_on_shape(b, object, possible, found, others);
    b->job->counters[RH_COUNTER_checks_removed]++;
    return are_all_alike(b, possible, found)
               ? perform(b, object, possible)
               : branch_on_shape(b, object, possible, found, OTHERS_CANNOT_COME);
}

static rh_ref search_by_name(rh_builder *b, rh_ref object, bool has_fallback)
{
    rh_helper helper = is_store(b) ? RH_HELPER_FIND_WRITABLE_SLOT : RH_HELPER_FIND_SLOT;
    rh_ref address = rh_call_host(
        b, helper, RH_REFS(rh_word(b, rh_instruction_data(b->scope->instruction)), object));
    rh_ref is_found = rh_compare(b, RH_NOT_EQUAL, address, rh_word(b, NULL));
    if (!has_fallback) {
        rh_check(b, is_found, RH_REASON_unusual);
        return access_at(b, address, 0, 0);
    }
    rh_merge_point join = {0};
    rh_path other = rh_fork(b, is_found);
    rh_yield(b, &join, access_at(b, address, 0, 0));
    rh_resume(b, other);
    rh_yield(b, &join, generic_access(b));
    return rh_collect(b, &join);
}

/* The index at which most of the shapes that the cache lists have the property, or -1. */
static int32_t usual_index(const rh_property_cache *cache)
{
    for (uint32_t i = 0; i < cache->access_count; i++) {
        uint32_t votes = 0;
        for (uint32_t n = i; n < cache->access_count; n++)
            votes += cache->accesses[n].kind == RH_ACCESS_OWN &&
                     cache->accesses[n].offset == cache->accesses[i].offset;
        if (3 * votes >= 2 * cache->access_count)
            return (int32_t)cache->accesses[i].offset / RH_VALUE_SIZE;
    }
    return -1;
}

static rh_ref load_from_entry(rh_builder *b, rh_ref entry, rh_ref skipped, int32_t offset)
{
    rh_node place = {.op = RH_IR_address, .representation = RH_WORD, .imm = offset};
    rh_node load = {.op = RH_IR_load_typed,
                    .representation = RH_INT,
                    .imm = RH_ELEMENTS_INT32,
                    .aux = RH_MEMORY_SHAPES};
    return rh_emit(b, load, RH_REFS(rh_emit(b, place, RH_REFS(entry)), skipped));
}

/* Objects of many shapes often come from one constructor or pattern, and have the name at the same
 * index. So that entry of the shape is tried in line. */
static rh_ref access_any_shape(rh_builder *b, rh_ref object, bool has_fallback)
{
    enum {
        ENTRY_SIZE = 8,
        NAME_IN_ENTRY = 4,
    };
    const rh_layout *layout = b->layout;
    const rh_instruction *instruction = b->scope->instruction;
    int32_t index = usual_index(rh_instruction_data(instruction));
    if (index < 0 || !layout->shape_unusual_mask || instruction->opcode != RH_OP_GET_FIELD)
        return search_by_name(b, object, has_fallback);
    rh_merge_point join = {0};
    rh_merge_point misses = {0};
    rh_ref shape = rh_shape_of(b, object);
    rh_ref count = rh_load_int(b, RH_32, shape, layout->shape_entry_count, RH_MEMORY_SHAPES);
    if (rh_passes(b, &misses, rh_compare(b, RH_GREATER, count, rh_int(b, index)))) {
        int32_t entry = layout->shape_entries + index * ENTRY_SIZE;
        rh_ref skipped = rh_load_int(b, RH_32, shape, layout->shape_skipped, RH_MEMORY_SHAPES);
        rh_ref name = load_from_entry(b, shape, skipped, entry + NAME_IN_ENTRY);
        if (rh_passes(b, &misses, rh_compare(b, RH_EQUAL, name, rh_int(b, instruction->a))) &&
            rh_passes(b, &misses,
                      rh_compare(b, RH_NO_BITS, load_from_entry(b, shape, skipped, entry),
                                 rh_int(b, layout->shape_unusual_mask))))
            rh_yield(b, &join, access_at(b, rh_properties_of(b, object), 0, index * RH_VALUE_SIZE));
    }
    rh_collect(b, &misses);
    if (b->block)
        rh_yield(b, &join, search_by_name(b, object, has_fallback));
    return rh_collect(b, &join);
}

/* Only the first three may search prototypes. */
RH_ASSERT_CONSECUTIVE(RH_OP_GET_FIELD, RH_OP_GET_LENGTH, RH_OP_PUT_FIELD, RH_OP_DEFINE_FIELD);

static rh_ref access_by_feedback(rh_builder *b, rh_ref receiver)
{
    const rh_instruction *instruction = b->scope->instruction;
    const rh_property_cache *cache = rh_instruction_data(instruction);
    uint32_t seen = rh_seen_types(b, RH_TYPE_BIT(OBJECT));
    bool is_complete = !rh_has_seen(b, RH_SEEN_SLOW);
    if (cache->megamorphic && seen == RH_TYPE_BIT(OBJECT) &&
        instruction->opcode < RH_OP_DEFINE_FIELD)
        return access_any_shape(b, rh_expect_object(b, receiver),
                                !is_complete || rh_has_seen(b, RH_SEEN_FAILED));
    if (!cache->access_count && rh_leave_if_unknown(b))
        return 0;
    if (seen == RH_TYPES_ANY)
        return generic_access(b);
    access_case cases[MAX_CASES];
    access_case string = {.access.target = NULL};
    uint32_t count = gather_cases(b, cases, &string, &is_complete);
    if (string.access.target && !count && !(seen & ~RH_TYPES_TEXT))
        return perform(
            b, rh_expect(b, receiver, seen == RH_TYPE_BIT(STRING) ? seen : RH_TYPES_TEXT), &string);
    if (!count || seen != RH_TYPE_BIT(OBJECT))
        return generic_access(b);
    return dispatch_on_shape(b, rh_expect_object(b, receiver), cases, count,
                             !is_complete || cache->megamorphic);
}

void rh_build_field(rh_builder *b)
{
    const rh_instruction *instruction = b->scope->instruction;
    rh_ref receiver = rh_operand_at(b, instruction->pops - 1u);
    access_case found;
    rh_ref result =
        look_up_known(b, receiver, (rh_opcode)instruction->opcode, (uint32_t)instruction->a, &found)
            ? perform(b, receiver, &found)
            : access_by_feedback(b, rh_make_real(b, receiver));
    if (!is_store(b))
        rh_finish(b, result);
}

/* Whether the key is sure to be the one that the instruction's `a` stands for. */
static bool pin_down_key(rh_builder *b)
{
    const rh_instruction *instruction = b->scope->instruction;
    bool is_under_value =
        instruction->opcode == RH_OP_DEFINE_PRIVATE || instruction->opcode == RH_OP_PUT_ELEMENT;
    rh_ref key = rh_best(b, rh_operand_at(b, is_under_value));
    rh_node node = rh_info(b, key);
    bool is_constant = node.op == RH_IR_constant;
    rh_value known = {{.bits = (uint64_t)node.imm},
                      is_constant ? node.aux : b->layout->tags[RH_TYPE_EXCEPTION]};
    if (!rh_may_guess(b) || !instruction->a ||
        (!is_constant && rh_has_seen(b, RH_SEEN_SLOW | RH_SEEN_FAILED)) ||
        b->host->assume_private_name(b->compilation, instruction, &known) !=
            (uint32_t)instruction->a)
        return false;
    if (!is_constant)
        rh_check(b,
                 rh_emit_test(b, RH_IR_strict_equal, 0, 0,
                              RH_REFS(rh_boxable(b, key), rh_constant(b, known))),
                 RH_REASON_target);
    return true;
}

void rh_build_private(rh_builder *b)
{
    const rh_instruction *instruction = b->scope->instruction;
    if (!pin_down_key(b)) {
        rh_build_generic(b);
        return;
    }
    rh_ref receiver = rh_operand_at(b, instruction->pops - 1u);
    rh_opcode opcode = access_opcode(b);
    access_case found;
    bool is_known =
        look_up_known(b, receiver, opcode, (uint32_t)instruction->a, &found) &&
        found.access.kind == (opcode == RH_OP_DEFINE_FIELD ? RH_ACCESS_ADD : RH_ACCESS_OWN);
    rh_ref result =
        is_known ? perform(b, receiver, &found) : access_by_feedback(b, rh_make_real(b, receiver));
    if (instruction->opcode == RH_OP_GET_PRIVATE)
        rh_finish(b, result);
}

/* An element whose key has always been the same is a named property. Accessors are left out, since
 * no exit could resume in one. */
bool rh_try_fixed_key(rh_builder *b)
{
    const rh_instruction *instruction = b->scope->instruction;
    if (!instruction->a || rh_is_provisional(b) || !pin_down_key(b))
        return false;
    rh_ref receiver = rh_operand_at(b, instruction->pops - 1u);
    access_case cases[MAX_CASES];
    rh_ref result;
    if (look_up_known(b, receiver, access_opcode(b), (uint32_t)instruction->a, &cases[0]) &&
        cases[0].access.kind <= RH_ACCESS_ADD) {
        result = perform(b, receiver, &cases[0]);
    } else {
        access_case string;
        bool is_complete = true;
        uint32_t count = gather_cases(b, cases, &string, &is_complete);
        if (!count || !is_complete || rh_has_seen(b, RH_SEEN_SLOW))
            return false;
        result = dispatch_on_shape(b, rh_expect_object(b, rh_make_real(b, receiver)), cases, count,
                                   false);
    }
    if (!is_store(b))
        rh_finish(b, result);
    return true;
}

/* For a parent and a name that are known. */
void rh_build_super(rh_builder *b)
{
    rh_object *parent = rh_is_provisional(b) ? NULL : rh_known_object(b, rh_operand_at(b, 1));
    uint32_t name = parent ? rh_constant_key_name(b, rh_operand_at(b, 0)) : 0;
    access_case found;
    bool is_found =
        name && look_up(b, (rh_lookup_key){RH_OP_GET_FIELD, name, parent, NULL}, &found);
    if (is_found && (found.constant.tag != b->layout->tags[RH_TYPE_EXCEPTION] ||
                     found.access.kind == RH_ACCESS_GETTER))
        rh_finish(b, perform(b, rh_operand_at(b, 2), &found));
    else
        rh_build_generic(b);
}

/* This is for `super`. Asking for the prototype's own has it watched, so that its methods are
 * known. */
void rh_build_prototype(rh_builder *b)
{
    rh_object *object = rh_is_provisional(b) ? NULL : rh_known_object(b, rh_operand_at(b, 0));
    rh_object *prototype;
    rh_object *beyond;
    if (!object || !b->host->assume_prototype(b->compilation, object, &prototype)) {
        rh_build_generic(b);
        return;
    }
    if (prototype)
        b->host->assume_prototype(b->compilation, prototype, &beyond);
    rh_finish(b, prototype ? rh_object_constant(b, prototype) : rh_empty(b, RH_TYPE_NULL));
}
