/* The steps of `reheat conform`: plan the runs, do them, write the reports. */
#include "conformance/runner/conform.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "conformance/runner/host.h"
#include "conformance/runner/report.h"
#include "conformance/runner/schedule.h"

/* Returns NULL if no such report was asked for. */
static FILE *open_report(const char *path)
{
    if (!path)
        return NULL;
    FILE *stream = fopen(path, "we");
    if (!stream)
        rh_give_up("cannot write '%s': %s", path, strerror(errno));
    return stream;
}

static void close_report(FILE *stream, const char *path)
{
    bool failed = ferror(stream);
    if (fclose(stream) != 0 || failed)
        rh_give_up("cannot write '%s': %s", path, strerror(errno));
}

int rh_conform_main(int argc, char **argv)
{
    rh_conform_plan plan = {0};
    const rh_conform_settings *settings = &plan.settings;
    rh_parse_conform_settings(&plan.settings, argc, argv);
    rh_collect_suite(&plan.suite, settings);
    rh_build_matrix(&plan.matrix, settings);
    /* Opened now, so that a bad path does not waste a long run. */
    FILE *json = open_report(settings->json_path);
    FILE *junit = open_report(settings->junit_path);

    rh_prepare_hosts(&plan);
    rh_ledger ledger;
    rh_open_ledger(&ledger, &plan);
    rh_run_suite(&ledger);
    rh_release_hosts(&plan);

    /* The files come first: a reader that stops early, such as head, ends this process. */
    if (json) {
        rh_write_json_report(json, &ledger);
        close_report(json, settings->json_path);
    }
    if (junit) {
        rh_write_junit_report(junit, &ledger);
        close_report(junit, settings->junit_path);
    }
    rh_write_text_report(stdout, &ledger);

    bool succeeded = ledger.problems == 0 && rh_has_anything_passed(&ledger);
    rh_free_ledger(&ledger);
    rh_free_suite(&plan.suite);
    rh_free_matrix(&plan.matrix);
    rh_free_conform_settings(&plan.settings);
    return succeeded ? EXIT_SUCCESS : RH_CONFORM_EXIT_PROBLEMS;
}
