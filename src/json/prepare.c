/* Checks JSON and rewrites it in the one dialect that every lua-cjson reads alike. What is cut out
 * is not checked beyond its quotes and brackets. */
#include "json/decode.h"

#include "text/block.h"
#include "text/utf8.h"
#include "json/aside.h"
#include "json/depth.h"
#include "json/names.h"
#include "json/skip.h"

/* Bytes of Lua memory. A table's parts double, and old and new exist together while they do. */
enum {
  FIXED_COST = 32 * 1024,
  TABLE_COST = 64,
  MEMBER_COST = 80,
  ELEMENT_COST = 48,
  STRING_COST = 56
};

enum { LONG_STRING = 20 };

typedef struct {
  ws_str text;
  size_t at;
  ws_buffer *out, *asides;
  ws_buffer *rewritten; /* has all its room from the start, so what is in it never moves */
  const ws_json_names *keep;
  size_t cost;
  int depth;
  bool may_repeat_names;
  const char *problem;
} json_reader;

static const char ends_early[] = "the text ends too early";
static const char no_value[] = "a value is missing or misspelt";

static bool fail(json_reader *reader, const char *problem) {
  reader->problem = reader->at < reader->text.len ? problem : ends_early;
  return false;
}

static char peek(const json_reader *reader) { return reader->text.data[reader->at]; }

static bool take(json_reader *reader, char c) {
  if (peek(reader) != c) return false;
  reader->at++;
  return true;
}

static bool take_word(json_reader *reader, ws_str word) {
  if (!ws_str_starts_with(ws_str_skip(reader->text, reader->at), word)) return false;
  reader->at += word.len;
  return true;
}

static ws_str since(const json_reader *reader, size_t start) {
  return (ws_str){reader->text.data + start, reader->at - start};
}

static ws_block is_not_space(ws_block block) {
  return (block != ' ') & (block != '\n') & (block != '\r') & (block != '\t');
}

static void skip_some_space(json_reader *reader) {
  /* One space after a colon is too common to pay for a search. */
  if (take(reader, ' ') && peek(reader) > ' ') return;
  reader->at = ws_block_find(reader->text, reader->at, is_not_space);
}

static inline void skip_space(json_reader *reader) {
  if (peek(reader) <= ' ') skip_some_space(reader);
}

/* Strings. */

static ws_block stops_string(ws_block block) {
  return (block == '"') | (block == '\\') | (block == 0);
}

static bool take_code_unit(json_reader *reader, uint32_t *unit) {
  *unit = 0;
  for (int i = 0; i < 4; i++, reader->at++) {
    int digit = ws_hex_value(peek(reader));
    if (digit < 0) return false;
    *unit = *unit << 4 | (uint32_t)digit;
  }
  return true;
}

/* Reads what follows a backslash. A lone surrogate is given as it is. */
static bool take_escape(json_reader *reader, uint32_t *character) {
  static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
  if (!take(reader, 'u')) {
    const char *letter = memchr(letters, peek(reader), sizeof letters - 1);
    if (!letter) return false;
    reader->at++;
    *character = (uint32_t)meanings[letter - letters];
    return true;
  }
  if (!take_code_unit(reader, character)) return false;
  size_t after = reader->at;
  uint32_t low;
  if (ws_utf8_is_high_surrogate(*character) && take_word(reader, WS_STR("\\u")) &&
      take_code_unit(reader, &low) && ws_utf8_is_low_surrogate(low)) {
    *character = ws_utf8_join_surrogates(*character, low);
  } else {
    reader->at = after;
  }
  return true;
}

static ws_str rewritten_since(const json_reader *reader, size_t start) {
  return (ws_str){reader->rewritten->data + start, reader->rewritten->len - start};
}

/* Goes on with a string, of which `value` is the start, from its first escape or NUL. */
static bool take_escaped_string(json_reader *reader, ws_str *value) {
  size_t first = reader->rewritten->len;
  ws_buffer_add(reader->rewritten, *value);
  while (!take(reader, '"')) {
    if (reader->at == reader->text.len) return fail(reader, ends_early);
    uint32_t character = 0;
    bool is_escape = reader->text.data[reader->at++] == '\\';
    if (is_escape && !take_escape(reader, &character))
      return fail(reader, "a string has a bad escape");
    ws_utf8_add(reader->rewritten, character);

    size_t start = reader->at;
    reader->at = ws_block_find(reader->text, start, stops_string);
    ws_buffer_add(reader->rewritten, since(reader, start));
  }
  *value = rewritten_since(reader, first);
  return true;
}

WS_BLOCK_INLINE bool take_string(json_reader *reader, ws_str *value) {
  size_t start = reader->at + 1;
  reader->at = ws_block_find(reader->text, start, stops_string);
  *value = since(reader, start);
  return take(reader, '"') || take_escaped_string(reader, value);
}

/* lua-cjson takes any raw byte but a quote, a backslash and a NUL. */
static void add_string(ws_buffer *out, ws_str value) {
  ws_buffer_add_char(out, '"');
  for (size_t stop; (stop = ws_block_find(value, 0, stops_string)) < value.len;) {
    ws_buffer_add(out, (ws_str){value.data, stop});
    ws_buffer_format(out, "\\u%04x", (unsigned)value.data[stop]);
    value = ws_str_skip(value, stop + 1);
  }
  ws_buffer_add(out, value);
  ws_buffer_add_char(out, '"');
}

/* Whether the string that has just been taken stands in the text as it is. */
static bool is_verbatim(const json_reader *reader, ws_str value) {
  return value.data + value.len + 1 == reader->text.data + reader->at;
}

static ws_str with_quotes(ws_str verbatim) { return (ws_str){verbatim.data - 1, verbatim.len + 2}; }

/* `aside` has its name and place. */
static void list_aside(json_reader *reader, ws_json_aside aside, ws_json_aside_kind kind,
                       ws_str value) {
  aside.kind = kind;
  aside.value = value.data;
  aside.size = (uint32_t)value.len;
  ws_buffer_add(reader->asides, (ws_str){(const char *)&aside, sizeof aside});
  if (kind != WS_ASIDE_TABLE) ws_buffer_add(reader->out, WS_STR("null"));
}

static bool copy_string(json_reader *reader, const ws_json_aside *where) {
  ws_str value;
  if (!take_string(reader, &value)) return false;
  reader->cost += STRING_COST + value.len;
  if (value.len < LONG_STRING && is_verbatim(reader, value)) {
    ws_buffer_add(reader->out, with_quotes(value));
  } else {
    list_aside(reader, *where, WS_ASIDE_STRING, value);
  }
  return true;
}

/* Numbers. */

static size_t take_digits(json_reader *reader) {
  size_t start = reader->at;
  while (ws_is_digit(peek(reader))) reader->at++;
  return reader->at - start;
}

static bool copy_number(json_reader *reader, const ws_json_aside *where) {
  size_t start = reader->at;
  take(reader, '-');
  bool is_valid = take(reader, '0') || take_digits(reader) > 0;
  size_t whole_len = reader->at - start;
  if (take(reader, '.')) is_valid &= take_digits(reader) > 0;
  ws_str number = since(reader, start);
  if (take(reader, 'e') || take(reader, 'E')) {
    if (!take(reader, '+')) take(reader, '-');
    is_valid &= take_digits(reader) > 0;
    number = since(reader, start);
  } else {
    /* Without a fraction of zeros, Lua reads a whole number exactly. */
    while (number.len > whole_len && strchr("0.", number.data[number.len - 1])) number.len--;
  }
  if (!is_valid) return fail(reader, "a number is malformed");
  size_t first = reader->rewritten->len;
  ws_buffer_add(reader->rewritten, number);
  ws_buffer_add_char(reader->rewritten, '\0');
  list_aside(reader, *where, WS_ASIDE_NUMBER, rewritten_since(reader, first));
  return true;
}

/* Arrays and objects. Each item that is kept is written with a comma after it. */

static bool copy_value(json_reader *reader, const ws_json_aside *where);

typedef struct {
  uint32_t kept;
  uint64_t name_bits; /* one for each name that is kept, by its hash */
  bool has_cut;
  const ws_json_entry *with_text; /* the last preferred name that had some */
} tally;

static bool take_null(json_reader *reader) {
  return peek(reader) == 'n' && take_word(reader, WS_STR("null"));
}

static bool copy_item(json_reader *reader, const ws_json_aside *where, tally *items) {
  if (!copy_value(reader, where)) return false;
  ws_buffer_add_char(reader->out, ',');
  items->kept++;
  return true;
}

static bool copy_element(json_reader *reader, tally *items) {
  if (take_null(reader)) return true;
  reader->cost += ELEMENT_COST;
  return copy_item(reader, &(ws_json_aside){.place = items->kept + 1}, items);
}

static bool skip_value(json_reader *reader) {
  size_t start = reader->at;
  if (start < reader->text.len) reader->at = ws_json_skip(reader->text, start);
  return reader->at > start || fail(reader, no_value);
}

/* The reader stands at the member's value. */
static bool is_kept(const json_reader *reader, ws_str name, tally *items) {
  if (!reader->keep) return true;
  const ws_json_entry *entry = ws_json_names_find(reader->keep, name);
  if (!entry || (entry->preferred && entry->preferred == items->with_text)) return false;
  if (entry->is_preferred) {
    bool has_text = peek(reader) == '"' && reader->text.data[reader->at + 1] != '"';
    items->with_text = has_text ? entry : NULL;
  }
  return true;
}

static void note_name(json_reader *reader, ws_str name, tally *items) {
  size_t hash = name.len ? name.len * 7 + (unsigned char)name.data[name.len - 1] : 0;
  uint64_t bit = UINT64_C(1) << hash % 64;
  reader->may_repeat_names |= (items->name_bits & bit) != 0;
  items->name_bits |= bit;
}

static bool copy_member(json_reader *reader, tally *items) {
  ws_str name;
  if (peek(reader) != '"') return fail(reader, "a member's name is missing");
  if (!take_string(reader, &name)) return false;
  bool is_plain = is_verbatim(reader, name);
  skip_space(reader);
  if (!take(reader, ':')) return fail(reader, "a colon is missing");
  skip_space(reader);
  if (take_null(reader)) return true;
  if (!is_kept(reader, name, items)) {
    items->has_cut = true;
    return skip_value(reader);
  }

  note_name(reader, name, items);
  reader->cost += MEMBER_COST + STRING_COST + name.len;
  if (is_plain) {
    ws_buffer_add(reader->out, with_quotes(name));
  } else {
    add_string(reader->out, name);
  }
  ws_buffer_add_char(reader->out, ':');
  return copy_item(reader, &(ws_json_aside){.name = name.data, .place = (uint32_t)name.len}, items);
}

static bool copy_container(json_reader *reader, const ws_json_aside *where, char opening,
                           char closing) {
  if (++reader->depth > WS_JSON_MAX_DEPTH) return fail(reader, WS_JSON_TOO_DEEP);
  reader->at++;
  reader->cost += TABLE_COST;
  ws_buffer_add_char(reader->out, opening);
  size_t asides_before = reader->asides->len;
  tally items = {0};

  skip_space(reader);
  for (bool is_first = true; !take(reader, closing); is_first = false) {
    if (!is_first && !take(reader, ','))
      return fail(reader, "a comma or a closing bracket is missing");
    skip_space(reader);
    if (!(opening == '{' ? copy_member(reader, &items) : copy_element(reader, &items)))
      return false;
    skip_space(reader);
  }
  if (items.kept > 0 && !reader->out->failed) {
    reader->out->len--; /* the last comma */
  } else if (items.has_cut) {
    /* An empty table would pass for an empty list, and so for "no hits". */
    ws_buffer_add(reader->out, WS_STR("\"(cut)\":true"));
    reader->cost += MEMBER_COST + STRING_COST;
  }
  ws_buffer_add_char(reader->out, closing);
  reader->depth--;

  size_t held = (reader->asides->len - asides_before) / sizeof(ws_json_aside);
  if (held > 0) list_aside(reader, *where, WS_ASIDE_TABLE, (ws_str){NULL, held});
  return true;
}

static bool copy_word(json_reader *reader, ws_str word) {
  ws_buffer_add(reader->out, word);
  if (take_word(reader, word)) return true;
  return fail(reader, ws_str_starts_with(word, ws_str_skip(reader->text, reader->at)) ? ends_early
                                                                                      : no_value);
}

static bool copy_value(json_reader *reader, const ws_json_aside *where) {
  char first = peek(reader);
  switch (first) {
  case '"': return copy_string(reader, where);
  case '{': return copy_container(reader, where, '{', '}');
  case '[': return copy_container(reader, where, '[', ']');
  case 't': return copy_word(reader, WS_STR("true"));
  case 'f': return copy_word(reader, WS_STR("false"));
  case 'n': return copy_word(reader, WS_STR("null"));
  default:
    return first == '-' || ws_is_digit(first) ? copy_number(reader, where) : fail(reader, no_value);
  }
}

const char *ws_json_prepare(ws_json_prepared *prepared, ws_str text, const ws_json_names *keep) {
  json_reader reader = {.text = text,
                        .out = &prepared->text,
                        .asides = &prepared->asides,
                        .rewritten = &prepared->rewritten,
                        .keep = keep};
  if (text.len >> WS_JSON_SIZE_BITS) return "the text is larger than 1 GiB";
  ws_json_recycle(prepared);
  /* Nothing grows when it is rewritten, but for the NUL after a number that ends the text. */
  if (!ws_buffer_reserve(reader.rewritten, text.len + 1)) return "out of memory";

  take_word(&reader, WS_STR("\xEF\xBB\xBF"));
  skip_space(&reader);
  if (reader.at == text.len) return "the text is empty";
  if (!copy_value(&reader, &(ws_json_aside){0})) return reader.problem;
  skip_space(&reader);
  if (reader.at < text.len) return "more text follows the value";
  if (reader.out->failed || reader.asides->failed) return "out of memory";

  prepared->may_repeat_names = reader.may_repeat_names;
  prepared->decoded_size = FIXED_COST + reader.out->len + reader.cost;
  return NULL;
}
