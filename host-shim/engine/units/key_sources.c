/* Marks the element accesses that are worth a cache, by where their keys come from. A wrong guess
 * costs only time or memory, so the search goes straight back and ignores jumps. */

/* The instruction that made the operand at this place on the stack, or NULL. */
static const rh_instruction *rh_find_source(const rh_instruction *instructions, uint32_t user,
                                            int place)
{
    enum {
        FARTHEST = 24,
    };
    for (uint32_t i = user; i-- > 0 && user - i <= FARTHEST;) {
        const rh_instruction *earlier = &instructions[i];
        int result = place - (earlier->depth - earlier->pops);
        if (result < 0 || result >= earlier->pushes || earlier->opcode == RH_OP_TO_KEY)
            continue;
        if (earlier->opcode != RH_OP_SHUFFLE)
            return earlier;
        place = earlier->depth - 1 - (int)((uint32_t)earlier->a >> 4 * result & 15);
    }
    return NULL;
}

/* A string, a variable of an outer scope, or a property of one, such as Symbol.iterator. */
static bool rh_may_give_fixed_key(const rh_instruction *source)
{
    if (source->opcode == RH_OP_PUSH_CONSTANT)
        return rh_engine_opcode(source) == OP_push_atom_value;
    source -= source->opcode == RH_OP_GET_FIELD; /* which a function never starts with */
    return source->opcode == RH_OP_GET_CELL || source->opcode == RH_OP_GET_GLOBAL;
}

static void rh_mark_fixed_keys(rh_instruction *instructions, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        rh_instruction *access = &instructions[i];
        if (!rh_is_element_access(access))
            continue;
        const rh_instruction *source =
            rh_find_source(instructions, i, access->depth - access->pops + 1);
        access->a = 0;
        access->b = source && rh_may_give_fixed_key(source) ? RH_KEY_MAY_BE_FIXED : 0;
    }
}
