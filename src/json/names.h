/* The set of member names that a cut keeps. */
#ifndef WS_JSON_NAMES_H
#define WS_JSON_NAMES_H

#include <limits.h>
#include <stdint.h>

#include "json/decode.h"

struct ws_json_names {
  uint32_t lengths[UCHAR_MAX + 1]; /* of the names that start with each byte; they rule out most */
  size_t mask;
  ws_str slots[]; /* a hash table, with NULL data in an empty slot */
};

static inline uint32_t ws_json_length_bit(ws_str name) { return UINT32_C(1) << name.len % 32; }

bool ws_json_names_look_up(const ws_json_names *names, ws_str name);

static inline bool ws_json_names_has(const ws_json_names *names, ws_str name) {
  unsigned char first = name.len ? (unsigned char)name.data[0] : 0;
  return (names->lengths[first] & ws_json_length_bit(name)) && ws_json_names_look_up(names, name);
}

#endif
