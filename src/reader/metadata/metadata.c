#include "reader/metadata/metadata.h"

enum { LARGEST_LOGO = 8 }; /* in nodes */

/* The names of <meta> tags, the most trusted first. */
static const struct {
  const char *name;
  ws_meta meta;
} NAMES[] = {
    {"citation_title", WS_META_TITLE},
    {"og:title", WS_META_TITLE},
    {"twitter:title", WS_META_TITLE},
    {"og:site_name", WS_META_SITE},
    {"application-name", WS_META_SITE},
    {"citation_author", WS_META_AUTHOR},
    {"author", WS_META_AUTHOR},
    {"article:author", WS_META_AUTHOR},
    {"dc.creator", WS_META_AUTHOR},
    {"dcterms.creator", WS_META_AUTHOR},
    {"article:published_time", WS_META_PUBLISHED},
    {"og:article:published_time", WS_META_PUBLISHED},
    {"datePublished", WS_META_PUBLISHED},
    {"citation_publication_date", WS_META_PUBLISHED},
    {"citation_date", WS_META_PUBLISHED},
    {"dcterms.issued", WS_META_PUBLISHED},
    {"dc.date.issued", WS_META_PUBLISHED},
    {"dcterms.created", WS_META_PUBLISHED},
    {"pubdate", WS_META_PUBLISHED},
    {"publishdate", WS_META_PUBLISHED},
    {"publish-date", WS_META_PUBLISHED},
    {"dc.date", WS_META_PUBLISHED},
    {"date", WS_META_PUBLISHED},
    {"content-language", WS_META_LANGUAGE},
    {"og:locale", WS_META_LANGUAGE},
    {"dc.language", WS_META_LANGUAGE},
    {"og:type", WS_META_TYPE},
    {"og:url", WS_META_URL},
    {"refresh", WS_META_REFRESH},
};

/* `ranks` holds one more than the place in NAMES of each value that is kept. */
static void read_meta(ws_metadata *metadata, size_t ranks[WS_META_COUNT], const ws_html_node *tag) {
  ws_str content = ws_str_trim(ws_html_attribute_of(tag, WS_STR("content")));
  if (!content.len) return;
  ws_str name = ws_html_attribute_of(tag, WS_STR("property"));
  if (!name.len) name = ws_html_attribute_of(tag, WS_STR("name"));
  if (!name.len) name = ws_html_attribute_of(tag, WS_STR("itemprop"));
  if (!name.len) name = ws_html_attribute_of(tag, WS_STR("http-equiv"));
  for (size_t i = 0; i < WS_COUNT(NAMES); i++) {
    size_t *rank = &ranks[NAMES[i].meta];
    if ((*rank && *rank <= i + 1) || !ws_str_equal_fold(name, ws_str_of(NAMES[i].name))) continue;
    metadata->meta[NAMES[i].meta] = content;
    *rank = i + 1;
  }
}

static ws_str raw_text_of(const ws_html_node *element) {
  return element + 1 < element->end ? element[1].text : WS_STR("");
}

static bool is_typed_as_thread(const ws_html_node *element) {
  ws_str url = ws_html_attribute_of(element, WS_STR("itemtype")), type = {0};
  while (url.len) type = ws_str_split(&url, '/');
  return ws_str_is_listed(type, "DiscussionForumPosting QAPage");
}

ws_str ws_metadata_site_of(ws_str link) {
  if (!ws_str_take(&link, WS_STR("https:"))) ws_str_take(&link, WS_STR("http:"));
  if (!ws_str_take(&link, WS_STR("//"))) return WS_STR("");
  ws_str_take(&link, WS_STR("www."));
  return ws_str_split(&link, '/');
}

bool ws_metadata_links_home(const ws_html_node *link) {
  ws_str target = ws_html_attribute_of(link, WS_STR("href"));
  if (!ws_str_take(&target, WS_STR("https://")) && !ws_str_take(&target, WS_STR("http://")))
    return ws_str_equal(target, WS_STR("/"));
  ws_str_split(&target, '/');
  return !target.len;
}

static ws_str words_on(const ws_html_node *link) {
  for (const ws_html_node *node = link; node < link->end && node - link < LARGEST_LOGO; node++) {
    ws_str words = ws_str_trim(
        node->tag == WS_HTML_TEXT_NODE ? node->text : ws_html_attribute_of(node, WS_STR("alt")));
    if (words.len) return words;
  }
  return WS_STR("");
}

/* As in "forum.example.org" and "/threads/12". Longer parts are the words of a headline. */
static bool is_address_of_thread(ws_str url) {
  if (ws_str_contains(ws_metadata_site_of(url), WS_STR("forum"))) return true;
  while (url.len) {
    ws_str segment = ws_str_split(&url, '/');
    /* As the last part, such a word is the subject of a page. */
    if ((url.len &&
         ws_str_is_listed(segment, "forum forums discuss discussion discussions thread threads "
                                   "questions comments issues")) ||
        ws_str_is_listed(ws_str_split(&segment, '.'), "viewtopic showthread"))
      return true;
  }
  return false;
}

void ws_metadata_read(ws_metadata *metadata, ws_html_document *document, const ws_url *url) {
  *metadata = (ws_metadata){0};
  size_t ranks[WS_META_COUNT] = {0};
  ws_str address = {0};
  for (const ws_html_node *node = document->root; node < document->root->end; node++) {
    if (node->tag == GUMBO_TAG_META) {
      read_meta(metadata, ranks, node);
    } else if (node->tag == GUMBO_TAG_TITLE && !metadata->title.len) {
      metadata->title = ws_str_trim(raw_text_of(node));
    } else if (node->tag == GUMBO_TAG_BASE && !metadata->base.data) {
      metadata->base = ws_html_attribute_of(node, WS_STR("href"));
    } else if (node->tag == GUMBO_TAG_LINK) {
      if (ws_str_is_listed(ws_html_attribute_of(node, WS_STR("rel")), "canonical"))
        address = ws_html_attribute_of(node, WS_STR("href"));
    } else if (node->tag == GUMBO_TAG_SCRIPT) {
      if (ws_str_is_listed(ws_html_attribute_of(node, WS_STR("type")), "application/ld+json"))
        ws_json_ld_read(&metadata->linked, raw_text_of(node), &document->arena);
    } else if (node->tag == GUMBO_TAG_A) {
      if (!metadata->logo.len && ws_metadata_links_home(node)) metadata->logo = words_on(node);
    } else if (node->attribute_count > 1) {
      metadata->is_thread |= is_typed_as_thread(node);
    }
  }
  if (!ws_metadata_site_of(address).len) address = metadata->meta[WS_META_URL];
  if (!ws_metadata_site_of(address).len) address = url->text;
  metadata->site = ws_metadata_site_of(address);
  for (ws_str path = url->path; path.len;) metadata->file = ws_str_split(&path, '/');
  metadata->is_at_forum = is_address_of_thread(address);
  metadata->is_thread |=
      metadata->linked.is_thread || (!metadata->linked.is_article && metadata->is_at_forum);
  metadata->is_article = metadata->linked.is_article || metadata->meta[WS_META_PUBLISHED].len ||
                         ws_str_is_listed(metadata->meta[WS_META_TYPE], "article");
}
