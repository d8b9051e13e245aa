#include "reader/html/obstacle.h"

/* In bytes. A longer page has something of its own to say, perhaps about bot checks. */
enum { BOT_TEST_SIZE = 2000, THIN_SIZE = 600, NOTICE_SIZE = 300, LOADING_SIZE = 24 };
enum { HEAVY_SCRIPT_SIZE = 10000, BOT_TEST_NODES = 1000 };

/* What their makers leave in an id, a script or a script's address, and only on the test itself. */
static const struct {
  const char *mark, *maker;
} BOT_TEST_MARKS[] = {
    {"anubis_challenge", "Anubis"},
    {"/x/cmd/anubis/", "Anubis"},
    {"_cf_chl_opt", "Cloudflare"},
    {"/orchestrate/chl_page/", "Cloudflare"},
    {"cf-browser-verification", "Cloudflare"},
    {"captcha-delivery.com", "DataDome"},
    {"px-captcha", "HUMAN"},
    {"gokuProps", "AWS WAF"},
    {"/.well-known/ddos-guard/", "DDoS-Guard"},
    {"/.well-known/sgcaptcha/", "SiteGround"},
};

static const char *const BOT_TEST_PHRASES[] = {
    "re not a bot",
    "re not a robot", /* after "you a", or any apostrophe */
    "are you a robot",
    "verify you are human",
    "verify you are a human",
    "verifying you are human",
    "verify that you are human",
    "checking your browser",
    "verifying your browser",
    "unusual traffic from your",
    "pardon our interruption",
    "incapsula incident",
    NULL,
};

static const char *const JAVASCRIPT_PHRASES[] = {
    "enable javascript",
    "javascript is required",
    "requires javascript",
    "javascript is disabled",
    "javascript enabled",
    "turn on javascript",
    NULL,
};

static bool says(const ws_buffer *text, const char *const *phrases) {
  for (; *phrases; phrases++) {
    if (strcasestr(ws_buffer_str(text).data, *phrases)) return true;
  }
  return false;
}

static const char *maker_named_in(ws_str text) {
  for (size_t i = 0; text.len && i < WS_COUNT(BOT_TEST_MARKS); i++) {
    if (ws_str_contains(text, ws_str_of(BOT_TEST_MARKS[i].mark))) return BOT_TEST_MARKS[i].maker;
  }
  return NULL;
}

static const char *bot_test_maker(const ws_content *content, const ws_metadata *metadata) {
  const char *maker = maker_named_in(metadata->meta[WS_META_REFRESH]);
  for (const ws_html_node *node = content->nodes; !maker && node < content->nodes->end; node++) {
    if (node->tag == WS_HTML_TEXT_NODE) {
      if (node->parent->tag == GUMBO_TAG_SCRIPT) maker = maker_named_in(node->text);
    } else if (!(maker = maker_named_in(ws_html_attribute_of(node, WS_STR("id"))))) {
      maker = maker_named_in(ws_html_attribute_of(node, WS_STR("src")));
    }
  }
  return maker;
}

bool ws_obstacle_check_for_bot_test(const ws_page *page, const ws_content *content,
                                    const ws_metadata *metadata, ws_error *error) {
  if (content->size > BOT_TEST_SIZE || content->nodes->end - content->nodes > BOT_TEST_NODES)
    return true;
  const char *maker = bot_test_maker(content, metadata);
  if (maker) {
    return ws_error_set(error, WS_ERROR_OTHER,
                        "the site sent a bot check (%s) in place of the page", maker);
  }
  bool says_so = !metadata->is_article && content->size <= THIN_SIZE &&
                 (says(&page->title, BOT_TEST_PHRASES) || says(&page->markdown, BOT_TEST_PHRASES));
  return !says_so ||
         ws_error_set(error, WS_ERROR_OTHER, "the site sent a bot check in place of the page");
}

static bool is_mount_point(const ws_html_node *element) {
  return ws_str_is_listed(ws_html_attribute_of(element, WS_STR("id")),
                          "app root __next __nuxt ___gatsby") ||
         ws_str_equal(element->text, WS_STR("app-root"));
}

static bool has_no_text(const ws_html_node *element) {
  for (const ws_html_node *node = element; node < element->end; node++) {
    if (node->tag == WS_HTML_TEXT_NODE && !node->is_blank) return false;
  }
  return true;
}

static bool needs_javascript(const ws_page *page, const ws_content *content) {
  if (content->size > NOTICE_SIZE) return false;
  bool has_script = false, has_empty_mount_point = false;
  const ws_html_node *mount_end = content->nodes;
  for (const ws_html_node *node = content->nodes; node < content->nodes->end; node++) {
    has_script |= node->tag == GUMBO_TAG_SCRIPT || node->tag == GUMBO_TAG_NOSCRIPT;
    if (node < mount_end || node->tag == WS_HTML_TEXT_NODE || !is_mount_point(node)) continue;
    has_empty_mount_point |= has_no_text(node);
    mount_end = node->end;
  }
  if (has_empty_mount_point && !content->prose) return true;
  if (!has_script && mount_end == content->nodes) return false;
  return !page->markdown.len || says(&page->markdown, JAVASCRIPT_PHRASES) ||
         (content->size < LOADING_SIZE &&
          says(&page->markdown, (const char *const[]){"loading", NULL}));
}

static const char *warning_for(const ws_content *content) {
  /* They may be the replies of a forum that looks like a blog. */
  if (content->comments > THIN_SIZE && content->comments > 2 * content->size)
    return "most of the page's text looked like readers' comments, and was left out";
  if (content->prose >= THIN_SIZE) return NULL;
  if (content->page_prose > 2 * content->prose + THIN_SIZE)
    return "most of the page's text was hidden, or looked like menus and notices, and was left out";
  size_t script_size = 0;
  for (const ws_html_node *node = content->nodes; node < content->nodes->end; node++) {
    if (node->tag == WS_HTML_TEXT_NODE && node->parent->tag == GUMBO_TAG_SCRIPT)
      script_size += node->text.len;
  }
  bool is_mostly_script = content->size < THIN_SIZE && script_size > HEAVY_SCRIPT_SIZE;
  return is_mostly_script ? "the page has little text, and may need JavaScript to show the rest"
                          : NULL;
}

bool ws_obstacle_check_for_shell(ws_page *page, const ws_content *content, ws_error *error) {
  if (needs_javascript(page, content)) {
    error->needs_javascript = true;
    return ws_error_set(error, WS_ERROR_OTHER,
                        "the page needs JavaScript, which the built-in reader does not run; set "
                        "fetch.provider to a fetch provider that does");
  }
  page->warning = warning_for(content);
  return true;
}
