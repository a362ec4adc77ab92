#include "jcb/parameters.h"

#include <string.h>

const JcbParameter jcb_parameters[JCB_PARAMETER_COUNT] = {
#define JCB_ROW(mode, name, variants, scale, lowest, highest, initial) \
  {mode, variants, lowest, highest, initial},
    JCB_PARAMETERS(JCB_ROW)
#undef JCB_ROW
};

int32_t jcb_config_get(const JcbConfig* config, uint8_t index) {
  int32_t word = 0;
  memcpy(&word, (const uint8_t*)config + index * sizeof word, sizeof word);
  return word;
}

void jcb_config_set(JcbConfig* config, uint8_t index, int32_t word) {
  memcpy((uint8_t*)config + index * sizeof word, &word, sizeof word);
}

void jcb_config_init(JcbConfig* config) {
  for (uint8_t i = 0; i < (uint8_t)JCB_PARAMETER_COUNT; i++) {
    jcb_config_set(config, i, jcb_parameters[i].initial);
  }
}

int32_t jcb_parameter_word(const JcbParameter* parameter, const JcbSlot* slot, uint8_t variant) {
  if (variant & JCB_SERVO) return slot->word[0];
  return parameter->lowest < 0 ? jcb_signed(slot->word[0]) : slot->word[0] & INT32_C(0xFFFF);
}

bool jcb_parameter_accepts(const JcbParameter* parameter, int32_t word, uint8_t variant) {
  const JcbSlot slot = {{word, 0, 0}, 0};
  return parameter->variants & variant && word >= parameter->lowest && word <= parameter->highest &&
         jcb_parameter_word(parameter, &slot, variant) == word;
}
