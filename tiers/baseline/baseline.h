/* The baseline tier: one pass over the instructions, with no IR.
 *
 * Any instruction can be compiled as a call to its generic form. The common ones get an inline
 * path, which tests before it changes anything, so that its slow path is that same call. Within a
 * block, operands are not stored until they have to be.
 *
 * Most of this code runs too seldom to stay in the processor's cache, so its size counts for more
 * than its instructions. Loads of fields and calls, which are the bulk, use the host's stubs. */
#ifndef RH_BASELINE_BASELINE_H
#define RH_BASELINE_BASELINE_H

#include "arch/frame.h"

/* The latest result stays in the first two, which helpers keep. The rest are for one instruction:
 * they are distinct, and a helper's result may clobber any of them. */
enum {
    ACCUMULATOR_PAYLOAD = RH_REG_VALUE_PAYLOAD,
    ACCUMULATOR_TAG = RH_REG_VALUE_TAG,
    KEPT = RH_REG_CURSOR,
    TEMP_0 = RH_REG_ARGUMENT_0,
    TEMP_1 = RH_REG_ARGUMENT_1,
    TEMP_2 = RH_REG_ARGUMENT_2,
    TEMP_3 = RH_REG_ARGUMENT_3,
    COUNTING = RH_REG_SITE, /* clobbered by retains and releases */
};

typedef enum rh_whereabouts {
    IN_FRAME,       /* in its own slot, and owned */
    IN_ACCUMULATOR, /* owned; at most one operand is */
    AS_CONSTANT,    /* borrowed, as is the next */
    AS_VARIABLE,    /* the same as a variable that only this code can change */
} rh_whereabouts;

enum {
    ANY_TAG = INT8_MAX,
    MAX_INLINE_OPERANDS = 3,
    VALUES_IN_MASK = 32, /* of RH_HELPER_RELEASE_VALUES */
};

typedef struct rh_stacked {
    uint8_t where;
    int8_t tag;
    uint32_t slot; /* the variable's, or else its own */
    uint64_t bits; /* of a constant */
} rh_stacked;

struct rh_baseline;
struct rh_slow_path;

/* Out-of-line code that comes before the generic call, and may finish the job itself. */
typedef void rh_second_try(struct rh_baseline *c, const struct rh_slow_path *path);

typedef struct rh_slow_path {
    rh_instruction *instruction;
    rh_label start;
    rh_label generic;
    rh_label resume; /* for a second try to go back into the inline path */
    rh_label done;   /* with the topmost result, if any, in the accumulator */
    rh_label target; /* of a branch that is fused with it, and then */
    bool jumps_if;   /* the result on which that jumps */
    bool never_generic;
    rh_second_try *second_try;
    rh_stacked operands[MAX_INLINE_OPERANDS];
    /* Operands further down that are not in the frame, and would be garbage to an unwinder. */
    uint32_t *unstored;
    uint32_t unstored_count;
    uint32_t accumulator_slot; /* UINT32_MAX unless one of those is in the accumulator */
} rh_slow_path;

/* What holds on every path to an instruction. Each set has a bit for each of the first slots, which
 * is never set for a shared one. */
typedef struct rh_slot_facts {
    uint64_t initialized;
    uint64_t uncounted;
} rh_slot_facts;

typedef struct rh_baseline {
    rh_masm masm;
    rh_masm *m;
    rh_arena *arena;
    const rh_host *host;
    const rh_layout *layout;
    const rh_request *request;
    const rh_function *function;
    rh_instruction *instruction; /* the present one */
    rh_label *labels;            /* by instruction */
    rh_stacked *stack;
    uint32_t depth;
    uint32_t stored;  /* all operands below this are in the frame */
    uint32_t blanked; /* all operands below this are in the frame, or have an uncounted stand-in */
    rh_slot_facts facts; /* before the present instruction */
    RH_VECTOR(rh_slow_path *) slow_paths;
    uint32_t *allocations_inlined; /* the tier's one counter */
    rh_label returns;
    rh_label throws_from_generic;
} rh_baseline;

static inline int32_t rh_tag(const rh_baseline *c, rh_type type)
{
    return c->layout->tags[type];
}

/* For anything of the function's: its instructions, its caches and its budget. */
static inline rh_operand rh_data(const rh_baseline *c, const void *pointer)
{
    return rh_mem(RH_REG_DATA, (const char *)pointer - (const char *)c->function);
}

static inline rh_place rh_accumulator(void)
{
    return rh_place_in(ACCUMULATOR_PAYLOAD, ACCUMULATOR_TAG);
}

/* slot_facts.c */
/* Gives the facts at the start of each block, by its instruction. */
const rh_slot_facts *rh_find_slot_facts(rh_arena *arena, const rh_function *function);
void rh_step_slot_facts(rh_slot_facts *facts, const rh_function *function,
                        const rh_instruction *instruction);
bool rh_slot_is_in(uint64_t set, uint32_t slot);

/* operands.c */
rh_stacked *rh_peek(rh_baseline *c, uint32_t distance);
rh_place rh_place_of_stacked(const rh_stacked *operand);
bool rh_is_owned(const rh_stacked *operand);
void rh_push(rh_baseline *c, rh_whereabouts where, int32_t tag);
void rh_push_constant(rh_baseline *c, rh_value value);
void rh_push_variable(rh_baseline *c, uint32_t slot);
/* Gives up the topmost operands without releasing them. */
void rh_forget(rh_baseline *c, uint32_t count);
void rh_release_stacked(rh_baseline *c, const rh_stacked *operand);
/* Writes an owned copy of an operand. One that was owned is thereby used up. */
void rh_hand_over(rh_baseline *c, rh_place to, const rh_stacked *operand);
void rh_store_operand(rh_baseline *c, uint32_t position);
/* All but the topmost `except`. */
void rh_store_operands(rh_baseline *c, uint32_t except);
/* Makes the frame fit for an unwinder, up to the topmost `except`. Frees the accumulator too. */
void rh_blank_operands(rh_baseline *c, uint32_t except);
void rh_free_accumulator(rh_baseline *c, uint32_t except);
void rh_detach_from_variable(rh_baseline *c, uint32_t slot, uint32_t except);
void rh_reset_operands(rh_baseline *c, uint32_t depth);
void rh_require_tag(rh_baseline *c, const rh_stacked *operand, rh_type type, rh_label otherwise);
rh_register rh_payload_in(rh_baseline *c, const rh_stacked *operand, rh_width width,
                          rh_register otherwise);
void rh_emit_shuffle(rh_baseline *c);

/* generic.c */
rh_operand rh_position_of(const rh_baseline *c, const rh_instruction *instruction);
void rh_store_position(rh_baseline *c, const rh_instruction *instruction);
void rh_emit_generic(rh_baseline *c);
rh_slow_path *rh_new_slow_path(rh_baseline *c, rh_second_try *second_try);
void rh_emit_slow_paths(rh_baseline *c);
/* Fills the registers of RH_HELPER_RELEASE_VALUES. Bit zero of the mask stands for the slot. */
void rh_select_slots(rh_baseline *c, uint32_t slot, uint32_t mask);
void rh_call_with(rh_baseline *c, rh_helper helper, const rh_operand *arguments, uint32_t count);

/* Each of these compiles the present instruction. */
void rh_emit_get_variable(rh_baseline *c);
void rh_emit_put_variable(rh_baseline *c);
void rh_emit_clear_slot(rh_baseline *c);
void rh_emit_close_slot(rh_baseline *c);
void rh_emit_frame_value(rh_baseline *c);
void rh_emit_get_field(rh_baseline *c);
void rh_emit_get_length(rh_baseline *c);
void rh_emit_put_field(rh_baseline *c);
void rh_emit_get_element(rh_baseline *c);
void rh_emit_put_element(rh_baseline *c);
void rh_emit_binary(rh_baseline *c);
void rh_emit_other_addition(rh_baseline *c); /* of which one operand is no number */
void rh_emit_new_object(rh_baseline *c);
void rh_emit_new_array(rh_baseline *c);
void rh_emit_new_closure(rh_baseline *c);
void rh_emit_unary(rh_baseline *c);
void rh_emit_update_slot(rh_baseline *c);
void rh_emit_conversion(rh_baseline *c);
void rh_emit_call(rh_baseline *c);
/* A test may take the branch after it along. Returns how many instructions it has compiled. */
uint32_t rh_emit_test(rh_baseline *c);
void rh_emit_branch(rh_baseline *c);

/* Stores the topmost operand at an address, which is not based on TEMP_2 or TEMP_3, and releases
 * the value that was there. */
void rh_replace_at(rh_baseline *c, rh_operand address, const rh_stacked *value);
/* Loads a number as a double, or branches. */
void rh_load_number(rh_baseline *c, rh_register to, rh_place number, rh_label otherwise);
void rh_record(rh_baseline *c, rh_instruction *instruction, uint32_t seen);

#endif
