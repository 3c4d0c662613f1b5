tickhall_test(codec ONE_THREAD SOURCES numbers_test.cpp strip_codec_test.cpp LINK tickhall_replication_rig)
