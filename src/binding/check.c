#include "binding/check.h"

#include "engine/call.h"
#include "engine/route.h"
#include "provider/diagnostics.h"
#include "sandbox/value.h"

typedef struct {
  ws_request request; /* what it points to is in the task's arena */
  ws_reply reply;     /* status 0 until one comes */
} exchange;

typedef struct {
  ws_call_transport transport;
  ws_diagnostics diagnostics;
  ws_reply *replies; /* while offline, one for each request in turn */
  size_t reply_count;
  exchange *exchanges;
  size_t exchange_count;
} check;

static check *check_of(const ws_task *task) { return WS_OWNER(task->transport, check, transport); }

static void record_reply(ws_call *call, const ws_reply *reply, const ws_error *error) {
  ws_task *task = call->attempt->task;
  if (reply && !task->arena.failed) {
    check_of(task)->exchanges[call->number].reply =
        (ws_reply){reply->status, ws_arena_copy(&task->arena, reply->headers),
                   ws_arena_copy(&task->arena, reply->body)};
  }
  call->done(call, reply, error);
}

static void play_reply(ws_timer *timer) {
  static const ws_error none = {.kind = WS_ERROR_OTHER,
                                .message = "no reply was given for this request"};
  ws_call *call = WS_OWNER(timer, ws_call, timer);
  const check *self = check_of(call->attempt->task);
  bool is_given = call->number < self->reply_count;
  record_reply(call, is_given ? &self->replies[call->number] : NULL, is_given ? NULL : &none);
}

static void send_call(ws_call *call) {
  ws_task *task = call->attempt->task;
  check *self = check_of(task);
  if (!call->request.method || call->request.resolves_only) {
    ws_call_send(call, call->done);
    return;
  }
  call->number = self->exchange_count;
  exchange *grown = ws_arena_extend(&task->arena, self->exchanges, call->number, sizeof *grown);
  if (grown) {
    grown[self->exchange_count++] = (exchange){.request = call->request};
    self->exchanges = grown;
  }
  if (self->transport.is_offline) {
    self->transport.is_spent = self->exchange_count >= self->reply_count;
    ws_timer_start(&task->engine->loop.timers, &call->timer, WS_SOON, play_reply);
  } else {
    ws_call_send(call, record_reply);
  }
}

void ws_check_read(lua_State *L, ws_task *task) {
  check *self = ws_arena_calloc(&task->arena, 1, sizeof *self);
  if (!self) return;
  task->transport = &self->transport;
  task->diagnostics = &self->diagnostics;
  self->transport =
      (ws_call_transport){.send = send_call, .is_offline = ws_field_push_table(L, -1, "replies")};
  size_t count = self->transport.is_offline ? lua_rawlen(L, -1) : 0;
  self->replies = ws_arena_calloc(&task->arena, count, sizeof *self->replies);
  for (; self->replies && self->reply_count < count; self->reply_count++) {
    lua_rawgeti(L, -1, (lua_Integer)self->reply_count + 1);
    self->replies[self->reply_count] = (ws_reply){
        .status = (int)ws_field_number(L, -1, "status", 200),
        .headers = ws_field_copy(L, -1, "headers", &task->arena),
        .body = ws_field_copy(L, -1, "body", &task->arena),
    };
    lua_pop(L, 1);
  }
}

static void push_request(lua_State *L, const ws_request *request) {
  lua_newtable(L);
  ws_field_set_text(L, "method", ws_str_of(request->method));
  ws_field_set_text(L, "url", request->url.text);
  if (request->body.data) ws_field_set_text(L, "body", request->body);
  lua_newtable(L);
  for (const struct curl_slist *line = request->headers; line; line = line->next) {
    lua_pushstring(L, line->data);
    ws_value_append(L);
  }
  lua_setfield(L, -2, "headers");
}

static void push_reply(lua_State *L, const ws_reply *reply) {
  lua_newtable(L);
  ws_field_set_number(L, "status", reply->status);
  ws_field_set_text(L, "headers", reply->headers);
  ws_field_set_text(L, "body", reply->body);
}

static void push_unknown_field(lua_State *L, const ws_unknown_field *field) {
  lua_newtable(L);
  ws_field_set_text(L, "place", ws_str_of(field->place));
  ws_field_set_text(L, "name", field->name);
  lua_newtable(L);
  for (const char *const *name = field->known; name && *name; name++) {
    lua_pushstring(L, *name);
    ws_value_append(L);
  }
  lua_setfield(L, -2, "known");
}

void ws_check_push(lua_State *L, const ws_task *task) {
  const check *self = check_of(task);
  lua_newtable(L);
  /* The script is alone in its chain. Its warnings are given here too, since a failure has none. */
  const ws_attempt *attempt = task->route_count ? task->routes[0]->attempts : &(ws_attempt){0};
  ws_field_set_list(L, "secrets", attempt->secrets);
  ws_field_set_list(L, "warnings", attempt->answer.warnings);
  ws_field_set_list(L, "raised", self->diagnostics.raised);
  ws_field_set_list(L, "declined", self->diagnostics.declined);
  ws_field_set_boolean(L, "has_unread_reply", self->diagnostics.has_unread_reply);
  lua_newtable(L);
  for (size_t i = 0; i < self->diagnostics.unknown_field_count; i++) {
    push_unknown_field(L, &self->diagnostics.unknown_fields[i]);
    ws_value_append(L);
  }
  lua_setfield(L, -2, "unknown_fields");
  lua_newtable(L);
  for (size_t i = 0; i < self->exchange_count; i++) {
    const exchange *each = &self->exchanges[i];
    lua_newtable(L);
    push_request(L, &each->request);
    lua_setfield(L, -2, "request");
    if (each->reply.status) {
      push_reply(L, &each->reply);
      lua_setfield(L, -2, "reply");
    }
    ws_value_append(L);
  }
  lua_setfield(L, -2, "exchanges");
}
