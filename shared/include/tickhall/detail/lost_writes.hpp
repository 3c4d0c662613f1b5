// Notices at compile time a callback that takes a copy of a component which its query may write.
#pragma once

#include <tickhall/detail/fetch.hpp>

namespace tickhall::detail {

template <class Return, class Class, class... Parameters>
List<Parameters...> parameters_of(Return (Class::*)(Parameters...) const);
template <class Return, class Class, class... Parameters>
List<Parameters...> parameters_of(Return (Class::*)(Parameters...));
template <class Return, class... Parameters>
List<Parameters...> parameters_of(Return (*)(Parameters...));

template <class TermType, class... Parameters>
inline constexpr bool is_copied = TermType::writes && (std::is_same_v<Parameters, typename TermType::Value> || ...);

template <class... Terms, class... Parameters>
std::bool_constant<(is_copied<Term<Terms>, Parameters...> || ...)> copies_any(List<Terms...>, List<Parameters...>);

/// A parameter that is declared `auto` cannot be told.
template <class Callback, class... Terms>
concept LosesWrites = decltype(copies_any(List<Terms...>{}, parameters_of(&Callback::operator())))::value ||
                      decltype(copies_any(List<Terms...>{}, parameters_of(std::declval<Callback>())))::value;

}  // namespace tickhall::detail

#define TICKHALL_LOSES_WRITES \
  [[deprecated("this callback gets a copy, so writes to it are lost: take the component as T&, or ask for const T")]]
