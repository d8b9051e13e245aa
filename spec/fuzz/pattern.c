/* The sandbox's matcher beside the stock one. An input is a pattern, a line end and a subject. */
#include <lauxlib.h>
#include <lualib.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "sandbox/globals.h"
#include "sandbox/sandbox.h"

static const char program[] =
    "local pattern, subject = ...\n"
    "local lines = {}\n"
    "local function note(...)\n"
    "  for _, value in ipairs { ... } do lines[#lines + 1] = tostring(value) end\n"
    "  lines[#lines + 1] = select('#', ...)\n"
    "end\n"
    "note(pcall(string.find, subject, pattern))\n"
    "note(pcall(string.match, subject, pattern, -3))\n"
    "note(pcall(string.gsub, subject, pattern, '<%1>'))\n"
    "note(pcall(string.gsub, subject, '(.)(.)', pattern))\n"
    "note(pcall(function() for a, b in subject:gmatch(pattern) do note(a, b) end end))\n"
    "return table.concat(lines, '|')";

typedef struct {
  ws_str pattern, subject;
  ws_buffer transcript;
} trial;

static int run_trial(lua_State *L) {
  trial *input = lua_touserdata(L, 1);
  if (luaL_loadstring(L, program) != LUA_OK) return lua_error(L);
  lua_pushlstring(L, input->pattern.data, input->pattern.len);
  lua_pushlstring(L, input->subject.data, input->subject.len);
  lua_call(L, 2, 1);
  ws_str transcript;
  transcript.data = lua_tolstring(L, -1, &transcript.len);
  ws_buffer_add(&input->transcript, transcript);
  return 0;
}

static void run_on_stock(trial *input) {
  lua_State *L = luaL_newstate();
  luaL_openlibs(L);
  lua_pushcfunction(L, run_trial);
  lua_pushlightuserdata(L, input);
  lua_call(L, 1, 0);
  lua_close(L);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  trial ours = {.subject = {(const char *)data, size}};
  ours.pattern = ws_str_split(&ours.subject, '\n');
  trial stock = ours;

  ws_sandbox *sandbox =
      ws_sandbox_new((ws_sandbox_limits){.memory = 16 << 20}, ws_globals_open, NULL);
  ws_sandbox_status status = ws_sandbox_run(sandbox, run_trial, &ours, 0.02, INFINITY);
  ws_sandbox_free(sandbox);
  if (status == WS_SANDBOX_RAISED) abort();

  /* What the sandbox had to stop, stock Lua might never finish. */
  if (status == WS_SANDBOX_OK) {
    run_on_stock(&stock);
    if (!ws_str_equal(ws_buffer_str(&ours.transcript), ws_buffer_str(&stock.transcript))) abort();
  }
  ws_buffer_release(&ours.transcript);
  ws_buffer_release(&stock.transcript);
  return 0;
}
