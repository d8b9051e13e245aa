#include "redis/address.h"

#include <sys/un.h>

#include "text/percent.h"
#include "text/url.h"

enum { DEFAULT_PORT = 6379 };

/* Sets `part` to the text, percent-decoded, unless that is empty. False when it holds a NUL. */
static bool read_part(ws_redis_address *address, const char **part, ws_str text) {
  char *decoded = text.len > 0 ? ws_arena_calloc(&address->arena, text.len + 1, 1) : NULL;
  if (!decoded) return true;
  *part = decoded;
  while (text.len > 0) {
    if ((*decoded++ = ws_percent_next(&text)) == '\0') return false;
  }
  return true;
}

/* As for redis-cli, a lone word is the password. */
static bool read_credentials(ws_redis_address *address, ws_str credentials) {
  ws_str user =
      ws_str_contains(credentials, WS_STR(":")) ? ws_str_split(&credentials, ':') : WS_STR("");
  return read_part(address, &address->user, user) &&
         read_part(address, &address->password, credentials);
}

static bool read_host(ws_redis_address *address, ws_str authority) {
  ws_arena *arena = &address->arena;
  ws_url url;
  ws_str text = ws_arena_format(arena, "http://%.*s", WS_STR_ARGS(authority));
  if (!ws_url_parse(&url, text, arena)) return false;
  const char *colon = strrchr(text.data + strlen("http:"), ':');
  int port = colon && colon[1] && !strchr(colon, ']') ? url.port : DEFAULT_PORT;
  address->name = ws_arena_format(arena, "%s port %d", url.host.data, port).data;
  address->url =
      ws_arena_format(arena, "http%s://%s:%d", address->is_tls ? "s" : "", url.host.data, port)
          .data;
  return true;
}

static bool read_socket(ws_redis_address *address, ws_str path) {
  address->url = "http://localhost";
  ws_str whole = ws_arena_format(&address->arena, "/%.*s", WS_STR_ARGS(path));
  if (path.len == 0 || !read_part(address, &address->socket, whole)) return false;
  address->name = address->socket;
  return true;
}

static bool read_parameter(ws_redis_address *address, ws_str parameter) {
  ws_str name = ws_str_split(&parameter, '=');
  const char **part = NULL;
  if (ws_str_equal_fold(name, WS_STR("db"))) part = &address->database;
  if (address->is_tls) {
    if (ws_str_equal_fold(name, WS_STR("ca_file"))) part = &address->ca_file;
    if (ws_str_equal_fold(name, WS_STR("cert_file"))) part = &address->cert_file;
    if (ws_str_equal_fold(name, WS_STR("key_file"))) part = &address->key_file;
  }
  return part && !*part && parameter.len > 0 && read_part(address, part, parameter);
}

static bool read_url(ws_redis_address *address, ws_str text) {
  bool is_unix = ws_str_take(&text, WS_STR("unix://"));
  address->is_tls = !is_unix && ws_str_take(&text, WS_STR("rediss://"));
  if (!is_unix && !address->is_tls && !ws_str_take(&text, WS_STR("redis://"))) return false;
  if (ws_str_contains(text, WS_STR("#"))) return false;

  ws_str path = ws_str_split(&text, '?');
  ws_str authority = ws_str_split(&path, '/');
  if (ws_str_contains(authority, WS_STR("@")) &&
      !read_credentials(address, ws_str_split(&authority, '@'))) {
    return false;
  }
  /* Another '@' may be the end of a password, which must not be shown as part of the name. */
  if (ws_str_contains(authority, WS_STR("@")) || ws_str_contains(path, WS_STR("@"))) return false;
  if (!is_unix && path.len > 0 && path.data[path.len - 1] == '/') path.len--;
  bool is_valid =
      is_unix ? authority.len == 0 && read_socket(address, path)
              : read_host(address, authority) && read_part(address, &address->database, path);
  while (is_valid && text.len > 0) is_valid = read_parameter(address, ws_str_split(&text, '&'));
  const char *database = address->database ? address->database : "";
  return is_valid && !database[strspn(database, "0123456789")];
}

bool ws_redis_address_parse(ws_redis_address *address, const char *text, ws_error *error) {
  *address = (ws_redis_address){0};
  bool is_valid = read_url(address, ws_str_trim(ws_str_of(text)));
  if (address->arena.failed) return ws_error_no_memory(error);
  if (!is_valid) {
    return ws_error_set(error, WS_ERROR_CONFIG,
                        "redis: expected redis://[user:password@]host[:port][/database], "
                        "rediss:// for TLS (which also takes ?ca_file=, cert_file= and key_file=), "
                        "or unix://[user:password@]/path[?db=database], "
                        "with any of @ / ? # in the password percent-encoded");
  }
  size_t longest = sizeof((struct sockaddr_un){0}.sun_path) - 1;
  return ws_str_of(address->socket).len <= longest ||
         ws_error_set(error, WS_ERROR_CONFIG, "redis: a socket's path may have at most %zu bytes",
                      longest);
}
