/* Makes and frees as many runtimes as its argument says. */
#include <stdlib.h>

#include "quickjs.h"

int main(int argc, char **argv)
{
    for (long count = argc > 1 ? strtol(argv[1], NULL, 10) : 0; count > 0; count--)
        JS_FreeRuntime(JS_NewRuntime());
    return 0;
}
