/* The few system calls that Lua lacks. A failure gives nil and the system's message. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/folders.h"
#include "binding/functions.h"
#include "sandbox/value.h"

enum { MAX_POLLED = 64, READ_BYTES = 64 * 1024 };

#define FOLDER_TYPE "websearch.core.folder"

static int check_descriptor(lua_State *L, int index) { return (int)luaL_checkinteger(L, index); }

static int now(lua_State *L) {
  lua_pushnumber(L, ws_clock_now());
  return 1;
}

static int set_clock(lua_State *L) {
  ws_clock_set_time = luaL_checknumber(L, 1);
  return 0;
}

/* Each step must know whether the process has forked, and getpid is a system call. Only a child's
 * one thread ever writes this. */
static lua_Integer ancestors;

static void count_ancestor(void) { ancestors++; }
static void watch_for_forks(void) { pthread_atfork(NULL, NULL, count_ancestor); }

static int fork_count(lua_State *L) {
  lua_pushinteger(L, ancestors);
  return 1;
}

/* (seconds, watches) sets each watch's `is_ready`. A signal ends the wait. */
static int poll_watches(lua_State *L) {
  double milliseconds = fmin(fmax(luaL_checknumber(L, 1) * 1e3, 0), INT_MAX);
  lua_settop(L, 2);
  int count = lua_istable(L, 2) ? (int)lua_rawlen(L, 2) : 0;
  luaL_argcheck(L, count <= MAX_POLLED, 2, "too many descriptors");
  luaL_checkstack(L, count + 2, NULL);
  struct pollfd polled[MAX_POLLED];
  for (int i = 0; i < count; i++) {
    lua_rawgeti(L, 2, i + 1);
    lua_getfield(L, -1, "descriptor");
    lua_getfield(L, -2, "is_output");
    polled[i] =
        (struct pollfd){check_descriptor(L, -2), lua_toboolean(L, -1) ? POLLOUT : POLLIN, 0};
    lua_pop(L, 2);
  }
  /* poll counts in whole milliseconds, and rounding up would slow a fast pace. */
  struct timespec fraction = {.tv_nsec = (long)(fmod(milliseconds, 1) * 1e6)};
  if (poll(polled, (nfds_t)count, (int)milliseconds) == 0 && fraction.tv_nsec) {
    nanosleep(&fraction, NULL);
  }
  for (int i = 0; i < count; i++) {
    lua_pushboolean(L, polled[i].revents != 0);
    lua_setfield(L, i + 3, "is_ready");
  }
  return 0;
}

/* One read: "" at the end of the input, and false when a non-blocking one has nothing yet. */
static int read_some(lua_State *L) {
  int descriptor = check_descriptor(L, 1);
  luaL_Buffer buffer;
  ssize_t count = read(descriptor, luaL_buffinitsize(L, &buffer, READ_BYTES), READ_BYTES);
  if (count >= 0) {
    luaL_pushresultsize(&buffer, (size_t)count);
  } else if (errno == EAGAIN || errno == EINTR) {
    lua_pushboolean(L, false);
  } else {
    return luaL_fileresult(L, false, NULL);
  }
  return 1;
}

static int file_descriptor(lua_State *L) {
  const luaL_Stream *stream = luaL_checkudata(L, 1, LUA_FILEHANDLE);
  luaL_argcheck(L, stream->closef, 1, "closed file");
  lua_pushinteger(L, fileno(stream->f));
  return 1;
}

/* Its columns and rows, or nil unless it is a terminal. */
static int terminal_width(lua_State *L) {
  struct winsize size;
  if (ioctl(check_descriptor(L, 1), TIOCGWINSZ, &size) != 0) return ws_return_nil(L);
  lua_pushinteger(L, size.ws_col ? size.ws_col : 80);
  lua_pushinteger(L, size.ws_row ? size.ws_row : 24);
  return 2;
}

static int close_folder(lua_State *L) {
  DIR **folder = lua_touserdata(L, 1);
  if (*folder) closedir(*folder);
  *folder = NULL;
  return 0;
}

static int list_folder(lua_State *L) {
  const char *path = luaL_checkstring(L, 1);
  lua_settop(L, 1);
  DIR **folder = ws_push_object(L, FOLDER_TYPE, sizeof(DIR *));
  lua_toclose(L, -1);
  if (!(*folder = opendir(path))) return luaL_fileresult(L, false, path);
  lua_newtable(L);
  for (const struct dirent *entry; (entry = readdir(*folder));) {
    if (entry->d_name[0] == '.') continue;
    lua_pushstring(L, entry->d_name);
    ws_value_append(L);
  }
  return 1;
}

/* (path, text, is_private) makes the folders above it too, and never replaces a file. */
static int create_file(lua_State *L) {
  const char *path = luaL_checkstring(L, 1);
  ws_str text = ws_value_check_text(L, 2);
  char copy[PATH_MAX] = "";
  snprintf(copy, sizeof copy, "%s", path);
  ws_folders_make_above(copy);
  int descriptor =
      open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, lua_toboolean(L, 3) ? 0600 : 0666);
  if (descriptor < 0) return luaL_fileresult(L, false, path);
  ssize_t count = 0;
  while (text.len > 0 && (count = write(descriptor, text.data, text.len)) > 0) {
    text = ws_str_skip(text, (size_t)count);
  }
  int cause = errno;
  close(descriptor);
  if (text.len > 0) unlink(path);
  errno = cause;
  return luaL_fileresult(L, text.len == 0, path);
}

void ws_bind_system(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"now", now},
      {"set_clock", set_clock},
      {"fork_count", fork_count},
      {"poll", poll_watches},
      {"read", read_some},
      {"write", ws_lua_write},
      {"descriptor", file_descriptor},
      {"terminal_width", terminal_width},
      {"catch_signals", ws_lua_catch_signals},
      {"release_signals", ws_lua_release_signals},
      {"raise_sigpipe", ws_lua_raise_sigpipe},
      {"list_folder", list_folder},
      {"create_file", create_file},
      {"run", ws_lua_run},
      {NULL, NULL},
  };
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, watch_for_forks);

  ws_define_type(L, FOLDER_TYPE, NULL, close_folder);
  luaL_newlib(L, functions);
  lua_setfield(L, -2, "system");
}
