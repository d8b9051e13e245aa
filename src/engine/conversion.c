#include "engine/conversion.h"

#include <stdlib.h>

#include "engine/pdftotext.h"
#include "engine/route.h"
#include "reader/read.h"

/* The worker touches all but `call`. */
struct ws_conversion {
  ws_work work;
  ws_call *call;
  ws_conversion_done *done;
  ws_arena arena; /* holds the texts and the passages */
  ws_buffer body;
  ws_str content_type;
  ws_url url;
  ws_str query;
  size_t max_chars;
  double deadline;
  bool is_pdf;
  ws_child child;

  ws_converted_page *result;
  ws_passages passages; /* for `query`, if there is one */
  ws_error error;
};

/* Finding them here saves the page a second trip to a worker. False when memory has run out. */
static bool find_passages(ws_conversion *self) {
  return !self->query.len || ws_passages_find(&self->passages, self->result->document.markdown,
                                              self->query, self->max_chars, &self->arena);
}

static void convert(ws_work *work) {
  ws_conversion *self = WS_OWNER(work, ws_conversion, work);
  ws_page *page = &self->result->page;
  ws_str body = ws_buffer_str(&self->body);
  bool is_read =
      self->is_pdf
          ? ws_pdftotext_read(page, &self->child, body, self->deadline, &self->error)
          : ws_page_read(page, body, self->content_type, &self->url, self->deadline, &self->error);
  ws_buffer_release(&self->body);
  if (is_read && !(ws_converted_page_complete(self->result, self->url.text) && find_passages(self)))
    ws_error_no_memory(&self->error);
}

static void on_converted(ws_work *work) {
  ws_conversion *self = WS_OWNER(work, ws_conversion, work);
  ws_attempt *attempt = self->call->attempt;
  if (self->query.len) ws_arena_take(&attempt->task->arena, &self->arena);
  attempt->passages = self->passages;
  self->done(self->call, self->error.kind ? NULL : self->result, &self->error);
}

static void free_conversion(ws_work *work) {
  ws_conversion *self = WS_OWNER(work, ws_conversion, work);
  ws_converted_page_release(self->result);
  ws_buffer_release(&self->body);
  ws_arena_release(&self->arena);
  free(self);
}

ws_conversion *ws_conversion_start(ws_call *call, const ws_reply *reply, ws_conversion_done *done,
                                   ws_error *error) {
  static const ws_work_type type = {.run = convert, .done = on_converted, .free = free_conversion};
  ws_conversion *self = malloc(sizeof *self);
  if (!self) {
    ws_error_no_memory(error);
    return NULL;
  }
  *self = (ws_conversion){.call = call,
                          .done = done,
                          .deadline = call->attempt->route->deadline,
                          .child = WS_CHILD_INITIALIZER,
                          .result = ws_converted_page_new()};
  if (call->transfer) {
    self->body = ws_transfer_take_body(call->transfer);
  } else {
    ws_buffer_add(&self->body, reply->body); /* it came from the task's transport */
  }
  self->query = ws_arena_copy(&self->arena, call->attempt->job->query);
  self->max_chars = ws_job_passage_chars(call->attempt->job);
  self->content_type = ws_arena_copy(&self->arena, ws_reply_header(reply, WS_STR("content-type")));
  if (!self->result || self->body.failed || self->arena.failed ||
      !ws_url_parse(&self->url, call->request.url.text, &self->arena)) {
    free_conversion(&self->work);
    ws_error_no_memory(error);
    return NULL;
  }
  ws_engine *engine = call->attempt->task->engine;
  self->is_pdf = ws_is_pdf(ws_buffer_str(&self->body));
  ws_workers *workers = self->is_pdf ? engine->pdf_workers : engine->workers;
  return ws_work_start(workers, &self->work, &type, error) ? self : NULL;
}

void ws_conversion_abandon(ws_conversion *conversion) {
  if (!conversion) return;
  ws_child_kill(&conversion->child);
  ws_work_abandon(&conversion->work);
}
