#include "reader/html/streamed.h"

#include <stdlib.h>

#include "html/scanner.h"

enum { MOST_PIECES = 8192, MOST_PROBES = 64, DEEPEST_PIECE = 64 };

/* "appS:1f" is a prefix, which each root on a page may have, a letter and a number. */
typedef struct {
  ws_str prefix, number;
  char letter; /* 0 for any other id */
} marker;

/* <div hidden id="S:1f"> belongs at <template id="B:1f"> or <template id="P:1f">. */
typedef struct {
  marker name;
  ws_str whole, inside;
  bool is_written;
} piece;

static marker marker_in(ws_str id) {
  size_t digits = id.len;
  while (digits && ws_hex_value(id.data[digits - 1]) >= 0) digits--;
  if (digits < 2 || digits == id.len || id.data[digits - 1] != ':') return (marker){0};
  return (marker){{id.data, digits - 2}, ws_str_skip(id, digits), id.data[digits - 2]};
}

static marker marker_of(const ws_html_token *token) {
  ws_str rest = token->attributes;
  for (ws_html_attribute attribute; ws_html_next_attribute(&rest, &attribute);) {
    if (ws_str_equal(attribute.name, WS_STR("id"))) return marker_in(attribute.value);
  }
  return (marker){0};
}

static size_t add_to_hash(size_t hash, ws_str text) {
  for (size_t i = 0; i < text.len; i++) hash = (hash + (unsigned char)text.data[i]) * 2654435761U;
  return hash;
}

/* The piece that a start tag's id names with one of the `letters`, or NULL. Any id might end in
 * "S:1", so one with a prefix counts only after its place has been seen. */
static piece *piece_named(piece *pieces, const ws_html_token *token, const char *letters) {
  marker name = marker_of(token);
  if (!name.letter || !strchr(letters, name.letter)) return NULL;
  size_t hash = add_to_hash(add_to_hash(0, name.prefix), name.number);
  for (size_t i = 0; i < MOST_PROBES; i++) {
    piece *entry = &pieces[(hash + i) % MOST_PIECES];
    if (!entry->name.letter) {
      if (name.letter == 'S' && name.prefix.len) return NULL;
      entry->name = name;
    }
    if (ws_str_equal(entry->name.prefix, name.prefix) &&
        ws_str_equal(entry->name.number, name.number))
      return entry;
  }
  return NULL;
}

/* The rows and cells of a table come in a hidden table of their own. */
static bool can_be_piece(GumboTag tag) {
  return tag == GUMBO_TAG_DIV || tag == GUMBO_TAG_TABLE || tag == GUMBO_TAG_TBODY ||
         tag == GUMBO_TAG_TR;
}

static void find_pieces(piece *pieces, ws_str html) {
  ws_html_scanner scanner = {.rest = html};
  piece *open = NULL;
  const char *start = NULL, *inside = NULL;
  size_t depth = 0;
  GumboTag tag = GUMBO_TAG_DIV; /* of the open piece */
  for (ws_html_token token; ws_html_scan(&scanner, &token);) {
    if (token.kind == WS_TOKEN_START_TAG && token.tag == GUMBO_TAG_TEMPLATE) {
      piece_named(pieces, &token, "BP");
    } else if (token.kind == WS_TOKEN_START_TAG &&
               (open ? token.tag == tag : can_be_piece(token.tag))) {
      if (!open) {
        open = piece_named(pieces, &token, "S");
        tag = token.tag;
        start = token.text.data - 1;
        inside = scanner.rest.data;
      }
      depth += open != NULL;
    } else if (open && token.kind == WS_TOKEN_END_TAG && token.tag == tag && !--depth) {
      open->whole = ws_str_between(start, scanner.rest.data);
      open->inside = ws_str_between(inside, token.text.data - 2);
      open = NULL;
    }
  }
}

/* What follows the placeholder that `html` starts in. Comments such as <!--$?--> and <!--/$-->
 * stand around each one, and they nest. Leaves `html` as it is when the placeholder never ends. */
static bool skip_placeholder(ws_str *html) {
  size_t open = 1;
  ws_str rest = *html;
  for (const char *found; open && (found = memmem(rest.data, rest.len, "<!--", 4));) {
    rest = ws_str_skip(rest, (size_t)(found - rest.data) + 4);
    if (ws_str_take(&rest, WS_STR("$"))) open++;
    if (ws_str_take(&rest, WS_STR("/$-->"))) open--;
  }
  if (!open) *html = rest;
  return !open;
}

static void add_assembled(ws_buffer *out, piece *pieces, ws_str html, size_t depth) {
  ws_html_scanner scanner = {.rest = html};
  const char *copied = html.data;
  bool has_comments = true;
  for (ws_html_token token; ws_html_scan(&scanner, &token);) {
    bool is_place = token.tag == GUMBO_TAG_TEMPLATE;
    if (token.kind != WS_TOKEN_START_TAG || (!is_place && !can_be_piece(token.tag))) continue;
    piece *named = piece_named(pieces, &token, is_place ? "BP" : "S");
    const char *start = token.text.data - 1;
    if (!named || !named->whole.len || depth == DEEPEST_PIECE ||
        (is_place ? named->is_written : named->whole.data != start))
      continue;
    ws_buffer_add(out, ws_str_between(copied, start));
    if (!is_place)
      scanner.rest = ws_str_between(start + named->whole.len, html.data + html.len);
    else if (has_comments && !piece_named(pieces, &token, "P"))
      has_comments = skip_placeholder(&scanner.rest);
    copied = scanner.rest.data;
    /* A piece that has no place stays where it is, and is shown. */
    if (named->is_written) continue;
    named->is_written = true;
    add_assembled(out, pieces, named->inside, depth + 1);
  }
  ws_buffer_add(out, ws_str_between(copied, html.data + html.len));
}

/* Whether some quoted value ends as a piece's id does. Every page is searched, so the search is for
 * the rare "S". */
static bool has_marker(ws_str html) {
  while (html.len) {
    ws_str_split(&html, 'S');
    if (!ws_str_starts_with(html, WS_STR(":"))) continue;
    size_t end = 1;
    while (end < html.len && ws_hex_value(html.data[end]) >= 0) end++;
    if (end > 1 && end < html.len && html.data[end] == '"') return true;
  }
  return false;
}

ws_str ws_streamed_assemble(ws_str html, ws_buffer *assembled) {
  if (!has_marker(html)) return html;
  piece *pieces = calloc(MOST_PIECES, sizeof *pieces);
  if (pieces) {
    find_pieces(pieces, html);
    add_assembled(assembled, pieces, html, 0);
  }
  assembled->failed |= !pieces;
  free(pieces);
  return ws_buffer_str(assembled);
}
