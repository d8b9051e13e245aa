#include "reader/text/text_page.h"

#include "html/charset.h"
#include "html/document.h"
#include "reader/markdown/outline.h"
#include "text/plain.h"

bool ws_text_page_convert(ws_page *page, const ws_source *source, ws_error *error) {
  ws_buffer converted = {0};
  ws_str text = ws_charset_to_utf8(source->body, source->content_type, false, &converted);
  text = ws_plain_document(text, &page->markdown);
  if (text.data != page->markdown.data) ws_buffer_add(&page->markdown, text);
  bool is_converted = !converted.failed;
  ws_buffer_release(&converted);
  /* In other text, such as a shell script, "#" starts a comment. */
  if (ws_str_is_listed(source->media_type, "text/markdown text/x-markdown") ||
      ws_str_ends_with_fold(source->url->path, WS_STR(".md")))
    ws_markdown_outline(page);
  return is_converted || ws_charset_failed(error);
}
