/* Splits a flag's value into words, with a shell's quotes and nothing else of a shell. */
#ifndef RH_CONFORM_WORDS_H
#define RH_CONFORM_WORDS_H

/* Returns the words and then NULL, in one block from malloc. Returns NULL if a quote is open. */
char **rh_split_words(const char *text);

#endif
