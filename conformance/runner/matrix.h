/* The tier configurations under which each test runs. */
#ifndef RH_CONFORM_MATRIX_H
#define RH_CONFORM_MATRIX_H

#include "reheat/reheat.h"

/* The index of the interpreter's row, with which the others are compared. */
#define RH_REFERENCE_ROW 0

typedef struct rh_matrix_row {
    char *name;
    const char *flags;
    reheat_config *config;
    /* Runs nothing. It shows that the flags work, and keeps the tier modules open, so that the
     * runtime of each test does not have to load them again. */
    JSRuntime *idle_runtime;
} rh_matrix_row;

typedef struct rh_matrix {
    rh_matrix_row *rows;
    size_t count;
} rh_matrix;

/* Takes the arguments of --config, which must outlive the matrix; with none it makes the default
 * matrix. Gives up on a configuration that cannot be used. */
void rh_build_matrix(rh_matrix *matrix, const char *const *arguments, size_t count);
void rh_free_matrix(rh_matrix *matrix);

void rh_list_default_matrix(FILE *stream);

#endif
