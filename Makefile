# make                     builds into build/, laid out like an installed prefix
# make run Q="lua"         builds and searches
# make test [SPEC=path]    builds and runs the specs
# make install PREFIX=DIR  also takes DESTDIR
# Each takes LUA=lua5.5, and LUA_CFLAGS=-IDIR where pkg-config does not know that Lua.
# The checks and benchmarks for maintainers are in .ci/checks.mk.

# The query is text: make must not expand it.
override Q := $(value Q)
export Q
MAKEFLAGS += --no-print-directory

LUA ?= lua5.4
LUA_VERSION := $(shell $(LUA) -E -e 'print(_VERSION:sub(5))' 2> /dev/null)
SYSTEM := $(shell uname)
BUILD ?= build
PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
DATADIR ?= $(PREFIX)/share
LUADIR ?= $(DATADIR)/lua/$(LUA_VERSION)
LIBDIR ?= $(PREFIX)/lib/lua/$(LUA_VERSION)

flags = $(shell pkg-config --silence-errors --cflags $1)
libs = $(shell pkg-config --silence-errors --libs $1)
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard $(1:%=src/%/*.c)))

CORE_PACKAGES := libcurl libidn2 libuv gumbo libutf8proc md4c expat nettle
CFLAGS ?= -O2 -g
LUA_CFLAGS ?= $(call flags,lua$(LUA_VERSION))
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
COMPILE := -std=c11 -D_GNU_SOURCE -Isrc $(LUA_CFLAGS) $(call flags,$(CORE_PACKAGES)) \
  -fPIC -fvisibility=hidden $(WARNINGS)
ifeq ($(SYSTEM),Darwin)
LINK := -shared -Wl,-undefined,dynamic_lookup -Wl,-dead_strip_dylibs
else
COMPILE += -fno-plt
LINK := -shared -Wl,--as-needed
endif
# With those flags, a module loads only the libraries that it calls.
CORE_LIBS := $(call libs,$(CORE_PACKAGES)) -lstemmer -lm
NOTES_LIBS := $(call libs,sqlite3 yaml-0.1)
REDIS_LIBS := $(call libs,hiredis)
# The gateway waits on libmicrohttpd's epoll descriptor.
SERVE_LIBS := $(if $(filter Linux,$(SYSTEM)),$(call libs,libmicrohttpd))

MODULE_DIR := $(BUILD)/lib/lua/$(LUA_VERSION)
SCRIPT_DIR := $(BUILD)/share/lua/$(LUA_VERSION)
MODULES := websearch/core.so websearch/cli/core.so websearch/cli/process.so \
  $(if $(NOTES_LIBS),websearch/notes/core.so) \
  $(if $(REDIS_LIBS),websearch/redis.so) $(if $(SERVE_LIBS),websearch/serve/core.so)
NATIVE := $(patsubst spec/%.c,$(MODULE_DIR)/%.so,$(wildcard spec/native/*.c))
COMMAND := $(BUILD)/bin/websearch
BUILT_ENV := WEBSEARCH_BUILD="$(abspath $(BUILD))" \
  LUA_PATH_$(subst .,_,$(LUA_VERSION))="$(abspath $(SCRIPT_DIR))/?.lua;$(abspath $(SCRIPT_DIR))/?/init.lua;;" \
  LUA_CPATH_$(subst .,_,$(LUA_VERSION))="$(abspath $(MODULE_DIR))/?.so;;"

.PHONY: all modules libraries stage run test specs install install-modules clean
.SECONDARY:
.DELETE_ON_ERROR:

all: modules stage

modules: $(addprefix $(MODULE_DIR)/,$(MODULES))

libraries:
	@pkg-config --print-errors --exists $(CORE_PACKAGES) || \
	  { echo "Building needs these packages: $$(.ci/packages --list build)" >&2; exit 1; }

# Objects that were built for another Lua would crash this one.
$(BUILD)/lua-version: libraries
	@mkdir -p $(@D) && echo $(LUA_VERSION) | cmp -s - $@ || echo $(LUA_VERSION) > $@

compile = mkdir -p $(@D) && $(CC) $(COMPILE) $1 $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/obj/%.o: %.c $(BUILD)/lua-version
	$(call compile)

# The core's largest libraries, as C strings. The sort puts libcurl last, since it needs the others.
large_libraries = $(shell ldd $(MODULE_DIR)/websearch/core.so 2> /dev/null | \
  awk '$$1 ~ /^lib(curl|gnutls|ssl)[.-]/ { print "\"" $$1 "\"," }' | sort -r)

$(BUILD)/obj/src/process/module.o: src/process/module.c $(MODULE_DIR)/websearch/core.so
	$(call compile,-DWS_LARGE_LIBRARIES='$(large_libraries)')

$(BUILD)/core.a: $(call objects,base text json html rank reader reader/* result net limits \
  engine sandbox provider)
	@rm -f $@ && $(AR) qcs $@ $^

link = mkdir -p $(@D) && $(CC) $(CFLAGS) $(LINK) $(LDFLAGS) \
  $(BUILD)/obj/src/base/stay_loaded.o $^ $1 $(CORE_LIBS) -o $@

$(MODULE_DIR)/websearch/core.so: $(call objects,binding) $(BUILD)/core.a
	$(call link)

$(MODULE_DIR)/websearch/cli/core.so: $(call objects,terminal) $(BUILD)/core.a
	$(call link)

$(MODULE_DIR)/websearch/cli/process.so: $(call objects,process) $(BUILD)/core.a
	$(call link)

$(MODULE_DIR)/websearch/notes/core.so: $(call objects,notes/*) $(BUILD)/core.a
	$(call link,$(NOTES_LIBS))

$(MODULE_DIR)/websearch/redis.so: $(call objects,redis) $(BUILD)/core.a
	$(call link,$(REDIS_LIBS))

$(MODULE_DIR)/websearch/serve/core.so: $(call objects,serve) $(BUILD)/core.a
	$(call link,$(SERVE_LIBS))

$(MODULE_DIR)/native/%.so: $(BUILD)/obj/spec/native/%.o $(BUILD)/core.a
	$(call link)

# The command starts sooner with its interpreter named outright.
stage:
	@rm -rf $(SCRIPT_DIR) && mkdir -p $(SCRIPT_DIR)/websearch $(BUILD)/bin
	@ln -s "$(CURDIR)"/lua/websearch/* "$(CURDIR)/providers" $(SCRIPT_DIR)/websearch
	@sed "1s|.*|#!$$(command -v $(LUA))|" lua/bin/websearch > $(COMMAND) && chmod 755 $(COMMAND)

# A second make does the building, because it must look for libraries after they are installed.
run:
	@[ -n "$$Q" ] || { echo 'Give a query: make run Q="lua coroutines"' >&2; exit 2; }
	@.ci/packages build
	@$(MAKE) -s all >&2
	@$(COMMAND) search --notes-if-unset docs -- "$$Q"

test:
	@.ci/packages build test
	@$(MAKE) -s specs

specs: all $(NATIVE)
	@find $(or $(SPEC),spec) -name '*_spec.lua' | sort | \
	  $(BUILT_ENV) spec/run env $(SPEC_ENV) $(LUA) "$$(command -v busted)" $(SPEC_FLAGS)

# Takes a mode, a file and its place.
install_file = (umask 022 && mkdir -p "$$(dirname "$(DESTDIR)$3")") && install -m $1 $2 "$(DESTDIR)$3"

install-modules: all
	$(call install_file,755,$(COMMAND),$(BINDIR)/websearch)
	for file in $(MODULES); do \
	  $(call install_file,755,$(MODULE_DIR)/$$file,$(LIBDIR)/$$file) || exit; done
	for file in $$(cd $(SCRIPT_DIR) && find -L websearch ! -type d); do \
	  $(call install_file,644,$(SCRIPT_DIR)/$$file,$(LUADIR)/$$file) || exit; done

install_output = $(COMMAND) $1 > $(BUILD)/output && \
  $(call install_file,644,$(BUILD)/output,$(DATADIR)/$2)

install: install-modules
	$(call install_output,manual,man/man1/websearch.1)
	$(call install_output,completions bash,bash-completion/completions/websearch)
	$(call install_output,completions zsh,zsh/site-functions/_websearch)
	$(call install_output,completions fish,fish/vendor_completions.d/websearch.fish)

clean:
	rm -rf $(BUILD)

include .ci/checks.mk
-include $(wildcard $(BUILD)/obj/*/*/*.d $(BUILD)/obj/*/*/*/*.d)
