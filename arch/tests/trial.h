/* Runs one operation on a known machine state, and compares every register and a stretch of memory
 * with what C says they should be. So a clobbered bystander fails a trial as a wrong result does.
 *
 * A trial goes: choose_operands, begin_trial, emit into `trial.masm` while writing the effect with
 * expect_value, and finish_trial. */
#ifndef RH_ARCH_TESTS_TRIAL_H
#define RH_ARCH_TESTS_TRIAL_H

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "arch/tests/executable.h"
#include "support/bitset.h"

enum {
    MEMORY_SIZE = 448,
    MEMORY_CENTER = 160, /* where base registers point, but for the stack register */
    MOST_FORMS = 4 * RH_REGISTER_COUNT,
};

typedef struct machine {
    uint64_t registers[RH_REGISTER_COUNT];
    uint64_t has_branched;
    uint64_t caller_registers[RH_REGISTER_COUNT];
    _Alignas(16) uint8_t below_stack[256];
    uint8_t memory[MEMORY_SIZE];
} machine;

static struct {
    rh_masm masm;
    rh_label branch; /* for the operation to jump to */
    machine actual;
    machine expected;
    rh_operand operands[2];
} trial;

#define USABLE_REGISTERS (RH_GENERAL_REGISTERS | RH_FLOAT_REGISTERS)
#define FIXED_REGISTERS (RH_REGISTER_BIT(RH_REG_STACK) | RH_REGISTER_BIT(RH_REG_FRAME))
#define BASE_REGISTERS (RH_GENERAL_REGISTERS | FIXED_REGISTERS)

static const rh_register_set trial_registers = USABLE_REGISTERS | FIXED_REGISTERS;
static const rh_register_set caller_registers = RH_C_SAVED_REGISTERS | FIXED_REGISTERS;

/* The same sequence in every run. */
static inline uint64_t random_bits(void)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return state ^ state >> 32;
}

static inline unsigned random_below(size_t limit)
{
    return (unsigned)(random_bits() % limit);
}

static inline rh_register random_register(rh_register_set set)
{
    for (unsigned skipped = random_below(__builtin_popcountll(set)); skipped > 0; skipped--)
        set &= set - 1;
    return rh_first_register(set);
}

static inline uint64_t cut(uint64_t value, rh_width width)
{
    return width == RH_64 ? value : value & ((UINT64_C(1) << 8 * width) - 1);
}

static inline int64_t sign_extended(uint64_t value, rh_width width)
{
    unsigned spare = 64 - 8 * width;
    return (int64_t)(value << spare) >> spare;
}

/* Mostly numbers at which an encoding or a result changes its kind. */
static inline uint64_t random_integer(void)
{
    static const unsigned edges[] = {0, 1, 5, 6, 7, 8, 15, 16, 31, 32, 63};
    if (random_below(4) == 0)
        return random_bits();
    uint64_t near_edge = (UINT64_C(1) << edges[random_below(RH_COUNT_OF(edges))]) - random_below(2);
    return random_below(2) ? near_edge : -near_edge;
}

/* The forms that an operand can take. choose_operands fills in numbers and index registers. */
typedef struct forms {
    rh_operand items[MOST_FORMS];
    unsigned count;
} forms;

static inline forms forms_of(rh_register_set registers, rh_register_set bases, bool has_immediates)
{
    enum {
        /* Immediates of several sizes have encodings of their own. */
        IMMEDIATE_SAMPLES = 6,
    };
    forms list = {.count = 0};
    RH_EACH_BIT (reg, &registers, 1)
        list.items[list.count++] = rh_reg(reg);
    RH_EACH_BIT (base, &bases, 1) {
        list.items[list.count++] = rh_mem(base, 0);
        list.items[list.count++] = rh_indexed(base, 0, 0, 0);
    }
    for (int i = 0; has_immediates && i < IMMEDIATE_SAMPLES; i++)
        list.items[list.count++] = rh_imm(0);
    return list;
}

static inline uint64_t address_of(rh_operand memory)
{
    const uint64_t *registers = trial.actual.registers;
    uint64_t index = memory.index == RH_NO_REGISTER ? 0 : registers[memory.index];
    return registers[memory.reg] + (index << memory.shift) + (uint64_t)memory.value;
}

static inline uint8_t *place_of(machine *state, rh_operand operand)
{
    if (operand.kind == RH_OPERAND_REGISTER)
        return (uint8_t *)&state->registers[operand.reg];
    uint64_t offset = address_of(operand) - (uintptr_t)trial.actual.memory;
    assert(offset <= MEMORY_SIZE - sizeof(uint64_t));
    return state->memory + offset;
}

/* Before the operation. */
static inline uint64_t value_of(rh_operand operand, rh_width width)
{
    uint64_t value = (uint64_t)operand.value;
    if (operand.kind != RH_OPERAND_IMMEDIATE)
        memcpy(&value, place_of(&trial.actual, operand), sizeof(value));
    return cut(value, width);
}

static inline void expect_value(rh_operand place, rh_width width, uint64_t value)
{
    value = cut(value, width);
    memcpy(place_of(&trial.expected, place), &value,
           place.kind == RH_OPERAND_REGISTER ? sizeof(value) : width);
}

/* How far a base register points from the memory, for the displacement to make up. */
static inline int64_t random_bias(void)
{
    static const int32_t biases[] = {256, 512, 4096, 32768, 0x12340, 0x7654321, -512, -0x12340};
    return random_below(2) ? biases[random_below(RH_COUNT_OF(biases))] : 0;
}

static inline void complete_address(rh_operand *memory, rh_operand other, int64_t bias)
{
    static const int offsets[] = {0, 0, 8, 127, 128, 200, -8, -128, -129};
    memory->value = offsets[random_below(RH_COUNT_OF(offsets))];
    if (memory->reg == RH_REG_STACK) {
        memory->value = llabs(memory->value);
    } else {
        memory->value += bias;
        trial.actual.registers[memory->reg] = (uintptr_t)trial.actual.memory + MEMORY_CENTER - bias;
    }
    if (memory->index == RH_NO_REGISTER)
        return;
    rh_register_set bases = RH_REGISTER_BIT(memory->reg);
    if (other.kind == RH_OPERAND_MEMORY)
        bases |= RH_REGISTER_BIT(other.reg);
    memory->index = random_register(RH_GENERAL_REGISTERS & ~bases);
    memory->shift = (uint8_t)random_below(4);
    trial.actual.registers[memory->index] = random_below(4);
}

static inline void scramble_machine(void)
{
    machine *state = &trial.actual;
    RH_EACH_BIT (reg, &trial_registers, 1)
        state->registers[reg] = random_bits();
    state->registers[RH_REG_STACK] = (uintptr_t)state->memory;
    state->registers[RH_REG_FRAME] = (uintptr_t)state->memory + MEMORY_CENTER;
    for (size_t i = 0; i < MEMORY_SIZE; i += sizeof(uint64_t)) {
        uint64_t garbage = random_bits();
        memcpy(state->memory + i, &garbage, sizeof(garbage));
    }
    state->has_branched = false;
}

/* Turns two forms into trial.operands, with values from `sample`, a quarter of the time equal.
 * A register that is also part of an address holds that part instead. */
static inline void choose_operands(rh_operand first, rh_operand second, rh_width width,
                                   uint64_t (*sample)(void))
{
    rh_operand *operands = trial.operands;
    uint64_t values[2] = {sample(), 0};
    values[1] = random_below(4) ? sample() : values[0];
    int64_t bias = random_bias();
    operands[0] = first;
    operands[1] = second;
    scramble_machine();
    for (int i = 0; i < 2; i++) {
        if (operands[i].kind == RH_OPERAND_REGISTER)
            trial.actual.registers[operands[i].reg] = values[i];
        /* A caller may give a narrow immediate as a signed or an unsigned number. */
        if (operands[i].kind == RH_OPERAND_IMMEDIATE)
            operands[i].value =
                random_below(2) ? sign_extended(values[i], width) : (int64_t)cut(values[i], width);
    }
    for (int i = 0; i < 2; i++) {
        if (operands[i].kind == RH_OPERAND_MEMORY)
            complete_address(&operands[i], operands[1 - i], bias);
    }
    for (int i = 0; i < 2; i++) {
        if (operands[i].kind == RH_OPERAND_MEMORY)
            memcpy(place_of(&trial.actual, operands[i]), &values[i], sizeof(values[i]));
    }
}

/* The runtime register points at the machine. */
static inline void transfer_registers(rh_register_set set, size_t array, bool saves)
{
    RH_EACH_BIT (reg, &set, 1) {
        rh_operand memory = rh_mem(RH_REG_RUNTIME, (int64_t)(array + reg * sizeof(uint64_t)));
        rh_move_bits(&trial.masm, saves ? memory : rh_reg(reg), saves ? rh_reg(reg) : memory);
    }
}

static inline void begin_trial(void)
{
    rh_masm *m = &trial.masm;
    trial.expected = trial.actual;
    rh_masm_start(m, fresh_arena());
    trial.branch = rh_new_label(m);
    rh_enter_frame(m, 16);
    rh_patch_stack(m, rh_set_stack(m), 0);
    rh_move_bits(m, rh_mem(RH_REG_FRAME, 0), rh_reg(RH_REG_RUNTIME));
    rh_move_bits(m, rh_reg(RH_REG_RUNTIME), rh_reg(RH_REG_ARGUMENT_0));
    transfer_registers(caller_registers, offsetof(machine, caller_registers), true);
    transfer_registers(trial_registers, offsetof(machine, registers), false);
}

static inline void run_trial(void)
{
    rh_masm *m = &trial.masm;
    rh_label done = rh_new_near_label(m);
    rh_jump(m, done);
    rh_bind(m, trial.branch);
    rh_move(m, RH_64, rh_mem(RH_REG_RUNTIME, offsetof(machine, has_branched)), rh_imm(true));
    rh_bind(m, done);
    transfer_registers(trial_registers, offsetof(machine, registers), true);
    transfer_registers(caller_registers, offsetof(machine, caller_registers), false);
    rh_move_bits(m, rh_reg(RH_REG_RUNTIME), rh_mem(RH_REG_FRAME, 0));
    rh_leave_frame(m, 16);
    rh_return(m);
    ((void (*)(machine *))make_executable(m, 0))(&trial.actual);
}

/* After run_trial, for a register that the operation may leave anything in. */
static inline void accept_garbage(rh_register reg)
{
    trial.expected.registers[reg] = trial.actual.registers[reg];
}

static inline void print_operand(rh_operand operand)
{
    if (operand.kind == RH_OPERAND_REGISTER)
        fprintf(stderr, " r%u", operand.reg);
    else if (operand.kind == RH_OPERAND_IMMEDIATE)
        fprintf(stderr, " %" PRId64, operand.value);
    else
        fprintf(stderr, " [r%u + r%u << %u + %" PRId64 "]", operand.reg, operand.index,
                operand.shift, operand.value);
}

/* The arguments only describe a failure. `variant` is the operation's enumerator, if it has one. */
static inline void judge_trial(const char *operation, unsigned variant, rh_width width)
{
    const machine *actual = &trial.actual;
    const machine *expected = &trial.expected;
    bool is_memory_right = !memcmp(actual->memory, expected->memory, MEMORY_SIZE);
    if (is_memory_right && actual->has_branched == expected->has_branched &&
        !memcmp(actual->registers, expected->registers, sizeof(actual->registers)))
        return;
    fprintf(stderr, "%s %u of %u bits fails on", operation, variant, 8 * width);
    print_operand(trial.operands[0]);
    print_operand(trial.operands[1]);
    fprintf(stderr, "\nmemory is %s, and the branch %s\n", is_memory_right ? "right" : "wrong",
            actual->has_branched == expected->has_branched ? "right" : "wrong");
    RH_EACH_BIT (reg, &trial_registers, 1) {
        if (actual->registers[reg] != expected->registers[reg])
            fprintf(stderr, "r%u is %" PRIx64 ", not %" PRIx64 "\n", reg, actual->registers[reg],
                    expected->registers[reg]);
    }
    abort();
}

static inline void finish_trial(const char *operation, unsigned variant, rh_width width)
{
    run_trial();
    judge_trial(operation, variant, width);
}

/* An emulator has to translate each trial anew, so a build for one samples each series. */
static inline bool is_sampled(unsigned series_length)
{
#ifdef RH_EMULATED
    return random_below(series_length) < 200;
#else
    (void)series_length;
    return true;
#endif
}

/* Calls `test` on every pair of forms, once choose_operands has completed them. */
static inline void for_each_pair(const forms *firsts, const forms *seconds, rh_width width,
                                 uint64_t (*sample)(void), unsigned variant,
                                 void (*test)(unsigned variant, rh_width width))
{
    for (unsigned i = 0; i < firsts->count; i++) {
        for (unsigned n = 0; n < seconds->count; n++) {
            if (!is_sampled(firsts->count * seconds->count))
                continue;
            choose_operands(firsts->items[i], seconds->items[n], width, sample);
            test(variant, width);
        }
    }
}

/* One of `set`, which more often than not is a register that the operands use. */
static inline rh_register random_destination(rh_register_set set)
{
    rh_operand operand = trial.operands[random_below(2)];
    rh_register alias =
        operand.index != RH_NO_REGISTER && random_below(2) ? operand.index : operand.reg;
    bool can_alias = alias != RH_NO_REGISTER && (set & RH_REGISTER_BIT(alias));
    return can_alias && random_below(3) ? alias : random_register(set);
}

#endif
