# Builds the tier from an installed Reheat, which pkg-config finds:
#
#     PKG_CONFIG_PATH=PREFIX/lib/pkgconfig make
#     PREFIX/bin/reheat --tiers=./reheat-numeric.so --stats demo.js

CFLAGS ?= -O2 -Wall -Wextra
REHEAT_CFLAGS ?= $(shell pkg-config --cflags reheat)
SOURCES = tier.c frames.c instructions.c x64.c arm64.c

reheat-numeric.so: $(SOURCES) compiler.h assembler.h
	$(CC) $(CFLAGS) $(REHEAT_CFLAGS) -shared -fPIC -fvisibility=hidden -o $@ $(SOURCES)

# Puts it where --tiers=numeric finds it.
install: reheat-numeric.so
	install -m 644 $< "$$(pkg-config --variable=tierdir reheat)"

clean:
	rm -f reheat-numeric.so

.PHONY: install clean
