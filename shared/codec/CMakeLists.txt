tickhall_library(codec
  SOURCES acknowledgement.cpp batch_reader.cpp batch_writer.cpp bits.cpp block_codec.cpp datagram.cpp
          event_codec.cpp extrapolation.cpp list_codec.cpp numbers.cpp stream.cpp strip_codec.cpp
          poses/curve_codec.cpp poses/lines.cpp poses/pose_codec.cpp poses/pose_model.cpp poses/pose_weights.cpp
  PUBLIC tickhall_frame)
tickhall_wire_schema(tickhall_codec snapshot)
tickhall_vectorise(tickhall_codec)
