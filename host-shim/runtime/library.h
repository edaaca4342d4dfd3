/* Opens shared libraries so that a path means what its file holds now.
 *
 * dlopen hands back the old library for a path that is still open, and a library whose file is
 * overwritten crashes. A private copy in memory avoids both. All threads share the open ones. */
#ifndef RH_RUNTIME_LIBRARY_H
#define RH_RUNTIME_LIBRARY_H

#include "reheat/reheat.h"

typedef struct rh_library rh_library;

/* False in a program that is linked statically. */
bool rh_can_open_libraries(void);

/* Gives the same library for as long as the file is unchanged. Installers replace a file with a new
 * one, so if it `is_installed`, the file itself is mapped where that is possible. Returns NULL with
 * the cause. */
rh_library *rh_open_library(const char *path, bool is_installed, reheat_error *cause);
/* Gives the installed library that this path meant last, if it is open. Touches no file. */
rh_library *rh_reuse_library(const char *path);
/* An installed library that `may_stay_open` waits for its next user. */
void rh_close_library(rh_library *library, bool may_stay_open);

void *rh_find_symbol(const rh_library *library, const char *name);
/* Absolute, and without links. */
const char *rh_library_path(const rh_library *library);

#endif
