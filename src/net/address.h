/* The address rule: pages are read from public addresses, and from what the user has listed. */
#ifndef WS_ADDRESS_H
#define WS_ADDRESS_H

#include <stdint.h>
#include <sys/socket.h>

#include "base/arena.h"
#include "base/error.h"

/* IPv6, with IPv4 in its mapped form (::ffff:a.b.c.d). */
typedef struct {
  uint8_t bytes[16];
} ws_address;

typedef struct {
  ws_address start;
  unsigned bits;
} ws_address_range;

/* A zeroed rule allows public addresses only. */
typedef struct {
  ws_address_range *ranges;
  size_t range_count;
  ws_texts hosts;
} ws_address_rule;

/* Tells public hosts from private ones. It also allows 198.18.0.0/15, into which some VPNs resolve
 * every public name. */
extern const ws_address_rule ws_address_rule_public;

/* Reads an IPv4 or IPv6 address, the latter with or without brackets. */
bool ws_address_parse(ws_address *address, ws_str text);

/* False for a family other than IPv4 and IPv6. */
bool ws_address_of_socket(ws_address *address, int *port, const struct sockaddr *socket);

/* Reads an address or a CIDR range. */
bool ws_address_range_parse(ws_address_range *range, ws_str entry);

bool ws_address_range_contains(const ws_address_range *range, const ws_address *address);

/* Lists a host name, an address or a CIDR range. */
bool ws_address_rule_add(ws_address_rule *rule, ws_arena *arena, ws_str entry, ws_error *error);

bool ws_address_rule_lists(const ws_address_rule *rule, ws_str host);

/* Whether `host` may be read at `address`. The error of a refusal says how to lift it. */
bool ws_address_check(const ws_address_rule *rule, ws_str host, const ws_address *address,
                      ws_error *error);

/* Refuses names that are never public. It is for a host that we could not look up, and that a proxy
 * or a provider will look up itself. */
bool ws_address_check_name(ws_str host, ws_error *error);

#endif
