#include "notes/parse/link.h"

#include "notes/base/record.h"

void ws_note_link_add(ws_buffer *records, ws_note_link link) {
  link.target = ws_str_trim(link.target);
  if (!link.target.len) return;
  ws_record_add_text(records, link.target);
  ws_record_add_text(records, link.relation);
  ws_record_add_number(records, link.origin);
  ws_record_add_number(records, (uint64_t)link.confidence);
  ws_record_add_number(records, link.relative);
  ws_record_end(records);
}

ws_note_link ws_note_link_next(ws_str *records) {
  ws_str record = ws_record_next(records);
  ws_note_link link;
  link.target = ws_record_text(&record);
  link.relation = ws_record_text(&record);
  link.origin = (ws_origin)(ws_record_number(&record) % (WS_ORIGIN_RELATIONS + 1));
  link.confidence = (int)(ws_record_number(&record) % (WS_CERTAIN + 1));
  link.relative = ws_record_number(&record);
  return link;
}

ws_str ws_wikilink_target(ws_str inside) {
  ws_str target = ws_str_split(&inside, '|');
  /* In a table the bar is written "\|". */
  if (target.len && target.data[target.len - 1] == '\\') target.len--;
  return ws_str_trim(ws_str_split(&target, '#'));
}
