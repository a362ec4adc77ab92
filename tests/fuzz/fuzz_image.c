// All that we read from an image's file: its layout, imports and variables. None of its code runs.
#include "plugin/loader/imports.h"
#include "runner/signals/dwarf.h"
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static Image image;
  const Layout* layout = &image.layout;
  Error error = {""};
  image.file = memcpy(allocate(size, 1), data, size);
  image.file_size = size;
  const bool ok = layout_read(&image.layout, data, size, &error) && imports_check(&image, &error);
  note_outcome(ok, &error);
  if (ok) {
    insist(layout->ram_address < layout->span &&
               layout->ram_size <= layout->span - layout->ram_address + 7,
           "RAM lies outside the image");
    Scalars scalars = dwarf_scalars(data, size, layout->ram_address, layout->ram_size);
    for (const Scalar* scalar = scalars.items; scalar && scalar < scalars.items + scalars.count;
         scalar++) {
      const int end = scalar->first_bit + scalar->bits;
      insist(scalar->first_bit >= 0 && scalar->bits > 0 && end <= 64 &&
                 scalar->offset < layout->ram_size &&
                 (size_t)(end + 7) / 8 <= layout->ram_size - scalar->offset,
             "a variable lies outside RAM");
    }
    scalars_free(&scalars);
  }
  free(image.file);
  return 0;
}
