#include "cli/file_kind.h"

#include <fcntl.h>
#include <regex.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SAMPLE = 512 };

static const struct {
  const char* name;
  const char* pattern;  // that its first bytes match, or a picture's last
} kinds[] = {
    [KIND_HTML] = {"an HTML report",
                   "^<!DOCTYPE html>.*<meta name=\"generator\" content=\"jcbsim "},
    [KIND_JUNIT] = {"a JUnit report", "^<\\?xml[^>]*>\n<testsuites name=\"jcbsim"},
    [KIND_MARKDOWN] = {"a Markdown report", "^## (✅|⚠️|❌) jcbsim "},
    [KIND_JSON] = {"a result", "^\\{\n  \"format\": [0-9]+,\n"},
    [KIND_CONSOLE] = {"a console log", "^# jcbsim console log"},
    [KIND_TRACE] = {"a trace", "^time[,\n]"},
    [KIND_BODE_CSV] = {"a response", "^response,frequency,gain,gain_db,"},
    [KIND_SNAPSHOT] = {"a snapshot", "^JCBSNAP\n"},
    [KIND_RECORDING] = {"a recording", "^JCBSREC\n"},
    [KIND_BUS_LOG] = {"a bus log", "^# jcbsim bus log"},
    [KIND_VCD] = {"a waveform", "^\\$version jcbsim "},
    // A log of a real bus counts its seconds from 1970.
    [KIND_CANDUMP] = {"a candump log", "^\\(0000[0-9]{6}\\.[0-9]{6}\\) [^ ]+ [0-9A-F]+#"},
    [KIND_MCAP] = {"an MCAP trace", "^\x89MCAP0\r\n.{17}jcbsim "},
    [KIND_STORAGE] = {"a storage file", "^JCBSNVM\n"},
    [KIND_SCENARIO] = {"a saved scenario", "^# Saved by jcbsim\\. "},
    [KIND_BUS_INPUT] = {"a bus input", "^\\{\"bus_input\":"},
    [KIND_PICTURE] = {"a picture or video", "jcbsim view.{0,16}$"},
};

const char* file_kind_name(FileKind kind) {
  return kinds[kind].name;
}

bool file_is_of_kind(const char* path, FileKind kind) {
  struct stat status;
  if (stat(path, &status) || !S_ISREG(status.st_mode)) return false;
  char text[SAMPLE + 1] = "";
  const off_t start = kind == KIND_PICTURE && status.st_size > SAMPLE ? status.st_size - SAMPLE : 0;
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  const ssize_t length = pread(file, text, SAMPLE, start);
  close(file);
  for (ssize_t i = 0; i < length; i++) {
    if (!text[i]) text[i] = ' ';
  }
  regex_t pattern;
  if (regcomp(&pattern, kinds[kind].pattern, REG_EXTENDED | REG_NOSUB)) return false;
  const bool matches = !regexec(&pattern, text, 0, NULL, 0);
  regfree(&pattern);
  return matches;
}
