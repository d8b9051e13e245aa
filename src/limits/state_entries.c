#include "limits/state_entries.h"

#include <math.h>
#include <nettle/siv-cmac.h>
#include <stdlib.h>

enum { MAX_ENTRY = 512 * 1024, MAX_SEALED = MAX_ENTRY + SIV_DIGEST_SIZE, ROW_CELLS = 8 };
enum { NONCE_SIZE = sizeof(double) };

/* Says where an entry is. Decryption fails when the cell is damaged or the entry overwritten. */
typedef struct {
  uint64_t name;
  double expiry;
  uint32_t offset, len; /* of the sealed entry: a tag, and the encrypted bytes */
} cell;

/* The cells among which a name may be. */
typedef struct {
  cell cells[ROW_CELLS];
} row;

static size_t offset_of_row(uint64_t name) {
  return WS_STATE_INDEX_AT + (name >> 1) % (WS_STATE_INDEX_SIZE / sizeof(row)) * sizeof(row);
}

static struct siv_cmac_aes128_ctx cipher_for(const ws_state_file *file, const ws_digest *key) {
  ws_digest secret = ws_state_secret_of(file, key);
  struct siv_cmac_aes128_ctx cipher;
  siv_cmac_aes128_set_key(&cipher, secret.bytes);
  return cipher;
}

/* The expiry is the nonce, so it cannot be changed either. SIV stays safe if a nonce repeats. */
static const uint8_t *nonce_of(const cell *entry) { return (const uint8_t *)&entry->expiry; }

/* The name's own cell, or else the one that expires first. */
static cell *choose_cell(row *among, uint64_t name) {
  cell *chosen = among->cells;
  for (cell *next = among->cells; next < among->cells + ROW_CELLS; next++) {
    if (next->name == name) return next;
    if (next->expiry < chosen->expiry) chosen = next;
  }
  return chosen;
}

ws_store_reply ws_state_get(ws_state_file *file, const ws_digest *key, ws_buffer *room) {
  if (!ws_state_lock(file)) return (ws_store_reply){.status = WS_STORE_UNAVAILABLE};
  uint64_t name = ws_state_name_of(file, key);
  row among;
  ws_state_read(file, &among, sizeof among, offset_of_row(name));
  const cell *entry = choose_cell(&among, name);
  double left = entry->expiry - ws_boot_seconds();
  bool is_listed =
      entry->name == name && left > 0 && entry->len > SIV_DIGEST_SIZE && entry->len <= MAX_SEALED;
  uint8_t *sealed = is_listed ? (uint8_t *)ws_buffer_reserve(room, 2 * (size_t)entry->len) : NULL;
  if (sealed) ws_state_read(file, sealed, entry->len, (size_t)WS_STATE_RING_AT + entry->offset);
  ws_state_unlock(file);

  const ws_store_reply missing = {.status = WS_STORE_NO};
  if (!sealed) return missing;
  struct siv_cmac_aes128_ctx cipher = cipher_for(file, key);
  uint8_t *bytes = sealed + entry->len;
  size_t len = entry->len - SIV_DIGEST_SIZE;
  if (!siv_cmac_aes128_decrypt_message(&cipher, NONCE_SIZE, nonce_of(entry), 0, NULL, len, bytes,
                                       sealed))
    return missing;
  return (ws_store_reply){.status = WS_STORE_YES, .seconds = left, .bytes = {(char *)bytes, len}};
}

static void append(ws_state_file *file, cell entry, const uint8_t *sealed) {
  ws_state_header *header = &file->header;
  if (header->ring_end > WS_STATE_RING_SIZE - entry.len) header->ring_end = 0;
  entry.offset = (uint32_t)header->ring_end;
  header->ring_end += entry.len;
  header->last_expiry = fmax(header->last_expiry, entry.expiry);
  row among;
  ws_state_read(file, &among, sizeof among, offset_of_row(entry.name));
  *choose_cell(&among, entry.name) = entry;
  if (ws_state_write_header(file) &&
      ws_state_write(file, sealed, entry.len, (size_t)WS_STATE_RING_AT + entry.offset)) {
    ws_state_write(file, &among, sizeof among, offset_of_row(entry.name));
  }
}

void ws_state_put(ws_state_file *file, const ws_digest *key, ws_str bytes, double seconds) {
  if (bytes.len == 0 || bytes.len > MAX_ENTRY || !ws_state_lock(file)) return;
  cell entry = {.name = ws_state_name_of(file, key),
                .expiry = ws_boot_seconds() + seconds,
                .len = (uint32_t)bytes.len + SIV_DIGEST_SIZE};
  uint8_t *sealed = malloc(entry.len);
  if (sealed) {
    struct siv_cmac_aes128_ctx cipher = cipher_for(file, key);
    siv_cmac_aes128_encrypt_message(&cipher, NONCE_SIZE, nonce_of(&entry), 0, NULL, entry.len,
                                    sealed, (const uint8_t *)bytes.data);
    append(file, entry, sealed);
  }
  ws_state_unlock(file);
  free(sealed);
}
