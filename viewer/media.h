// Pictures and video as files, which appear whole or not at all.
#ifndef JCBSIM_VIEWER_MEDIA_H_
#define JCBSIM_VIEWER_MEDIA_H_

#include <cairo/cairo.h>
#include <sys/types.h>

#include "runner/util/file.h"

cairo_status_t print_png(FILE* out, cairo_surface_t* picture);
bool write_png(cairo_surface_t* picture, const char* path, Error* error);

// An MP4 or GIF file that ffmpeg is writing.
typedef struct {
  OutputFile file;
  FILE* frames;  // NULL while closed
  pid_t ffmpeg;
  FILE* encoded;  // in memory, since ffmpeg can exit with 0 after it has met a full disk
  bool gif;
} Video;

// The path's suffix chooses the format. Call video_close even on failure.
bool video_open(Video* video, const char* path, int width, int height, int fps, Error* error);

// False if ffmpeg has gone; video_close then says so.
bool video_add(Video* video, cairo_surface_t* picture);

// Waits for ffmpeg, and keeps the file if all went well.
bool video_close(Video* video, Error* error);

#endif  // JCBSIM_VIEWER_MEDIA_H_
