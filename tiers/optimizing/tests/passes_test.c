/* Runs the cases in the .ir files beside it. A case is
 *
 *     case WHAT IT SHOWS
 *     pass NAME
 *     A GRAPH
 *
 * and then one of: `expect` and the graph that results; `unchanged`; or `reject` and part of the
 * fault. After `pass`, `removes N` is how many checks are counted as removed or hoisted, if not
 * none, and `off NAME` turns a switch off. What the pass `emit` gives is its spills, reloads and
 * moves between blocks, then `done`; it runs with the register checker. Blank lines and those that
 * start with `#` are skipped. Each graph must be written as it is printed, so every case also tests
 * the round trip. */
#include <assert.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/tests/pool.h"
#include "support/text.h"
#include "tiers/optimizing/ir/text.h"
#include "tiers/optimizing/pipeline.h"

/* For cases that are only about the verifiers. */
static const rh_phase no_pass = {"none", NULL, RH_ALWAYS, false};
static const rh_phase ownership = {"ownership", NULL, RH_ALWAYS, true};

typedef struct test_case {
    rh_arena *arena;
    rh_text name;
    const rh_phase *pass;
    rh_text input;
    rh_text expected;
    rh_text fault;
    bool is_unchanged;
    bool is_past_input;
    unsigned long removed_checks;
    uint32_t disabled_passes;
} test_case;

static bool report(const test_case *test, const char *problem, const char *detail)
{
    fprintf(stderr, "%s: %s\n%s\n", test->name.characters, problem, detail);
    return false;
}

static bool judge_fault(const test_case *test, const char *fault)
{
    if (test->fault.length && strstr(fault, test->fault.characters))
        return true;
    return report(test, "unexpected fault", fault);
}

/* Enough of a host for code that is never run. */
static const rh_layout layout = {
    .tags = {[RH_TYPE_BOOL] = 1, [RH_TYPE_FLOAT] = 8, [RH_TYPE_OBJECT] = -1}};
static const rh_host host = {.layout = &layout};
static const rh_function function = {.size = sizeof(function)};
static const rh_request request = {.function = &function};

static uint32_t count_removed(const rh_job *job)
{
    return job->counters[RH_COUNTER_overflow_checks_removed] +
           job->counters[RH_COUNTER_checks_removed] +
           job->counters[RH_COUNTER_bounds_checks_removed] +
           job->counters[RH_COUNTER_bounds_checks_hoisted];
}

static bool run_case(const test_case *test)
{
    assert(test->pass && test->input.length);
    assert(test->is_unchanged || test->expected.length || test->fault.length);
    rh_text traffic = {.arena = test->arena};
    rh_job job = {.host = &host,
                  .request = &request,
                  .artifact = &(rh_artifact){0},
                  .graph = {.arena = test->arena, .phase_arena = test->arena},
                  .disabled_passes = test->disabled_passes,
                  .verifies = true,
                  .traffic = &traffic};
    const char *fault = rh_parse_graph(&job.graph, test->input.characters);
    if (fault)
        return judge_fault(test, fault);
    const char *printed = rh_print_graph(&job.graph);
    if (strcmp(printed, test->input.characters) != 0)
        return report(test, "the input is printed differently", printed);
    fault = rh_verify_graph(&job.graph);
    if (!fault && test->pass->run) {
        test->pass->run(&job);
        fault = rh_verify_graph(&job.graph);
    }
    if (!fault && test->pass->has_refcounts)
        fault = rh_verify_ownership(&job.graph);
    if (fault)
        return judge_fault(test, fault);
    if (test->fault.length)
        return report(test, "accepted, in spite of", test->fault.characters);
    rh_text_append(&traffic, "done\n");
    printed = test->pass == rh_find_phase("emit") ? traffic.characters : rh_print_graph(&job.graph);
    if (strcmp(printed, (test->is_unchanged ? test->input : test->expected).characters) != 0)
        return report(test, "unexpected result", printed);
    if (count_removed(&job) != test->removed_checks)
        return report(test, "wrong count of removed checks", printed);
    return true;
}

/* Returns NULL if the line starts otherwise. */
static const char *after(const char *line, const char *prefix)
{
    return strncmp(line, prefix, strlen(prefix)) ? NULL : line + strlen(prefix);
}

static const rh_phase *find_pass(const char *name)
{
    if (!strcmp(name, no_pass.name))
        return &no_pass;
    return strcmp(name, ownership.name) ? rh_find_phase(name) : &ownership;
}

#define AS_NAME(id, name) name,

static uint32_t bit_of_switch(const char *name)
{
    static const char *const names[] = {RH_OPTIONAL_PASSES(AS_NAME)};
    uint32_t index = 0;
    while (index < RH_COUNT_OF(names) && strcmp(names[index], name) != 0)
        index++;
    assert(index < RH_COUNT_OF(names));
    return 1u << index;
}

static void add_line(test_case *test, const char *line)
{
    assert(test->arena);
    if (after(line, "pass "))
        test->pass = find_pass(after(line, "pass "));
    else if (after(line, "removes "))
        test->removed_checks = strtoul(after(line, "removes "), NULL, 10);
    else if (after(line, "off "))
        test->disabled_passes |= bit_of_switch(after(line, "off "));
    else if (after(line, "reject "))
        rh_text_append(&test->fault, "%s", after(line, "reject "));
    else if (!strcmp(line, "unchanged"))
        test->is_unchanged = true;
    else if (!strcmp(line, "expect"))
        test->is_past_input = true;
    else
        rh_text_append(test->is_past_input ? &test->expected : &test->input, "%s\n", line);
}

static test_case start_case(const char *path, const char *name)
{
    rh_text empty = {.arena = fresh_arena()};
    test_case test = {
        .arena = empty.arena, .name = empty, .input = empty, .expected = empty, .fault = empty};
    rh_text_append(&test.name, "%s: %s", path, name);
    return test;
}

static bool run_file(const char *path)
{
    FILE *file = fopen(path, "r");
    assert(file);
    test_case test = {0};
    bool has_passed = true;
    char line[512];
    while (fgets(line, sizeof(line), file)) {
        line[strcspn(line, "\n")] = '\0';
        if (after(line, "case ")) {
            if (test.arena)
                has_passed &= run_case(&test);
            test = start_case(path, after(line, "case "));
        } else if (line[0] && line[0] != '#') {
            add_line(&test, line);
        }
    }
    fclose(file);
    return run_case(&test) && has_passed;
}

int main(int argc, char **argv)
{
    assert(argc > 1);
    char pattern[4096];
    snprintf(pattern, sizeof(pattern), "%s/*.ir", argv[1]);
    glob_t files;
    if (glob(pattern, 0, NULL, &files)) {
        fprintf(stderr, "nothing matches %s\n", pattern);
        return EXIT_FAILURE;
    }
    bool has_passed = true;
    for (size_t i = 0; i < files.gl_pathc; i++)
        has_passed &= run_file(files.gl_pathv[i]);
    globfree(&files);
    return has_passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
