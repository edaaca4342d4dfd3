/* Refuses a command line that cannot be carried out. */
#include "host-shim/program/options.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void rh_fail_setup(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("reheat: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(RH_EXIT_SETUP_FAILED);
}
