tickhall_library(snapshot
  SOURCES acknowledgement.cpp block.cpp block_capture.cpp block_codec.cpp capture.cpp datagram.cpp entity_view.cpp frame.cpp
          frame_difference.cpp frame_schema.cpp list_codec.cpp message_reader.cpp mirror.cpp numbers.cpp pool.cpp
          pose_codec.cpp pose_model.cpp prediction.cpp quantise_strip.cpp record.cpp replica.cpp scene.cpp store.cpp
          stream.cpp strip_codec.cpp timeline.cpp translation.cpp world_json.cpp world_layout.cpp world_writer.cpp
  PUBLIC tickhall_components)
tickhall_wire_schema(tickhall_snapshot snapshot)

# At -O2, GCC vectorises only loops whose length it knows.
set_source_files_properties(block.cpp numbers.cpp pose_codec.cpp prediction.cpp quantise_strip.cpp strip_codec.cpp
                            world_writer.cpp
                            PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
