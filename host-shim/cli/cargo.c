/* Reads and writes the cargo. Only the version of reheat that wrote one ever reads it. */
#include "host-shim/cli/cargo.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "host-shim/program/options.h"

static const char signature[] = "cargo of reheat " REHEAT_VERSION;

/* The name follows it, without a final zero, and then the bytes. */
typedef struct item_header {
    uint32_t kind;
    uint32_t name_length;
    uint64_t size;
} item_header;

typedef struct cargo_end {
    uint64_t start;
    char signature[40];
} cargo_end;

_Static_assert(sizeof signature <= sizeof((cargo_end){0}.signature), "the signature must fit");

static rh_cargo_item own_cargo;

static _Noreturn void reject_damage(void)
{
    rh_fail_setup("this standalone executable is damaged; make it again with reheat -c");
}

bool rh_open_own_cargo(void)
{
    int file = open(RH_OWN_EXECUTABLE, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    cargo_end end;
    off_t size = lseek(file, -(off_t)sizeof end, SEEK_END);
    bool has_cargo = size > 0 && read(file, &end, sizeof end) == sizeof end &&
                     memcmp(end.signature, signature, sizeof signature) == 0;
    if (has_cargo) {
        const uint8_t *bytes = mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE, file, 0);
        if (bytes == MAP_FAILED)
            rh_fail_setup("cannot map this standalone executable into memory");
        if (end.start > (uint64_t)size)
            reject_damage();
        own_cargo = (rh_cargo_item){bytes + end.start, (size_t)size - end.start};
    }
    close(file);
    return has_cargo;
}

static const uint8_t *take(rh_cargo_item *rest, uint64_t size)
{
    if (size > rest->size)
        reject_damage();
    const uint8_t *taken = rest->bytes;
    rest->bytes += size;
    rest->size -= size;
    return taken;
}

rh_cargo_item rh_find_in_cargo(rh_cargo_kind kind, const char *name)
{
    for (rh_cargo_item rest = own_cargo; rest.size > 0;) {
        item_header header;
        memcpy(&header, take(&rest, sizeof header), sizeof header);
        const uint8_t *item_name = take(&rest, header.name_length);
        const uint8_t *bytes = take(&rest, header.size);
        if (header.kind == kind && header.name_length == strlen(name) &&
            memcmp(item_name, name, header.name_length) == 0)
            return (rh_cargo_item){bytes, header.size};
    }
    return (rh_cargo_item){0};
}

bool rh_can_carry_cargo(rh_cargo_item program)
{
    return memmem(program.bytes, program.size, signature, sizeof signature) != NULL;
}

void rh_write_cargo_item(FILE *file, rh_cargo_kind kind, const char *name, rh_cargo_item item)
{
    item_header header = {kind, (uint32_t)strlen(name), item.size};
    fwrite(&header, sizeof header, 1, file);
    fputs(name, file);
    fwrite(item.bytes, 1, item.size, file);
}

void rh_write_cargo_end(FILE *file, uint64_t start)
{
    cargo_end end = {.start = start};
    memcpy(end.signature, signature, sizeof signature);
    fwrite(&end, sizeof end, 1, file);
}
