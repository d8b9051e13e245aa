/* System calls that Lua lacks: fork and its kin, and a lock on a file. */
#include <fcntl.h>
#include <lauxlib.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

__attribute__((visibility("default"))) int luaopen_native_process(lua_State *L);

static int process_fork(lua_State *L) {
  fflush(NULL);
  lua_pushinteger(L, fork());
  return 1;
}

static int process_wait(lua_State *L) {
  int status = -1;
  waitpid((pid_t)luaL_checkinteger(L, 1), &status, 0);
  lua_pushinteger(L, status);
  return 1;
}

/* Skips the leak check, since a child leaves what it inherited alone on purpose. */
static int process_leave(lua_State *L) {
  fflush(NULL);
  _exit((int)luaL_checkinteger(L, 1));
}

/* lock(path) locks the file's first byte, as a store does, until the process ends. */
static int process_lock(lua_State *L) {
  int descriptor = open(luaL_checkstring(L, 1), O_RDWR);
  struct flock first_byte = {.l_type = F_WRLCK, .l_len = 1};
  if (descriptor < 0 || fcntl(descriptor, F_SETLK, &first_byte) != 0)
    return luaL_error(L, "cannot lock");
  return 0;
}

int luaopen_native_process(lua_State *L) {
  static const luaL_Reg functions[] = {{"fork", process_fork},
                                       {"wait", process_wait},
                                       {"leave", process_leave},
                                       {"lock", process_lock},
                                       {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
