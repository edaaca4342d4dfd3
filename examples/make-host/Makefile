# A host that keeps its own copy of the engine, and gets the JIT by copying the amalgamation there:
#
#     make -C ../.. amalgamation
#     mkdir -p vendor && cp -r ../../build/amalgamation vendor/reheat
#     make && ./host '6 * 7'

CFLAGS ?= -O2
CPPFLAGS += -Ivendor/reheat
LDLIBS += -lm -lpthread

host: host.o $(patsubst %.c,%.o,$(wildcard vendor/reheat/*.c))
