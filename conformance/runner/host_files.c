/* Writes each test as a file that any host can run by itself.
 *
 * qjs takes a file for a module whenever it parses as one, which would make sloppy code strict. So
 * a classic script gets an HTML-like comment, which no module may have. */
#include "conformance/runner/host_files.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "conformance/runner/program.h"
#include "conformance/runner/test262.h"
#include "host-shim/runtime/text.h"

#define CLASSIC_SCRIPT "\n<!-- This is a classic script.\n"
/* An exit status would not do: some hosts give 1 for a rejection that a test leaves unhandled. */
#define FINISHED "Test262:Finished"

static const char realm_script[] =
    "globalThis.print ?\?= console.log;\n"
    "globalThis.$262 = {\n"
    "  global: globalThis,\n"
    "  gc: globalThis.gc,\n"
    "  detachArrayBuffer(buffer) { if (!buffer.detached) buffer.transfer(0); },\n"
    "  evalScript: (source) => (0, eval)(source),\n"
    "  finish: print.bind(undefined, '" FINISHED "'),\n"
    "};\n";

static char *folder_of_test(const rh_conform_plan *plan, size_t test)
{
    return rh_must_format("%s/%zu", plan->scratch_folder, test);
}

static FILE *create(const char *path)
{
    FILE *file = fopen(path, "we");
    if (!file)
        rh_give_up("cannot write '%s': %s", path, strerror(errno));
    return file;
}

static void finish(FILE *file, const char *path)
{
    bool failed = ferror(file);
    if (fclose(file) != 0 || failed)
        rh_give_up("cannot write '%s': %s", path, strerror(errno));
}

/* Lets a copy in `folder` import what the original at `real_path` can. */
static void link_neighbours(const char *real_path, const char *folder)
{
    const char *name = strrchr(real_path, '/') + 1;
    char *home = rh_must_format("%.*s", (int)(name - real_path), real_path);
    DIR *listing = opendir(home);
    for (struct dirent *entry; listing && (entry = readdir(listing));) {
        if (strcmp(entry->d_name, name) == 0)
            continue;
        char *target = rh_must_format("%s%s", home, entry->d_name);
        char *link = rh_must_format("%s/%s", folder, entry->d_name);
        if (symlink(target, link) != 0 && errno != EEXIST)
            rh_give_up("cannot write '%s': %s", link, strerror(errno));
        free(target);
        free(link);
    }
    if (listing)
        closedir(listing);
    free(home);
}

static void copy_harness_file(FILE *to, const char *checkout, const char *name)
{
    char *path = rh_must_format("%s/harness/%s", checkout, name);
    if (access(path, R_OK) == 0) {
        rh_blob text = rh_must_read(path);
        fwrite(text.bytes, 1, text.length, to);
        free(text.bytes);
    } else {
        fputs("throw new ReferenceError('a harness file is missing');", to);
    }
    fputs("\n;\n", to);
    free(path);
}

static void write_harness(FILE *to, const char *checkout, const rh_test_metadata *metadata)
{
    fputs(realm_script, to);
    copy_harness_file(to, checkout, "assert.js");
    copy_harness_file(to, checkout, "sta.js");
    if (metadata->is_async)
        copy_harness_file(to, checkout, "doneprintHandle.js");
    for (size_t i = 0; i < metadata->include_count; i++)
        copy_harness_file(to, checkout, metadata->includes[i]);
}

/* As in the runner's own warm mode, only the first round decides whether the test passes. */
static void write_rounds(FILE *to, const rh_blob *text, unsigned rounds)
{
    fprintf(to,
            "(function (body, finish, say) {\n"
            "  body.call(globalThis);\n"
            "  finish();\n"
            "  for (var round = 2; round <= %u; round++) {\n"
            "    try { body.call(globalThis); }\n"
            "    catch (error) { say('[round ' + round + ' threw]', error?.message); }\n"
            "  }\n"
            "})(function () {\n",
            rounds);
    fwrite(text->bytes, 1, text->length, to);
    fputs("\n}, $262.finish, print);\n", to);
}

/* The test stays where it is, since modules import their fixtures and themselves. */
static char *write_module_driver(const char *folder, const char *real_path, const char *checkout,
                                 const rh_test_metadata *metadata)
{
    rh_blob harness;
    FILE *stream = rh_must_open_blob(&harness);
    write_harness(stream, checkout, metadata);
    rh_must_close_blob(stream);
    char *path = rh_must_format("%s/harness.mjs", folder);
    FILE *file = create(path);
    fputs("(0, eval)(", file);
    rh_write_json_string(harness.bytes, file);
    fputs(");\n", file);
    finish(file, path);
    free(harness.bytes);
    free(path);

    path = rh_must_format("%s/test.mjs", folder);
    file = create(path);
    fputs("import './harness.mjs';\nimport ", file);
    rh_write_json_string(real_path, file);
    fputs(";\n$262.finish();\n", file);
    finish(file, path);
    return path;
}

static void write_test262_script(FILE *to, const rh_conform_plan *plan, const rh_run_order *order,
                                 const rh_blob *text, const rh_test_metadata *metadata)
{
    fputs(CLASSIC_SCRIPT, to);
    if (order->variant == RH_VARIANT_STRICT)
        fputs("\"use strict\";\n", to);
    write_harness(to, plan->suite.tests[order->test].checkout, metadata);
    if (plan->settings.rounds > 1 && rh_can_repeat_test(text, metadata)) {
        write_rounds(to, text, plan->settings.rounds);
        return;
    }
    fwrite(text->bytes, 1, text->length, to);
    if (!metadata->negative_phase)
        fputs("\n;$262.finish();\n", to);
}

static char *write_script(const rh_conform_plan *plan, const rh_run_order *order,
                          const char *folder, const char *real_path, const rh_blob *text,
                          const rh_test_metadata *metadata)
{
    if (rh_blob_has(text, "./"))
        link_neighbours(real_path, folder);
    char *path = rh_must_format("%s%s", folder, strrchr(real_path, '/'));
    FILE *file = create(path);
    if (plan->suite.tests[order->test].checkout && !metadata->is_raw) {
        write_test262_script(file, plan, order, text, metadata);
    } else {
        fwrite(text->bytes, 1, text->length, file);
        fputs(CLASSIC_SCRIPT, file);
    }
    finish(file, path);
    return path;
}

char *rh_write_host_file(const rh_conform_plan *plan, const rh_run_order *order)
{
    const rh_suite_test *test = &plan->suite.tests[order->test];
    char *real_path = realpath(test->path, NULL);
    char *folder = folder_of_test(plan, order->test);
    if (!real_path || (mkdir(folder, 0700) != 0 && errno != EEXIST))
        rh_give_up("cannot copy '%s' to '%s': %s", test->path, folder, strerror(errno));
    rh_blob text = rh_must_read(real_path);
    rh_test_metadata metadata = {0};
    if (test->checkout)
        rh_parse_test_metadata(&metadata, &text);

    char *path;
    if (metadata.is_module && !metadata.is_raw)
        path = write_module_driver(folder, real_path, test->checkout, &metadata);
    else if (metadata.is_module ||
             (!test->checkout && (rh_blob_has(&text, "../") || rh_is_module(test->path, &text))))
        path = rh_must_format("%s", real_path);
    else
        path = write_script(plan, order, folder, real_path, &text, &metadata);

    rh_free_test_metadata(&metadata);
    free(text.bytes);
    free(folder);
    free(real_path);
    return path;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status;
    (void)type;
    (void)place;
    remove(path);
    return 0;
}

void rh_remove_host_files(const rh_conform_plan *plan, size_t test)
{
    char *folder = folder_of_test(plan, test);
    /* FTW_PHYS keeps the walk out of the user's folders, to which there are links. */
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    free(folder);
}

const char *rh_find_need_beyond_hosts(const rh_blob *text, const rh_test_metadata *metadata)
{
    static const char *const needs[] = {"$262.agent", "$262.createRealm", "$262.IsHTMLDDA"};
    for (size_t i = 0; i < sizeof needs / sizeof *needs; i++) {
        if (rh_blob_has(text, needs[i]))
            return needs[i];
    }
    return metadata->cannot_block ? "a thread that cannot block" : NULL;
}

/* Fails the run with the first line that the host said, leaving out the JIT's traces. */
static void fail_with_error(rh_run_result *result, const char *fallback)
{
    const char *line = result->errors.bytes;
    while (*line == '\n' ||
           (strncmp(line, "[reheat]", strlen("[reheat]")) == 0 && strchr(line, '\n')))
        line = strchr(line, '\n') + 1;
    if (!*line)
        line = fallback;
    rh_fail_run(&result->reply, "%.*s", (int)strcspn(line, "\n"), line);
}

void rh_read_host_outcome(const rh_conform_plan *plan, const rh_test_metadata *metadata,
                          rh_run_result *result)
{
    if (!rh_run_finished(result))
        return;
    bool has_failed = result->reply.outcome == RH_RUN_FAILED;
    result->reply.outcome = RH_RUN_PASSED;
    result->reply.message[0] = '\0';
    const char *async_failure = strstr(result->output.bytes, "Test262:AsyncTestFailure:");
    if (metadata->negative_phase) {
        const char *type = metadata->negative_type;
        if (!has_failed || !type || !rh_blob_has(&result->errors, type))
            fail_with_error(result, "the expected error was not thrown");
    } else if (metadata->is_raw ? has_failed : !rh_blob_has(&result->output, FINISHED)) {
        fail_with_error(result, "the test did not run to its end");
    } else if (metadata->is_async && async_failure && plan->settings.rounds == 1) {
        rh_fail_run(&result->reply, "%.*s", (int)strcspn(async_failure, "\n"), async_failure);
    } else if (metadata->is_async && !rh_blob_has(&result->output, "Test262:AsyncTestComplete")) {
        fail_with_error(result, "$DONE was never called");
    }
}
