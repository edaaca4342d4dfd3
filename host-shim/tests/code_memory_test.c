/* Pieces of code share pages without harming each other, and their room is used again. */
#include <assert.h>
#include <string.h>

#include "host-shim/runtime/code_memory.h"

enum {
    MEMORY_SIZE = 1 << 20,
    PIECE_COUNT = 64,
    LARGEST_PIECE = 12000,
    STEPS = 2000,
};

typedef struct piece {
    uint8_t *address;
    size_t size;
    uint8_t filling;
} piece;

static uint32_t next_random(void)
{
    static uint32_t state = 1;
    state = state * 1103515245u + 12345u;
    return state >> 8;
}

static piece write_piece(rh_code_memory *memory, uint8_t filling)
{
    static uint8_t code[LARGEST_PIECE];
    size_t size = 1 + next_random() % (next_random() % 2 ? 100 : LARGEST_PIECE);
    piece written = {rh_reserve_code(memory, size), size, filling};
    assert(written.address && (uintptr_t)written.address % 16 == 0);
    memset(code, filling, size);
    assert(rh_write_code(memory, written.address, code, size));
    return written;
}

static void check_and_free(rh_code_memory *memory, piece *written)
{
    for (size_t i = 0; i < written->size; i++)
        assert(written->address[i] == written->filling);
    rh_free_code(memory, written->address, written->size);
    written->address = NULL;
}

static void test_with_pages_of(size_t page_size)
{
    rh_code_memory memory = {0};
    piece pieces[PIECE_COUNT] = {0};
    assert(rh_open_code_memory(&memory, MEMORY_SIZE));
    /* Pages that are larger than the system's can be imitated. */
    if (page_size > memory.page_size)
        memory.page_size = page_size;
    for (unsigned step = 0; step < STEPS; step++) {
        piece *chosen = &pieces[next_random() % PIECE_COUNT];
        if (chosen->address)
            check_and_free(&memory, chosen);
        else
            *chosen = write_piece(&memory, (uint8_t)(1 + step % 255));
    }
    for (unsigned i = 0; i < PIECE_COUNT; i++) {
        if (pieces[i].address)
            check_and_free(&memory, &pieces[i]);
    }

    /* The gaps have merged into one again. */
    assert(!rh_reserve_code(&memory, MEMORY_SIZE + 1));
    assert(rh_reserve_code(&memory, MEMORY_SIZE) == memory.base);
    assert(!rh_reserve_code(&memory, 1));
    rh_close_code_memory(&memory);
}

int main(void)
{
    test_with_pages_of(4 << 10);
    test_with_pages_of(16 << 10);
    test_with_pages_of(64 << 10);
    return 0;
}
