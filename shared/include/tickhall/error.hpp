// The three ways things fail: bad input is a Result, a misused API throws UsageError, a broken invariant aborts.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

namespace tickhall {

/// Why something failed: one line that names the cause and, where known, the fix.
struct Error {
  std::string message;
};

/// A mistake in a game's code or set-up. It ends that game's room and nothing else.
class UsageError : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

namespace detail {

[[noreturn]] void fail_invariant(const char* what);

/// An assertion that stays on in optimised builds. Never for input from outside.
inline void invariant(bool holds, const char* what) {
  if (!holds) [[unlikely]] {
    fail_invariant(what);
  }
}

}  // namespace detail

/// A value, or the Error that stood in its way.
template <class T>
class [[nodiscard]] Result {
 public:
  Result(T value) : value_(std::move(value)) {}
  Result(Error error) : error_(std::move(error)) {}

  explicit operator bool() const { return value_.has_value(); }
  const Error& error() const { return error_; }

  T& operator*() & { return checked(*this); }
  const T& operator*() const& { return checked(*this); }
  T&& operator*() && { return std::move(checked(*this)); }
  T* operator->() { return &checked(*this); }
  const T* operator->() const { return &checked(*this); }

 private:
  static auto& checked(auto& self) {
    if (!self.value_) throw UsageError("used a failed result: " + self.error_.message);
    return *self.value_;
  }

  std::optional<T> value_;
  Error error_;
};

/// Success, written `{}`, or an Error.
class [[nodiscard]] Status {
 public:
  Status() = default;
  Status(Error error) : failed_(true), error_(std::move(error)) {}

  explicit operator bool() const { return !failed_; }
  const Error& error() const { return error_; }

 private:
  bool failed_ = false;
  Error error_;
};

}  // namespace tickhall
