/* Writes arbitrary bytes so that a terminal, a shell or XML takes them as plain text. */
#ifndef RH_CONFORM_QUOTING_H
#define RH_CONFORM_QUOTING_H

#include <stdio.h>

/* On one line, with control characters and broken UTF-8 spelled \xNN. */
void rh_write_visible(FILE *stream, const char *bytes, size_t length);

/* As one word that gives back exactly these bytes. */
void rh_write_shell_word(FILE *stream, const char *text);

/* Fit for an attribute or an element. What XML cannot hold is spelled \xNN. */
void rh_write_xml_text(FILE *stream, const char *text);

#endif
