// The transparent layer over the 3D view: shapes and text through cairo, and the places that answer
// the mouse. Lengths are in points from the top left; a point is `scale` pixels.
//
// No toolkit is used. Dear ImGui and ImPlot have only a C++ interface in conda-forge, where they
// also need Vulkan's loader, and Debian lacks ImPlot; jcbsim builds with a C compiler alone. With
// cairo the panels are drawn, and tested, without OpenGL.
#ifndef JCBSIM_VIEWER_UI_CANVAS_H_
#define JCBSIM_VIEWER_UI_CANVAS_H_

#include <cairo/cairo.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
  double x, y, width, height;
} Box;

typedef uint32_t Colour;  // 0xRRGGBBAA

#define PANEL 0x161b22ffU
#define BAR 0x0d1117ffU
#define GLASS 0x0d1117d8U
#define RAISED 0x252c37ffU
#define RULE 0x303845ffU
#define INK 0xe6edf3ffU
#define DIM 0x8f9aa8ffU
#define BLUE 0x58a6ffffU
#define GREEN 0x46c46bffU
#define AMBER 0xe8b339ffU
#define RED 0xff6259ffU
#define PINK 0xff6ac1ffU

static inline Colour faded(Colour colour, uint32_t alpha) {
  return (colour & ~0xffU) | alpha;
}

// A font, and bits for where the text stands in its box.
enum { TEXT, SMALL, BOLD, TITLE, MONO, FONTS, CENTRE = 0x10, RIGHT = 0x20 };

typedef enum {
  HIT_NONE,
  HIT_PANEL,  // swallows the mouse
  HIT_KEY,    // a button; the index is its key
  HIT_TIMELINE,
  HIT_SECTION,
  HIT_CHECK,
  HIT_DEVICE,
  HIT_SLIDER,
  HIT_PLOT,
  HIT_CLOSE_PLOT,
  HIT_PLOT_KIND,  // the index is the plot's times PLOT_KINDS, plus the kind
  HIT_PLOT_EDGE,  // to the right of that plot
  HIT_PLOTS_TOP,
  HIT_MATCH,
  HIT_TRAFFIC,
  HIT_TRAFFIC_ORDER,
  HIT_BUS,
} HitKind;

typedef struct {
  HitKind kind;
  int index;
  Box box;
} Hit;

typedef struct {
  cairo_surface_t* surface;
  cairo_t* pen;
  cairo_font_face_t* faces[FONTS];
  double scale, width, height;
  double mouse_x, mouse_y;
  Hit* hits;  // of the last drawing
  int hit_count;
} Canvas;

// Clears the canvas, at this size in pixels. Start with it all zero.
void canvas_begin(Canvas* canvas, int width, int height, double scale);
void canvas_close(Canvas* canvas);

// Nothing is drawn or hit outside the box until the matching unclip.
void canvas_clip(Canvas* canvas, Box box);
void canvas_unclip(Canvas* canvas);

void canvas_colour(Canvas* canvas, Colour colour);
void canvas_fill(Canvas* canvas, Box box, double radius, Colour colour);
void canvas_dot(Canvas* canvas, double x, double y, double radius, Colour colour);

// Through `count` points of x and y from an origin; filled if `width` is 0.
void canvas_path(Canvas* canvas, double x, double y, const double* points, int count, double width,
                 Colour colour);

// One line, in the middle of the box's height and cut short to its width. Returns its width.
// Any bytes will do.
double canvas_text(Canvas* canvas, Box box, int style, Colour colour, const char* format, ...)
    __attribute__((format(printf, 5, 6)));
double canvas_measure(Canvas* canvas, int style, const char* text);

// Text broken into lines of the box's height, from the box downwards. Returns the height of them
// all. With no colour it only measures.
double canvas_paragraph(Canvas* canvas, Box box, int style, Colour colour, const char* text);

// Makes a box answer the mouse, and says whether the mouse is on it. Later boxes lie on top.
bool canvas_hit(Canvas* canvas, Box box, HitKind kind, int index);
Hit canvas_under_mouse(const Canvas* canvas);

// Where that was in the last drawing; all zero if it was not.
Box canvas_find(const Canvas* canvas, HitKind kind, int index);

// A small button, which takes its room off the left of `bar`, or with the style RIGHT off its
// right.
void canvas_chip(Canvas* canvas, Box* bar, int style, const char* label, bool is_on, HitKind kind,
                 int index);

bool box_holds(Box box, double x, double y);
Box box_inset(Box box, double x, double y);

// Each takes a strip off one side of a box, and returns the strip.
Box cut_left(Box* box, double width);
Box cut_right(Box* box, double width);
Box cut_top(Box* box, double height);
Box cut_bottom(Box* box, double height);

#endif  // JCBSIM_VIEWER_UI_CANVAS_H_
