#include "notes/index/packed.h"

#include "notes/base/lookup.h"

/* Seven bits to a byte, the lowest first. The top bit says that more follow. */
void ws_packed_add_number(ws_buffer *out, uint64_t number) {
  for (; number >= 0x80; number >>= 7) ws_buffer_add_char(out, (char)(number | 0x80));
  ws_buffer_add_char(out, (char)number);
}

void ws_packed_add_bytes(ws_buffer *out, ws_str bytes) {
  ws_packed_add_number(out, bytes.len);
  ws_buffer_add(out, bytes);
}

ws_str ws_packed_finish(ws_buffer *out) {
  uint64_t checksum = ws_hash_text(ws_buffer_str(out));
  ws_buffer_add(out, (ws_str){(const char *)&checksum, sizeof checksum});
  return ws_buffer_str(out);
}

ws_str ws_packed_check(ws_db *db, ws_str value) {
  uint64_t checksum;
  if (value.len >= sizeof checksum) {
    value.len -= sizeof checksum;
    memcpy(&checksum, value.data + value.len, sizeof checksum);
    if (checksum == ws_hash_text(value)) return value;
  }
  ws_db_fail(db, SQLITE_CORRUPT);
  return WS_STR("");
}
