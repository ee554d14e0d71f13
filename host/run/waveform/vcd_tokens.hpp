#pragma once

// The words of a VCD file, through a buffer of fixed size.

#include <bit>
#include <cstring>
#include <fstream>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "hil/core/error.hpp"
#include "hil/core/files.hpp"

namespace hilt::measure {

class VcdTokens {
public:
    /// Receives the number of bytes that have been read, now and then. It may throw.
    using OnProgress = std::function<void(std::uint64_t)>;

    /// Throws an input error if the file cannot be read, or is plainly no text. Places call the file `name`.
    VcdTokens(const fs::path& file, std::string name, OnProgress on_progress);

    /// Empty at the end of the file. Valid until the next call, or the one after if that is given it as `earlier`.
    std::string_view next(std::string_view* earlier = nullptr) {
        for (;; ++at_) {
            if (at_ == whole_ && !refill(earlier)) return {};
            if (!is_space(*at_)) break;
            line_ += *at_ == '\n' ? 1 : 0;
        }
        const char* const start = at_;
        while (spaces_among_eight() == 0) at_ += 8;
        at_ += std::countr_zero(spaces_among_eight()) / 8;
        return {start, at_};
    }
    /// After the last word: the file ends inside another, which next() has left out.
    [[nodiscard]] bool is_cut() const { return whole_ != end_; }
    [[nodiscard]] Place place() const { return {name_, line_}; }

private:
    static constexpr std::size_t longest_word = std::size_t{1} << 20;

    static bool is_space(char letter) { return static_cast<unsigned char>(letter) <= ' '; }
    /// Its lowest bit lies in the first of the next eight letters that is a space.
    [[nodiscard]] std::uint64_t spaces_among_eight() const {
        static_assert(std::endian::native == std::endian::little);
        std::uint64_t letters = 0;
        std::memcpy(&letters, at_, sizeof letters);
        return (letters - 0x2121'2121'2121'2121) & ~letters & 0x8080'8080'8080'8080;
    }
    bool refill(std::string_view* earlier);

    std::string name_;
    OnProgress on_progress_;
    std::uint64_t bytes_read_ = 0;
    std::ifstream stream_;
    std::vector<char> buffer_ = std::vector<char>(longest_word + 8);
    const char* at_ = buffer_.data();
    const char* whole_ = at_;  ///< Just past the last space that has been read, so no word before it is cut.
    const char* end_ = at_;
    std::string earlier_;
    std::size_t line_ = 1;
};

}  // namespace hilt::measure
