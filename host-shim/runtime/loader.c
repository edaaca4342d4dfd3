#include "host-shim/runtime/loader.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host-shim/runtime/config.h"
#include "host-shim/runtime/tier_folder.h"

extern const ElfW(Ehdr) __ehdr_start; /* NOLINT: the linker's name for our own header */

static void find_module(const char *name, char path[PATH_MAX])
{
    size_t length = strlen(name);
    if (strchr(name, '/') || (length > 3 && !strcmp(name + length - 3, ".so"))) {
        /* Without a slash, dlopen would search the system's libraries. */
        snprintf(path, PATH_MAX, "%s%s", strchr(name, '/') ? "" : "./", name);
        return;
    }
    snprintf(path, PATH_MAX, "%s/reheat-%s.so", rh_tier_folder(), name);
}

/* dlopen maps a truncated file without complaint, and the process dies on touching it. */
static const char *find_fault(int file)
{
    static const char truncated[] = "the file is truncated";
    struct stat status;
    ElfW(Ehdr) header;
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode))
        return "it is not a regular file";
    uint64_t size = (uint64_t)status.st_size;
    ssize_t got = pread(file, &header, sizeof(header), 0);
    if (got <= 0)
        return "the file is empty, or truncated to nothing";
    if (memcmp(header.e_ident, ELFMAG, got < SELFMAG ? (size_t)got : SELFMAG) != 0)
        return "it is not a shared library (no ELF header)";
    if (got != sizeof(header))
        return truncated;
    if (header.e_ident[EI_CLASS] != __ehdr_start.e_ident[EI_CLASS] ||
        header.e_machine != __ehdr_start.e_machine)
        return "it was built for another processor";
    if (header.e_shoff + (uint64_t)header.e_shnum * header.e_shentsize > size)
        return truncated;
    for (unsigned i = 0; i < header.e_phnum; i++) {
        ElfW(Phdr) segment;
        off_t offset = (off_t)(header.e_phoff + (uint64_t)i * header.e_phentsize);
        if (pread(file, &segment, sizeof(segment), offset) != sizeof(segment) ||
            segment.p_offset + segment.p_filesz > size)
            return truncated;
    }
    return NULL;
}

static const char *check_file(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return strerror(errno);
    const char *fault = find_fault(file);
    close(file);
    return fault;
}

static bool greet(const rh_host *host, rh_module *module, reheat_error *cause)
{
    const rh_tier *(*entry)(const rh_host *) = dlsym(module->handle, "rh_tier_entry");
    if (!entry)
        return rh_fail(cause, "it is not a Reheat tier (it does not export rh_tier_entry)");
    const rh_tier *tier = entry(host);
    if (!tier)
        return rh_fail(cause, "it refuses this host, whose ABI version is %d", RH_ABI_MAJOR);
    if (tier->abi_major != RH_ABI_MAJOR)
        return rh_fail(cause, "it was built for ABI version %u, and this host has version %d",
                       tier->abi_major, RH_ABI_MAJOR);
    if (tier->size < offsetof(rh_tier, compile) + sizeof(tier->compile) || !tier->name ||
        !tier->compile)
        return rh_fail(cause, "its table is incomplete");
    if (tier->role > RH_ROLE_REGEXP)
        return rh_fail(cause, "this host does not know its role (%u)", tier->role);
    module->tier = tier;
    return true;
}

static bool open_path(const char *path, const rh_host *host, rh_module *module, reheat_error *cause)
{
    const char *fault = check_file(path);
    if (fault)
        return rh_fail(cause, "%s", fault);
    module->handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!module->handle)
        return rh_fail(cause, "%s", dlerror());
    if (greet(host, module, cause))
        return true;
    rh_close_module(module);
    return false;
}

bool rh_open_module(const char *name_or_path, const rh_host *host, rh_module *module,
                    reheat_error *error)
{
    char path[PATH_MAX];
    reheat_error cause;
    find_module(name_or_path, path);
    return open_path(path, host, module, &cause) ||
           rh_fail(error, "cannot load tier '%s': %s", path, cause.message);
}

void rh_close_module(rh_module *module)
{
    if (module->handle)
        dlclose(module->handle);
    *module = (rh_module){0};
}
