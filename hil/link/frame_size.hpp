#pragma once

#include <algorithm>
#include <cstddef>

namespace hilt {

/// Chooses how much payload the frames of one direction carry. Long frames waste least on headers, but on a noisy wire
/// few of them arrive whole.
class FrameSize {
public:
    /// Both are powers of two. It begins with the largest.
    FrameSize(std::size_t smallest, std::size_t largest) : smallest_(smallest), largest_(largest), bytes_(largest) {}

    [[nodiscard]] std::size_t bytes() const { return bytes_; }

    /// Notes payload that got through.
    void delivered(std::size_t count) {
        clean_bytes_ += count;
        if (clean_bytes_ >= clean_frames_to_grow * bytes_) change_to(2 * bytes_);
    }
    /// Notes that a frame did not.
    void lost() { change_to(bytes_ / 2); }

private:
    static constexpr std::size_t clean_frames_to_grow = 16;

    void change_to(std::size_t bytes) {
        bytes_ = std::clamp(bytes, smallest_, largest_);
        clean_bytes_ = 0;
    }

    std::size_t smallest_;
    std::size_t largest_;
    std::size_t bytes_;
    std::size_t clean_bytes_ = 0;
};

}  // namespace hilt
