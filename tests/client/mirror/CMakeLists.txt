tickhall_test(mirror SOURCES mirror_test.cpp LINK tickhall_replication_rig)
