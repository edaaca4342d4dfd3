/* Pieces of code share pages without harming each other, their room is used again, and mappings and
 * addresses follow the code that is alive. */
#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "host-shim/runtime/code_memory.h"

enum {
    PIECE_COUNT = 64,
    LARGEST_PIECE = 12000,
    STEPS = 3000,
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
    piece written = {rh_reserve_code(memory, size, RH_FRAMES_WITH_POINTER), size, filling};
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

static void test_churn(bool wants_fresh_addresses)
{
    rh_code_memory memory = {.wants_fresh_addresses = wants_fresh_addresses};
    piece pieces[PIECE_COUNT] = {0};
    for (unsigned step = 0; step < STEPS; step++) {
        piece *chosen = &pieces[next_random() % PIECE_COUNT];
        if (chosen->address)
            check_and_free(&memory, chosen);
        else
            *chosen = write_piece(&memory, (uint8_t)(1 + step % 255));
        assert(wants_fresh_addresses || memory.mapped_bytes < (size_t)PIECE_COUNT * LARGEST_PIECE);
    }
    for (unsigned i = 0; i < PIECE_COUNT; i++) {
        if (pieces[i].address)
            check_and_free(&memory, &pieces[i]);
    }
    assert(!memory.chunks && memory.mapped_bytes == 0);
}

static unsigned count_executable_mappings(void)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    char permissions[5];
    unsigned count = 0;
    assert(maps);
    while (fscanf(maps, "%*s %4s%*[^\n]", permissions) == 1)
        count += permissions[2] == 'x';
    fclose(maps);
    return count;
}

static void test_many_owners(void)
{
    enum {
        OWNER_COUNT = 30,
        PIECES_EACH = 100,
    };
    static rh_code_memory owners[OWNER_COUNT];
    unsigned before = count_executable_mappings();
    for (unsigned i = 0; i < OWNER_COUNT * PIECES_EACH; i++)
        write_piece(&owners[i % OWNER_COUNT], 1);
    assert(count_executable_mappings() <= before + 6 * OWNER_COUNT);
    for (unsigned i = 0; i < OWNER_COUNT; i++)
        rh_close_code_memory(&owners[i]);
    assert(count_executable_mappings() <= before + 8);
}

int main(void)
{
    test_churn(false);
    test_churn(true);
    test_many_owners();
    return 0;
}
