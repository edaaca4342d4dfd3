/* The JIT works between any two steps of a script, which may be a failed C call and the reading of
 * errno. So whatever makes system calls there says RH_KEEP_ERRNO, which restores errno at the end
 * of the enclosing block. */
#ifndef RH_RUNTIME_KEEP_ERRNO_H
#define RH_RUNTIME_KEEP_ERRNO_H

#include <errno.h>

static inline void rh_restore_errno(const int *saved)
{
    errno = *saved;
}

#define RH_KEEP_ERRNO \
    __attribute__((cleanup(rh_restore_errno), unused)) const int kept_errno = errno

#endif
