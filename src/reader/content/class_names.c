#include "reader/content/class_names.h"

#include "html/document.h"

/* These say how to read the words around them. */
enum {
  WHOLE_NAME = 1 << 17, /* the word counts only as a whole class name */
  DESCRIBING = 1 << 18, /* the words after it describe the element, and do not name it */
  ARTICLE = 1 << 19,
  TEXT = 1 << 20,
  NAMED_FLAGS = WHOLE_NAME - 1,
};

static const struct {
  uint32_t meaning;
  const char *words;
} WORDS[] = {
    {WS_NAMED_MARGIN,
     "nav navi navbar navigation navheader navfooter navbox sidenav topnav subnav menu menubar "
     "sidebar footer masthead topbar toolbar breadcrumb breadcrumbs pagination pager "
     "catlinks printfooter copyright"},
    {WS_NAMED_MARGIN | WHOLE_NAME, "banner header site-header global-header top-bar"},
    {WS_NAMED_EXTRA,
     "share sharing sharedaddy social related recommended recommendations trending popular promo "
     "sponsored ad ads advert advertisement adsbygoogle outbrain taboola newsletter subscribe "
     "subscription signup cookie cookies consent gdpr popup modal cta feedback disclaimer bio "
     "respond similar upsell upsells affiliate disclosure promotion shariff addthis addtoany "
     "prev previous next filters facets"},
    {WS_NAMED_EXTRA | WHOLE_NAME, "message-signature post-signature"},
    {WS_NAMED_COMMENTS, "comments comment commentlist disqus reviews replies"},
    {WS_NAMED_BYLINE,
     "byline author authors meta metadata date dateline timestamp tags btn buttons"},
    {WS_NAMED_CONTENTS, "toc contents"},
    {WS_NAMED_CAPTION, "caption credit credits"},
    {WS_NAMED_PANEL, "tab tabs tabpanel tabcontent pane panel accordion collapse collapsible "
                     "carousel slider toggle faq answer spoiler expander"},
    {WS_NAMED_HIDDEN | WHOLE_NAME, "hidden hide d-none is-hidden"},
    {WS_NAMED_MORE, "more readmore"},
    {WS_NAMED_SPOKEN | WHOLE_NAME,
     "sr-only visually-hidden visuallyhidden screen-reader-text screen-reader-only"},
    {WS_NAMED_UNSEEN | WHOLE_NAME, "skip-link headerlink mw-editsection ttc"},
    {WS_NAMED_NOTE, "footnote footnotes endnotes note warning caution admonition callout infobox"},
    {WS_NAMED_STRUCK | WHOLE_NAME, "line-through strikethrough text-decoration-line-through"},
    {WS_NAMED_CODE | WHOLE_NAME, "fragment cm-content"},
    {WS_NAMED_NUMBERS | WHOLE_NAME,
     "ln lnt lineno linenos linenodiv linenumber line-number line-numbers line-numbers-rows "
     "line-numbers-wrapper gutter line-num hljs-ln-numbers blob-num crayon-nums "
     "source-line-no"},
    {WS_NAMED_FORMULA, "math mjx katex"},
    /* "has-sidebar", "hide-ads" and "tag-social" are said of the content itself. */
    {DESCRIBING, "hide show has with without no is tag category topic"},
    /* "entry-content" and "articleBody" */
    {ARTICLE, "article entry post story"},
    {TEXT, "body content text"},
};

static uint64_t hash_more(uint64_t hash, char c) {
  return (hash + (uint8_t)(c | 0x20)) * 0x9E3779B97F4A7C15;
}

static size_t slot_of(const ws_vocabulary *vocabulary, uint64_t hash) {
  size_t slot = (hash >> 48) % WS_VOCABULARY_SLOTS;
  while (vocabulary->meanings[slot] && vocabulary->hashes[slot] != hash)
    slot = (slot + 1) % WS_VOCABULARY_SLOTS;
  return slot;
}

static uint64_t hash_of(ws_str word) {
  uint64_t hash = 0;
  for (size_t i = 0; i < word.len; i++) hash = hash_more(hash, word.data[i]);
  return hash;
}

void ws_vocabulary_init(ws_vocabulary *vocabulary) {
  memset(vocabulary, 0, sizeof *vocabulary);
  for (size_t i = 0; i < WS_COUNT(WORDS); i++) {
    for (ws_str words = ws_str_of(WORDS[i].words); words.len;) {
      /* A whole name is listed with a space after it, so that no part of a name can match it. */
      uint64_t hash = hash_of(ws_html_next_word(&words));
      if (WORDS[i].meaning & WHOLE_NAME) hash = hash_more(hash, ' ');
      size_t slot = slot_of(vocabulary, hash);
      vocabulary->hashes[slot] = hash;
      vocabulary->meanings[slot] = WORDS[i].meaning;
    }
  }
}

static uint32_t meaning_of(const ws_vocabulary *vocabulary, uint64_t hash) {
  return vocabulary->meanings[slot_of(vocabulary, hash)];
}

/* Takes "site", then "Nav", off "site_Nav" or "siteNav". Letters that follow a digit are part of a
 * generated name, such as "28c53ad", and are passed over. */
static ws_str next_part(ws_str *name) {
  for (bool is_generated = false; name->len && (is_generated || !ws_is_alpha(*name->data));
       *name = ws_str_skip(*name, 1))
    is_generated = ws_is_alnum(*name->data);
  ws_str part = {name->data, 0};
  while (part.len < name->len && ws_is_alpha(part.data[part.len]) &&
         !(part.len && part.data[part.len] <= 'Z' && part.data[part.len - 1] >= 'a'))
    part.len++;
  *name = ws_str_skip(*name, part.len);
  return part;
}

static unsigned meaning_of_name(const ws_vocabulary *vocabulary, ws_str name) {
  uint32_t all = meaning_of(vocabulary, hash_more(hash_of(name), ' '));
  if (all) return all & NAMED_FLAGS;
  uint32_t last = 0, before_last = 0;
  for (ws_str part; (part = next_part(&name)).len;) {
    uint32_t meaning = meaning_of(vocabulary, hash_of(part));
    if (meaning & DESCRIBING) break;
    all |= meaning;
    before_last = last;
    last = meaning;
  }
  bool is_body = (before_last & ARTICLE) && (last & TEXT);
  return (all & NAMED_FLAGS) | (is_body ? WS_NAMED_BODY : 0);
}

/* Such as "md:block", "hide@medium" and "d-lg-flex", which apply on some screens, and
 * "top-[var(--nav)]". */
static bool is_conditional(ws_str name) {
  for (size_t i = 0; i < name.len; i++) {
    if (name.data[i] == ':' || name.data[i] == '@' || name.data[i] == '[') return true;
  }
  return name.len > 5 && ws_str_starts_with(name, WS_STR("d-")) && name.data[4] == '-';
}

unsigned ws_named_by(ws_vocabulary *vocabulary, ws_str names) {
  if (!names.len) return 0;
  uint64_t hash =
      hash_more(hash_more(hash_more(names.len << 8, names.data[0]), names.data[names.len / 2]),
                names.data[names.len - 1]);
  struct ws_vocabulary_memo *memo = &vocabulary->memos[(hash >> 48) % WS_VOCABULARY_MEMOS];
  if (ws_str_equal(memo->names, names)) return memo->named;
  memo->names = names;
  unsigned named = 0, overruled = 0;
  for (ws_str name; (name = ws_html_next_word(&names)).len;) {
    if (is_conditional(name))
      overruled = WS_NAMED_HIDDEN;
    else
      named |= meaning_of_name(vocabulary, name);
  }
  return memo->named = named & ~overruled;
}
