/* What the patched parser and bytecode compiler call. */
#ifndef RH_ENGINE_PARSER_HOOKS_H
#define RH_ENGINE_PARSER_HOOKS_H

struct DynBuf;
struct JSFunctionDef;

static void rh_start_buffer(JSContext *ctx, struct DynBuf *buffer, size_t expected_size);
static int64_t rh_size_of_source(const struct JSFunctionBytecode *b);
static void rh_start_line_table(struct JSFunctionDef *function);
static inline void rh_copy_instruction(struct DynBuf *to, const uint8_t *instruction, int size,
                                       int bytes_left);
static inline bool rh_may_match(const uint8_t *code, int size, int position, uint32_t opcodes);

/* Stands for code_match. Nearly all patterns fail at their first opcode, which this tests in line.
 */
#define RH_MATCH_CODE(context, position, first, ...)                          \
    __extension__({                                                           \
        int start = (position);                                               \
        rh_may_match((context)->bc_buf, (context)->bc_len, start, (first)) && \
            (code_match)((context), start, (first), __VA_ARGS__);             \
    })

#endif
