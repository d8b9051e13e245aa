#include "notes/parse/anchor.h"

#include <utf8proc.h>

#include "notes/base/array.h"
#include "rank/fold.h"
#include "text/utf8.h"

enum { LONGEST_HEADING = 512, MOST_REMEMBERED = 30000 };

void ws_anchors_add(ws_anchors *anchors, ws_buffer *out, ws_str heading) {
  size_t start = out->len;
  for (heading = ws_utf8_clip(heading, LONGEST_HEADING); heading.len;) {
    uint32_t c = ws_utf8_next(&heading);
    if (c == ' ') c = '-';
    if (c == '-' || c == '_' || ws_writing_of(c) != WS_WRITING_NONE) {
      ws_utf8_add(out, (uint32_t)utf8proc_tolower((utf8proc_int32_t)c));
    }
  }
  ws_lookup_key key = {.hash = ws_hash_text(ws_str_skip(ws_buffer_str(out), start))};
  int position = ws_lookup_get(&anchors->seen, key), none = 0;
  if (position >= 0) {
    ws_buffer_format(out, "-%d", ++WS_ARRAY_ITEMS(anchors->repeats, int)[position]);
    return;
  }
  if (anchors->seen.count == MOST_REMEMBERED) return;
  WS_ARRAY_ADD(anchors->repeats, none);
  if (!anchors->repeats.failed) {
    ws_lookup_add(&anchors->seen, key, WS_ARRAY_COUNT(anchors->repeats, int) - 1);
  }
  out->failed |= anchors->repeats.failed || anchors->seen.failed;
}

void ws_anchors_release(ws_anchors *anchors) {
  ws_lookup_release(&anchors->seen);
  ws_buffer_release(&anchors->repeats);
}
