# The parts of Assets that decode users' files. Only a server links them: a client is sent plain data.
tickhall_library(import SOURCES sound_file.cpp PUBLIC tickhall_assets PRIVATE fmt::fmt PkgConfig::sndfile)
