#include "host-shim/runtime/call_frame_info.h"

#include <string.h>

#include "arch/target.h"

/* From the DWARF 4 standard, sections 7.7.1 and 7.23. */
enum {
    DW_CFA_nop = 0x00,
    DW_CFA_advance_loc2 = 0x03,
    DW_CFA_undefined = 0x07,
    DW_CFA_remember_state = 0x0a,
    DW_CFA_restore_state = 0x0b,
    DW_CFA_def_cfa = 0x0c,
    DW_CFA_def_cfa_expression = 0x0f,
    DW_CFA_offset = 0x80,

    DW_OP_deref = 0x06,
    DW_OP_const8u = 0x0e,
    DW_OP_consts = 0x11,
    DW_OP_dup = 0x12,
    DW_OP_drop = 0x13,
    DW_OP_swap = 0x16,
    DW_OP_minus = 0x1c,
    DW_OP_plus = 0x22,
    DW_OP_shr = 0x25,
    DW_OP_bra = 0x28,
    DW_OP_skip = 0x2f,
    DW_OP_breg0 = 0x70,
    DW_OP_deref_size = 0x94,
};

enum {
    WORD_SIZE = 8,
    LINK_SIZE = 2 * WORD_SIZE,
};

static void put_number(rh_call_frame_info *info, uint64_t value, size_t size)
{
    memcpy(info->bytes + info->size, &value, size);
    info->size += size;
}

static void put_byte(rh_call_frame_info *info, unsigned value)
{
    put_number(info, value, 1);
}

static void put_signed_leb128(rh_call_frame_info *info, int32_t value)
{
    for (; value < -64 || value >= 64; value >>= 7)
        put_byte(info, (value & 0x7f) | 0x80);
    put_byte(info, value & 0x7f);
}

/* An entry starts with its length. */
static void end_entry(rh_call_frame_info *info, size_t start)
{
    while (info->size % WORD_SIZE)
        put_byte(info, DW_CFA_nop);
    uint32_t length = (uint32_t)(info->size - start - sizeof(length));
    memcpy(info->bytes + start, &length, sizeof(length));
}

static void put_saved_register(rh_call_frame_info *info, unsigned number, unsigned words_below)
{
    put_byte(info, DW_CFA_offset | number);
    put_byte(info, words_below);
}

/* The canonical frame address is the end of the link. */
static void put_link(rh_call_frame_info *info)
{
    put_saved_register(info, rh_dwarf_return_address(), 1);
    put_saved_register(info, rh_dwarf_register(RH_REG_FRAME), 2);
}

void rh_start_call_frame_info(rh_call_frame_info *info, const void *code, size_t size)
{
    info->size = 0;
    put_number(info, 0, 4); /* the length */
    put_number(info, 0, 4); /* a CIE */
    put_byte(info, 1);      /* the version */
    put_byte(info, '\0');   /* no augmentation, so addresses are absolute */
    put_byte(info, 1);      /* the unit of code offsets */
    put_signed_leb128(info, -WORD_SIZE);
    put_byte(info, rh_dwarf_return_address());
    put_byte(info, DW_CFA_def_cfa);
    put_byte(info, rh_dwarf_register(RH_REG_FRAME));
    put_byte(info, LINK_SIZE);
    end_entry(info, 0);

    info->fde = info->size;
    put_number(info, 0, 4);          /* the length */
    put_number(info, info->size, 4); /* how far back the CIE is */
    put_number(info, (uintptr_t)code, WORD_SIZE);
    put_number(info, size, WORD_SIZE);
}

void rh_finish_call_frame_info(rh_call_frame_info *info)
{
    end_entry(info, info->fde);
    put_number(info, 0, 4);
}

void rh_add_rule_for_pointer(rh_call_frame_info *info)
{
    put_link(info);
}

static void push_register_plus(rh_call_frame_info *info, rh_register reg, int32_t offset)
{
    put_byte(info, DW_OP_breg0 + rh_dwarf_register(reg));
    put_signed_leb128(info, offset);
}

static void apply_constant(rh_call_frame_info *info, unsigned operation, int32_t constant)
{
    put_byte(info, DW_OP_consts);
    put_signed_leb128(info, constant);
    put_byte(info, operation);
}

static void load_field(rh_call_frame_info *info, int32_t offset)
{
    apply_constant(info, DW_OP_plus, offset);
    put_byte(info, DW_OP_deref);
}

/* Returns the handle for aim_branch. */
static size_t put_branch(rh_call_frame_info *info, unsigned operation)
{
    put_byte(info, operation);
    put_number(info, 0, sizeof(int16_t));
    return info->size;
}

static void aim_branch(rh_call_frame_info *info, size_t branch, size_t target)
{
    int16_t distance = (int16_t)(target - branch);
    memcpy(info->bytes + branch - sizeof(distance), &distance, sizeof(distance));
}

/* The link lies above the slots, whose size the frame's callee knows. A signal may find a frame
 * whose record is not filled in yet, and then the rule must not follow what lies there. Such a
 * frame is lower than all that the runtime has linked. In C, the rule is:
 *
 *     for (linked = runtime->top_frame; linked; linked = linked->previous) {
 *         if ((uintptr_t)(frame - linked) < 16 MiB)    // a coroutine's is on the heap, far away
 *             return slots + frame->callee->code->function->frame_bytes + LINK_SIZE;
 *     }
 *     return the end of a link that is all zero, which stops unwinding; */
void rh_add_rule_for_slots(rh_call_frame_info *info, const rh_layout *layout,
                           int32_t function_in_code)
{
    enum {
        LOG2_OF_NEAR = 24,
    };
    static const uint8_t null_link[LINK_SIZE];
    put_link(info);
    put_byte(info, DW_CFA_def_cfa_expression);
    put_byte(info, 0);
    size_t start = info->size;
    push_register_plus(info, RH_REG_RUNTIME, layout->runtime_top_frame);
    put_byte(info, DW_OP_deref);

    size_t loop = info->size;
    put_byte(info, DW_OP_dup);
    size_t if_linked = put_branch(info, DW_OP_bra);
    put_byte(info, DW_OP_drop);
    put_byte(info, DW_OP_const8u);
    put_number(info, (uintptr_t)null_link, WORD_SIZE);
    size_t when_not_found = put_branch(info, DW_OP_skip);

    size_t next = info->size;
    load_field(info, layout->frame_previous - layout->frame_link);
    aim_branch(info, put_branch(info, DW_OP_skip), loop);

    aim_branch(info, if_linked, info->size);
    put_byte(info, DW_OP_dup);
    push_register_plus(info, RH_REG_FRAME, layout->frame_link);
    put_byte(info, DW_OP_swap);
    put_byte(info, DW_OP_minus);
    apply_constant(info, DW_OP_shr, LOG2_OF_NEAR);
    aim_branch(info, put_branch(info, DW_OP_bra), next);

    put_byte(info, DW_OP_drop);
    push_register_plus(info, RH_REG_FRAME, 0);
    put_byte(info, DW_OP_dup);
    load_field(info, layout->frame_callee);
    load_field(info, layout->function_code);
    load_field(info, function_in_code);
    apply_constant(info, DW_OP_plus, offsetof(rh_function, frame_bytes));
    put_byte(info, DW_OP_deref_size);
    put_byte(info, sizeof(((rh_function *)NULL)->frame_bytes));
    put_byte(info, DW_OP_plus);

    aim_branch(info, when_not_found, info->size);
    apply_constant(info, DW_OP_plus, LINK_SIZE);
    info->bytes[start - 1] = (uint8_t)(info->size - start);
}

static void advance(rh_call_frame_info *info, uint32_t distance)
{
    put_byte(info, DW_CFA_advance_loc2);
    put_number(info, distance, sizeof(uint16_t));
}

/* An unwinder looks a caller up by the last byte of its call. */
void rh_add_rules_for_stubs(rh_call_frame_info *info, const rh_stub_call *calls, size_t count)
{
    put_byte(info, DW_CFA_undefined);
    put_byte(info, rh_dwarf_return_address());
    uint32_t offset = 0;
    for (size_t i = 0; i < count; i++) {
        advance(info, calls[i].return_offset - 1 - offset);
        put_byte(info, DW_CFA_remember_state);
        put_link(info);
        unsigned words_below = LINK_SIZE / WORD_SIZE;
        for (rh_register_set set = calls[i].saved; set; set &= set - 1)
            put_saved_register(info, rh_dwarf_register(rh_first_register(set)), ++words_below);
        advance(info, 1);
        put_byte(info, DW_CFA_restore_state);
        offset = calls[i].return_offset;
    }
}
