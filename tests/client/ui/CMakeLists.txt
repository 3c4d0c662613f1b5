tickhall_test(ui ONE_THREAD SOURCES launch_file_test.cpp screens_test.cpp settings_test.cpp viewer_test.cpp LINK tickhall_capture tickhall_ui)
