#include "host-shim/runtime/tier_folder.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "host-shim/runtime/process_lock.h"
#include "host-shim/runtime/tier_set.h"

static char folder[PATH_MAX];

/* The kernel's name for the file stays right after a chdir, and has no link in it. */
static char *find_mapped_file(uintptr_t address)
{
    FILE *maps = fopen("/proc/self/maps", "re");
    if (!maps)
        return NULL;
    char *line = NULL;
    char *path = NULL;
    size_t capacity = 0;
    while (!path && getline(&line, &capacity, maps) > 0) {
        char *rest;
        uintptr_t start = strtoull(line, &rest, 16);
        uintptr_t end = strtoull(rest + 1, &rest, 16);
        if (start <= address && address < end && strchr(rest, '/'))
            path = strdup(strchr(rest, '/'));
    }
    free(line);
    fclose(maps);
    return path;
}

static char *find_own_file(void)
{
    char *path = find_mapped_file((uintptr_t)find_own_file);
    Dl_info info;
    /* For a program, dladdr gives argv[0], which a set-uid one must not trust. */
    if (!path && !getauxval(AT_SECURE) && dladdr(folder, &info) && strchr(info.dli_fname, '/'))
        path = realpath(info.dli_fname, NULL);
    return path;
}

static void find_folder(void)
{
    char *own = find_own_file();
    if (!own)
        return;
    *strrchr(own, '/') = '\0';
    snprintf(folder, sizeof(folder), "%s/tiers", own);
    const char *last = strrchr(own, '/');
    if (last && !strcmp(last, "/bin") && access(folder, F_OK) != 0)
        snprintf(folder, sizeof(folder), "%.*s/lib/reheat/tiers", (int)(last - own), own);
    free(own);
}

const char *rh_tier_folder(void)
{
    static bool is_sought;
    rh_lock_process();
    if (!is_sought)
        find_folder();
    is_sought = true;
    rh_unlock_process();
    return folder;
}

static void describe_tier(const rh_tier *tier, const char *path, reheat_tier_visitor *visit,
                          void *opaque)
{
    static const char *const roles[] = {"baseline", "optimizing", "regexp"};
    char threshold[16];
    snprintf(threshold, sizeof(threshold), "%" PRIu32, tier->threshold);
    reheat_tier_option options[2 + RH_MAX_TIER_NAMES] = {{"threshold", threshold},
                                                         {"compile-limit", "none"}};
    unsigned count = 2;
    for (unsigned i = 0; i < rh_count_names(tier->passes); i++)
        options[count++] = (reheat_tier_option){tier->passes[i], "on"};
    reheat_tier_info info = {.path = path,
                             .name = tier->name,
                             .version = tier->version ? tier->version : "",
                             .role = roles[tier->role],
                             .abi_version = tier->abi_major,
                             .option_count = count,
                             .options = options};
    visit(&info, opaque);
}

static void describe_file(const char *file, const rh_host *host, reheat_tier_visitor *visit,
                          void *opaque)
{
    char path[PATH_MAX + NAME_MAX + 1];
    rh_module module;
    reheat_error error;
    snprintf(path, sizeof(path), "%s/%s", folder, file);
    if (!rh_open_module(path, RH_MODULE_LATEST, host, &module, &error)) {
        visit(&(reheat_tier_info){.path = path, .failure = error.message}, opaque);
        return;
    }
    describe_tier(module.tier, path, visit, opaque);
    rh_put_module_aside(&module);
}

static int is_module(const struct dirent *entry)
{
    return fnmatch("reheat-*.so", entry->d_name, 0) == 0;
}

bool rh_list_tiers(const rh_host *host, reheat_tier_visitor *visit, void *opaque,
                   reheat_error *error)
{
    for (const rh_built_in_tier *own = rh_first_built_in_tier(); own->name; own++) {
        rh_module module;
        if (!rh_open_module(own->name, RH_MODULE_LATEST, host, &module, error))
            return false;
        describe_tier(module.tier, rh_module_origin(&module), visit, opaque);
    }
    struct dirent **entries;
    int count = scandir(rh_tier_folder(), &entries, is_module, alphasort);
    if (count < 0)
        return rh_first_built_in_tier()->name ||
               rh_fail(error, "cannot list the tiers in '%s': %s", folder, strerror(errno));
    for (int i = 0; i < count; i++) {
        describe_file(entries[i]->d_name, host, visit, opaque);
        free(entries[i]);
    }
    free(entries);
    return true;
}
