#include "host/run/waveform/vcd_tokens.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace hilt::measure {
namespace {

bool is_space(char letter) {
    return static_cast<unsigned char>(letter) <= ' ';
}

}  // namespace

VcdTokens::VcdTokens(const fs::path& file, std::string name, OnProgress on_progress)
    : name_(std::move(name)), on_progress_(std::move(on_progress)) {
    if (std::error_code ignored; fs::is_regular_file(file, ignored)) stream_.open(file, std::ios::binary);
    if (!stream_.is_open())
        throw input_error({name_}, "cannot read this waveform", "name a VCD file; a pipe will not do");
    refill();
    const std::string_view opening(buffer_.data(), std::min<std::size_t>(end_, 16));
    if (opening.starts_with("\xef\xbb\xbf")) start_ = 3;
    if (opening.find('\0') != std::string_view::npos || opening.starts_with("\x1f\x8b")) {
        throw input_error({name_}, "this is not a VCD file in ASCII or UTF-8",
                          "unpack a compressed file, convert FST with fst2vcd, or save UTF-16 as UTF-8");
    }
}

bool VcdTokens::refill() {
    std::memmove(buffer_.data(), buffer_.data() + start_, end_ - start_);
    end_ -= start_;
    start_ = 0;
    if (end_ == buffer_.size())
        throw input_error(place(), "a word here has 1 MiB or more", "check that this is a VCD file");
    stream_.read(buffer_.data() + end_, static_cast<std::streamsize>(buffer_.size() - end_));
    if (stream_.bad()) throw input_error(place(), "cannot read on from here", "check the disk");
    end_ += static_cast<std::size_t>(stream_.gcount());
    bytes_read_ += static_cast<std::uint64_t>(stream_.gcount());
    if (on_progress_) on_progress_(bytes_read_);
    return stream_.gcount() > 0;
}

std::string_view VcdTokens::next() {
    for (;; ++start_) {
        if (start_ == end_ && !refill()) return {};
        if (!is_space(buffer_[start_])) break;
        if (buffer_[start_] == '\n') ++line_;
    }
    std::size_t size = 1;
    for (;; ++size) {
        if (start_ + size == end_ && !refill()) {
            is_cut_ = true;
            start_ = end_;
            return {};
        }
        if (is_space(buffer_[start_ + size])) break;
    }
    start_ += size;
    return {buffer_.data() + start_ - size, size};
}

}  // namespace hilt::measure
