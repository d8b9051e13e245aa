#include "provider/program.h"

#include "sandbox/value.h"
#include "json/encode.h"

enum { MAX_JSON_BYTES = 4 * 1024 * 1024, MAX_SECRETS = 1024 };

/* Their addresses are keys in the registry. */
static const char value_keys[WS_PROGRAM_VALUE_COUNT] = {0};

void ws_program_push(lua_State *L, ws_program_value value) {
  lua_rawgetp(L, LUA_REGISTRYINDEX, &value_keys[value]);
}

void ws_program_keep(lua_State *L, ws_program_value value) {
  lua_rawsetp(L, LUA_REGISTRYINDEX, &value_keys[value]);
}

void ws_program_call_prelude(lua_State *L, const char *name, int index) {
  ws_program_push(L, WS_PROGRAM_PRELUDE);
  lua_getfield(L, -1, name);
  lua_pushvalue(L, index);
  lua_call(L, 1, 1);
}

ws_buffer *ws_program_scratch(lua_State *L) {
  ws_program *program = ws_sandbox_owner(L);
  ws_buffer_clear(&program->scratch);
  return &program->scratch;
}

/* A document with too many values to list would not fit into the sandbox either. */
static const char *check_size(lua_State *L, const char *problem) {
  if (problem == ws_json_too_large) ws_sandbox_charge(L, ws_sandbox_memory_cap(L) + 1);
  return problem;
}

const char *ws_program_push_json(lua_State *L, ws_str text, const ws_json_names *keep) {
  ws_program *program = ws_sandbox_owner(L);
  const char *problem = check_size(L, ws_json_prepare(&program->json, text, keep));
  if (problem) return problem;
  ws_sandbox_begin_core_work(L, program->json.decoded_size);
  problem = ws_json_push(L, &program->json);
  ws_sandbox_end_core_work(L);
  return problem;
}

const ws_json_node *ws_program_parse_reply(lua_State *L, const ws_json_names *keep) {
  ws_program *program = ws_sandbox_owner(L);
  if (!program->reply || program->json_problem) return NULL;
  ws_json_tree *tree = &program->json.tree;
  program->json_problem = check_size(L, ws_json_parse(tree, program->reply->body, keep));
  return tree->root;
}

ws_str ws_program_encode(lua_State *L, int index) {
  ws_program *program = ws_sandbox_owner(L);
  ws_buffer_clear(&program->scratch);
  const char *problem = ws_json_encode(&program->scratch, L, index, MAX_JSON_BYTES);
  if (problem) luaL_error(L, "cannot write JSON: %s", problem);
  ws_sandbox_spend(L, program->scratch.len);
  return ws_value_check_buffer(L, &program->scratch);
}

void ws_program_keep_secret(lua_State *L, ws_str secret) {
  ws_attempt *attempt = ((ws_program *)ws_sandbox_owner(L))->attempt;
  if (!attempt || secret.len == 0 || ws_texts_contain(attempt->secrets, secret)) return;
  if (attempt->secrets.count == MAX_SECRETS) luaL_error(L, "too many secrets for one search");
  ws_arena *arena = &attempt->task->arena;
  ws_texts_add(&attempt->secrets, arena, ws_arena_copy(arena, secret));
}
