/* The baseline tier names its header by its path in Reheat's tree. This leads a copy of the tier,
 * in any folder, to its own header, which tier.mk puts on the include path. */
#include <baseline.h>
