/* Which instructions this tier takes, and their code. */
#include "compiler.h"

static bool is_operator(uint8_t opcode)
{
    return opcode >= RH_OP_ADD && opcode <= RH_OP_NOT;
}

const char *check_instruction(const rh_layout *layout, const rh_instruction *instruction)
{
    switch (instruction->opcode) {
    case RH_OP_PUSH_CONSTANT: {
        int32_t tag = (int32_t)((const rh_value *)rh_instruction_data(instruction))->tag;
        bool is_plain = (uint32_t)tag < 4 || tag == layout->tags[RH_TYPE_FLOAT];
        return is_plain ? NULL : "it has a constant that is no number";
    }
    case RH_OP_SHUFFLE:
        return instruction->pops <= MAX_SHUFFLED ? NULL : "it shuffles too many operands";
    case RH_OP_NOP:
    case RH_OP_JUMP:
    case RH_OP_BRANCH:
    case RH_OP_RETURN:
    case RH_OP_GET_SLOT:
    case RH_OP_PUT_SLOT:
    case RH_OP_CLEAR_SLOT:
    case RH_OP_ADD_TO_SLOT:
    case RH_OP_INCREMENT_SLOT:
        return NULL;
    default:
        return is_operator(instruction->opcode) ? NULL : "it does more than compute with numbers";
    }
}

static void copy_slot(compiler *c, uint32_t to, uint32_t from)
{
    emit_load(&c->a, 8, LEFT, FRAME, payload_of(from));
    emit_load(&c->a, 4, RIGHT, FRAME, tag_of(from));
    emit_store(&c->a, 8, LEFT, FRAME, payload_of(to));
    emit_store(&c->a, 8, RIGHT, FRAME, tag_of(to));
}

/* Three values fit in the six argument registers. */
static void shuffle(compiler *c, const rh_instruction *instruction, uint32_t top)
{
    for (uint32_t i = 0; i < instruction->pops && instruction->pushes; i++) {
        emit_load(&c->a, 8, (reg)(ARGUMENT_0 + 2 * i), FRAME, payload_of(top - i));
        emit_load(&c->a, 4, (reg)(ARGUMENT_1 + 2 * i), FRAME, tag_of(top - i));
    }
    for (uint32_t i = 0; i < instruction->pushes; i++) {
        uint32_t distance = (uint32_t)instruction->a >> 4 * i & 15;
        uint32_t slot = top + 1 - instruction->pops + i;
        emit_store(&c->a, 8, (reg)(ARGUMENT_0 + 2 * distance), FRAME, payload_of(slot));
        emit_store(&c->a, 8, (reg)(ARGUMENT_1 + 2 * distance), FRAME, tag_of(slot));
    }
}

/* If the check fails, the host runs the instruction, and throws. */
static void check_binding(compiler *c, const rh_instruction *instruction)
{
    if (instruction->b == RH_CHECK_NOTHING)
        return;
    compare_tag(c, (uint32_t)instruction->a, RH_TYPE_UNINITIALIZED);
    leave_unless(c, instruction->b == RH_CHECK_INITIALIZED ? NOT_EQUAL : EQUAL, instruction);
}

static uint32_t branch(compiler *c, const rh_instruction *instruction, uint32_t top)
{
    emit_load(&c->a, 4, RESULT_0, FRAME, payload_of(top));
    compare_tag(c, top, RH_TYPE_FLOAT);
    uint32_t payload_is_truth = emit_jump(&c->a, NOT_EQUAL);
    emit_load(&c->a, 8, ARGUMENT_0, FRAME, payload_of(top));
    emit_load(&c->a, 4, ARGUMENT_1, FRAME, tag_of(top));
    call_helper(c, RH_HELPER_TRUTH);
    aim_jump(&c->a, payload_is_truth, c->a.size);
    emit_sign_extend(&c->a, LEFT, RESULT_0);
    emit_constant(&c->a, RIGHT, 0);
    return emit_jump(&c->a, instruction->b ? NOT_EQUAL : EQUAL);
}

static void require_int(compiler *c, uint32_t slot, jumps *slow)
{
    compare_tag(c, slot, RH_TYPE_INT);
    add_jump(c, slow, NOT_EQUAL);
}

static void load_ints(compiler *c, uint32_t left, uint32_t right, jumps *slow)
{
    require_int(c, left, slow);
    require_int(c, right, slow);
    emit_load(&c->a, 4, LEFT, FRAME, payload_of(left));
    emit_load(&c->a, 4, RIGHT, FRAME, payload_of(right));
}

/* The slot holds an int already. It stays as it is if LEFT does not fit in 32 bits. */
static void store_if_int(compiler *c, uint32_t slot, jumps *slow)
{
    emit_sign_extend(&c->a, RIGHT, LEFT);
    add_jump(c, slow, NOT_EQUAL);
    emit_store(&c->a, 8, LEFT, FRAME, payload_of(slot));
}

static void compute(compiler *c, operation op, uint32_t left, uint32_t right, jumps *slow)
{
    load_ints(c, left, right, slow);
    emit_compute(&c->a, op);
    if (op == MULTIPLY) {
        /* A product of zero may have to be -0. */
        emit_constant(&c->a, RIGHT, 0);
        add_jump(c, slow, EQUAL);
    }
    store_if_int(c, left, slow);
}

static void shift(compiler *c, uint8_t opcode, uint32_t top, jumps *slow)
{
    load_ints(c, top, top - 1, slow);
    emit_constant(&c->a, RIGHT, 31);
    emit_compute(&c->a, AND);
    emit_address(&c->a, ARGUMENT_0, LEFT, 0);
    emit_load(&c->a, 4, LEFT, FRAME, payload_of(top - 1));
    if (opcode == RH_OP_SHIFT_RIGHT_UNSIGNED) {
        emit_constant(&c->a, RIGHT, UINT32_MAX);
        emit_compute(&c->a, AND);
    }
    emit_address(&c->a, RIGHT, ARGUMENT_0, 0);
    emit_compute(&c->a, opcode == RH_OP_SHIFT_LEFT ? SHIFT_LEFT : SHIFT_RIGHT);
    if (opcode == RH_OP_SHIFT_LEFT)
        emit_sign_extend(&c->a, LEFT, LEFT);
    store_if_int(c, top - 1, slow);
}

static void increment(compiler *c, uint32_t from, uint32_t to, int32_t step, jumps *slow)
{
    require_int(c, from, slow);
    emit_load(&c->a, 4, LEFT, FRAME, payload_of(from));
    emit_address(&c->a, LEFT, LEFT, step);
    emit_sign_extend(&c->a, RIGHT, LEFT);
    add_jump(c, slow, NOT_EQUAL);
    store_value(c, to, c->layout->tags[RH_TYPE_INT]);
}

static void compare(compiler *c, condition holds, uint32_t top, jumps *slow)
{
    load_ints(c, top - 1, top, slow);
    emit_constant(&c->a, ARGUMENT_0, 1);
    uint32_t is_true = emit_jump(&c->a, holds);
    emit_constant(&c->a, ARGUMENT_0, 0);
    aim_jump(&c->a, is_true, c->a.size);
    emit_address(&c->a, LEFT, ARGUMENT_0, 0);
    store_value(c, top - 1, c->layout->tags[RH_TYPE_BOOL]);
}

/* Returns false, and emits nothing, if the operator has no inline code. */
static bool try_ints(compiler *c, const rh_instruction *instruction, uint32_t top, jumps *slow)
{
    static const operation operations[] = {
        [RH_OP_ADD] = ADD,
        [RH_OP_SUBTRACT] = SUBTRACT,
        [RH_OP_MULTIPLY] = MULTIPLY,
        [RH_OP_AND] = AND,
        [RH_OP_OR] = OR,
        [RH_OP_XOR] = XOR,
    };
    static const condition conditions[] = {
        [RH_OP_LESS] = LESS,
        [RH_OP_LESS_EQUAL] = LESS_EQUAL,
        [RH_OP_GREATER] = GREATER,
        [RH_OP_GREATER_EQUAL] = GREATER_EQUAL,
    };
    const uint32_t variable = (uint32_t)instruction->a;
    switch (instruction->opcode) {
    case RH_OP_ADD ... RH_OP_MULTIPLY:
    case RH_OP_AND ... RH_OP_XOR:
        compute(c, operations[instruction->opcode], top - 1, top, slow);
        return true;
    case RH_OP_ADD_TO_SLOT:
        compute(c, ADD, variable, top, slow);
        return true;
    case RH_OP_SHIFT_LEFT ... RH_OP_SHIFT_RIGHT_UNSIGNED:
        shift(c, instruction->opcode, top, slow);
        return true;
    case RH_OP_INCREMENT:
        increment(c, top, top + instruction->pushes - 1, instruction->b, slow);
        return true;
    case RH_OP_INCREMENT_SLOT:
        increment(c, variable, variable, instruction->b, slow);
        return true;
    case RH_OP_LESS ... RH_OP_GREATER_EQUAL:
        compare(c, conditions[instruction->opcode], top, slow);
        return true;
    case RH_OP_EQUAL:
    case RH_OP_STRICT_EQUAL:
        compare(c, instruction->b ? NOT_EQUAL : EQUAL, top, slow);
        return true;
    default:
        return false;
    }
}

/* The generic form also records feedback for the optimizing tier. On plain values it cannot fail;
 * a tier for other values would test its result, and jump to RH_HELPER_THROW_GENERIC. */
static void operate(compiler *c, const rh_instruction *instruction, uint32_t top)
{
    jumps slow = {0};
    jumps done = {0};
    if (try_ints(c, instruction, top, &slow))
        add_jump(c, &done, ALWAYS);
    land_here(c, &slow);
    store_position(c, instruction);
    emit_address(&c->a, ARGUMENT_0, FRAME, 0);
    emit_address(&c->a, ARGUMENT_1, FRAME, payload_of(top + 1));
    emit_constant(&c->a, ARGUMENT_2, (intptr_t)instruction);
    call_helper(c, c->host->generic_helper(instruction));
    land_here(c, &done);
}

void compile_instruction(compiler *c, uint32_t index)
{
    const rh_instruction *instruction = &c->function->instructions[index];
    const uint32_t top = c->function->variable_count + instruction->depth - 1;
    const uint32_t variable = (uint32_t)instruction->a;
    switch (instruction->opcode) {
    case RH_OP_NOP:
        break;
    case RH_OP_JUMP:
        c->branches[index] = emit_jump(&c->a, ALWAYS);
        break;
    case RH_OP_BRANCH:
        c->branches[index] = branch(c, instruction, top);
        break;
    case RH_OP_RETURN:
        compile_return(c, instruction, top);
        break;
    case RH_OP_PUSH_CONSTANT: {
        const rh_value *constant = rh_instruction_data(instruction);
        emit_constant(&c->a, LEFT, (int64_t)constant->payload.bits);
        store_value(c, top + 1, constant->tag);
        break;
    }
    case RH_OP_SHUFFLE:
        shuffle(c, instruction, top);
        break;
    case RH_OP_GET_SLOT:
        check_binding(c, instruction);
        copy_slot(c, top + 1, variable);
        break;
    case RH_OP_PUT_SLOT:
        check_binding(c, instruction);
        copy_slot(c, variable, top);
        break;
    case RH_OP_CLEAR_SLOT:
        emit_constant(&c->a, LEFT, 0);
        store_value(c, variable, c->layout->tags[RH_TYPE_UNINITIALIZED]);
        break;
    default:
        operate(c, instruction, top);
        break;
    }
}
