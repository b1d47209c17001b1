#include "support/gunzip.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <new>

#include "ldpc/error.hpp"

namespace ldpc {

struct Gunzip::Impl {
  z_stream stream = {};
  bool is_at_end = false;
  std::array<char, 1 << 18> piece = {};
};

Gunzip::Gunzip() : impl_(std::make_unique<Impl>()) {
  constexpr int gzip_or_zlib = 32;
  if (inflateInit2(&impl_->stream, MAX_WBITS + gzip_or_zlib) != Z_OK) throw std::bad_alloc();
}

Gunzip::~Gunzip() { inflateEnd(&impl_->stream); }

void Gunzip::feed(std::string_view packed) {
  impl_->stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
  impl_->stream.avail_in = static_cast<uInt>(packed.size());
}

std::string_view Gunzip::next() {
  z_stream& stream = impl_->stream;
  stream.next_out = reinterpret_cast<Bytef*>(impl_->piece.data());
  stream.avail_out = impl_->piece.size();
  do {
    // Files may be joined.
    if (impl_->is_at_end && stream.avail_in > 0) inflateReset(&stream);
    const int status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR)
      throw InputError("its compressed data is damaged");
    impl_->is_at_end = status == Z_STREAM_END;
  } while (stream.avail_out == impl_->piece.size() && stream.avail_in > 0);
  return {impl_->piece.data(), impl_->piece.size() - stream.avail_out};
}

void Gunzip::finish() const {
  if (!impl_->is_at_end) throw InputError("its compressed data is cut short");
}

}  // namespace ldpc
