#include "reader/html/html_page.h"

#include "reader/content/main_content.h"
#include "reader/html/facts.h"
#include "reader/html/obstacle.h"
#include "reader/html/shadow.h"
#include "reader/html/streamed.h"
#include "reader/render/render.h"

enum {
  PAGE_MEMORY = 256 * 1024 * 1024,
  NOTICE_SIZE = 300,            /* bytes of text in which a page can only point on */
  LONGEST_TEASER = 1000,        /* bytes of prose that may stand in for an article */
  LONGEST_FORWARD_SECONDS = 10, /* a later refresh ends a visit, and is no redirect */
};

typedef struct {
  ws_page *page;
  const ws_source *source;
  ws_html_limits limits;
  ws_html_document document;
  ws_metadata metadata;
  ws_url base;
  ws_error *error;
} reading;

/* The URL in a refresh such as "0; url='/new'". Empty when there is none, or it is not due soon. */
static ws_str refresh_target(ws_str content) {
  uint64_t seconds;
  content = ws_str_trim(content);
  ws_str_take_digits(&content, 10, SIZE_MAX, &seconds);
  if (seconds > LONGEST_FORWARD_SECONDS) return WS_STR("");
  ws_str_split(&content, ws_str_starts_with(content, WS_STR(",")) ? ',' : ';');
  ws_str target = ws_str_trim(content), rest = target;
  if (ws_str_equal_fold(ws_str_trim(ws_str_split(&rest, '=')), WS_STR("url"))) {
    target = ws_str_trim(rest);
  }
  if (ws_str_take(&target, WS_STR("'"))) return ws_str_split(&target, '\'');
  if (ws_str_take(&target, WS_STR("\""))) return ws_str_split(&target, '"');
  return target;
}

/* Static sites, which cannot answer 301, leave such a page where one has moved. */
static bool find_forward(reading *job) {
  ws_str reference = refresh_target(job->metadata.meta[WS_META_REFRESH]);
  const ws_url *url = job->source->url;
  ws_url target;
  if (!reference.len || !ws_url_resolve(&target, &job->base, reference, &job->document.arena))
    return false;
  bool is_itself = ws_url_same_origin(url, &target) && ws_str_equal(url->path, target.path) &&
                   ws_str_equal(url->query, target.query);
  if (!is_itself) ws_buffer_add(&job->page->forward, target.text);
  return !is_itself;
}

static bool write_markdown(reading *job, const ws_content *content) {
  return ws_render_markdown(job->page, content, job->source->url, &job->base, job->limits,
                            job->error);
}

/* A stated body is HTML, or text with a paragraph on each line. */
static void add_as_html(ws_buffer *html, ws_str body) {
  if (ws_str_contains(body, WS_STR("</"))) {
    ws_buffer_add(html, body);
    return;
  }
  for (size_t i = 0; i < body.len; i++) {
    char c = body.data[i];
    ws_buffer_add(html, c == '\n' ? WS_STR("<p>") : c == '<' ? WS_STR("&lt;") : (ws_str){&c, 1});
  }
}

/* For a page that a script would fill with the article that its JSON-LD holds. */
static bool write_stated_body(reading *job) {
  ws_buffer html = {0};
  ws_html_document document = {0};
  ws_content content;
  add_as_html(&html, job->metadata.linked.body);
  bool is_written = ws_html_parse(&document, ws_buffer_str(&html),
                                  WS_STR("text/html; charset=utf-8"), job->limits, job->error) &&
                    ((!html.failed && ws_content_find(&content, &document, &job->metadata)) ||
                     ws_error_no_memory(job->error)) &&
                    write_markdown(job, &content);
  ws_html_release(&document);
  ws_buffer_release(&html);
  return is_written;
}

static bool read_document(reading *job) {
  if (!ws_shadow_flatten(&job->document)) return ws_error_no_memory(job->error);
  ws_metadata *metadata = &job->metadata;
  ws_metadata_read(metadata, &job->document, job->source->url);
  if (!metadata->base.data ||
      !ws_url_resolve(&job->base, job->source->url, metadata->base, &job->document.arena))
    job->base = *job->source->url;
  ws_content content;
  if (!ws_content_find(&content, &job->document, metadata)) return ws_error_no_memory(job->error);
  ws_facts_find(job->page, &content, metadata);
  job->page->has_moved_headline = content.headline && !ws_content_keeps(&content, content.headline);
  size_t stated = metadata->linked.body.len;
  if (content.prose < LONGEST_TEASER && stated > 2 * content.prose && stated > content.size / 4)
    return write_stated_body(job);
  if (!write_markdown(job, &content)) return false;
  /* A bot check may refresh to the address that lets a visitor in, and that is not for us. */
  if (!ws_obstacle_check_for_bot_test(job->page, &content, metadata, job->error)) return false;
  if (content.size <= NOTICE_SIZE && find_forward(job)) return true;
  return ws_obstacle_check_for_shell(job->page, &content, job->error);
}

bool ws_html_page_convert(ws_page *page, const ws_source *source, ws_error *error) {
  reading job = {
      .page = page, .source = source, .limits = {PAGE_MEMORY, source->deadline}, .error = error};
  ws_buffer assembled = {0};
  ws_str html = ws_streamed_assemble(source->body, &assembled);
  bool is_read = (!assembled.failed || ws_error_no_memory(error)) &&
                 ws_html_parse(&job.document, html, source->content_type, job.limits, error) &&
                 read_document(&job);
  ws_html_release(&job.document);
  ws_buffer_release(&assembled);
  return is_read;
}
