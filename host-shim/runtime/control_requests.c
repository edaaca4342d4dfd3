#include "host-shim/runtime/control_requests.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host-shim/runtime/control_folder.h"
#include "host-shim/runtime/keep_errno.h"
#include "host-shim/runtime/process_lock.h"
#include "host-shim/runtime/text.h"

enum {
    /* A runtime that has not followed an order after this long is reported as idle. */
    MILLISECONDS_TO_FOLLOW = 300,
};

/* A list as --tiers takes it, split in place. */
typedef struct tier_names {
    char *text;
    const char *items[RH_MAX_TIERS];
    size_t count;
} tier_names;

/* Under the process lock. */
static rh_controlled *controlled_runtimes; /* the newest first */
static unsigned controlled_count;          /* of all that there have been */
static char *ordered_tiers;
static unsigned order_count;

void rh_put_under_control(rh_controlled *runtime)
{
    rh_lock_process();
    runtime->next = controlled_runtimes;
    runtime->number = ++controlled_count;
    controlled_runtimes = runtime;
    *runtime->has_order = order_count > 0;
    rh_unlock_process();
}

void rh_release_from_control(rh_controlled *runtime)
{
    if (!runtime->number)
        return;
    rh_lock_process();
    rh_controlled **link = &controlled_runtimes;
    while (*link != runtime)
        link = &(*link)->next;
    *link = runtime->next;
    rh_unlock_process();
    free(runtime->failure);
}

/* The caller frees names->text, whatever the outcome. */
static bool split_names(const char *list, tier_names *names, reheat_error *error)
{
    *names = (tier_names){.text = strdup(list)};
    if (!names->text)
        return rh_fail(error, "out of memory");
    for (char *rest = names->text; rest; names->count++) {
        if (names->count == RH_MAX_TIERS)
            return rh_fail(error, "at most %d tiers may be in use", RH_MAX_TIERS);
        names->items[names->count] = strsep(&rest, ",");
    }
    return true;
}

void rh_follow_order(rh_controlled *runtime, rh_tier_swapper *swap, void *context)
{
    RH_KEEP_ERRNO;
    tier_names names;
    reheat_error error;
    rh_lock_process();
    *runtime->has_order = false;
    unsigned heard = order_count;
    bool is_done = split_names(ordered_tiers, &names, &error);
    rh_unlock_process();
    is_done = is_done && swap(context, names.items, names.count, &error);
    free(names.text);
    rh_lock_process();
    runtime->orders_heard = heard;
    free(runtime->failure);
    runtime->failure = is_done ? NULL : strdup(error.message);
    rh_unlock_process();
}

static void write_runtime_stats(const rh_controlled *runtime, FILE *reply)
{
    fprintf(reply, "{\n  \"pid\": %d,\n  \"runtime\": %u,\n  \"tiers_in_use\": [", (int)getpid(),
            runtime->number);
    for (unsigned i = 0; i < runtime->tiers->count; i++) {
        fputs(i ? ", " : "", reply);
        rh_write_json_string(runtime->tiers->tiers[i]->stats.name, reply);
    }
    fprintf(reply, "],\n  \"swap_is_pending\": %s,\n",
            runtime->orders_heard == order_count ? "false" : "true");
    rh_write_stats_members(runtime->stats, runtime->tiers, reply);
    fputc('}', reply);
}

/* The objects of a JSON array, without its brackets. */
static void answer_stats(FILE *reply)
{
    fputs(RH_CONTROL_OK, reply);
    rh_lock_process();
    for (const rh_controlled *runtime = controlled_runtimes; runtime; runtime = runtime->next) {
        fputs(runtime == controlled_runtimes ? "" : ",\n", reply);
        write_runtime_stats(runtime, reply);
    }
    rh_unlock_process();
}

/* An idle runtime could not say in time that a tier does not load, so they are tried here. */
static bool can_load(const char *list, const rh_host *host, reheat_error *error)
{
    tier_names names;
    rh_tier_set trial = {0};
    bool is_loaded =
        split_names(list, &names, error) &&
        rh_load_successors(&trial, names.items, names.count, &(reheat_config){0}, host, error);
    rh_close_tiers(&trial);
    free(names.text);
    return is_loaded;
}

static bool give_order(const char *list, reheat_error *error)
{
    char *copy = strdup(list);
    if (!copy)
        return rh_fail(error, "out of memory");
    rh_lock_process();
    free(ordered_tiers);
    ordered_tiers = copy;
    order_count++;
    for (rh_controlled *runtime = controlled_runtimes; runtime; runtime = runtime->next)
        *runtime->has_order = true;
    rh_unlock_process();
    return true;
}

static bool have_all_followed(void)
{
    rh_lock_process();
    const rh_controlled *runtime = controlled_runtimes;
    while (runtime && runtime->orders_heard == order_count)
        runtime = runtime->next;
    rh_unlock_process();
    return !runtime;
}

/* A line for each runtime. */
static void report_order(FILE *reply)
{
    bool has_failed = false;
    rh_lock_process();
    for (const rh_controlled *runtime = controlled_runtimes; runtime; runtime = runtime->next)
        has_failed |= runtime->orders_heard == order_count && runtime->failure;
    fputs(has_failed ? RH_CONTROL_ERROR : RH_CONTROL_OK, reply);
    for (const rh_controlled *runtime = controlled_runtimes; runtime; runtime = runtime->next) {
        if (runtime->orders_heard != order_count)
            fprintf(reply, "runtime %u: idle, and will swap before it next runs script\n",
                    runtime->number);
        else if (runtime->failure)
            rh_write_line(reply, "runtime %u: %s", runtime->number, runtime->failure);
        else
            fprintf(reply, "runtime %u: swapped\n", runtime->number);
    }
    if (!controlled_runtimes)
        fputs("no runtime yet; any that it makes will swap\n", reply);
    rh_unlock_process();
}

static void answer_use(const char *list, const rh_host *host, FILE *reply)
{
    reheat_error error;
    if (!can_load(list, host, &error) || !give_order(list, &error)) {
        fputs(RH_CONTROL_ERROR, reply);
        rh_write_line(reply, "%s", error.message);
        return;
    }
    for (int waited = 0; waited < MILLISECONDS_TO_FOLLOW && !have_all_followed(); waited++)
        usleep(1000);
    report_order(reply);
}

char *rh_answer_request(const char *request, const rh_host *host)
{
    static const char use[] = "use ";
    char *text = NULL;
    size_t size;
    FILE *reply = open_memstream(&text, &size);
    if (!reply)
        return NULL;
    if (!strcmp(request, "stats"))
        answer_stats(reply);
    else if (!strncmp(request, use, strlen(use)))
        answer_use(request + strlen(use), host, reply);
    else
        fputs(RH_CONTROL_ERROR "it does not know the request", reply);
    if (fclose(reply) == 0)
        return text;
    free(text);
    return NULL;
}
