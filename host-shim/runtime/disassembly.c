#include "host-shim/runtime/disassembly.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <pthread.h>

/* The little of Capstone's interface that is needed, so that a build needs none of its files. */
#if defined(__x86_64__)
enum {
    ARCHITECTURE = 3,
    MODE = 1 << 3,
    SHORTEST_INSTRUCTION = 1,
};
#elif defined(__aarch64__)
enum {
    ARCHITECTURE = 1,
    MODE = 0,
    SHORTEST_INSTRUCTION = 4,
};
#endif

enum {
    MNEMONIC_SIZE = 32,
    BYTES_IN_A_ROW = 16,
};

/* The start of cs_insn. After the bytes come the mnemonic and the operands. */
typedef struct decoded {
    unsigned id;
    uint64_t address;
    uint16_t size;
    char bytes[];
} decoded;

static const struct {
    const char *file;
    size_t room_for_bytes;
} versions[] = {{"libcapstone.so.5", 24}, {"libcapstone.so.4", 16}};

static struct {
    bool is_loaded;
    size_t room_for_bytes;
    int (*open)(int architecture, int mode, size_t *handle);
    size_t (*decode)(size_t handle, const uint8_t *code, size_t size, uint64_t address, size_t most,
                     decoded **instructions);
    void (*free)(decoded *instructions, size_t count);
    int (*close)(size_t *handle);
} capstone;

static void load_capstone(void)
{
    for (size_t i = 0; i < sizeof(versions) / sizeof(versions[0]); i++) {
        void *library = dlopen(versions[i].file, RTLD_NOW | RTLD_LOCAL);
        if (!library)
            continue;
        capstone.room_for_bytes = versions[i].room_for_bytes;
        capstone.open = dlsym(library, "cs_open");
        capstone.decode = dlsym(library, "cs_disasm");
        capstone.free = dlsym(library, "cs_free");
        capstone.close = dlsym(library, "cs_close");
        capstone.is_loaded = capstone.open && capstone.decode && capstone.free && capstone.close;
        if (capstone.is_loaded)
            return;
        dlclose(library);
    }
    fputs("reheat: warning: dump=asm prints only bytes, since Capstone 4 or 5 does not load "
          "(Debian's package is libcapstone4)\n",
          stderr);
}

static uint32_t print_bytes(const uint8_t *code, uint32_t count, FILE *stream)
{
    fputs(".byte   ", stream);
    for (uint32_t i = 0; i < count; i++)
        fprintf(stream, " %02x", code[i]);
    return count;
}

/* Returns how many bytes it has printed. Code may have tables in it, which need not decode. */
static uint32_t print_instruction(size_t handle, const uint8_t *code, uint32_t left, FILE *stream)
{
    decoded *instruction;
    if (!handle || !capstone.decode(handle, code, left, (uintptr_t)code, 1, &instruction)) {
        uint32_t most = handle ? SHORTEST_INSTRUCTION : BYTES_IN_A_ROW;
        return print_bytes(code, left < most ? left : most, stream);
    }
    const char *mnemonic = instruction->bytes + capstone.room_for_bytes;
    const char *operands = mnemonic + MNEMONIC_SIZE;
    uint32_t size = instruction->size;
    fprintf(stream, *operands ? "%-8s %s" : "%s%s", mnemonic, operands);
    capstone.free(instruction, 1);
    return size;
}

static void mark_entries(const rh_artifact *artifact, uint32_t offset, FILE *stream)
{
    if (artifact->call_entry == offset)
        fputs("entry:\n", stream);
    for (uint32_t i = 0; i < artifact->entry_count; i++) {
        if (artifact->entries[i].offset == offset)
            fprintf(stream, "instruction %u:\n", artifact->entries[i].instruction);
    }
}

static void mark_helpers(const rh_artifact *artifact, uint32_t start, uint32_t end, FILE *stream)
{
    for (uint32_t i = 0; i < artifact->relocation_count; i++) {
        const rh_relocation *relocation = &artifact->relocations[i];
        if (relocation->offset >= start && relocation->offset < end)
            fprintf(stream, "  ; helper %u", relocation->helper);
    }
}

void rh_disassemble(const rh_artifact *artifact, const uint8_t *address, FILE *stream)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_capstone);
    size_t handle = 0;
    if (capstone.is_loaded && capstone.open(ARCHITECTURE, MODE, &handle) != 0)
        handle = 0;
    for (uint32_t offset = 0; offset < artifact->code_size;) {
        mark_entries(artifact, offset, stream);
        fprintf(stream, "  0x%" PRIxPTR "  ", (uintptr_t)(address + offset));
        uint32_t size =
            print_instruction(handle, address + offset, artifact->code_size - offset, stream);
        mark_helpers(artifact, offset, offset + size, stream);
        fputc('\n', stream);
        offset += size;
    }
    if (handle)
        capstone.close(&handle);
}
