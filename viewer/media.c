#include "viewer/media.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"

// A failed write shows when the file is committed.
static cairo_status_t write_bytes(void* stream, const unsigned char* bytes, unsigned size) {
  fwrite(bytes, 1, size, stream);
  return CAIRO_STATUS_SUCCESS;
}

// Each format's last bytes, with a comment in front by which the command knows the file as its own,
// and may replace it: a tEXt chunk before IEND, a comment before the trailer, and a free box.
static const char PNG_END[] =
    "\0\0\0\x14tEXtSoftware\0jcbsim view\x12\x58\x50\x18\0\0\0\0IEND\xAE\x42\x60\x82";
static const char GIF_END[] = "\x21\xFE\x0Bjcbsim view\0\x3B";
static const char MP4_END[] =
    "\0\0\0\x13"
    "freejcbsim view";

static void replace_end(FILE* out, long old_size, const char* end, size_t size) {
  if (!fseek(out, -old_size, SEEK_END)) fwrite(end, 1, size, out);
}

cairo_status_t print_png(FILE* out, cairo_surface_t* picture) {
  return cairo_surface_write_to_png_stream(picture, write_bytes, out);
}

bool write_png(cairo_surface_t* picture, const char* path, Error* error) {
  OutputFile file = {0};
  if (!output_open(&file, path, error)) return false;
  const cairo_status_t status = print_png(file.stream, picture);
  replace_end(file.stream, 12, PNG_END, sizeof PNG_END - 1);
  if (!status) return output_commit(&file, error);
  output_abandon(&file);
  return FAIL(error, "%s: %s; choose a smaller size", path, cairo_status_to_string(status));
}

// What each format needs after the input. H.264 wants even sides, and a GIF a palette of its own.
static const char MP4[] =
    "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2 -pix_fmt yuv420p -crf 18 -movflags +faststart -f mp4";
static const char GIF[] =
    "-vf split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none:diff_mode=rectangle -f gif";

// No shell reads the command.
static int start_ffmpeg(Video* video, int input, char* command) {
  char* words[48] = {0};
  int count = 0;
  for (char* rest = command; rest;) words[count++] = strsep(&rest, " ");
  words[count] = format_text("/proc/%d/fd/%d", (int)getpid(), fileno(video->encoded));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  const int failure = posix_spawnp(&video->ffmpeg, "ffmpeg", &actions, NULL, words, environ);
  posix_spawn_file_actions_destroy(&actions);
  free(words[count]);
  return failure;
}

bool video_open(Video* video, const char* path, int width, int height, int fps, Error* error) {
  int ends[2];
  *video = (Video){.gif = !strcasecmp(strrchr(path, '.'), ".gif")};
  if (!output_open(&video->file, path, error)) return false;
  video->encoded = fdopen(memfd_create("video", MFD_CLOEXEC), "r");
  if (!video->encoded || pipe2(ends, O_CLOEXEC))
    return FAIL(error, "%s: %s", path, strerror(errno));
  AUTO_FREE char* command = format_text(
      "ffmpeg -loglevel error -y -f rawvideo -pixel_format bgr0 -video_size %dx%d -framerate %d "
      "-i - %s",
      width, height, fps, video->gif ? GIF : MP4);
  const int failure = start_ffmpeg(video, ends[0], command);
  close(ends[0]);
  video->frames = failure ? NULL : fdopen(ends[1], "w");
  if (!video->frames) {
    close(ends[1]);
    return FAIL(error, "%s: video needs ffmpeg (%s); install it, or write a .png", path,
                strerror(failure ? failure : errno));
  }
  signal(SIGPIPE, SIG_IGN);
  return true;
}

bool video_add(Video* video, cairo_surface_t* picture) {
  const size_t rows = (size_t)cairo_image_surface_get_height(picture);
  return fwrite(cairo_image_surface_get_data(picture),
                (size_t)cairo_image_surface_get_stride(picture), rows, video->frames) == rows;
}

static bool keep_encoded(Video* video, Error* error) {
  char block[1 << 16];
  for (size_t size = sizeof block; size == sizeof block;) {
    size = fread(block, 1, sizeof block, video->encoded);
    fwrite(block, 1, size, video->file.stream);
  }
  if (video->gif) {
    replace_end(video->file.stream, 1, GIF_END, sizeof GIF_END - 1);
  } else {
    replace_end(video->file.stream, 0, MP4_END, sizeof MP4_END - 1);
  }
  return output_commit(&video->file, error);
}

bool video_close(Video* video, Error* error) {
  bool ok = false;
  if (video->frames) {
    int status = 0;
    const bool sent = !fclose(video->frames);
    video->frames = NULL;
    ok = waitpid(video->ffmpeg, &status, 0) > 0 && !status && sent
             ? keep_encoded(video, error)
             : FAIL(error, "%s: ffmpeg failed; see its message, or write a .png", video->file.path);
  }
  if (video->encoded) fclose(video->encoded);
  output_abandon(&video->file);
  return ok;
}
