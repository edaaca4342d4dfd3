/* Opens shared libraries so that a path means what its file holds now.
 *
 * dlopen hands back the old library for a path that is still open, and a library whose file is
 * overwritten crashes. A private copy in memory avoids both. All threads share the open ones. */
#ifndef RH_RUNTIME_LIBRARY_H
#define RH_RUNTIME_LIBRARY_H

#include "reheat/reheat.h"

typedef struct rh_library rh_library;

/* Gives the same library for as long as the file is unchanged. Unless it `may_be_overwritten`, the
 * file itself is mapped where that is possible. Returns NULL with the cause. */
rh_library *rh_open_library(const char *path, bool may_be_overwritten, reheat_error *cause);
void rh_close_library(rh_library *library);

void *rh_find_symbol(const rh_library *library, const char *name);
/* Absolute, and without links. */
const char *rh_library_path(const rh_library *library);

#endif
