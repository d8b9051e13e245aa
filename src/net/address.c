#include "net/address.h"

#include <arpa/inet.h>

#include "text/host.h"

enum { MAPPED_BITS = 96, MAPPED_BYTES = 12, ALL_BITS = 128 };

#define IPV4(a, b, c, bits)                                                                        \
  { {{[10] = 0xFF, 0xFF, a, b, c}}, MAPPED_BITS + (bits) }

static const ws_address_range ANY_IPV4 = IPV4(0, 0, 0, 0);
static const ws_address_range GLOBAL_IPV6 = {{{0x20}}, 3};
static const ws_address_range NAT64 = {{{0x00, 0x64, 0xFF, 0x9B}}, 96};

/* From IANA's registries of special-purpose addresses. */
static const ws_address_range NOT_PUBLIC[] = {
    IPV4(0, 0, 0, 8),                 /* this network */
    IPV4(10, 0, 0, 8),                /* private */
    IPV4(100, 64, 0, 10),             /* carrier-grade NAT */
    IPV4(127, 0, 0, 8),               /* loopback */
    IPV4(169, 254, 0, 16),            /* link-local */
    IPV4(172, 16, 0, 12),             /* private */
    IPV4(192, 0, 0, 24),              /* protocol assignments */
    IPV4(192, 0, 2, 24),              /* documentation */
    IPV4(192, 88, 99, 24),            /* 6to4 relays */
    IPV4(192, 168, 0, 16),            /* private */
    IPV4(198, 18, 0, 15),             /* benchmarking */
    IPV4(198, 51, 100, 24),           /* documentation */
    IPV4(203, 0, 113, 24),            /* documentation */
    IPV4(224, 0, 0, 3),               /* multicast, reserved, broadcast */
    {{{0x20, 0x01}}, 23},             /* protocol assignments, with Teredo */
    {{{0x20, 0x01, 0x0D, 0xB8}}, 32}, /* documentation */
    {{{0x20, 0x02}}, 16},             /* 6to4, which can wrap any IPv4 address */
    {{{0x3F, 0xFF}}, 20},             /* documentation */
};

const ws_address_rule ws_address_rule_public = {
    .ranges = (ws_address_range[]){IPV4(198, 18, 0, 15)}, .range_count = 1};

static const char *const LOCAL_SUFFIXES[] = {".localhost", ".local", ".localdomain", ".internal",
                                             ".home.arpa", ".lan",   ".corp",        ".home"};

static ws_address from_ipv4(const void *bytes) {
  ws_address address = ANY_IPV4.start;
  memcpy(address.bytes + MAPPED_BYTES, bytes, 4);
  return address;
}

bool ws_address_range_contains(const ws_address_range *range, const ws_address *address) {
  unsigned whole = range->bits / 8, rest = range->bits % 8;
  if (memcmp(range->start.bytes, address->bytes, whole) != 0) return false;
  return rest == 0 || (range->start.bytes[whole] ^ address->bytes[whole]) >> (8 - rest) == 0;
}

static bool any_contains(const ws_address_range *ranges, size_t count, const ws_address *address) {
  for (size_t i = 0; i < count; i++) {
    if (ws_address_range_contains(&ranges[i], address)) return true;
  }
  return false;
}

static bool is_public(ws_address address) {
  if (ws_address_range_contains(&NAT64, &address))
    address = from_ipv4(address.bytes + MAPPED_BYTES);
  return (ws_address_range_contains(&ANY_IPV4, &address) ||
          ws_address_range_contains(&GLOBAL_IPV6, &address)) &&
         !any_contains(NOT_PUBLIC, WS_COUNT(NOT_PUBLIC), &address);
}

bool ws_address_parse(ws_address *address, ws_str text) {
  if (text.len > 2 && text.data[0] == '[' && text.data[text.len - 1] == ']') {
    text = (ws_str){text.data + 1, text.len - 2};
  }
  char terminated[INET6_ADDRSTRLEN] = "";
  if (text.len == 0 || text.len >= sizeof terminated) return false;
  memcpy(terminated, text.data, text.len);

  struct in_addr ipv4;
  if (inet_pton(AF_INET, terminated, &ipv4) != 1) {
    return inet_pton(AF_INET6, terminated, address->bytes) == 1;
  }
  *address = from_ipv4(&ipv4);
  return true;
}

bool ws_address_of_socket(ws_address *address, int *port, const struct sockaddr *socket) {
  if (socket->sa_family == AF_INET) {
    const struct sockaddr_in *ipv4 = (const void *)socket;
    *address = from_ipv4(&ipv4->sin_addr);
    *port = ntohs(ipv4->sin_port);
    return true;
  }
  if (socket->sa_family != AF_INET6) return false;
  const struct sockaddr_in6 *ipv6 = (const void *)socket;
  memcpy(address->bytes, &ipv6->sin6_addr, sizeof address->bytes);
  *port = ntohs(ipv6->sin6_port);
  return true;
}

bool ws_address_range_parse(ws_address_range *range, ws_str entry) {
  ws_str digits = entry;
  ws_str start = ws_str_split(&digits, '/');
  uint64_t bits;
  bool has_bits = ws_str_take_digits(&digits, 10, 3, &bits);
  if (!ws_address_parse(&range->start, start) || digits.len > 0) return false;
  if (!memchr(start.data, ':', start.len)) bits += MAPPED_BITS;
  range->bits = has_bits ? (unsigned)bits : ALL_BITS;
  return range->bits <= ALL_BITS;
}

bool ws_address_rule_add(ws_address_rule *rule, ws_arena *arena, ws_str entry, ws_error *error) {
  entry = ws_str_trim(entry);
  ws_address_range range;
  if (ws_address_range_parse(&range, entry)) {
    ws_address_range *ranges =
        ws_arena_extend(arena, rule->ranges, rule->range_count, sizeof range);
    if (!ranges) return ws_error_no_memory(error);
    ranges[rule->range_count++] = range;
    rule->ranges = ranges;
    return true;
  }
  ws_str host = ws_host_parse(entry, arena);
  if (host.len == 0 && !arena->failed) {
    return ws_error_set(error, WS_ERROR_CONFIG,
                        "fetch.allow_private: \"%.*s\" is not a host, an address or a CIDR range "
                        "(give no scheme, port or path)",
                        WS_STR_ARGS(entry));
  }
  ws_texts_add(&rule->hosts, arena, host);
  return !arena->failed || ws_error_no_memory(error);
}

bool ws_address_rule_lists(const ws_address_rule *rule, ws_str host) {
  return ws_texts_contain(rule->hosts, host);
}

bool ws_address_check(const ws_address_rule *rule, ws_str host, const ws_address *address,
                      ws_error *error) {
  if (is_public(*address) || any_contains(rule->ranges, rule->range_count, address) ||
      ws_address_rule_lists(rule, host)) {
    return true;
  }
  char text[INET6_ADDRSTRLEN] = "";
  bool is_ipv4 = ws_address_range_contains(&ANY_IPV4, address);
  inet_ntop(is_ipv4 ? AF_INET : AF_INET6, address->bytes + (is_ipv4 ? MAPPED_BYTES : 0), text,
            sizeof text);
  error->is_private_page = true;
  return ws_error_set(error, WS_ERROR_CONFIG,
                      "the page is at %s, which is not a public address; to read it, list its "
                      "host or range in fetch.allow_private",
                      text);
}

bool ws_address_check_name(ws_str host, ws_error *error) {
  bool is_local = !memchr(host.data, '.', host.len);
  for (size_t i = 0; i < WS_COUNT(LOCAL_SUFFIXES) && !is_local; i++) {
    is_local = ws_str_ends_with_fold(host, ws_str_of(LOCAL_SUFFIXES[i]));
  }
  if (!is_local) return true;
  error->is_private_page = true;
  return ws_error_set(error, WS_ERROR_CONFIG,
                      "the page's host is not a public name; to read it, list it in "
                      "fetch.allow_private");
}
