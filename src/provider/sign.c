#include "provider/sign.h"

#include "provider/fields.h"
#include "provider/program.h"
#include "provider/reply.h"
#include "sandbox/value.h"

/* A server may quote a signature without the rest of its header. Shorter words are only labels. */
enum { SHORTEST_SECRET_WORD = 20 };

static const char *const known_fields[] = {"method",  "url",  "host", "path", "query",
                                           "headers", "body", "tag",  NULL};

/* libcurl's line for an empty header is "Name;". */
static ws_str split_line(const struct curl_slist *line, ws_str *value) {
  size_t len = strcspn(line->data, ":;");
  *value = ws_str_trim(ws_str_skip(ws_str_of(line->data), len + (line->data[len] != '\0')));
  return (ws_str){line->data, len};
}

static void set_headers(lua_State *L, const struct curl_slist *line) {
  lua_newtable(L);
  for (; line; line = line->next) {
    ws_str value;
    ws_reply_push_header_name(L, split_line(line, &value));
    ws_value_push_text(L, value);
    lua_rawset(L, -3);
  }
  ws_program_push(L, WS_PROGRAM_HEADERS_METATABLE);
  lua_setmetatable(L, -2);
  lua_setfield(L, -2, "headers");
}

static void set_address(lua_State *L, const ws_url *url) {
  ws_buffer *out = ws_program_scratch(L);
  ws_buffer_add(out, url->host);
  ws_url_add_port(out, url);
  ws_field_set_text(L, "host", ws_value_check_buffer(L, out));

  ws_buffer_clear(out);
  ws_url_add_target(out, url);
  ws_str target = ws_value_check_buffer(L, out);
  ws_str rest = ws_str_of(strchr(strstr(target.data, "//") + 2, '/'));
  ws_field_set_text(L, "url", target);
  ws_field_set_text(L, "path", ws_str_split(&rest, '?'));
  ws_field_set_text(L, "query", rest);
}

void ws_sign_push_request(lua_State *L, const ws_script_request *request) {
  const ws_program *program = ws_sandbox_owner(L);
  lua_createtable(L, 0, WS_COUNT(known_fields));
  ws_field_set_text(L, "method", ws_str_of(request->http.method));
  set_address(L, &request->http.url);
  set_headers(L, request->http.headers);
  ws_field_set_text(L, "body", request->http.body);
  if (request->tag.len > 0 && !ws_program_push_json(L, request->tag, NULL))
    lua_setfield(L, -2, "tag");
  if (program->attempt->task->diagnostics) ws_fields_watch(L, "the request to sign", known_fields);
}

static void keep_secrets(lua_State *L, ws_str value) {
  ws_program_keep_secret(L, value);
  for (size_t start = 0, end = 0; start < value.len; start = ++end) {
    while (end < value.len && !strchr(" ,=:\"", value.data[end])) end++;
    ws_str word = {value.data + start, end - start};
    if (word.len >= SHORTEST_SECRET_WORD) ws_program_keep_secret(L, word);
  }
}

void ws_sign_add_headers(lua_State *L, ws_request *request) {
  const ws_program *program = ws_sandbox_owner(L);
  const struct curl_slist *others = request->headers;
  request->headers = NULL;
  ws_script_headers_read(request, L);
  for (const struct curl_slist *line = request->headers; line; line = line->next) {
    ws_str value;
    split_line(line, &value);
    keep_secrets(L, value);
  }
  ws_arena *arena = &program->attempt->task->arena;
  for (; others; others = others->next)
    ws_script_header_add(request, arena, ws_str_of(others->data));
  ws_value_check_memory(L, arena->failed);
}
