/* The tier configurations under which each test runs. */
#ifndef RH_CONFORM_MATRIX_H
#define RH_CONFORM_MATRIX_H

#include "conformance/runner/settings.h"
#include "reheat/reheat.h"

/* The row with which the others are compared: that of --reference, or else the interpreter's. */
#define RH_REFERENCE_ROW 0

typedef struct rh_matrix_row {
    char *name;
    const char *flags;
    bool is_foreign; /* it is the command of --reference, and has none of what follows */
    char *tiers;     /* the flags as REHEAT_TIERS, or NULL */
    char *options;   /* and as REHEAT_OPTIONS, with a space after each setting */
    reheat_config *config;
    /* Runs nothing. It shows that the flags work, and keeps the tier modules open, so that the
     * runtime of each test does not have to load them again. */
    JSRuntime *idle_runtime;
} rh_matrix_row;

typedef struct rh_matrix {
    rh_matrix_row *rows;
    size_t count;
} rh_matrix;

/* The settings must outlive the matrix. Without --config it makes the default matrix. Gives up on
 * a configuration that cannot be used. */
void rh_build_matrix(rh_matrix *matrix, const rh_conform_settings *settings);
void rh_free_matrix(rh_matrix *matrix);

void rh_list_default_matrix(FILE *stream);

#endif
