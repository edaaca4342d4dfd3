# Builds the .c files of the current folder, with the kit, into reheat-FOLDER.so:
#
#     make -f "$(pkg-config --variable=kitdir reheat)/tier.mk"

KIT := $(dir $(lastword $(MAKEFILE_LIST)))
NAME ?= $(notdir $(CURDIR))
SOURCES ?= $(wildcard *.c)
CFLAGS ?= -O2 -g -Wall -Wextra
REHEAT_CFLAGS ?= $(shell pkg-config --cflags reheat)

BACK_END := $(if $(filter aarch64% arm64%,$(shell $(CC) -dumpmachine)),arm64,x64)
KIT_SOURCES := $(wildcard $(addprefix $(KIT),support/*.c arch/*.c arch/$(BACK_END)/*.c))
# JavaScript rounds a product before it adds to it, so a tier that folds constants must too.
KIT_CFLAGS := -I. -I$(KIT) -D_GNU_SOURCE -ffp-contract=off -fPIC -fvisibility=hidden

# With -z defs, a tier that refers to the engine or the host fails to link.
reheat-$(NAME).so: $(SOURCES) $(wildcard *.h) $(KIT_SOURCES)
	$(CC) $(CFLAGS) $(KIT_CFLAGS) $(REHEAT_CFLAGS) -shared -Wl,-z,defs -o $@ \
	    $(SOURCES) $(KIT_SOURCES) $(LDFLAGS) -lm
