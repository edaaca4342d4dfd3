#include "host-shim/runtime/debugger.h"

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "arch/target.h"

enum {
    SECTION_TEXT = 1,
    SECTION_RULES,
    SECTION_SYMBOLS,
    SECTION_NAMES,
    SECTION_COUNT,
};

typedef struct object_names {
    char none[1];
    char text[sizeof(".text")];
    char rules[sizeof(".eh_frame")];
    char symbols[sizeof(".symtab")];
    char names[sizeof(".strtab")];
    char code[32];
} object_names;

/* An object file with one symbol, whose code is elsewhere. */
typedef struct object_file {
    Elf64_Ehdr header;
    Elf64_Shdr sections[SECTION_COUNT];
    Elf64_Sym symbols[2];
    object_names names;
    uint64_t rules[];
} object_file;

/* The debugger fixes the layout of an entry and of the descriptor, and the globals' names. */
struct rh_debug_entry {
    rh_debug_entry *next;
    rh_debug_entry *previous;
    object_file *file;
    uint64_t file_size;
};

typedef struct debug_descriptor {
    uint32_t version;
    uint32_t action;
    rh_debug_entry *subject;
    rh_debug_entry *first;
} debug_descriptor;

enum {
    ACTION_REGISTER = 1,
    ACTION_UNREGISTER,
};

/* Weak, since a host that links us statically may have another JIT in it.
 * NOLINTBEGIN(bugprone-reserved-identifier) */
__attribute__((weak)) debug_descriptor __jit_debug_descriptor = {.version = 1};

/* The debugger has a breakpoint here. */
__attribute__((weak, noinline)) void __jit_debug_register_code(void)
{
    __asm__ volatile("" ::: "memory");
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void tell_debugger(uint32_t action, rh_debug_entry *entry)
{
    __jit_debug_descriptor.action = action;
    __jit_debug_descriptor.subject = entry;
    __jit_debug_register_code();
}

static void describe_sections(object_file *file, const void *code, size_t size, size_t rules_size)
{
    file->sections[SECTION_TEXT] = (Elf64_Shdr){.sh_name = offsetof(object_names, text),
                                                .sh_type = SHT_NOBITS,
                                                .sh_flags = SHF_ALLOC | SHF_EXECINSTR,
                                                .sh_addr = (uintptr_t)code,
                                                .sh_size = size};
    file->sections[SECTION_RULES] = (Elf64_Shdr){.sh_name = offsetof(object_names, rules),
                                                 .sh_type = SHT_PROGBITS,
                                                 .sh_flags = SHF_ALLOC,
                                                 .sh_addr = (uintptr_t)file->rules,
                                                 .sh_offset = offsetof(object_file, rules),
                                                 .sh_size = rules_size};
    file->sections[SECTION_SYMBOLS] = (Elf64_Shdr){.sh_name = offsetof(object_names, symbols),
                                                   .sh_type = SHT_SYMTAB,
                                                   .sh_offset = offsetof(object_file, symbols),
                                                   .sh_size = sizeof(file->symbols),
                                                   .sh_link = SECTION_NAMES,
                                                   .sh_info = 1, /* the first global symbol */
                                                   .sh_entsize = sizeof(Elf64_Sym)};
    file->sections[SECTION_NAMES] = (Elf64_Shdr){.sh_name = offsetof(object_names, names),
                                                 .sh_type = SHT_STRTAB,
                                                 .sh_offset = offsetof(object_file, names),
                                                 .sh_size = sizeof(file->names)};
}

static void fill_object_file(object_file *file, const void *code, size_t size, const char *name,
                             const rh_call_frame_info *rules)
{
    file->header = (Elf64_Ehdr){
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
        .e_type = ET_REL,
        .e_machine = (Elf64_Half)rh_elf_machine(),
        .e_version = EV_CURRENT,
        .e_shoff = offsetof(object_file, sections),
        .e_ehsize = sizeof(Elf64_Ehdr),
        .e_shentsize = sizeof(Elf64_Shdr),
        .e_shnum = SECTION_COUNT,
        .e_shstrndx = SECTION_NAMES,
    };
    describe_sections(file, code, size, rules->size);
    file->symbols[1] = (Elf64_Sym){.st_name = offsetof(object_names, code),
                                   .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_FUNC),
                                   .st_shndx = SECTION_TEXT,
                                   .st_size = size};
    file->names = (object_names){"", ".text", ".eh_frame", ".symtab", ".strtab", ""};
    snprintf(file->names.code, sizeof(file->names.code), "%s", name);
    memcpy(file->rules, rules->bytes, rules->size);
}

rh_debug_entry *rh_show_to_debugger(const void *code, size_t size, const char *name,
                                    const rh_call_frame_info *rules)
{
    size_t file_size = sizeof(object_file) + rules->size;
    rh_debug_entry *entry = calloc(1, sizeof(*entry) + file_size);
    if (!entry)
        return NULL;
    *entry = (rh_debug_entry){.next = __jit_debug_descriptor.first,
                              .file = (object_file *)(entry + 1),
                              .file_size = file_size};
    fill_object_file(entry->file, code, size, name, rules);
    if (entry->next)
        entry->next->previous = entry;
    __jit_debug_descriptor.first = entry;
    tell_debugger(ACTION_REGISTER, entry);
    return entry;
}

void rh_hide_from_debugger(rh_debug_entry *entry)
{
    if (entry->next)
        entry->next->previous = entry->previous;
    *(entry->previous ? &entry->previous->next : &__jit_debug_descriptor.first) = entry->next;
    tell_debugger(ACTION_UNREGISTER, entry);
    free(entry);
}
