// What keys and the mouse do. Keys, buttons and modifiers have GLFW's numbers, and the gestures are
// those of MuJoCo's own viewer.
#ifndef JCBSIM_VIEWER_INPUT_H_
#define JCBSIM_VIEWER_INPUT_H_

#include "viewer/app.h"

// A key with its modifiers, as one number.
#define CHORD(key, modifiers) ((key) | (modifiers) << 16)

// One table serves the keyboard, the help and the test of docs/viewer.md.
typedef struct {
  int chord;         // 0 for a gesture of the mouse
  const char* keys;  // as the help shows them; NULL if the row above speaks for this one too
  const char* help;
  void (*run)(App* app, int argument);
  int argument;
  bool repeats;  // while it is held
} Binding;

// Ends with an entry that has neither chord nor keys.
extern const Binding bindings[];

void input_key(App* app, int chord, bool repeated);

// Places are in the canvas' points.
void input_move(App* app, double x, double y, int modifiers);
void input_press(App* app, int button, int modifiers);
void input_release(App* app, int button);
void input_scroll(App* app, double turns);

// Lets a slider or the timeline catch up with the mouse. Call it once a frame.
void input_follow(App* app);

#endif  // JCBSIM_VIEWER_INPUT_H_
