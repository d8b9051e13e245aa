#include "html/references.h"

#include <math.h>

#include "html/gumbo_run.h"
#include "text/utf8.h"

enum { LONGEST_NAME = sizeof "CounterClockwiseContourIntegral" - 1 };

static const struct {
  char name[8];
  char text[4];
} COMMON[] = {
    {"amp;", "&"},   {"quot;", "\""},  {"lt;", "<"},     {"gt;", ">"},    {"nbsp;", "\u00a0"},
    {"apos;", "'"},  {"hellip;", "…"}, {"middot;", "·"}, {"mdash;", "—"}, {"ndash;", "–"},
    {"rsquo;", "’"}, {"lsquo;", "‘"},  {"rdquo;", "”"},  {"ldquo;", "“"}, {"raquo;", "»"},
    {"laquo;", "«"}, {"copy;", "©"},   {"reg;", "®"},    {"trade;", "™"}, {"bull;", "•"},
};

/* HTML reads the numbers of the C1 controls as windows-1252. */
static uint32_t intended_character(uint64_t number) {
  static const uint16_t FROM_0X80[] = {
      0x20AC, 0x0081, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
      0x2039, 0x0152, 0x008D, 0x017D, 0x008F, 0x0090, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
      0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0x009D, 0x017E, 0x0178,
  };
  if (number == 0 || number >= WS_UTF8_INVALID) return WS_UTF8_REPLACEMENT;
  return number >= 0x80 && number < 0xA0 ? FROM_0X80[number - 0x80] : (uint32_t)number;
}

/* These two take text that starts with "&", and return the reference's length, or 0 for none. */

static size_t decode_number(ws_buffer *out, ws_str text) {
  bool is_hex = text.len > 2 && ws_to_lower(text.data[2]) == 'x';
  ws_str rest = ws_str_skip(text, is_hex ? 3 : 2);
  uint64_t number;
  if (!ws_str_take_digits(&rest, is_hex ? 16 : 10, SIZE_MAX, &number)) return 0;
  ws_utf8_add(out, intended_character(number));
  return text.len - rest.len + ws_str_starts_with(rest, WS_STR(";"));
}

static size_t decode_name(ws_html_decoder *decoder, ws_str text) {
  size_t end = 1;
  while (end < text.len && end <= LONGEST_NAME && ws_is_alnum(text.data[end])) end++;
  if (end <= 2) return 0;
  char next = end < text.len ? text.data[end] : '\0';
  if (next == '=' && decoder->in_attribute) return 0;
  if (next == ';') end++;

  char name[sizeof COMMON->name] = {0};
  if (end <= sizeof name) memcpy(name, text.data + 1, end - 1);
  for (size_t i = 0; i < WS_COUNT(COMMON); i++) {
    if (memcmp(name, COMMON[i].name, sizeof name) != 0) continue;
    ws_buffer_add(decoder->out, ws_str_of(COMMON[i].text));
    return end;
  }
  ws_buffer_add(&decoder->names, (ws_str){text.data, end});
  ws_buffer_add_char(&decoder->names, ' ');
  ws_buffer_add(&decoder->places, (ws_str){(const char *)&decoder->out->len, sizeof(size_t)});
  return end;
}

void ws_html_decode(ws_html_decoder *decoder, ws_str text) {
  for (const char *found; text.len && (found = memchr(text.data, '&', text.len));) {
    ws_str before = {text.data, (size_t)(found - text.data)};
    ws_buffer_add(decoder->out, before);
    text = ws_str_skip(text, before.len);
    size_t length = text.len > 1 && text.data[1] == '#' ? decode_number(decoder->out, text)
                                                        : decode_name(decoder, text);
    if (length == 0) ws_buffer_add_char(decoder->out, '&');
    text = ws_str_skip(text, length ? length : 1);
  }
  ws_buffer_add(decoder->out, text);
}

/* The names decoded, still with a space after each, which no name stands for. NULL on failure. */
static const char *ask_gumbo(const ws_html_decoder *decoder, ws_arena *arena) {
  ws_buffer html = {0};
  ws_buffer_add(&html, decoder->in_attribute ? WS_STR("<body a='") : WS_STR("<body>"));
  ws_buffer_add(&html, ws_buffer_str(&decoder->names));
  if (decoder->in_attribute) ws_buffer_add(&html, WS_STR("'>"));
  GumboNode *root;
  ws_html_limits none = {SIZE_MAX, INFINITY};
  bool parsed = !html.failed && !ws_gumbo_run(&root, ws_buffer_str(&html), none, arena);
  ws_buffer_release(&html);
  if (!parsed) return NULL;
  const GumboElement *body = &((GumboNode *)root->v.element.children.data[1])->v.element;
  return decoder->in_attribute ? ((GumboAttribute *)body->attributes.data[0])->value
                               : ((GumboNode *)body->children.data[0])->v.text.text;
}

static bool fill_in_rare_names(ws_html_decoder *decoder) {
  if (decoder->names.failed || decoder->places.failed) return false;
  ws_arena arena = {0};
  ws_str decoded = ws_str_of(ask_gumbo(decoder, &arena));
  ws_str text = ws_arena_copy(&arena, ws_buffer_str(decoder->out));
  bool succeeded = decoded.data && !arena.failed;
  if (succeeded) {
    const size_t *places = (const void *)decoder->places.data;
    size_t done = decoder->out->len = 0;
    for (size_t i = 0; i < decoder->places.len / sizeof *places; done = places[i++]) {
      ws_buffer_add(decoder->out, (ws_str){text.data + done, places[i] - done});
      ws_buffer_add(decoder->out, ws_str_split(&decoded, ' '));
    }
    ws_buffer_add(decoder->out, ws_str_skip(text, done));
  }
  ws_arena_release(&arena);
  return succeeded;
}

void ws_html_decode_finish(ws_html_decoder *decoder) {
  if (!decoder->names.data && !decoder->names.failed) return;
  if (!fill_in_rare_names(decoder)) decoder->out->failed = true;
  ws_buffer_release(&decoder->names);
  ws_buffer_release(&decoder->places);
}
