tickhall_library(frame
  SOURCES block.cpp entity_view.cpp frame.cpp frame_difference.cpp frame_schema.cpp pool.cpp record.cpp world_json.cpp
  PUBLIC tickhall_components)
tickhall_vectorise(tickhall_frame)
