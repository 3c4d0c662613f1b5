/* The page reads the Gamepad API itself, and plugs each pad in as a virtual one. */
#include "SDL_config.h"
#undef SDL_JOYSTICK_EMSCRIPTEN
#define SDL_JOYSTICK_VIRTUAL 1
