#include "redis/client.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

#include "base/clock.h"
#include "redis/connection.h"

/* Waiting is counted in ticks of the loop and not on the clock: a host that was busy elsewhere, and
 * has not yet read a reply, says nothing about Redis. */
enum { TICK_MILLISECONDS = 50, TIMEOUT_TICKS = 6, MAX_BACKLOG = 32 * 1024 * 1024 };

static const double RETRY_SECONDS = 0.5;

struct ws_redis_client {
  ws_redis_address address;
  ws_store_host host;
  uv_timer_t ticker;

  ws_connection *connection; /* or NULL */
  bool is_connected;         /* and not still connecting */
  int greetings;             /* yet to be answered; nothing else is sent before they are */
  ws_link commands;          /* not yet answered, oldest first */
  ws_link *unsent;           /* the first of them that has not left whole, or the list's head */
  size_t backlog;            /* their bytes */
  unsigned tick, progress_tick;

  bool has_served; /* this connection has, so losing it is no sign of an outage */
  bool is_down;    /* as last reported */
  bool is_slow;    /* so questions do not wait for the next connection */
  bool is_closing;
  double next_dial;
};

static ws_redis_command *command_of(ws_link *link) {
  return WS_OWNER(link, ws_redis_command, link);
}

static void discard(ws_redis_client *client, ws_redis_command *command) {
  if (client->unsent == &command->link) client->unsent = command->link.next;
  ws_list_remove(&command->link);
  client->backlog -= command->len;
  redisFreeCommand(command->bytes);
  free(command);
}

/* Closes the connection, and lines up for the next one whatever went unanswered. */
static void hang_up(ws_redis_client *client) {
  if (client->connection) ws_connection_close(client->connection);
  client->connection = NULL;
  client->is_connected = client->has_served = false;
  client->greetings = 0;
  client->unsent = client->commands.next;
  WS_LIST_EACH (link, &client->commands) {
    command_of(link)->sent = 0;
    if (command_of(link)->kind == WS_REDIS_GREETING) discard(client, command_of(link));
  }
}

static void on_closed(uv_handle_t *handle) {
  ws_redis_client *client = handle->data;
  ws_arena_release(&client->address.arena);
  free(client);
}

static void finish_closing(ws_redis_client *client) {
  hang_up(client);
  WS_LIST_EACH (link, &client->commands) discard(client, command_of(link));
  uv_close((uv_handle_t *)&client->ticker, on_closed);
}

/* Stops sharing. Connecting goes on, so that a slow name is resolved in the end. */
static void fail(ws_redis_client *client, const char *problem) {
  if (client->is_closing) {
    finish_closing(client);
    return;
  }
  if (client->is_connected) hang_up(client);
  uv_timer_stop(&client->ticker);
  client->next_dial = INFINITY;
  if (!client->is_down) {
    client->is_down = true;
    ws_error report;
    ws_error_set(&report, WS_ERROR_NETWORK, "Redis at %s: %s", client->address.name, problem);
    client->host.report(client->host.context, report.message);
  }
  /* These callbacks can add only debts, which go to the end of the list, so the walk is safe. */
  WS_LIST_EACH (link, &client->commands) {
    ws_redis_command *command = command_of(link);
    if (command->kind == WS_REDIS_QUESTION) command->answer(command, NULL);
    if (command->kind != WS_REDIS_DEBT) discard(client, command);
  }
  client->next_dial = ws_clock_now() + RETRY_SECONDS;
}

static const ws_redis_command *first_question(ws_link *commands) {
  WS_LIST_EACH (link, commands) {
    if (command_of(link)->kind == WS_REDIS_QUESTION) return command_of(link);
  }
  return NULL;
}

static void on_tick(uv_timer_t *ticker) {
  ws_redis_client *client = ticker->data;
  const ws_redis_command *question = first_question(&client->commands);
  /* A TLS handshake takes up to two more round trips. */
  unsigned timeout = TIMEOUT_TICKS * (client->address.is_tls && !client->has_served ? 2 : 1);
  client->tick++;
  if (!question && !client->is_connected) {
    uv_timer_stop(ticker);
  } else if (client->tick - (question ? question->asked_tick : client->progress_tick) >= timeout) {
    client->is_slow = true;
    fail(client, "no answer in time");
  }
}

static void start_ticking(ws_redis_client *client) {
  if (uv_is_active((uv_handle_t *)&client->ticker)) return;
  client->progress_tick = client->tick;
  uv_update_time(client->host.loop);
  uv_timer_start(&client->ticker, on_tick, TICK_MILLISECONDS, TICK_MILLISECONDS);
}

static void flush(ws_redis_client *client) {
  for (; client->is_connected && client->unsent != &client->commands;
       client->unsent = client->unsent->next) {
    ws_redis_command *command = command_of(client->unsent);
    if (client->greetings > 0 && command->kind != WS_REDIS_GREETING) return;
    ws_str rest = ws_str_skip((ws_str){command->bytes, command->len}, command->sent);
    command->sent += ws_connection_send(client->connection, rest);
    if (command->sent < command->len) return;
    command->may_have_run = true;
  }
}

/* Puts the command in the list, ahead of `place`. Frees it when memory has run out. */
static bool enqueue(ws_redis_client *client, ws_link *place, ws_redis_command *command,
                    const char *format, va_list arguments) {
  int len = command ? redisvFormatCommand(&command->bytes, format, arguments) : -1;
  if (len < 0) {
    free(command);
    return false;
  }
  command->len = (size_t)len;
  command->asked_tick = client->tick;
  client->backlog += command->len;
  ws_list_append(place, &command->link);
  if (client->unsent == place) client->unsent = &command->link;
  return true;
}

ws_redis_command *ws_redis_command_new(ws_redis_kind kind) {
  ws_redis_command *command = calloc(1, sizeof *command);
  if (command) command->kind = kind;
  return command;
}

/* Greetings go ahead of all else, so the last one added is the first one sent. */
static bool add_greeting(ws_redis_client *client, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  bool is_added =
      enqueue(client, client->unsent, ws_redis_command_new(WS_REDIS_GREETING), format, arguments);
  va_end(arguments);
  client->greetings += is_added;
  return is_added;
}

static bool add_greetings(ws_redis_client *client) {
  const ws_redis_address *address = &client->address;
  /* Changes nothing, but fails on a replica and without the rights that we need. */
  if (!add_greeting(client, "EVAL %s 1 websearch:probe", "return redis.call('DEL', KEYS[1])"))
    return false;
  if (address->database && !add_greeting(client, "SELECT %s", address->database)) return false;
  const char *password = address->password;
  if (address->user)
    return add_greeting(client, "AUTH %s %s", address->user, password ? password : "");
  return !password || add_greeting(client, "AUTH %s", password);
}

/* An error reply in our words. The server's own are never shown: they may quote the password. */
static const char *explain(const redisReply *refusal) {
  static const struct {
    const char *start, *meaning;
  } known[] = {
      {"NOAUTH", "it needs a password"},
      {"WRONGPASS", "it refused the user or the password"},
      {"ERR invalid password", "it refused the password"},
      {"ERR AUTH", "it has no password, but one was given"},
      {"ERR DB index", "it has no such database"},
      {"ERR max number of clients", "it has too many clients"},
      {"NOPERM", "the user lacks a permission"},
      {"ERR The user executing", "the user lacks a permission"},
      {"DENIED", "it is in protected mode"},
      {"READONLY", "it is a read-only replica"},
      {"LOADING", "it is loading its data"},
      {"BUSY", "it is busy with a script"},
      {"OOM", "it is out of memory"},
      {"MISCONF", "it cannot save its data, and refuses writes"},
      {"MOVED", "Redis Cluster is not supported"},
      {"CROSSSLOT", "Redis Cluster is not supported"},
  };
  for (size_t i = 0; i < WS_COUNT(known); i++) {
    if (ws_str_starts_with(ws_str_of(refusal->str), ws_str_of(known[i].start))) {
      return known[i].meaning;
    }
  }
  return "it refused a command";
}

static const char garbled[] = "its reply made no sense";

/* Returns a problem, or NULL. */
static const char *take_reply(ws_redis_client *client, const redisReply *reply) {
  if (client->commands.next == client->unsent) return garbled;
  ws_redis_command *command = command_of(client->commands.next);
  bool is_awaited = command->kind == WS_REDIS_QUESTION || command->kind == WS_REDIS_GREETING;
  if (is_awaited && reply->type == REDIS_REPLY_ERROR) return explain(reply);

  if (command->kind == WS_REDIS_GREETING && --client->greetings == 0) client->is_slow = false;
  if (command->kind == WS_REDIS_QUESTION) {
    ws_str text = {reply->str, reply->len};
    if (reply->type != REDIS_REPLY_STRING || !command->answer(command, &text)) return garbled;
    if (client->is_down) client->host.report(client->host.context, NULL);
    client->is_down = false;
  }
  if (command->kind != WS_REDIS_GREETING) client->has_served = true;
  if (!client->is_closing) client->progress_tick = client->tick;
  discard(client, command);
  return NULL;
}

static void dial(ws_redis_client *client);

/* Servers close idle connections, and a host that was not stepping learns of it only now. */
static void on_lost(ws_redis_client *client) {
  if (!client->has_served || client->is_closing) {
    bool is_anonymous = client->address.is_tls && !client->address.cert_file && client->greetings;
    fail(client, is_anonymous
                     ? "it closed the connection; it may want a client certificate (cert_file)"
                     : "it closed the connection");
    return;
  }
  hang_up(client);
  if (client->backlog > 0) dial(client);
}

static void on_ready(void *context) {
  ws_redis_client *client = context;
  redisReply *reply = NULL;
  ws_received status;
  while ((status = ws_connection_receive(client->connection, &reply)) == WS_RECEIVED_REPLY) {
    const char *problem = take_reply(client, reply);
    freeReplyObject(reply);
    if (problem) {
      fail(client, problem);
      return;
    }
  }
  if (status == WS_RECEIVED_GARBAGE) {
    fail(client, garbled);
  } else if (status == WS_RECEIVED_END) {
    on_lost(client);
  } else if (client->backlog > 0) {
    flush(client);
  } else if (client->is_closing) {
    finish_closing(client);
  } else {
    uv_timer_stop(&client->ticker);
  }
}

static void on_connected(void *context, const char *problem) {
  ws_redis_client *client = context;
  if (!problem && !add_greetings(client)) problem = "out of memory";
  if (problem) {
    hang_up(client);
    fail(client, problem);
    return;
  }
  client->is_connected = true;
  client->progress_tick = client->tick;
  start_ticking(client);
  flush(client);
}

static void dial(ws_redis_client *client) {
  static const ws_connection_events events = {on_connected, on_ready};
  client->connection = ws_connection_open(client->host.loop, &client->address, &events, client);
  if (!client->connection) fail(client, "memory or file descriptors have run out");
}

bool ws_redis_client_send(ws_redis_client *client, ws_redis_command *command, const char *format,
                          ...) {
  if (!command) return false;
  if (!client->connection && ws_clock_now() >= client->next_dial) dial(client);
  bool is_reachable = client->connection && !client->is_slow;
  if (client->backlog > MAX_BACKLOG || !(is_reachable || command->kind == WS_REDIS_DEBT)) {
    free(command);
    return false;
  }
  va_list arguments;
  va_start(arguments, format);
  bool is_queued = enqueue(client, &client->commands, command, format, arguments);
  va_end(arguments);
  if (is_queued && (client->is_connected || is_reachable)) start_ticking(client);
  flush(client);
  return is_queued;
}

ws_redis_client *ws_redis_client_new(const char *url, ws_store_host host, ws_error *error) {
  ws_redis_address address;
  bool is_valid = ws_redis_address_parse(&address, url, error);
  ws_redis_client *client = is_valid ? malloc(sizeof *client) : NULL;
  if (!client) {
    if (is_valid) ws_error_no_memory(error);
    ws_arena_release(&address.arena);
    return NULL;
  }
  *client = (ws_redis_client){
      .address = address, .host = host, .ticker.data = client, .unsent = &client->commands};
  uv_timer_init(host.loop, &client->ticker);
  ws_list_init(&client->commands);
  return client;
}

void ws_redis_client_close(ws_redis_client *client) {
  client->is_closing = true;
  WS_LIST_EACH (link, &client->commands) {
    if (command_of(link)->kind == WS_REDIS_QUESTION) command_of(link)->kind = WS_REDIS_NOTICE;
  }
  if (!client->has_served || client->backlog == 0) finish_closing(client);
}
