// What the files of the runtime share. An image links only those that it uses.
#ifndef JCBSIM_HAL_RUNTIME_RUNTIME_H_
#define JCBSIM_HAL_RUNTIME_RUNTIME_H_

// Saves the registers that a call must keep on this stack and its pointer in `*save`, and goes on
// from what was saved at `resume`.
void hal_switch(void** save, void* resume);

// What hal_switch resumes to call `function` on an empty stack that ends at `top`.
void* hal_first_frame(void* top, void (*function)(void));

// Runs `work` on the stack of the event. NULL in an image without a main loop.
__attribute__((weak, visibility("hidden"))) void hal_outside(void (*work)(void*), void* argument);

// Crashes, and gives the reason.
_Noreturn void hal_stop(const char* reason);

#endif  // JCBSIM_HAL_RUNTIME_RUNTIME_H_
