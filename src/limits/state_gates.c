#include "limits/state_gates.h"

#include <math.h>

/* All are in seconds. It is not known when a slot will be free, so engines near the front of the
 * line ask this often. */
static const double POLL = 0.01;
/* An engine that is this late for its turn has given up or been stopped, and loses its place. */
static const double LATENESS = 0.25;
/* An engine that waited arrives a little after its turn. This much of that is not added to the
 * pace. */
static const double SLACK = 0.005;
/* How long other engines wait for a service's first reply, which may name its rate. */
static const double FIRST_REPLY_TIMEOUT = 1;

enum { MAX_CLAIMS = 160 };

/* A slot or a place in the line. It counts until `end`, and only while its id is held. */
typedef struct {
  uint64_t id;
  uint64_t engine; /* equal to `id` for a place in the line */
  double end;
} claim;

typedef struct {
  uint64_t checksum;
  double made, next_turn, rest_end;
  double interval;  /* learnt from the service, or 0 */
  double reply_due; /* until then, the first reply may still be on its way here */
  uint32_t rest_kind;
  uint16_t has_replied;
  uint16_t count;
  claim claims[MAX_CLAIMS]; /* oldest first */
} record;

_Static_assert(sizeof(record) <= WS_STATE_PAGE, "a gate fits its page");

/* A record, and where it belongs. The file is locked from `load` to `save`. */
typedef struct {
  ws_state_file *file;
  uint64_t name;
  size_t offset;
  double now;
  record gate;
} page;

static size_t size_of(const record *gate) {
  return offsetof(record, claims) + gate->count * sizeof(claim);
}

/* When every page is taken, a new gate replaces the oldest. */
static bool find_page(page *self) {
  ws_state_header *header = &self->file->header;
  size_t place = 0;
  while (place < WS_STATE_GATES && header->gates[place] != self->name) place++;
  if (place == WS_STATE_GATES) {
    place = header->next_gate++ % WS_STATE_GATES;
    header->gates[place] = self->name;
    if (!ws_state_write_header(self->file)) return false;
  }
  self->offset = WS_STATE_GATES_AT + place * WS_STATE_PAGE;
  return true;
}

static bool load(page *self, ws_state_file *file, const ws_digest *key) {
  if (!ws_state_lock(file)) return false;
  self->file = file;
  self->name = ws_state_name_of(file, key);
  self->now = ws_boot_seconds();
  if (!find_page(self)) {
    ws_state_unlock(file);
    return false;
  }
  record *gate = &self->gate;
  ws_state_read(file, gate, sizeof *gate, self->offset);
  if (gate->count > MAX_CLAIMS ||
      gate->checksum != ws_state_checksum(gate, size_of(gate), self->name)) {
    *gate = (record){.made = self->now};
  }
  return true;
}

static bool save(page *self) {
  record *gate = &self->gate;
  gate->checksum = ws_state_checksum(gate, size_of(gate), self->name);
  bool is_saved = ws_state_write(self->file, gate, size_of(gate), self->offset);
  ws_state_unlock(self->file);
  return is_saved;
}

/* What an engine finds at the gate. */
typedef struct {
  claim *place; /* its own in the line, or NULL */
  size_t ahead; /* of it in the line */
  size_t slots, others_slots;
} standing;

/* Also drops the claims that have ended. */
static standing survey(page *self, uint64_t engine) {
  record *gate = &self->gate;
  standing found = {0};
  uint16_t kept = 0;
  for (size_t i = 0; i < gate->count; i++) {
    claim next = gate->claims[i];
    if (next.id == engine) {
      found.place = &gate->claims[kept];
    } else if (next.end < self->now || !ws_state_is_held(self->file, next.id)) {
      continue;
    } else if (next.id == next.engine) {
      found.ahead += !found.place;
    } else {
      found.slots++;
      found.others_slots += next.engine != engine;
    }
    gate->claims[kept++] = next;
  }
  gate->count = kept;
  return found;
}

static void add_claim(page *self, claim added) {
  if (self->gate.count == MAX_CLAIMS) return;
  self->gate.claims[self->gate.count++] = added;
  ws_state_hold(self->file, added.id);
}

static void leave_line(record *gate, claim *place) {
  if (!place) return;
  gate->count--;
  memmove(place, place + 1, (size_t)(gate->claims + gate->count - place) * sizeof *place);
}

/* Runs that start together must not all send before any of them has learnt the rate. A reply is
 * recorded just after its slot is freed, so the wait outlasts the slot by a moment. */
static bool awaits_first_reply(page *self, standing found) {
  record *gate = &self->gate;
  if (gate->has_replied || self->now > gate->made + FIRST_REPLY_TIMEOUT) return false;
  if (found.others_slots > 0) gate->reply_due = self->now + 3 * POLL;
  return self->now < gate->reply_due;
}

static ws_store_reply decide(page *self, ws_store_limits limits, uint64_t engine, uint64_t slot) {
  record *gate = &self->gate;
  double now = self->now;
  standing found = survey(self, engine);
  if (gate->rest_end > now) {
    leave_line(gate, found.place);
    return (ws_store_reply){.status = WS_STORE_RESTING,
                            .seconds = gate->rest_end - now,
                            .kind = gate->rest_kind == WS_ERROR_QUOTA ? WS_ERROR_QUOTA
                                                                      : WS_ERROR_RATE_LIMIT};
  }
  double learnt = limits.is_fixed ? 0 : gate->interval;
  double interval = learnt > 0 ? learnt : limits.interval;
  double turn = fmax(gate->next_turn, found.place ? now - SLACK : now);
  double wait = turn + (double)found.ahead * interval - now;
  if (found.slots + found.ahead >= limits.concurrency) {
    double rounds = (double)(found.slots + found.ahead) / (double)limits.concurrency;
    wait = fmax(wait, fmin(POLL * rounds, WS_STORE_LONGEST_POLL));
  }
  if (!limits.is_fixed && interval == 0 && awaits_first_reply(self, found)) wait = fmax(wait, POLL);

  if (wait > 0) {
    claim place = {.id = engine, .engine = engine, .end = now + wait + LATENESS};
    if (found.place) {
      *found.place = place;
    } else {
      add_claim(self, place);
    }
    return (ws_store_reply){.status = WS_STORE_NO, .seconds = wait, .interval = learnt};
  }
  leave_line(gate, found.place);
  add_claim(self, (claim){.id = slot, .engine = engine, .end = now + limits.lease});
  gate->next_turn = turn + interval;
  return (ws_store_reply){.status = WS_STORE_YES, .slot = slot, .interval = learnt};
}

ws_store_reply ws_state_acquire(ws_state_file *file, const ws_digest *key, ws_store_limits limits,
                                uint64_t engine, uint64_t slot) {
  page self;
  if (load(&self, file, key)) {
    ws_store_reply reply = decide(&self, limits, engine, slot);
    if (save(&self)) return reply;
    ws_state_end_hold(file, slot);
  }
  return (ws_store_reply){.status = WS_STORE_UNAVAILABLE};
}

void ws_state_postpone(ws_state_file *file, const ws_digest *key, double seconds) {
  page self;
  if (!load(&self, file, key)) return;
  self.gate.next_turn = fmax(self.gate.next_turn, self.now + seconds);
  save(&self);
}

void ws_state_learn(ws_state_file *file, const ws_digest *key, double interval) {
  page self;
  if (!load(&self, file, key)) return;
  self.gate.has_replied = true;
  if (interval > 0 && interval != self.gate.interval) {
    self.gate.interval = interval;
    self.gate.next_turn = self.now + interval;
  }
  save(&self);
}

void ws_state_rest(ws_state_file *file, const ws_digest *key, ws_error_kind kind, double seconds) {
  page self;
  if (!load(&self, file, key)) return;
  if (self.now + seconds > self.gate.rest_end) {
    self.gate.rest_end = self.now + seconds;
    self.gate.rest_kind = kind;
  }
  save(&self);
}
