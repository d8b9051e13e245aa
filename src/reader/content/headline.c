#include "reader/content/headline.h"

#include "text/utf8.h"

enum { LONGEST_HEADLINE = 400, TRIGRAM_BITS = 4096, SHORTEST_PLAIN_HEADLINE = 15, SHORT_NAME = 8 };
enum { LONGEST_HOST = 253 };

/* A text's letters and digits, so that quotes, dashes and case make no difference. */
typedef struct {
  char bytes[LONGEST_HEADLINE];
  size_t len;
} letters;

static letters letters_of(ws_str text) {
  letters found;
  found.len = 0;
  for (text = ws_utf8_clip(text, LONGEST_HEADLINE); text.len;) {
    uint32_t c = ws_utf8_next(&text);
    if (c < 0x80 ? ws_is_alnum((char)c) : c >= 0xC0 && (c < 0x2000 || c > 0x303F))
      found.bytes[found.len++] = c < 0x80 ? ws_to_lower((char)c) : (char)c;
  }
  return found;
}

static bool same_letters(const letters *a, const letters *b) {
  return a->len && ws_str_equal((ws_str){a->bytes, a->len}, (ws_str){b->bytes, b->len});
}

static size_t trigram_at(const letters *text, size_t at) {
  size_t hash = 0;
  for (size_t i = at; i < at + 3 && i < text->len; i++) hash = hash * 31 + (uint8_t)text->bytes[i];
  return hash % TRIGRAM_BITS;
}

/* The length of the separator, such as " | " or " – ", that `text` starts with; or 0. */
static size_t separator_length(ws_str text) {
  static const char *const SEPARATORS[] = {" | ", " - ",  " – ", " — ", " · ", " • ",
                                           " » ", " :: ", " / ", "｜",  "|"};
  for (size_t i = 0; i < WS_COUNT(SEPARATORS); i++) {
    if (ws_str_starts_with(text, ws_str_of(SEPARATORS[i]))) return strlen(SEPARATORS[i]);
  }
  return 0;
}

static bool spells(const letters *text, ws_str other) {
  letters found = letters_of(other);
  return same_letters(text, &found);
}

/* By its stated name, its logo, its host or a part of that. */
static bool names_site(const ws_metadata *metadata, const letters *text) {
  ws_str host = ws_utf8_clip(metadata->site, LONGEST_HOST);
  if (spells(text, metadata->meta[WS_META_SITE]) || spells(text, metadata->logo) ||
      spells(text, host))
    return true;
  while (host.len) {
    if (spells(text, ws_str_split(&host, '.'))) return true;
  }
  return false;
}

static ws_str without_site(ws_str title, const ws_metadata *metadata, bool may_guess) {
  ws_str guess = title = ws_utf8_clip(title, 2 * LONGEST_HEADLINE);
  bool is_in_brackets = false;
  for (size_t at = 1; at < title.len; at++) {
    if (title.data[at] == '(' || title.data[at] == ')') is_in_brackets = title.data[at] == '(';
    size_t length = separator_length(ws_str_skip(title, at));
    if (!length) continue;
    ws_str before = {title.data, at}, after = ws_str_skip(title, at + length);
    letters first = letters_of(before), last = letters_of(after);
    if (names_site(metadata, &last)) return before;
    if (names_site(metadata, &first)) return after;
    /* A site's name mostly comes last, and is short. A bar is seldom part of a headline. */
    bool is_bar = title.data[at + length / 2] == '|';
    bool is_likely = is_bar ? last.len <= first.len || first.len > SHORT_NAME
                            : last.len <= first.len && !is_in_brackets;
    if (may_guess && is_likely) guess = before;
    at += length - 1;
  }
  return guess;
}

ws_str ws_headline_stated(const ws_metadata *metadata) {
  ws_str title = metadata->meta[WS_META_TITLE], site = metadata->meta[WS_META_SITE];
  letters shared = letters_of(title), name = letters_of(site), own = letters_of(metadata->title);
  if (title.len && !same_letters(&shared, &name))
    return without_site(title, metadata, same_letters(&shared, &own));
  return metadata->title.len ? without_site(metadata->title, metadata, true)
                             : metadata->linked.headline;
}

typedef struct {
  letters stated, site, whole;
  letters opening;             /* of <title>, up to a separator or a colon */
  bool trigrams[TRIGRAM_BITS]; /* of all the titles that the page states */
} titles;

static void note_trigrams(titles *known, ws_str title) {
  letters text = letters_of(title);
  for (size_t i = 0; i == 0 || i + 2 < text.len; i++) known->trigrams[trigram_at(&text, i)] = true;
}

/* From 0 to 1: how much of the heading is in the titles, and how much of a title that makes. */
static double likeness(const titles *known, const letters *heading) {
  if (same_letters(heading, &known->stated)) return 1;
  if (same_letters(heading, &known->opening)) return 0.8;
  size_t shared = 0;
  for (size_t i = 0; i + 2 < heading->len; i++) shared += known->trigrams[trigram_at(heading, i)];
  size_t longer = heading->len > known->stated.len ? heading->len : known->stated.len;
  return (double)shared / (double)longer * (double)(shared + 2) / (double)heading->len;
}

/* As the site's name does in "Zlib | Node.js documentation". */
static bool ends_title(const titles *known, const letters *heading) {
  return heading->len < known->whole.len &&
         memcmp(known->whole.bytes + known->whole.len - heading->len, heading->bytes,
                heading->len) == 0;
}

/* The link that holds all of a heading's words, or NULL. */
static const ws_html_node *link_of(const ws_html_node *heading) {
  if (heading->parent->tag == GUMBO_TAG_A) return heading->parent;
  const ws_html_node *link = ws_html_find(heading, GUMBO_TAG_A);
  if (!link || !ws_html_attribute_of(link, WS_STR("href")).data) return NULL;
  WS_HTML_EACH_CHILD(child, heading) {
    if (child->tag == WS_HTML_TEXT_NODE && !child->is_blank) return NULL;
  }
  return link;
}

/* A short title may also be the label of a menu's entry. */
static bool can_be_plain_headline(const titles *known, const ws_html_node *block) {
  if (known->stated.len >= SHORTEST_PLAIN_HEADLINE) return true;
  ws_str classes = ws_html_attribute_of(block, WS_STR("class"));
  return ws_str_ends_with_fold(classes, WS_STR("title")) || ws_str_is_listed(classes, "caption");
}

/* Some pages make their headline of a <div> or a <p>. Finds one that stands before `end`. */
static const ws_html_node *find_plain(const ws_content *content, const titles *known,
                                      const ws_html_node *end) {
  if (!known->stated.len) return NULL;
  WS_CONTENT_EACH(node, content, content->nodes) {
    if (node >= end) break;
    if (ws_content_purpose(content, node) >= WS_PURPOSE_MARGIN)
      node = node->end - 1;
    else if (node->tag == WS_HTML_TEXT_NODE && node->text.len >= known->stated.len &&
             node->text.len <= LONGEST_HEADLINE && node->parent->end == node->parent + 2 &&
             ws_html_tag_is(node->parent->tag, WS_TAG_BLOCK) &&
             node->parent->tag != GUMBO_TAG_BODY && can_be_plain_headline(known, node->parent)) {
      letters text = letters_of(node->text);
      if (same_letters(&text, &known->stated)) return node->parent;
    }
  }
  return NULL;
}

/* Where a heading stands. */
typedef struct {
  const ws_html_node *boilerplate_end, *margin_end;
  bool follows_h1;
} place;

/* A heading that is a link, and ends the title, is likely the site's name above each page. */
static bool is_masthead(const titles *known, const ws_html_node *heading, const letters *text) {
  const ws_html_node *link = link_of(heading);
  return link && !ws_str_starts_with(ws_html_attribute_of(link, WS_STR("href")), WS_STR("#")) &&
         ends_title(known, text) && !same_letters(text, &known->stated);
}

/* Over 0.5 for a heading that may be the headline: an <h1>, or one much like the title. */
static double score_of(const titles *known, const ws_html_node *heading, const letters *text,
                       place around) {
  const ws_html_node *link = link_of(heading);
  if (!text->len || same_letters(text, &known->site) || (link && ws_metadata_links_home(link)))
    return 0;
  double score = likeness(known, text);
  if (heading->tag == GUMBO_TAG_H1)
    score += around.follows_h1 || is_masthead(known, heading, text) ? 0.4 : 0.7;
  if (heading < around.boilerplate_end) score -= 0.3;
  if (heading < around.margin_end && ends_title(known, text)) score -= 0.8;
  return score;
}

static ws_str opening_of(ws_str title) {
  title = ws_utf8_clip(title, LONGEST_HEADLINE);
  for (size_t at = 1; at < title.len; at++) {
    if (title.data[at] == ':' || separator_length(ws_str_skip(title, at))) title.len = at;
  }
  return title;
}

/* Some manuals give each section an <h1>, and the page's own title none. */
static bool heads_one_section(const ws_html_node *heading) {
  size_t peers = 0;
  WS_HTML_EACH_CHILD(other, heading->parent) peers += other->tag == GUMBO_TAG_H1;
  if (ws_is_subsection(heading->parent)) {
    WS_HTML_EACH_CHILD(other, heading->parent->parent) {
      peers +=
          other != heading->parent && ws_is_subsection(other) && ws_html_find(other, GUMBO_TAG_H1);
    }
  }
  return heading->tag == GUMBO_TAG_H1 && peers > 1;
}

const ws_html_node *ws_headline_find(const ws_content *content, const ws_metadata *metadata) {
  titles known = {.stated = letters_of(ws_headline_stated(metadata)),
                  .site = letters_of(metadata->meta[WS_META_SITE]),
                  .whole = letters_of(metadata->title),
                  .opening = letters_of(opening_of(metadata->title))};
  note_trigrams(&known, metadata->title);
  note_trigrams(&known, metadata->meta[WS_META_TITLE]);
  note_trigrams(&known, metadata->linked.headline);
  const ws_html_node *best = NULL;
  double best_score = 0.5, best_likeness = 0;
  place around = {content->nodes, content->nodes, false};
  ws_buffer text = {0};
  WS_CONTENT_EACH(node, content, content->nodes) {
    ws_purpose purpose = ws_content_purpose(content, node);
    if (purpose == WS_PURPOSE_MAIN) around.boilerplate_end = around.margin_end = node;
    if (purpose == WS_PURPOSE_MARGIN && node >= around.margin_end) around.margin_end = node->end;
    if (purpose > WS_PURPOSE_MARGIN && node >= around.boilerplate_end)
      around.boilerplate_end = node->end;
    if (!ws_html_tag_is(node->tag, WS_TAG_HEADING)) continue;
    ws_buffer_clear(&text);
    ws_content_add_text(&text, content, node, 4 * LONGEST_HEADLINE);
    ws_str shown = ws_str_trim(ws_buffer_str(&text));
    letters own = letters_of(shown);
    double score = shown.len > LONGEST_HEADLINE ? 0 : score_of(&known, node, &own, around);
    if (score > best_score) {
      best = node;
      best_score = score;
      best_likeness = known.stated.len ? likeness(&known, &own) : 1;
    }
    around.follows_h1 |= node->tag == GUMBO_TAG_H1 && score > 0 && node >= around.boilerplate_end &&
                         !is_masthead(&known, node, &own);
    node = node->end - 1;
  }
  ws_buffer_release(&text);
  if (best && best_likeness < 0.8 && !metadata->is_article && heads_one_section(best)) best = NULL;
  if (best && (best_likeness >= 0.2 || metadata->is_article || names_site(metadata, &known.stated)))
    return best;
  const ws_html_node *plain = find_plain(content, &known, best ? best : content->nodes->end);
  return plain ? plain : best;
}

static letters letters_in(const ws_content *content, const ws_html_node *element) {
  ws_buffer text = {0};
  ws_content_add_text(&text, content, element, LONGEST_HEADLINE);
  letters found = letters_of(ws_buffer_str(&text));
  ws_buffer_release(&text);
  return found;
}

const ws_html_node *ws_headline_repeat(const ws_content *content) {
  if (!content->headline) return NULL;
  WS_CONTENT_EACH(node, content, content->nodes) {
    if (node == content->headline || (node->tag == WS_HTML_TEXT_NODE && !node->is_blank)) break;
    if (node->tag != GUMBO_TAG_H1) continue;
    letters first = letters_in(content, content->headline), second = letters_in(content, node);
    return same_letters(&first, &second) ? node : NULL;
  }
  return NULL;
}
