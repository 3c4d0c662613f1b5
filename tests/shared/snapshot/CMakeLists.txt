tickhall_test(snapshot
  SOURCES frame_test.cpp mirror_test.cpp numbers_test.cpp strip_codec_test.cpp
  LINK tickhall_replication_rig)
