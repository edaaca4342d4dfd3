/* Runs the JavaScript that is built into the program. */
#ifndef REHEAT_EMBED_EMBEDDED_H
#define REHEAT_EMBED_EMBEDDED_H

#include "quickjs.h"

typedef struct rh_embedded_file {
    const char *path; /* below host-shim/ */
    const char *start;
    const char *end;
} rh_embedded_file;

/* Made by Embed.cmake. The table ends with a null path. */
extern const rh_embedded_file rh_embedded_files[];
extern const bool rh_embedded_as_bytecode;

/* Runs FOLDER/main.js and returns its exports. The files of a folder are CommonJS modules, which
 * name each other by relative paths. FOLDER/native.js is `native`, which is consumed, and a name
 * such as "qjs:os" is that module of the engine. */
JSValue rh_run_embedded(JSContext *ctx, const char *folder, JSValue native);

/* Evaluates an ES module and returns its namespace, or undefined if it is waiting in an await. */
JSValue rh_import_now(JSContext *ctx, JSValueConst specifier);

#endif
