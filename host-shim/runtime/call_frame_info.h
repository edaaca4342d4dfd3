/* Writes the contents of an .eh_frame section, in DWARF's terms: one CIE, and one FDE that covers a
 * range of code. */
#ifndef RH_RUNTIME_CALL_FRAME_INFO_H
#define RH_RUNTIME_CALL_FRAME_INFO_H

#include "host-shim/runtime/unwinding.h"

enum {
    RH_MOST_STUB_CALLS = 20,
};

typedef struct rh_call_frame_info {
    _Alignas(8) uint8_t bytes[256 + 32 * RH_MOST_STUB_CALLS];
    size_t size;
    size_t fde; /* its offset */
} rh_call_frame_info;

/* Start, add the rules, and then finish. */
void rh_start_call_frame_info(rh_call_frame_info *info, const void *code, size_t size);
void rh_finish_call_frame_info(rh_call_frame_info *info);

void rh_add_rule_for_pointer(rh_call_frame_info *info);
void rh_add_rule_for_slots(rh_call_frame_info *info, const rh_layout *layout,
                           int32_t function_in_code);
/* The calls are in order. Unwinding stops at any other instruction. */
void rh_add_rules_for_stubs(rh_call_frame_info *info, const rh_stub_call *calls, size_t count);

#endif
