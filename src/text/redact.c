#include "text/redact.h"

#include "text/readings.h"

enum {
  LONG_START = 12,  /* characters of a secret that count without the rest */
  SHORT_SECRET = 4, /* bytes, up to which a secret must stand as a word */
  SPARE_STEPS = 1 << 20,
};

/* The places where the next character of a secret may start: bit N stands for `first` + N. There
 * are several when a secret holds "%", "\" or "&", which may be escaped or not. */
typedef struct {
  size_t first;
  uint64_t bits;
} places;

static places match_character(ws_str text, places starts, uint32_t wanted) {
  places ends = {starts.first, 0};
  for (uint64_t bits = starts.bits; bits; bits &= bits - 1) {
    size_t offset = (size_t)__builtin_ctzll(bits);
    ws_reading readings[WS_MOST_READINGS];
    size_t count = ws_readings_of(ws_str_skip(text, starts.first + offset), readings);
    for (size_t i = 0; i < count; i++) {
      uint32_t found = readings[i].character;
      bool matches = found == WS_ANY_SIGN ? !ws_reading_is_alnum(wanted)
                                          : ws_reading_fold(found) == ws_reading_fold(wanted);
      size_t end = offset + readings[i].size;
      if (matches && end < 64) ends.bits |= (uint64_t)1 << end;
    }
  }
  int shift = ends.bits ? __builtin_ctzll(ends.bits) : 0;
  return (places){ends.first + (size_t)shift, ends.bits >> shift};
}

/* How many bytes at the front of `text` match `secret` or a long start of it; else 0. */
static size_t match_secret(ws_str text, ws_str secret, bool inside_word, size_t *steps) {
  bool is_short = secret.len <= SHORT_SECRET;
  if (secret.len == 0 || (is_short && inside_word && ws_is_alnum(secret.data[0]))) return 0;

  places reached = {0, 1};
  size_t matched = 0;
  ws_str rest = secret;
  while (rest.len > 0) {
    ++*steps;
    places next = match_character(text, reached, ws_utf8_next(&rest));
    if (!next.bits && matched < LONG_START) return 0;
    if (!next.bits) break;
    reached = next;
    matched++;
  }
  size_t size = reached.first + 63 - (size_t)__builtin_clzll(reached.bits);
  bool word_goes_on =
      size < text.len && ws_is_alnum(text.data[size]) && ws_is_alnum(secret.data[secret.len - 1]);
  return is_short && word_goes_on ? 0 : size;
}

/* Most places start no secret, and plain ASCII shows that without decoding. */
static bool may_start(ws_reading front, ws_str secret) {
  if (secret.len == 0 || front.size > 1 || (secret.data[0] & 0x80)) return true;
  return ws_reading_fold(front.character) == ws_reading_fold((uint32_t)secret.data[0]);
}

void ws_redact(ws_buffer *out, ws_str text, const ws_str *secrets, size_t count, size_t limit) {
  size_t start = out->len;
  size_t hidden_end = 0;
  size_t escape_end = 0; /* a word may start here, though a letter or digit stands before it */
  /* A secret may start inside another, so hidden text is searched too. That is quadratic for a
   * secret that repeats itself; past this many steps the rest of the text is left out. */
  size_t spare_steps = SPARE_STEPS + text.len;

  for (size_t at = 0; at < text.len && out->len - start < limit && !out->failed;) {
    ws_str rest = ws_str_skip(text, at);
    ws_reading readings[WS_MOST_READINGS];
    ws_reading deepest = readings[ws_readings_of(rest, readings) - 1];
    bool inside_word = at > 0 && at != escape_end && ws_is_alnum(text.data[at - 1]);
    if (deepest.size > 1 && !ws_reading_is_alnum(deepest.character)) escape_end = at + deepest.size;

    bool was_hidden = at < hidden_end;
    size_t steps = 0;
    for (size_t i = 0; i < count; i++) {
      if (!may_start(deepest, secrets[i])) continue;
      size_t size = match_secret(rest, secrets[i], inside_word, &steps);
      if (at + size > hidden_end) hidden_end = at + size;
    }
    if (was_hidden) {
      if (steps > spare_steps) return;
      spare_steps -= steps;
    } else {
      ws_buffer_add(out,
                    at < hidden_end ? WS_STR(WS_REDACTED) : (ws_str){rest.data, readings[0].size});
    }
    at += readings[0].size;
  }
}
