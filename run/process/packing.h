// Values as bytes, for a pipe between a process and its own fork.
#pragma once

#include <cstring>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace process {

/// Takes plain data, strings, vectors, maps, optionals, and structs that have a VisitFields.
class Packer {
 public:
  template <class T>
  void operator()(const char* /*name*/, const T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (std::is_same_v<T, std::string>) {
      (*this)("", value.size());
      bytes += value;
    } else if constexpr (requires { value.has_value(); }) {
      (*this)("", value.has_value());
      if (value) (*this)("", *value);
    } else if constexpr (requires { value.size(); }) {
      (*this)("", value.size());
      for (const auto& item : value) (*this)("", item);
    } else if constexpr (requires { value.second; }) {
      (*this)("", value.first);
      (*this)("", value.second);
    } else {
      VisitFields(value, *this);
    }
  }

  std::string bytes;
};

/// `bytes` must be all that a Packer made of the same type.
class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : rest_(bytes) {}

  template <class T>
  T Next() {
    T value{};
    (*this)("", value);
    return value;
  }

  template <class T>
  void operator()(const char* /*name*/, T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      std::memcpy(static_cast<void*>(&value), Take(sizeof value).data(), sizeof value);
    } else if constexpr (std::is_same_v<T, std::string>) {
      value = Take(Next<std::size_t>());
    } else if constexpr (requires { value.has_value(); }) {
      if (Next<bool>()) value = Next<typename T::value_type>();
    } else if constexpr (requires { typename T::mapped_type; }) {
      for (auto left = Next<std::size_t>(); left > 0; --left) {
        (*this)("", value[Next<typename T::key_type>()]);
      }
    } else if constexpr (requires { value.size(); }) {
      value.resize(Next<std::size_t>());
      for (auto& item : value) (*this)("", item);
    } else {
      VisitFields(value, *this);
    }
  }

 private:
  std::string_view Take(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view rest_;
};

}  // namespace process
