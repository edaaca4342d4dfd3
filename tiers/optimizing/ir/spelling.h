/* The words of a graph's text form, and the defaults that it leaves out. */
#ifndef RH_OPTIMIZING_SPELLING_H
#define RH_OPTIMIZING_SPELLING_H

#include "tiers/optimizing/ir/graph.h"

#define RH_AS_REASON_NAME(name, kind, text) #name,

/* Each list ends with NULL. Flags and types are listed by bit. */
static const char *const rh_representation_names[] = {"void",    "int",   "bool", "float",
                                                      "pointer", "value", "word", NULL};
static const char *const rh_ownership_names[] = {"uncounted", "pinned", "borrowed", "owned", NULL};
static const char *const rh_flag_names[] = {"negated", "quiet",    "lasting", "moves", "relied",
                                            "trusted", "bytewise", "joins",   NULL};
static const char *const rh_type_names[] = {
    "int",    "bool", "null",   "undefined", "float",     "uninitialized", "object",
    "string", "rope", "symbol", "other",     "exception", "cell",          NULL};
static const char *const rh_reason_names[] = {RH_EXIT_REASONS(RH_AS_REASON_NAME) NULL};

_Static_assert(RH_COUNT_OF(rh_representation_names) == RH_WORD + 2,
               "each representation has a name");
_Static_assert(RH_COUNT_OF(rh_type_names) == RH_TYPE_COUNT + 2, "each type has a name");

static inline unsigned rh_default_types(const rh_node *node)
{
    static const uint16_t types[RH_WORD + 1] = {
        [RH_INT] = RH_TYPE_BIT(INT),     [RH_BOOL] = RH_TYPE_BIT(BOOL),
        [RH_FLOAT] = RH_TYPE_BIT(FLOAT), [RH_POINTER] = RH_TYPE_BIT(OBJECT),
        [RH_VALUE] = RH_TYPES_ANY,
    };
    return types[node->representation];
}

static inline void rh_set_default_range(rh_node *node)
{
    node->low = 0;
    node->high = 0;
    if (node->representation != RH_INT)
        return;
    node->low = node->op == RH_IR_constant ? (int32_t)node->imm : INT32_MIN;
    node->high = node->op == RH_IR_constant ? (int32_t)node->imm : INT32_MAX;
}

#endif
