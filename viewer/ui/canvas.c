#include "viewer/ui/canvas.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "runner/util/json.h"

enum { LONGEST_LINE = 400 };

// The environment has these families. Elsewhere fontconfig finds the nearest.
static const struct {
  const char* family;
  bool bold;
  double size;
} fonts[FONTS] = {[TEXT] = {"Ubuntu", false, 13},
                  [SMALL] = {"Ubuntu", false, 11},
                  [BOLD] = {"Ubuntu", true, 12},
                  [TITLE] = {"Ubuntu", true, 15},
                  [MONO] = {"Ubuntu Mono", false, 14}};

//---------------------------------- Boxes ---------------------------------------------------------

bool box_holds(Box box, double x, double y) {
  return x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
}

Box box_inset(Box box, double x, double y) {
  return (Box){box.x + x, box.y + y, box.width - 2 * x, box.height - 2 * y};
}

Box cut_left(Box* box, double width) {
  box->x += width;
  box->width -= width;
  return (Box){box->x - width, box->y, width, box->height};
}

Box cut_right(Box* box, double width) {
  box->width -= width;
  return (Box){box->x + box->width, box->y, width, box->height};
}

Box cut_top(Box* box, double height) {
  box->y += height;
  box->height -= height;
  return (Box){box->x, box->y - height, box->width, height};
}

Box cut_bottom(Box* box, double height) {
  box->height -= height;
  return (Box){box->x, box->y + box->height, box->width, height};
}

//---------------------------------- Shapes --------------------------------------------------------

void canvas_begin(Canvas* canvas, int width, int height, double scale) {
  if (canvas->pen) cairo_destroy(canvas->pen);
  if (!canvas->surface || cairo_image_surface_get_width(canvas->surface) != width ||
      cairo_image_surface_get_height(canvas->surface) != height) {
    if (canvas->surface) cairo_surface_destroy(canvas->surface);
    canvas->surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width, height);
  }
  for (int i = 0; i < FONTS; i++) {
    if (canvas->faces[i]) continue;
    canvas->faces[i] = cairo_toy_font_face_create(
        fonts[i].family, CAIRO_FONT_SLANT_NORMAL,
        fonts[i].bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
  }
  cairo_t* pen = canvas->pen = cairo_create(canvas->surface);
  cairo_set_operator(pen, CAIRO_OPERATOR_CLEAR);
  cairo_paint(pen);
  cairo_set_operator(pen, CAIRO_OPERATOR_OVER);
  cairo_scale(pen, scale, scale);
  cairo_set_line_join(pen, CAIRO_LINE_JOIN_BEVEL);

  cairo_font_options_t* options = cairo_font_options_create();
  cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
  cairo_set_font_options(pen, options);
  cairo_font_options_destroy(options);
  canvas->scale = scale;
  canvas->width = width / scale;
  canvas->height = height / scale;
  canvas->hit_count = 0;
}

void canvas_close(Canvas* canvas) {
  if (!canvas->pen) return;
  cairo_destroy(canvas->pen);
  cairo_surface_destroy(canvas->surface);
  for (int i = 0; i < FONTS; i++) cairo_font_face_destroy(canvas->faces[i]);
  free(canvas->hits);
  *canvas = (Canvas){0};
}

void canvas_clip(Canvas* canvas, Box box) {
  cairo_save(canvas->pen);
  cairo_rectangle(canvas->pen, box.x, box.y, box.width, box.height);
  cairo_clip(canvas->pen);
}

void canvas_unclip(Canvas* canvas) {
  cairo_restore(canvas->pen);
}

void canvas_colour(Canvas* canvas, Colour colour) {
  cairo_set_source_rgba(canvas->pen, (colour >> 24) / 255.0, (colour >> 16 & 0xff) / 255.0,
                        (colour >> 8 & 0xff) / 255.0, (colour & 0xff) / 255.0);
}

void canvas_fill(Canvas* canvas, Box box, double radius, Colour colour) {
  cairo_t* pen = canvas->pen;
  if (!(box.width > 0 && box.height > 0)) return;
  radius = fmin(radius, fmin(box.width, box.height) / 2);
  const Box inner = box_inset(box, radius, radius);
  for (int corner = 0; radius > 0 && corner < 4; corner++) {
    cairo_arc(pen, inner.x + (corner % 3 ? 0 : inner.width),
              inner.y + (corner < 2 ? inner.height : 0), radius, corner * M_PI_2,
              (corner + 1) * M_PI_2);
  }
  if (radius == 0) cairo_rectangle(pen, box.x, box.y, box.width, box.height);
  canvas_colour(canvas, colour);
  cairo_fill(pen);
}

void canvas_dot(Canvas* canvas, double x, double y, double radius, Colour colour) {
  canvas_fill(canvas, (Box){x - radius, y - radius, 2 * radius, 2 * radius}, radius, colour);
}

void canvas_path(Canvas* canvas, double x, double y, const double* points, int count, double width,
                 Colour colour) {
  for (ptrdiff_t i = 0; i < count; i++) {
    cairo_line_to(canvas->pen, x + points[2 * i], y + points[2 * i + 1]);
  }
  canvas_colour(canvas, colour);
  cairo_set_line_width(canvas->pen, width);
  (width > 0 ? cairo_stroke : cairo_fill)(canvas->pen);
}

//---------------------------------- Text ----------------------------------------------------------

// cairo draws nothing more once it has met a byte that is not UTF-8.
static char* mended(const char* text) {
  json_auto_t* valid = json_text(text);
  char* copy = format_text("%s   ", json_string_value(valid));  // with room for an ellipsis
  copy[json_string_length(valid)] = '\0';
  for (char* at = copy; *at; at++) {
    if ((unsigned char)*at < ' ') *at = ' ';
  }
  return copy;
}

static double advance(Canvas* canvas, int style, const char* valid) {
  cairo_text_extents_t extents;
  cairo_set_font_face(canvas->pen, canvas->faces[style % CENTRE]);
  cairo_set_font_size(canvas->pen, fonts[style % CENTRE].size);
  cairo_text_extents(canvas->pen, valid, &extents);
  return extents.x_advance;
}

double canvas_measure(Canvas* canvas, int style, const char* text) {
  AUTO_FREE char* valid = mended(text);
  return advance(canvas, style, valid);
}

double canvas_text(Canvas* canvas, Box box, int style, Colour colour, const char* format, ...) {
  char line[LONGEST_LINE];
  va_list args;
  va_start(args, format);
  vsnprintf(line, sizeof line, format, args);
  va_end(args);

  AUTO_FREE char* text = mended(line);
  double width = advance(canvas, style, text);
  for (size_t length = strlen(text); length > 0 && width > box.width;) {
    length = (size_t)((double)(length - 1) * fmin(1, (fmax(box.width, 0) + 30) / width));
    while (length > 0 && (text[length] & 0xC0) == 0x80) length--;
    memcpy(text + length, length ? "…" : "\0\0\0", sizeof "…");
    width = advance(canvas, style, text);
  }
  const double spare = style & RIGHT ? box.width - width : 0;
  cairo_move_to(canvas->pen, round(box.x + (style & CENTRE ? (box.width - width) / 2 : spare)),
                round(box.y + box.height / 2 + 0.33 * fonts[style % CENTRE].size));
  canvas_colour(canvas, colour);
  cairo_show_text(canvas->pen, text);
  cairo_new_path(canvas->pen);
  return width;
}

// The bytes of the longest start of the text that fits: whole words, or else part of one.
static int fitting(Canvas* canvas, int style, double width, const char* text) {
  char line[LONGEST_LINE];
  int words = 0;
  int characters = 0;
  for (int length = 1; length < LONGEST_LINE && text[length - 1]; length++) {
    if (text[length - 1] == '\n') return length;
    const bool ends_word = !text[length] || text[length] == ' ' || text[length] == '\n';
    if ((text[length] & 0xC0) == 0x80 || (words && !ends_word)) continue;
    snprintf(line, sizeof line, "%.*s", length, text);
    if (characters && canvas_measure(canvas, style, line) > width) break;
    characters = length;
    if (ends_word) words = length;
  }
  return words ? words : (characters ? characters : 1);
}

double canvas_paragraph(Canvas* canvas, Box box, int style, Colour colour, const char* text) {
  const double top = box.y;
  for (; *text; box.y += box.height) {
    const int length = fitting(canvas, style, box.width, text);
    if (colour) canvas_text(canvas, box, style, colour, "%.*s", length, text);
    text += length;
    if (text[-1] != '\n') text += strspn(text, " ");
  }
  return box.y - top;
}

//---------------------------------- The mouse -----------------------------------------------------

bool canvas_hit(Canvas* canvas, Box box, HitKind kind, int index) {
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;
  cairo_clip_extents(canvas->pen, &left, &top, &right, &bottom);
  bottom = fmin(bottom, box.y + box.height);
  box.y = fmax(top, box.y);
  box.height = bottom - box.y;
  APPEND(canvas->hits, canvas->hit_count, (Hit){kind, index, box});
  return box_holds(box, canvas->mouse_x, canvas->mouse_y);
}

Hit canvas_under_mouse(const Canvas* canvas) {
  for (int i = canvas->hit_count - 1; i >= 0; i--) {
    if (box_holds(canvas->hits[i].box, canvas->mouse_x, canvas->mouse_y)) return canvas->hits[i];
  }
  return (Hit){.kind = HIT_NONE};
}

Box canvas_find(const Canvas* canvas, HitKind kind, int index) {
  for (const Hit* hit = canvas->hits; hit < canvas->hits + canvas->hit_count; hit++) {
    if (hit->kind == kind && hit->index == index) return hit->box;
  }
  return (Box){0};
}

void canvas_chip(Canvas* canvas, Box* bar, int style, const char* label, bool is_on, HitKind kind,
                 int index) {
  const double width = canvas_measure(canvas, SMALL, label) + 20;
  if (width > bar->width) return;
  const Box box = box_inset((style & RIGHT ? cut_right : cut_left)(bar, width), 2, 1);
  const bool is_pointed_at = canvas_hit(canvas, box, kind, index);
  canvas_fill(canvas, box, 4, is_on ? 0x2a4a73ffU : (is_pointed_at ? RULE : RAISED));
  canvas_text(canvas, box, SMALL | CENTRE, is_on ? INK : DIM, "%s", label);
}
