/* The tests that a command line selects. */
#ifndef RH_CONFORM_SUITE_H
#define RH_CONFORM_SUITE_H

#include "conformance/runner/settings.h"

/* A test is either part of test262 or a program. */
typedef struct rh_suite_test {
    char *path;          /* starts with the PATH that led to it */
    char *name;          /* its path within the checkout, or for a program the same as `path` */
    char *checkout;      /* NULL for a program */
    char *expected_path; /* a program's x.out, or NULL */
} rh_suite_test;

typedef struct rh_suite {
    rh_suite_test *tests; /* in the order of their paths */
    size_t count;
} rh_suite;

/* Gives up if a path cannot be read or no test is selected. */
void rh_collect_suite(rh_suite *suite, const rh_conform_settings *settings);
void rh_free_suite(rh_suite *suite);

#endif
