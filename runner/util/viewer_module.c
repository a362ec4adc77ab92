#include "runner/util/viewer_module.h"

#include <dlfcn.h>

#include "base/memory.h"
#include "plugin/jcbsim.h"

// The module lies beside the installed images, in a folder next to the plugin.
bool viewer_module_find(void* function, const char* name, Error* error) {
  Dl_info plugin;
  if (!dladdr(jcbsim_type(0), &plugin)) plugin.dli_fname = "";
  const char* slash = strrchr(plugin.dli_fname, '/');
  AUTO_FREE char* path = format_text(
      "%.*sjcbsim/viewer.so", slash ? (int)(slash + 1 - plugin.dli_fname) : 0, plugin.dli_fname);
  void* module = dlopen(path, RTLD_NOW);
  void* symbol = module ? dlsym(module, name) : NULL;
  memcpy(function, (const void*)&symbol, sizeof symbol);
  return symbol ||
         FAIL(error, "cannot load the viewer: %s; build it with -DJCBSIM_VIEWER=ON", dlerror());
}
