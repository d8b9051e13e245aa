#include "provider/reply_json.h"

#include "provider/program.h"

bool ws_reply_json_push(lua_State *L) {
  ws_program *program = ws_sandbox_owner(L);
  ws_reply_json *self = &program->reply_json;
  if (program->json_problem) return false;
  const ws_json_names *reads = program->reads;
  bool expects_hits = reads && reads == self->reads;
  program->json_problem =
      ws_program_parse_json(L, program->reply->body, expects_hits ? &self->names : reads);
  if (program->json_problem) return false;
  self->has_hits = expects_hits || !reads || reads->keeps_all;
  program->json_problem = ws_program_push_parsed(L, expects_hits ? reads : NULL);
  return !program->json_problem;
}

static bool are_same(const ws_json_names *a, const ws_json_names *b) {
  if (a->list.count != b->list.count || a->keeps_all != b->keeps_all) return false;
  for (size_t i = 0; i < a->list.count; i++) {
    if (!ws_str_equal(a->list.items[i], b->list.items[i])) return false;
  }
  return true;
}

static void remember(ws_reply_json *self, const ws_json_names *reads, const ws_json_names *names) {
  ws_arena_release(&self->arena);
  *self = (ws_reply_json){.names.keeps_all = names->keeps_all};
  for (size_t i = 0; i < names->list.count && !names->keeps_all; i++) {
    ws_json_names_add(&self->names, &self->arena,
                      ws_arena_copy(&self->arena, names->list.items[i]));
  }
  if (!self->arena.failed) self->reads = reads;
}

const ws_json_node *ws_reply_json_for_hits(lua_State *L, const ws_json_names *names) {
  ws_program *program = ws_sandbox_owner(L);
  ws_reply_json *self = &program->reply_json;
  if (!program->reply || program->json_problem) return NULL;
  if (names && (program->reads != self->reads || !are_same(names, &self->names))) {
    remember(self, program->reads, names);
  }
  if (!self->has_hits)
    program->json_problem = ws_program_parse_json(L, program->reply->body, names);
  return program->json.tree.root;
}
