/* Assertions about our own code. Bad input and lack of memory get a status instead. */
#ifndef RH_SUPPORT_ASSERTIONS_H
#define RH_SUPPORT_ASSERTIONS_H

#include <assert.h>

/* Fails the build unless each of two to twelve enumerators is one more than the one before. Put it
 * beside code that tests for a range of them, or does arithmetic on them. */
#define RH_ASSERT_CONSECUTIVE(...)                                                       \
    _Static_assert(                                                                      \
        RH_ARE_CONSECUTIVE(__VA_ARGS__, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1), \
        "code relies on this order: " #__VA_ARGS__)

#define RH_FOLLOWS(one, next) ((int)(next) == -1 || (int)(next) == (int)(one) + 1)
#define RH_ARE_CONSECUTIVE(a, b, c, d, e, f, g, h, i, j, k, l, too_many, ...)        \
    (RH_FOLLOWS(a, b) && RH_FOLLOWS(b, c) && RH_FOLLOWS(c, d) && RH_FOLLOWS(d, e) && \
     RH_FOLLOWS(e, f) && RH_FOLLOWS(f, g) && RH_FOLLOWS(g, h) && RH_FOLLOWS(h, i) && \
     RH_FOLLOWS(i, j) && RH_FOLLOWS(j, k) && RH_FOLLOWS(k, l) && (int)(too_many) == -1)

#endif
