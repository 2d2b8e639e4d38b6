#pragma once

#include <cstdlib>
#include <memory>
#include <new>

namespace clobber::machine {

/// An array of zero bytes whose pages cost nothing until they are written.
template <class T>
class ZeroedArray {
 public:
  ZeroedArray() = default;
  explicit ZeroedArray(size_t count) : data_(static_cast<T*>(std::calloc(count + 1, sizeof(T)))) {
    if (!data_) throw std::bad_alloc();
  }

  explicit operator bool() const { return data_ != nullptr; }
  T* data() const { return data_.get(); }
  T& operator[](size_t index) const { return data_.get()[index]; }

 private:
  struct Free {
    void operator()(T* data) const { std::free(data); }
  };
  std::unique_ptr<T, Free> data_;
};

}  // namespace clobber::machine
