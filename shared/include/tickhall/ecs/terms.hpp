// The terms of a query. A bare `T` is required and written, `const T` required and read.
#pragma once

namespace tickhall {

/// Required, but not handed to the callback. Tags never are, so they need no With.
template <class T>
struct With {};

/// The entity must not have it.
template <class T>
struct Not {};

/// Handed to the callback as a pointer, or as a span of a column; null or empty where the entity lacks it.
template <class T>
struct Optional {};

}  // namespace tickhall
