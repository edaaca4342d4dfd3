/* Loads, stores and allocations, and what the builder then knows of memory. */
#include "tiers/optimizing/ssa/ssa.h"

rh_memory rh_field_memory(uint32_t name)
{
    return (rh_memory)(RH_MEMORY_FIRST_FIELD + name % (RH_MEMORY_COUNT - RH_MEMORY_FIRST_FIELD));
}

void rh_forget_memory(rh_builder *b, uint32_t memories)
{
    memories &= ~(1u << RH_MEMORY_CONSTANT);
    b->last_version++;
    for (uint32_t rest = memories; rest; rest &= rest - 1)
        b->known.versions[__builtin_ctz(rest)] = b->last_version;
    for (rh_loop *loop = b->loop; loop; loop = loop->outer)
        loop->written |= memories;
}

void rh_note_effect(rh_builder *b, uint32_t memories)
{
    rh_forget_memory(b, memories);
    b->known.checkpoint = 0;
}

static rh_node access_node(rh_representation representation, rh_width width, int32_t offset,
                           rh_memory memory)
{
    return (rh_node){.op = RH_IR_load,
                     .representation = representation,
                     .width = width,
                     .imm = offset,
                     .aux = memory};
}

rh_ref rh_load_word(rh_builder *b, rh_ref base, int32_t offset, rh_memory memory)
{
    return rh_emit(b, access_node(RH_WORD, RH_64, offset, memory), RH_REFS(base));
}

rh_ref rh_load_int(rh_builder *b, rh_width width, rh_ref base, int32_t offset, rh_memory memory)
{
    return rh_emit(b, access_node(RH_INT, width, offset, memory), RH_REFS(base));
}

uint16_t rh_read_class(const rh_builder *b, const rh_object *object)
{
    return *(const uint16_t *)((const char *)object + b->layout->object_class);
}

rh_ref rh_class_of(rh_builder *b, rh_ref object)
{
    const rh_object *known = rh_known_object(b, object);
    if (known)
        return rh_int(b, rh_read_class(b, known));
    return rh_load_int(b, RH_16, object, b->layout->object_class, RH_MEMORY_CONSTANT);
}

rh_ref rh_load_count(rh_builder *b, rh_ref array, rh_memory memory)
{
    rh_node load = access_node(RH_INT, RH_32, b->layout->array_count, memory);
    load.high = INT32_MAX;
    return rh_emit(b, load, RH_REFS(array));
}

/* A small constant index becomes part of the offset. */
static uint32_t address_inputs(rh_builder *b, rh_node *node, rh_ref inputs[3], rh_ref base,
                               rh_ref index)
{
    inputs[0] = rh_make_real(b, base);
    inputs[1] = index;
    if (index && (!rh_is_constant(b, index) || (uint64_t)rh_info(b, index).imm > UINT16_MAX))
        return 2;
    node->imm += index ? rh_info(b, index).imm * RH_VALUE_SIZE : 0;
    return 1;
}

rh_ref rh_load_value(rh_builder *b, rh_ref base, rh_ref index, int32_t offset, rh_memory memory,
                     uint32_t types)
{
    rh_ref inputs[3];
    rh_node load = access_node(RH_VALUE, 0, offset, memory);
    uint32_t count = address_inputs(b, &load, inputs, base, index);
    load.types = (uint16_t)types;
    return rh_emit(b, load, inputs, count);
}

rh_ref rh_load_lasting(rh_builder *b, rh_ref base, int32_t offset, rh_representation representation,
                       uint32_t types)
{
    rh_node load = access_node(representation, representation == RH_VALUE ? 0 : RH_64, offset,
                               RH_MEMORY_CONSTANT);
    load.types = (uint16_t)types;
    load.flags = RH_NODE_LASTING;
    return rh_emit(b, load, RH_REFS(base));
}

static void store(rh_builder *b, rh_op op, rh_node load, rh_ref inputs[3], uint32_t count,
                  rh_ref value, uint32_t forgotten)
{
    value = rh_make_real(b, value);
    inputs[count] = load.width ? value : rh_boxable(b, value);
    rh_emit(b, (rh_node){.op = op, .width = load.width, .imm = load.imm, .aux = load.aux}, inputs,
            count + 1);
    rh_note_effect(b, forgotten);
    if (load.aux != RH_MEMORY_CONSTANT)
        rh_remember_load(b, load, inputs, count, value);
}

void rh_store_value(rh_builder *b, rh_op op, rh_ref base, rh_ref index, int32_t offset,
                    rh_memory memory, rh_ref value)
{
    rh_ref inputs[3];
    rh_node load = access_node(RH_VALUE, 0, offset, memory);
    uint32_t count = address_inputs(b, &load, inputs, base, index);
    rh_ref old = op == RH_IR_replace ? rh_recall_load(b, load, inputs, count) : 0;
    if (old && !(rh_types(b, old) & RH_TYPES_COUNTED))
        op = RH_IR_store;
    store(b, op, load, inputs, count, value, 1u << memory);
}

void rh_store_int(rh_builder *b, rh_width width, rh_ref base, int32_t offset, rh_memory memory,
                  rh_ref value)
{
    rh_ref inputs[3] = {rh_make_real(b, base)};
    store(b, RH_IR_store, access_node(RH_INT, width, offset, memory), inputs, 1, value,
          1u << memory);
}

rh_ref rh_shape_of(rh_builder *b, rh_ref object)
{
    const rh_shape *shape = rh_thing_of(b, object) ? rh_known_shape(b, object) : NULL;
    if (shape)
        return rh_word(b, shape);
    return rh_load_word(b, object, b->layout->object_shape, RH_MEMORY_SHAPES);
}

rh_ref rh_properties_of(rh_builder *b, rh_ref object)
{
    return rh_load_word(b, object, b->layout->object_properties, RH_MEMORY_STORAGE);
}

static rh_node shape_load(const rh_builder *b)
{
    return access_node(RH_WORD, RH_64, b->layout->object_shape, RH_MEMORY_SHAPES);
}

void rh_remember_shape(rh_builder *b, rh_ref object, const void *shape)
{
    rh_remember_load(b, shape_load(b), RH_REFS(object), rh_word(b, shape));
}

const rh_shape *rh_known_shape(rh_builder *b, rh_ref object)
{
    const rh_thing *thing = rh_thing_of(b, object);
    if (thing && thing->kind == RH_VIRTUAL_CLOSURE)
        return ((const rh_closure_plan *)thing->descriptor)->shape;
    if (thing)
        return rh_has_properties(thing) || thing->kind == RH_VIRTUAL_ARRAY ? thing->descriptor
                                                                           : NULL;
    rh_ref shape = rh_recall_load(b, shape_load(b), RH_REFS(rh_best(b, object)));
    return shape && rh_is_constant(b, shape) ? (const rh_shape *)(intptr_t)rh_info(b, shape).imm
                                             : NULL;
}

rh_object *rh_prototype_in(const rh_builder *b, const rh_shape *shape)
{
    return *(rh_object *const *)((const char *)shape + b->layout->shape_prototype);
}

void rh_check_extensible(rh_builder *b, rh_ref object)
{
    rh_ref flags = rh_load_int(b, RH_8, object, b->layout->object_extensible, RH_MEMORY_OTHER);
    rh_check(b, rh_compare(b, RH_ANY_BITS, flags, rh_int(b, b->layout->object_extensible_mask)),
             RH_REASON_unusual);
}

void rh_check_class(rh_builder *b, rh_ref object, int32_t class_number, rh_reason reason)
{
    const rh_thing *thing = rh_thing_of(b, object);
    if (thing && thing->kind == RH_VIRTUAL_CLOSURE && class_number == b->layout->function_class)
        return;
    rh_check_equal(b, rh_class_of(b, object), rh_int(b, class_number), reason);
}

void rh_add_property(rh_builder *b, rh_ref object, const rh_access *access, rh_memory memory,
                     rh_ref value)
{
    const rh_thing *thing = rh_thing_of(b, object);
    if (rh_has_properties(thing) && thing->count < RH_MOST_PARTS) {
        rh_thing grown = *thing;
        grown.descriptor = access->target;
        grown.parts[grown.count++] = value;
        rh_put_thing(b, &grown);
        b->known.checkpoint = 0;
        return;
    }
    object = rh_make_real(b, object);
    value = rh_make_real(b, value);
    rh_ref new_shape = rh_word(b, access->target);
    rh_check_extensible(b, object);
    rh_emit(b,
            (rh_node){
                .op = RH_IR_reserve_property, .reason = RH_REASON_memory, .imm = access->capacity},
            RH_REFS(object, new_shape));
    rh_forget_memory(b, 1u << RH_MEMORY_STORAGE);
    /* No load can have read a property that is only now made. */
    rh_ref inputs[3] = {rh_properties_of(b, object)};
    store(b, RH_IR_store, access_node(RH_VALUE, 0, (int32_t)access->offset, memory), inputs, 1,
          value, 0);
    rh_emit(b, (rh_node){.op = RH_IR_set_shape},
            RH_REFS(object, rh_word(b, access->shape), new_shape));
    rh_note_effect(b, 1u << RH_MEMORY_SHAPES);
    rh_remember_shape(b, object, access->target);
}
