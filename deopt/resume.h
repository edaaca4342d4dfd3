/* Goes on with the frames of an exit. The outermost is the frame that the optimized code had. Each
 * inlined one is made above it, as if called, and runs to its end before its caller goes on. */
#ifndef RH_DEOPT_RESUME_H
#define RH_DEOPT_RESUME_H

#include "deopt/deopt.h"

typedef struct rh_resumption rh_resumption;

/* The call that an inlined frame stands for. All is borrowed. */
typedef struct rh_rebuilt_call {
    const rh_function *function;
    rh_object *callee;
    rh_value this_value;
    rh_object *new_target;
    uint32_t argument_count; /* of those that the record lists as surplus */
    const rh_value *arguments;
} rh_rebuilt_call;

/* What only the host can do with a frame. The first two return the call's result, owned. */
typedef struct rh_frame_host {
    /* Links a new frame, calls rh_resume_frame on it, and goes on as that says. */
    rh_value (*run_frame)(rh_resumption *resumption, const rh_rebuilt_call *call);
    /* Calls rh_finish_callee under the frame of a builtin such as `call`, which has no slots. */
    rh_value (*run_forwarder)(rh_resumption *resumption, const rh_rebuilt_call *call);
    /* Gives a frame whose slots are filled its position, and its table of cells if it lacks one. */
    void (*prepare_frame)(rh_value *slots, const rh_frame_header *header);
    /* The slot holds a closed cell, which is to be the slot's open one. */
    void (*reopen_cell)(rh_value *slots, uint32_t slot);
} rh_frame_host;

struct rh_resumption {
    const rh_frame_host *host;
    const rh_deopt_host *values;
    const rh_function *const *functions; /* of each frame */
    const rh_rebuilt_frame *frames;
    uint32_t frame_count;
    uint32_t level; /* the frame that is being started; zero at first */
    bool throws;    /* in the innermost frame */
    /* What a failed generic form left of its operands. */
    const rh_value *remains;
    size_t remains_count;
};

typedef enum rh_continuation_kind {
    RH_CONTINUE_AT_EXIT,    /* the innermost frame, where the code left it */
    RH_CONTINUE_AFTER_CALL, /* an outer one, whose inlined call has returned */
    RH_CONTINUE_THROWING,
} rh_continuation_kind;

typedef struct rh_continuation {
    rh_continuation_kind kind;
    uint32_t instruction;
    rh_value *operands_end;
} rh_continuation;

/* Fills the frame of the present level, finishes those above it, and says how it goes on. */
rh_continuation rh_resume_frame(rh_resumption *resumption, rh_value *slots);

/* Runs the frame above the present one to its end. With none, gives the exception that is thrown.
 */
rh_value rh_finish_callee(rh_resumption *resumption);

#endif
