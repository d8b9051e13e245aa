/* system.run(argv, seconds): a command's output, for api_key_command. No shell reads the words. */
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

#include "base/clock.h"
#include "binding/functions.h"
#include "net/spawn.h"
#include "sandbox/value.h"

enum { MAX_WORDS = 64, MAX_OUTPUT = 16 * 1024, CHECK_EVERY_MS = 5 };

typedef struct {
  pid_t id;
  int pipe;
  char output[MAX_OUTPUT];
  size_t len;
} child;

/* Returns an errno value. */
static int spawn(child *self, const char *const *words) {
  int ends[2], status = uv_pipe(ends, 0, 0);
  if (status != 0) return -status;
  ws_spawn_options options = {.input = WS_SPAWN_NO_INPUT, .output = ends[1]};
  int cause = ws_spawn(&self->id, words, options);
  close(ends[1]);
  if (cause) close(ends[0]);
  self->pipe = ends[0];
  return cause;
}

/* Returns NULL, or what went wrong. It watches the process rather than the end of the pipe, which
 * an agent that the command started may hold open. */
static const char *collect(child *self, double deadline) {
  struct pollfd polled = {.fd = self->pipe, .events = POLLIN};
  bool has_ended = false;
  int status = 0;
  while (ws_clock_now() < deadline && self->len < MAX_OUTPUT) {
    if (poll(&polled, 1, has_ended ? 0 : CHECK_EVERY_MS) > 0) {
      ssize_t count = read(self->pipe, self->output + self->len, MAX_OUTPUT - self->len);
      if (count > 0) self->len += (size_t)count;
      if (count == 0) polled.fd = -1;
    } else if (has_ended) {
      return status == 0 ? NULL : "it failed";
    }
    /* A host that reaps children itself leaves no status to read. */
    if (!has_ended) has_ended = waitpid(self->id, &status, WNOHANG) != 0;
  }
  if (!has_ended) {
    kill(self->id, SIGKILL);
    waitpid(self->id, NULL, 0);
  }
  return self->len < MAX_OUTPUT ? "it ran out of time" : "it printed too much";
}

int ws_lua_run(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  double deadline = ws_clock_now() + luaL_checknumber(L, 2);
  lua_Unsigned count = lua_rawlen(L, 1);
  luaL_argcheck(L, count > 0 && count < MAX_WORDS, 1, "too few or too many words");
  const char *words[MAX_WORDS] = {0};
  for (lua_Unsigned i = 0; i < count; i++) {
    luaL_argcheck(L, lua_rawgeti(L, 1, (lua_Integer)i + 1) == LUA_TSTRING, 1, "not all strings");
    words[i] = lua_tostring(L, -1);
    lua_pop(L, 1);
  }

  child self = {0};
  int cause = spawn(&self, words);
  const char *problem = cause ? strerror(cause) : collect(&self, deadline);
  if (!cause) close(self.pipe);
  if (problem) return ws_return_problem(L, problem);
  lua_pushlstring(L, self.output, self.len);
  return 1;
}
