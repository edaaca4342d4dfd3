/* Spares the compiler's passes their small steps: the engine grows each buffer from one byte, and
 * calls a function to copy each instruction and to try each pattern. */

/* The room is only a guess, so doing without it is no error. */
static void rh_start_buffer(JSContext *ctx, DynBuf *buffer, size_t expected_size)
{
    js_dbuf_init(ctx, buffer);
    if (!expected_size || ctx->rt->malloc_state.malloc_limit)
        return;
    buffer->buf = js_malloc_rt(ctx->rt, expected_size);
    buffer->allocated_size = buffer->buf ? expected_size : 0;
}

/* Most positions take two bytes. The engine would free a block twice if it stayed empty, which it
 * does only if the lines are negative. */
static void rh_start_line_table(JSFunctionDef *function)
{
    size_t count = (size_t)function->source_loc_count;
    bool is_used = count && function->source_loc_slots[0].line_num >= 0;
    rh_start_buffer(function->ctx, &function->pc2line, is_used ? 2 * count + count / 4 : 0);
}

static int js_realloc_array(JSContext *ctx, void **array, int element_size, int *capacity,
                            int wanted)
{
    enum {
        LEAST_GROWTH = 4,
    };
    if (*capacity && *capacity < 2 * LEAST_GROWTH)
        wanted = max_int(wanted, *capacity + LEAST_GROWTH);
    return stock_js_realloc_array(ctx, array, element_size, capacity, wanted);
}

static force_inline void rh_copy_instruction(DynBuf *to, const uint8_t *instruction, int size,
                                             int bytes_left)
{
    enum {
        MORE_THAN_ANY_INSTRUCTION = 16,
    };
    if (unlikely(bytes_left < MORE_THAN_ANY_INSTRUCTION ||
                 to->allocated_size - to->size < MORE_THAN_ANY_INSTRUCTION)) {
        dbuf_put(to, instruction, (size_t)size);
        return;
    }
    memcpy(to->buf + to->size, instruction, MORE_THAN_ANY_INSTRUCTION);
    to->size += (size_t)size;
}

/* Whether the next instruction, positions aside, has one of the up to four packed opcodes. */
static force_inline bool rh_may_match(const uint8_t *code, int size, int position, uint32_t opcodes)
{
    while (position < size && code[position] == OP_source_loc)
        position += opcode_info[OP_source_loc].size;
    if (position >= size)
        return false;
    uint8_t opcode = code[position];
    return opcode == (uint8_t)opcodes || opcode == (uint8_t)(opcodes >> 8) ||
           opcode == (uint8_t)(opcodes >> 16) || opcode == (uint8_t)(opcodes >> 24);
}
