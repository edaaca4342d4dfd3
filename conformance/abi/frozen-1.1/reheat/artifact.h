/* What a tier gives back: position-independent code, and the tables that the host needs. */
#ifndef REHEAT_ARTIFACT_H
#define REHEAT_ARTIFACT_H

#include "reheat/instructions.h"

/* A direct call or jump to a helper, whose displacement the host fills in. */
typedef struct rh_relocation {
    uint32_t offset;
    uint32_t helper;
} rh_relocation;

/* Where the host may jump to go on with a complete, linked frame, before an instruction that
 * starts a block. It sets the frame, stack and runtime registers, and points the data register at
 * the rh_function. */
typedef struct rh_entry {
    uint32_t instruction;
    uint32_t offset;
} rh_entry;

typedef enum rh_exit_kind {
    RH_EXIT_CHECK,     /* a guess failed */
    RH_EXIT_UNREACHED, /* code that had never run */
    RH_EXIT_INVALID,   /* the frame was told to leave */
    RH_EXIT_STRESS,    /* taken only to test exits */
    RH_EXIT_TRANSFER,  /* planned: to suspend, to poll or to have code replaced */
    RH_EXIT_THROW,     /* describes a call: the frames during it, without its operands */
    RH_EXIT_NO_MEMORY, /* the same, but the host is to throw for lack of memory */
} rh_exit_kind;

/* In code that has exits, a position is an index into them. record.h has the format of what
 * `record` points to. */
typedef struct rh_exit {
    uint8_t kind;
    uint8_t reason;           /* index into rh_artifact.reasons */
    uint16_t origin_function; /* whose guess it was: an index into rh_artifact.functions */
    uint32_t origin_instruction;
    uint32_t record; /* offset into rh_artifact.records */
} rh_exit;

enum {
    /* Keeps feedback and the budget up to date, and has an entry at every block. */
    RH_ARTIFACT_GATHERS_FEEDBACK = 1 << 0,
    /* While it runs, the frame register points at the saved frame register, as in C. In a function,
     * that is rh_function.frame_bytes above the slots; at an entry, and at a jump to a helper, the
     * register points at the slots as ever. Native unwinding crosses a matcher only with this. */
    RH_ARTIFACT_KEEPS_FRAME_POINTER = 1 << 8,
};

/* Inlined calls are numbered from 1, and zero stands for the compiled function. */
typedef struct rh_inlined_call {
    uint16_t function; /* index into rh_artifact.functions */
    uint16_t caller;   /* a lower number than its own */
} rh_inlined_call;

/* The code from this offset up to the next span's does the work of one inlined call. */
typedef struct rh_code_span {
    uint32_t offset;
    uint32_t inlined_call;
} rh_code_span;

#define RH_NO_ENTRY UINT32_MAX

typedef struct rh_artifact {
    uint32_t size; /* set by the host, with the rest zeroed: write nothing past it */
    uint32_t flags;
    const uint8_t *code;
    uint32_t code_size;
    uint32_t call_entry;    /* offset, or RH_NO_ENTRY */
    uint32_t private_bytes; /* below the frame record; a multiple of 16 */
    uint32_t relocation_count;
    const rh_relocation *relocations;
    const rh_entry *entries; /* in the order of their instructions */
    uint32_t entry_count;

    uint32_t exit_count;
    const rh_exit *exits;
    const uint8_t *records;
    uint32_t records_size;
    uint32_t function_count;
    const rh_function *const *functions; /* the compiled one, then those inlined into it */
    const char *const *reasons;
    uint32_t reason_count;

    /* How often each of rh_tier.counters went up in this compilation, or NULL. */
    const uint32_t *counters;
    const char *listing; /* the tier's view of the code, when the request asks for it */

    /* Optional, and only written under RH_REQUEST_SPANS. The spans are in order. */
    const rh_code_span *spans;
    const rh_inlined_call *inlined_calls;
    uint32_t span_count;
    uint32_t inlined_call_count;
} rh_artifact;

#endif
