/* Decides whether two URLs name the same page. */
#include "text/url.h"

#include "text/block.h"
#include "text/percent.h"

/* Tracking parameters. "ref" and "source" are left out, since they sometimes select content. */
static const char tracking_names[] =
    "_ga _gl _hsenc _hsmi dclid fbclid gad_source gbraid gclid igshid mc_cid mc_eid mkt_tok "
    "msclkid srsltid ttclid twclid wbraid yclid";

static bool is_tracking(ws_str parameter) {
  ws_str name = ws_str_split(&parameter, '=');
  return ws_str_is_listed(name, tracking_names) || ws_str_starts_with_fold(name, WS_STR("utm_"));
}

static ws_block is_percent(ws_block block) { return block == '%'; }

/* Decodes all but the delimiters, whose meaning changes when they are encoded. */
static void add_decoded(ws_buffer *out, ws_str text) {
  static const char delimiters[] = "%/\\?#&=+;";
  for (;;) {
    size_t plain = ws_block_find(text, 0, is_percent);
    ws_buffer_add(out, (ws_str){text.data, plain});
    if (plain == text.len) return;
    text = ws_str_skip(text, plain);
    char byte = ws_percent_next(&text);
    if (strchr(delimiters, byte)) {
      ws_percent_add(out, byte);
    } else {
      ws_buffer_add_char(out, byte);
    }
  }
}

void ws_url_add_identity(ws_buffer *out, const ws_url *url) {
  ws_str www = WS_STR("www.");
  ws_buffer_add(out, ws_str_skip(url->host, ws_str_starts_with(url->host, www) ? www.len : 0));
  ws_url_add_port(out, url);

  ws_str path = url->path;
  if (path.len > 0 && path.data[path.len - 1] == '/') path.len--;
  add_decoded(out, path);

  char separator = '?';
  for (ws_str query = url->query; query.len > 0;) {
    ws_str parameter = ws_str_split(&query, '&');
    if (parameter.len == 0 || is_tracking(parameter)) continue;
    ws_buffer_add_char(out, separator);
    add_decoded(out, parameter);
    separator = '&';
  }

  if (!ws_url_has_route(url)) return;
  ws_buffer_add_char(out, '#');
  add_decoded(out, ws_url_fragment(url));
}
