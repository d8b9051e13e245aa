# make lint                             every linter; `make -k -j2 lint` reports all at once
# make sanitize [SPEC=path]             the specs under AddressSanitizer and UBSan
# make tsan                             the specs tagged #threads under ThreadSanitizer
# make newest [SPEC=path]               the specs on conda-forge's Lua 5.5, libcurl, libuv and hiredis
# make macos, make musl                 compiles the C for that system, with zig
# make fuzz [FUZZ=name] [SECONDS=600]   libFuzzer on each of spec/fuzz/*.c
# make fuzz-quick                       the same, seeded and for a fixed number of runs
# make install-check                    the rock, `make install` and `make run`, as a user has them
# make interop                          the model tools and the gateway against other people's clients
# make bench [BENCH=name]               spec/bench/NAME_bench.lua, beside its peers
# make bench-docs                       all benchmarks, written into docs/performance.md
# make quality [QUALITY=name]           spec/quality/NAME_quality.lua, written into docs/quality.md

.PHONY: lint lint-format lint-c lint-lua lint-types sanitize tsan fuzz fuzz-quick fuzzers \
  newest loaded-from cross-headers macos musl every-object install-check interop bench bench-docs benchmarks quality

C_FILES := $(wildcard src/*/*.[ch] src/*/*/*.[ch] spec/*/*.[ch])
LUALS := $(or $(shell command -v lua-language-server),$(BUILD)/tools/bin/lua-language-server)

lint:
	@.ci/packages build lint
	@$(MAKE) -s lint-format lint-lua lint-types lint-c

lint-format:
	clang-format --dry-run --Werror $(C_FILES)

lint-lua:
	luacheck --quiet --no-color .

lint-types: $(LUALS)
	$(LUALS) --check=. --checklevel=Warning

$(BUILD)/tools/bin/lua-language-server:
	micromamba create --quiet --yes --prefix $(BUILD)/tools --override-channels \
	  --channel conda-forge lua-language-server=3.17.1

lint-c: $(patsubst %.c,$(BUILD)/lint/%.o,$(filter %.c,$(C_FILES)))

$(BUILD)/lint/%.o: %.c .clang-tidy
	@mkdir -p $(@D)
	$(CC) $(COMPILE) -O2 -Werror -MMD -MP -c $< -o $@
	clang-tidy --quiet $< -- $(COMPILE) -include .ci/lua_errors.h -fno-caret-diagnostics

-include $(wildcard $(BUILD)/lint/*/*/*.d $(BUILD)/lint/*/*/*/*.d)

SANITIZE := -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all
# GCC 12's sanitizers misread a library's thread-local block that lies 16 bytes into a page, and
# crash: https://github.com/google/sanitizers/issues/1409
NO_TLS_GUESS := intercept_tls_get_addr=0
preload = LD_PRELOAD=$$($(CC) -print-file-name=$1)

sanitize:
	@$(MAKE) test BUILD=$(BUILD)/asan CFLAGS="$(SANITIZE)" \
	  SPEC_ENV="ASAN_OPTIONS=$(NO_TLS_GUESS) UBSAN_OPTIONS=print_stacktrace=1 $(call preload,libasan.so)"

# ThreadSanitizer cannot lay out its memory under the wide address randomisation of new kernels.
tsan: OPTIONS = halt_on_error=1:die_after_fork=0:$(NO_TLS_GUESS):suppressions=$(CURDIR)/.ci/tsan.supp
tsan:
	@$(MAKE) test BUILD=$(BUILD)/tsan CFLAGS="-O1 -g -fsanitize=thread" SPEC_FLAGS=--tags=threads \
	  SPEC="$$(grep -rl --include='*_spec.lua' '#threads' spec | xargs)" \
	  SPEC_ENV="setarch -R env TSAN_OPTIONS=$(OPTIONS) $(call preload,libtsan.so)"

NEWEST := $(abspath $(BUILD))/newest
CONDA := $(NEWEST)/conda
newest: $(CONDA)/complete
	@PKG_CONFIG_PATH=$(CONDA)/lib/pkgconfig $(MAKE) -s loaded-from specs BUILD=$(NEWEST) \
	  LUA=$(CONDA)/bin/lua LUA_CFLAGS=-I$(CONDA)/include LDFLAGS=-Wl,-rpath,$(CONDA)/lib \
	  SPEC_ENV=SPEC_MEILISEARCH=$(CONDA)/bin/meilisearch

$(CONDA)/complete: .ci/checks.mk .ci/lua-modules .ci/packages
	@.ci/packages build test newest
	rm -rf $(CONDA)
	micromamba create --quiet --yes --prefix $(CONDA) --override-channels --channel conda-forge \
	  lua=5.5 libcurl libuv libhiredis meilisearch
	.ci/lua-modules $(CONDA)
	@touch $@

loaded-from: all
	@$(BUILT_ENV) $(LUA) .ci/loaded_from.lua $(LUA:%/bin/lua=%/lib) libcurl libuv libhiredis

# Only the libraries' own headers are in reach, so that none of glibc's can stand in for a missing one.
# The libraries are not linked, and so an undeclared function must be an error.
CROSS := $(abspath $(BUILD))/cross
ZIG ?= $(CROSS)/zig/bin/zig
LIBRARY_HEADERS := curl expat.h expat_external.h gumbo.h hiredis idn2.h libstemmer.h md4c.h \
  microhttpd.h nettle sqlite3.h tag_enum.h utf8proc.h uv uv.h yaml.h lua5.4-deb-multiarch.h
cross_make = ZIG_GLOBAL_CACHE_DIR=$(CROSS)/cache $(MAKE) -s BUILD=$(CROSS)/$1 AR="$(ZIG) ar" \
  CC="$(ZIG) cc -target $1" flags=-I$(CROSS)/include LUA_CFLAGS="$(LUA_CFLAGS)" libs=-lm CORE_LIBS= \
  CFLAGS="-O0 -g0 -fno-sanitize=undefined -Werror=implicit-function-declaration -Werror=int-conversion"

cross-headers:
	@.ci/packages build
	@rm -rf $(CROSS)/include && mkdir -p $(CROSS)/include
	@for name in $(LIBRARY_HEADERS); do \
	  for path in /usr/include/$$name /usr/include/$$($(CC) -dumpmachine)/$$name; do \
	    [ ! -e $$path ] || ln -s $$path $(CROSS)/include; done; done

macos: $(ZIG) cross-headers
	@$(call cross_make,aarch64-macos) SYSTEM=Darwin modules

musl: $(ZIG) cross-headers
	@$(call cross_make,x86_64-linux-musl) every-object

every-object: $(call objects,* */*)

$(CROSS)/zig/bin/zig:
	micromamba create --quiet --yes --prefix $(CROSS)/zig --override-channels --channel conda-forge \
	  zig=0.15.2

FUZZ ?= $(basename $(notdir $(wildcard spec/fuzz/*.c)))
SECONDS ?= 600

fuzz: LIMIT = -max_total_time=$(SECONDS)
fuzz-quick: LIMIT = -seed=1 -runs=20000
fuzz fuzz-quick:
	@.ci/packages build fuzz
	@$(MAKE) -s fuzzers BUILD=$(BUILD)/fuzz CC=clang CFLAGS="$(SANITIZE) -fsanitize=fuzzer-no-link"
	@for name in $(FUZZ); do .ci/fuzz $(BUILD)/fuzz/fuzzers/$$name $(LIMIT) || exit; done

fuzzers: $(FUZZ:%=$(BUILD)/fuzzers/%)

$(BUILD)/notes.a: $(call objects,notes/*)
	@rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/fuzzers/%: $(BUILD)/obj/spec/fuzz/%.o $(call objects,binding) $(BUILD)/notes.a \
  $(BUILD)/core.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -fsanitize=fuzzer $^ $(call libs,lua5.4) $(NOTES_LIBS) $(CORE_LIBS) -o $@

install-check:
	@.ci/packages build test install
	@$(LUA) "$$(command -v busted)" --run=install

interop: $(BUILD)/node/bin/node
	@.ci/packages build test node
	@$(MAKE) -s all
	@$(BUILT_ENV) NEWER_NODE="$(abspath $<)" spec/interop/run

# MCP's conformance suite needs a newer Node.js than Debian has.
$(BUILD)/node/bin/node:
	micromamba create --quiet --yes --prefix $(BUILD)/node --override-channels \
	  --channel conda-forge "nodejs>=22"

quality:
	@.ci/packages build test quality
	@$(MAKE) -s all
	@$(BUILT_ENV) $(LUA) spec/quality/run.lua $(QUALITY)

bench-docs: BENCH_FLAGS = --publish
bench bench-docs:
	@.ci/packages build test node bench
	@$(MAKE) -s benchmarks
	@$(BUILT_ENV) $(LUA) spec/bench/run.lua $(BENCH_FLAGS) $(BENCH)

benchmarks: all $(NATIVE) spec/bench/node_modules/.package-lock.json \
  $(patsubst spec/%.c,$(BUILD)/%,$(wildcard spec/bench/*.c))

# Not `npm ci`, which wants mdream's builds for every other platform in the lock file too.
spec/bench/node_modules/.package-lock.json: spec/bench/package-lock.json
	cd spec/bench && npm install --no-save --silent --ignore-scripts --no-audit --no-fund

$(BUILD)/bench/%: spec/bench/%.c
	@mkdir -p $(@D)
	$(CC) $(COMPILE) $(CFLAGS) $< -Wl,--as-needed $(CORE_LIBS) -o $@
