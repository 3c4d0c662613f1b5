tickhall_library(codec
  SOURCES acknowledgement.cpp batch_reader.cpp batch_writer.cpp block_codec.cpp curve_codec.cpp datagram.cpp event_codec.cpp
          extrapolation.cpp list_codec.cpp numbers.cpp pose_codec.cpp pose_model.cpp stream.cpp strip_codec.cpp
  PUBLIC tickhall_frame)
tickhall_wire_schema(tickhall_codec snapshot)
tickhall_vectorise(tickhall_codec)
