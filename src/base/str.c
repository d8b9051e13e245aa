#include "base/str.h"

bool ws_str_starts_with_fold(ws_str str, ws_str prefix) {
  if (str.len < prefix.len) return false;
  for (size_t i = 0; i < prefix.len; i++) {
    char a = str.data[i], b = prefix.data[i];
    if (a != b && ws_to_lower(a) != ws_to_lower(b)) return false;
  }
  return true;
}

bool ws_str_take(ws_str *rest, ws_str prefix) {
  if (!ws_str_starts_with_fold(*rest, prefix)) return false;
  *rest = ws_str_skip(*rest, prefix.len);
  return true;
}

bool ws_str_is_listed(ws_str value, const char *words) {
  if (!value.len) return false;
  for (const char *word = words;; word++) {
    size_t same = 0;
    while (same < value.len && word[same] && word[same] != ' ' &&
           ws_to_lower(word[same]) == ws_to_lower(value.data[same]))
      same++;
    if (same == value.len && (!word[same] || word[same] == ' ')) return true;
    word = strchr(word + same, ' ');
    if (!word) return false;
  }
}

ws_str ws_str_trim(ws_str str) {
  while (str.len > 0 && ws_is_space(str.data[0])) str = ws_str_skip(str, 1);
  while (str.len > 0 && ws_is_space(str.data[str.len - 1])) str.len--;
  return str;
}

const char *ws_str_find_last(ws_str str, char byte) {
  while (str.len > 0 && str.data[str.len - 1] != byte) str.len--;
  return str.len ? str.data + str.len - 1 : NULL;
}

ws_str ws_str_split(ws_str *rest, char separator) {
  const char *found = rest->len ? memchr(rest->data, separator, rest->len) : NULL;
  ws_str head = {rest->data, found ? (size_t)(found - rest->data) : rest->len};
  *rest = ws_str_skip(*rest, found ? head.len + 1 : head.len);
  return head;
}
