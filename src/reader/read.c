#include "reader/read.h"

#include "html/charset.h"
#include "html/document.h"
#include "reader/feed/feed_page.h"
#include "reader/html/html_page.h"
#include "reader/text/text_page.h"
#include "text/plain.h"
#include "text/utf8.h"

enum { TYPE_SIZE = 80, SNIFFED_SIZE = 1024 };

static bool is_binary(const ws_source *source) {
  ws_str body = source->body;
  ws_buffer converted = {0};
  ws_str start =
      ws_charset_to_utf8(ws_utf8_clip(body, SNIFFED_SIZE), source->content_type, false, &converted);
  size_t controls = 0;
  for (size_t i = 0; i < start.len; i++) {
    char c = start.data[i];
    controls += (c & ~0x1F) == 0 && !ws_is_space(c) && c != '\x1b';
  }
  ws_buffer_release(&converted);
  return controls > 2 + start.len / 32;
}

static bool is_html(const ws_source *source) {
  ws_str type = source->media_type, body = source->body;
  ws_str_take(&body, WS_STR("\xEF\xBB\xBF"));
  return (type.len ? ws_str_is_listed(type, "text/html application/xhtml+xml")
                   : ws_str_starts_with(ws_str_trim(body), WS_STR("<"))) &&
         !is_binary(source);
}

static bool has_text_type(ws_str type) {
  if (!type.len || ws_str_starts_with_fold(type, WS_STR("text/"))) return true;
  if (!ws_str_take(&type, WS_STR("application/"))) return false;
  ws_str_take(&type, WS_STR("x-"));
  return ws_str_ends_with_fold(type, WS_STR("json")) ||
         ws_str_ends_with_fold(type, WS_STR("+xml")) ||
         ws_str_ends_with_fold(type, WS_STR("+yaml")) ||
         ws_str_is_listed(type,
                          "xml yaml toml javascript ecmascript typescript jsonl sh shellscript "
                          "sql graphql tex latex bibtex python perl ruby lua httpd-php");
}

static bool is_text(const ws_source *source) {
  return has_text_type(source->media_type) && !is_binary(source);
}

/* The first that accepts a document converts it. */
static const struct {
  bool (*accepts)(const ws_source *source);
  ws_converter *convert;
} CONVERTERS[] = {
    {ws_feed_page_accepts, ws_feed_page_convert},
    {is_html, ws_html_page_convert},
    {is_text, ws_text_page_convert},
};

static bool refuse_type(const ws_source *source, ws_error *error) {
  ws_buffer scratch = {0};
  ws_str type = ws_plain_line(ws_utf8_clip(source->media_type, TYPE_SIZE), &scratch);
  if (!type.len) type = WS_STR("no type");
  const char *found = has_text_type(source->media_type) ? "binary data" : "a file";
  ws_error_set(error, WS_ERROR_OTHER,
               "the page is %s sent as %.*s; the built-in reader takes HTML, PDF, feeds and text",
               found, WS_STR_ARGS(type));
  ws_buffer_release(&scratch);
  return false;
}

static bool convert(ws_page *page, const ws_source *source, ws_error *error) {
  for (size_t i = 0; i < WS_COUNT(CONVERTERS); i++) {
    if (CONVERTERS[i].accepts(source)) return CONVERTERS[i].convert(page, source, error);
  }
  return refuse_type(source, error);
}

bool ws_page_read(ws_page *page, ws_str body, ws_str content_type, const ws_url *url,
                  double deadline, ws_error *error) {
  *page = (ws_page){0};
  ws_source source = {body, content_type, ws_media_type(content_type), url, deadline};
  if (!convert(page, &source, error)) return false;
  if (ws_page_failed(page)) return ws_error_no_memory(error);
  if (page->forward.len || ws_str_trim(ws_buffer_str(&page->markdown)).len) return true;
  return ws_error_set(error, WS_ERROR_OTHER, "the page is empty: it has no text to read");
}
