#include "reader/render/image.h"

enum {
  LONGEST_CAPTION = 1000, /* a longer one explains more than its picture, and stays a paragraph */
  CAPTION_DISTANCE = 100, /* in nodes, up to its end */
};

static ws_str own_source(const ws_html_node *image) {
  static const char *const ATTRIBUTES[] = {"data-src",  "data-lazy-src", "data-original",
                                           "data-lazy", "data-srcset",   "data-lazy-srcset",
                                           "src",       "srcset"};
  for (size_t i = 0; i < WS_COUNT(ATTRIBUTES); i++) {
    ws_str name = ws_str_of(ATTRIBUTES[i]), value = ws_str_trim(ws_html_attribute_of(image, name));
    if (!value.len || ws_str_starts_with_fold(value, WS_STR("data:")) ||
        ws_str_is_listed(value, "true false"))
      continue;
    if (!ws_str_ends_with_fold(name, WS_STR("srcset"))) return value;
    ws_str first = ws_html_next_word(&value);
    if (first.data[first.len - 1] == ',') first.len--;
    return first;
  }
  return (ws_str){0};
}

ws_str ws_image_source(const ws_html_node *image) {
  const ws_html_node *next = ws_html_next_element(image), *before = image->previous;
  bool has_fallback = next && next->tag == GUMBO_TAG_NOSCRIPT && next + 1 < next->end &&
                      next[1].tag == GUMBO_TAG_IMG;
  ws_str source = has_fallback ? own_source(next + 1) : (ws_str){0};
  if (!source.len) source = own_source(image);
  return !source.len && before && before->tag == GUMBO_TAG_SOURCE ? own_source(before) : source;
}

/* What the title of an image cannot hold. */
static bool is_rich(const ws_html_node *node) {
  if (node->tag == WS_HTML_TEXT_NODE) return memchr(node->text.data, '\\', node->text.len) != NULL;
  return ws_html_tag_is(node->tag, WS_TAG_HEADING) || node->tag == GUMBO_TAG_MATH ||
         ws_str_is_listed(node->text, "img script sup sub pre code table blockquote");
}

static bool is_plain(const ws_html_node *caption) {
  for (const ws_html_node *node = caption; node < caption->end; node++) {
    if (is_rich(node)) return false;
  }
  return true;
}

/* Where the figure around an image ends, if it has a caption; else the image's own end. */
static const ws_html_node *end_of_figure(const ws_html_node *image) {
  const ws_html_node *above = image;
  for (; above->parent && above->parent->end - above->parent <= CAPTION_DISTANCE;
       above = above->parent) {
    if (above->parent->tag == GUMBO_TAG_FIGURE)
      return ws_html_find(above->parent, GUMBO_TAG_FIGCAPTION) ? above->parent->end : image->end;
  }
  return image->end;
}

const ws_html_node *ws_image_add_caption(ws_buffer *out, const ws_content *content,
                                         const ws_html_node *image) {
  const ws_html_node *end = content->nodes->end, *after = image + 1,
                     *figure_end = end_of_figure(image);
  if (end - image > CAPTION_DISTANCE) end = image + CAPTION_DISTANCE;
  for (const ws_html_node *node = image; (node = ws_content_from(content, node + 1, end)) < end;) {
    bool is_text = node->tag == WS_HTML_TEXT_NODE && !node->is_blank;
    /* In a figure, a credit or a number may stand between the picture and its caption. */
    bool is_caption =
        ws_content_purpose(content, node) == WS_PURPOSE_CAPTION || (is_text && node < figure_end);
    bool is_taken = is_caption && node->end <= end && is_plain(node);
    if (!is_taken) {
      if (is_text || is_rich(node) || (is_caption && node < figure_end)) break;
      continue;
    }
    size_t before = out->len;
    if (before && out->data[before - 1] != ' ') ws_buffer_add_char(out, ' ');
    ws_content_add_text(out, content, node, 2 * LONGEST_CAPTION);
    if (out->len > LONGEST_CAPTION) {
      out->len = before;
      break;
    }
    after = node->end;
    node = after - 1;
  }
  return after;
}
