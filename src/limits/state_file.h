/* The file through which one user's processes on one machine share their state.
 *
 * It is read and written, never mapped, so cutting it short cannot crash a process. Each part has a
 * checksum, and a part that fails it reads as new. Its times count from the machine's start, which
 * setting the date does not move; after a restart the file is emptied. */
#ifndef WS_STATE_FILE_H
#define WS_STATE_FILE_H

#include "limits/boot.h"
#include "limits/store.h"

/* The file has a header, a page for each gate, an index of the entries, and a ring of entries. */
enum {
  WS_STATE_PAGE = 4096,
  WS_STATE_GATES = 128,
  WS_STATE_GATES_AT = WS_STATE_PAGE,
  WS_STATE_INDEX_AT = WS_STATE_GATES_AT + WS_STATE_GATES * WS_STATE_PAGE,
  WS_STATE_INDEX_SIZE = 64 * WS_STATE_PAGE,
  WS_STATE_RING_AT = WS_STATE_INDEX_AT + WS_STATE_INDEX_SIZE,
  WS_STATE_RING_SIZE = 16 * 1024 * 1024,
};

typedef struct {
  uint64_t checksum;
  uint64_t next_gate;             /* the page that a new gate takes */
  uint64_t ring_end;              /* where the next entry goes */
  double last_expiry;             /* of any entry */
  uint64_t gates[WS_STATE_GATES]; /* the name of the gate on each page */
} ws_state_header;

typedef struct {
  char *path; /* owned */
  ws_store_host host;
  int descriptor;         /* -1 until the file is needed */
  int holder;             /* a second opening, since the locks of one are invisible to itself */
  ws_digest salt;         /* new at each start of the machine, and not in the file */
  bool is_down;           /* as last reported */
  bool is_stuck;          /* the lock was waited for in vain, and has not been had since */
  ws_state_header header; /* current while the file is locked */
} ws_state_file;

/* Opens or makes the file, locks it and reads its header. False when it is unusable, which is
 * reported. */
bool ws_state_lock(ws_state_file *file);
void ws_state_unlock(ws_state_file *file);

/* Safe to repeat. Ends every hold. */
void ws_state_close(ws_state_file *file);

/* What the file lacks reads as zeros. */
void ws_state_read(const ws_state_file *file, void *bytes, size_t size, size_t offset);
bool ws_state_write(ws_state_file *file, const void *bytes, size_t size, size_t offset);
bool ws_state_write_header(ws_state_file *file);

/* Of a struct of `size` bytes, a multiple of eight, apart from its first eight. */
uint64_t ws_state_checksum(const void *part, size_t size, uint64_t seed);

/* What stands for a key in the open file. It is never 0. */
uint64_t ws_state_name_of(const ws_state_file *file, const ws_digest *key);

/* What encrypts the key's entry. Neither the name nor the secret reveals the other, or the key. */
ws_digest ws_state_secret_of(const ws_state_file *file, const ws_digest *key);

/* A hold is a mark that other processes can see, and that the kernel removes when this process
 * dies. `id` is from 1 to 2^62. These need no lock. */
void ws_state_hold(const ws_state_file *file, uint64_t id);
void ws_state_end_hold(const ws_state_file *file, uint64_t id);
bool ws_state_is_held(const ws_state_file *file, uint64_t id);

#endif
