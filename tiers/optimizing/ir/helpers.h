/* The signatures of the host's helpers that optimized code calls as plain C functions. */
#ifndef RH_OPTIMIZING_IR_HELPERS_H
#define RH_OPTIMIZING_IR_HELPERS_H

#include "tiers/optimizing/ir/graph.h"

/* The letters of rh_helper_info.parameters. */
enum {
    RH_PARAMETER_WORD = 'w',   /* an int or an address, in a general register */
    RH_PARAMETER_VALUE = 'v',  /* a payload and a tag, in two of them */
    RH_PARAMETER_DOUBLE = 'd', /* in a floating-point register */
};

typedef struct rh_helper_info {
    const char *parameters;
    uint8_t op; /* that calls it, and so says what effects it has; zero if only a slow path does */
    uint8_t representation; /* the rest describe its result, as they do in a node */
    uint8_t flags;
    uint16_t types;
    int32_t high; /* if given, the result is an int from zero to this */
} rh_helper_info;

enum {
    /* Stands for any rh_callee.shortcut, whose address is then the node's `imm`. */
    RH_HELPER_SHORTCUT = RH_HELPER_FIRST_GENERIC - 1,
};

/* NULL for a helper that is not in the table. */
const rh_helper_info *rh_describe_helper(uint32_t helper);

static inline bool rh_calls_helper(unsigned op)
{
    return op == RH_IR_allocate || op == RH_IR_compute || op == RH_IR_ask || op == RH_IR_tell;
}

#endif
