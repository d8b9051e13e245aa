/* Input: a URL and two entries, one to a line. No entry both allows a URL and fails to block it,
 * and combined lists pass a URL only when each would. */
#include "text/domains.h"
#include "text_checks.h"

/* A filter that could not be made passes nothing. */
static bool passes(const ws_domains *domains, const ws_url *url) {
  return domains && ws_domains_allow(domains, url);
}

static bool is_under(ws_str host, ws_str domain) {
  while (host.len > domain.len) ws_str_split(&host, '.');
  return ws_str_equal(host, domain);
}

static void check(const ws_url *url, ws_str first, ws_str second) {
  ws_error error = {0};
  ws_texts first_list = {&first, 1}, second_list = {&second, 1}, none = {0};
  ws_domains *allowing = ws_domains_new(NULL, first_list, none, &error);
  if (!allowing) {
    assert(error.kind == WS_ERROR_CONFIG && is_showable(ws_str_of(error.message), ""));
    return;
  }
  ws_domains *blocking = ws_domains_new(NULL, none, first_list, &error);
  ws_domains *other = ws_domains_new(NULL, second_list, none, &error);
  ws_domains *both = ws_domains_new(allowing, second_list, none, &error);

  if (passes(allowing, url)) {
    assert(is_under(url->host, allowing->include.items[0].host));
    assert(!passes(blocking, url));
  }
  assert(passes(both, url) == (passes(allowing, url) && passes(other, url)));

  ws_domains_release(allowing);
  ws_domains_release(blocking);
  ws_domains_release(other);
  ws_domains_release(both);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  ws_str rest = {(const char *)data, size};
  ws_buffer text = {0};
  ws_buffer_add(&text, WS_STR("http://"));
  ws_buffer_add(&text, ws_str_split(&rest, '\n'));
  ws_str first = ws_str_split(&rest, '\n');
  ws_arena arena = {0};
  ws_url url;
  if (ws_url_parse(&url, ws_buffer_str(&text), &arena)) check(&url, first, rest);
  ws_arena_release(&arena);
  ws_buffer_release(&text);
  return 0;
}
