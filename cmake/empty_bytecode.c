/* Lets qjs-stock link without the generated REPL and standalone bytecode, which Debian's source
 * package leaves out. */
#include <stdint.h>

const uint8_t qjsc_repl[1] = {0};
const uint32_t qjsc_repl_size = 0;
const uint8_t qjsc_standalone[1] = {0};
const uint32_t qjsc_standalone_size = 0;
