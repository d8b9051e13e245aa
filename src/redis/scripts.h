/* What runs inside Redis, so that each decision is atomic and on one clock. This is Redis's own
 * Lua 5.1. Times are microseconds. An answer is a letter for its status, a time, a space and any
 * text. */
#ifndef WS_REDIS_SCRIPTS_H
#define WS_REDIS_SCRIPTS_H

/* Workers that must wait stand in a line, so the one that asks most often gains nothing. Each is
 * told when to come back, and loses its place when it is 100 ms later than its distance
 * explains: it has gone or given up. One that waited arrives a little after its turn; up to 5 ms of
 * that is not added to the pace. Nobody can say when a slot will be free, so those near the front
 * ask every 10 ms.
 *
 * `learnt` is the interval that replies named, or 0 when they named none. Before the first reply it
 * is the worker that sent first, and when. Others wait up to a second for that reply, and since it
 * is recorded just after its slot is freed, the pace makes the wait outlast the slot by 30 ms. */
#define WS_REDIS_ACQUIRE                                                                           \
  "local slots, pace, line, due, rest, learnt = unpack(KEYS)\n"                                    \
  "local worker, slot = ARGV[1], ARGV[2]\n"                                                        \
  "local concurrency, interval, lease = tonumber(ARGV[3]), tonumber(ARGV[4]), tonumber(ARGV[5])\n" \
  "local call, time = redis.call, redis.call('TIME')\n"                                            \
  "local now = time[1] * 1e6 + time[2]\n"                                                          \
  "local round_trip, is_fixed = tonumber(ARGV[6]), ARGV[7] == '1'\n"                               \
  "local known = not is_fixed and call('GET', learnt) or ''\n"                                     \
  "local first, since = string.match(known, '^(%d+) (%d+)$')\n"                                    \
  "local is_untried = known == '' and not is_fixed and interval == 0\n"                            \
  "if first or known == '0' then known = '' end\n"                                                 \
  "interval = tonumber(known) or interval\n"                                                       \
  "local function add(key, member, score, life)\n"                                                 \
  "  call('ZADD', key, score, member)\n"                                                           \
  "  if call('PTTL', key) < life / 1e3 then call('PEXPIRE', key, math.ceil(life / 1e3)) end\n"     \
  "end\n"                                                                                          \
  "local function leave(who) call('ZREM', line, who) call('ZREM', due, who) end\n"                 \
  "local resting = call('PTTL', rest)\n"                                                           \
  "if resting > 0 then\n"                                                                          \
  "  leave(worker)\n"                                                                              \
  "  return string.format('r%.0f %s', resting * 1e3, call('GET', rest))\n"                         \
  "end\n"                                                                                          \
  "call('ZREMRANGEBYSCORE', slots, 0, now)\n"                                                      \
  "if call('ZSCORE', slots, slot) then return 'y0 ' .. known end\n"                                \
  "for _, who in ipairs(call('ZRANGEBYSCORE', due, 0, now - 1e5)) do\n"                            \
  "  if who ~= worker then leave(who) end\n"                                                       \
  "end\n"                                                                                          \
  "local place = call('ZRANK', line, worker)\n"                                                    \
  "local ahead = place or call('ZCARD', line)\n"                                                   \
  "local turn = math.max(tonumber(call('GET', pace)) or 0, place and now - 5e3 or now)\n"          \
  "local wait = turn + ahead * interval - now\n"                                                   \
  "local excess = call('ZCARD', slots) + ahead - concurrency\n"                                    \
  "if excess >= 0 then wait = math.max(wait, math.min(1e4 * (1 + excess / concurrency), 1e5)) "    \
  "end\n"                                                                                          \
  "if first and first ~= worker and now < since + 1e6 then\n"                                      \
  "  if call('ZCARD', slots) > 0 then call('SET', pace, now + 3e4, 'PX', 40) end\n"                \
  "  if turn > now or call('ZCARD', slots) > 0 then wait = 1e4 end\n"                              \
  "end\n"                                                                                          \
  "if wait > 0 then\n"                                                                             \
  "  add(line, worker, call('ZSCORE', line, worker) or now, wait + 1e6)\n"                         \
  "  add(due, worker, now + wait + round_trip, wait + 1e6)\n"                                      \
  "  return string.format('n%.0f ', wait) .. known\n"                                              \
  "end\n"                                                                                          \
  "if place then leave(worker) end\n"                                                              \
  "if is_untried then\n"                                                                           \
  "  call('SET', learnt, string.format('%s %.0f', worker, now), 'EX', 86400)\n"                    \
  "end\n"                                                                                          \
  "add(slots, slot, now + lease, lease)\n"                                                         \
  "if interval > 0 then call('SET', pace, turn + interval, 'PX', math.ceil(interval / 1e3) + 10) " \
  "end\n"                                                                                          \
  "return 'y0 ' .. known\n"

#define WS_REDIS_POSTPONE                                                                          \
  "local time = redis.call('TIME')\n"                                                              \
  "local turn = time[1] * 1e6 + time[2] + ARGV[1]\n"                                               \
  "if turn > (tonumber(redis.call('GET', KEYS[1])) or 0) then\n"                                   \
  "  redis.call('SET', KEYS[1], turn, 'PX', math.ceil(ARGV[1] / 1e3) + 10)\n"                      \
  "end\n"

/* A new interval replaces the pace that the old one set. It is remembered for a day. A reply
 * that named none does not undo it. */
#define WS_REDIS_LEARN                                                                             \
  "local known = redis.call('GET', KEYS[2])\n"                                                     \
  "if ARGV[1] == '0' and tonumber(known) then return end\n"                                        \
  "if ARGV[1] ~= '0' and known ~= ARGV[1] then\n"                                                  \
  "  local time = redis.call('TIME')\n"                                                            \
  "  local turn = time[1] * 1e6 + time[2] + ARGV[1]\n"                                             \
  "  redis.call('SET', KEYS[1], turn, 'PX', math.ceil(ARGV[1] / 1e3) + 10)\n"                      \
  "end\n"                                                                                          \
  "redis.call('SET', KEYS[2], ARGV[1], 'EX', 86400)\n"

/* A shorter rest never cuts a longer one. */
#define WS_REDIS_REST                                                                              \
  "local milliseconds = math.ceil(ARGV[2] / 1e3)\n"                                                \
  "if redis.call('PTTL', KEYS[1]) < milliseconds then\n"                                           \
  "  redis.call('SET', KEYS[1], ARGV[1], 'PX', milliseconds)\n"                                    \
  "end\n"

#define WS_REDIS_GET                                                                               \
  "local left = redis.call('PTTL', KEYS[1])\n"                                                     \
  "if left <= 0 then return 'n0 ' end\n"                                                           \
  "return string.format('y%.0f ', left * 1e3) .. redis.call('GET', KEYS[1])\n"

#endif
