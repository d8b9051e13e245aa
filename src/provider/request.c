#include "provider/request.h"

#include "provider/fields.h"
#include "provider/form.h"
#include "provider/program.h"
#include "sandbox/value.h"
#include "text/percent.h"

enum { MAX_HEADERS = 64, MAX_HEADER_BYTES = 32 * 1024, MAX_BODY_BYTES = 4 * 1024 * 1024 };
enum { MAX_TAG_BYTES = 64 * 1024 };

static const char *const known_fields[] = {"method", "path", "url", "params", "headers", "json",
                                           "form",   "body", "tag", "shared", NULL};
static const char *const methods[] = {"GET", "POST", "PUT", "PATCH", "DELETE"};

/* Pushes a field of the request, and returns whether it is there. False counts as absent. A value
 * of another type raises, or it would be passed over in silence. */
static bool push_field(lua_State *L, int index, const char *name, int type) {
  if (lua_getfield(L, index, name) == type) return true;
  if (lua_toboolean(L, -1))
    luaL_error(L, "a request's %s must be a %s", name, lua_typename(L, type));
  return false;
}

static ws_str push_text(lua_State *L, int index, const char *name) {
  push_field(L, index, name, LUA_TSTRING);
  return ws_value_text(L, -1);
}

/* "https://host/v1" and "/v1/search" overlap, and so does a base typed with the whole path. */
static size_t overlap(ws_str base_path, ws_str path) {
  for (size_t len = base_path.len; len > 0; len--) {
    bool ends_segment = len == path.len || (len < path.len && path.data[len] == '/');
    if (ends_segment && ws_str_starts_with(path, ws_str_skip(base_path, base_path.len - len))) {
      return len;
    }
  }
  return 0;
}

/* Keeps a path's slashes and the punctuation that is harmless in one; all else stays text. */
static void add_path(ws_buffer *out, ws_str path) {
  for (size_t i = 0; i < path.len; i++) {
    bool is_escape = ws_percent_starts(ws_str_skip(path, i));
    ws_percent_add_unless(out, path.data[i], is_escape ? "%" : "-._~/,*:@=+");
  }
}

/* ".." cannot be escaped, so a query put into a path could climb to another endpoint. */
static bool has_dot_segment(ws_str path) {
  static const char *const dots[] = {".", "..", "%2e", "%2e%2e", ".%2e", "%2e."};
  while (path.len > 0) {
    ws_str segment = ws_str_split(&path, '/');
    for (size_t i = 0; i < WS_COUNT(dots); i++) {
      if (ws_str_equal_fold(segment, ws_str_of(dots[i]))) return true;
    }
  }
  return false;
}

static bool has_param(lua_State *L, int params, ws_str name) {
  if (!lua_istable(L, params)) return false;
  ws_value_push_text(L, name);
  bool is_set = lua_rawget(L, params) != LUA_TNIL;
  lua_pop(L, 1);
  return is_set;
}

/* A base URL copied from a browser ends in "?q=something", and most servers would search for that.
 * So the request's own parameters replace those of their name. Returns whether any is left. */
static bool add_base_query(ws_buffer *out, lua_State *L, int params, ws_str query) {
  bool has_query = false;
  while (query.len > 0) {
    ws_str pair = ws_str_split(&query, '&'), value = pair;
    if (has_param(L, params, ws_str_split(&value, '='))) continue;
    ws_buffer_add_char(out, has_query ? '&' : '?');
    ws_buffer_add(out, pair);
    has_query = true;
  }
  return has_query;
}

/* Returns whether the URL has a query so far. */
static bool add_endpoint(ws_buffer *out, lua_State *L, int index, int params, const ws_url *base) {
  ws_str url = push_text(L, index, "url");
  ws_str path = push_text(L, index, "path");
  if (url.len + path.len > WS_URL_MAX_LENGTH) luaL_error(L, "the request's URL is too long");
  if (url.data) {
    if (path.data) luaL_error(L, "a request has a path or a url, not both");
    url = ws_str_split(&url, '#');
    ws_buffer_add(out, url);
    return memchr(url.data, '?', url.len) != NULL;
  }
  if (path.len > 0 && path.data[0] != '/') luaL_error(L, "the request's path must start with /");
  if (has_dot_segment(path)) luaL_error(L, "the request's path cannot have . or .. as a segment");
  ws_str base_path = base->path;
  while (path.len > 0 && base_path.len > 0 && base_path.data[base_path.len - 1] == '/') {
    base_path.len--;
  }
  size_t kept = (size_t)(base_path.data - base->text.data) + base_path.len;
  ws_buffer_add(out, (ws_str){base->text.data, kept - overlap(base_path, path)});
  add_path(out, path);
  return add_base_query(out, L, params, base->query);
}

static void read_url(ws_url *url, lua_State *L, int index, const ws_site *site) {
  ws_program *program = ws_sandbox_owner(L);
  bool has_params = push_field(L, index, "params", LUA_TTABLE);
  int params = lua_gettop(L);
  ws_buffer *out = ws_program_scratch(L);
  bool has_query = add_endpoint(out, L, index, params, &site->base);
  if (has_params) ws_form_add(out, L, params, has_query ? "&" : "?", WS_URL_MAX_LENGTH);
  if (!ws_url_parse(url, ws_value_check_buffer(L, out), &program->attempt->task->arena)) {
    luaL_error(L, "the request's URL is not valid, or longer than %d bytes", WS_URL_MAX_LENGTH);
  }
}

static bool check_origin(const ws_provider *provider, const ws_site *site, const ws_url *url,
                         ws_error *error) {
  for (size_t i = 0; i < provider->origin_count; i++) {
    if (ws_url_same_origin(&provider->origins[i], url)) return true;
  }
  for (size_t i = 0; i < site->withheld_count; i++) {
    if (!ws_url_same_origin(&site->withheld[i].url, url)) continue;
    return ws_error_set(error, WS_ERROR_CONFIG,
                        "base_url is changed but %.*s is still the vendor's, so nothing was sent "
                        "there; set it too",
                        WS_STR_ARGS(site->withheld[i].setting));
  }
  return ws_error_set(error, WS_ERROR_PROVIDER,
                      "its script asked for an origin that is neither base_url's nor a URL "
                      "setting's, so nothing was sent");
}

/* Returns the header that says what the body is, or an empty text. */
static ws_str read_body(ws_request *request, lua_State *L, int index) {
  ws_program *program = ws_sandbox_owner(L);
  ws_str body = push_text(L, index, "body"), type = {0};
  int count = body.data != NULL;
  lua_getfield(L, index, "json");
  if (lua_toboolean(L, -1)) {
    body = ws_program_encode(L, -1);
    type = WS_STR("Content-Type: application/json");
    count++;
  }
  if (push_field(L, index, "form", LUA_TTABLE)) {
    ws_buffer *form = ws_program_scratch(L);
    ws_form_add(form, L, lua_gettop(L), "", MAX_BODY_BYTES);
    body = ws_value_check_buffer(L, form);
    type = WS_STR("Content-Type: application/x-www-form-urlencoded");
    count++;
  }
  if (count > 1) luaL_error(L, "a request has only one of json, form and body");
  if (body.len > MAX_BODY_BYTES) luaL_error(L, "the body is larger than %d bytes", MAX_BODY_BYTES);
  if (count == 1) request->body = ws_arena_copy(&program->attempt->task->arena, body);
  return type;
}

static const char *read_method(lua_State *L, int index, bool has_body) {
  ws_str name = push_text(L, index, "method");
  if (!name.data) return has_body ? "POST" : "GET";
  for (size_t i = 0; i < WS_COUNT(methods); i++) {
    if (ws_str_equal_fold(name, ws_str_of(methods[i]))) return methods[i];
  }
  luaL_error(L, "method must be GET, POST, PUT, PATCH or DELETE");
  return NULL;
}

void ws_script_header_add(ws_request *request, ws_arena *arena, ws_str line) {
  ws_str name = {line.data, strcspn(line.data, ":;")};
  for (const struct curl_slist *other = request->headers; other; other = other->next) {
    if (ws_str_equal_fold(name, (ws_str){other->data, strcspn(other->data, ":;")})) return;
  }
  ws_request_add_header(request, arena, line);
}

static bool is_header_name(ws_str name) {
  for (size_t i = 0; i < name.len; i++) {
    if (!ws_is_alnum(name.data[i]) && !(name.data[i] && strchr("-_.", name.data[i]))) return false;
  }
  /* libcurl frames the body: a wrong length would spill into the connection's next request. Host
   * would reach another site behind the same address. */
  return name.len > 0 && !ws_str_equal_fold(name, WS_STR("content-length")) &&
         !ws_str_equal_fold(name, WS_STR("transfer-encoding")) &&
         !ws_str_equal_fold(name, WS_STR("host"));
}

static bool is_header_value(ws_str value) {
  for (size_t i = 0; i < value.len; i++) {
    if ((unsigned char)value.data[i] < ' ' && value.data[i] != '\t') return false;
  }
  return value.data != NULL;
}

void ws_script_headers_read(ws_request *request, lua_State *L) {
  ws_program *program = ws_sandbox_owner(L);
  ws_arena *arena = &program->attempt->task->arena;
  int count = 0;
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
    ws_str name = ws_value_text(L, -2), value = {0};
    if (lua_isboolean(L, -1) && !lua_toboolean(L, -1)) continue;
    value.data = lua_tolstring(L, -1, &value.len);
    if (++count > MAX_HEADERS || name.len + value.len > MAX_HEADER_BYTES) {
      luaL_error(L, "the request's headers are too many or too long");
    }
    if (!is_header_name(name)) luaL_error(L, "a header's name is not allowed");
    if (!is_header_value(value)) luaL_error(L, "header %s must be one line of text", name.data);

    ws_buffer *line = ws_program_scratch(L);
    ws_buffer_add(line, name);
    /* To libcurl "Name:" means no such header, and "Name;" an empty one. */
    ws_buffer_add(line, value.len ? WS_STR(": ") : WS_STR(";"));
    ws_buffer_add(line, value);
    ws_script_header_add(request, arena, ws_arena_copy(arena, ws_value_check_buffer(L, line)));
  }
}

bool ws_script_request_read(ws_script_request *out, lua_State *L, int index, const ws_site *site,
                            ws_error *error) {
  ws_attempt *attempt = ((ws_program *)ws_sandbox_owner(L))->attempt;
  ws_arena *arena = &attempt->task->arena;
  int top = lua_gettop(L);
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  if (!lua_istable(L, index)) luaL_error(L, "a request must be a table");
  ws_fields_check(L, index, attempt, "request", known_fields);
  if (site->has_params && attempt->job->kind == WS_JOB_SEARCH) {
    ws_program_call_prelude(L, "add_params", index);
    index = lua_gettop(L);
  }

  *out = (ws_script_request){.http.net = &site->net,
                             .is_shared = ws_field_is_true(L, index, "shared")};
  ws_request *request = &out->http;
  read_url(&request->url, L, index, site);
  /* The user's headers come first, so that they win; then the script's, then ours. */
  if (ws_url_same_origin(&site->base, &request->url)) {
    for (size_t i = 0; i < site->headers.count; i++) {
      ws_script_header_add(request, arena, site->headers.items[i]);
    }
  } else if (!check_origin(attempt->provider, site, &request->url, error)) {
    return false;
  }
  if (push_field(L, index, "headers", LUA_TTABLE)) ws_script_headers_read(request, L);
  ws_str type = read_body(request, L, index);
  if (type.len > 0) ws_script_header_add(request, arena, type);
  request->method = read_method(L, index, request->body.data != NULL);

  if (lua_getfield(L, index, "tag") != LUA_TNIL) {
    ws_str tag = ws_program_encode(L, -1);
    if (tag.len > MAX_TAG_BYTES) luaL_error(L, "the tag is larger than %d bytes", MAX_TAG_BYTES);
    out->tag = ws_arena_copy(arena, tag);
  }
  lua_settop(L, top);
  return !arena->failed || ws_error_no_memory(error);
}
