#include "reader/feed/xml.h"

#include "html/charset.h"
#include "html/text.h"
#include "html/xml.h"
#include "text/utf8.h"

enum { SNIFFED_SIZE = 4096 };

#define DUBLIN_CORE "http://purl.org/dc/elements/1.1/"
#define CONTENT "http://purl.org/rss/1.0/modules/content/"
#define MEDIA "http://search.yahoo.com/mrss/"
#define ATOM "http://www.w3.org/2005/Atom"

/* The local name of the first element, past any declarations and comments. */
static ws_str first_name(ws_str xml) {
  if (!ws_str_starts_with(ws_str_trim(xml), WS_STR("<"))) return WS_STR("");
  for (ws_str_split(&xml, '<'); xml.len && (*xml.data == '?' || *xml.data == '!');) {
    const char *end =
        ws_str_starts_with(xml, WS_STR("!--")) ? memmem(xml.data, xml.len, "-->", 3) : NULL;
    if (end) xml = ws_str_skip(xml, (size_t)(end - xml.data));
    ws_str_split(&xml, '<');
  }
  ws_str tag = ws_str_split(&xml, '>');
  return ws_xml_local_name(&(ws_html_node){.text = ws_html_next_word(&tag)});
}

bool ws_xml_feed_is_likely(const ws_source *source) {
  ws_buffer converted = {0};
  ws_str start =
      ws_charset_to_utf8(ws_utf8_clip(source->body, SNIFFED_SIZE), WS_STR(""), false, &converted);
  bool is_likely = ws_str_is_listed(first_name(start), "rss feed rdf");
  ws_buffer_release(&converted);
  return is_likely;
}

static ws_str prefix_of(const ws_html_node *element) {
  return (ws_str){element->text.data, element->text.len - ws_xml_local_name(element).len};
}

/* The next child after `from` with that local name, in the namespace `space`, or with NULL in the
 * parent's. That tells RSS's <link> from <atom:link>, and <title> from <media:title>. */
static const ws_html_node *next_child(const ws_html_node *parent, const ws_html_node *from,
                                      const char *space, const char *name) {
  if (!parent) return NULL;
  for (const ws_html_node *child = from ? from->end : parent + 1; child < parent->end;
       child = child->end) {
    if (child->tag == WS_HTML_TEXT_NODE || !ws_str_equal(ws_xml_local_name(child), ws_str_of(name)))
      continue;
    if (space ? ws_str_equal(ws_xml_namespace(child), ws_str_of(space))
              : !prefix_of(child).len || ws_str_equal(prefix_of(child), prefix_of(parent)))
      return child;
  }
  return NULL;
}

typedef struct {
  const char *space, *name;
} choice;

/* The first of the choices that is there and not empty. The list ends with a zeroed one. */
static const ws_html_node *first_of(const ws_html_node *parent, const choice *choices) {
  for (; choices->name; choices++) {
    const ws_html_node *child = next_child(parent, NULL, choices->space, choices->name);
    if (child && child->end - child > 1 && (child->end - child > 2 || !child[1].is_blank))
      return child;
  }
  return NULL;
}

#define FIRST_OF(parent, ...) first_of(parent, (const choice[]){__VA_ARGS__, {0}})

static void add_escaped(ws_buffer *html, ws_str text) {
  for (size_t i = 0; i < text.len; i++) {
    char c = text.data[i];
    ws_buffer_add(html, c == '<'   ? WS_STR("&lt;")
                        : c == '&' ? WS_STR("&amp;")
                        : c == '"' ? WS_STR("&quot;")
                                   : (ws_str){&c, 1});
  }
}

/* Writes XHTML that stands in the feed as elements back as HTML. */
static void add_markup(ws_buffer *html, const ws_html_node *parent) {
  WS_HTML_EACH_CHILD(child, parent) {
    if (child->tag == WS_HTML_TEXT_NODE) {
      add_escaped(html, child->text);
      continue;
    }
    ws_str name = ws_xml_local_name(child);
    ws_buffer_format(html, "<%.*s", WS_STR_ARGS(name));
    for (size_t i = 0; i < child->attribute_count; i++) {
      ws_buffer_format(html, " %.*s=\"", WS_STR_ARGS(child->attributes[i].name));
      add_escaped(html, child->attributes[i].value);
      ws_buffer_add_char(html, '"');
    }
    ws_buffer_add_char(html, '>');
    add_markup(html, child);
    if (!ws_str_equal(name, WS_STR("br"))) ws_buffer_format(html, "</%.*s>", WS_STR_ARGS(name));
  }
}

static bool has_elements(const ws_html_node *element) {
  return element->end - element > 2 ||
         (element->end - element == 2 && element[1].tag != WS_HTML_TEXT_NODE);
}

static ws_str keep(ws_feed *feed, ws_buffer *text) {
  ws_str kept = ws_arena_copy(&feed->arena, ws_str_trim(ws_buffer_str(text)));
  feed->arena.failed |= text->failed;
  ws_buffer_release(text);
  return kept;
}

static bool says_html(const ws_html_node *element) {
  return ws_str_is_listed(ws_html_attribute_of(element, WS_STR("type")), "html text/html");
}

/* `element` may be NULL. */
static ws_str text_of(ws_feed *feed, const ws_html_node *element) {
  ws_buffer text = {0};
  if (element) ws_html_add_text(&text, element);
  return keep(feed, &text);
}

/* RSS does not say whether a title is HTML. One with no end tag, such as "Vec<T>", is text. */
static ws_str title_of(ws_feed *feed, const ws_html_node *element) {
  ws_str title = text_of(feed, element);
  bool looks_plain = ws_str_contains(title, WS_STR("<")) && !ws_str_contains(title, WS_STR("</"));
  if (!element || (looks_plain && !says_html(element))) return title;
  ws_buffer scratch = {0};
  title = ws_arena_copy(&feed->arena, ws_html_text(title, &scratch));
  ws_buffer_release(&scratch);
  return title;
}

static void read_text(ws_feed *feed, ws_feed_item *item, const ws_html_node *parent) {
  const ws_html_node *element = FIRST_OF(
      parent, {NULL, "description"}, {NULL, "summary"}, {NULL, "subtitle"}, {CONTENT, "encoded"},
      {NULL, "content"}, {DUBLIN_CORE, "description"}, {MEDIA, "description"});
  if (!element)
    element = FIRST_OF(next_child(parent, NULL, MEDIA, "group"), {MEDIA, "description"});
  if (!element) return;
  ws_buffer text = {0};
  (has_elements(element) ? add_markup : ws_html_add_text)(&text, element);
  item->text = keep(feed, &text);
  item->is_html = has_elements(element) || says_html(element) ||
                  ws_str_is_listed(element->text, "description content:encoded");
}

/* The feed's URL, as each xml:base down to `element` changes it. */
static ws_url base_of(ws_feed *feed, const ws_html_node *element, const ws_url *url) {
  if (!element) return *url;
  ws_url outer = base_of(feed, element->parent, url), own;
  ws_str reference = ws_html_attribute_of(element, WS_STR("xml:base"));
  return reference.len && ws_url_resolve(&own, &outer, reference, &feed->arena) ? own : outer;
}

/* Atom's links say what they are for, and one that does not leads to the entry's page. */
static ws_str linked(const ws_html_node *parent, const char *relation) {
  for (const ws_html_node *link = NULL; (link = next_child(parent, link, NULL, "link"));) {
    ws_str given = ws_html_attribute_of(link, WS_STR("rel"));
    if (ws_str_equal(given.len ? given : WS_STR("alternate"), ws_str_of(relation)))
      return ws_html_attribute_of(link, WS_STR("href"));
  }
  return WS_STR("");
}

static void read_links(ws_feed *feed, ws_feed_item *item, const ws_html_node *parent,
                       const ws_url *url) {
  ws_str page = linked(parent, "alternate");
  if (!page.len) page = text_of(feed, FIRST_OF(parent, {NULL, "link"}));
  const ws_html_node *guid = page.len ? NULL : FIRST_OF(parent, {NULL, "guid"});
  if (guid && !ws_str_is_listed(ws_html_attribute_of(guid, WS_STR("ispermalink")), "false") &&
      ws_str_starts_with(text_of(feed, guid), WS_STR("http")))
    page = text_of(feed, guid);
  ws_url base = base_of(feed, parent, url), resolved;
  if (page.len && ws_url_resolve(&resolved, &base, page, &feed->arena)) item->url = resolved.text;
  const ws_html_node *enclosure = next_child(parent, NULL, NULL, "enclosure");
  ws_str attachment =
      enclosure ? ws_html_attribute_of(enclosure, WS_STR("url")) : linked(parent, "enclosure");
  if (attachment.len && ws_url_resolve(&resolved, &base, attachment, &feed->arena))
    item->attachment = resolved.text;
}

ws_feed_item ws_xml_feed_item(ws_feed *feed, const ws_html_node *parent, const ws_url *url) {
  const ws_html_node *author = FIRST_OF(parent, {DUBLIN_CORE, "creator"}, {NULL, "author"});
  if (author && has_elements(author)) author = FIRST_OF(author, {NULL, "name"});
  ws_feed_item item = {
      .title = title_of(feed, FIRST_OF(parent, {NULL, "title"}, {DUBLIN_CORE, "title"})),
      .author = text_of(feed, author),
      .date = text_of(feed, FIRST_OF(parent, {NULL, "pubdate"}, {NULL, "published"},
                                     {DUBLIN_CORE, "date"}, {NULL, "updated"}, {ATOM, "updated"})),
  };
  read_links(feed, &item, parent, url);
  read_text(feed, &item, parent);
  return item;
}

static bool is_atom(const ws_html_node *root) {
  return ws_str_equal(ws_xml_local_name(root), WS_STR("feed"));
}

static const ws_html_node *channel_of(const ws_html_node *root) {
  return is_atom(root) ? root : next_child(root, NULL, NULL, "channel");
}

/* RSS has its items in a channel, RDF beside one, and Atom has no channel. */
const ws_html_node *ws_xml_feed_list(const ws_html_node *root) {
  const ws_html_node *channel = channel_of(root);
  return !channel || ws_xml_feed_next(channel, NULL) ? channel : root;
}

const ws_html_node *ws_xml_feed_next(const ws_html_node *list, const ws_html_node *entry) {
  return next_child(list, entry, NULL, is_atom(list) ? "entry" : "item");
}

static bool read_feed(ws_feed *feed, const ws_html_node *root, const ws_source *source,
                      ws_error *error) {
  const ws_html_node *channel = channel_of(root);
  if (!channel) return false;
  feed->own = ws_xml_feed_item(feed, channel, source->url);
  feed->own.language =
      text_of(feed, FIRST_OF(channel, {NULL, "language"}, {DUBLIN_CORE, "language"}));
  if (!feed->own.language.len)
    feed->own.language =
        ws_arena_copy(&feed->arena, ws_html_attribute_of(root, WS_STR("xml:lang")));
  const ws_html_node *list = ws_xml_feed_list(root);
  for (const ws_html_node *entry = NULL; (entry = ws_xml_feed_next(list, entry));) {
    if (!ws_feed_is_within_limits(feed, source, error)) return false;
    ws_feed_add(feed, ws_xml_feed_item(feed, entry, source->url));
  }
  return true;
}

bool ws_xml_feed_read(ws_feed *feed, const ws_source *source, ws_error *error) {
  ws_html_document document = {0};
  ws_html_limits limits = {WS_FEED_MEMORY, source->deadline};
  bool is_read = ws_xml_parse(&document, source->body, source->content_type, limits, error) &&
                 read_feed(feed, document.root, source, error);
  ws_html_release(&document);
  return is_read;
}
