tickhall_test(ui SOURCES screens_test.cpp settings_test.cpp viewer_test.cpp LINK tickhall_capture tickhall_ui)
