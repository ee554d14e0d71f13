#pragma once

// The words of a VCD file, through a buffer of fixed size.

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
    static constexpr std::size_t longest_word = std::size_t{1} << 20;

    /// Receives the number of bytes that have been read, now and then. It may throw.
    using OnProgress = std::function<void(std::uint64_t)>;

    /// Throws an input error if the file cannot be read, or is plainly no text. Places call the file `name`.
    VcdTokens(const fs::path& file, std::string name, OnProgress on_progress);

    /// Empty at the end of the file. Valid until the next call.
    std::string_view next();
    /// The file ends inside a word, which next() has left out.
    [[nodiscard]] bool is_cut() const { return is_cut_; }
    [[nodiscard]] Place place() const { return {name_, line_}; }

private:
    bool refill();

    std::string name_;
    OnProgress on_progress_;
    std::uint64_t bytes_read_ = 0;
    std::ifstream stream_;
    std::vector<char> buffer_ = std::vector<char>(longest_word);
    std::size_t start_ = 0;
    std::size_t end_ = 0;
    std::size_t line_ = 1;
    bool is_cut_ = false;
};

}  // namespace hilt::measure
