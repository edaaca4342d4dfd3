/* A piece of compiled code, and the compilation that is making one. */
#ifndef RH_ENGINE_BASE_CODE_H
#define RH_ENGINE_BASE_CODE_H

#include "host-shim/runtime/scratch.h"
#include "host-shim/runtime/stats.h"

typedef struct rh_jit rh_jit;
typedef struct rh_unit rh_unit;

typedef struct rh_code {
    struct rh_code *next;
    rh_unit *unit;
    rh_loaded_tier *tier;
    uint8_t *address;
    uint32_t size;
    uint32_t private_bytes;
    uint32_t call_entry;
    uint32_t requested_entry;
    uint32_t request_flags;
    uint32_t exits_taken;
    uint32_t blames_before; /* the runtime's count of wrong guesses when it was made */
    uint16_t serial;        /* the upper bits of its positions; unique among its unit's code */
    bool gathers_feedback;
    bool is_valid;
    bool is_running; /* only meaningful during a collection or a sweep */
    bool has_run;
    rh_dependent dependent;

    /* These share the allocation of the structure. */
    rh_entry *entries;
    rh_exit *exits;
    uint8_t *records;
    rh_unit **units;
    rh_tally **reasons;
    JSValue *references;
    rh_code_span *spans;
    rh_inlined_call *inlined_calls;
    uint32_t span_count;
    uint32_t entry_count;
    uint32_t exit_count;
    uint32_t unit_count;
    uint32_t reference_count;
} rh_code;

struct rh_compilation {
    rh_unit *unit;
    rh_scratch scratch;
    rh_dependent dependent;
    JSValue *references;
    uint32_t reference_count;
    uint32_t reference_capacity;
    bool is_spoiled; /* a fact changed while the tier was at work */
};

#endif
