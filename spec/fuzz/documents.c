/* Feeds, Markdown and the words of a PDF. Each gives a clean page or a clear error. */
#include <assert.h>
#include <math.h>

#include "reader/pdf/pdf_page.h"
#include "reader/read.h"
#include "text/plain.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_and_release(ws_page *page) {
  ws_buffer scratch = {0};
  ws_str markdown = ws_buffer_str(&page->markdown);
  assert(ws_str_equal(ws_plain_document(markdown, &scratch), markdown));
  for (size_t i = 0; i < page->heading_count; i++) {
    size_t offset = page->outline[i].offset;
    assert(offset < markdown.len && (offset == 0 || markdown.data[offset - 1] == '\n'));
    assert(i == 0 || offset >= page->outline[i - 1].offset);
  }
  ws_buffer_release(&scratch);
  ws_page_release(page);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  ws_str body = {(const char *)data, size};
  ws_arena arena = {0};
  ws_url url;
  assert(ws_url_parse(&url, WS_STR("https://site.example/a"), &arena));
  ws_page page = {0};
  ws_error error = {0};
  assert(ws_pdf_page_convert(&page, body, &error) || error.message[0]);
  check_and_release(&page);
  error = (ws_error){0};
  assert(ws_page_read(&page, body, WS_STR("text/markdown"), &url, INFINITY, &error) ||
         error.message[0]);
  check_and_release(&page);
  ws_arena_release(&arena);
  return 0;
}
