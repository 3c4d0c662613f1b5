tickhall_test(codec SOURCES numbers_test.cpp strip_codec_test.cpp LINK tickhall_replication_rig)
