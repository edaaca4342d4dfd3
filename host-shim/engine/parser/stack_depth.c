/* Finds how many operands a function needs, in one pass from its first instruction to its last.
 *
 * The engine's search of the flow graph is left with handlers and `with`, with code that only a
 * backward jump reaches, and with all that it would report as an error. */

enum {
    RH_UNREACHED = -1,
};

typedef struct rh_stack_effect {
    uint8_t size;
    uint8_t pops;
    uint8_t pushes;
    bool pops_arguments; /* as many more as its first operand says */
} rh_stack_effect;

/* By the opcodes of finished bytecode. */
static const rh_stack_effect rh_stack_effects[256] = {
#define DEF(id, size, pops, pushes, format)                                           \
    {size, (pops) + (OP_FMT_##format == OP_FMT_npopx) * (OP_##id - OP_call0), pushes, \
     OP_FMT_##format == OP_FMT_npop || OP_FMT_##format == OP_FMT_npop_u16},
#define def(id, size, pops, pushes, format)
#include "quickjs-opcode.h"
};

typedef enum rh_flow {
    RH_FLOW_GOES_ON = 0,
    RH_FLOW_STOPS = 1,
    RH_FLOW_JUMPS = 2,
    RH_FLOW_IS_UNUSUAL = 4,
} rh_flow;

static const uint8_t rh_flows[256] = {
    [OP_tail_call] = RH_FLOW_STOPS,
    [OP_tail_call_method] = RH_FLOW_STOPS,
    [OP_return] = RH_FLOW_STOPS,
    [OP_return_undef] = RH_FLOW_STOPS,
    [OP_return_async] = RH_FLOW_STOPS,
    [OP_throw] = RH_FLOW_STOPS,
    [OP_throw_error] = RH_FLOW_STOPS,
    [OP_goto] = RH_FLOW_JUMPS | RH_FLOW_STOPS,
    [OP_goto16] = RH_FLOW_JUMPS | RH_FLOW_STOPS,
    [OP_goto8] = RH_FLOW_JUMPS | RH_FLOW_STOPS,
    [OP_if_true] = RH_FLOW_JUMPS,
    [OP_if_false] = RH_FLOW_JUMPS,
    [OP_if_true8] = RH_FLOW_JUMPS,
    [OP_if_false8] = RH_FLOW_JUMPS,
    [OP_invalid] = RH_FLOW_IS_UNUSUAL,
    [OP_catch] = RH_FLOW_IS_UNUSUAL,
    [OP_nip_catch] = RH_FLOW_IS_UNUSUAL,
    [OP_gosub] = RH_FLOW_IS_UNUSUAL,
    [OP_ret] = RH_FLOW_IS_UNUSUAL,
    [OP_for_of_start] = RH_FLOW_IS_UNUSUAL,
    [OP_for_await_of_start] = RH_FLOW_IS_UNUSUAL,
    [OP_with_get_var] = RH_FLOW_IS_UNUSUAL,
    [OP_with_put_var] = RH_FLOW_IS_UNUSUAL,
    [OP_with_delete_var] = RH_FLOW_IS_UNUSUAL,
    [OP_with_make_ref] = RH_FLOW_IS_UNUSUAL,
    [OP_with_get_ref] = RH_FLOW_IS_UNUSUAL,
    [OP_with_get_ref_undef] = RH_FLOW_IS_UNUSUAL,
    [OP_COUNT... 255] = RH_FLOW_IS_UNUSUAL,
};

/* `depths` has one more than the depth at each position that is known to be reached, or zero. */
static force_inline bool rh_follow_jump(const DynBuf *code, uint16_t *depths, int position,
                                        int depth)
{
    const uint8_t *operand = code->buf + position + 1;
    int size = rh_stack_effects[operand[-1]].size - 1;
    int64_t distance = size == 1   ? get_i8(operand)
                       : size == 2 ? get_i16(operand)
                                   : get_i32(operand);
    int64_t target = position + 1 + distance;
    if ((uint64_t)target >= code->size)
        return false;
    if (target > position && !depths[target])
        depths[target] = (uint16_t)(depth + 1);
    return depths[target] == depth + 1;
}

/* Returns the greatest depth, or a negative number. Two bytes past the code must be readable. The
 * processor cannot predict opcodes, so most instructions take no branch that depends on one. */
static int rh_walk_stack(const DynBuf *code, uint16_t *depths, bool *touches_cells)
{
    int depth = 0;
    int greatest = 0;
    int position = 0;
    while ((size_t)position < code->size) {
        const uint8_t *pc = code->buf + position;
        rh_stack_effect effect = rh_stack_effects[*pc];
        int known = depths[position] - 1;
        int before = max_int(depth, known);
        int pops = effect.pops + (int)(get_u16(pc + 1) & -(uint32_t)effect.pops_arguments);
        bool disagrees = ((depth | known) >= 0) & (depth != known);
        depths[position] = (uint16_t)(before + 1);
        depth = before - pops + effect.pushes;
        greatest = max_int(greatest, depth);
        if (disagrees | (before < pops) | (depth >= JS_STACK_SIZE_MAX))
            return -1;
        if (rh_may_store_to_cell(pc))
            *touches_cells = true;
        unsigned flow = rh_flows[*pc];
        if (flow != RH_FLOW_GOES_ON) {
            if (flow == RH_FLOW_IS_UNUSUAL ||
                ((flow & RH_FLOW_JUMPS) && !rh_follow_jump(code, depths, position, depth)))
                return -1;
            depth = flow & RH_FLOW_STOPS ? RH_UNREACHED : depth;
        }
        position += effect.size;
    }
    return depth == RH_UNREACHED ? greatest : -1;
}

static no_inline int compute_stack_size(JSContext *ctx, JSFunctionDef *function, int *stack_size)
{
    const DynBuf *code = &function->byte_code;
    bool can_walk = code->size && code->allocated_size - code->size >= sizeof(uint16_t) &&
                    !JS_GetDumpFlags(ctx->rt);
    uint16_t *depths = can_walk ? js_mallocz_rt(ctx->rt, code->size * sizeof(*depths)) : NULL;
    bool touches_cells = false;
    *stack_size = depths ? rh_walk_stack(code, depths, &touches_cells) : -1;
    js_free(ctx, depths);
    if (*stack_size < 0)
        return stock_compute_stack_size(ctx, function, stack_size);
    function->creation->spares_cells = !touches_cells;
    return 0;
}
