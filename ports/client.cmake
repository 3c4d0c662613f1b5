# What the stock client uses, and its fonts.

tickhall_fetch(zlib from)
port(ZLIB::ZLIB FROM ${from} HEADERS zlib.h zconf.h SOURCES *.c PRIVATE_DEFINE HAVE_UNISTD_H LICENCE LICENSE)

tickhall_fetch(libpng1.6 from)
configure_file(${from}/scripts/pnglibconf.h.prebuilt png/pnglibconf.h COPYONLY)
file(GLOB png_sources ${from}/png*.c)
list(FILTER png_sources EXCLUDE REGEX "pngtest\\.c$")
port(PNG::PNG FROM ${from} HEADERS png.h pngconf.h ${CMAKE_CURRENT_BINARY_DIR}/png/ SOURCES ${png_sources} LINK ZLIB
     LICENCE LICENSE)

tickhall_fetch(libjpeg-turbo from)
block()
  set(VERSION 2.1.5)
  set(LIBJPEG_TURBO_VERSION_NUMBER 2001005)
  set(JPEG_LIB_VERSION 62)
  set(BITS_IN_JSAMPLE 8)
  set(MEM_SRCDST_SUPPORTED 1)
  set(INLINE inline)
  set(SIZE_T __SIZEOF_SIZE_T__)
  foreach(header jconfig jconfigint jversion)
    configure_file(${from}/${header}.h.in jpeg/${header}.h)
  endforeach()
endblock()
# Only the decoder. The files left out are included by others, or are for arithmetic coding.
file(GLOB jpeg_sources ${from}/jd*.c)
list(FILTER jpeg_sources EXCLUDE REGEX "(565|ext|-tj|arith|jdatadst|jdtrans)\\.c$")
port(PkgConfig::jpeg FROM ${from} HEADERS jpeglib.h jmorecfg.h ${CMAKE_CURRENT_BINARY_DIR}/jpeg/
     SOURCES ${jpeg_sources} jcomapi.c jerror.c jidct*.c jmem*.c jquant*.c jsimd_none.c jutils.c LICENCE LICENSE.md)
install_licence(jpeg-ijg ${from}/README.ijg)

# SDL's own SDL_config.h chooses the drivers of each system.
tickhall_fetch(libsdl2 from)
set(sdl_parts . atomic audio audio/disk audio/dummy cpuinfo dynapi events file haptic hidapi joystick joystick/virtual
    libm locale misc power render render/* sensor sensor/dummy stdlib thread timer video video/dummy video/yuv2rgb)
if(WIN32)
  list(APPEND sdl_parts */windows audio/directsound audio/wasapi audio/winmm joystick/hidapi)
  set(sdl_sources src/thread/generic/SDL_syscond.c)
  # MinGW claims the Windows 10 SDK, but lacks Windows.Gaming.Input. Pads come by XInput, raw input and HID.
  set(sdl_definitions _INC_WINSDKVER)
  set(sdl_system_libraries gdi32 imm32 ole32 oleaut32 setupapi uuid version winmm)
elseif(EMSCRIPTEN)
  list(APPEND sdl_parts */emscripten loadso/dlopen haptic/dummy thread/generic timer/unix)
endif()
list(TRANSFORM sdl_parts REPLACE "(.+)" "${from}/src/\\1/*.c")
file(GLOB sdl_parts ${sdl_parts})
list(FILTER sdl_parts EXCLUDE REGEX "/src/main/")
port(SDL2::SDL2 FROM ${from} HEADERS include/ SOURCES ${sdl_parts} ${sdl_sources} INCLUDES src/video/khronos
     DEFINE SDL_MAIN_HANDLED PRIVATE_DEFINE HAVE_LIBC=1 DECLSPEC= ${sdl_definitions}
     LINK ${sdl_system_libraries} LICENCE LICENSE.txt)
if(EMSCRIPTEN)
  target_compile_options(SDL2 PRIVATE -include${CMAKE_CURRENT_SOURCE_DIR}/sdl_web_options.inc)
endif()

tickhall_fetch(fribidi from)
block()
  set(PACKAGE fribidi)
  set(PACKAGE_NAME "GNU FriBidi")
  set(FRIBIDI_VERSION 1.0.16)
  set(FRIBIDI_MAJOR_VERSION 1)
  set(FRIBIDI_MINOR_VERSION 0)
  set(FRIBIDI_MICRO_VERSION 16)
  set(FRIBIDI_INTERFACE_VERSION 4)
  set(SIZEOF_INT 4)
  configure_file(${from}/lib/fribidi-config.h.in fribidi/fribidi-config.h @ONLY)
endblock()
file(GLOB fribidi_headers ${from}/lib/fribidi*.h)
list(FILTER fribidi_headers EXCLUDE REGEX "fribidi-config\\.h$")
port(PkgConfig::fribidi FROM ${from} HEADERS ${CMAKE_CURRENT_BINARY_DIR}/fribidi/ ${fribidi_headers} SOURCES lib/*.c
     DEFINE FRIBIDI_LIB_STATIC PRIVATE_DEFINE HAVE_STDLIB_H HAVE_STRING_H HAVE_STRINGIZE STDC_HEADERS LICENCE COPYING)

tickhall_fetch(fonts-play from)
install(FILES ${from}/Play-Regular.ttf ${from}/Play-Bold.ttf DESTINATION ${data_folder}/fonts)
install_licence(Play ${from}/OFL.txt)

# A browser draws text itself.
if(EMSCRIPTEN)
  return()
endif()

tickhall_fetch(fonts-dejavu-core from)
set(dejavu ${from}/share/fonts/truetype/dejavu)
install(FILES ${dejavu}/DejaVuSans.ttf ${dejavu}/DejaVuSans-Bold.ttf DESTINATION ${data_folder}/fonts)
install_licence(DejaVu ${from}/share/doc/fonts-dejavu-core/copyright)

# FreeType's licence asks for a credit beside each program.
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/credits "The client draws text with the work of the FreeType Team (freetype.org).\n")
install_licence(Credits ${CMAKE_CURRENT_BINARY_DIR}/credits)
# With only the modules that TrueType and OpenType fonts need.
tickhall_fetch(freetype from)
port(Freetype::Freetype FROM ${from} HEADERS include/
     SOURCES src/autofit/autofit.c src/cff/cff.c src/gzip/ftgzip.c src/psaux/psaux.c src/pshinter/pshinter.c
             src/psnames/psnames.c src/raster/raster.c src/sfnt/sfnt.c src/smooth/smooth.c src/truetype/truetype.c
             src/base/ftbase.c src/base/ftbbox.c src/base/ftbitmap.c src/base/ftdebug.c src/base/ftglyph.c
             src/base/ftinit.c src/base/ftmm.c src/base/ftstroke.c src/base/ftsynth.c src/base/ftsystem.c
     INCLUDES ${CMAKE_CURRENT_SOURCE_DIR}
     PRIVATE_DEFINE FT2_BUILD_LIBRARY FT_CONFIG_OPTION_SYSTEM_ZLIB [[FT_CONFIG_MODULES_H="freetype_modules.inc"]]
     LINK ZLIB LICENCE docs/FTL.TXT)

tickhall_fetch(harfbuzz from)
set(harfbuzz_headers ${from}/src)
port(harfbuzz::harfbuzz FROM ${from} SOURCES src/harfbuzz.cc INCLUDES ${CMAKE_CURRENT_SOURCE_DIR}
     PRIVATE_DEFINE HAVE_FREETYPE HB_TINY [[HB_CONFIG_OVERRIDE_H="harfbuzz_options.inc"]] LINK Freetype LICENCE COPYING)
target_compile_options(harfbuzz PRIVATE -O1 -fno-exceptions -fno-rtti)

tickhall_fetch(libsdl2-ttf from)
port(SDL2_ttf::SDL2_ttf FROM ${from} HEADERS SDL_ttf.h SOURCES SDL_ttf.c INCLUDES ${harfbuzz_headers}
     PRIVATE_DEFINE TTF_USE_HARFBUZZ=1 DECLSPEC= LINK SDL2 harfbuzz LICENCE LICENSE.txt)

if(WIN32)
  tickhall_fetch(libepoxy from)
  find_program(python python3 REQUIRED)
  set(generated ${CMAKE_CURRENT_BINARY_DIR}/epoxy)
  if(NOT EXISTS ${generated}/wgl_generated_dispatch.c)
    file(MAKE_DIRECTORY ${generated}/include/epoxy)
    file(WRITE ${generated}/config.h "")
    execute_process(COMMAND ${python} ${from}/src/gen_dispatch.py --includedir ${generated}/include/epoxy
                            --srcdir ${generated} ${from}/registry/gl.xml ${from}/registry/wgl.xml
                    COMMAND_ERROR_IS_FATAL ANY)
  endif()
  port(PkgConfig::epoxy FROM ${from} HEADERS include/epoxy ${generated}/include/epoxy
       SOURCES src/dispatch_common.c src/dispatch_wgl.c ${generated}/*.c INCLUDES src ${generated}
       DEFINE EPOXY_PUBLIC=extern PRIVATE_DEFINE ENABLE_EGL=0 LINK opengl32 LICENCE COPYING)
  # Thousands of stubs that each run once.
  target_compile_options(epoxy PRIVATE -O0)
endif()
