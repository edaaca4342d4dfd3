#include "host-shim/runtime/tier_set.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host-shim/runtime/keep_errno.h"
#include "host-shim/runtime/process_lock.h"
#include "host-shim/runtime/suggestion.h"

static const char default_tiers[] = "baseline,optimizing,regexp";

unsigned rh_count_names(const char *const *names)
{
    unsigned count = 0;
    while (names && count < RH_MAX_TIER_NAMES && names[count])
        count++;
    return count;
}

rh_loaded_tier *rh_find_tier(const rh_tier_set *set, const char *name)
{
    for (unsigned i = 0; i < set->count; i++) {
        if (!strcmp(set->tiers[i]->module.tier->name, name))
            return set->tiers[i];
    }
    return NULL;
}

rh_loaded_tier *rh_first_tier(const rh_tier_set *set, rh_tier_role role)
{
    for (unsigned i = 0; i < set->count; i++) {
        if (set->tiers[i]->module.tier->role == role)
            return set->tiers[i];
    }
    return NULL;
}

rh_loaded_tier *rh_first_function_tier(const rh_tier_set *set)
{
    rh_loaded_tier *baseline = rh_first_tier(set, RH_ROLE_BASELINE);
    return baseline ? baseline : rh_first_tier(set, RH_ROLE_OPTIMIZING);
}

/* The list and its texts are one allocation. */
static const char **copy_names(const char *const *names)
{
    unsigned count = rh_count_names(names);
    size_t size = (count + 1) * sizeof(*names);
    for (unsigned i = 0; i < count; i++)
        size += strlen(names[i]) + 1;
    const char **copy = calloc(1, size);
    if (!copy)
        return NULL;
    char *text = (char *)(copy + count + 1);
    for (unsigned i = 0; i < count; i++) {
        copy[i] = text;
        text = stpcpy(text, names[i]) + 1;
    }
    return copy;
}

static void free_tier(rh_loaded_tier *tier)
{
    rh_put_module_aside(&tier->module);
    free(tier->source);
    free(tier->pass_names);
    free(tier->counter_names);
    free((char *)tier->stats.name);
    free(tier);
}

/* Takes over the module, even if memory runs out and the result is NULL. */
static rh_loaded_tier *new_tier(rh_module module, const char *name)
{
    rh_loaded_tier *tier = malloc(sizeof(*tier));
    if (!tier) {
        rh_close_module(&module);
        return NULL;
    }
    *tier = (rh_loaded_tier){
        .module = module,
        .source = strdup(rh_is_module_path(name) ? rh_library_path(module.library) : name),
        .pass_names = copy_names(module.tier->passes),
        .counter_names = copy_names(module.tier->counters),
        .role = module.tier->role,
        .threshold = module.tier->threshold,
        .compile_limit = UINT32_MAX,
        .stats.name = strdup(module.tier->name),
    };
    if (tier->source && tier->pass_names && tier->counter_names && tier->stats.name)
        return tier;
    free_tier(tier);
    return NULL;
}

/* The link to the tier with this name, or else the one at the end of the list. */
static rh_loaded_tier **find_known(rh_tier_set *set, const char *name)
{
    rh_loaded_tier **link = &set->known;
    while (*link && strcmp((*link)->stats.name, name) != 0)
        link = &(*link)->next;
    return link;
}

static bool add_tier(rh_tier_set *set, const char *name, rh_module_age age, const rh_host *host,
                     reheat_error *error)
{
    rh_module module;
    if (set->count == RH_MAX_TIERS)
        return rh_fail(error, "cannot load tier '%s': at most %d may be in use", name,
                       RH_MAX_TIERS);
    if (!rh_open_module(name, age, host, &module, error))
        return false;
    rh_loaded_tier **link = find_known(set, module.tier->name);
    if (*link) {
        bool is_same = rh_is_same_module(&(*link)->module, &module);
        rh_close_module(&module);
        return is_same || rh_fail(error, "cannot load tier '%s': another is called '%s' too", name,
                                  (*link)->stats.name);
    }
    *link = new_tier(module, name);
    if (!*link)
        return rh_fail(error, "cannot load tier '%s': out of memory", name);
    set->tiers[set->count++] = *link;
    return true;
}

/* A host that has given up opening files expects no tier, and no word of that. */
static bool may_open_files(void)
{
    int root = open("/", O_RDONLY | O_CLOEXEC);
    if (root >= 0)
        close(root);
    return root >= 0;
}

typedef enum on_failure {
    FAIL,
    WARN,
    IGNORE,
} on_failure;

static bool add_tiers(rh_tier_set *set, const char *list, on_failure policy, const rh_host *host,
                      reheat_error *error)
{
    char *names = strdup(list);
    if (!names)
        return rh_fail(error, "out of memory");
    char *rest = names;
    bool is_loaded = true;
    for (char *name; is_loaded && (name = strtok_r(rest, ",", &rest));) {
        if (!strcmp(name, "none") || add_tier(set, name, RH_MODULE_AS_OPENED, host, error))
            continue;
        if (policy == WARN && may_open_files())
            fprintf(stderr, "reheat: warning: %s\n", error->message);
        is_loaded = policy != FAIL;
    }
    free(names);
    return is_loaded;
}

typedef enum outcome {
    UNKNOWN_KEY,
    BAD_VALUE,
    APPLIED,
} outcome;

static outcome apply_to_tier(rh_loaded_tier *tier, const char *key, const char *value,
                             rh_suggestion *suggestion, reheat_error *error)
{
    const char *name = tier->module.tier->name;
    const char *const *passes = tier->module.tier->passes;
    size_t length = strlen(name);
    const char *own = !strncmp(key, name, length) && key[length] == '.' ? key + length + 1 : "";
    if (!strcmp(own, "threshold"))
        return rh_parse_count(key, value, &tier->threshold, error) ? APPLIED : BAD_VALUE;
    if (!strcmp(own, "compile-limit") && !strcmp(value, "none")) {
        tier->compile_limit = UINT32_MAX;
        return APPLIED;
    }
    if (!strcmp(own, "compile-limit"))
        return rh_parse_count(key, value, &tier->compile_limit, error) ? APPLIED : BAD_VALUE;
    rh_consider(suggestion, name, "threshold");
    rh_consider(suggestion, name, "compile-limit");
    for (unsigned i = 0; i < rh_count_names(passes); i++) {
        bool is_on;
        rh_consider(suggestion, name, passes[i]);
        if (strcmp(own, passes[i]) != 0)
            continue;
        if (!rh_parse_switch(key, value, &is_on, error))
            return BAD_VALUE;
        tier->disabled_passes = (tier->disabled_passes & ~(1u << i)) | (unsigned)!is_on << i;
        return APPLIED;
    }
    return UNKNOWN_KEY;
}

static outcome apply_to_set(const rh_tier_set *set, const char *key, const char *value,
                            rh_suggestion *suggestion, reheat_error *error)
{
    outcome result = UNKNOWN_KEY;
    for (unsigned i = 0; i < set->count && result == UNKNOWN_KEY; i++)
        result = apply_to_tier(set->tiers[i], key, value, suggestion, error);
    return result;
}

/* Without a host, a key that the set does not know is passed over. */
static bool apply_option(const rh_tier_set *set, const char *key, const char *value,
                         const rh_host *host, reheat_error *error)
{
    rh_suggestion suggestion = rh_start_suggestion(key);
    outcome result = apply_to_set(set, key, value, &suggestion, error);
    if (result == UNKNOWN_KEY && !host)
        return true;
    if (result == UNKNOWN_KEY) {
        /* An option of a default tier that is not in use has no effect, but is no mistake. */
        rh_tier_set unused = {0};
        add_tiers(&unused, default_tiers, IGNORE, host, error);
        result = apply_to_set(&unused, key, value, &suggestion, error);
        rh_close_tiers(&unused);
    }
    return result == UNKNOWN_KEY ? rh_fail_unknown_option(&suggestion, error) : result == APPLIED;
}

static bool apply_options(const rh_tier_set *set, const char *options, const rh_host *host,
                          reheat_error *error)
{
    char *lines = strdup(options);
    if (!lines)
        return rh_fail(error, "out of memory");
    char *rest = lines;
    bool is_valid = true;
    for (char *line; is_valid && (line = strtok_r(rest, "\n", &rest));) {
        const char *key = strsep(&line, "=");
        is_valid = apply_option(set, key, line, host, error);
    }
    free(lines);
    return is_valid;
}

bool rh_open_tiers(rh_tier_set *set, const reheat_config *config, const rh_host *host,
                   reheat_error *error)
{
    RH_KEEP_ERRNO;
    on_failure policy = config->tiers ? FAIL : config->is_quiet ? IGNORE : WARN;
    rh_lock_process();
    set->is_open = true;
    bool is_loaded =
        add_tiers(set, config->tiers ? config->tiers : default_tiers, policy, host, error) &&
        (!config->tier_options || apply_options(set, config->tier_options, host, error));
    if (!is_loaded)
        rh_close_tiers(set);
    rh_unlock_process();
    return is_loaded;
}

void rh_close_tiers(rh_tier_set *set)
{
    while (set->known) {
        rh_loaded_tier *tier = set->known;
        set->known = tier->next;
        free_tier(tier);
    }
    set->count = 0;
}

bool rh_load_successors(rh_tier_set *successors, const char *const *names, size_t count,
                        const reheat_config *config, const rh_host *host, reheat_error *error)
{
    bool is_loaded = true;
    for (size_t i = 0; i < count && is_loaded; i++) {
        if (!*names[i])
            is_loaded = rh_fail(error, "the name of a tier is empty");
        else if (!strcmp(names[i], "none"))
            is_loaded = count == 1 || rh_fail(error, "the list has 'none' beside other tiers");
        else
            is_loaded = add_tier(successors, names[i], RH_MODULE_LATEST, host, error);
    }
    if (is_loaded && config->tier_options)
        is_loaded = apply_options(successors, config->tier_options, NULL, error);
    if (!is_loaded)
        rh_close_tiers(successors);
    return is_loaded;
}

bool rh_stays_in_use(const rh_loaded_tier *tier, const rh_tier_set *successors)
{
    const rh_loaded_tier *successor = rh_find_tier(successors, tier->stats.name);
    return successor && rh_is_same_module(&successor->module, &tier->module);
}

/* Gives an old record all of its successor but the statistics, and frees the successor. */
static void renew(rh_loaded_tier *tier, rh_loaded_tier *successor)
{
    const rh_loaded_tier old = *tier;
    const char *spare_name = successor->stats.name;
    *tier = *successor;
    tier->next = old.next;
    tier->stats = old.stats;
    tier->compile_ms = old.compile_ms;
    for (unsigned i = 0; tier->counter_names[i]; i++) {
        for (unsigned n = 0; old.counter_names[n]; n++) {
            if (!strcmp(tier->counter_names[i], old.counter_names[n]))
                tier->counters[i] = old.counters[n];
        }
    }
    *successor = old;
    successor->stats.name = spare_name;
    free_tier(successor);
}

void rh_replace_tiers(rh_tier_set *set, rh_tier_set *successors)
{
    rh_lock_process();
    for (unsigned i = 0; i < set->count; i++)
        rh_close_module(&set->tiers[i]->module);
    for (unsigned i = 0; i < successors->count; i++) {
        rh_loaded_tier *successor = successors->tiers[i];
        rh_loaded_tier **link = find_known(set, successor->stats.name);
        successor->next = NULL;
        if (*link)
            renew(*link, successor);
        else
            *link = successor;
        set->tiers[i] = *link;
    }
    set->count = successors->count;
    *successors = (rh_tier_set){0};
    rh_unlock_process();
}
