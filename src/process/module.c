/* `websearch.cli.process`: how the command's process starts and ends. It links to no library but
 * libc, so it loads at once. lua/websearch/types/cli_process.lua describes it. */
#include <curl/curl.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <lauxlib.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

#include "base/thread.h"

/* The Makefile defines this, for the libraries of the system that it builds on. */
#ifndef WS_LARGE_LIBRARIES
#define WS_LARGE_LIBRARIES
#endif

static int fill_closed_streams(lua_State *L) {
  int descriptor = 0;
  do {
    descriptor = open("/dev/null", O_RDWR);
  } while (descriptor >= 0 && descriptor <= STDERR_FILENO);
  if (descriptor < 0) return luaL_fileresult(L, false, "/dev/null");
  return luaL_fileresult(L, close(descriptor) == 0, NULL);
}

/* The loader looks for each symbol of a library in all those that are loaded along with it, some
 * forty for the core. So the largest ones load faster by themselves. */
static void load_large_libraries(void) {
  static const char *const names[] = {WS_LARGE_LIBRARIES NULL};
  for (const char *const *name = names; *name; name++) dlopen(*name, RTLD_LAZY);
}

/* The main thread also calls dlopen and curl_global_init, when it needs them. Each takes a lock and
 * does its work once, so it need not wait for this thread. The main thread reports any failure. */
static void *load_core(void *path) {
  load_large_libraries();
  void *core = dlopen(path, RTLD_LAZY);
  free(path);
  return core;
}

static void *load_core_and_start_curl(void *path) {
  void *core = load_core(path);
  CURLcode (*start_curl)(long) = NULL;
  if (core) *(void **)&start_curl = dlsym(core, "curl_global_init");
  if (start_curl) start_curl(CURL_GLOBAL_DEFAULT);
  return NULL;
}

/* Linux may queue a new thread behind its parent, and move it only milliseconds later. The thread
 * gets all of its cores back at once, so it cannot be stuck on a busy one. */
static void move_to_another_core(pthread_t thread) {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  cpu_set_t others = allowed;
  CPU_CLR(sched_getcpu(), &others);
  pthread_setaffinity_np(thread, sizeof others, &others);
  pthread_setaffinity_np(thread, sizeof allowed, &allowed);
#else
  (void)thread;
#endif
}

static int join(lua_State *L) {
  pthread_join(*(pthread_t *)lua_touserdata(L, 1), NULL);
  return 0;
}

/* After an error that nothing catches, the interpreter closes its state and calls `exit`. So the
 * state holds the thread, and waits for it as it closes. */
static int load_core_in_background(lua_State *L) {
  const char *given = luaL_checkstring(L, 1);
  void *(*load)(void *) = lua_toboolean(L, 2) ? load_core_and_start_curl : load_core;
  (void)signal(SIGINT, SIG_DFL); /* the interpreter would turn Ctrl-C into such an error */
  pthread_t *thread = lua_newuserdatauv(L, sizeof *thread, 0);
  lua_createtable(L, 0, 1);
  lua_pushcfunction(L, join);
  lua_setfield(L, -2, "__gc");

  char *path = strdup(given);
  if (!path || ws_thread_start(thread, load, path) != 0) {
    free(path);
    return 0;
  }
  move_to_another_core(*thread);
  lua_setmetatable(L, -2);
  luaL_ref(L, LUA_REGISTRYINDEX);
  return 0;
}

/* Not `exit`, whose handlers would free OpenSSL while the thread may still be starting it. */
static int exit_now(lua_State *L) {
  int status = (int)luaL_checkinteger(L, 1);
#ifdef __SANITIZE_ADDRESS__
  __lsan_do_leak_check();
#endif
  _exit(status);
}

__attribute__((visibility("default"))) int luaopen_websearch_cli_process(lua_State *L);

int luaopen_websearch_cli_process(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"fill_closed_streams", fill_closed_streams},
      {"load_core_in_background", load_core_in_background},
      {"exit", exit_now},
      {NULL, NULL},
  };
  luaL_newlib(L, functions);
  return 1;
}
