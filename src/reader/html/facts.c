#include "reader/html/facts.h"

#include "html/text.h"
#include "reader/content/headline.h"
#include "reader/metadata/written_date.h"
#include "text/utf8.h"

enum {
  LINE_SIZE = 1024,
  LONGEST_AUTHOR = 120,
  LONGEST_LANGUAGE = 35,
  LONGEST_DATE_LINE = 80,
  LONGEST_BYLINE = 160,
  /* A byline stands within this much text after the headline, or this many nodes before it. */
  BYLINE_TEXT = 600,
  BYLINE_NODES = 30,
};

static void find_title(ws_page *page, const ws_content *content, const ws_metadata *metadata) {
  ws_buffer text = {0};
  if (content->headline) ws_content_add_text(&text, content, content->headline, LINE_SIZE);
  ws_page_set_line(&page->title, text.len ? ws_buffer_str(&text) : ws_headline_stated(metadata));
  page->title.failed |= text.failed;
  ws_buffer_release(&text);
}

/* Takes a name, and neither an address nor a biography. */
static bool set_author(ws_page *page, ws_str text) {
  ws_buffer scratch = {0};
  text = ws_str_trim(ws_html_text(text, &scratch));
  if (!ws_str_take(&text, WS_STR("by "))) ws_str_take(&text, WS_STR("written by "));
  ws_page_set_line(&page->author, text);
  ws_buffer_release(&scratch);
  if (page->author.len > LONGEST_AUTHOR || strstr(ws_buffer_str(&page->author).data, "://"))
    page->author.len = 0;
  return page->author.len > 0;
}

/* "3 days ago" says nothing without the time of writing, and "0001-01-01" stands for no date. */
static bool set_date(ws_page *page, ws_str text) {
  ws_date date;
  if (!ws_date_parse(&date, text, 0) || date.seconds <= 0) return false;
  page->published_at = date;
  return true;
}

/* A date in a paragraph is that of an event, and not the page's own. */
static bool is_in_paragraph(const ws_content *content, const ws_html_node *node) {
  while (!ws_html_tag_is(node->tag, WS_TAG_BLOCK)) node = node->parent;
  if (node->tag != GUMBO_TAG_P) return false;
  ws_buffer text = {0};
  ws_content_add_text(&text, content, node, LONGEST_BYLINE + 1);
  ws_str line = ws_str_trim(ws_buffer_str(&text));
  bool is_long = text.len >= LONGEST_BYLINE ||
                 (line.len > LONGEST_DATE_LINE && line.data[line.len - 1] == '.');
  ws_buffer_release(&text);
  return is_long;
}

static void set_written_date(ws_page *page, const ws_content *content, const ws_html_node *text) {
  ws_str line = ws_str_trim(text->text);
  ws_date date;
  if (line.len <= LONGEST_DATE_LINE && ws_written_date_find(&date, line) && date.seconds > 0 &&
      !is_in_paragraph(content, text))
    page->published_at = date;
}

/* Whether the date in or after a node is that of a later change. */
static bool marks_update(const ws_html_node *node) {
  static const char *const WORDS[] = {"updated",      "last updated", "modified",   "last modified",
                                      "aktualisiert", "mis à jour",   "actualizado"};
  if (node->tag != WS_HTML_TEXT_NODE) {
    return ws_str_is_listed(ws_html_attribute_of(node, WS_STR("itemprop")), "dateModified") ||
           (ws_html_has_class(node, "updated modified") && !ws_html_has_class(node, "published"));
  }
  ws_str text = ws_str_trim(node->text);
  for (size_t i = 0; i < WS_COUNT(WORDS); i++) {
    if (ws_str_starts_with_fold(text, ws_str_of(WORDS[i]))) return true;
  }
  return false;
}

static bool names_author(const ws_html_node *element) {
  return ws_str_is_listed(ws_html_attribute_of(element, WS_STR("rel")), "author") ||
         ws_str_is_listed(ws_html_attribute_of(element, WS_STR("itemprop")), "author") ||
         ws_html_has_class(element, "author author-name post-author entry-author byline");
}

/* The name is the first text that is no label; a job title or a date often follows it. */
static void read_author(ws_page *page, const ws_content *content, const ws_html_node *author) {
  for (const ws_html_node *node = author; node < author->end; node++) {
    if (ws_content_purpose(content, node) >= WS_PURPOSE_NONE)
      node = node->end - 1;
    else if (node->tag == WS_HTML_TEXT_NODE) {
      ws_str text = ws_str_trim(node->text);
      bool is_label = text.len < 3 || ws_str_ends_with_fold(text, WS_STR(":")) ||
                      ws_str_ends_with_fold(text, WS_STR(" by")) ||
                      ws_str_is_listed(text, "von par por author");
      if (!is_label && set_author(page, text)) return;
    }
  }
}

/* Reads what the page shows around its headline, for the facts that it has not stated. */
static void read_byline(ws_page *page, const ws_content *content) {
  const ws_html_node *headline = content->headline, *node = headline;
  while (node > content->nodes && headline - node < BYLINE_NODES) node--;
  const ws_html_node *author = NULL;
  ws_date updated = {0}; /* it stands in when the page gives no other */
  bool is_update = false;
  for (size_t seen = 0; node < content->nodes->end && seen < BYLINE_TEXT; node++) {
    bool lacks_date = !*page->published_at.iso;
    is_update = lacks_date && (is_update || marks_update(node));
    ws_purpose purpose = ws_content_purpose(content, node);
    if (node == headline || purpose >= WS_PURPOSE_NONE || purpose == WS_PURPOSE_COMMENTS ||
        purpose == WS_PURPOSE_CAPTION) {
      node = node->end - 1;
    } else if (node->tag == WS_HTML_TEXT_NODE) {
      ws_str line = ws_str_trim(node->text);
      if (node > headline) seen += line.len;
      if (lacks_date) set_written_date(page, content, node);
    } else {
      if (lacks_date) set_date(page, ws_html_attribute_of(node, WS_STR("datetime")));
      /* The innermost has the name alone. */
      if ((!author || node < author->end) && node + 1 < node->end && names_author(node))
        author = node;
    }
    if (is_update && *page->published_at.iso) {
      updated = page->published_at;
      page->published_at = (ws_date){0};
      is_update = false;
      node = node->end - 1;
    }
  }
  if (!*page->published_at.iso) page->published_at = updated;
  if (author && !page->author.len) read_author(page, content, author);
}

/* Takes a tag such as "pt-BR", or a locale such as "pt_BR". */
static bool set_language(ws_page *page, ws_str tag) {
  tag = ws_str_trim(ws_str_split(&tag, ','));
  size_t letters = 0;
  while (letters < tag.len && ws_is_alpha(tag.data[letters])) letters++;
  if (letters < 2 || letters > 3 || tag.len > LONGEST_LANGUAGE) return false;
  for (size_t i = letters; i < tag.len; i++) {
    if (!ws_is_alnum(tag.data[i]) && tag.data[i] != '-' && tag.data[i] != '_') return false;
  }
  for (size_t i = 0; i < tag.len; i++) {
    char c = tag.data[i];
    ws_buffer_add_char(&page->language, c == '_' ? '-' : i < letters ? ws_to_lower(c) : c);
  }
  return true;
}

void ws_facts_find(ws_page *page, const ws_content *content, const ws_metadata *metadata) {
  const ws_json_ld *linked = &metadata->linked;
  find_title(page, content, metadata);
  if (!set_author(page, linked->author) && !set_author(page, metadata->meta[WS_META_AUTHOR]) &&
      linked->has_author)
    set_author(page, linked->person);
  if (!set_date(page, linked->published)) set_date(page, metadata->meta[WS_META_PUBLISHED]);
  if (content->headline) read_byline(page, content);
  if (!set_language(page, ws_html_attribute_of(content->nodes, WS_STR("lang"))) &&
      !set_language(page, ws_html_attribute_of(content->nodes, WS_STR("xml:lang"))))
    set_language(page, metadata->meta[WS_META_LANGUAGE]);
}
