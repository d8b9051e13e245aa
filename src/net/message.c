#include "net/message.h"

#include <math.h>
#include <time.h>

#include "text/date.h"

void ws_request_add_header(ws_request *request, ws_arena *arena, ws_str line) {
  /* libcurl only reads the list, so its nodes can live in the arena. */
  struct curl_slist *node = ws_arena_alloc(arena, sizeof *node);
  if (!node) return;
  *node = (struct curl_slist){.data = (char *)line.data, .next = request->headers};
  request->headers = node;
}

bool ws_headers_next(ws_str *lines, ws_str *name, ws_str *value) {
  while (lines->len > 0) {
    ws_str line = ws_str_split(lines, '\n');
    *value = line;
    *name = ws_str_split(value, ':');
    *value = ws_str_trim(*value);
    if (name->len < line.len) return true;
  }
  return false;
}

ws_str ws_reply_header(const ws_reply *reply, ws_str name) {
  ws_str lines = reply->headers, found, value;
  while (ws_headers_next(&lines, &found, &value)) {
    if (ws_str_equal_fold(found, name)) return value;
  }
  return WS_STR("");
}

ws_str ws_reply_location(const ws_reply *reply) {
  int status = reply->status;
  bool is_redirect = (status >= 301 && status <= 303) || status == 307 || status == 308;
  return is_redirect ? ws_reply_header(reply, WS_STR("location")) : WS_STR("");
}

double ws_reply_retry_after(const ws_reply *reply) {
  enum { MAX_DIGITS = 12 };
  ws_str text = ws_reply_header(reply, WS_STR("retry-after"));
  ws_str rest = text;
  uint64_t seconds, fraction = 0;
  ws_str_take_digits(&rest, 10, MAX_DIGITS, &seconds);
  size_t decimals = 0;
  if (ws_str_take(&rest, WS_STR(".")))
    decimals = ws_str_take_digits(&rest, 10, MAX_DIGITS, &fraction);
  if (rest.len == 0) return (double)seconds + (double)fraction / pow(10, (double)decimals);

  time_t now = time(NULL);
  ws_date date;
  return ws_date_parse(&date, text, now) && date.seconds > now ? (double)(date.seconds - now) : 0;
}
