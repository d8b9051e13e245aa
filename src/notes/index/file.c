#include "notes/index/file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/clock.h"
#include "notes/base/lookup.h"

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

enum { READ_PER_STEP = 1024 * 1024 };

int64_t ws_file_stamp(const struct stat *status) {
  uint64_t parts[] = {status->st_ino,
                      (uint64_t)status->st_size,
                      (uint64_t)status->st_mtim.tv_sec,
                      (uint64_t)status->st_mtim.tv_nsec,
                      (uint64_t)status->st_ctim.tv_sec,
                      (uint64_t)status->st_ctim.tv_nsec};
  return (int64_t)(ws_hash_text((ws_str){(const char *)parts, sizeof parts}) | 1);
}

bool ws_file_is_passing_failure(int number) {
  return number == EMFILE || number == ENFILE || number == ENOMEM || number == EINTR;
}

/* File times move in ticks, so a second edit within one leaves the stamp as it is. A file that
 * young gets no stamp, and the next scan compares its digest. */
static int64_t reliable_stamp(const struct stat *status) {
  double tick = status->st_ctim.tv_nsec ? 0.05 : 2.0;
  double changed = (double)status->st_ctim.tv_sec + (double)status->st_ctim.tv_nsec / 1e9;
  double age = ws_clock_read(CLOCK_REALTIME) - changed;
  return age > -tick && age < tick ? 0 : ws_file_stamp(status);
}

static void close_file(ws_file *file) {
  if (file->is_open) close(file->descriptor);
  file->is_open = false;
}

static void finish(ws_file *file, int failure) {
  close_file(file);
  file->failure = failure;
  if (failure) file->bytes.len = 0;
  if (failure && failure != EFBIG) file->stamp = 0;
  file->digest = (int64_t)(ws_hash_mix((uint64_t)file->digest, (uint64_t)failure) | 1);
}

void ws_file_open(ws_file *file, int folder, const char *path) {
  close_file(file);
  ws_buffer_recycle(&file->bytes);
  *file = (ws_file){.bytes = file->bytes};
  /* The scan saw a regular file, but a link or a pipe may have taken its place. */
  file->descriptor = openat(folder, path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
  file->is_open = file->descriptor >= 0;
  struct stat status;
  if (!file->is_open || fstat(file->descriptor, &status) != 0) {
    finish(file, errno);
    return;
  }
  file->stamp = reliable_stamp(&status);
  file->modified = status.st_mtim.tv_sec;
  file->size = (size_t)status.st_size;
  if (status.st_size > WS_FILE_MAX_SIZE) {
    finish(file, EFBIG);
  } else if (!ws_buffer_reserve(&file->bytes, file->size)) {
    finish(file, ENOMEM);
  }
}

bool ws_file_step(ws_file *file) {
  if (!file->is_open) return false;
  size_t left = file->size - file->bytes.len;
  char *end = file->bytes.data + file->bytes.len;
  /* By offset, since the child of a fork shares the descriptor's own. */
  ssize_t count = pread(file->descriptor, end, left < READ_PER_STEP ? left : READ_PER_STEP,
                        (off_t)file->bytes.len);
  if (count < 0) {
    if (errno != EINTR) finish(file, errno);
    return file->is_open;
  }
  file->bytes.len += (size_t)count;
  file->digest =
      (int64_t)ws_hash_mix((uint64_t)file->digest, ws_hash_text((ws_str){end, (size_t)count}));
  if (count == 0 || file->bytes.len == file->size) finish(file, 0);
  return file->is_open;
}

void ws_file_release(ws_file *file) {
  close_file(file);
  ws_buffer_release(&file->bytes);
}
