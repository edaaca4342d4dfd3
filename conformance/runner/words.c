/* Splits text at spaces that are neither quoted nor escaped. */
#include "conformance/runner/words.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "conformance/runner/must.h"

char **rh_split_words(const char *text)
{
    size_t length = strlen(text);
    size_t most_words = length / 2 + 1;
    char **words = rh_must_allocate((most_words + 1) * sizeof *words + length + 1, 1);
    char *to = (char *)(words + most_words + 1);
    size_t count = 0;
    for (const char *from = text; *from;) {
        if (isspace((unsigned char)*from)) {
            from++;
            continue;
        }
        words[count++] = to;
        char open_quote = 0;
        for (; *from && (open_quote || !isspace((unsigned char)*from)); from++) {
            if (*from == open_quote)
                open_quote = 0;
            else if (!open_quote && (*from == '\'' || *from == '"'))
                open_quote = *from;
            else if (!open_quote && *from == '\\' && from[1])
                *to++ = *++from;
            else
                *to++ = *from;
        }
        if (open_quote) {
            free((void *)words);
            return NULL;
        }
        *to++ = '\0';
    }
    return words;
}
