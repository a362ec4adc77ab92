// jcbsim view: reads the options, and hands them to the viewer's module.
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "cli/cli.h"
#include "runner/signals/quantity.h"
#include "runner/util/viewer_module.h"
#include "viewer/viewer.h"

static const Option options[] = {
    {0, "--ghost", "DIR", "run the images in DIR too, and draw them as a ghost"},
    {0, "--plot", "SIGNALS", "plot 'Y; Z', 'Y vs X' or 'spectrum of Y'; may be repeated"},
    {0, "--bus", "NAME", "show the traffic on that bus"},
    {0, "--camera", "NAME", "use a camera of the model, follow a body, or 'free'"},
    {0, "--orbit", "AZ,EL,D", "the camera's azimuth and elevation in degrees, and distance"},
    {0, "--contacts", NULL, "draw contact forces"},
    {0, "--paused", NULL, "start paused"},
    {0, "--speed", "FACTOR", "run at this multiple of real time"},
    {0, "--from", "TIME", "start at this time"},
    {0, "--size", "WxH", "pixels (default: 1280x800)"},
    {0, "--no-panels", NULL, "show only the 3D view"},
    {0, "--save-in", "DIR", "put saved scenarios and screenshots in DIR (default: out)"},
    {0, "--offscreen", "FILE", "write a .png, .mp4 or .gif, with no window or display"},
    {0, "--to", "TIME", "end the video, or take the picture, at this time"},
    {0, "--fps", "N", "frames a second of video (default: 25)"},
    {0},
};

static bool read_number(double* number, const Arguments* arguments, const char* name, double least,
                        double most, Error* error) {
  const char* text = arguments_value(arguments, name);
  char* end = NULL;
  if (!text) return true;
  *number = strtod(text, &end);
  return (!*end && *number >= least && *number <= most) ||
         FAIL(error, "%s %s: give a number from %g to %g", name, text, least, most);
}

static bool read_size(ViewRequest* request, const char* text, Error* error) {
  char* end = NULL;
  const long width = strtol(text, &end, 10);
  const long height = *end == 'x' ? strtol(end + 1, &end, 10) : 0;
  if (*end || width < 160 || height < 120 || width > 8192 || height > 8192) {
    return FAIL(error, "--size %s: write WxH, from 160x120 to 8192x8192", text);
  }
  request->width = (int)width;
  request->height = (int)height;
  return true;
}

static bool read_orbit(ViewRequest* request, const char* text, Error* error) {
  for (const char* at = text; at;) {
    char* end = NULL;
    const double value = strtod(at, &end);
    if (end == at || (*end && *end != ',') || request->orbit_count == 3 || !(fabs(value) < 1e6) ||
        (request->orbit_count == 2 && value <= 0)) {
      return FAIL(error, "--orbit %s: write up to three numbers, as in --orbit 90,-15,1.5", text);
    }
    request->orbit[request->orbit_count++] = value;
    at = *end ? end + 1 : NULL;
  }
  return true;
}

static bool check_files(const ViewRequest* request, Error* error) {
  struct stat status;
  if (request->ghost && (stat(request->ghost, &status) || !S_ISDIR(status.st_mode))) {
    return FAIL(error, "--ghost %s: no such folder; give the one that holds NAME.so or NAME.elf",
                request->ghost);
  }
  if (!request->offscreen) {
    return request->to_ns == NOT_YET || FAIL(error, "--to goes with --offscreen; add that");
  }
  const char* suffix = strrchr(request->offscreen, '.');
  return (suffix && (!strcasecmp(suffix, ".png") || !strcasecmp(suffix, ".mp4") ||
                     !strcasecmp(suffix, ".gif"))) ||
         FAIL(error, "--offscreen %s: end the name with .png, .mp4 or .gif", request->offscreen);
}

// The caller frees the request's plots.
static bool make_request(ViewRequest* request, const Arguments* arguments, Error* error) {
  const char* folder = arguments_value(arguments, "--save-in");
  const char* size = arguments_value(arguments, "--size");
  const Source from = {.text = arguments_value(arguments, "--from"), .file = "--from"};
  const Source to = {.text = arguments_value(arguments, "--to"), .file = "--to"};
  *request =
      (ViewRequest){.path = arguments->operands[0],
                    .run = arguments->run,
                    .ghost = arguments_value(arguments, "--ghost"),
                    .plots = {.items = allocate((size_t)arguments->given_count, sizeof(Source))},
                    .bus = {.text = arguments_value(arguments, "--bus"), .file = "--bus"},
                    .camera = {.text = arguments_value(arguments, "--camera"), .file = "--camera"},
                    .bare = arguments_value(arguments, "--no-panels"),
                    .paused = arguments_value(arguments, "--paused"),
                    .contacts = arguments_value(arguments, "--contacts"),
                    .speed = 1,
                    .out = folder ? folder : "out",
                    .json = arguments->json,
                    .offscreen = arguments_value(arguments, "--offscreen"),
                    .to_ns = NOT_YET};
  for (const Given* given = arguments->given; given < arguments->given + arguments->given_count;
       given++) {
    if (strcmp(given->option->name, "--plot") != 0) continue;
    request->plots.items[request->plots.count++] = (Source){.text = given->value, .file = "--plot"};
  }
  if (request->ghost && arguments->port_count) {
    return FAIL(error, "a --port can lead to one robot only; drop --ghost");
  }
  double fps = 25;
  const bool ok = read_size(request, size ? size : "1280x800", error) &&
                  read_orbit(request, arguments_value(arguments, "--orbit"), error) &&
                  read_number(&request->speed, arguments, "--speed", 0.001, 100, error) &&
                  read_number(&fps, arguments, "--fps", 1, 240, error) &&
                  read_time(&request->from_ns, &from, error) &&
                  read_time(&request->to_ns, &to, error) && check_files(request, error);
  request->fps = ok ? (int)fps : 0;
  return ok && (request->fps == fps || FAIL(error, "--fps %g: give a whole number", fps));
}

static Outcome execute(const Arguments* arguments) {
  ViewRequest request;
  Error error = {""};
  AUTO(ports_close) Ports ports = {0};
  const bool ready = make_request(&request, arguments, &error) &&
                     arguments_ports(&ports, &request.run, arguments, false, &error);
  ports.paced = request.offscreen;
  ViewerMain* viewer = NULL;
  if (ready) viewer_module_find((void*)&viewer, "jcbsim_viewer_main", &error);
  const Outcome outcome = viewer ? viewer(&request, &error) : OUTCOME_ERROR;
  if (*error.text) complain(error.text);
  free(request.plots.items);
  return outcome;
}

const Verb view_verb = {
    .name = "view",
    .operand = "SCENARIO|MODEL",
    .summary = "watch, push, tune and rewind a run in a window",
    .details =
        "Runs a scenario or an .xml model in real time; F1 lists the keys. With --json, it\n"
        "prints on leaving the result of a run that ends there. docs/viewer.md has the rest.",
    .options = OPTION_FIRMWARE | OPTION_SEED | OPTION_SET | OPTION_HOST | OPTION_PORT | OPTION_JSON,
    .execute = execute,
    .own = options,
    .outputs = (const Output[]){{"--offscreen", KIND_PICTURE}, {0}}};
