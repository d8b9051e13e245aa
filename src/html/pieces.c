#include "html/pieces.h"

#include "base/clock.h"
#include "html/references.h"
#include "text/block.h"
#include "text/plain.h"

enum { TOKENS_PER_CHECK = 256 };

typedef struct {
  ws_buffer *pieces;
  ws_html_scanner scanner;
  ws_arena *arena;
  ws_buffer decoded, cleaned;
  size_t open_shadow_roots;
  bool failed;
  bool after_pre; /* where a line end is not part of the text */
} cutter;

static ws_str keep(cutter *page, const ws_buffer *scratch) {
  page->failed |= scratch->failed;
  return ws_arena_copy(page->arena, ws_buffer_str(scratch));
}

static ws_str decode(cutter *page, ws_str text, bool in_attribute) {
  if (!memchr(text.data, '&', text.len)) return text;
  ws_buffer_clear(&page->decoded);
  ws_html_decoder decoder = {.out = &page->decoded, .in_attribute = in_attribute};
  ws_html_decode(&decoder, text);
  ws_html_decode_finish(&decoder);
  return keep(page, &page->decoded);
}

static ws_str lower_case(cutter *page, ws_str name) {
  size_t i = 0;
  while (i < name.len && ws_to_lower(name.data[i]) == name.data[i]) i++;
  char *lower = i < name.len ? ws_arena_alloc(page->arena, name.len) : NULL;
  if (!lower) return name;
  for (i = 0; i < name.len; i++) lower[i] = ws_to_lower(name.data[i]);
  return (ws_str){lower, name.len};
}

static void add_piece(cutter *page, ws_html_piece piece) {
  ws_buffer_add(page->pieces, (ws_str){(const char *)&piece, sizeof piece});
}

static ws_block is_visible(ws_block block) {
  return (block != ' ') & (block != '\n') & (block != '\t');
}

/* Most texts are the indenting between two tags, and need neither decoding nor cleaning. */
static bool is_indenting(ws_str text) { return ws_block_find(text, 0, is_visible) == text.len; }

/* Scripts and styles are much of a page, and need no cleaning unless they are shown. */
static bool is_shown(const cutter *page, const ws_html_token *raw_text) {
  if (!ws_html_tag_is(raw_text->tag, WS_TAG_UNSEEN)) return true;
  ws_html_pieces pieces = ws_html_pieces_in(page->pieces);
  if (pieces.first == pieces.end) return false;
  ws_html_node opening = ws_html_node_of(pieces.end - 1, NULL, NULL);
  return ws_html_is_tex_script(&opening);
}

static void add_text(cutter *page, const ws_html_token *token) {
  ws_str text = token->text;
  bool is_raw = token->kind == WS_TOKEN_RAW_TEXT;
  bool is_blank = is_indenting(text);
  if (!is_blank && (!is_raw || ws_html_tag_is(token->tag, WS_TAG_ESCAPED)))
    text = decode(page, text, false);
  if (!is_blank && (!is_raw || is_shown(page, token))) {
    text = ws_plain_document(text, &page->cleaned);
    page->failed |= page->cleaned.failed;
    if (text.len && text.data == page->cleaned.data) text = keep(page, &page->cleaned);
    is_blank = is_indenting(text);
  }
  if (page->after_pre && text.len && *text.data == '\n') text = ws_str_skip(text, 1);
  if (!text.len) return;
  add_piece(page, (ws_html_piece){.text = text,
                                  .tag = WS_HTML_TEXT_NODE,
                                  .nests_as = WS_HTML_TEXT_NODE,
                                  .is_blank = is_blank});
}

static GumboTag nests_as(const ws_html_token *token) {
  switch (token->tag) {
  case GUMBO_TAG_PLAINTEXT: return GUMBO_TAG_PRE;
  case GUMBO_TAG_IMAGE: return GUMBO_TAG_IMG;
  case GUMBO_TAG_SVG: return GUMBO_TAG_WBR;
  case GUMBO_TAG_FRAME:
  case GUMBO_TAG_ISINDEX:
  case GUMBO_TAG_TEMPLATE: return GUMBO_TAG_LINK; /* empty, and at home in the head too */
  case GUMBO_TAG_FRAMESET:
  case GUMBO_TAG_NOFRAMES:
  case GUMBO_TAG_APPLET: /* these three can leave markers in a list that Gumbo searches */
  case GUMBO_TAG_MARQUEE:
  case GUMBO_TAG_OBJECT: return GUMBO_TAG_MULTICOL;
  case GUMBO_TAG_MATH: return GUMBO_TAG_MO;
  case GUMBO_TAG_NOSCRIPT: return GUMBO_TAG_SPACER; /* in the head, its words would fall out */
  case GUMBO_TAG_UNKNOWN:
    return ws_str_equal_fold(token->text, WS_STR("dialog")) ? GUMBO_TAG_HGROUP : GUMBO_TAG_UNKNOWN;
  default: return token->tag;
  }
}

static void add_end_tag(cutter *page, const ws_html_token *token) {
  add_piece(page, (ws_html_piece){.tag = (uint8_t)token->tag,
                                  .nests_as = (uint8_t)nests_as(token),
                                  .is_end_tag = true});
}

static bool ends_unclosed_svg(GumboTag tag) {
  return tag != GUMBO_TAG_TITLE && ws_html_tag_is(tag, WS_TAG_BLOCK);
}

/* Passes over what an <svg> or a <template> holds. */
static void skip_contents(ws_html_scanner *scanner, GumboTag tag) {
  bool is_svg = tag == GUMBO_TAG_SVG;
  ws_html_scanner inner = {.rest = scanner->rest, .xml = is_svg || scanner->xml};
  size_t open = 1, foreign_objects = 0;
  for (ws_html_token token; open && ws_html_scan(&inner, &token); scanner->rest = inner.rest) {
    bool is_end_tag = token.kind == WS_TOKEN_END_TAG;
    if (!is_end_tag && (token.kind != WS_TOKEN_START_TAG || token.is_closed)) continue;
    if (token.tag == tag) open = is_end_tag ? open - 1 : open + 1;
    if (!is_svg) continue;
    inner.raw_name.len = 0;
    if (token.tag == GUMBO_TAG_FOREIGNOBJECT && !is_end_tag) foreign_objects++;
    if (token.tag == GUMBO_TAG_FOREIGNOBJECT && is_end_tag && foreign_objects) foreign_objects--;
    if (!foreign_objects && ends_unclosed_svg(token.tag)) return;
  }
}

static void add_start_tag(cutter *page, const ws_html_token *token) {
  size_t count = token->attribute_count;
  ws_html_attribute *attributes =
      count ? ws_arena_alloc(page->arena, count * sizeof *attributes) : NULL;
  ws_str rest = token->attributes;
  bool has_references = count && memchr(rest.data, '&', rest.len);
  for (size_t i = 0; attributes && i < count; i++) {
    if (count <= WS_HTML_KEPT_ATTRIBUTES)
      attributes[i] = page->scanner.attributes[i];
    else
      ws_html_next_attribute(&rest, &attributes[i]);
    attributes[i].name = lower_case(page, attributes[i].name);
    if (has_references) attributes[i].value = decode(page, attributes[i].value, true);
  }
  add_piece(page, (ws_html_piece){.text = lower_case(page, token->text),
                                  .attributes = attributes,
                                  .attribute_count = (uint16_t)count,
                                  .tag = (uint8_t)token->tag,
                                  .nests_as = (uint8_t)nests_as(token)});

  if (token->tag == GUMBO_TAG_SVG || token->tag == GUMBO_TAG_TEMPLATE) {
    if (!token->is_closed) skip_contents(&page->scanner, token->tag);
  } else if (token->is_closed && token->tag != GUMBO_TAG_BR) { /* "</br>" would be a second break */
    add_end_tag(page, token);
  }
}

static bool declares_shadow_root(const ws_html_token *token) {
  ws_str rest = token->attributes;
  for (ws_html_attribute attribute; ws_html_next_attribute(&rest, &attribute);) {
    if (ws_str_equal_fold(attribute.name, WS_STR("shadowrootmode"))) return true;
  }
  return false;
}

/* What such a template holds is shown, so it is read as a custom element is. */
static void expose_shadow_root(cutter *page, ws_html_token *token) {
  if (token->kind == WS_TOKEN_START_TAG && declares_shadow_root(token))
    page->open_shadow_roots++;
  else if (token->kind == WS_TOKEN_END_TAG && page->open_shadow_roots)
    page->open_shadow_roots--;
  else
    return;
  token->tag = GUMBO_TAG_UNKNOWN;
}

static ws_html_status check(const cutter *page, ws_html_limits limits) {
  if (page->failed || page->arena->failed || page->pieces->failed) return WS_HTML_OUT_OF_MEMORY;
  if (page->arena->size + page->pieces->len > limits.memory) return WS_HTML_TOO_LARGE;
  return ws_clock_now() > limits.deadline ? WS_HTML_OUT_OF_TIME : WS_HTML_OK;
}

static ws_html_status add_tokens(cutter *page, ws_html_limits limits) {
  size_t work = 0, tags = 0;
  for (ws_html_token token; ws_html_scan(&page->scanner, &token);) {
    bool is_start_tag = token.kind == WS_TOKEN_START_TAG;
    tags += is_start_tag || token.kind == WS_TOKEN_END_TAG;
    if (tags > WS_HTML_MAX_TAGS) return WS_HTML_TOO_MANY_TAGS;
    if (token.tag == GUMBO_TAG_TEMPLATE) expose_shadow_root(page, &token);
    if (is_start_tag) {
      if (token.attribute_count > WS_HTML_MAX_ATTRIBUTES) return WS_HTML_TOO_MANY_ATTRIBUTES;
      add_start_tag(page, &token);
      work += token.attribute_count;
    } else if (token.kind == WS_TOKEN_END_TAG) {
      add_end_tag(page, &token);
    } else if (token.kind != WS_TOKEN_CUT_TAG) {
      add_text(page, &token);
    }
    page->after_pre =
        is_start_tag && (token.tag == GUMBO_TAG_PRE || token.tag == GUMBO_TAG_LISTING ||
                         token.tag == GUMBO_TAG_TEXTAREA);
    if (++work < TOKENS_PER_CHECK) continue;
    work = 0;
    ws_html_status status = check(page, limits);
    if (status) return status;
  }
  return check(page, limits);
}

ws_html_status ws_html_cut(ws_buffer *pieces, ws_str html, bool is_xhtml, ws_html_limits limits,
                           ws_arena *arena) {
  cutter page = {.pieces = pieces, .scanner = {.rest = html, .xml = is_xhtml}, .arena = arena};
  ws_html_status status = add_tokens(&page, limits);
  ws_buffer_release(&page.decoded);
  ws_buffer_release(&page.cleaned);
  return status;
}

ws_html_piece ws_html_implied_piece(ws_html_pieces pieces, GumboTag tag) {
  if (tag == GUMBO_TAG_HTML || tag == GUMBO_TAG_BODY) {
    for (const ws_html_piece *piece = pieces.first; piece < pieces.end; piece++) {
      if (piece->tag == tag && !piece->is_end_tag) return *piece;
    }
  }
  return (ws_html_piece){.text = ws_str_of(gumbo_normalized_tagname(tag)),
                         .tag = (uint8_t)tag,
                         .nests_as = (uint8_t)tag};
}
