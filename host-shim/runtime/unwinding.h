/* Describes compiled frames to native unwinders: to libgcc's, which serves C++ exceptions,
 * backtrace() and pthread_exit, and to debuggers.
 *
 * One rule covers a whole chunk of code memory, whatever is put there later. So compiling a
 * function adds nothing here, and neither does calling one. */
#ifndef RH_RUNTIME_UNWINDING_H
#define RH_RUNTIME_UNWINDING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "arch/registers.h"
#include "reheat/tier.h"

/* Every frame starts with a link: its caller's frame register, and above that the return address.
 * The kinds differ in how the link is found. */
typedef enum rh_frame_kind {
    RH_FRAMES_UNKNOWN,      /* unwinding stops there */
    RH_FRAMES_WITH_SLOTS,   /* the frame register points at a function's slots, as the ABI has it */
    RH_FRAMES_WITH_POINTER, /* it points at the link */
} rh_frame_kind;

typedef struct rh_unwind_table rh_unwind_table;

/* A call that a stub makes, with the frame register pointing at the link. */
typedef struct rh_stub_call {
    uint32_t return_offset;
    rh_register_set saved; /* in the words below the link, the lowest register first */
} rh_stub_call;

/* Opens libgcc_s, which glibc would only open once it is too late to tell it of code. Since that
 * opens a file, call it only at a time when the host expects that. */
void rh_load_unwinder(void);

/* These need the process lock. The first comes before any RH_FRAMES_WITH_SLOTS, and takes the
 * offset of the pointer to the rh_function in what rh_layout.function_code holds. */
void rh_learn_frame_layout(const rh_layout *layout, int32_t function_in_code);
/* Return NULL if there is nothing to say, or no memory. Code runs all the same. */
rh_unwind_table *rh_describe_frames(const void *code, size_t size, rh_frame_kind kind);
rh_unwind_table *rh_describe_stubs(const void *code, size_t size, const rh_stub_call *calls,
                                   size_t count);
void rh_withdraw_unwind_table(rh_unwind_table *table);

#endif
