#include "reader/content/purpose.h"

#include "reader/content/panel.h"
#include "reader/formula/formula.h"

enum { LONGEST_TELLING_ID = 30 /* bytes */, DEEPEST_NUMBER = 4, LARGEST_NUMBER = 24 /* nodes */ };

/* The attributes that bear on an element's purpose. */
typedef struct {
  ws_str classes, id, role, itemprop;
  bool is_hidden, is_struck, is_preformatted, is_unselectable;
} clues;

static bool is_zero(ws_str value) {
  size_t end = 0;
  while (end < value.len && (value.data[end] == '0' || value.data[end] == '.')) end++;
  return end && (end == value.len || !ws_is_digit(value.data[end]));
}

static void read_style(clues *found, const ws_html_node *element, ws_str style) {
  /* Wrappers use the last two for layout and for fading in, so they count only on mere text. */
  bool is_leaf = element->end == element + 2 && element[1].tag == WS_HTML_TEXT_NODE;
  while (style.len) {
    ws_str value = ws_str_split(&style, ';');
    ws_str property = ws_str_trim(ws_str_split(&value, ':'));
    value = ws_str_trim(ws_str_split(&value, '!'));
    if (ws_str_equal_fold(property, WS_STR("display")))
      found->is_hidden |= ws_str_is_listed(value, "none");
    else if (ws_str_equal_fold(property, WS_STR("visibility")))
      found->is_hidden |= ws_str_is_listed(value, "hidden collapse");
    else if (ws_str_equal_fold(property, WS_STR("white-space")))
      found->is_preformatted = ws_str_is_listed(value, "pre");
    else if (ws_str_ends_with_fold(property, WS_STR("user-select")))
      found->is_unselectable = ws_str_is_listed(value, "none");
    else if (ws_str_starts_with_fold(property, WS_STR("text-decoration")))
      found->is_struck |= ws_str_starts_with_fold(value, WS_STR("line-through"));
    else if (is_leaf && ws_str_is_listed(property, "font-size opacity"))
      found->is_hidden |= is_zero(value);
  }
}

/* The sign that a heading's link to itself shows. */
static bool is_permalink(const ws_html_node *link) {
  ws_str target = ws_html_attribute_of(link, WS_STR("href"));
  if (!ws_str_starts_with(target, WS_STR("#")) || link->end != link + 2 ||
      link[1].tag != WS_HTML_TEXT_NODE)
    return false;
  static const char *const SIGNS[] = {"#", "¶", "§", "◆\u00a0", "🔗", "\u200b"};
  for (size_t i = 0; i < WS_COUNT(SIGNS); i++) {
    if (ws_str_equal(ws_str_trim(link[1].text), ws_str_of(SIGNS[i]))) return true;
  }
  return false;
}

/* Some highlighters put the class on the code that is to get the numbers. */
static bool has_only_numbers(const ws_html_node *node, int depth) {
  if (!depth && node->tag == GUMBO_TAG_PRE && node + 1 < node->end && node[1].tag == GUMBO_TAG_CODE)
    return false;
  for (size_t i = 0; node->tag == WS_HTML_TEXT_NODE && i < node->text.len; i++) {
    if (!strchr("0123456789 \t\n\u00a0.:|", node->text.data[i])) return false;
  }
  WS_HTML_EACH_CHILD(child, node) {
    if (depth == DEEPEST_NUMBER || !has_only_numbers(child, depth + 1)) return false;
  }
  return true;
}

static bool is_text_beside(const ws_html_node *element, const ws_html_node *node) {
  return node->tag == WS_HTML_TEXT_NODE && !node->is_blank && node->parent == element->parent;
}

bool ws_is_within_sentence(const ws_html_node *element) {
  return element->end < element->parent->end && is_text_beside(element, element - 1) &&
         is_text_beside(element, element->end);
}

/* Whether an element is hidden from screen readers, and shows a number. */
static bool is_drawn_number(const ws_html_node *element) {
  if (!element || element->end - element > LARGEST_NUMBER ||
      !ws_str_is_listed(ws_html_attribute_of(element, WS_STR("aria-hidden")), "true"))
    return false;
  for (const ws_html_node *node = element; node < element->end; node++) {
    for (size_t i = 0; node->tag == WS_HTML_TEXT_NODE && i < node->text.len; i++) {
      if (ws_is_digit(node->text.data[i])) return true;
    }
  }
  return false;
}

/* Whether a <noscript> holds just a picture, and no <img> beside it shows the same one. */
static bool is_only_picture(const ws_html_node *noscript) {
  const ws_html_node *before = noscript->previous, *after = ws_html_next_element(noscript);
  return noscript->end == noscript + 2 && noscript[1].tag == GUMBO_TAG_IMG &&
         !(before && (before->tag == GUMBO_TAG_IMG || before->end[-1].tag == GUMBO_TAG_IMG)) &&
         !(after && after->tag == GUMBO_TAG_IMG);
}

static ws_purpose purpose_of_tag(const ws_html_node *element) {
  switch (element->tag) {
  case GUMBO_TAG_A: return is_permalink(element) ? WS_PURPOSE_NONE : WS_PURPOSE_UNKNOWN;
  case GUMBO_TAG_MAIN: return WS_PURPOSE_MAIN;
  case GUMBO_TAG_ARTICLE: return WS_PURPOSE_ARTICLE;
  case GUMBO_TAG_HEADER:
  case GUMBO_TAG_ASIDE: return WS_PURPOSE_MARGIN;
  case GUMBO_TAG_FIGCAPTION: return WS_PURPOSE_CAPTION;
  case GUMBO_TAG_NAV: return WS_PURPOSE_NAVIGATION;
  case GUMBO_TAG_FOOTER: /* of a quotation, it names the source */
    return element->parent->tag == GUMBO_TAG_BLOCKQUOTE || element->parent->tag == GUMBO_TAG_FIGURE
               ? WS_PURPOSE_UNKNOWN
               : WS_PURPOSE_NAVIGATION;
  case GUMBO_TAG_NOSCRIPT:
    return is_only_picture(element) ? WS_PURPOSE_UNKNOWN : WS_PURPOSE_FALLBACK;
  case GUMBO_TAG_BUTTON:
    return ws_is_title_of_panel(element) || ws_is_within_sentence(element) ? WS_PURPOSE_UNKNOWN
                                                                           : WS_PURPOSE_NONE;
  case GUMBO_TAG_TEXTAREA: /* one that cannot be typed in holds something to copy */
    return ws_html_attribute_of(element, WS_STR("readonly")).data ? WS_PURPOSE_CODE
                                                                  : WS_PURPOSE_NONE;
  case GUMBO_TAG_AUDIO:
  case GUMBO_TAG_CANVAS:
  case GUMBO_TAG_DATALIST:
  case GUMBO_TAG_HEAD:
  case GUMBO_TAG_SELECT:
  case GUMBO_TAG_TITLE:
  case GUMBO_TAG_VIDEO: return WS_PURPOSE_NONE;
  case GUMBO_TAG_UNKNOWN:
    return ws_str_equal(element->text, WS_STR("dialog")) ? WS_PURPOSE_NAVIGATION
                                                         : WS_PURPOSE_UNKNOWN;
  default:
    return ws_html_tag_is(element->tag, WS_TAG_UNSEEN) ? WS_PURPOSE_NONE : WS_PURPOSE_UNKNOWN;
  }
}

static clues clues_of(const ws_html_node *element) {
  clues found = {0};
  for (size_t i = 0; i < element->attribute_count; i++) {
    ws_str name = element->attributes[i].name, value = element->attributes[i].value;
    if (ws_str_equal(name, WS_STR("class"))) found.classes = value;
    if (ws_str_equal(name, WS_STR("id"))) found.id = value;
    if (ws_str_equal(name, WS_STR("role"))) found.role = value;
    if (ws_str_equal(name, WS_STR("itemprop"))) found.itemprop = value;
    if (ws_str_equal(name, WS_STR("style"))) read_style(&found, element, value);
    if (ws_str_equal(name, WS_STR("hidden")))
      found.is_hidden |= !ws_str_is_listed(value, "until-found");
    /* A picture is still seen, and may be all that is shown of a formula. */
    if (ws_str_equal(name, WS_STR("aria-hidden")) && element->tag != GUMBO_TAG_IMG)
      found.is_hidden |= ws_str_is_listed(value, "true");
  }
  return found;
}

/* The names of headings and cells describe their words, not their place on the page. */
static bool can_be_named_boilerplate(GumboTag tag) {
  return tag == GUMBO_TAG_DIV || tag == GUMBO_TAG_SECTION || tag == GUMBO_TAG_ASIDE ||
         tag == GUMBO_TAG_HEADER || tag == GUMBO_TAG_UL || tag == GUMBO_TAG_OL ||
         tag == GUMBO_TAG_P || tag == GUMBO_TAG_FORM || tag == GUMBO_TAG_TABLE ||
         tag == GUMBO_TAG_UNKNOWN;
}

bool ws_is_subsection(const ws_html_node *element) {
  return ws_str_is_listed(
             ws_html_attribute_of(element, WS_STR("class")),
             "chapter section subsection subsubsection sect1 sect2 sect3 sect4 sect5 "
             "section-level-extent subsection-level-extent subsubsection-level-extent") ||
         (element->tag == GUMBO_TAG_SECTION && element->parent->tag == element->tag);
}

/* The id of such a section is made of its heading's words, and says nothing of its purpose. */
static bool is_section_of_text(const ws_html_node *element, ws_str id) {
  if (ws_is_subsection(element) || id.len > LONGEST_TELLING_ID) return true;
  /* A reference makes ids of signatures, such as "addComment(text)". */
  if (memchr(id.data, ',', id.len) || memchr(id.data, '(', id.len)) return true;
  const ws_html_node *first = element + 1, *before = element->previous;
  if (first < element->end && first->tag == WS_HTML_TEXT_NODE) first++;
  if (first >= element->end ||
      !(ws_html_tag_is(first->tag, WS_TAG_HEADING) || first->tag == GUMBO_TAG_P))
    return false;
  if (element->tag == GUMBO_TAG_SECTION &&
      (element->parent->tag == GUMBO_TAG_ARTICLE || element->parent->tag == GUMBO_TAG_MAIN))
    return true;
  /* A box around a single paragraph has its id so that links can lead to it. */
  bool has_more_paragraphs = first->tag == GUMBO_TAG_P && ws_html_next_element(first);
  return !has_more_paragraphs && before &&
         (before->tag == GUMBO_TAG_P || before->tag == GUMBO_TAG_SECTION ||
          ws_html_tag_is(before->tag, WS_TAG_HEADING));
}

static ws_purpose purpose_of_role(ws_str role, ws_purpose otherwise) {
  if (ws_str_is_listed(role, "main")) return WS_PURPOSE_MAIN;
  if (ws_str_is_listed(role, "complementary")) return WS_PURPOSE_MARGIN;
  if (ws_str_is_listed(role, "note doc-footnote doc-endnotes")) return WS_PURPOSE_UNKNOWN;
  return ws_str_is_listed(role, "navigation banner contentinfo search menu menubar toolbar "
                                "dialog alertdialog tooltip")
             ? WS_PURPOSE_NAVIGATION
             : otherwise;
}

static ws_purpose purpose_of_names(unsigned named) {
  if (named & WS_NAMED_COMMENTS) return WS_PURPOSE_COMMENTS;
  if (named & WS_NAMED_EXTRA) return WS_PURPOSE_EXTRA;
  if (named & WS_NAMED_MARGIN) return WS_PURPOSE_MARGIN;
  if (named & WS_NAMED_BODY) return WS_PURPOSE_BODY;
  if (named & WS_NAMED_CAPTION) return WS_PURPOSE_CAPTION;
  if (named & WS_NAMED_BYLINE) return WS_PURPOSE_BYLINE;
  return named & WS_NAMED_CONTENTS ? WS_PURPOSE_CONTENTS : WS_PURPOSE_UNKNOWN;
}

static bool is_code_block(const ws_html_node *element, const clues *own, unsigned named) {
  if (element->tag != GUMBO_TAG_DIV || element->end == element + 1) return false;
  return own->is_preformatted ||
         ((named & WS_NAMED_CODE) && ws_html_has_class(element + 1, "line cm-line"));
}

ws_purpose ws_purpose_of(const ws_html_node *element, ws_vocabulary *vocabulary, bool in_code) {
  /* Some pages hide their whole body until a script has run. */
  if (element->tag == GUMBO_TAG_HTML || element->tag == GUMBO_TAG_BODY) return WS_PURPOSE_UNKNOWN;
  if (ws_formula_is_source(element)) return WS_PURPOSE_UNKNOWN;
  ws_purpose purpose = purpose_of_tag(element);
  if (!element->attribute_count || purpose == WS_PURPOSE_NONE) return purpose;
  clues own = clues_of(element);
  unsigned named = ws_named_by(vocabulary, own.classes);
  bool may_be_numbers = (named & WS_NAMED_NUMBERS) || (in_code && own.is_unselectable);
  if (may_be_numbers && has_only_numbers(element, 0)) return WS_PURPOSE_NUMBERS;
  if ((named & WS_NAMED_UNSEEN) || ((named & WS_NAMED_FORMULA) && ws_formula_is_rendering(element)))
    return WS_PURPOSE_NONE;
  if ((named & WS_NAMED_FORMULA) && ws_formula_is_katex(element)) return WS_PURPOSE_FORMULA;
  /* A price that is drawn in pieces is hidden from screen readers, and given to them whole. */
  if ((named & WS_NAMED_SPOKEN) && !is_drawn_number(element->previous) &&
      !is_drawn_number(ws_html_next_element(element)))
    return WS_PURPOSE_NONE;
  if ((own.is_hidden || (named & WS_NAMED_HIDDEN)) && !ws_is_panel(element, named, vocabulary))
    return WS_PURPOSE_HIDDEN;
  /* A keyword in code may unfold a menu. */
  if (in_code && element->tag == GUMBO_TAG_UL && (named & WS_NAMED_MARGIN)) return WS_PURPOSE_NONE;
  if (in_code || (named & WS_NAMED_FORMULA)) return purpose;
  if (!purpose && (own.is_struck || (named & WS_NAMED_STRUCK))) return WS_PURPOSE_STRUCK;
  if (is_code_block(element, &own, named)) return WS_PURPOSE_CODE;
  if (!ws_html_tag_is(element->tag, WS_TAG_BLOCK) && element->tag != GUMBO_TAG_UNKNOWN)
    return named & WS_NAMED_CAPTION ? WS_PURPOSE_CAPTION : purpose;

  if (ws_str_is_listed(own.itemprop, "articleBody")) return WS_PURPOSE_BODY;
  bool is_beside_text = element->tag == GUMBO_TAG_ASIDE || element->tag == GUMBO_TAG_FOOTER;
  if (is_beside_text && named == WS_NAMED_NOTE) return WS_PURPOSE_UNKNOWN;
  if (own.role.len) purpose = purpose_of_role(own.role, purpose);
  if (purpose == WS_PURPOSE_MAIN || !can_be_named_boilerplate(element->tag)) return purpose;
  if (own.id.len && !is_section_of_text(element, own.id)) named |= ws_named_by(vocabulary, own.id);
  ws_purpose by_name = purpose_of_names(named);
  return by_name > purpose ? by_name : purpose;
}
