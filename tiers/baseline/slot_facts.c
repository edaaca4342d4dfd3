/* Finds which slots are past their dead zone, and which hold nothing that is counted. That spares
 * the check at most reads of a `let` or `const`, and the release when one is first written.
 *
 * The facts hold for the values that any tier would have there, so a frame may still enter the code
 * at any block. An exit leaves undefined in a dead slot, of which both are true. An operand is a
 * value of script, so storing one always initializes a slot. */
#include <string.h>

#include "tiers/baseline/baseline.h"

enum {
    SLOTS_IN_SET = 64,
    /* Each level of nested loops may need one more. */
    MOST_SWEEPS = 10,
};

typedef struct analysis {
    const rh_function *function;
    rh_slot_facts *at_blocks;
    uint32_t index; /* of the present instruction */
    bool needs_sweep;
} analysis;

bool rh_slot_is_in(uint64_t set, uint32_t slot)
{
    return slot < SLOTS_IN_SET && (set >> slot & 1);
}

static uint64_t bit_of(const rh_function *function, uint32_t slot)
{
    bool has_bit = slot < SLOTS_IN_SET && !(function->slot_flags[slot] & RH_SLOT_SHARED);
    return has_bit ? UINT64_C(1) << slot : 0;
}

void rh_step_slot_facts(rh_slot_facts *facts, const rh_function *function,
                        const rh_instruction *instruction)
{
    uint32_t slot = (uint32_t)instruction->a;
    switch (instruction->opcode) {
    case RH_OP_GET_SLOT:
        if (instruction->b == RH_CHECK_INITIALIZED)
            facts->initialized |= bit_of(function, slot);
        break;
    case RH_OP_PUT_SLOT:
        facts->initialized |= bit_of(function, slot);
        facts->uncounted &= ~bit_of(function, slot);
        break;
    case RH_OP_CLEAR_SLOT:
        facts->initialized &= ~bit_of(function, slot);
        facts->uncounted |= bit_of(function, slot);
        break;
    case RH_OP_ADD_TO_SLOT:
    case RH_OP_INCREMENT_SLOT:
        facts->uncounted &= ~bit_of(function, slot);
        break;
    default:
        break;
    }
}

static void flow_to(analysis *self, uint32_t block, rh_slot_facts facts)
{
    rh_slot_facts *known = &self->at_blocks[block];
    bool is_news =
        (known->initialized & ~facts.initialized) | (known->uncounted & ~facts.uncounted);
    known->initialized &= facts.initialized;
    known->uncounted &= facts.uncounted;
    self->needs_sweep |= is_news && block <= self->index;
}

/* Returns whether the facts go on to the next instruction. Nothing is known in a handler, or after
 * a finally block. */
static bool follow_control(analysis *self, const rh_instruction *instruction, rh_slot_facts *facts)
{
    const rh_slot_facts nothing = {0};
    switch (instruction->opcode) {
    case RH_OP_JUMP:
        flow_to(self, (uint32_t)instruction->a, *facts);
        return false;
    case RH_OP_BRANCH:
    case RH_OP_GENERIC_BRANCH:
        flow_to(self, (uint32_t)instruction->a, *facts);
        return true;
    case RH_OP_TRY:
        flow_to(self, (uint32_t)instruction->a, nothing);
        return true;
    case RH_OP_GOSUB:
        flow_to(self, (uint32_t)instruction->a, *facts);
        *facts = nothing;
        return true;
    case RH_OP_RETSUB:
    case RH_OP_RETURN:
    case RH_OP_THROW:
        return false;
    default:
        return true;
    }
}

static void sweep(analysis *self)
{
    const rh_function *function = self->function;
    rh_slot_facts facts = {0};
    bool is_fallen_into = true;
    for (uint32_t slot = function->argument_count; slot < function->variable_count; slot++)
        facts.uncounted |= bit_of(function, slot);
    for (uint32_t index = 0; index < function->instruction_count; index++) {
        const rh_instruction *instruction = &function->instructions[index];
        if (!(instruction->flags & RH_INSTRUCTION_REACHABLE)) {
            is_fallen_into = false;
            continue;
        }
        if (instruction->flags & RH_INSTRUCTION_STARTS_BLOCK) {
            if (is_fallen_into) {
                self->at_blocks[index].initialized &= facts.initialized;
                self->at_blocks[index].uncounted &= facts.uncounted;
            }
            facts = self->at_blocks[index];
        }
        self->index = index;
        rh_step_slot_facts(&facts, function, instruction);
        is_fallen_into = follow_control(self, instruction, &facts);
    }
}

const rh_slot_facts *rh_find_slot_facts(rh_arena *arena, const rh_function *function)
{
    size_t size = function->instruction_count * sizeof(rh_slot_facts);
    analysis self = {function, memset(rh_arena_take(arena, size), 0xff, size), 0, true};
    for (int i = 0; i < MOST_SWEEPS && self.needs_sweep; i++) {
        self.needs_sweep = false;
        sweep(&self);
    }
    return self.needs_sweep ? memset(self.at_blocks, 0, size) : self.at_blocks;
}
