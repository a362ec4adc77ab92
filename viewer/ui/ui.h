// The panels. Each draws its part of the app into a box of the canvas, afresh every frame.
#ifndef JCBSIM_VIEWER_UI_UI_H_
#define JCBSIM_VIEWER_UI_UI_H_

#include "viewer/app.h"

enum { ROW = 20, MARGIN = 14 };

// Lays out and draws them all, and sets where the 3D view is.
void ui_draw(App* app);

// How much of the room for the 3D view and the plots the plots take.
double ui_plots_height(const App* app, Box room);

void ui_plots(App* app, Box box);
void ui_side(App* app, Box box);

// Rows of the side panel, which each takes off the top of `rest`.
void ui_checks(App* app, Box* rest);
void ui_boards(App* app, Box* rest);

// These float over the 3D view. The console returns the height that it takes of its bottom.
double ui_console(App* app, Box view);
void ui_traffic(App* app, Box view);
void ui_finder(App* app, Box view);
void ui_messages(App* app, Box view);
void ui_help(App* app, Box view);

// The time at the timeline's right end.
int64_t ui_timeline_ns(const Session* session);

// How many checks have passed and failed for good.
void ui_count_checks(const Playback* playback, int* passed, int* failed);

// What a click on a device's row plots. The caller frees it.
char* ui_plot_text_of_device(const Model* model, int device);

#endif  // JCBSIM_VIEWER_UI_UI_H_
