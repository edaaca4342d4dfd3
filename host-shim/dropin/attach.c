/* Gives the JIT to each runtime of a host that knows nothing of it.
 *
 * Such a host must keep working whatever the settings are, so a bad one costs only the JIT. Nothing
 * is printed unless a setting cannot be followed. */
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "host-shim/dropin/runtime_hooks.h"
#include "host-shim/dropin/stats_file.h"
#include "host-shim/runtime/config.h"
#include "host-shim/runtime/control_listener.h"
#include "host-shim/runtime/loader.h"
#include "host-shim/runtime/tier_folder.h"

static reheat_config *settings; /* NULL leaves every runtime in the interpreter */
static bool has_settings_from_user;

static void complain_once(const reheat_error *error)
{
    static atomic_bool has_complained;
    if (has_settings_from_user && !atomic_exchange(&has_complained, true))
        fprintf(stderr, "reheat: running without the JIT: %s\n", error->message);
}

/* This cannot wait for a runtime: nginx, for one, clears its environment before it makes any.
 * Linked statically, it must also come before the host's own constructors, which may make one. */
__attribute__((constructor(102))) static void read_settings(void)
{
    has_settings_from_user = secure_getenv("REHEAT_TIERS") || secure_getenv("REHEAT_OPTIONS");
    bool has_tiers = rh_first_built_in_tier()->name || access(rh_tier_folder(), F_OK) == 0;
    if (!has_tiers && !has_settings_from_user)
        return;
    reheat_error error;
    settings = reheat_config_new();
    /* A server may give up the right to write to the control folder before it has a runtime. */
    if (settings &&
        !(reheat_config_read_environment(settings, &error) && rh_start_control(settings, &error))) {
        complain_once(&error);
        reheat_config_free(settings);
        settings = NULL;
    }
    if (settings)
        settings->is_quiet = !has_settings_from_user;
    if (settings && reheat_config_stats_path(settings))
        rh_open_stats_file(reheat_config_stats_path(settings));
}

void rh_runtime_was_made(JSRuntime *rt)
{
    reheat_error error;
    if (settings && !reheat_attach(rt, settings, &error))
        complain_once(&error);
    rh_watch_for_stats(rt);
}

void rh_runtime_will_be_freed(JSRuntime *rt)
{
    rh_report_final_stats(rt);
}
