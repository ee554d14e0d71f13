#include "host/run/waveform/vcd_tokens.hpp"

#include <algorithm>
#include <utility>

namespace hilt::measure {

VcdTokens::VcdTokens(const fs::path& file, std::string name, OnProgress on_progress)
    : name_(std::move(name)), on_progress_(std::move(on_progress)) {
    if (std::error_code ignored; fs::is_regular_file(file, ignored)) stream_.open(file, std::ios::binary);
    if (!stream_.is_open()) {
        throw input_error("unreadable-waveform"_name, {name_}, "cannot read this waveform",
                          "name a VCD file; a pipe will not do");
    }
    refill(nullptr);
    const std::string_view opening = std::string_view(at_, end_).substr(0, 16);
    if (opening.starts_with("\xef\xbb\xbf")) at_ = std::min(at_ + 3, whole_);
    if (opening.find('\0') != std::string_view::npos || opening.starts_with("\x1f\x8b")) {
        throw input_error("not-a-vcd-file"_name, {name_}, "this is not a VCD file in ASCII or UTF-8",
                          "unpack a compressed file, convert FST with fst2vcd, or save UTF-16 as UTF-8");
    }
}

bool VcdTokens::refill(std::string_view* earlier) {
    // So much stays in the processor's cache.
    constexpr std::size_t bytes_at_once = std::size_t{1} << 17;
    if (earlier != nullptr) *earlier = earlier_ = std::string(*earlier);
    auto size = static_cast<std::size_t>(end_ - whole_);
    std::memmove(buffer_.data(), whole_, size);
    at_ = whole_ = buffer_.data();
    for (end_ = at_ + size; whole_ == at_ && stream_;) {
        if (size == longest_word) {
            throw input_error("not-a-vcd-file"_name, place(), "a word here has 1 MiB or more",
                              "check that this is a VCD file");
        }
        stream_.read(&buffer_[size], static_cast<std::streamsize>(std::min(bytes_at_once, longest_word - size)));
        if (stream_.bad())
            throw input_error("unreadable-waveform"_name, place(), "cannot read on from here", "check the disk");
        size += static_cast<std::size_t>(stream_.gcount());
        bytes_read_ += static_cast<std::uint64_t>(stream_.gcount());
        whole_ = end_ = at_ + size;
        while (whole_ != at_ && !is_space(whole_[-1])) --whole_;
    }
    if (on_progress_) on_progress_(bytes_read_);
    return whole_ != at_;
}

}  // namespace hilt::measure
