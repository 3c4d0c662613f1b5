tickhall_test(mirror ONE_THREAD SOURCES mirror_test.cpp LINK tickhall_replication_rig)
