#include "runner/host/ports.h"

#include <asm/termbits.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};

//---------------------------------- Links ---------------------------------------------------------

// A run that was killed leaves a link to a terminal that is gone, or whose number a later one has.
static bool is_stale(const char* path) {
  char target[64] = "";
  struct stat link;
  struct stat terminal;
  if (readlink(path, target, sizeof target - 1) < 0 || strncmp(target, "/dev/pts/", 9) != 0 ||
      lstat(path, &link)) {
    return false;
  }
  return stat(path, &terminal) || terminal.st_ctim.tv_sec > link.st_mtim.tv_sec ||
         (terminal.st_ctim.tv_sec == link.st_mtim.tv_sec &&
          terminal.st_ctim.tv_nsec > link.st_mtim.tv_nsec);
}

// It is locked until only its owner can open it. Once it has been opened and closed, a read of the
// master tells whether a program has it open.
static bool open_terminal(int master, char name[64]) {
  if (ptsname_r(master, name, 64) || grantpt(master) || chmod(name, 0600) || unlockpt(master)) {
    return false;
  }
  const struct termios2 raw = {.c_cflag = B38400 | CS8 | CREAD | CLOCAL, .c_cc[VMIN] = 1};
  const int slave = open(name, O_RDWR | O_NOCTTY | O_CLOEXEC);
  return slave >= 0 && !close(slave) && !ioctl(master, TCSETS2, &raw);
}

bool ports_add(Ports* ports, const char* request, Error* error) {
  const char* equals = strchr(request, '=');
  if (!equals || equals == request || !equals[1]) {
    return FAIL(error, "--port %s: write BUS=PATH, as in --port serial=/tmp/robot", request);
  }
  const char* path = equals + 1;
  const size_t length = (size_t)(equals - request);
  for (int i = 0; i < ports->count; i++) {
    if (strlen(ports->items[i].bus) != length || strncmp(ports->items[i].bus, request, length) != 0)
      continue;
    return FAIL(error, "--port %s: this bus has a port already; keep one", request);
  }
  if (is_stale(path)) unlink(path);
  char name[64];
  const int master = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
  if (master < 0 || !open_terminal(master, name)) {
    error_set(error, "--port %s: cannot make a pseudo-terminal: %s", request, strerror(errno));
  } else if (symlink(name, path)) {
    error_set(error, "--port %s: cannot make the link: %s; give a new path in a folder of yours",
              request, strerror(errno));
  } else {
    Port* port = APPEND_ZERO(ports->items, ports->count);
    port->bus = format_text("%.*s", (int)length, request);
    port->path = path;
    port->master = master;
    return true;
  }
  if (master >= 0) close(master);
  return false;
}

//---------------------------------- Signals -------------------------------------------------------

static const Ports* caught;
static pid_t owner;

static void remove_links(const Ports* ports) {
  for (int i = 0; i < ports->count; i++) unlink(ports->items[i].path);
}

// Ctrl-C reaches the command and its worker, and only the command counts it.
static void on_signal(int number) {
  if (getpid() != owner) return;
  if (caught->signal && !*caught->signal) {
    *caught->signal = number;
    return;
  }
  remove_links(caught);
  signal(number, SIG_DFL);
  raise(number);
}

void ports_catch_signals(Ports* ports) {
  void* shared = ports->paced ? mmap(NULL, sizeof(sig_atomic_t), PROT_READ | PROT_WRITE,
                                     MAP_SHARED | MAP_ANONYMOUS, -1, 0)
                              : MAP_FAILED;
  ports->signal = shared == MAP_FAILED ? NULL : shared;
  caught = ports;
  owner = getpid();
  for (int i = 0; i < COUNT_OF(SIGNALS); i++) {
    if (signal(SIGNALS[i], on_signal) == SIG_IGN) signal(SIGNALS[i], SIG_IGN);
  }
}

void ports_close(Ports* ports) {
  remove_links(ports);
  for (int i = 0; caught == ports && i < COUNT_OF(SIGNALS); i++) {
    if (signal(SIGNALS[i], SIG_DFL) == SIG_IGN) signal(SIGNALS[i], SIG_IGN);
  }
  for (int i = 0; i < ports->count; i++) {
    close(ports->items[i].master);
    free(ports->items[i].bus);
  }
  free(ports->items);
  const int number = ports->signal ? *ports->signal : 0;
  *ports = (Ports){0};
  if (!number) return;
  fflush(NULL);
  raise(number);
}

//---------------------------------- Bytes ---------------------------------------------------------

// What comes before the first program is kept for it, as far as there is room. After that, it is
// lost while nobody has the port open.
static void keep(Port* port, const void* bytes, int count) {
  if (!port->connected && port->was_connected) return;
  if (count > (int)sizeof port->unwritten - port->unwritten_count) {
    port->lost += port->connected ? count : 0;
    return;
  }
  memcpy(port->unwritten + port->unwritten_count, bytes, (size_t)count);
  port->unwritten_count += count;
}

void port_write(Port* port, const Packet* packet, BusKind kind) {
  char line[SLCAN_LINE];
  if (kind == BUS_UART) keep(port, packet->data, packet->length);
  if (kind == BUS_CAN && port->slcan.open)
    keep(port, line, slcan_write(line, &port->slcan, packet));
}

// Programs empty a port as they open it. What waits here for a first one would come after that.
void port_flush(Port* port) {
  if (!port->unwritten_count) return;
  const ssize_t written = write(port->master, port->unwritten, (size_t)port->unwritten_count);
  const int done = !port->connected ? port->unwritten_count : written > 0 ? (int)written : 0;
  port->unwritten_count -= done;
  memmove(port->unwritten, port->unwritten + done, (size_t)port->unwritten_count);
}

//---------------------------------- What a program sends ------------------------------------------

// Only the kernel's own interface has any rate, where that of libc has a list.
void port_bind(Port* port, const NetworkBus* bus, double data_bitrate) {
  struct termios2 settings;
  port->data_bitrate = data_bitrate;
  if (bus->kind != BUS_UART || port->was_connected || ioctl(port->master, TCGETS2, &settings) ||
      settings.c_ospeed != 38400) {
    return;
  }
  settings.c_cflag = (settings.c_cflag & ~(tcflag_t)CBAUD) | BOTHER;
  settings.c_ispeed = settings.c_ospeed = (speed_t)bus->bitrate;
  ioctl(port->master, TCSETS2, &settings);
}

static bool rate_fits(const Port* port, const char* what, double asked, double own,
                      double tolerance, Error* error) {
  return asked == 0 || fabs(asked / own - 1) <= tolerance ||
         FAIL(error,
              "the program at %s has set a %s of %.0f, and that of '%s' is %.0f, so a real bus "
              "would not carry its data; give both the same",
              port->path, what, asked, port->bus, own);
}

// S7 is 800 kbit/s to Lawicel, and 750 to python-can.
static bool slcan_rates_fit(const Port* port, const NetworkBus* bus, Error* error) {
  const Slcan* slcan = &port->slcan;
  const double asked = slcan->bitrate == 750e3 && bus->bitrate == 800e3 ? 0 : slcan->bitrate;
  return rate_fits(port, "bit rate", asked, bus->bitrate, 0.01, error) &&
         rate_fits(port, "data bit rate", slcan->data_bitrate, port->data_bitrate, 0.01, error);
}

static bool take_slcan(Port* port, Packets* packets, const NetworkBus* bus, int index, char byte,
                       Error* error) {
  Slcan* slcan = &port->slcan;
  Packet packet;
  const char* reply = slcan_take(slcan, &packet, byte);
  if (!reply) return true;
  keep(port, reply, (int)strlen(reply));
  if (slcan->open && !slcan_rates_fit(port, bus, error)) {
    *slcan = (Slcan){0};
    return false;
  }
  if (*reply == '\a' && slcan_was_frame(slcan)) {
    return FAIL(error, "the frame '%s' at %s was not sent; %s", slcan->line, port->path,
                slcan->open && !slcan->only_listens
                    ? "write its identifier, length and data, as in t1232A1B2"
                    : "open the channel with 'O' first");
  }
  port->refused += *reply == '\a';
  packet.bus = index;
  if (!*reply) APPEND(packets->items, packets->count, packet);
  return true;
}

// A pseudo-terminal keeps the baud rate that a program sets, but neither its parity nor its bits.
bool port_read(Port* port, Packets* packets, const NetworkBus* bus, int index, Error* error) {
  Packet bytes = {.address = -1, .bus = index};
  const ssize_t count = read(port->master, bytes.data, sizeof bytes.data);
  port->connected = count > 0 || (count < 0 && errno == EAGAIN);
  port->was_connected |= port->connected;
  bytes.length = count > 0 ? (int)count : 0;
  if (bus->kind == BUS_UART && bytes.length) {
    struct termios2 settings = {0};
    ioctl(port->master, TCGETS2, &settings);
    if (!rate_fits(port, "baud rate", settings.c_ospeed, bus->bitrate, 0.05, error)) return false;
    APPEND(packets->items, packets->count, bytes);
  }
  for (int i = 0; bus->kind == BUS_CAN && i < bytes.length; i++) {
    if (!take_slcan(port, packets, bus, index, (char)bytes.data[i], error)) return false;
  }
  return true;
}
