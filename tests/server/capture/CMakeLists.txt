tickhall_test(capture SOURCES capture_test.cpp LINK tickhall_replication_rig)
