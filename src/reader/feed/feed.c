#include "reader/feed/feed.h"

#include <time.h>

#include "base/clock.h"
#include "html/document.h"
#include "reader/content/main_content.h"
#include "reader/markdown/writer.h"
#include "reader/render/render.h"
#include "text/plain.h"

enum { ENTRY_LEVEL = 2 };

void ws_feed_add(ws_feed *feed, ws_feed_item entry) {
  if (feed->arena.size > WS_FEED_MEMORY) return;
  ws_feed_item *entries = ws_arena_extend(&feed->arena, feed->entries, feed->count, sizeof entry);
  if (!entries) return;
  entries[feed->count++] = entry;
  feed->entries = entries;
}

static ws_html_limits limits_of(const ws_source *source) {
  return (ws_html_limits){WS_FEED_MEMORY, source->deadline};
}

bool ws_feed_is_within_limits(const ws_feed *feed, const ws_source *source, ws_error *error) {
  ws_html_status status = feed->arena.failed                  ? WS_HTML_OUT_OF_MEMORY
                          : feed->arena.size > WS_FEED_MEMORY ? WS_HTML_TOO_LARGE
                          : ws_clock_now() > source->deadline ? WS_HTML_OUT_OF_TIME
                                                              : WS_HTML_OK;
  return !status || ws_html_refuse(error, status, limits_of(source));
}

typedef struct {
  ws_page *page;
  const ws_source *source;
  ws_writer writer;
  ws_arena urls;
  ws_buffer scratch;
  ws_error *error;
} feed_writer;

static void write_line(feed_writer *to, ws_str text) {
  ws_writer_text(&to->writer, ws_plain_line(text, &to->scratch));
}

static bool resolve(feed_writer *to, ws_url *url, ws_str reference) {
  return reference.len && ws_url_resolve(url, to->source->url, reference, &to->urls) &&
         url->scheme != WS_URL_FILE;
}

/* `url` may be NULL. */
static void write_link(feed_writer *to, ws_str text, const ws_url *url) {
  if (url) to->writer.marks[WS_MARK_LINK] = url->text;
  write_line(to, text);
  to->writer.marks[WS_MARK_LINK] = (ws_str){0};
}

static void write_plain(feed_writer *to, ws_str text) {
  while (text.len) {
    ws_writer_gap(&to->writer, WS_GAP_PARAGRAPH);
    write_line(to, ws_str_split(&text, '\n'));
  }
}

/* An entry's HTML is all content, and its headings are no part of the feed's outline. */
static bool write_html(feed_writer *to, ws_str html, const ws_url *base) {
  ws_html_limits limits = limits_of(to->source);
  ws_html_document document = {0};
  ws_page part = {0};
  ws_content content;
  bool is_written =
      ws_html_parse(&document, html, WS_STR("text/html; charset=utf-8"), limits, to->error) &&
      (ws_content_of_all(&content, &document) || ws_error_no_memory(to->error)) &&
      ws_render_markdown(&part, &content, to->source->url, base, limits, to->error);
  if (is_written && part.markdown.len) {
    ws_writer_gap(&to->writer, WS_GAP_PARAGRAPH);
    ws_writer_syntax(&to->writer, ws_buffer_str(&part.markdown));
  }
  ws_page_release(&part);
  ws_html_release(&document);
  return is_written;
}

static bool write_text(feed_writer *to, const ws_feed_item *item, const ws_url *base) {
  if (item->is_html) return write_html(to, item->text, base);
  write_plain(to, item->text);
  return true;
}

static void write_details(feed_writer *to, const ws_feed_item *entry) {
  ws_date date;
  ws_url attachment;
  bool is_dated = ws_date_parse(&date, entry->date, time(NULL));
  ws_str details[] = {
      is_dated ? (ws_str){date.iso, strlen("YYYY-MM-DD")} : entry->date,
      entry->author,
      resolve(to, &attachment, entry->attachment) ? WS_STR("attachment") : WS_STR(""),
  };
  ws_writer_gap(&to->writer, WS_GAP_PARAGRAPH);
  for (size_t i = 0, written = 0; i < WS_COUNT(details); i++) {
    if (!details[i].len) continue;
    if (written++) ws_writer_text(&to->writer, WS_STR(" · "));
    write_link(to, details[i], i == WS_COUNT(details) - 1 ? &attachment : NULL);
  }
}

static bool write_entry(feed_writer *to, const ws_feed_item *entry) {
  ws_url url;
  bool is_linked = resolve(to, &url, entry->url);
  ws_str title = ws_plain_line(entry->title, &to->scratch).len ? entry->title : WS_STR("Untitled");
  ws_writer_gap(&to->writer, WS_GAP_PARAGRAPH);
  to->writer.heading = ENTRY_LEVEL;
  write_link(to, title, is_linked ? &url : NULL);
  to->writer.heading = 0;
  ws_page_add_heading(to->page, ENTRY_LEVEL, title, to->writer.line_offset);
  write_details(to, entry);
  if (to->page->markdown.len > WS_WRITER_MAX_SIZE)
    return ws_html_refuse(to->error, WS_HTML_TOO_LARGE, limits_of(to->source));
  return write_text(to, entry, is_linked ? &url : to->source->url);
}

bool ws_feed_write(ws_page *page, const ws_feed *feed, const ws_source *source, ws_error *error) {
  feed_writer to = {.page = page, .source = source, .writer.out = &page->markdown, .error = error};
  ws_page_set_line(&page->title, feed->own.title);
  page->has_moved_headline = page->title.len > 0;
  ws_page_set_line(&page->author, feed->own.author);
  ws_page_set_line(&page->language, feed->own.language);
  bool is_written = write_text(&to, &feed->own, source->url);
  for (size_t i = 0; is_written && i < feed->count; i++)
    is_written =
        ws_feed_is_within_limits(feed, source, error) && write_entry(&to, &feed->entries[i]);
  if (!feed->count) write_plain(&to, WS_STR("The feed has no entries."));
  ws_writer_finish(&to.writer);
  page->arena.failed |= to.urls.failed || to.scratch.failed;
  ws_arena_release(&to.urls);
  ws_buffer_release(&to.scratch);
  return is_written;
}
