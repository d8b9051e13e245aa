#include "engine/reader.h"

#include "engine/address_check.h"
#include "engine/conversion.h"

typedef struct {
  ws_call call;
  ws_conversion *conversion; /* NULL unless a worker has the page */
  bool has_used_https;
} reading;

static void send_request(ws_attempt *attempt) {
  ws_call_start(&((reading *)attempt->backend_state)->call);
}

/* A site's headers were safe on https, so a redirect to plain http does not get them. */
static void set_headers(reading *self, const ws_url *url) {
  ws_attempt *attempt = self->call.attempt;
  ws_task *task = attempt->task;
  ws_request *request = &self->call.request;
  self->has_used_https |= url->scheme == WS_URL_HTTPS;
  bool is_downgraded = self->has_used_https && url->scheme != WS_URL_HTTPS;
  const ws_page_site *site = is_downgraded ? NULL : ws_sites_find(task->engine->sites, url);
  ws_texts lines = site ? site->headers : task->engine->page_headers;
  request->headers = NULL;
  for (size_t i = 0; i < lines.count; i++)
    ws_request_add_header(request, &task->arena, lines.items[i]);
  request->own_cookies = site && site->cookies.len ? site->cookies.data : NULL;
  for (size_t i = 0; site && i < site->secrets.count; i++)
    ws_texts_add(&attempt->secrets, &task->arena, site->secrets.items[i]);
}

static void visit(ws_call *call, const ws_url *url) {
  ws_attempt *attempt = call->attempt;
  if (!ws_domains_allow(attempt->job->domains, url)) {
    ws_attempt_fail(attempt, WS_ERROR_CONFIG,
                    "a redirect to a page that the domain lists rule out");
    return;
  }
  if (call->transfer)
    call->request.cookies = ws_transfer_cookies(call->transfer, &attempt->task->arena);
  ws_call_stop(call);
  set_headers(WS_OWNER(call, reading, call), url);
  call->request.url = *url;
  if (attempt->task->engine->pages_may_be_proxied) {
    ws_address_check_start(attempt, url, send_request);
  } else {
    send_request(attempt);
  }
}

/* `status` is 0 when the page's own text forwards the reader. */
static void follow(ws_call *call, ws_str location, int status) {
  ws_url target;
  ws_error error = {.status = status};
  if (ws_call_count_redirect(call, location, &target, &error)) {
    visit(call, &target);
  } else {
    ws_attempt_finish(call->attempt, &error);
  }
}

static void on_converted(ws_call *call, ws_converted_page *converted, const ws_error *failure) {
  ws_attempt *attempt = call->attempt;
  WS_OWNER(call, reading, call)->conversion = NULL;
  if (!converted) {
    /* It may quote the reply's media type. */
    ws_error error = *failure;
    if (attempt->secrets.count)
      ws_error_set(&error, error.kind, "%s",
                   ws_attempt_redact(attempt, ws_str_of(error.message)).data);
    ws_attempt_finish(attempt, &error);
  } else if (converted->page.forward.len == 0) {
    attempt->page = ws_converted_page_retain(converted);
    ws_answer_warn(&attempt->answer, ws_str_of(converted->page.warning));
    ws_attempt_finish(attempt, NULL);
  } else {
    follow(call, ws_buffer_str(&converted->page.forward), 0);
  }
}

static void on_reply(ws_call *call, const ws_reply *reply, const ws_error *failure) {
  if (failure) {
    ws_attempt_finish(call->attempt, failure);
    return;
  }
  ws_error error = {0};
  ws_str location = ws_reply_location(reply);
  if (location.len > 0) {
    follow(call, location, reply->status);
  } else if (reply->status / 100 == 2) {
    reading *self = WS_OWNER(call, reading, call);
    self->conversion = ws_conversion_start(call, reply, on_converted, &error);
    if (!self->conversion) ws_attempt_finish(call->attempt, &error);
  } else {
    error = (ws_error){.status = reply->status, .retry_after = ws_reply_retry_after(reply)};
    ws_error_set(&error, reply->status == 429 ? WS_ERROR_RATE_LIMIT : WS_ERROR_PROVIDER,
                 "the page answered HTTP %d", reply->status);
    ws_attempt_finish(call->attempt, &error);
  }
}

static void start(ws_attempt *attempt) {
  ws_task *task = attempt->task;
  reading *self = attempt->backend_state = ws_arena_calloc(&task->arena, 1, sizeof *self);
  if (!self) {
    ws_task_fail_for_memory(task);
    return;
  }
  ws_call *call = &self->call;
  *call =
      (ws_call){.attempt = attempt,
                .request = {.net = &task->engine->page_net, .method = "GET", .takes_cookies = true},
                .done = on_reply};
  visit(call, &attempt->job->url);
}

static void cancel(ws_attempt *attempt) {
  reading *self = attempt->backend_state;
  ws_conversion_abandon(self->conversion);
}

ws_provider *ws_reader_new(ws_engine *engine) {
  static const ws_backend backend = {.start = start, .cancel = cancel};
  return ws_provider_new(sizeof(ws_provider), &backend, engine, WS_STR("reader"));
}
