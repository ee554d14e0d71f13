#pragma once

// How hilt and a model's process talk. This file is compiled into both, so it includes nothing of hilt's.
//
// They share memory that holds a Mailbox and three arrays: the inputs, the expected values and their care bits. hilt
// fills in a batch of steps and sends one byte over a socket; the answer is one Reply byte.

#include <cstddef>
#include <cstdint>

namespace hilt::mailbox {

enum class Reply : std::uint8_t {
    done,   ///< The batch's outputs are ready.
    threw,  ///< `message` says what.
    ended,  ///< The test's process is gone, and `wait_status` says how.
};

/// Where in a test the model is.
enum class Phase : std::uint8_t { starting, constructing, stepping, destroying, finished };

/// The start of the shared memory. The arrays follow it.
struct Mailbox {
    // hilt writes these once.
    std::uint64_t input_words;   ///< The size of the array of inputs.
    std::uint64_t output_words;  ///< The size of each of the other two.
    bool fork_each_test;

    // hilt writes these for each batch.
    std::uint64_t steps;
    bool ends_test;

    // The model's process writes these, and hilt reads the first two while it runs.
    volatile Phase phase;
    volatile std::uint64_t steps_done;
    int wait_status;
    char message[2048];  // NOLINT(*-avoid-c-arrays): <array> would slow the compile of the runner.

    /// The arrays, each with one packed vector for each step of the batch.
    std::uint64_t* inputs() { return reinterpret_cast<std::uint64_t*>(this + 1); }
    std::uint64_t* value() { return inputs() + input_words; }
    std::uint64_t* care() { return value() + output_words; }
};

}  // namespace hilt::mailbox
