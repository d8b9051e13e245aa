#include "engine/pdftotext.h"

#include <errno.h>

#include "reader/pdf/pdf_page.h"
#include "text/utf8.h"

enum { MEMORY_MIB = 1024, OUTPUT_MIB = 128, HEADER_REACH = 1024, STATUS_NOT_PERMITTED = 3 };

/* Viewers allow stray bytes before the header. Text may quote it, but has no NUL. */
bool ws_is_pdf(ws_str body) {
  return ws_str_starts_with(ws_str_trim(body), WS_STR("%PDF-")) ||
         (ws_str_contains(ws_utf8_clip(body, HEADER_REACH), WS_STR("%PDF-")) &&
          memchr(body.data, 0, body.len));
}

static bool explain(ws_child_outcome outcome, ws_str pdf, ws_error *error) {
  switch (outcome.ending) {
  case WS_CHILD_NOT_RUN:
    if (outcome.code != ENOENT)
      return ws_error_set(error, WS_ERROR_OTHER, "cannot run pdftotext: %s",
                          strerror(outcome.code));
    return ws_error_set(error, WS_ERROR_OTHER,
                        "the page is a PDF, which needs pdftotext: install poppler-utils");
  case WS_CHILD_OUT_OF_TIME:
    return ws_error_set(error, WS_ERROR_TIMEOUT, "time ran out while reading the PDF");
  case WS_CHILD_TOO_LONG:
    return ws_error_set(error, WS_ERROR_OTHER,
                        "the PDF is too long: its words and their places take more than %d MiB",
                        OUTPUT_MIB);
  case WS_CHILD_CRASHED:
    return ws_error_set(error, WS_ERROR_OTHER,
                        "pdftotext crashed on the PDF, or needed more than %d MiB of memory",
                        MEMORY_MIB);
  default:
    /* It gives one status for a missing password and for a broken file. */
    return ws_error_set(error, WS_ERROR_OTHER,
                        outcome.code == STATUS_NOT_PERMITTED ||
                                ws_str_contains(pdf, WS_STR("/Encrypt"))
                            ? "the PDF is locked with a password"
                            : "the PDF is damaged: pdftotext cannot read it");
  }
}

bool ws_pdftotext_read(ws_page *page, ws_child *child, ws_str pdf, double deadline,
                       ws_error *error) {
  /* The order in which words were drawn keeps columns apart better than its own analysis does. */
  static const char *const words[] = {"pdftotext", "-raw", "-bbox", "-q", "-enc",
                                      "UTF-8",     "-",    "-",     NULL};
  ws_child_limits limits = {(size_t)MEMORY_MIB << 20, (size_t)OUTPUT_MIB << 20, deadline};
  ws_buffer output = {0};
  ws_child_outcome outcome = ws_child_run(child, words, pdf, limits, &output);
  /* A host that reaps children itself leaves no status, so the output must be seen to be whole. */
  ws_str listing = ws_str_trim(ws_buffer_str(&output));
  bool is_whole = outcome.ending == WS_CHILD_EXITED && outcome.code == 0 &&
                  ws_str_ends_with_fold(listing, WS_STR("</html>"));
  bool is_read = output.failed ? ws_error_no_memory(error)
                 : is_whole    ? ws_pdf_page_convert(page, listing, error)
                               : explain(outcome, pdf, error);
  ws_buffer_release(&output);
  return is_read;
}
