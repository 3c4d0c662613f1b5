tickhall_library(collision
  SOURCES box_tree.cpp convex.cpp forms.cpp hit_shapes.cpp maths.cpp path.cpp scenery.cpp
  PUBLIC tickhall_assets tickhall_components)
