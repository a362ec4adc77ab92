#include "runner/run/transcript.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "plugin/jcbsim.h"
#include "runner/network/network.h"
#include "runner/util/text.h"

enum { MOST_LINES = 1000 };

static void add_reader(Transcript* transcript, int device, int uart) {
  const char* name = jcbsim_device(transcript->m, transcript->d, uart < 0 ? device : uart).name;
  APPEND(transcript->readers, transcript->reader_count,
         (ConsoleReader){device, uart, .name = name});
}

void transcript_open(Transcript* transcript, const mjModel* m, mjData* d) {
  const int count = jcbsim_device_count(m, d);
  *transcript = (Transcript){.m = m, .d = d};
  for (int i = 0; i < count; i++) {
    const JcbsimDevice device = jcbsim_device(m, d, i);
    JcbsimBoard board;
    if (jcbsim_board(&board, m, d, i) && board.prints) add_reader(transcript, i, -1);
    for (int j = 0; j < count && !strcmp(device.type->name, "jcbsim.uart"); j++) {
      if (network_is_wired(m, d, j, device.name)) add_reader(transcript, j, i);
    }
  }
}

void transcript_add_host(Transcript* transcript) {
  APPEND(transcript->readers, transcript->reader_count,
         (ConsoleReader){JCBSIM_HOST, -1, .name = "host"});
}

void transcript_close(Transcript* transcript) {
  for (int i = 0; i < transcript->count; i++) free(transcript->lines[i].text);
  free(transcript->lines);
  free(transcript->readers);
  output_abandon(&transcript->file);
  *transcript = (Transcript){0};
}

// A line that was too long for the speaker's buffer comes in parts, which are joined here.
static void write_line(Transcript* transcript, const ConsoleReader* reader, int64_t time_ns,
                       bool ends) {
  FILE* out = transcript->file.stream;
  if (!out) return;
  if (transcript->unfinished != reader) {
    fprintf(out, "%s%" PRId64 ".%09" PRId64 " ", transcript->unfinished ? "\n" : "",
            time_ns / 1000000000, time_ns % 1000000000);
    write_word(out, reader->name);
    fputc(' ', out);
  }
  fwrite(reader->line, 1, reader->length, out);
  if (ends) fputc('\n', out);
  transcript->unfinished = ends ? NULL : reader;
}

// A run that has resumed starts with the lines that its snapshot kept.
bool transcript_open_file(Transcript* transcript, const char* path, Error* error) {
  if (!output_open(&transcript->file, path, error)) return false;
  FILE* out = transcript->file.stream;
  fputs("# jcbsim console log, format 1\n# time board text\n", out);
  for (const PrintedLine* line = transcript->lines; line < transcript->lines + transcript->count;
       line++) {
    ConsoleReader reader = {.name = line->board, .length = strnlen(line->text, sizeof reader.line)};
    memcpy(reader.line, line->text, reader.length);
    write_line(transcript, &reader, line->time_ns, true);
  }
  if (transcript->dropped) {
    fprintf(out, "# %" PRId64 " lines before the snapshot are not in it\n", transcript->dropped);
  }
  return true;
}

// A terminal's own control characters are text: bell, backspace, tab, form feed and escape.
bool transcript_is_text(const ConsoleReader* reader) {
  for (size_t i = 0; reader->uart >= 0 && i < reader->length; i++) {
    const unsigned char byte = (unsigned char)reader->line[i];
    if (!byte || byte == 0xFF || (byte < ' ' && !strchr("\a\b\t\f\x1B", byte))) return false;
  }
  return true;
}

static void end_line(Transcript* transcript, ConsoleReader* reader, int64_t time_ns, bool ends) {
  if (!transcript_is_text(reader)) reader->length = 0;
  if (reader->length || transcript->unfinished == reader) {
    write_line(transcript, reader, time_ns, ends);
  }
  if (reader->length && transcript->count == MOST_LINES) {
    transcript->dropped++;
  } else if (reader->length) {
    APPEND(transcript->lines, transcript->count,
           (PrintedLine){time_ns, reader->name,
                         format_text("%.*s", (int)reader->length, reader->line)});
  }
  reader->length = 0;
}

static void take_byte(Transcript* transcript, ConsoleReader* reader, char byte, int64_t time_ns) {
  if (transcript->observe) {
    transcript->observe(transcript->observer, (int)(reader - transcript->readers), byte);
  }
  const bool ends = byte == '\n' || byte == '\r';
  if (!ends) reader->line[reader->length++] = byte;
  if (ends || reader->length == sizeof reader->line) end_line(transcript, reader, time_ns, ends);
}

void transcript_hear(Transcript* transcript, int uart, int sender, char byte, int64_t time_ns) {
  for (int i = 0; i < transcript->reader_count; i++) {
    ConsoleReader* reader = &transcript->readers[i];
    if (reader->uart == uart && reader->device == sender)
      take_byte(transcript, reader, byte, time_ns);
  }
}

// Returns how many bytes are lost.
static uint64_t listen(Transcript* transcript, ConsoleReader* reader, int64_t time_ns) {
  if (reader->uart >= 0 || reader->device == JCBSIM_HOST) return 0;
  char text[1024];
  uint64_t expected = reader->cursor;
  for (size_t length = sizeof text; length; expected += length) {
    length = jcbsim_console_read(text, sizeof text, &reader->cursor, transcript->m, transcript->d,
                                 reader->device);
    for (size_t i = 0; i < length; i++) take_byte(transcript, reader, text[i], time_ns);
  }
  return reader->cursor > expected ? reader->cursor - expected : 0;
}

void transcript_flush(Transcript* transcript, int64_t time_ns) {
  for (int i = 0; i < transcript->reader_count; i++) {
    listen(transcript, &transcript->readers[i], time_ns);
    end_line(transcript, &transcript->readers[i], time_ns, true);
  }
}

bool transcript_update(Transcript* transcript, int64_t time_ns, Error* error) {
  for (int i = 0; i < transcript->reader_count; i++) {
    ConsoleReader* reader = &transcript->readers[i];
    const uint64_t lost = listen(transcript, reader, time_ns);
    if (!lost) continue;
    return FAIL(error,
                "%" PRIu64
                " bytes that board '%s' printed at %g s are lost; build its image with "
                "this jcbsim, and print under 16 MiB in one event",
                lost, reader->name, (double)time_ns / 1e9);
  }
  return true;
}
