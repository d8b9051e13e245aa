/* Pages: nothing aborts Gumbo, no text is lost or doubled in parsing, both ways of nesting agree,
 * and Markdown is clean. */
#undef NDEBUG
#include <assert.h>
#include <math.h>
#include <stdlib.h>

#include "html/nesting.h"
#include "html/skeleton.h"
#include "reader/feed/feed_page.h"
#include "reader/read.h"
#include "text/plain.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const ws_html_limits LIMITS = {64 << 20, INFINITY};

static void check_same_tree(const ws_html_node *ours, const ws_html_node *gumbos) {
  assert(ours->end - ours == gumbos->end - gumbos);
  for (const ws_html_node *a = ours + 1, *b = gumbos + 1; a < ours->end; a++, b++) {
    assert(a->tag == b->tag && ws_str_equal(a->text, b->text) && a->attributes == b->attributes);
    assert(a->parent - ours == b->parent - gumbos && a->end - ours == b->end - gumbos);
    assert(a->position == b->position);
  }
}

static void check_no_text_is_lost(const ws_html_node *root, ws_html_pieces pieces) {
  size_t size = 0;
  for (const ws_html_node *node = root + 1; node < root->end; node++) {
    assert(node->parent < node && node < node->end && node->end <= node->parent->end);
    if (node->tag == WS_HTML_TEXT_NODE) size += ws_str_trim(node->text).len;
  }
  for (const ws_html_piece *piece = pieces.first; piece < pieces.end; piece++) {
    if (piece->tag == WS_HTML_TEXT_NODE) size -= ws_str_trim(piece->text).len;
  }
  assert(size == 0);
}

static void check_tree(ws_str html) {
  ws_buffer cut = {0};
  ws_arena arena = {0};
  bool is_cut = !ws_html_cut(&cut, html, false, LIMITS, &arena);
  ws_html_pieces pieces = ws_html_pieces_in(&cut);
  const ws_html_node *root;
  if (is_cut && !ws_html_nest_with_gumbo(&root, pieces, LIMITS, &arena)) {
    check_no_text_is_lost(root, pieces);
    ws_html_node *nodes = malloc(ws_html_most_nodes(pieces) * sizeof *nodes);
    if (ws_html_nest(nodes, pieces)) check_same_tree(nodes, root);
    free(nodes);
  }
  ws_buffer_release(&cut);
  ws_arena_release(&arena);
}

/* Reads each byte as a tag or a text, to reach far more orders of them than markup would. */
static void check_tree_of_tags(ws_str bytes) {
  ws_buffer html = {0};
  for (size_t i = 0; i + 1 < bytes.len; i += 2) {
    uint8_t kind = (uint8_t)bytes.data[i] % 8, tag = (uint8_t)bytes.data[i + 1];
    const char *name = tag < GUMBO_TAG_UNKNOWN ? gumbo_normalized_tagname(tag) : "x-y";
    if (kind < 2)
      ws_buffer_add_char(&html, kind ? 'a' : ' ');
    else
      ws_buffer_format(&html, kind < 6 ? "<%s>" : "</%s>", name);
  }
  check_tree(ws_buffer_str(&html));
  ws_buffer_release(&html);
}

/* `rest` starts with "](", and is left at the closing parenthesis or the title. */
static void skip_destination(ws_str *rest) {
  for (int open = 0;; *rest = ws_str_skip(*rest, *rest->data == '\\' ? 2 : 1)) {
    assert(rest->len);
    if (ws_str_starts_with(*rest, WS_STR(" \""))) return;
    assert(!ws_is_space(*rest->data));
    open += *rest->data == '(';
    if (*rest->data == ')' && --open == 0) return;
  }
}

/* Outside code, which starts with a backtick, no tag survives but a cell's <br>, and every link is
 * absolute. */
static void check_nothing_is_live(ws_str markdown) {
  for (ws_str rest = markdown; rest.len && *rest.data != '`'; rest = ws_str_skip(rest, 1)) {
    if (*rest.data == '\\') {
      assert(rest.len > 1);
      rest = ws_str_skip(rest, 1);
    } else if (*rest.data == '<' && !ws_str_starts_with(rest, WS_STR("<br>"))) {
      assert(rest.len > 1 && !ws_is_alpha(rest.data[1]) && !strchr("/!?", rest.data[1]));
    } else if (ws_str_starts_with(rest, WS_STR("]("))) {
      assert(ws_str_starts_with_fold(rest, WS_STR("](http")) ||
             ws_str_starts_with_fold(rest, WS_STR("](mailto:")));
      skip_destination(&rest);
    }
  }
}

static void check_starts_line(ws_str markdown, size_t offset) {
  assert(offset < markdown.len && (offset == 0 || markdown.data[offset - 1] == '\n'));
}

static void check_page(ws_str body, ws_str content_type) {
  ws_arena arena = {0};
  ws_buffer scratch = {0};
  ws_url url;
  assert(ws_url_parse(&url, WS_STR("https://site.example/a/b?c"), &arena));
  ws_page page;
  ws_error error;
  if (ws_page_read(&page, body, content_type, &url, INFINITY, &error)) {
    ws_str title = ws_buffer_str(&page.title), markdown = ws_buffer_str(&page.markdown);
    assert(ws_str_equal(ws_plain_line(title, &scratch), title));
    assert(ws_str_equal(ws_plain_document(markdown, &scratch), markdown));
    for (size_t i = 0; i < page.heading_count; i++) {
      check_starts_line(markdown, page.outline[i].offset);
      assert(i == 0 || page.outline[i].offset >= page.outline[i - 1].offset);
    }
    for (size_t i = 0; i < page.anchor_count; i++)
      check_starts_line(markdown, page.anchors[i].offset);
    /* What looks like a feed and is none is given as it came, like any plain text. */
    ws_source source = {body, content_type, content_type, &url, INFINITY};
    if (content_type.len && !ws_feed_page_accepts(&source)) check_nothing_is_live(markdown);
  } else {
    assert(error.kind == WS_ERROR_OTHER && error.message[0]);
  }
  ws_page_release(&page);
  ws_buffer_release(&scratch);
  ws_arena_release(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const char *const TYPES[] = {"text/html", "text/html", "application/xhtml+xml", ""};
  ws_str body = {(const char *)data, size};
  check_tree(body);
  check_tree_of_tags(body);
  check_page(body, ws_str_of(TYPES[size % WS_COUNT(TYPES)]));
  return 0;
}
