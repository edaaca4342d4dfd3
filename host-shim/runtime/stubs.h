/* The machine code that joins compiled code to the host. It is made once for a process, through
 * the macro-assembler, so it is the same for every processor. */
#ifndef RH_RUNTIME_STUBS_H
#define RH_RUNTIME_STUBS_H

#include "host-shim/runtime/code_memory.h"
#include "reheat/tier.h"

/* The registers of a call, for C to fill or read. */
typedef struct rh_invocation {
    void *callee;
    rh_value this_value;
    void *new_target;
    uint32_t argc;
    const void *argv;
} rh_invocation;

/* How the host ends its turn with a frame: by jumping into code, or by returning from the frame. */
typedef struct rh_destination {
    const void *address; /* NULL to return */
    void *stack;         /* to return, the end of the frame's slots */
    const rh_function *function;
    rh_value result;
} rh_destination;

/* Where a coroutine without cells goes on. The sizes are in bytes. */
typedef struct rh_resume_target {
    const void *address;
    const rh_function *function;
    size_t frame_size;
    size_t stack_size; /* below the slots */
    size_t arguments_size;
    size_t moved_size; /* of the arguments, the locals and the operands */
} rh_resume_target;

enum {
    RH_COPIED_WORD_COUNT = 7,
};

typedef rh_value rh_call_handler(void *runtime, rh_call_cache *cache, const rh_invocation *call);
/* `registers` holds them by number, and `stack` is where the code left its stack register. */
typedef const rh_destination *rh_leave_handler(void *frame, uint32_t helper,
                                               const uint64_t *registers, const uint64_t *stack);
typedef const rh_destination *rh_frame_starter(void *frame, void *argument);

typedef struct rh_stub_targets {
    const rh_layout *layout;
    int32_t entry_in_code;    /* offset of the entry cell from rh_layout.function_code's pointer */
    int32_t function_in_code; /* and of the pointer to the rh_function */
    int32_t shared_code_in_cache; /* offset of what RH_CALLS_ONE_FUNCTION compares */
    int32_t native_class;
    /* A coroutine's state is laid out as a record starts. These words, by their offsets from the
     * frame register, are the same in both. */
    int32_t copied_words[RH_COPIED_WORD_COUNT];
    const void *call_native; /* entered as compiled functions are */
    rh_call_handler *call;
    rh_call_handler *construct;
    rh_leave_handler *leave;
    void (*free_value)(void *runtime, rh_value value);
    /* These three serve the top frame. The second gives the exception's tag if it fails. */
    rh_step (*run_generic)(intptr_t position, void *runtime);
    rh_value (*load_field)(rh_property_cache *cache, rh_value receiver, intptr_t position,
                           void *runtime, bool takes_receiver);
    void (*step_past_call)(void *runtime, rh_value result);
    /* The C function behind a helper; NULL for an unknown one, or one that is a stub. */
    const void *(*c_helper)(uint32_t helper);
    uint32_t helper_count;
} rh_stub_targets;

typedef struct rh_stubs {
    /* Calls an entry from C. */
    rh_value (*invoke)(void *runtime, const void *entry, const rh_invocation *call);
    /* Makes a frame, has `start` fill it, and runs it until it returns. */
    rh_value (*run_frame)(void *runtime, size_t frame_bytes, rh_frame_starter *start,
                          void *argument);
    /* Moves a coroutine's frame from its home to the stack, and runs it until it stops. Its locals
     * must lie right after its declared arguments. */
    rh_value (*resume)(void *runtime, void *state, const rh_resume_target *target);
    const uint8_t *base;
    uint32_t size;
    uint32_t helper_count;
    const void *const *helpers; /* the stub or C function of each, or NULL */
} rh_stubs;

/* Gives the process's stubs, which last as long as it does. The targets must be the same in every
 * call. Returns false if the system refuses the memory. */
bool rh_get_stubs(rh_stubs *stubs, const rh_stub_targets *targets);

#endif
