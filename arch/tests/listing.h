/* Compares what the macro-assembler emits with how Capstone, an independent disassembler, reads it.
 *
 * A listing is instructions separated by "; ", at addresses from zero. Numbers are compared by
 * value. The label `start` is bound before the code, and `far` and `near` just after it. */
#ifndef RH_ARCH_TESTS_LISTING_H
#define RH_ARCH_TESTS_LISTING_H

#include <assert.h>
#include <capstone/capstone.h>
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "arch/frame.h"
#include "arch/tests/start.h"

enum {
    LISTING_SIZE = 2048,
};

static csh disassembler;
static rh_masm masm;
static rh_masm *const m = &masm;
static rh_label start;
static rh_label far;
static rh_label near;
static unsigned listings_checked;
static unsigned listings_wrong;

/* The arguments after the statement are a format for the listing. */
#define EXPECT(statement, ...) (begin_listing(), (statement), check_listing(__LINE__, __VA_ARGS__))

static inline void open_disassembler(cs_arch architecture, cs_mode mode)
{
    assert(cs_open(architecture, mode, &disassembler) == CS_ERR_OK);
}

static inline int close_disassembler(void)
{
    cs_close(&disassembler);
    printf("%u listings checked, %u wrong\n", listings_checked, listings_wrong);
    return listings_wrong != 0;
}

static inline void begin_listing(void)
{
    start_large_code(m);
    start = rh_new_label(m);
    far = rh_new_label(m);
    near = rh_new_near_label(m);
    rh_bind(m, start);
}

/* What Capstone cannot read ends the listing with a question mark. */
static inline void disassemble(const uint8_t *code, size_t size, char *text)
{
    cs_insn *instruction = cs_malloc(disassembler);
    uint64_t address = 0;
    const char *separator = "";
    *text = '\0';
    while (cs_disasm_iter(disassembler, &code, &size, &address, instruction)) {
        text += sprintf(text, "%s%s%s%s", separator, instruction->mnemonic,
                        *instruction->op_str ? " " : "", instruction->op_str);
        separator = "; ";
    }
    if (size)
        sprintf(text, "%s?", separator);
    cs_free(instruction, 1);
}

static inline bool says_the_same(char *first, char *second)
{
    bool is_in_word = false;
    while (*first && *second) {
        if (!is_in_word && isdigit(*first) && isdigit(*second)) {
            if (strtoull(first, &first, 0) != strtoull(second, &second, 0))
                return false;
            continue;
        }
        is_in_word = isalnum(*first);
        if (*first++ != *second++)
            return false;
    }
    return *first == *second;
}

/* Points every relocation at address zero. */
static inline void finish_listing(char *text)
{
    rh_artifact artifact;
    rh_bind(m, far);
    rh_bind(m, near);
    rh_masm_finish(m, &artifact);
    for (uint32_t i = 0; i < artifact.relocation_count; i++)
        assert(rh_relocate(m->code.items, artifact.relocations[i].offset, 0, 0));
    disassemble(artifact.code, artifact.code_size, text);
}

__attribute__((format(printf, 2, 3))) static inline void check_listing(int line, const char *format,
                                                                       ...)
{
    enum {
        MOST_REPORTS = 50,
    };
    char actual[LISTING_SIZE];
    char expected[LISTING_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(expected, sizeof(expected), format, arguments);
    va_end(arguments);
    finish_listing(actual);
    listings_checked++;
    if (!says_the_same(actual, expected) && listings_wrong++ < MOST_REPORTS)
        fprintf(stderr, "line %d expects  %s\n  Capstone reads  %s\n", line, expected, actual);
}

static inline rh_operand double_constant(double number)
{
    int64_t bits;
    memcpy(&bits, &number, sizeof(bits));
    return rh_imm(bits);
}

#endif
