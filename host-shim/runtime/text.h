/* Writes text that comes from a script or a tier, so that it stays text. */
#ifndef RH_RUNTIME_TEXT_H
#define RH_RUNTIME_TEXT_H

#include <stdint.h>
#include <stdio.h>

/* Returns the length of the well-formed UTF-8 character that starts here, or 0. */
size_t rh_read_utf8(const char *bytes, size_t available, uint32_t *character);

/* With its quotes. What is not UTF-8 becomes U+FFFD. */
void rh_write_json_string(const char *text, FILE *stream);

/* Writes exactly one line, with a question mark for each control character. */
__attribute__((format(printf, 2, 3))) void rh_write_line(FILE *stream, const char *format, ...);

#endif
