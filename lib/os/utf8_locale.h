#pragma once

#include <clocale>

#ifdef __APPLE__
#include <xlocale.h>
#endif

namespace willrun {

/// Makes this thread's wide character functions take UTF-8, until the end of the scope.
class Utf8Locale {
 public:
  Utf8Locale() : previous_(uselocale(shared())) {}
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() { uselocale(previous_); }

 private:
  static locale_t shared() {
#ifdef __APPLE__
    constexpr const char* name = "en_US.UTF-8";
#else
    constexpr const char* name = "C.UTF-8";
#endif
    static const locale_t utf8 = newlocale(LC_CTYPE_MASK, name, nullptr);
    return utf8;
  }

  locale_t previous_;
};

}  // namespace willrun
