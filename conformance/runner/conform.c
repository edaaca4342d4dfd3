/* The entry point of `reheat conform`. */
#include "conformance/runner/conform.h"

#include <stdio.h>

int rh_conform_main(int argc, char **argv)
{
    (void)argc;
    fprintf(stderr, "reheat %s: this build cannot run suites\n", argv[0]);
    return 2;
}
