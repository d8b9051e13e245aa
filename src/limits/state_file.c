#include "limits/state_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/folders.h"

/* A file of another format is emptied, as one from before a restart is. */
#define FORMAT "state-2"

/* The lock is held for a few milliseconds at most. A process that holds it this long has been
 * stopped. */
static const double LOCK_TIMEOUT = 0.25;

/* The byte whose lock guards the file. Each other byte's lock is the hold with that id. */
enum { GUARD = 0 };

/* Reports only the first problem of an outage. */
static bool fail(ws_state_file *file, const char *problem) {
  if (file->is_down) return false;
  file->is_down = true;
  ws_error report;
  ws_error_set(&report, WS_ERROR_OTHER, "%s: %s", file->path, problem);
  file->host.report(file->host.context, report.message);
  return false;
}

/* These locks belong to an opening and not to the process, so engines in one process stay apart. */
static bool set_lock(int descriptor, short type, uint64_t start, off_t length) {
  struct flock lock = {.l_type = type, .l_start = (off_t)start, .l_len = length};
  return fcntl(descriptor, F_OFD_SETLK, &lock) == 0;
}

void ws_state_hold(const ws_state_file *file, uint64_t id) {
  set_lock(file->holder, F_WRLCK, id, 1);
}

void ws_state_end_hold(const ws_state_file *file, uint64_t id) {
  set_lock(file->holder, F_UNLCK, id, 1);
}

bool ws_state_is_held(const ws_state_file *file, uint64_t id) {
  struct flock lock = {.l_type = F_WRLCK, .l_start = (off_t)id, .l_len = 1};
  return fcntl(file->descriptor, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

void ws_state_close(ws_state_file *file) {
  if (file->holder >= 0) {
    /* Closing is not enough while a forked child has the descriptor too. */
    set_lock(file->holder, F_UNLCK, 0, 0);
    close(file->holder);
  }
  if (file->descriptor >= 0) close(file->descriptor);
  file->descriptor = file->holder = -1;
}

/* In the place of a standard stream that the host has closed, the file would take its output. */
static int open_above_standard_streams(const char *path) {
  int first = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, S_IRUSR | S_IWUSR);
  if (first < 0 || first > STDERR_FILENO) return first;
  int moved = fcntl(first, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(first);
  return moved;
}

static bool read_salt(ws_digest *salt) {
  char text[64] = FORMAT;
  if (!ws_boot_read_id(text + sizeof FORMAT, sizeof text - sizeof FORMAT)) return false;
  *salt = ws_digest_of((ws_str){text, sizeof text});
  return true;
}

/* Returns a problem, or NULL. */
static const char *open_file(ws_state_file *file) {
  struct rlimit limit;
  /* A write past the limit would end the process with SIGXFSZ. */
  if (getrlimit(RLIMIT_FSIZE, &limit) == 0 &&
      limit.rlim_cur < WS_STATE_RING_AT + WS_STATE_RING_SIZE) {
    return "the limit on the size of files is too low";
  }
  if (!read_salt(&file->salt)) return "the machine's boot ID cannot be read";
  file->descriptor = open_above_standard_streams(file->path);
  if (file->descriptor < 0 && errno == ENOENT) {
    ws_folders_make_above(file->path);
    file->descriptor = open_above_standard_streams(file->path);
  }
  struct stat status;
  if (file->descriptor < 0 || fstat(file->descriptor, &status) != 0) return strerror(errno);
  if (!S_ISREG(status.st_mode) || status.st_uid != geteuid()) return "not a file of this user's";
  if ((status.st_mode & (S_IRWXG | S_IRWXO)) && fchmod(file->descriptor, S_IRUSR | S_IWUSR) != 0) {
    return strerror(errno);
  }
  file->holder = open_above_standard_streams(file->path);
  return file->holder < 0 ? strerror(errno) : NULL;
}

/* A server that kept a deleted file would no longer share with the runs that make a new one. */
static bool keep_open(ws_state_file *file) {
  struct stat status;
  if (file->descriptor >= 0 && fstat(file->descriptor, &status) == 0 && status.st_nlink > 0)
    return true;
  ws_state_close(file);
  const char *problem = open_file(file);
  if (!problem) return true;
  ws_state_close(file);
  return fail(file, problem);
}

static bool take_guard(ws_state_file *file) {
  double end = ws_boot_seconds() + (file->is_stuck ? 0 : LOCK_TIMEOUT);
  while (!set_lock(file->descriptor, F_WRLCK, GUARD, 1)) {
    if (errno != EAGAIN && errno != EACCES) return fail(file, strerror(errno));
    file->is_stuck = ws_boot_seconds() >= end;
    if (file->is_stuck) return fail(file, "another process keeps it locked");
    nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
  }
  file->is_stuck = false;
  return true;
}

uint64_t ws_state_checksum(const void *part, size_t size, uint64_t seed) {
  for (size_t at = sizeof seed; at < size; at += sizeof seed) {
    uint64_t word;
    memcpy(&word, (const char *)part + at, sizeof word);
    seed = (seed ^ word) * 0x9E3779B97F4A7C15;
    seed ^= seed >> 32;
  }
  return seed;
}

static ws_digest derive(const ws_state_file *file, ws_digest purpose, const ws_digest *key) {
  ws_digest parts[] = {purpose, *key};
  return ws_digest_hmac(ws_digest_bytes(&file->salt), (ws_str){(const char *)parts, sizeof parts});
}

uint64_t ws_state_name_of(const ws_state_file *file, const ws_digest *key) {
  ws_digest derived = derive(file, (ws_digest){"name"}, key);
  uint64_t name;
  memcpy(&name, &derived, sizeof name);
  return name | 1;
}

ws_digest ws_state_secret_of(const ws_state_file *file, const ws_digest *key) {
  return derive(file, (ws_digest){"secret"}, key);
}

static uint64_t header_checksum(const ws_state_file *file) {
  uint64_t seed;
  memcpy(&seed, &file->salt, sizeof seed);
  return ws_state_checksum(&file->header, sizeof file->header, seed);
}

void ws_state_read(const ws_state_file *file, void *bytes, size_t size, size_t offset) {
  ssize_t count = pread(file->descriptor, bytes, size, (off_t)offset);
  size_t got = count > 0 ? (size_t)count : 0;
  memset((char *)bytes + got, 0, size - got);
}

bool ws_state_write(ws_state_file *file, const void *bytes, size_t size, size_t offset) {
  ssize_t count = pwrite(file->descriptor, bytes, size, (off_t)offset);
  if (count != (ssize_t)size) return fail(file, strerror(count < 0 ? errno : ENOSPC));
  if (file->is_down && offset > 0) {
    file->is_down = false;
    file->host.report(file->host.context, NULL);
  }
  return true;
}

bool ws_state_write_header(ws_state_file *file) {
  file->header.checksum = header_checksum(file);
  return ws_state_write(file, &file->header, sizeof file->header, 0);
}

static bool cut_to(ws_state_file *file, off_t size) {
  if (ftruncate(file->descriptor, size) != 0) return fail(file, strerror(errno));
  return ws_state_write_header(file);
}

static bool read_header(ws_state_file *file) {
  ws_state_header *header = &file->header;
  ws_state_read(file, header, sizeof *header, 0);
  if (header->checksum != header_checksum(file)) {
    *header = (ws_state_header){0};
    return cut_to(file, sizeof *header);
  }
  if (header->ring_end == 0 || header->last_expiry > ws_boot_seconds()) return true;
  /* Every entry has expired. */
  header->ring_end = 0;
  return cut_to(file, WS_STATE_INDEX_AT);
}

bool ws_state_lock(ws_state_file *file) {
  if (!keep_open(file) || !take_guard(file)) return false;
  if (read_header(file)) return true;
  ws_state_unlock(file);
  return false;
}

void ws_state_unlock(ws_state_file *file) { set_lock(file->descriptor, F_UNLCK, GUARD, 1); }
