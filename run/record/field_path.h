// Reaches a field of a run by its members, such as <&Run::host, &Host::kernel>.
#pragma once

#include <optional>

namespace record {

template <class T>
const T* Inside(const std::optional<T>& part) {
  return part ? &*part : nullptr;
}

template <class T>
const T* Inside(const T& part) {
  return &part;
}

template <class T>
T& MadeInside(std::optional<T>& part) {
  return part ? *part : part.emplace();
}

template <class T>
T& MadeInside(T& part) {
  return part;
}

/// Null if the field, or a part on the way to it, is empty.
template <auto kMember, auto... kRest>
const auto* FieldIn(const auto& whole) {
  const auto* part = Inside(whole.*kMember);
  if constexpr (sizeof...(kRest) == 0) {
    return part;
  } else {
    return part ? FieldIn<kRest...>(*part) : nullptr;
  }
}

/// Makes whatever is empty on the way.
template <auto kMember, auto... kRest>
auto& MadeFieldIn(auto& whole) {
  if constexpr (sizeof...(kRest) == 0) {
    return MadeInside(whole.*kMember);
  } else {
    return MadeFieldIn<kRest...>(MadeInside(whole.*kMember));
  }
}

}  // namespace record
