#include "host-shim/runtime/library.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host-shim/runtime/config.h"
#include "host-shim/runtime/process_lock.h"

struct rh_library {
    rh_library *next;
    unsigned users;
    void *handle;
    int copy; /* -1 if the file itself is mapped. It stays open for debuggers to read */
    struct stat status;
    char *path;
    char *installed_as; /* the path that it was asked for by, if it is installed and the latest */
};

static rh_library *libraries; /* under the process lock. Only installed ones may have no user */

extern const ElfW(Ehdr) __ehdr_start; /* NOLINT: the linker's name for our own header */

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

static bool have_same_contents(int left, int right)
{
    char left_bytes[4096];
    char right_bytes[sizeof(left_bytes)];
    for (off_t offset = 0;; offset += sizeof(left_bytes)) {
        ssize_t size = pread(left, left_bytes, sizeof(left_bytes), offset);
        if (size < 0 || pread(right, right_bytes, sizeof(right_bytes), offset) != size ||
            memcmp(left_bytes, right_bytes, (size_t)size) != 0)
            return false;
        if (size == 0)
            return true;
    }
}

static bool is_same_file(const struct stat *left, const struct stat *right)
{
    return left->st_dev == right->st_dev && left->st_ino == right->st_ino;
}

static bool is_current(const rh_library *library, int file, const struct stat *status)
{
    if (!is_same_file(&library->status, status) || library->status.st_size != status->st_size)
        return false;
    /* Two writes can fall within one tick of the file system's clock. */
    if (library->copy >= 0)
        return have_same_contents(library->copy, file);
    return library->status.st_mtim.tv_sec == status->st_mtim.tv_sec &&
           library->status.st_mtim.tv_nsec == status->st_mtim.tv_nsec;
}

/* Whether dlopen would answer with an older library. */
static bool is_shadowed(const rh_library *wanted)
{
    for (const rh_library *other = libraries; other; other = other->next) {
        if (other->copy < 0 &&
            (is_same_file(&other->status, &wanted->status) || !strcmp(other->path, wanted->path)))
            return true;
    }
    return false;
}

/* The copy is named after the file, which is how /proc/self/maps then shows it. */
static int copy_to_memory(const rh_library *library, int file)
{
    enum {
        LONGEST_NAME = 249,
    };
    size_t length = strlen(library->path);
    size_t excess = length > LONGEST_NAME ? length - LONGEST_NAME : 0;
    int copy = memfd_create(library->path + excess, MFD_CLOEXEC);
    off_t offset = 0;
    while (copy >= 0 && offset < library->status.st_size) {
        if (sendfile(copy, file, &offset, (size_t)(library->status.st_size - offset)) <= 0)
            break;
    }
    if (copy >= 0 && (offset < library->status.st_size || find_fault(copy))) {
        close(copy);
        return -1;
    }
    return copy;
}

static void open_copy(rh_library *library, int file)
{
    /* To a debugger, "self" would mean the debugger. */
    char *descriptors = realpath("/proc/self/fd", NULL);
    int copy = descriptors ? copy_to_memory(library, file) : -1;
    while (copy >= 0) {
        char name[64];
        snprintf(name, sizeof(name), "%s/%d", descriptors, copy);
        /* A library that refuses to unload keeps the name that it had. */
        void *namesake = dlopen(name, RTLD_NOW | RTLD_NOLOAD);
        if (namesake)
            dlclose(namesake);
        else
            library->handle = dlopen(name, RTLD_NOW | RTLD_LOCAL);
        if (library->handle)
            break;
        int renamed = namesake ? fcntl(copy, F_DUPFD_CLOEXEC, copy + 1) : -1;
        close(copy);
        copy = renamed;
    }
    library->copy = copy;
    free(descriptors);
}

static bool load(rh_library *library, int file, bool may_be_overwritten, reheat_error *cause)
{
    bool needs_copy = is_shadowed(library);
    if (needs_copy || may_be_overwritten)
        open_copy(library, file);
    if (library->handle)
        return true;
    if (needs_copy) {
        const char *reason = dlerror();
        return rh_fail(cause, "an older version is open, and a copy does not load: %s",
                       reason ? reason : strerror(errno));
    }
    /* This also serves a library that finds others through $ORIGIN. */
    library->handle = dlopen(library->path, RTLD_NOW | RTLD_LOCAL);
    return library->handle || rh_fail(cause, "%s", dlerror());
}

static void unload(rh_library *library)
{
    rh_library **link = &libraries;
    while (*link != library)
        link = &(*link)->next;
    *link = library->next;
    dlclose(library->handle);
    if (library->copy >= 0)
        close(library->copy);
    free(library->path);
    free(library->installed_as);
    free(library);
}

static rh_library *find_installed(const char *path)
{
    rh_library *library = libraries;
    while (library && (!library->installed_as || strcmp(library->installed_as, path) != 0))
        library = library->next;
    return library;
}

static void forget_installed(const char *path)
{
    rh_library *older = find_installed(path);
    if (!older)
        return;
    free(older->installed_as);
    older->installed_as = NULL;
    if (!older->users)
        unload(older);
}

static rh_library *share_or_load(const char *path, int file, bool may_be_overwritten,
                                 reheat_error *cause)
{
    rh_library wanted = {.users = 1, .copy = -1};
    fstat(file, &wanted.status);
    for (rh_library *library = libraries; library; library = library->next) {
        if (is_current(library, file, &wanted.status)) {
            library->users++;
            return library;
        }
    }
    forget_installed(path);
    wanted.next = libraries;
    rh_library *library = malloc(sizeof(*library));
    wanted.path = library ? realpath(path, NULL) : NULL;
    if (!wanted.path) {
        rh_fail(cause, "%s", strerror(errno));
    } else if (load(&wanted, file, may_be_overwritten, cause)) {
        *library = wanted;
        libraries = library;
        return library;
    }
    free(wanted.path);
    free(library);
    return NULL;
}

/* A static glibc program has a dlopen, which would bring a second C library in. */
bool rh_can_open_libraries(void)
{
    const ElfW(Phdr) *segments = (const ElfW(Phdr) *)getauxval(AT_PHDR); /* NOLINT: an address */
    for (unsigned long i = 0; i < getauxval(AT_PHNUM); i++) {
        if (segments[i].p_type == PT_INTERP)
            return true;
    }
    return getauxval(AT_BASE) != 0;
}

rh_library *rh_open_library(const char *path, bool is_installed, reheat_error *cause)
{
    if (!rh_can_open_libraries()) {
        rh_fail(cause, "a statically linked program cannot load modules");
        return NULL;
    }
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const char *fault = file < 0 ? strerror(errno) : find_fault(file);
    rh_library *library = NULL;
    if (fault) {
        rh_fail(cause, "%s", fault);
    } else {
        rh_lock_process();
        library = share_or_load(path, file, !is_installed, cause);
        if (library && is_installed && !library->installed_as) {
            forget_installed(path);
            library->installed_as = strdup(path);
        }
        rh_unlock_process();
    }
    if (file >= 0)
        close(file);
    return library;
}

rh_library *rh_reuse_library(const char *path)
{
    rh_lock_process();
    rh_library *library = find_installed(path);
    if (library)
        library->users++;
    rh_unlock_process();
    return library;
}

void rh_close_library(rh_library *library, bool may_stay_open)
{
    rh_lock_process();
    if (--library->users == 0 && !(may_stay_open && library->installed_as))
        unload(library);
    rh_unlock_process();
}

void *rh_find_symbol(const rh_library *library, const char *name)
{
    return dlsym(library->handle, name);
}

const char *rh_library_path(const rh_library *library)
{
    return library->path;
}
