#include "host-shim/runtime/unwinding.h"

#include <dlfcn.h>
#include <stdlib.h>

#include "host-shim/runtime/debugger.h"
#include "host-shim/runtime/library.h"
#include "host-shim/runtime/process_lock.h"

/* Null unless the host has an unwinder of its own, as any in C++ or Rust has.
 * NOLINTBEGIN(bugprone-reserved-identifier) */
__attribute__((weak)) void __register_frame(void *fde);
__attribute__((weak)) void __deregister_frame(void *fde);
/* NOLINTEND(bugprone-reserved-identifier) */

typedef struct unwinder {
    void (*add)(void *fde);
    void (*remove)(void *fde);
} unwinder;

enum {
    /* A program can have one linked in, while the C library and C++ modules use libgcc_s. */
    UNWINDER_COUNT = 2,
};

struct rh_unwind_table {
    rh_call_frame_info rules;
    unwinder told[UNWINDER_COUNT];
    rh_debug_entry *debug_entry;
};

/* Under the process lock. */
static unwinder loaded_unwinder;
static rh_layout frame_layout;
static int32_t function_offset_in_code;

void rh_load_unwinder(void)
{
    static bool is_sought;
    rh_lock_process();
    void *library =
        is_sought || !rh_can_open_libraries() ? NULL : dlopen("libgcc_s.so.1", RTLD_LAZY);
    is_sought = true;
    if (library)
        loaded_unwinder =
            (unwinder){dlsym(library, "__register_frame"), dlsym(library, "__deregister_frame")};
    rh_unlock_process();
}

void rh_learn_frame_layout(const rh_layout *layout, int32_t function_in_code)
{
    frame_layout = *layout;
    function_offset_in_code = function_in_code;
}

static rh_unwind_table *start_table(const void *code, size_t size)
{
    rh_unwind_table *table = calloc(1, sizeof(*table));
    if (table)
        rh_start_call_frame_info(&table->rules, code, size);
    return table;
}

static void publish_table(rh_unwind_table *table, const void *code, size_t size, const char *name)
{
    rh_finish_call_frame_info(&table->rules);
    table->told[0] = (unwinder){__register_frame, __deregister_frame};
    if (loaded_unwinder.add != table->told[0].add)
        table->told[1] = loaded_unwinder;
    for (size_t i = 0; i < UNWINDER_COUNT; i++) {
        if (table->told[i].add && table->told[i].remove)
            table->told[i].add(table->rules.bytes + table->rules.fde);
    }
    table->debug_entry = rh_show_to_debugger(code, size, name, &table->rules);
}

rh_unwind_table *rh_describe_frames(const void *code, size_t size, rh_frame_kind kind)
{
    rh_unwind_table *table = kind == RH_FRAMES_UNKNOWN ? NULL : start_table(code, size);
    if (!table)
        return NULL;
    if (kind == RH_FRAMES_WITH_SLOTS)
        rh_add_rule_for_slots(&table->rules, &frame_layout, function_offset_in_code);
    else
        rh_add_rule_for_pointer(&table->rules);
    publish_table(table, code, size, "reheat_compiled_code");
    return table;
}

rh_unwind_table *rh_describe_stubs(const void *code, size_t size, const rh_stub_call *calls,
                                   size_t count)
{
    rh_unwind_table *table = start_table(code, size);
    if (!table)
        return NULL;
    rh_add_rules_for_stubs(&table->rules, calls, count);
    publish_table(table, code, size, "reheat_stub");
    return table;
}

void rh_withdraw_unwind_table(rh_unwind_table *table)
{
    if (!table)
        return;
    for (size_t i = 0; i < UNWINDER_COUNT; i++) {
        if (table->told[i].add && table->told[i].remove)
            table->told[i].remove(table->rules.bytes + table->rules.fde);
    }
    if (table->debug_entry)
        rh_hide_from_debugger(table->debug_entry);
    free(table);
}
