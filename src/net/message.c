#include "net/message.h"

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
  ws_str text = ws_reply_header(reply, WS_STR("retry-after"));
  time_t now = time(NULL);
  double seconds = 0, scale = 0;
  for (size_t i = 0; i < text.len; i++) {
    char c = text.data[i];
    if (c == '.' && scale == 0) {
      scale = 1;
    } else if (ws_is_digit(c) && i < 12) {
      seconds = seconds * 10 + (c - '0');
      scale *= 10;
    } else {
      ws_date date;
      return ws_date_parse(&date, text, now) && date.seconds > now ? (double)(date.seconds - now)
                                                                   : 0;
    }
  }
  return scale > 0 ? seconds / scale : seconds;
}
