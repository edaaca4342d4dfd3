/* Says where in a script the JIT worked, guessed wrong or refused. A list has a fixed capacity, and
 * makes room by dropping its smallest count. */
#ifndef RH_RUNTIME_FINDINGS_H
#define RH_RUNTIME_FINDINGS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum {
    RH_MAX_FINDINGS = 200,
};

typedef struct rh_place_in_script {
    const char *function;
    const char *file;
    int line;
    int column;
} rh_place_in_script;

typedef struct rh_finding {
    uint64_t key; /* the same for the same place, tier and reason */
    uint64_t count;
    /* The tier and the reason must outlive the list. A hot function has no reason. */
    const char *tier;
    const char *reason;
    rh_place_in_script place;
} rh_finding;

typedef struct rh_findings {
    rh_finding *items;
    unsigned count;
    uint64_t dropped; /* the sum of the counts that there was no room for */
} rh_findings;

rh_finding *rh_find_finding(const rh_findings *list, uint64_t key);
/* Whether a new finding with this count would push out none that is larger. */
bool rh_deserves_room(const rh_findings *list, uint64_t count);
/* Copies the texts of its place. */
void rh_add_finding(rh_findings *list, const rh_finding *finding);
void rh_free_findings(rh_findings *list);

/* Both write the largest counts first. */
void rh_write_findings_json(const rh_findings *list, FILE *stream);
void rh_write_findings_table(const rh_findings *list, const char *title, FILE *stream);

#endif
